"""The generalized delta rule, compiled."""

import math
from typing import NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import logistic, row_of, weighted_sums
from pdpsim.learning.blocks import Block
from pdpsim.learning.compiler import inlined
from pdpsim.learning.passes import CYCLE, EPOCH, PATTERN, Core, Job, judge_by_ecrit, loop_of, score
from pdpsim.model.arrays import Array, Floats, Ints

# The phases of one pattern. MORE_CYCLES goes on with a cascade that has already been run.
FORWARD, CASCADE, BACKWARD, MORE_CYCLES = range(4)


class Plan(NamedTuple):
    blocks: Array
    rates: Floats
    momentum: float
    by_epoch: bool
    follow: bool
    mu: float
    cascade: bool
    crate: float
    ncycles: int
    linked: Ints
    """The linked places, one letter after another."""
    link_ends: Ints
    """Where each letter's places end in `linked`."""
    positive: Ints
    negative: Ints


class Own(NamedTuple):
    dweight: Floats
    """Each place's last change."""
    wed: Floats
    """Each place's sum of delta * activation since its last change."""
    last_wed: Floats
    """The sums that made the last change, kept for gcor."""
    drive: Floats
    """In a cascade, the net input that each unit is moving toward."""
    tally: Array


TALLY = np.dtype(
    [("gcor", np.float64), ("cycleno", np.int64), ("last_cycle", np.int64), ("updates", np.int64)]
)


@inlined
def _set_pattern(plan: Plan, core: Core, job: Job, pattern: int) -> None:
    activation = core.activation
    if job.coded:
        for unit in range(job.inputs.shape[1]):
            value = job.inputs[pattern, unit]
            if value < 0 and value == math.floor(value):
                value = plan.mu * activation[unit] + activation[int(-value)]
            activation[unit] = value
    else:
        for unit in range(job.inputs.shape[1]):
            activation[unit] = job.inputs[pattern, unit]
    for k in range(len(core.target)):
        core.target[k] = job.targets[pattern, k]


@inlined
def _forward(plan: Plan, own: Own, core: Core, crate: float) -> None:
    """activation = logistic(net). In a cascade, net moves only `crate` of the way each time."""
    for block in plan.blocks:
        weighted_sums(block, core.weights, core.activation, core.net if crate == 1 else own.drive)
        if crate != 1:
            for r in range(block.start, block.stop):
                core.net[r] = crate * own.drive[r] + (1 - crate) * core.net[r]
        for r in range(block.start, block.stop):
            core.activation[r] = logistic(core.net[r])


@inlined
def _respond(plan: Plan, own: Own, core: Core, job: Job) -> None:
    """One forward pass, or one cycle of a cascade. The phase is BACKWARD after the last."""
    clock, tally = core.clock[0], own.tally[0]
    settling = plan.cascade and clock.phase == FORWARD
    if settling:  # A cascade starts from the rest that inputs of 0 would bring.
        tally.cycleno, tally.last_cycle = 0, plan.ncycles
        for unit in range(job.inputs.shape[1]):
            own.drive[unit], core.activation[unit] = core.activation[unit], 0.0
    elif plan.cascade:
        if clock.phase == MORE_CYCLES:
            tally.last_cycle = tally.cycleno + plan.ncycles
        tally.cycleno += 1
    _forward(plan, own, core, plan.crate if plan.cascade and not settling else 1.0)
    if settling:
        for unit in range(job.inputs.shape[1]):
            core.activation[unit] = own.drive[unit]
    clock.phase = CASCADE if plan.cascade and tally.cycleno < tally.last_cycle else BACKWARD


@inlined
def _backward(plan: Plan, core: Core, job: Job) -> None:
    """delta = error * a * (1 - a), and each sender's error gathers delta * weight."""
    error, activation = core.error, core.activation
    first_output = len(error) - len(core.target)
    for unit in range(first_output):
        error[unit] = 0.0
    for k in range(len(core.target)):
        target = core.target[k]
        ignored = math.isnan(target) or (job.coded and target < 0)
        error[first_output + k] = 0.0 if ignored else target - activation[first_output + k]

    # The errors of inputs teach nothing, so they are found only when someone may look.
    lowest = np.uint64(job.inputs.shape[1] if job.learn and job.pause > EPOCH else 0)
    for b in range(len(plan.blocks) - 1, -1, -1):
        block = plan.blocks[b]
        for r in range(block.start, block.stop):
            core.delta[r] = error[r] * activation[r] * (1 - activation[r])
        first, skipped = block.first, max(lowest, block.first) - block.first
        if skipped < block.width:
            for r in range(block.start, block.stop):
                row, delta = row_of(block, r), core.delta[r]
                for k in range(skipped, block.width):
                    error[first + k] += delta * core.weights[row + k]

    pss = 0.0
    for k in range(len(core.target)):
        pss += error[first_output + k] ** 2
    score(core, pss)


@inlined
def _change(plan: Plan, own: Own, core: Core, place: np.uint64, wed: float) -> None:
    """dweight = rate * wed + momentum * dweight, which is added to the weight."""
    change = plan.rates[place] * wed + plan.momentum * own.dweight[place]
    own.dweight[place] = change
    core.weights[place] += change


@inlined
def _learn_block(plan: Plan, own: Own, core: Core, block: Block, at_once: bool) -> None:
    """wed = delta * activation: either acted on at once, or added to the sums."""
    first, width = block.first, block.width
    for r in range(block.start, block.stop):
        row, delta = row_of(block, r), core.delta[r]
        if at_once:
            for k in range(width):
                _change(plan, own, core, row + k, delta * core.activation[first + k])
            _change(plan, own, core, block.biases + r, delta)
        else:
            for k in range(width):
                own.wed[row + k] += delta * core.activation[first + k]
            own.wed[block.biases + r] += delta


@inlined
def _apply_sums(plan: Plan, own: Own, core: Core) -> None:
    wed, start = own.wed, 0
    for end in plan.link_ends:
        total = 0.0
        for k in range(start, end):
            total += wed[plan.linked[k]]
        for k in range(start, end):
            wed[plan.linked[k]] = total
        start = end
    if plan.follow:
        product = squares = last_squares = 0.0
        for place in range(len(wed)):
            product += wed[place] * own.last_wed[place]
            squares += wed[place] ** 2
            last_squares += own.last_wed[place] ** 2
            own.last_wed[place] = wed[place]
        lengths = math.sqrt(squares * last_squares)
        own.tally[0].gcor = product / lengths if lengths > 0 else 0.0
    for place in range(len(wed)):
        _change(plan, own, core, np.uint64(place), wed[place])
        wed[place] = 0.0


@inlined
def _after_change(plan: Plan, own: Own, core: Core) -> None:
    for place in plan.positive:
        core.weights[place] = max(core.weights[place], 0.0)
    for place in plan.negative:
        core.weights[place] = min(core.weights[place], 0.0)
    # Momentum that decays unfed would end in denormal numbers, which are very slow.
    own.tally[0].updates += 1
    if own.tally[0].updates % 1024 == 0:
        for place in range(len(own.dweight)):
            if abs(own.dweight[place]) < 1e-100:
                own.dweight[place] = 0.0


@inlined
def _present(plan: Plan, own: Own, core: Core, job: Job, pattern: int) -> int:
    clock = core.clock[0]
    if clock.phase == FORWARD:
        _set_pattern(plan, core, job, pattern)
    while clock.phase != BACKWARD:
        _respond(plan, own, core, job)
        if job.pause == CYCLE or (job.pause < PATTERN and clock.phase == BACKWARD):
            return job.pause
    _backward(plan, core, job)
    if job.learn:
        needs_sums = plan.by_epoch or plan.follow or len(plan.linked) > 0
        for block in plan.blocks:
            _learn_block(plan, own, core, block, not needs_sums)
        if not plan.by_epoch:
            if needs_sums:
                _apply_sums(plan, own, core)
            _after_change(plan, own, core)
    return PATTERN


@inlined
def _end_pass(plan: Plan, own: Own, core: Core, job: Job) -> int:
    if job.learn and plan.by_epoch:
        _apply_sums(plan, own, core)
        _after_change(plan, own, core)
    return judge_by_ecrit(core, job)


loop = loop_of(_present, _end_pass)
