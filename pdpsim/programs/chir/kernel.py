"""CHIR, learning by choice of internal representations, compiled.

Layer 0 is the inputs and the last layer is the outputs. The table has a row of hidden states for
each pattern. One cycle works back from the outputs:

    SETINREP   store the hidden states in the table
    LEARN23    teach the outputs from the table
    INREP      change the table until it gives the right outputs
    LEARN12    teach the hidden layer to produce the table

With more hidden layers, INREP and LEARN12 repeat for each, from the last to the first.
"""

import math
from typing import NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.chance import pick
from pdpsim.engine.compiler import inlined
from pdpsim.engine.epochs import learning_kernel, score
from pdpsim.engine.passes import correct_wrong_units, forward_with, mark_wrong_outputs
from pdpsim.engine.points import EPOCH, GAVE_UP, PATTERN, SOLVED, STAGE
from pdpsim.engine.presenting import set_pattern
from pdpsim.engine.vectors import clear, opposed, read_row, write_row
from pdpsim.model.activations import SIGN
from pdpsim.model.arrays import Array, Floats, Ints

SETINREP, LEARN23, INREP, LEARN12 = range(4)
STAGES = ("SETINREP", "LEARN23", "INREP", "LEARN12")
MINIMAL_HIDDEN_SWEEPS = 6


class Config(NamedTuple):
    blocks: Array
    layer_blocks: Ints
    """Layer k has the blocks from layer_blocks[k] up to layer_blocks[k + 1]."""
    edges: Ints
    """Layer k has the units from edges[k] up to edges[k + 1]."""
    top: int
    """The output layer."""
    rates: Floats
    patience: Ints
    """The most sweeps that each layer is taught for in one cycle."""
    iin: int
    imax: int
    minimal: bool
    keep_table: bool


class State(NamedTuple):
    table: Array
    flipped: Array
    """The entries of the table that INREP has changed in this cycle."""
    wanted: Floats
    """The state that each unit is being taught."""
    tried: Array
    search: Array


# `layer` is the one being taught or repaired; `misses` counts this sweep's perceptron steps.
SEARCH = np.dtype([(name, np.int64) for name in ("stage", "layer", "sweep", "cycleno", "misses")])


_forward = forward_with(SIGN)


@inlined
def _run_layers(config: Config, arrays: Arrays, first: int, last: int) -> None:
    _forward(config.blocks, config.layer_blocks[first], config.layer_blocks[last + 1], arrays)


@inlined
def _wrong(config: Config, state: State, arrays: Arrays, layer: int) -> int:
    """How many of a layer's units are not in their wanted state."""
    return int(
        opposed(arrays.activation, state.wanted, config.edges[layer], config.edges[layer + 1])
    )


@inlined
def _read_row(config: Config, state: State, pattern: int, layer: int, into: Floats) -> None:
    start, stop = config.edges[layer], config.edges[layer + 1]
    read_row(state.table, pattern, config.edges[1], into, start, stop)


@inlined
def _write_row(
    config: Config, state: State, arrays: Arrays, pattern: int, first: int, last: int
) -> None:
    start, stop = config.edges[first], config.edges[last + 1]
    write_row(state.table, pattern, config.edges[1], arrays.activation, start, stop)


@inlined
def _teach(config: Config, state: State, arrays: Arrays, layer: int, size: float) -> int:
    """The perceptron rule, for one layer. Gives how many of its units were wrong."""
    first, stop = config.layer_blocks[layer], config.layer_blocks[layer + 1]
    return int(
        correct_wrong_units(config.blocks, first, stop, arrays, config.rates, state.wanted, size)
    )


@inlined
def _helps(config: Config, arrays: Arrays, unit: int) -> bool:
    """Whether flipping this hidden unit would move the one output's field toward its target."""
    block = config.blocks[len(config.blocks) - 1]
    along = unit - block.first
    if not 0 <= along < block.width:
        return False
    return bool(arrays.weights[block.at + along] * arrays.activation[unit] * arrays.target[0] < 0)


@inlined
def _choose_flip(config: Config, arrays: Arrays, layer: int, only_helpful: bool) -> int:
    """A random unit of the layer, or -1 if a helpful one is needed and there is none."""
    start, stop = config.edges[layer], config.edges[layer + 1]
    if not only_helpful:
        return int(start + pick(arrays, stop - start))
    chosen, seen = -1, 0
    for unit in range(start, stop):
        if _helps(config, arrays, unit):
            seen += 1
            if pick(arrays, seen) == 0:
                chosen = unit
    return chosen


@inlined
def _repair(config: Config, state: State, arrays: Arrays, pattern: int, layer: int) -> None:
    """INREP: flip entries of this row until the layer above is in its wanted state.

    With one output and one hidden layer, only helpful entries are flipped. Otherwise any entry is
    tried, `iin` times at most, and a flip is kept unless more units go wrong.
    """
    only_helpful = config.top == 2 and len(arrays.target) == 1
    wrong = _wrong(config, state, arrays, layer + 1)
    tries = config.edges[layer + 1] - config.edges[layer] if only_helpful else config.iin
    while wrong > 0 and tries > 0:
        tries -= 1
        unit = _choose_flip(config, arrays, layer, only_helpful)
        if unit < 0:
            break
        arrays.activation[unit] *= -1
        _run_layers(config, arrays, layer + 1, layer + 1)
        now_wrong = _wrong(config, state, arrays, layer + 1)
        if now_wrong > wrong:
            arrays.activation[unit] *= -1
        else:
            wrong = now_wrong
            state.flipped[pattern, unit - config.edges[1]] ^= True
    _write_row(config, state, arrays, pattern, layer, layer)


@inlined
def _shortfall(config: Config, arrays: Arrays) -> float:
    """How far the output fields are from being on the right side of 0."""
    _run_layers(config, arrays, 2, 2)
    total = 0.0
    for k in range(len(arrays.target)):
        total += max(0.0, 0.001 - arrays.target[k] * arrays.net[config.edges[2] + k])
    return total


@inlined
def _least_disturbing(config: Config, state: State, arrays: Arrays) -> int:
    """Of the untried hidden units whose flip would help, the one nearest its threshold; or -1."""
    chosen, nearest, ties = -1, math.inf, 0
    now = _shortfall(config, arrays)
    for unit in range(config.edges[1], config.edges[2]):
        distance = abs(arrays.net[unit])
        if state.tried[unit] or distance > nearest:
            continue
        arrays.activation[unit] *= -1
        helps = _shortfall(config, arrays) < now - 1e-6
        arrays.activation[unit] *= -1
        if helps:
            ties = ties + 1 if distance == nearest else 1
            nearest = distance
            if pick(arrays, ties) == 0:
                chosen = unit
    return chosen


@inlined
def _disturb(config: Config, state: State, arrays: Arrays) -> None:
    """The minimal-disturbance variant (ours): flip hidden units until the outputs are right."""
    for unit in range(len(state.tried)):
        state.tried[unit] = False
    chosen = 0
    while chosen >= 0 and _wrong(config, state, arrays, 2) > 0:
        chosen = _least_disturbing(config, state, arrays)
        if chosen >= 0:
            for unit in range(config.edges[1], config.edges[2]):
                state.wanted[unit] = arrays.activation[unit]
            state.wanted[chosen] *= -1
            state.tried[chosen] = True
            size = (abs(arrays.net[chosen]) + 1) / (config.edges[1] + 1)
            state.search[0].misses += _teach(config, state, arrays, 1, size)
        _run_layers(config, arrays, 1, 2)


@inlined
def _present(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> int:
    search, top = state.search[0], config.top
    stage, layer = (search.stage, search.layer) if job.learn else (SETINREP, 0)
    set_pattern(arrays, job, pattern)
    clear(arrays.delta)

    # Activation flows from the inputs, or from the table's row for the layer below the work.
    source = 0 if stage == SETINREP or config.minimal else layer if stage == INREP else layer - 1
    if source > 0:
        _read_row(config, state, pattern, source, arrays.activation)
    _run_layers(config, arrays, source + 1, top)
    wrong = mark_wrong_outputs(arrays, state.wanted)
    if not (job.learn and arrays.clock[0].interlude):
        score(arrays, float(wrong))

    if not job.learn:
        return PATTERN
    if stage == SETINREP:
        if not config.keep_table:
            _write_row(config, state, arrays, pattern, 1, top - 1)
        for column in range(state.flipped.shape[1]):
            state.flipped[pattern, column] = False
    elif stage == INREP:
        if wrong and not config.keep_table:
            if layer + 1 < top:
                _read_row(config, state, pattern, layer + 1, state.wanted)
            _repair(config, state, arrays, pattern, layer)
    elif stage == LEARN12 and config.minimal:
        if wrong:
            _disturb(config, state, arrays)
    elif wrong or config.keep_table:
        if stage == LEARN12:
            _read_row(config, state, pattern, layer, state.wanted)
        search.misses += _teach(config, state, arrays, layer, 1.0)
    elif stage == LEARN12:
        _write_row(config, state, arrays, pattern, layer, layer)
    return PATTERN


@inlined
def _all_right(config: Config, state: State, arrays: Arrays, job: Job) -> bool:
    """Whether the network itself gets every pattern right.

    A clean sweep proves that only if nobody has edited the weights or the table meanwhile.
    """
    for pattern in arrays.order:
        arrays.stats[0].patno = pattern
        set_pattern(arrays, job, pattern)
        _run_layers(config, arrays, 1, config.top)
        if mark_wrong_outputs(arrays, state.wanted):
            return False
    return True


@inlined
def enter(config: Config, state: State, arrays: Arrays, stage: int, layer: int) -> None:
    search, clock = state.search[0], arrays.clock[0]
    if config.minimal and stage in (SETINREP, INREP):  # The variant has no table.
        stage, layer = (LEARN23, config.top) if stage == SETINREP else (LEARN12, 1)
    search["stage"], search["layer"], search["sweep"], search["misses"] = stage, layer, 0, 0
    clock["interlude"] = stage in (SETINREP, INREP)
    clock["mix"] = config.minimal and search["cycleno"] % 4 == 3


@inlined
def _end_pass(config: Config, state: State, arrays: Arrays, job: Job) -> int:
    if not job.learn:
        return EPOCH
    search, point = state.search[0], STAGE
    if search.stage == SETINREP:
        stage, layer = LEARN23, config.top
    elif search.stage == INREP:
        stage, layer = LEARN12, search.layer
    else:
        clean = arrays.clock[0].sum == 0 and search.misses == 0
        search.sweep += 1
        search.misses = 0
        if clean and _all_right(config, state, arrays, job):
            stage, layer, point = SETINREP, 0, SOLVED
        elif not clean and search.sweep < config.patience[search.layer]:
            return EPOCH
        elif search.layer > 1:
            stage, layer = INREP, search.layer - 1
        else:
            search.cycleno += 1
            stage, layer = SETINREP, 0
            if search.cycleno % config.imax == 0:
                point = GAVE_UP
    enter(config, state, arrays, stage, layer)
    return point


kernel = learning_kernel(_present, _end_pass)
