"""How a table's columns became a network's inputs and outputs. It travels with the network."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, counted, quoted
from pdpsim.model.values import choose, listing, to_pattern_value

Scale = Literal["auto", "none", "range", "standard"]
"""For the inputs: as suits them, as they are, from 0 to 1, or to mean 0 and deviation 1."""


@dataclass(frozen=True)
class EncodedColumn:
    title: str
    """Empty if the table had no header."""
    classes: tuple[str, ...] = ()
    """It has a unit for each of these. With none, it has one unit for its number."""
    origin: float = 0.0
    unit: float = 1.0
    """A number's activation is (number - origin) / unit."""
    place: int = 0
    """Its index in the table, by which a table with no header is matched."""
    sides: tuple[str, str] | None = None
    """How the table spells off and on, for a target that is one or the other."""

    @property
    def heading(self) -> str:
        return self.title or f"column {self.place + 1}"

    @property
    def width(self) -> int:
        return len(self.classes) or 1

    @property
    def is_scaled(self) -> bool:
        return (self.origin, self.unit) != (0, 1)


Columns = Sequence[EncodedColumn]


@dataclass(frozen=True)
class Encoding:
    inputs: tuple[EncodedColumn, ...]
    targets: tuple[EncodedColumn, ...]
    scale: Scale = "none"
    """How the scales were chosen."""
    table_width: int = 0
    """How many columns the table had, with those that were left out."""
    labels: tuple[str, ...] = ()
    frequency: str = ""
    sequence: str = ""
    """The titles of the columns that had these uses. They have them in a second table too."""

    @property
    def columns(self) -> tuple[EncodedColumn, ...]:
        return self.inputs + self.targets

    @property
    def widths(self) -> tuple[int, int]:
        return sum(c.width for c in self.inputs), sum(c.width for c in self.targets)

    @property
    def is_scaled(self) -> bool:
        return any(column.is_scaled for column in self.columns)

    @property
    def is_plain(self) -> bool:
        """Whether each activation is just the number in its cell."""
        return not (self.is_scaled or any(column.classes for column in self.columns))

    def by_unit(self, input_names: Sequence[str], output_names: Sequence[str]) -> Self:
        """With a column of numbers for each unit, under these titles."""

        def spread(columns: Columns, names: Sequence[str], first: int) -> tuple[EncodedColumn, ...]:
            each = (column for column in columns for _ in range(column.width))
            return tuple(
                replace(column, title=name, classes=(), place=first + k)
                for k, (column, name) in enumerate(zip(each, names, strict=True))
            )

        inputs = spread(self.inputs, input_names, 0)
        targets = spread(self.targets, output_names, len(inputs))
        return replace(self, inputs=inputs, targets=targets, table_width=len(inputs + targets))


def plain_columns(titles: Sequence[str], first: int = 0) -> tuple[EncodedColumn, ...]:
    return tuple(EncodedColumn(title, place=first + k) for k, title in enumerate(titles))


def folded(text: str) -> str:
    """Cat, cat and "cat." are one class or title. The letters A and a are two."""
    text = unicodedata.normalize("NFKC", text)
    return text.casefold().removesuffix(".") if len(text) > 1 else text


def scales_of(columns: Columns) -> tuple[Floats, Floats]:
    """The origin and the unit, for each of the columns' units."""
    widths = [column.width for column in columns]
    origins, units = [c.origin for c in columns], [c.unit for c in columns]
    return np.repeat(origins, widths).astype(float), np.repeat(units, widths).astype(float)


def to_activations(columns: Columns, values: Floats) -> Floats:
    """From a number for each unit, in its own units. Rows of another width are left as they are,
    for the check of widths to refuse."""
    origin, unit = scales_of(columns)
    return (values - origin) / unit if values.shape[-1] == len(unit) else values


def in_own_units(columns: Columns, activations: Floats) -> Floats:
    return scaled_back(*scales_of(columns), activations)


def scaled_back(origin: Floats, unit: Floats, activations: Floats) -> Floats:
    """Rounded to twelve figures, so that a 5.1 that was scaled comes back as 5.1."""
    step = 10.0 ** np.clip(12 - np.ceil(np.log10(np.maximum(np.abs(origin), unit))), -100, 100)
    rounded = np.round((origin + unit * activations) * step) / step
    return np.where((origin == 0) & (unit == 1), activations, rounded + 0.0)


def typed_values(columns: Columns, words: Sequence[str]) -> list[float]:
    """A number for each unit. The words give that, or one value for each column: in order, or as
    TITLE=VALUE. A column of classes then takes the name of one."""
    names = {name for column in columns for name in column.classes}
    if words and all("=" in word and word not in names for word in words):
        words = _by_title(columns, words)
    has_a_name = any(word in names for word in words)
    n_units = sum(column.width for column in columns)
    if len(words) != len(columns) or (len(words) == n_units and not has_a_name):
        if names and len(words) != n_units:
            titles = listing([c.heading for c in columns])
            raise PdpError(f"expected a value for {titles}, found {counted(len(words), 'value')}")
        return [to_pattern_value(word) for word in words]
    values: list[float] = []
    for column, word in zip(columns, words, strict=True):
        if column.classes:
            chosen = choose(word, column.classes, f"a class of {column.title or 'this column'}")
            values += [float(k == chosen) for k in range(column.width)]
        else:
            values.append(to_pattern_value(word))
    return values


def _by_title(columns: Columns, words: Sequence[str]) -> list[str]:
    titles = [column.title for column in columns]
    pairs = (word.rpartition("=") for word in words)
    said = {choose(title, titles, "a column"): value for title, _, value in pairs}
    if missing := [quoted(title) for k, title in enumerate(titles) if k not in said]:
        raise PdpError(f"expected a value for {listing(missing)} too")
    return [said[k] for k in range(len(titles))]


def column_values(columns: Columns, activations: Floats) -> list[list[str | float]]:
    """For each column, each row's number in its own units, or the class of its largest unit."""
    edges = np.cumsum([column.width for column in columns])[:-1]
    parts = np.hsplit(in_own_units(columns, activations), edges)
    return [
        [column.classes[k] for k in part.argmax(axis=1)] if column.classes else part[:, 0].tolist()
        for column, part in zip(columns, parts, strict=True)
    ]
