"""When to use the quicker kernel that puts several patterns through the network at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pdpsim.engine.arrays import Job, Spare
from pdpsim.engine.compiler import HAS_WIDE_REGISTERS, is_at_hand
from pdpsim.engine.points import PATTERN

if TYPE_CHECKING:
    from pdpsim.programs.base.run import Run

SEVERAL_AT_ONCE, WORTH_COMPILING = 50_000, 200_000_000
"""In weights times patterns. Between the two, the quicker kernel is used only if it is ready."""


def sped_up(run: Run, job: Job, *, may_compile: bool = False) -> Job:
    """The job for several patterns at once, if the program can do that and it is worth it."""
    work = run.network.size * len(job.rows)
    if not may_compile and (work < SEVERAL_AT_ONCE or job.pause <= PATTERN):
        return job
    can = HAS_WIDE_REGISTERS and run.program.can_take_several(run, learn=job.learn)
    if run.has_memory or not can:
        return job
    quick = job._replace(spare=Spare.like(run.arrays))
    if may_compile or work >= WORTH_COMPILING:
        return quick
    arguments = run.config, run.state, run.arrays, quick
    return quick if is_at_hand(run.program.kernel, run.kernel_key, *arguments) else job
