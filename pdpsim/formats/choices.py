"""What each of a spreadsheet's columns is for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pdpsim.formats.sheet import Sheet
from pdpsim.model.encoding import Scale

Use = Literal["input", "target", "name", "label", "frequency", "sequence", "held out", "left out"]
SINGLE_USES: dict[Use, str] = {
    "name": "name",
    "held out": "held_out",
    "frequency": "frequency",
    "sequence": "sequence",
}
"""The uses that only one column can have, each with its field in `Choices`."""

# The titles by which a saved table tells what its columns are for.
HELD_OUT, FREQUENCY, SEQUENCE = "held out", "pattern frequency", "pattern sequence"
LABEL_MARK, TARGET_MARK, SCALED_TARGET_MARK = "label: ", "target: ", "predict: "
"""A table with `TARGET_MARK` holds activations, so it is not scaled unless the user asks."""


@dataclass(frozen=True)
class Choices:
    """What each column is for, by its index. The rest are left out."""

    inputs: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    name: int | None = None
    held_out: int | None = None
    classes: frozenset[int] = frozenset()
    """The columns that become one unit for each different value."""
    scale: Scale = "auto"
    labels: tuple[int, ...] = ()
    frequency: int | None = None
    sequence: int | None = None
    test_share: float = 0.0
    """The share of each class to hold out as a test set."""

    @property
    def singles(self) -> dict[Use, int]:
        found = {use: getattr(self, field) for use, field in SINGLE_USES.items()}
        return {use: column for use, column in found.items() if column is not None}

    @property
    def used(self) -> set[int]:
        return {*self.singles.values(), *self.labels, *self.inputs, *self.targets}

    def use_of(self, column: int) -> Use:
        uses: dict[Use, Sequence[int]] = {"input": self.inputs, "target": self.targets}
        uses |= {use: [k] for use, k in self.singles.items()}
        uses["label"] = self.labels
        return next((use for use, columns in uses.items() if column in columns), "left out")

    def using(self, columns: Sequence[int], use: Use) -> Self:
        """With these columns put to this use, and to no other."""

        def several(old: tuple[int, ...], own: Use) -> tuple[int, ...]:
            return tuple(
                sorted({*old, *columns}) if use == own else (k for k in old if k not in columns)
            )

        singles: dict[str, Any] = {
            SINGLE_USES[u]: None for u, k in self.singles.items() if k in columns
        }
        if use in SINGLE_USES:
            singles[SINGLE_USES[use]] = columns[0]
        return replace(
            self,
            inputs=several(self.inputs, "input"),
            targets=several(self.targets, "target"),
            labels=several(self.labels, "label"),
            **singles,
        )

    def settled(self, sheet: Sheet) -> Self:
        """Text can only be classes, and only inputs and targets can."""
        units = (*self.inputs, *self.targets)
        classes = (k for k in units if k in self.classes or not sheet.columns[k].is_numeric)
        return replace(self, classes=frozenset(classes))
