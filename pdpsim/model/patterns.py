"""A set of named patterns: inputs and the targets that go with them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_PATTERN_VALUES, MAX_PATTERNS, check_limit
from pdpsim.model.negatives import PLAIN, WORDS, Negatives, Side, is_copy_back
from pdpsim.model.values import Key, locate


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
    if not -MAX_MAGNITUDE <= table.min(initial=0) <= table.max(initial=0) <= MAX_MAGNITUDE:
        raise PdpError(f"the {what} must be finite and within ±{MAX_MAGNITUDE:g}")
    return table[:, None] if table.ndim == 1 else table


def rows_among(names: Sequence[str], earlier: Sequence[str]) -> Ints:
    """Where each name was in an earlier list, or -1. One that was renamed keeps its row."""
    if names == earlier:
        return np.arange(len(names))
    rows = {name: row for row, name in enumerate(earlier)}
    found = np.array([rows.get(name, -1) for name in names], np.int64)
    is_renaming = len(names) == len(earlier) and sum(map(str.__ne__, names, earlier)) == 1
    return np.arange(len(names)) if is_renaming else found


@dataclass(frozen=True, eq=False)
class PatternSet:
    """Never changed in place, so that the undo history can share it."""

    names: tuple[str, ...]
    inputs: Floats
    targets: Floats
    held_out: Bools
    """The test set: patterns that are never trained on."""
    negatives: Negatives = PLAIN
    """What its negative numbers mean to a rule that knows the 1988 codes."""

    @classmethod
    def of(
        cls,
        inputs: ArrayLike,
        targets: ArrayLike,
        names: Sequence[str] | None = None,
    ) -> Self:
        inputs, targets = number_table(inputs, "inputs"), number_table(targets, "targets")
        check_pattern_count(len(inputs), inputs.shape[1] + targets.shape[1])
        if names is None:
            names = [f"p{row}" for row in range(len(inputs))]
        if not len(names) == len(inputs) == len(targets):
            raise PdpError(
                f"there are {counted(len(inputs), 'row')} of inputs, "
                f"{len(targets):,} of targets and {counted(len(names), 'name')}"
            )
        return cls(tuple(map(str, names)), inputs, targets, np.zeros(len(inputs), bool))

    @classmethod
    def empty(cls, n_inputs: int, n_outputs: int) -> Self:
        return cls.of(np.zeros((0, n_inputs)), np.zeros((0, n_outputs)))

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

    @cached_property
    def test_set_key(self) -> int:
        """The same for as long as the held-out patterns are."""
        rows = self.test_rows
        return zlib.crc32(np.hstack([self.inputs[rows], self.targets[rows]]).tobytes())

    @cached_property
    def training_rows(self) -> Ints:
        return np.flatnonzero(~self.held_out)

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
            inputs=self.inputs[rows],
            targets=self.targets[rows],
            held_out=self.held_out[rows],
        )

    def followed_by(self, more: "PatternSet") -> Self:
        more.check_widths(*self.widths)
        check_pattern_count(len(self) + len(more), sum(self.widths))
        return replace(
            self,
            names=self.names + more.names,
            inputs=np.concatenate([self.inputs, more.inputs]),
            targets=np.concatenate([self.targets, more.targets]),
            held_out=np.concatenate([self.held_out, more.held_out]),
        )

    def check_widths(self, n_inputs: int, n_outputs: int) -> None:
        if self.widths != (n_inputs, n_outputs):
            raise PdpError(
                f"the patterns have {counted(self.widths[0], 'input')} and "
                f"{counted(self.widths[1], 'target')}, but the network has "
                f"{counted(n_inputs, 'input')} and {counted(n_outputs, 'output')}"
            )
