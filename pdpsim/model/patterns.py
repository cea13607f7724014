"""A set of named patterns: inputs and the targets that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_PATTERN_VALUES, MAX_PATTERNS, check_limit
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


def copied_units(inputs: Floats) -> Floats:
    """The units that coded inputs copy back from: a whole number -N stands for unit N."""
    negatives = inputs[inputs < 0]
    units: Floats = -negatives[negatives == np.floor(negatives)]
    return units


@dataclass(frozen=True, eq=False)
class PatternSet:
    """Never changed in place, so that the undo history can share it."""

    names: tuple[str, ...]
    inputs: Floats
    targets: Floats
    held_out: Bools
    """The test set: patterns that are never trained on."""
    coded: bool = False
    """Whether backprop reads negative numbers as copy-backs and don't-cares, as in a .pat file."""

    @classmethod
    def of(
        cls,
        inputs: ArrayLike,
        targets: ArrayLike,
        names: Sequence[str] | None = None,
        *,
        coded: bool = False,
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
        return cls(tuple(map(str, names)), inputs, targets, np.zeros(len(inputs), bool), coded)

    @classmethod
    def empty(cls, n_inputs: int, n_outputs: int) -> Self:
        return cls.of(np.zeros((0, n_inputs)), np.zeros((0, n_outputs)), coded=True)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def widths(self) -> tuple[int, int]:
        return self.inputs.shape[1], self.targets.shape[1]

    @cached_property
    def looks_coded(self) -> bool:
        """Whether, in a .pat file, any of these numbers would be a copy-back or a don't-care."""
        return bool(len(copied_units(self.inputs)) or self.targets.min(initial=0) < 0)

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
