"""Putting a pattern on the units."""

import math

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import inlined
from pdpsim.engine.lanes import each, vectorised
from pdpsim.engine.vectors import clear


@vectorised
def set_pattern(arrays: Arrays, job: Job, pattern: int) -> None:
    for unit in each(0, job.inputs.shape[1]):
        arrays.activation[unit] = job.inputs[pattern, unit]
    for k in each(0, arrays.target.size):
        arrays.target[k] = job.targets[pattern, k]


@inlined
def set_pattern_with_memory(arrays: Arrays, job: Job, pattern: int, decay: float) -> None:
    """Like `set_pattern`, for a network that may remember the patterns before.

    It forgets them when a sequence starts. With the 1988 codes, an input of -n stands for the
    activation of unit n, plus `decay` times the input's own.
    """
    activation = arrays.activation
    if len(job.starts) and job.starts[pattern]:
        clear(activation)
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
