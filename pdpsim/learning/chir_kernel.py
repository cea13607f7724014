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
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import add_products, net_inputs
from pdpsim.learning.blocks import Block
from pdpsim.learning.compiler import inlined
from pdpsim.learning.lanes import Count, Number, Total, each, one_by_one, those, vectorised, where
from pdpsim.learning.passes import (
    EPOCH,
    GAVE_UP,
    PATTERN,
    SOLVED,
    STAGE,
    Core,
    Job,
    loop_of,
    pick,
    score,
    set_pattern,
)
from pdpsim.model.arrays import Array, Floats, Ints

SETINREP, LEARN23, INREP, LEARN12 = range(4)
MINIMAL_HIDDEN_SWEEPS = 6


class Plan(NamedTuple):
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


class Own(NamedTuple):
    table: Array
    flipped: Array
    """The entries of the table that INREP has changed in this cycle."""
    wanted: Floats
    """The state that each unit is being taught."""
    tried: Array
    tally: Array


# `layer` is the one being taught or repaired; `misses` counts this sweep's perceptron steps.
TALLY = np.dtype([(name, np.int64) for name in ("stage", "layer", "sweep", "cycleno", "misses")])


def _units(plan: Plan, first: int, last: int) -> Iterator[Number]:
    """Those of the layers from `first` to `last`."""
    return each(plan.edges[first], plan.edges[last + 1])


def _blocks(plan: Plan, first: int, last: int) -> Iterator[Block]:
    for b in one_by_one(plan.layer_blocks[first], plan.layer_blocks[last + 1]):
        yield plan.blocks[b]


@vectorised
def _run_layers(plan: Plan, core: Core, first: int, last: int) -> None:
    """A unit's state is +1 when its field is 0 or more, else -1."""
    for block in _blocks(plan, first, last):
        for r, field in net_inputs(block, core.weights, core.activation):
            core.net[r], core.activation[r] = field, where(field >= 0, 1.0, -1.0)


@vectorised
def _wrong(plan: Plan, own: Own, core: Core, layer: int) -> Count:
    """How many of a layer's units are not in their wanted state."""
    count = Total(0)
    for unit in one_by_one(plan.edges[layer], plan.edges[layer + 1]):
        count += core.activation[unit] * own.wanted[unit] < 0
    return count.lanes


@vectorised
def _judge_outputs(plan: Plan, own: Own, core: Core) -> Count:
    """The outputs are wanted in their targets' states. Gives how many are not."""
    first, count = plan.edges[plan.top], Total(0)
    for k in one_by_one(0, core.target.size):
        target = own.wanted[first + k] = core.target[k]
        missed = core.activation[first + k] * target < 0
        core.error[first + k] = where(missed, target, 0.0)
        count += missed
    return count.lanes


@vectorised
def _read_row(plan: Plan, own: Own, pattern: int, layer: int, into: Floats) -> None:
    start = plan.edges[1]
    for unit in _units(plan, layer, layer):
        into[unit] = own.table[pattern, unit - start]


@vectorised
def _write_row(plan: Plan, own: Own, core: Core, pattern: int, first: int, last: int) -> None:
    start = plan.edges[1]
    for unit in _units(plan, first, last):
        own.table[pattern, unit - start] = core.activation[unit]


@vectorised
def _clear_deltas(plan: Plan, core: Core) -> None:
    for unit in each(0, core.delta.size):
        core.delta[unit] = 0.0


@vectorised
def _teach(plan: Plan, own: Own, core: Core, layer: int, size: float) -> Count:
    """The perceptron rule: a wrong unit adds step * wanted state * input to each weight.

    Gives how many were wrong.
    """
    misses = Total(0)
    for block in _blocks(plan, layer, layer):
        for r in those(block.start, block.stop, lambda r: core.activation[r] != own.wanted[r]):
            core.delta[r] = size * own.wanted[r]
            add_products(block, r, core.delta, core.activation, plan.rates, core.weights)
            misses += 1
    return misses.lanes


@inlined
def _helps(plan: Plan, core: Core, unit: int) -> bool:
    """Whether flipping this hidden unit would move the one output's field toward its target."""
    block = plan.blocks[len(plan.blocks) - 1]
    along = unit - block.first
    if not 0 <= along < block.width:
        return False
    return bool(core.weights[block.at + along] * core.activation[unit] * core.target[0] < 0)


@inlined
def _choose_flip(plan: Plan, core: Core, layer: int, only_helpful: bool) -> int:
    """A random unit of the layer, or -1 if a helpful one is needed and there is none."""
    start, stop = plan.edges[layer], plan.edges[layer + 1]
    if not only_helpful:
        return int(start + pick(core, stop - start))
    chosen, seen = -1, 0
    for unit in range(start, stop):
        if _helps(plan, core, unit):
            seen += 1
            if pick(core, seen) == 0:
                chosen = unit
    return chosen


@inlined
def _repair(plan: Plan, own: Own, core: Core, pattern: int, layer: int) -> None:
    """INREP: flip entries of this row until the layer above is in its wanted state.

    With one output and one hidden layer, only helpful entries are flipped. Otherwise any entry is
    tried, `iin` times at most, and a flip is kept unless more units go wrong.
    """
    only_helpful = plan.top == 2 and len(core.target) == 1
    wrong = _wrong(plan, own, core, layer + 1)
    tries = plan.edges[layer + 1] - plan.edges[layer] if only_helpful else plan.iin
    while wrong > 0 and tries > 0:
        tries -= 1
        unit = _choose_flip(plan, core, layer, only_helpful)
        if unit < 0:
            break
        core.activation[unit] *= -1
        _run_layers(plan, core, layer + 1, layer + 1)
        now_wrong = _wrong(plan, own, core, layer + 1)
        if now_wrong > wrong:
            core.activation[unit] *= -1
        else:
            wrong = now_wrong
            own.flipped[pattern, unit - plan.edges[1]] ^= True
    _write_row(plan, own, core, pattern, layer, layer)


@inlined
def _shortfall(plan: Plan, core: Core) -> float:
    """How far the output fields are from being on the right side of 0."""
    _run_layers(plan, core, 2, 2)
    total = 0.0
    for k in range(len(core.target)):
        total += max(0.0, 0.001 - core.target[k] * core.net[plan.edges[2] + k])
    return total


@inlined
def _least_disturbing(plan: Plan, own: Own, core: Core) -> int:
    """Of the untried hidden units whose flip would help, the one nearest its threshold; or -1."""
    chosen, nearest, ties = -1, math.inf, 0
    now = _shortfall(plan, core)
    for unit in range(plan.edges[1], plan.edges[2]):
        distance = abs(core.net[unit])
        if own.tried[unit] or distance > nearest:
            continue
        core.activation[unit] *= -1
        helps = _shortfall(plan, core) < now - 1e-6
        core.activation[unit] *= -1
        if helps:
            ties = ties + 1 if distance == nearest else 1
            nearest = distance
            if pick(core, ties) == 0:
                chosen = unit
    return chosen


@inlined
def _disturb(plan: Plan, own: Own, core: Core) -> None:
    """The minimal-disturbance variant (ours): flip hidden units until the outputs are right."""
    for unit in range(len(own.tried)):
        own.tried[unit] = False
    chosen = 0
    while chosen >= 0 and _wrong(plan, own, core, 2) > 0:
        chosen = _least_disturbing(plan, own, core)
        if chosen >= 0:
            for unit in range(plan.edges[1], plan.edges[2]):
                own.wanted[unit] = core.activation[unit]
            own.wanted[chosen] *= -1
            own.tried[chosen] = True
            size = (abs(core.net[chosen]) + 1) / (plan.edges[1] + 1)
            own.tally[0].misses += _teach(plan, own, core, 1, size)
        _run_layers(plan, core, 1, 2)


@inlined
def _present(plan: Plan, own: Own, core: Core, job: Job, pattern: int) -> int:
    tally, top = own.tally[0], plan.top
    stage, layer = (tally.stage, tally.layer) if job.learn else (SETINREP, 0)
    set_pattern(core, job, pattern)
    _clear_deltas(plan, core)

    # Activation flows from the inputs, or from the table's row for the layer below the work.
    source = 0 if stage == SETINREP or plan.minimal else layer if stage == INREP else layer - 1
    if source > 0:
        _read_row(plan, own, pattern, source, core.activation)
    _run_layers(plan, core, source + 1, top)
    wrong = _judge_outputs(plan, own, core)
    if not (job.learn and core.clock[0].interlude):
        score(core, float(wrong))

    if not job.learn:
        return PATTERN
    if stage == SETINREP:
        if not plan.keep_table:
            _write_row(plan, own, core, pattern, 1, top - 1)
        for column in range(own.flipped.shape[1]):
            own.flipped[pattern, column] = False
    elif stage == INREP:
        if wrong and not plan.keep_table:
            if layer + 1 < top:
                _read_row(plan, own, pattern, layer + 1, own.wanted)
            _repair(plan, own, core, pattern, layer)
    elif stage == LEARN12 and plan.minimal:
        if wrong:
            _disturb(plan, own, core)
    elif wrong or plan.keep_table:
        if stage == LEARN12:
            _read_row(plan, own, pattern, layer, own.wanted)
        tally.misses += _teach(plan, own, core, layer, 1.0)
    elif stage == LEARN12:
        _write_row(plan, own, core, pattern, layer, layer)
    return PATTERN


@inlined
def _all_right(plan: Plan, own: Own, core: Core, job: Job) -> bool:
    """Whether the network itself gets every pattern right.

    A clean sweep proves that only if nobody has edited the weights or the table meanwhile.
    """
    for pattern in core.order:
        core.stats[0].patno = pattern
        set_pattern(core, job, pattern)
        _run_layers(plan, core, 1, plan.top)
        if _judge_outputs(plan, own, core):
            return False
    return True


@inlined
def enter(plan: Plan, own: Own, core: Core, stage: int, layer: int) -> None:
    tally, clock = own.tally[0], core.clock[0]
    if plan.minimal and stage in (SETINREP, INREP):  # The variant has no table.
        stage, layer = (LEARN23, plan.top) if stage == SETINREP else (LEARN12, 1)
    tally["stage"], tally["layer"], tally["sweep"], tally["misses"] = stage, layer, 0, 0
    clock["interlude"] = stage in (SETINREP, INREP)
    clock["mix"] = plan.minimal and tally["cycleno"] % 4 == 3


@inlined
def _end_pass(plan: Plan, own: Own, core: Core, job: Job) -> int:
    if not job.learn:
        return EPOCH
    tally, point = own.tally[0], STAGE
    if tally.stage == SETINREP:
        stage, layer = LEARN23, plan.top
    elif tally.stage == INREP:
        stage, layer = LEARN12, tally.layer
    else:
        clean = core.clock[0].sum == 0 and tally.misses == 0
        tally.sweep += 1
        tally.misses = 0
        if clean and _all_right(plan, own, core, job):
            stage, layer, point = SETINREP, 0, SOLVED
        elif not clean and tally.sweep < plan.patience[tally.layer]:
            return EPOCH
        elif tally.layer > 1:
            stage, layer = INREP, tally.layer - 1
        else:
            tally.cycleno += 1
            stage, layer = SETINREP, 0
            if tally.cycleno % plan.imax == 0:
                point = GAVE_UP
    enter(plan, own, core, stage, layer)
    return point


loop = loop_of(_present, _end_pass)
