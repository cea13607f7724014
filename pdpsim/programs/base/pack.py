"""Several runs of one model, trained side by side."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdpsim.engine.arrays import Spare, aligned, mapped
from pdpsim.engine.compiler import HAS_WIDE_REGISTERS, is_at_hand
from pdpsim.engine.seeds import SIDE_BY_SIDE, Record, Turns, copies_of
from pdpsim.model.arrays import Array, Bools, Floats
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import Status
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.seeding import draws_of, random_streams, weights_from

MOST_WEIGHTS = 1500 if HAS_WIDE_REGISTERS else 300
"""A larger network keeps the processor busy by itself, and its copies would overfill the cache."""


class Stopped(NamedTuple):
    """A run that is at its last epoch, below its goal or out of bounds, and a test of it."""

    seed: int
    epoch: int
    tss: float
    """Of its last epoch."""
    has_diverged: bool
    tested_tss: float
    right: Bools


class Pack:
    """Trains some seeds. As one leaves, at the end of an epoch, the next takes its place.

    Making a `Run` takes as long as training a small one, so a seed gets one only on request.
    """

    def __init__(
        self, like: Run, seeds: range, epochs: int, *, keeps_weights: bool = False
    ) -> None:
        """Use it only if `suits`. With `keeps_weights`, every seed starts from those of `like`."""
        kernel = like.program.seeds_kernel(like)
        assert kernel
        self._kernel, self._like, self._start = kernel, like, like.restarted()
        draws = np.array([draws_of(seed, like.network) for seed in seeds])
        drawn = weights_from(like.program, like.network, like.settings, draws)
        starts = np.where((like.network.status == Status.HELD) | keeps_weights, like.weights, drawn)
        self._waiting, self._epochs = deque(zip(seeds, starts, strict=True)), epochs
        self._places: dict[int, int] = {}
        """By seed."""
        self._last = np.zeros(SIDE_BY_SIDE, np.int64)
        self._columns = [_spread(array) for array in (like.weights, *like.per_place_state)]
        own = dict(zip(like.program.per_place, map(copies_of, self._columns[1:]), strict=True))
        self._turns = Turns(
            np.repeat(like.arrays.clock, SIDE_BY_SIDE),
            np.repeat(like.arrays.stats, SIDE_BY_SIDE),
            np.tile(like.arrays.order, (SIDE_BY_SIDE, 1)),
        )
        rows = np.arange(len(like.patterns))
        self._test_turns = self._turns._replace(order=np.tile(rows, (SIDE_BY_SIDE, 1)))
        spare = Spare.like(like.arrays)._asdict()
        self._arguments = (
            like.config,
            mapped(like.state, lambda name, array: own.get(name, array)),
            like.arrays._replace(weights=copies_of(self._columns[0]), **spare),
        )
        self._job, self._judge = like.training_job(0), like.judge
        self._targets = like.encoded.without_dont_cares(like.encoded.targets)
        sizes = 1, len(rows), self._targets.size
        self._record = Record(*(copies_of(_spread(np.zeros(size))) for size in sizes))

    @staticmethod
    def suits(run: Run) -> bool:
        return run.network.size <= MOST_WEIGHTS and run.program.seeds_kernel(run) is not None

    @property
    def is_compiled(self) -> bool:
        arguments = *self._arguments, self._job, self._turns, self._record, self._last
        return is_at_hand(self._kernel, self._like.kernel_key, *arguments)

    @property
    def seeds(self) -> list[int]:
        """Those that are being trained."""
        return list(self._places)

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def train(self, budget: int) -> list[Stopped]:
        """Gives the runs that can go no further here. `remove` each before training on."""
        self._fill()
        job, clock = self._job._replace(budget=budget), self._turns.clock
        self._kernel(*self._arguments, job, self._turns, self._record, self._last)
        goes_on = ((clock["sum"] >= job.ecrit) & (clock["epoch"] < self._last)).tolist()
        if not (stopped := {s: place for s, place in self._places.items() if not goes_on[place]}):
            return []
        places = list(stopped.values())
        is_bounded = np.abs(self._columns[0][:, places]).max(axis=0) <= MAX_MAGNITUDE
        facts = clock["epoch"][places].tolist(), clock["sum"][places].tolist()
        return list(map(Stopped, stopped, *facts, (~is_bounded).tolist(), *self._tested(places)))

    def run_of(self, seed: int) -> Run:
        """With its weights, momentum and clock, but not its last activations."""
        run = self._like.restarted(seed)
        for mine, own in self._pairs(run, self._places[seed]):
            own[...] = mine
        return run

    def remove(self, seed: int) -> None:
        self._last[self._places.pop(seed)] = 0

    def _fill(self) -> None:
        start = self._start
        while self._waiting and len(self._places) < SIDE_BY_SIDE:
            seed, start.weights[:] = self._waiting.popleft()
            start.arrays.clock["random"] = random_streams(seed)[0]
            place = self._places[seed] = int(self._last.argmin())
            self._last[place] = self._epochs
            for mine, own in self._pairs(start, place):
                mine[...] = own

    def _tested(self, places: list[int]) -> tuple[list[float], Bools]:
        """Each one's tss, and which patterns it gets right."""
        job, record = self._job._replace(learn=False), self._record
        self._kernel(*self._arguments, job, self._test_turns, record, self._last)
        pss = record.pss.values[self._like.patterns.training_rows].T[places]
        outputs = record.outputs.values.T[places].reshape(-1, self._targets.shape[1])
        with np.errstate(invalid="ignore"):  # One may have diverged.
            right = self._judge.right(outputs, np.tile(self._targets, (len(places), 1)))
        return [float(own.sum()) for own in pss], right.reshape(len(places), -1)

    def _pairs(self, run: Run, place: int) -> Iterator[tuple[Array, Array]]:
        for column, own in zip(self._columns, (run.weights, *run.per_place_state), strict=True):
            yield column[:, place], own
        yield self._turns.clock[place : place + 1], run.arrays.clock
        yield self._turns.stats[place : place + 1], run.arrays.stats
        yield self._turns.order[place], run.arrays.order


def _spread(values: Floats) -> Array:
    return aligned(np.repeat(values[:, None], SIDE_BY_SIDE, axis=1))
