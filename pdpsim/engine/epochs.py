"""The kernel that takes a learning program through the patterns, epoch after epoch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pdpsim.engine.arrays import Arrays, Job, Kernel
from pdpsim.engine.chance import pick
from pdpsim.engine.compiler import inlined, kernel
from pdpsim.engine.lanes import COPIES, Count, vectorised
from pdpsim.engine.points import BUDGET, EPOCH, PATTERN, SOLVED
from pdpsim.engine.products import BATCH
from pdpsim.engine.vectors import copy_to_row


@inlined
def score(arrays: Arrays, pss: float) -> None:
    stats = arrays.stats[0]
    stats.pss = pss
    stats.tss = arrays.clock[0].sum + pss


@inlined
def judge_by_ecrit(arrays: Arrays, job: Job) -> int:
    return SOLVED if arrays.clock[0].sum < job.ecrit else EPOCH


@inlined
def _arrange(arrays: Arrays, job: Job, shuffle: bool) -> None:
    """Put the patterns in their own order or a random one. A sequence stays whole."""
    order, edges = arrays.order, job.edges
    count = len(edges) - 1 if len(edges) else len(order)
    for k in range(count):
        other = pick(arrays, k + 1) if shuffle else k
        order[k] = order[other]
        order[other] = k if len(edges) else job.rows[k]
    # Each sequence's number gives way to its patterns: from the end, so that none is lost.
    at = len(order)
    for k in range(len(edges) - 2, -1, -1):
        sequence = order[k]
        for position in range(edges[sequence + 1] - 1, edges[sequence] - 1, -1):
            at -= 1
            order[at] = job.rows[position]


@inlined
def begin_pass(arrays: Any, job: Job, is_epoch: bool) -> None:
    """Of the arrays, it needs the clock, the stats and the order."""
    clock = arrays.clock[0]
    clock.open, clock.position, clock.sum = 1, 0, 0.0
    clock.epoch += is_epoch
    if is_epoch:
        arrays.stats[0].tss = 0.0
    shuffle = is_epoch and (job.shuffle or clock.mix != 0)
    if shuffle or clock.shuffled:
        _arrange(arrays, job, shuffle)
    clock.shuffled = shuffle


@vectorised
def _nothing_waits(config: Any, state: Any, job: Job, start: int, stop: int) -> None:
    pass


@vectorised
def _one_at_a_time(config: Any, state: Any, arrays: Arrays, job: Job, position: int) -> Count:
    return 0


def learning_kernel(
    present: Callable[[Any, Any, Arrays, Job, int], int],
    end_pass: Callable[[Any, Any, Arrays, Job], int],
    end_batch: Callable[[Any, Any, Job, int, int], None] = _nothing_waits,
    present_several: Callable[[Any, Any, Arrays, Job, int], int] = _one_at_a_time,
) -> Kernel:
    """Make a program's kernel from its steps. Each takes the program's config and state.

    `present` works on one pattern and returns PATTERN when that is done, or a finer point to pause
    at. `end_pass` returns EPOCH, STAGE, SOLVED or GAVE_UP. `end_batch` does any work that `present`
    put off for a range of positions: it comes after BATCH patterns at most, and before any stop.
    `present_several` may take COPIES patterns from a position on, and returns how many it took.
    """

    def loop(config: Any, state: Any, arrays: Arrays, job: Job) -> int:
        clock, left, epochs = arrays.clock[0], job.budget, 0
        batch = 1 if job.pause <= PATTERN else BATCH
        while left > 0 and epochs < len(job.curve):
            is_epoch = not (clock.interlude and job.learn)
            if not clock.open:
                begin_pass(arrays, job, is_epoch)
            start = clock.position
            stop = min(start + min(batch, left), len(arrays.order))
            point = PATTERN
            # The last pattern goes alone, so that the units are left as it leaves them.
            room = min(stop + 1, start + left, len(arrays.order))
            while clock.position + COPIES < room and present_several(
                config, state, arrays, job, clock.position
            ):
                for position in range(clock.position, clock.position + COPIES):
                    clock.sum += arrays.pattern_error[arrays.order[position]]
                clock.position += COPIES
            for position in range(clock.position, stop):
                pattern = arrays.order[np.uint64(position)]
                arrays.stats[0].patno = pattern
                point = present(config, state, arrays, job, pattern)
                if point != PATTERN:
                    break
                if is_epoch:
                    arrays.pattern_error[np.uint64(pattern)] = arrays.stats[0].pss
                    clock.sum += arrays.stats[0].pss
                if len(job.activations):
                    copy_to_row(arrays.activation, job.activations, position)
                clock.phase, clock.position = 0, position + 1
            end_batch(config, state, job, start, clock.position)
            clock.presented += clock.position - start
            left -= clock.position - start
            if point != PATTERN or (job.pause <= PATTERN and start < stop):
                return point
            if clock.position >= len(arrays.order):
                clock.open = 0
                if is_epoch:
                    job.curve[epochs] = clock.sum
                    epochs += 1
                point = end_pass(config, state, arrays, job)
                if point >= job.pause:
                    return point
        return BUDGET

    loop.__qualname__ = present.__module__  # Gives each program its own cache file.
    return kernel(loop)
