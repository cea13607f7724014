"""Competitive learning: the output that matches a pattern best moves its weights towards it."""

from typing import NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import inlined
from pdpsim.engine.epochs import learning_kernel, score
from pdpsim.engine.learning import approach
from pdpsim.engine.passes import sum_net_inputs
from pdpsim.engine.points import EPOCH, PATTERN
from pdpsim.engine.presenting import set_pattern
from pdpsim.engine.vectors import dot
from pdpsim.model.arrays import Array, Floats
from pdpsim.programs.base.program import NoState


class Config(NamedTuple):
    blocks: Array
    rates: Floats


@inlined
def _compete(arrays: Arrays, first: int) -> int:
    """The output with the largest net input is turned on. In a tie that is the first."""
    winner, best = first, arrays.net[first]
    for unit in range(first, len(arrays.net)):
        net = arrays.net[np.uint64(unit)]
        if net > best:
            winner, best = unit, net
        arrays.activation[np.uint64(unit)] = 0.0
    arrays.activation[winner] = 1.0
    return winner


@inlined
def _present(config: Config, state: NoState, arrays: Arrays, job: Job, pattern: int) -> int:
    n_inputs = job.inputs.shape[1]
    set_pattern(arrays, job, pattern)
    sum_net_inputs(config.blocks, arrays)
    row = (_compete(arrays, n_inputs) - n_inputs) * n_inputs
    n_active = dot(job.inputs[pattern], job.inputs[pattern])  # The inputs are 0 or 1.
    distance = 0.0
    if n_active > 0:
        # The winner's weight += rate * (input / n_active - weight)
        distance = approach(arrays, config.rates, row, n_inputs, 1 / n_active, job.learn)
    score(arrays, distance)
    return PATTERN


@inlined
def _end_pass(config: Config, state: NoState, arrays: Arrays, job: Job) -> int:
    return EPOCH


kernel = learning_kernel(_present, _end_pass)
