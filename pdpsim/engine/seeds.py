"""Trains COPIES runs of one model side by side, which differ only in their weights and chance.

In a small network each step waits for the one before, so the other runs cost little more than one.
Each ends with the very bits that it would have alone.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import kernel
from pdpsim.engine.descent import Step, drop_spent_momentum
from pdpsim.engine.epochs import begin_pass
from pdpsim.engine.lanes import COPIES, Copies, on_copies, one_by_one, vectorised, when
from pdpsim.engine.passes import forward
from pdpsim.engine.together import set_patterns
from pdpsim.model.arrays import Array, Ints

SIDE_BY_SIDE = COPIES


class Turns(NamedTuple):
    """As in `Arrays`, but with a record or a row for each run."""

    clock: Array
    stats: Array
    order: Ints


class Record(NamedTuple):
    """What a pass finds, as `Copies`. Only a test fills in the last two."""

    tss: Any
    """A single row."""
    pss: Any
    outputs: Any
    """Those of one pattern after another."""


SeedsKernel = Callable[[Any, Any, Any, Job, Turns, Record, Ints], None]
"""Takes the config; a state and arrays made of `Copies`; a job; the turns; the record; and each
run's last epoch. It stops when a run has met its goal or its last epoch. A job that does not learn
is one test of the patterns in the turns' order."""


def copies_of(values: Array) -> Any:
    """Marks an array whose last index counts the runs."""
    return Copies(values)


def side_by_side_kernel(
    backward: Callable[[Any, Array, Arrays, Job], Any], change: Step
) -> SeedsKernel:
    @vectorised
    def present_all(
        config: Any, state: Any, arrays: Any, job: Job, order: Ints, record: Record
    ) -> None:
        blocks, record.tss[0] = config.descent.blocks, 0.0
        n_outputs, first_output = arrays.target.size, arrays.net.size - arrays.target.size
        for position in one_by_one(0, order.shape[1]):
            patterns = [order[run, position] for run in range(COPIES)]
            set_patterns(arrays, job, patterns)
            with on_copies():
                forward(blocks, arrays, 1)
                pss = backward(config, blocks, arrays, job)
                record.tss[0] += pss
                with when(job.learn):
                    change(config, state, arrays)
                with when(job.learn == 0):
                    record.pss[position] = pss
                    for k in one_by_one(0, n_outputs):
                        record.outputs[position * n_outputs + k] = arrays.activation[
                            first_output + k
                        ]

    def loop(
        config: Any, state: Any, arrays: Any, job: Job, turns: Turns, record: Record, last: Ints
    ) -> None:
        length, presented, is_due = turns.order.shape[1], 0, False
        while presented < job.budget and not is_due:
            for run in range(COPIES if job.learn else 0):
                own = Turns(
                    turns.clock[run : run + 1], turns.stats[run : run + 1], turns.order[run]
                )
                begin_pass(own, job, True)
            present_all(config, state, arrays, job, turns.order, record)
            if not job.learn:
                return
            if (turns.clock[0].presented + length) // 1024 > turns.clock[0].presented // 1024:
                drop_spent_momentum(state.gradients.dweight)
            presented += length
            for run in range(COPIES):
                clock = turns.clock[run]
                clock.open, clock.position, clock.presented = 0, length, clock.presented + length
                clock.sum = turns.stats[run].tss = record.tss.values[0, run]
                is_due |= last[run] > 0 and not (clock.sum >= job.ecrit and clock.epoch < last[run])

    loop.__qualname__ = f"{change.__module__}.seeds"
    return kernel(loop)
