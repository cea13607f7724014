"""A run's past: its curves, and enough copies of it to go back to any epoch.

For a program that settles, the epochs here are cycles, and the curve is of its own measure.

Training is repeatable, so an epoch between two marks is reached by training on from the earlier.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.curve import Curve
from pdpsim.model.measures import TSS, Score
from pdpsim.model.patterns import TEST, PatternSet, rows_among
from pdpsim.programs.base.run import Run
from pdpsim.simulation.memory import Sizes, arrays_of

MAX_MARKS = 1000
MAX_SPARE_MARKS = 200
"""Marks that follow no change only shorten a replay, so fewer of them are kept."""
MAX_EARLIER_CURVES = 4
MAX_TRACED_PATTERNS = 1024


class Mark(NamedTuple):
    run: Run
    follows_change: bool
    """Whether the user changed something here, so that no replay can pass over this mark."""
    sizes: Sizes


class Sample(NamedTuple):
    epoch: int
    pattern_errors: Floats | None
    """Each pattern's share of that epoch's tss: NaN if it was held out. None for a large set."""
    names: tuple[str, ...]
    """Of the patterns as they were then."""
    scores: Mapping[str, Score]
    """Of the weights as they stood, by set."""

    @property
    def keys(self) -> tuple[int, ...]:
        """They differ between samples of different patterns."""
        return tuple(score.key for score in self.scores.values())

    def errors_of(self, patterns: PatternSet) -> Floats | None:
        """The errors for the patterns as they are now: NaN for one that was not trained on."""
        if self.pattern_errors is None or len(patterns) > MAX_TRACED_PATTERNS:
            return None
        return np.append(self.pattern_errors, np.nan)[rows_among(patterns.names, self.names)]


@dataclass(frozen=True, eq=False)
class Timeline:
    curve: Curve = field(default_factory=Curve)
    """The program's measure, as it ran."""
    samples: tuple[Sample, ...] = ()
    earlier: tuple[Curve, ...] = ()
    """The curves that were left behind by going on from an earlier epoch, or by a reset."""
    marks: tuple[Mark, ...] = ()

    @property
    def first_epoch(self) -> int:
        """The earliest that can still be reached."""
        return self.marks[0].run.epoch if self.marks else self.curve.end

    def until(self, epoch: int) -> Self:
        """The past as it is when training goes on from this epoch."""
        if epoch == self.curve.end:
            return self
        if epoch > self.curve.end:  # The count was set by hand.
            return type(self)(Curve(start=epoch), earlier=self.earlier)
        return replace(
            self,
            curve=self.curve.until(epoch),
            samples=tuple(sample for sample in self.samples if sample.epoch <= epoch),
            earlier=(*self.earlier, self.curve)[-MAX_EARLIER_CURVES:],
            marks=tuple(mark for mark in self.marks if mark.run.epoch <= epoch),
        )

    def afresh(self) -> Self:
        """For a reset: no past, but the last curves stay for comparison."""
        return type(self)(earlier=self.until(self.curve.start).earlier)

    def sampled(self, run: Run) -> Self:
        patterns, scores = run.patterns, {}
        is_small = len(patterns) <= MAX_TRACED_PATTERNS and run.program.takes_targets
        if len(rows := patterns.test_rows) and run.program.takes_targets:
            tss = run.tested_tss(rows)
            scores[TEST] = Score(len(rows), patterns.set_keys[TEST], {TSS.name: tss})
        sample = Sample(
            run.epochs_done,
            np.where(patterns.held_out, np.nan, run.arrays.pattern_error) if is_small else None,
            patterns.names if is_small else (),
            scores,
        )
        # The sample at the end of a short run gives way to the next, which keeps their number low.
        samples = self.samples
        is_alike = len({s.keys for s in (*samples[-2:], sample)}) == 1
        if len(samples) > 1 and is_alike and samples[-1].epoch < next_sample(samples[-2].epoch):
            samples = samples[:-1]
        return replace(self, samples=(*samples, sample))

    def next_sample(self) -> int:
        """The epoch after which the next sample is due."""
        due = [next_sample(sample.epoch) for sample in self.samples[-2:]]
        return min((epoch for epoch in due if epoch > self.curve.end), default=self.curve.end + 1)

    def marked(self, run: Run, budget: int, *, follows_change: bool) -> Self:
        marks = list(self.marks)
        while marks and marks[-1].run.presented >= run.presented:
            follows_change |= marks.pop().follows_change
        copy = run.copy()
        marks.append(Mark(copy, follows_change, arrays_of(copy)))
        while len(marks) > 1 and (_are_too_many(marks) or _size(marks) > budget):
            del marks[_least_needed(marks)]
        return replace(self, marks=tuple(marks))

    def mark_before(self, epoch: int) -> Run:
        run: Run = next(mark.run for mark in reversed(self.marks) if mark.run.epoch <= epoch)
        return run


def next_sample(epoch: int) -> int:
    """Every epoch at first, then ever fewer: 230 samples cover ten million epochs."""
    return epoch + max(1, epoch // 16)


def _are_too_many(marks: list[Mark]) -> bool:
    return len(marks) > MAX_MARKS or sum(not m.follows_change for m in marks) > MAX_SPARE_MARKS


def _size(marks: list[Mark]) -> int:
    """Without what the newest mark shares with the present run, such as the patterns."""
    sizes = {key: size for mark in marks[:-1] for key, size in mark.sizes.items()}
    return sum(size for key, size in sizes.items() if key not in marks[-1].sizes)


def _least_needed(marks: list[Mark]) -> int:
    """The mark whose loss leaves the shortest replay; else the oldest, and its epochs with it."""
    spare = [k for k in range(1, len(marks) - 1) if not marks[k].follows_change]
    return min(
        spare, key=lambda k: marks[k + 1].run.presented - marks[k - 1].run.presented, default=0
    )
