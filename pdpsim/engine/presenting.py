"""Putting a pattern on the units."""

import math

import numpy as np

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import inlined
from pdpsim.engine.lanes import each, one_by_one, vectorised
from pdpsim.engine.vectors import clear
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.network import Network


@vectorised
def set_pattern(arrays: Arrays, job: Job, pattern: int) -> None:
    for unit in each(0, job.inputs.shape[1]):
        arrays.activation[unit] = job.inputs[pattern, unit]
    for k in each(0, arrays.target.size):
        arrays.target[k] = job.targets[pattern, k]


def contexts_of(network: Network) -> Ints:
    """A row for each context: its first unit, that of its source, its size, and if it decays."""
    rows = [
        (network.spans[context].start, network.spans[source].start, source.size, source.is_output)
        for context, source in network.contexts.items()
    ]
    return np.array(rows, np.int64).reshape(-1, 4)


@vectorised
def _fill_contexts(activation: Floats, contexts: Ints, decay: float) -> None:
    for c in one_by_one(0, contexts.shape[0]):
        first, source, kept = contexts[c, 0], contexts[c, 1], decay * contexts[c, 3]
        for k in each(0, contexts[c, 2]):
            activation[k + first] = activation[k + source] + kept * activation[k + first]


@inlined
def set_pattern_with_memory(
    arrays: Arrays, job: Job, pattern: int, contexts: Ints, decay: float
) -> None:
    """Like `set_pattern`, for a network that may remember the patterns before.

    It forgets them when a sequence starts. A context takes the activations of its source. With the
    1988 codes, an input of -n takes that of unit n. Such an input, and a context of the outputs,
    also keeps `decay` times its own.
    """
    activation = arrays.activation
    if len(job.starts) and job.starts[pattern]:
        clear(activation)
    _fill_contexts(activation, contexts, decay)
    if not job.copy_backs:
        set_pattern(arrays, job, pattern)
        return
    for unit in range(job.inputs.shape[1]):
        value = job.inputs[pattern, unit]
        if value < 0 and value == math.floor(value):
            value = decay * activation[unit] + activation[int(-value)]
        activation[unit] = value
    for k in range(len(arrays.target)):
        arrays.target[k] = job.targets[pattern, k]
