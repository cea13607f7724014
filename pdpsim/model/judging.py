"""When a pattern counts as right."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.network import Network


class TargetKinds(NamedTuple):
    """What a whole table of targets shows. It is found once, and serves every judging."""

    is_one_of_n: bool
    """Whether there are several outputs, and each pattern has exactly one on."""
    is_on_off: Bools
    middle: Floats
    spread: Floats

    @classmethod
    def of(cls, targets: Floats) -> Self:
        """NaN stands for no target."""
        low = np.fmin.reduce(targets, initial=np.inf)
        high = np.fmax.reduce(targets, initial=-np.inf)
        low, high = (np.where(low <= high, end, 0.0) for end in (low, high))
        has_two = np.all((targets == low) | (targets == high) | np.isnan(targets), axis=0)
        # Such as 0 and 1, -1 and 1, or 0.1 and 0.9.
        ends = np.union1d(low[has_two], high[has_two])
        is_on_off = has_two & (low >= -1) & (high <= 1)
        middle = 0.0 if ends.min(initial=0) < 0 else 0.5
        is_clear = (np.abs(np.stack([low, high]) - middle) >= 0.3).all(axis=0)
        is_on_off &= is_clear
        ons = (targets > middle).sum(axis=1)
        is_one_of_n = targets.shape[1] > 1 and is_on_off.all() and ons.max(initial=0) == 1
        return cls(
            bool(is_one_of_n and ons.mean() > 0.9),  # A new pattern may have no class yet.
            is_on_off,
            np.where(is_on_off, middle, (low + high) / 2),
            np.where(high > low, high - low, 1.0),
        )


@dataclass(frozen=True, eq=False)
class Judge:
    """A pattern is right when all its outputs are. One with no target cannot be wrong."""

    choices: tuple[tuple[slice, tuple[str, ...]], ...]
    """Outputs of which the largest must be the target's, with the name of each one's class."""
    by_side: Bools
    """The outputs that must be on their target's side of `middle`."""
    by_distance: Bools
    """The outputs that must be within `tolerance` of their target."""
    middle: Floats
    tolerance: Floats
    sides: tuple[str, ...] = ()
    """The classes that off and on stand for, if a table's one target is judged by its side."""

    @classmethod
    def of(cls, network: Network, kinds: TargetKinds, how: str, tolerance: float) -> Self:
        """`how` is auto, largest, side or near."""
        columns = network.encoding.targets if network.encoding else ()
        edges = pairwise(accumulate((column.width for column in columns), initial=0))
        spans = zip(edges, columns, strict=True)
        choices = [(slice(*ends), c.classes) for ends, c in spans if len(c.classes) > 1]
        if how in ("side", "near"):
            choices = []
        elif not choices and network.n_outputs > 1 and (how == "largest" or kinds.is_one_of_n):
            choices = [(slice(0, network.n_outputs), network.output_labels)]
        others = np.ones(network.n_outputs, bool)
        for outputs, _ in choices:
            others[outputs] = False
        by_side = others & (how == "side" or (how != "near" and kinds.is_on_off))
        sides = columns[0].sides if len(columns) == 1 and by_side.all() else None
        margins = tolerance * kinds.spread
        return cls(tuple(choices), by_side, others & ~by_side, kinds.middle, margins, sides or ())

    def right(self, outputs: Floats, targets: Floats) -> Bools:
        """For each pattern. A tie for the largest, or an output on the middle, is wrong."""
        wrong = np.zeros(len(outputs), bool)
        if self.by_side.any():
            is_astray = (outputs - self.middle) * np.sign(targets - self.middle) <= 0
            wrong |= (is_astray & self.by_side & (targets != self.middle)).any(axis=1)
        if self.by_distance.any():
            wrong |= ((np.abs(outputs - targets) > self.tolerance) & self.by_distance).any(axis=1)
        for span, _ in self.choices:
            # A row for each class, since NumPy is slow to reduce many short rows.
            given, wanted = (np.ascontiguousarray(side[:, span].T) for side in (outputs, targets))
            is_largest, middle = given >= given.max(axis=0), self.middle[span, None]
            wrong |= (wanted <= middle).all(axis=0) & (given >= middle).any(axis=0)
            wrong |= (is_largest & (wanted < np.fmax.reduce(wanted))).any(axis=0)
        return ~wrong

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes, if the outputs choose among one list of them."""
        return self.choices[0][1] if len(self.choices) == 1 else self.sides

    def support(self, values: Floats) -> Floats:
        """For each row of outputs or of targets, a number for each of `classes`."""
        if self.sides:
            return (values - self.middle) * [-1, 1]
        return values[:, self.choices[0][0]]

    def class_of(self, values: Floats) -> Ints:
        """For each row of outputs or of targets, the index in `classes` of the largest."""
        return np.asarray(np.nan_to_num(self.support(values), nan=-np.inf).argmax(axis=1))

    def __str__(self) -> str:
        demands = ["the largest output is the target's class"] * bool(self.choices)
        if self.by_side.any():
            demands.append("each on/off output is on its target's side of the middle")
        if self.by_distance.any():
            demands.append("each quantity is within the tolerance of its target")
        return f"A pattern is right when {', and '.join(demands)}."
