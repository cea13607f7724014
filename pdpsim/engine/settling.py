"""The kernel that lets a network settle, cycle after cycle."""

from collections.abc import Callable
from typing import Any

from pdpsim.engine.arrays import Arrays, Job, Kernel
from pdpsim.engine.compiler import kernel
from pdpsim.engine.points import BUDGET, EPOCH, PATTERN


def settling_kernel(
    update: Callable[[Any, Any, Arrays], None], measure: Callable[[Any, Any, Arrays], float]
) -> Kernel:
    """Make a program's kernel from its steps. Each takes the program's config and state.

    `update` moves some units or all of them. After each cycle, `measure` gives the curve's value.
    The clock counts a cycle as it does an epoch, and an update as it does a pattern.
    """

    def loop(config: Any, state: Any, arrays: Arrays, job: Job) -> int:
        clock, left, cycles = arrays.clock[0], job.budget, 0
        while left > 0 and cycles < len(job.curve):
            if not clock.open:
                clock.open, clock.position = 1, 0
                clock.epoch += 1
            if clock.position < job.length:
                update(config, state, arrays)
                clock.position += 1
                clock.presented += 1
                left -= 1
                if job.pause <= PATTERN:
                    clock.sum = measure(config, state, arrays)
                    return PATTERN
            if clock.position >= job.length:
                clock.open = 0
                job.curve[cycles] = clock.sum = measure(config, state, arrays)
                cycles += 1
                if job.pause <= EPOCH:
                    return EPOCH
        return BUDGET

    loop.__qualname__ = update.__module__  # Gives each program its own cache file.
    return kernel(loop)
