"""The generalized delta rule, compiled."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import (
    BATCH,
    add_batch,
    blocks,
    dot,
    logistic,
    net_inputs_ahead,
    products,
    send_back,
)
from pdpsim.learning.compiler import inlined
from pdpsim.learning.lanes import Number, Total, each, one_by_one, vectorised, when, where
from pdpsim.learning.passes import (
    CYCLE,
    EPOCH,
    PATTERN,
    Core,
    Job,
    copy_to_row,
    judge_by_ecrit,
    loop_of,
    score,
    set_pattern,
)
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
    link_edges: Ints
    """Letter k has those from link_edges[k] up to link_edges[k + 1]."""
    positive: Ints
    negative: Ints


class Own(NamedTuple):
    dweight: Floats
    """Each place's last change."""
    wed: Floats
    """Each place's sum of delta * activation since its last change."""
    last_wed: Floats
    """The sums that made the last change, kept for gcor."""
    held_inputs: Floats
    """The inputs, while a cascade finds its resting state without them."""
    deltas: Floats
    """With `activations`, a row for each pattern whose gradient is still to be added to `wed`."""
    activations: Floats
    tally: Array


TALLY = np.dtype(
    [("gcor", np.float64), ("cycleno", np.int64), ("last_cycle", np.int64), ("updates", np.int64)]
)


@inlined
def _set_coded_pattern(plan: Plan, core: Core, job: Job, pattern: int) -> None:
    """An input of -n copies back the activation of unit n."""
    activation = core.activation
    for unit in range(job.inputs.shape[1]):
        value = job.inputs[pattern, unit]
        if value < 0 and value == math.floor(value):
            value = plan.mu * activation[unit] + activation[int(-value)]
        activation[unit] = value
    for k in range(len(core.target)):
        core.target[k] = job.targets[pattern, k]


@vectorised
def _forward(plan: Plan, core: Core, crate: float) -> None:
    """activation = logistic(net). In a cascade, net moves only `crate` of the way each time."""
    for block in blocks(plan.blocks):
        for r, net in net_inputs_ahead(block, core.weights, core.activation):
            moved = Total(net)
            with when(crate != 1):
                moved += (1 - crate) * (core.net[r] - net)
            core.net[r], core.activation[r] = moved.lanes, logistic(moved.lanes)


@vectorised
def _hold_inputs(own: Own, core: Core) -> None:
    for unit in one_by_one(0, own.held_inputs.size):
        own.held_inputs[unit], core.activation[unit] = core.activation[unit], 0.0


@vectorised
def _release_inputs(own: Own, core: Core) -> None:
    for unit in one_by_one(0, own.held_inputs.size):
        core.activation[unit] = own.held_inputs[unit]


@inlined
def _respond(plan: Plan, own: Own, core: Core) -> None:
    """One forward pass, or one cycle of a cascade. The phase is BACKWARD after the last."""
    clock, tally = core.clock[0], own.tally[0]
    settling = plan.cascade and clock.phase == FORWARD
    if settling:  # A cascade starts from the rest that inputs of 0 would bring.
        tally.cycleno, tally.last_cycle = 0, plan.ncycles
        _hold_inputs(own, core)
    elif plan.cascade:
        if clock.phase == MORE_CYCLES:
            tally.last_cycle = tally.cycleno + plan.ncycles
        tally.cycleno += 1
    _forward(plan, core, plan.crate if plan.cascade and not settling else 1.0)
    if settling:
        _release_inputs(own, core)
    clock.phase = CASCADE if plan.cascade and tally.cycleno < tally.last_cycle else BACKWARD


@vectorised
def _backward(plan: Plan, core: Core, job: Job, lowest: int) -> Number:
    """delta = error * a * (1 - a), and each sender's error gathers delta * weight. Gives pss."""
    error, activation = core.error, core.activation
    first_output = error.size - core.target.size
    for unit in each(0, first_output):
        error[unit] = 0.0
    least_target = where(job.dont_cares, 0.0, -math.inf)  # Below it, or NaN, is "don't care".
    for k in each(0, core.target.size):
        target, output = core.target[k], activation[first_output + k]
        error[first_output + k] = where(target >= least_target, target - output, 0.0)

    for block in blocks(plan.blocks, backward=True):
        for r in each(block.start, block.stop):
            delta = core.delta[r] = error[r] * (activation[r] * (1 - activation[r]))
            send_back(block, r, delta, core.weights, error, lowest)

    pss = Total()
    for unit in each(first_output, error.size):
        pss += error[unit] * error[unit]
    return pss.sum


def _change(plan: Plan, own: Own, core: Core, place: Number, rate: Number, wed: Number) -> None:
    """dweight = rate * wed + momentum * dweight, which is added to the weight."""
    change = plan.momentum * own.dweight[place] + rate * wed
    own.dweight[place], core.weights[place] = change, core.weights[place] + change


def _gradients(plan: Plan, core: Core) -> Iterator[tuple[Number, Number, Number]]:
    """Each place, with its rate and this pattern's wed = delta * activation."""
    for block in blocks(plan.blocks, backward=True):
        for r in each(block.start, block.stop):
            yield from products(block, r, core.delta, core.activation, plan.rates)


@vectorised
def _change_at_once(plan: Plan, own: Own, core: Core) -> None:
    for place, rate, wed in _gradients(plan, core):
        _change(plan, own, core, place, rate, wed)


@vectorised
def _add_to_sums(plan: Plan, own: Own, core: Core) -> None:
    for place, _, wed in _gradients(plan, core):
        own.wed[place] += wed


@vectorised
def _change_by_sums(plan: Plan, own: Own, core: Core) -> None:
    for place in each(0, own.wed.size):
        _change(plan, own, core, place, plan.rates[place], own.wed[place])
        own.wed[place] = 0.0


@vectorised
def _share_linked_sums(plan: Plan, own: Own) -> None:
    for link in one_by_one(0, plan.link_edges.size - 1):
        start, stop = plan.link_edges[link], plan.link_edges[link + 1]
        total = Total()
        for k in one_by_one(start, stop):
            total += own.wed[plan.linked[k]]
        for k in one_by_one(start, stop):
            own.wed[plan.linked[k]] = total.sum


@vectorised
def _keep_signs(plan: Plan, core: Core) -> None:
    for places, sign in (plan.positive, 1), (plan.negative, -1):
        for k in one_by_one(0, places.size):
            weight = core.weights[places[k]]
            core.weights[places[k]] = where(weight * sign < 0, 0.0, weight)


@vectorised
def _drop_spent_momentum(own: Own) -> None:
    """Momentum that decays unfed would end in denormal numbers, which are very slow."""
    for place in each(0, own.dweight.size):
        change = own.dweight[place]
        own.dweight[place] = where((change > -1e-100) & (change < 1e-100), 0.0, change)


@vectorised
def _keep_sums(own: Own) -> None:
    for place in each(0, own.wed.size):
        own.last_wed[place] = own.wed[place]


@inlined
def _apply_sums(plan: Plan, own: Own, core: Core) -> None:
    _share_linked_sums(plan, own)
    if plan.follow:
        wed, last = own.wed, own.last_wed
        lengths = math.sqrt(dot(wed, wed) * dot(last, last))
        own.tally[0].gcor = dot(wed, last) / lengths if lengths > 0 else 0.0
        _keep_sums(own)
    _change_by_sums(plan, own, core)


@inlined
def _after_change(plan: Plan, own: Own, core: Core) -> None:
    _keep_signs(plan, core)
    own.tally[0].updates += 1
    if own.tally[0].updates % 1024 == 0:
        _drop_spent_momentum(own)


@inlined
def _present(plan: Plan, own: Own, core: Core, job: Job, pattern: int) -> int:
    clock = core.clock[0]
    if clock.phase == FORWARD and job.copy_backs:
        _set_coded_pattern(plan, core, job, pattern)
    elif clock.phase == FORWARD:
        set_pattern(core, job, pattern)
    while clock.phase != BACKWARD:
        _respond(plan, own, core)
        if job.pause == CYCLE or (job.pause < PATTERN and clock.phase == BACKWARD):
            return job.pause
    # The errors of inputs teach nothing, so they are found only when someone may look.
    lowest = job.inputs.shape[1] if job.learn and job.pause > EPOCH else 0
    score(core, _backward(plan, core, job, lowest))
    if job.learn and plan.by_epoch:
        copy_to_row(core.delta, own.deltas, clock.position % BATCH)
        copy_to_row(core.activation, own.activations, clock.position % BATCH)
    elif job.learn:
        if plan.follow or len(plan.linked):
            _add_to_sums(plan, own, core)
            _apply_sums(plan, own, core)
        else:
            _change_at_once(plan, own, core)
        _after_change(plan, own, core)
    return PATTERN


@vectorised
def _end_batch(plan: Plan, own: Own, job: Job, start: int, stop: int) -> None:
    with when(job.learn & plan.by_epoch):
        for block in blocks(plan.blocks):
            add_batch(block, start, stop, own.deltas, own.activations, own.wed)


@inlined
def _end_pass(plan: Plan, own: Own, core: Core, job: Job) -> int:
    if job.learn and plan.by_epoch:
        _apply_sums(plan, own, core)
        _after_change(plan, own, core)
    return judge_by_ecrit(core, job)


loop = loop_of(_present, _end_pass, _end_batch)
