"""Named patterns: inputs, with any targets, labels, frequencies and sequences."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.epoch import Epoch, epoch_of
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_PATTERN_VALUES, MAX_PATTERNS, check_limit
from pdpsim.model.negatives import PLAIN, WORDS, Negatives, Side, is_copy_back
from pdpsim.model.values import Key, locate, readable

TRAINING, TEST, EVERY_SET = "training", "test", "all"
MOST_SETS = 12
"""A label with more values than this names single patterns rather than sets of them."""
ARRAYS = ("inputs", "targets", "held_out", "frequency", "starts")
"""The fields of a `PatternSet` that have a row for each pattern."""


def check_pattern_count(count: int, width: int) -> None:
    check_limit(count, MAX_PATTERNS, "patterns")
    check_limit(count * width, MAX_PATTERN_VALUES, "pattern values")


def number_table(values: ArrayLike, what: str) -> Floats:
    """A checked copy with a row per pattern. A flat list is one value per pattern."""
    try:
        table = np.array(values, np.float64, order="C")
    except (ValueError, TypeError):
        raise PdpError(f"the {what} must be numbers, in rows of equal length") from None
    if table.ndim not in (1, 2):
        raise PdpError(f"the {what} must be a table with one row per pattern")
    return within_limits(table[:, None] if table.ndim == 1 else table, what)


def within_limits(table: Floats, what: str) -> Floats:
    """The same table, or an error."""
    if not -MAX_MAGNITUDE <= table.min(initial=0) <= table.max(initial=0) <= MAX_MAGNITUDE:
        raise PdpError(f"the {what} must be finite and within ±{readable(MAX_MAGNITUDE)}")
    return table


def row_slices(count: int) -> list[slice]:
    """A thousand rows at a time, so that work on a large table needs no whole copy of it."""
    return [slice(first, first + 1000) for first in range(0, count, 1000)]


def rows_among(names: Sequence[str], earlier: Sequence[str]) -> Ints:
    """Where each name was in an earlier list, or -1. One that was renamed keeps its row."""
    if names == earlier:
        return np.arange(len(names))
    rows = {name: row for row, name in enumerate(earlier)}
    found = np.array([rows.get(name, -1) for name in names], np.int64)
    is_renaming = len(names) == len(earlier) and sum(map(str.__ne__, names, earlier)) == 1
    return np.arange(len(names)) if is_renaming else found


def rows_by_value(texts: Array) -> dict[str, Ints]:
    """The rows that have each text, in the order in which the texts first come."""
    values, firsts, codes = np.unique(texts, return_index=True, return_inverse=True)
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return {str(values[k]): rows[k] for k in np.argsort(firsts) if values[k]}


@dataclass(frozen=True, eq=False)
class PatternSet:
    """Never changed in place, so that the undo history can share it."""

    names: tuple[str, ...]
    inputs: Floats
    targets: Floats
    """It has no columns if the patterns have no targets."""
    held_out: Bools
    """The test set: patterns that are never trained on."""
    frequency: Floats
    """How often each comes in an epoch. A sequence comes as often as its first pattern."""
    starts: Bools
    """Those that begin a sequence. With none, the patterns are not divided into sequences."""
    labels: Mapping[str, Array] = field(default_factory=dict)
    """Texts by title, such as "kind": an array with one for each pattern, which may be empty."""
    stage: tuple[str, ...] = ()
    """If it names some of the labels' sets, only their patterns are trained on for now."""
    negatives: Negatives = PLAIN
    """What its negative numbers mean to a rule that knows the 1988 codes."""

    @classmethod
    def of(
        cls,
        inputs: ArrayLike,
        targets: ArrayLike | None = None,
        names: Sequence[str] | None = None,
    ) -> Self:
        inputs = number_table(inputs, "inputs")
        targets = inputs[:, :0].copy() if targets is None else number_table(targets, "targets")
        check_pattern_count(len(inputs), inputs.shape[1] + targets.shape[1])
        if names is None:
            names = [f"p{row}" for row in range(len(inputs))]
        if not len(names) == len(inputs) == len(targets):
            raise PdpError(
                f"there are {counted(len(inputs), 'row')} of inputs, "
                f"{len(targets):,} of targets and {counted(len(names), 'name')}"
            )
        held_out, starts = (np.zeros(len(inputs), bool) for _ in range(2))
        return cls(tuple(map(str, names)), inputs, targets, held_out, np.ones(len(inputs)), starts)

    @classmethod
    def empty(cls, n_inputs: int, n_targets: int) -> Self:
        return cls.of(np.zeros((0, n_inputs)), np.zeros((0, n_targets)))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def widths(self) -> tuple[int, int]:
        return self.inputs.shape[1], self.targets.shape[1]

    @cached_property
    def signed_sides(self) -> list[Side]:
        """Those that hold a negative number."""
        return [side for side in WORDS if getattr(self, side).min(initial=0) < 0]

    @cached_property
    def copied_units(self) -> Ints:
        """The units that the inputs copy back from."""
        if self.negatives.inputs != "codes":
            return np.zeros(0, np.int64)
        return np.unique(-self.inputs[is_copy_back(self.inputs)]).clip(max=2**62).astype(np.int64)

    @property
    def has_targets(self) -> bool:
        return self.widths[1] > 0

    @cached_property
    def has_sequences(self) -> bool:
        return bool(self.starts.any())

    @cached_property
    def sets(self) -> dict[str, Ints]:
        """The rows of each named set: training, test, and one for each value of a label."""
        found = {TRAINING: self.training_rows, TEST: self.test_rows, **self.labelled_sets}
        return {name: rows for name, rows in found.items() if len(rows)}

    @cached_property
    def labelled_sets(self) -> dict[str, Ints]:
        """They go by a label's value or, where that could be misread, by its title too."""
        found: dict[str, Ints] = {}
        for title, texts in self.labels.items():
            if len(values := rows_by_value(texts)) <= MOST_SETS:
                taken = {*found, TRAINING, TEST, EVERY_SET}
                is_clear = all(text not in taken and text[0].isalpha() for text in values)
                found |= {t if is_clear else f"{title} {t}": rows for t, rows in values.items()}
        return found

    @cached_property
    def set_keys(self) -> dict[str, int]:
        """For each set, a number that is the same for as long as its patterns are."""
        keys = dict.fromkeys(self.sets, 0)
        for name, rows in self.sets.items():
            for table, block in product((self.inputs, self.targets), row_slices(len(rows))):
                keys[name] = zlib.crc32(table[rows[block]].data, keys[name])
        return keys

    @cached_property
    def epoch(self) -> Epoch:
        """What one epoch of training presents."""
        return epoch_of(self.training_rows, self.frequency, self.starts)

    @cached_property
    def training_rows(self) -> Ints:
        rows = np.flatnonzero(~self.held_out)
        staged = [self.labelled_sets[name] for name in self.stage if name in self.labelled_sets]
        return np.intersect1d(rows, np.concatenate(staged)) if staged else rows

    @cached_property
    def is_trained(self) -> Bools:
        return np.isin(np.arange(len(self)), self.training_rows)

    @cached_property
    def test_rows(self) -> Ints:
        return np.flatnonzero(self.held_out)

    @cached_property
    def name_array(self) -> Array:
        return np.array(self.names, object)

    def row(self, key: Key) -> int:
        return locate(key, self.names, "pattern")

    def rows_in(self, earlier: "PatternSet") -> Ints:
        """Each pattern's row in an earlier state of the set, or -1 if it was not there."""
        return rows_among(self.names, earlier.names)

    def taking(self, rows: Ints) -> Self:
        return replace(
            self,
            names=tuple(self.names[row] for row in rows),
            labels={title: texts[rows] for title, texts in self.labels.items()},
            **{name: getattr(self, name)[rows] for name in ARRAYS},
        )

    def followed_by(self, more: "PatternSet") -> Self:
        more.check_widths(*self.widths)
        check_pattern_count(len(self) + len(more), sum(self.widths))
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(more, name)]) for name in ARRAYS
        }
        return replace(
            self,
            names=self.names + more.names,
            labels={
                title: np.concatenate([self._label(title), more._label(title)])
                for title in {**self.labels, **more.labels}
            },
            **joined,
        )

    def _label(self, title: str) -> Array:
        return self.labels.get(title, np.full(len(self), ""))

    def check_widths(self, n_inputs: int, n_outputs: int) -> None:
        if self.widths != (n_inputs, n_outputs):
            raise PdpError(
                f"the patterns have {counted(self.widths[0], 'input')} and "
                f"{counted(self.widths[1], 'target')}, but the network has "
                f"{counted(n_inputs, 'input')} and {counted(n_outputs, 'output')}"
            )
