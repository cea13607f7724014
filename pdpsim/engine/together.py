"""Several patterns at once, for when the weights do not change between them.

Each weight is then fetched once for all. The results are bit for bit those of one at a time.
"""

from collections.abc import Callable
from typing import Any

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.lanes import (
    COPIES,
    Count,
    Number,
    as_copies,
    each,
    on_copies,
    one_by_one,
    vectorised,
    when,
)
from pdpsim.engine.passes import forward
from pdpsim.engine.products import BATCH
from pdpsim.model.arrays import Array, Floats


def together_with(
    backward: Callable[[Any, Array, Arrays, Job], Any],
) -> Callable[[Any, Any, Arrays, Job, int], int]:
    """Make the `present_several` step of a program that learns by `descent`."""

    @vectorised
    def present_several(config: Any, state: Any, arrays: Arrays, job: Job, position: int) -> Count:
        if job.spare is None:
            return 0
        patterns = [arrays.order[position + k] for k in range(COPIES)]
        several, blocks = arrays._replace(**job.spare._asdict()), config.descent.blocks
        set_patterns(several, job, patterns)
        with on_copies():
            forward(blocks, several, 1)
            pss = backward(config, blocks, several, job)
        for pattern, own in zip(patterns, pss.each_copy(), strict=True):
            arrays.pattern_error[pattern] = own
        with when(job.learn):
            rows = [(position + k) & (BATCH - 1) for k in range(COPIES)]
            _put_in_rows(several.delta, blocks[0].start, state.gradients.deltas, rows)
            _put_activations(several, job, patterns, state.gradients.activations, rows)
        with when(job.activations.shape[0] > 0):
            rows = [position + k for k in range(COPIES)]
            _put_activations(several, job, patterns, job.activations, rows)
        return COPIES

    return present_several


def set_patterns(several: Any, job: Job, patterns: list[Number]) -> None:
    """One for each copy."""
    for table, values in (job.inputs, several.activation), (job.targets, several.target):
        for k in one_by_one(0, table.shape[1]):
            values[k] = as_copies([table[pattern, k] for pattern in patterns])


def _put_activations(
    several: Arrays, job: Job, patterns: list[Number], table: Floats, rows: list[Number]
) -> None:
    for k in each(0, job.inputs.shape[1], (8, 1)):
        for row, pattern in zip(rows, patterns, strict=True):
            table[row, k] = job.inputs[pattern, k]
    _put_in_rows(several.activation, job.inputs.shape[1], table, rows)


def _put_in_rows(values: Any, first: Number, table: Floats, rows: list[Number]) -> None:
    for unit in one_by_one(first, values.size):
        for row, own in zip(rows, values[unit].each_copy(), strict=True):
            table[row, unit] = own
