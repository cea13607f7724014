"""A run's past: its curves, and enough copies of it to go back to any epoch.

For a program that settles, the epochs here are cycles, and the curve is of its own measure.

Training is repeatable, so an epoch between two marks is reached by training on from the earlier.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.curve import Curve
from pdpsim.model.measures import Score
from pdpsim.model.patterns import PatternSet, rows_among
from pdpsim.model.steps import Steps
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation.memory import Sizes, arrays_of

MAX_MARKS = 1000
MAX_SPARE_MARKS = 200
"""Marks that follow no change only shorten a replay, so fewer of them are kept."""
MAX_EARLIER_CURVES = 4
MAX_TRACED_PATTERNS = 1024
MAX_SAMPLES, MAX_CHANGES = 2000, 200
STAGE = "training on"
PATTERNS = "patterns"
"""The trait that stands for the training patterns. Its value is not for people to read."""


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


class Change(NamedTuple):
    """Something other than weights that the user changed between two epochs."""

    epoch: int
    text: str


class EarlierRun(NamedTuple):
    """What was left behind by a reset, or by going on from an earlier epoch."""

    curve: Curve
    samples: tuple[Sample, ...]
    traits: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Timeline:
    curve: Curve = field(default_factory=Curve)
    """The program's measure, as it ran."""
    samples: tuple[Sample, ...] = ()
    """Tests of the weights. Where something changed there are two: before it, and after."""
    changes: tuple[Change, ...] = ()
    traits: Mapping[str, str] = field(default_factory=dict)
    """The settings and the like that it was last trained with: see `changes.traits_of`."""
    earlier: tuple[EarlierRun, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def first_epoch(self) -> int:
        """The earliest that can still be reached."""
        return self.marks[0].run.epoch if self.marks else self.curve.end

    @property
    def curves(self) -> list[Curve]:
        """Those of the earlier runs, and then its own."""
        return [*(run.curve for run in self.earlier), self.curve]

    @property
    def last_change(self) -> int:
        """The epoch since which training has gone on as it does now."""
        return self.changes[-1].epoch if self.changes else 0

    def course_of(self, name: str, until: int) -> list[tuple[int, Score]]:
        """A set's scores by epoch, for as far back as all the sets have been as they are."""
        samples = [sample for sample in self.samples if sample.epoch <= until]
        alike = takewhile(lambda sample: sample.keys == samples[-1].keys, reversed(samples))
        return [(s.epoch, s.scores[name]) for s in alike if name in s.scores][::-1]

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
            changes=tuple(change for change in self.changes if change.epoch <= epoch),
            earlier=(*self.earlier, self._as_earlier_run())[-MAX_EARLIER_CURVES:],
            marks=tuple(mark for mark in self.marks if mark.run.epoch <= epoch),
        )

    def afresh(self) -> Self:
        """For a reset: no past, but the last curves stay for comparison."""
        return type(self)(earlier=self.until(self.curve.start).earlier)

    def _as_earlier_run(self) -> EarlierRun:
        samples = tuple(Sample(s.epoch, None, (), s.scores) for s in self.samples)
        return EarlierRun(self.curve, samples, self.traits)

    def with_traits(self, traits: Mapping[str, str], epoch: int) -> Self:
        """For training that goes on from this epoch. What differs from before is noted."""
        changed = differing(traits, self.traits) if self.curve.length and self.traits else ""
        notes = (*self.changes, Change(epoch, changed)) if changed else self.changes
        return replace(self, traits=traits, changes=notes[-MAX_CHANGES:])

    def sampled(self, run: Run, scores: Mapping[str, Score], *, is_first: bool = False) -> Self:
        """`is_first` is for a sample before training, which has no errors from an epoch."""
        patterns, samples = run.patterns, self.samples
        is_traced = len(patterns) <= MAX_TRACED_PATTERNS and bool(scores) and not is_first
        sample = Sample(
            run.epochs_done,
            np.where(patterns.is_trained, run.arrays.pattern_error, np.nan) if is_traced else None,
            patterns.names if is_traced else (),
            scores,
        )
        if (
            is_first
            and samples
            and (samples[-1].epoch, samples[-1].scores) == (sample.epoch, scores)
        ):
            return self
        # The sample at the end of a short run gives way to the next, which keeps their number low.
        if len(samples) > 1 and samples[-2].keys == samples[-1].keys == sample.keys:
            is_spare = samples[-2].epoch < samples[-1].epoch < self._after(samples[-2].epoch)
            samples = samples[:-1] if is_spare and not is_first else samples
        return replace(self, samples=thinned((*samples, sample)))

    def next_sample(self) -> int:
        """The epoch after which the next sample is due."""
        due = [self._after(sample.epoch) for sample in self.samples[-2:]]
        return min((epoch for epoch in due if epoch > self.curve.end), default=self.curve.end + 1)

    def _after(self, epoch: int) -> int:
        """Every epoch at first and after a change, then ever fewer: 230 cover ten million."""
        return epoch + max(1, (epoch - self.last_change) // 16)

    def marked(self, run: Run, budget: int, *, follows_change: bool) -> Self:
        marks = list(self.marks)
        while marks and marks[-1].run.presented >= run.presented:
            follows_change |= marks.pop().follows_change
        copy = run.copy()
        marks.append(Mark(copy, follows_change, arrays_of(copy)))
        return replace(self, marks=tuple(fitted(marks, budget, MAX_SPARE_MARKS)))

    def mark_before(self, epoch: int) -> Run:
        run: Run = next(mark.run for mark in reversed(self.marks) if mark.run.epoch <= epoch)
        return run

    def can_replay(self, epoch: int) -> bool:
        return bool(self.marks) and self.first_epoch <= epoch <= self.curve.end

    def source_of(self, epoch: int) -> Run | None:
        """The copy that an epoch's weights are found from, if there is one."""
        return self.mark_before(epoch) if self.can_replay(epoch) else None

    def recalling(self, epoch: int, nearer: Run | None = None) -> Steps[Run]:
        """A copy of the run at an epoch that has a source.

        `nearer` is what this gave for an earlier epoch. It is trained on, if that is quicker.
        """
        mark = self.mark_before(epoch)
        run = nearer if nearer and mark.epoch <= nearer.epoch <= epoch else mark.copy()
        yield from TimeSlice(run).training(run, epoch)
        return run


def differing(traits: Mapping[str, str], others: Mapping[str, str]) -> str:
    """Those of a run's traits that another run does not share, in a few words."""
    changed = {name: value for name, value in traits.items() if others.get(name) != value}
    if STAGE in changed:  # That says more than "other patterns" would.
        changed.pop(PATTERNS, None)
    words = ("other patterns" if name == PATTERNS else f"{name} {v}" for name, v in changed.items())
    return ", ".join(words)


def thinned(samples: tuple[Sample, ...]) -> tuple[Sample, ...]:
    """Many changes bring many samples. Past the limit, every other one of the older half goes."""
    half = MAX_SAMPLES // 2
    return samples if len(samples) <= MAX_SAMPLES else (*samples[:half:2], *samples[half:])


def fitted(marks: list[Mark], budget: int, most_spare: int) -> list[Mark]:
    """Without those that are least needed, until the rest take no more than `budget` bytes."""
    marks = list(marks)
    while len(marks) > 1 and (_are_too_many(marks, most_spare) or _size(marks) > budget):
        del marks[_least_needed(marks)]
    return marks


def _are_too_many(marks: list[Mark], most_spare: int) -> bool:
    spare = sum(not mark.follows_change for mark in marks[1:-1])
    return len(marks) > MAX_MARKS or spare > most_spare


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
