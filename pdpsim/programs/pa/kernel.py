"""The pattern associator: inputs joined straight to outputs, with the delta or the Hebb rule."""

import math
from typing import NamedTuple

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.chance import uniform
from pdpsim.engine.compiler import inlined
from pdpsim.engine.epochs import judge_by_ecrit, learning_kernel, score
from pdpsim.engine.functions import compiled
from pdpsim.engine.learning import associate
from pdpsim.engine.passes import sum_net_inputs
from pdpsim.engine.points import DIVERGED, PATTERN
from pdpsim.engine.presenting import set_pattern
from pdpsim.engine.vectors import copy
from pdpsim.model import activations
from pdpsim.model.arrays import Array, Floats
from pdpsim.programs.base.likeness import note_likeness

LINEAR, THRESHOLD, SIGMOID, STOCHASTIC = range(4)
RESPOND, LEARN, DONE = range(3)  # the phases of one pattern
RUNAWAY_PSS = 1e60

_threshold, _logistic = compiled(activations.THRESHOLD.f), compiled(activations.logistic)


class Config(NamedTuple):
    blocks: Array
    rates: Floats
    response: int
    temp: float
    noise: float
    hebb: bool


class State(NamedTuple):
    measures: Array
    """`ndp`, `nvl` and `vcor`, of the last pattern."""


@inlined
def _add_noise(config: Config, arrays: Arrays, values: Floats, k: int) -> None:
    values[k] += config.noise * (2 * uniform(arrays) - 1)


@inlined
def _output(config: Config, arrays: Arrays, net: float) -> float:
    if config.response == LINEAR:
        return net
    if config.response == THRESHOLD or config.temp == 0:
        return _threshold(net)
    chance = _logistic(net / config.temp)
    if config.response == SIGMOID:
        return chance
    return 1.0 if uniform(arrays) < chance else 0.0


@inlined
def _respond(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> None:
    n_inputs, n_outputs = job.inputs.shape[1], len(arrays.target)
    set_pattern(arrays, job, pattern)
    if config.noise:
        for unit in range(n_inputs):
            _add_noise(config, arrays, arrays.activation, unit)
    sum_net_inputs(config.blocks, arrays)
    pss = product = output_squares = target_squares = 0.0
    for k in range(n_outputs):
        if config.noise:
            _add_noise(config, arrays, arrays.target, k)
        target = arrays.target[k]
        output = arrays.activation[n_inputs + k] = _output(config, arrays, arrays.net[n_inputs + k])
        error = arrays.error[n_inputs + k] = 0.0 if math.isnan(target) else target - output
        pss += error * error
        output_squares += output * output
        if not math.isnan(target):
            product += target * output
            target_squares += target * target
    score(arrays, pss)
    note_likeness(state.measures[0], n_outputs, product, output_squares, target_squares)


@inlined
def _present(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> int:
    clock = arrays.clock[0]
    if clock.phase == RESPOND:
        _respond(config, state, arrays, job, pattern)
        if job.learn and not arrays.stats[0].pss < RUNAWAY_PSS:
            return DIVERGED
        clock.phase = LEARN
        if job.pause < PATTERN:
            return job.pause
    if clock.phase == LEARN and job.learn:
        if config.hebb:  # The outputs are set to their targets.
            copy(arrays.target, 0, arrays.activation, job.inputs.shape[1], len(arrays.target))
        # weight += rate * signal * input. The delta rule's signal is the error; Hebb's, the target.
        signal = arrays.activation if config.hebb else arrays.error
        associate(config.blocks, arrays, config.rates, signal, arrays.activation)
        clock.phase = DONE
        if job.pause < PATTERN:
            return job.pause
    return PATTERN


@inlined
def _end_pass(config: Config, state: State, arrays: Arrays, job: Job) -> int:
    return judge_by_ecrit(arrays, job)


kernel = learning_kernel(_present, _end_pass)
