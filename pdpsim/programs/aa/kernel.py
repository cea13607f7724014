"""The auto-associator: each unit learns to predict its external input from the other units."""

import math
from typing import NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.chance import uniform
from pdpsim.engine.compiler import inlined
from pdpsim.engine.epochs import judge_by_ecrit, learning_kernel, score
from pdpsim.engine.learning import associate
from pdpsim.engine.passes import sum_net_inputs
from pdpsim.engine.points import CYCLE, DIVERGED, NCYCLES, PATTERN
from pdpsim.engine.vectors import clear
from pdpsim.model.arrays import Array, Floats, Ints
from pdpsim.programs.base.likeness import LIKENESS, note_likeness

BEGIN, RESUME, CYCLING, DONE = range(4)  # the phases of one trial
RUNAWAY = 10.0
TRIAL = np.dtype([("cycleno", np.int64), ("left", np.int64), ("learned", np.int64), *LIKENESS])


class Config(NamedTuple):
    blocks: Array
    rates: Floats
    idle: Ints
    """The place of each unit's weight from itself, if those are not to act. Else empty."""
    estr: float
    istr: float
    decay: float
    pflip: float
    ncycles: int
    linear: bool
    limit: float
    """Activations are kept within this much of 0."""
    hebb: bool
    halts: bool
    """Whether a runaway stops the whole job, or only ends its own trial."""


class State(NamedTuple):
    intinput: Floats
    prioract: Floats
    trial: Array
    """One record of `TRIAL`."""


@inlined
def _begin(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> None:
    for unit in range(len(arrays.external)):
        is_flipped = config.pflip > 0 and uniform(arrays) < config.pflip
        arrays.external[unit] = job.inputs[pattern, unit] * (-1.0 if is_flipped else 1.0)
    clear(arrays.activation)
    clear(arrays.error)
    state.trial[0].cycleno = 0
    arrays.stats[0].pss = 0.0


@inlined
def _cycle(config: Config, state: State, arrays: Arrays) -> bool:
    """All the units move together. Gives whether any has run away."""
    sum_net_inputs(config.blocks, arrays)
    for unit in range(len(config.idle)):
        arrays.net[unit] -= arrays.weights[np.uint64(config.idle[unit])] * arrays.activation[unit]
    runaways = 0
    for unit in range(len(arrays.net)):
        a = state.prioract[unit] = arrays.activation[unit]
        intinput = state.intinput[unit] = arrays.net[unit]
        net = arrays.net[unit] = config.istr * intinput + config.estr * arrays.external[unit]
        room = 1.0 if config.linear else 1 - a if net > 0 else 1 + a
        a = min(max((1 - config.decay) * a + net * room, -config.limit), config.limit)
        arrays.activation[unit] = a
        runaways += abs(a) > RUNAWAY
    return runaways > 0


@inlined
def _wanted(arrays: Arrays, job: Job, pattern: int, unit: int) -> float:
    """The external input. A test of completion has targets instead, NaN where none counts."""
    value: float = job.targets[pattern, unit] if job.targets.shape[1] else arrays.external[unit]
    return value


@inlined
def _compare(state: State, arrays: Arrays, job: Job, pattern: int) -> float:
    """Work out ndp, nvl and vcor, and give the pss."""
    count = product = squares = wanted_squares = pss = 0.0
    for unit in range(len(arrays.net)):
        wanted, a = _wanted(arrays, job, pattern, unit), arrays.activation[unit]
        if not math.isnan(wanted):
            count += 1
            product += wanted * a
            squares += a * a
            wanted_squares += wanted * wanted
            pss += (wanted - state.intinput[unit]) ** 2
    note_likeness(state.trial[0], count, product, squares, wanted_squares)
    return pss


@inlined
def _present(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> int:
    clock, trial = arrays.clock[0], state.trial[0]
    if clock.phase == DONE:
        return PATTERN
    if clock.phase == BEGIN:
        _begin(config, state, arrays, job, pattern)
    if clock.phase != CYCLING:
        clock.phase, trial.left, trial.learned = CYCLING, config.ncycles, 0
    while trial.left > 0:
        trial.cycleno += 1
        trial.left -= 1
        if _cycle(config, state, arrays):
            trial.left = 0
            if config.halts:
                _compare(state, arrays, job, pattern)
                clock.phase = BEGIN
                return DIVERGED
        if job.pause == CYCLE:
            _compare(state, arrays, job, pattern)
            return CYCLE
    score(arrays, _compare(state, arrays, job, pattern))
    for unit in range(len(arrays.error)):
        arrays.error[unit] = arrays.external[unit] - state.intinput[unit]
    # weight[r][s] += rate * ext[r] * ext[s], or by the delta rule, rate * error[r] * a[s]
    if job.learn and config.hebb:
        associate(config.blocks, arrays, config.rates, arrays.external, arrays.external)
    elif job.learn:
        associate(config.blocks, arrays, config.rates, arrays.error, arrays.activation)
    clock.phase, trial.learned = DONE, job.learn
    return job.pause if job.pause == NCYCLES or (job.pause == CYCLE and job.learn) else PATTERN


@inlined
def _end_pass(config: Config, state: State, arrays: Arrays, job: Job) -> int:
    return judge_by_ecrit(arrays, job)


kernel = learning_kernel(_present, _end_pass)
