"""Several runs of one model, trained side by side."""

from collections.abc import Iterator

import numpy as np

from pdpsim.engine.arrays import Spare, aligned, mapped
from pdpsim.engine.compiler import HAS_WIDE_REGISTERS, is_at_hand
from pdpsim.engine.seeds import SIDE_BY_SIDE, Turns, copies_of
from pdpsim.model.arrays import Array
from pdpsim.programs.base.run import Run

MOST_WEIGHTS = 1500 if HAS_WIDE_REGISTERS else 300
"""A larger network keeps the processor busy by itself, and its copies would overfill the cache."""


class Pack:
    """Runs join between two epochs, and leave at the end of one. They share patterns and config.

    A run that leaves has its weights, momentum and clock, but not its last activations.
    """

    def __init__(self, like: Run) -> None:
        """Use it only if `suits`."""
        kernel = like.program.seeds_kernel(like)
        assert kernel
        self._kernel, self._like = kernel, like
        self._runs: list[Run | None] = [None] * SIDE_BY_SIDE
        self._last = np.zeros(SIDE_BY_SIDE, np.int64)
        self._columns = [_spread(array) for array in (like.weights, *like.per_place_state)]
        own = dict(zip(like.program.per_place, map(copies_of, self._columns[1:]), strict=True))
        self._turns = Turns(
            np.repeat(like.arrays.clock, SIDE_BY_SIDE),
            np.repeat(like.arrays.stats, SIDE_BY_SIDE),
            np.tile(like.arrays.order, (SIDE_BY_SIDE, 1)),
        )
        spare = Spare.like(like.arrays)._asdict()
        self._arguments = (
            like.config,
            mapped(like.state, lambda name, array: own.get(name, array)),
            like.arrays._replace(weights=copies_of(self._columns[0]), **spare),
        )
        self._tss = copies_of(aligned(np.zeros((1, SIDE_BY_SIDE))))

    @staticmethod
    def suits(run: Run) -> bool:
        return run.network.size <= MOST_WEIGHTS and run.program.seeds_kernel(run) is not None

    @property
    def is_compiled(self) -> bool:
        arguments = *self._arguments, self._like.training_job(0), self._turns, self._tss, self._last
        return is_at_hand(self._kernel, self._like.kernel_key, *arguments)

    @property
    def has_room(self) -> bool:
        return not self._last.all()

    def __len__(self) -> int:
        return int(np.count_nonzero(self._last))

    def add(self, run: Run, last_epoch: int) -> None:
        place = self._runs.index(None)
        self._runs[place], self._last[place] = run, last_epoch
        for mine, own in self._pairs(run, place):
            mine[...] = own

    def train(self, budget: int) -> list[Run]:
        """Gives the runs that left: at their last epoch, below their goal, or with tss NaN."""
        job = self._like.training_job(0, budget=budget)
        self._kernel(*self._arguments, job, self._turns, self._tss, self._last)
        clock = self._turns.clock
        goes_on = (clock["sum"] >= job.ecrit) & (clock["epoch"] < self._last)
        return [self._take(place) for place in np.flatnonzero(~goes_on & (self._last > 0)).tolist()]

    def take_all(self) -> list[Run]:
        return [self._take(place) for place in np.flatnonzero(self._last).tolist()]

    def _take(self, place: int) -> Run:
        run, self._runs[place], self._last[place] = self._runs[place], None, 0
        assert run
        for mine, own in self._pairs(run, place):
            own[...] = mine
        return run

    def _pairs(self, run: Run, place: int) -> Iterator[tuple[Array, Array]]:
        for column, own in zip(self._columns, (run.weights, *run.per_place_state), strict=True):
            yield column[:, place], own
        yield self._turns.clock[place : place + 1], run.arrays.clock
        yield self._turns.stats[place : place + 1], run.arrays.stats
        yield self._turns.order[place], run.arrays.order


def _spread(values: Array) -> Array:
    return aligned(np.repeat(values[:, None], SIDE_BY_SIDE, axis=1))
