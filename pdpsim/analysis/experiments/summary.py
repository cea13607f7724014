"""The statistics of one condition's runs. Every interval is a 95% one."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.experiments.trial import Trial
from pdpsim.model.arrays import Floats

Z = 1.959964


class Estimate(NamedTuple):
    """NaN where there is nothing to go by."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def share(count: int, total: int) -> Estimate:
    """With Wilson's interval, which stays sound at 0% and 100%."""
    if not total:
        return Estimate()
    middle = count + Z**2 / 2
    reach = Z * math.sqrt(count * (total - count) / total + Z**2 / 4)
    low, high = ((middle + side * reach) / (total + Z**2) for side in (-1, 1))
    return Estimate(count / total, low if count else 0.0, high if count < total else 1.0)


def median(values: Sequence[float] | Floats) -> Estimate:
    """With the interval between two of the values, which assumes nothing about their spread."""
    if not len(values):
        return Estimate()
    ordered, count = np.sort(values), len(values)
    outside = math.floor((count + 1 - Z * math.sqrt(count)) / 2)
    low, high = (ordered[outside - 1], ordered[-outside]) if outside > 0 else (0, math.inf)
    return Estimate(float(np.median(ordered)), float(low), float(high))


def mean(values: Sequence[float] | Floats) -> Estimate:
    """Of values that cannot be negative."""
    if not len(values):
        return Estimate()
    value = float(np.mean(values))
    if len(values) < 2:
        return Estimate(value, 0, math.inf)
    reach = Z * float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return Estimate(value, max(0, value - reach), value + reach)


def mean_share(shares: Sequence[float] | Floats) -> Estimate:
    value, low, high = mean(shares)
    return Estimate(value, low, min(high, 1))


@dataclass(frozen=True, eq=False)
class Summary:
    trials: Sequence[Trial]

    @property
    def runs(self) -> int:
        return len(self.trials)

    @cached_property
    def solved(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.solved]

    @property
    def success(self) -> Estimate:
        return share(len(self.solved), self.runs)

    @cached_property
    def times(self) -> Floats:
        """The epochs that each run needed, in rising order. A failure needed infinitely many."""
        times = np.full(self.runs, math.inf)
        times[: len(self.solved)] = np.sort([trial.epochs for trial in self.solved])
        return times

    @property
    def median_epochs(self) -> Estimate:
        """With the failures counted, so it is infinite unless more than half are solved."""
        return median(self.times)

    @property
    def median_solved_epochs(self) -> Estimate:
        return median(self.times[: len(self.solved)])

    @property
    def tau(self) -> Estimate:
        """The inverse average rate, 1 / mean(1 / epochs), with a failure's rate as 0."""
        value, high, low = (1 / rate if rate else math.inf for rate in mean(1 / self.times))
        return Estimate(value, low, high)

    @cached_property
    def final_tss(self) -> Floats:
        """In rising order."""
        return np.sort([trial.tss for trial in self.trials])

    @property
    def right(self) -> Estimate:
        """The share of its training patterns that a run gets right, solved or not."""
        return mean_share([trial.right for trial in self.trials])

    @property
    def held_out(self) -> Estimate:
        """The same for the held-out patterns."""
        return mean_share([t.held_out for t in self.trials if t.held_out is not None])

    @cached_property
    def first_phases(self) -> list[int]:
        """The length of each first phase that was solved."""
        return [trial.first_phase for trial in self.trials if trial.first_phase is not None]

    @cached_property
    def roles(self) -> Counter[str]:
        """How many hidden units of the solved runs have each role."""
        return Counter(role for trial in self.solved for role in trial.roles)

    @property
    def commutative(self) -> Estimate:
        judged = [trial.commutative for trial in self.solved if trial.commutative is not None]
        return share(sum(judged), len(judged))
