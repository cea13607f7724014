"""The compiled loop that takes any rule through the patterns, and the state that it works on.

Everything about a run's position is kept in arrays, so the loop can stop anywhere, be copied,
and go on to exactly the same result.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import BATCH
from pdpsim.learning.compiler import inlined, kernel
from pdpsim.learning.lanes import each, vectorised
from pdpsim.model.arrays import Array, Floats, Ints

# The points at which the loop can stop, finest first. It stops at those from `Job.pause` up.
CYCLE, NCYCLES, PATTERN, EPOCH, STAGE, BUDGET, SOLVED, GAVE_UP, DIVERGED = range(9)

CLOCK = np.dtype(
    [
        ("epoch", np.int64),  # rises as an epoch starts
        ("open", np.int64),  # whether a pass over the patterns is under way
        ("position", np.int64),  # how many patterns of this pass are done
        ("phase", np.int64),  # the rule's place within one pattern; 0 between patterns
        ("interlude", np.int64),  # set by a rule: this pass does not count as an epoch
        ("mix", np.int64),  # set by a rule: shuffle this pass whatever the user chose
        ("shuffled", np.int64),  # whether `order` is out of file order
        ("presented", np.int64),  # patterns presented since the start
        ("sum", np.float64),  # of pss over the finished patterns of this pass
        ("random", np.uint64),
    ]
)
STATS = np.dtype([("patno", np.int64), ("pss", np.float64), ("tss", np.float64)])


class Core(NamedTuple):
    """The changing arrays that every rule has. `clock` and `stats` hold one record each."""

    weights: Floats
    activation: Floats
    net: Floats
    error: Floats
    delta: Floats
    target: Floats
    """One for each output; NaN where there is none."""
    stats: Array
    clock: Array
    order: Ints
    pattern_error: Floats
    """Each pattern's pss when it was last presented."""


class Job(NamedTuple):
    """What one call of the loop is to do."""

    inputs: Floats
    targets: Floats
    copy_backs: bool
    """Whether an input of -n stands for the activation of unit n."""
    dont_cares: bool
    """Whether a negative target stands for none."""
    rows: Ints
    learn: bool
    shuffle: bool
    ecrit: float
    pause: int
    budget: int
    """The most patterns to present."""
    curve: Floats
    """Receives each epoch's tss. The loop stops when it is full."""
    activations: Floats
    """If it has rows, receives every unit's activation for each pattern of the pass."""


Loop = Callable[[Any, Any, Core, Job], int]


@inlined
def uniform(core: Core) -> float:
    """The next random number in [0, 1), by SplitMix64: the same on every platform."""
    clock = core.clock[0]
    clock.random += np.uint64(0x9E3779B97F4A7C15)
    z = clock.random
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inlined
def pick(core: Core, count: int) -> int:
    return int(uniform(core) * count)


@inlined
def score(core: Core, pss: float) -> None:
    stats = core.stats[0]
    stats.pss = pss
    stats.tss = core.clock[0].sum + pss


@inlined
def judge_by_ecrit(core: Core, job: Job) -> int:
    return SOLVED if core.clock[0].sum < job.ecrit else EPOCH


@inlined
def _begin_pass(core: Core, job: Job, is_epoch: bool) -> None:
    clock, order = core.clock[0], core.order
    clock.open, clock.position, clock.sum = 1, 0, 0.0
    clock.epoch += is_epoch
    if is_epoch:
        core.stats[0].tss = 0.0
    shuffle = is_epoch and (job.shuffle or clock.mix != 0)
    if shuffle or clock.shuffled:
        for k in range(len(order)):
            other = pick(core, k + 1) if shuffle else k
            order[k] = order[other]
            order[other] = job.rows[k]
    clock.shuffled = shuffle


@vectorised
def set_pattern(core: Core, job: Job, pattern: int) -> None:
    for unit in each(0, job.inputs.shape[1]):
        core.activation[unit] = job.inputs[pattern, unit]
    for k in each(0, core.target.size):
        core.target[k] = job.targets[pattern, k]


@vectorised
def copy_to_row(values: Floats, table: Floats, row: int) -> None:
    for k in each(0, values.size):
        table[row, k] = values[k]


@vectorised
def _nothing_waits(plan: Any, own: Any, job: Job, start: int, stop: int) -> None:
    pass


def loop_of(
    present: Callable[[Any, Any, Core, Job, int], int],
    end_pass: Callable[[Any, Any, Core, Job], int],
    end_batch: Callable[[Any, Any, Job, int, int], None] = _nothing_waits,
) -> Loop:
    """Make a rule's kernel from its steps. Each takes the rule's plan and its own arrays.

    `present` works on one pattern and returns PATTERN when that is done, or a finer point to pause
    at. `end_pass` returns EPOCH, STAGE, SOLVED or GAVE_UP. `end_batch` does any work that `present`
    put off for a range of positions: it comes after BATCH patterns at most, and before any stop.
    """

    def loop(plan: Any, own: Any, core: Core, job: Job) -> int:
        clock, left, epochs = core.clock[0], job.budget, 0
        batch = 1 if job.pause <= PATTERN else BATCH
        while left > 0 and epochs < len(job.curve):
            is_epoch = not (clock.interlude and job.learn)
            if not clock.open:
                _begin_pass(core, job, is_epoch)
            start = clock.position
            stop = min(start + min(batch, left), len(core.order))
            point = PATTERN
            for position in range(start, stop):
                pattern = core.order[np.uint64(position)]
                core.stats[0].patno = pattern
                point = present(plan, own, core, job, pattern)
                if point != PATTERN:
                    break
                if is_epoch:
                    core.pattern_error[np.uint64(pattern)] = core.stats[0].pss
                    clock.sum += core.stats[0].pss
                if len(job.activations):
                    copy_to_row(core.activation, job.activations, position)
                clock.phase, clock.position = 0, position + 1
            end_batch(plan, own, job, start, clock.position)
            clock.presented += clock.position - start
            left -= clock.position - start
            if point != PATTERN or (job.pause <= PATTERN and start < stop):
                return point
            if clock.position >= len(core.order):
                clock.open = 0
                if is_epoch:
                    job.curve[epochs] = clock.sum
                    epochs += 1
                point = end_pass(plan, own, core, job)
                if point >= job.pause:
                    return point
        return BUDGET

    loop.__qualname__ = present.__module__  # Gives each rule its own cache file.
    return kernel(loop)
