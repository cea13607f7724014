"""Patterns from a spreadsheet's columns, and back. Its numbers are always plain values."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, NoReturn, Self

import numpy as np

from pdpsim.formats.cells import cell_number
from pdpsim.formats.sheet import Column, Sheet
from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.limits import MAX_CLASSES
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet, check_pattern_count
from pdpsim.model.values import listing

Scale = Literal["none", "range", "standard"]
"""For each input column: as it is, from 0 to 1, or to mean 0 and standard deviation 1."""

Use = Literal["input", "target", "name", "held out", "left out"]
_Classes = dict[int, dict[str, Bools]]

HELD_OUT = "held out"
TARGET_MARK = "target: "


@dataclass(frozen=True)
class Choices:
    """What each column is for, by its index. The rest are left out."""

    inputs: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    name: int | None = None
    held_out: int | None = None
    classes: frozenset[int] = frozenset()
    """The columns that become one unit for each different value."""
    scale: Scale = "none"

    @property
    def used(self) -> list[int]:
        singles = (column for column in (self.name, self.held_out) if column is not None)
        return [*singles, *self.inputs, *self.targets]

    def use_of(self, column: int) -> Use:
        if column in (self.name, self.held_out):
            return "name" if column == self.name else "held out"
        return (
            "input" if column in self.inputs else "target" if column in self.targets else "left out"
        )

    def using(self, columns: Sequence[int], use: Use) -> Self:
        """With these columns put to this use. There is only one column of names, and of marks."""

        def several(old: tuple[int, ...], own: Use) -> tuple[int, ...]:
            return tuple(
                sorted({*old, *columns}) if use == own else (k for k in old if k not in columns)
            )

        def single(old: int | None, own: Use) -> int | None:
            return columns[0] if use == own else None if old in columns else old

        return replace(
            self,
            inputs=several(self.inputs, "input"),
            targets=several(self.targets, "target"),
            name=single(self.name, "name"),
            held_out=single(self.held_out, "held out"),
        )

    def settled(self, sheet: Sheet) -> Self:
        """Text can only be classes, and only inputs and targets can."""
        units = (*self.inputs, *self.targets)
        classes = (k for k in units if k in self.classes or not sheet.columns[k].is_numeric)
        return replace(self, classes=frozenset(classes))


class Imported(NamedTuple):
    patterns: PatternSet
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    """Empty for a column that has no title."""
    summary: str


def to_patterns(sheet: Sheet, choices: Choices) -> Imported:
    with blame(sheet.source):
        if not choices.inputs or not choices.targets:
            raise PdpError("expected at least one column of inputs and one of targets")
        column, uses = Counter(choices.used).most_common(1)[0]
        if uses > 1:
            raise PdpError(f"{sheet.label(column)} can be used for only one thing")
        _check_no_stray_cells(sheet, choices)
        _check_no_total(sheet)
        kinds = {k: classes_of(sheet, k) for k in choices.classes & {*choices.used}}
        width = sum(len(kinds[k]) if k in kinds else 1 for k in choices.inputs + choices.targets)
        check_pattern_count(len(sheet.lines), width)
        held_out = _held_out(sheet, choices.held_out)
        inputs, input_names = _units(sheet, choices.inputs, kinds, choices.scale, ~held_out)
        targets, output_names = _units(sheet, choices.targets, kinds, "none", ~held_out)
        names = None
        if choices.name is not None:
            cells = sheet.columns[choices.name].cells()
            names = [name or f"p{row}" for row, name in enumerate(cells)]
        patterns = replace(PatternSet.of(inputs, targets, names), held_out=held_out)
    return Imported(patterns, input_names, output_names, _summary(sheet, choices, patterns))


def _check_no_stray_cells(sheet: Sheet, choices: Choices) -> None:
    """One row that is too long makes a column that is empty in all the others."""
    last = sheet.columns[-1]
    if len(sheet.columns) - 1 in choices.used and not last.title and not all(last.sample):
        cells = last.cells()
        rows = [row for row, cell in enumerate(cells) if cell]
        if 0 < 2 * len(rows) < len(cells):
            problem = f"this row has more cells than the others: {quoted(cells[rows[0]])} is extra"
            raise PdpError(problem, sheet.source, sheet.lines[rows[0]])


def _check_no_total(sheet: Sheet) -> None:
    name = sheet.columns[0].last.lower().rstrip("s:")
    if name in ("total", "sum", "mean", "average") and len(sheet.lines) > 2:
        numbers = sheet.columns[1].numbers
        if np.isclose(numbers[-1], [numbers[:-1].sum(), numbers[:-1].mean()], rtol=0.01).any():
            problem = f"this row is the {name} of the others, not a pattern: delete it"
            raise PdpError(problem, sheet.source, sheet.lines[-1])


def classes_of(sheet: Sheet, k: int) -> dict[str, Bools]:
    """Which rows are in each class. The classes are sorted, whatever the order of the rows."""
    column = sheet.columns[k]
    cells = column.cells()
    if "" in cells:
        _refuse(sheet, k, cells.index(""), "a class")
    keys = {cell: _class_key(cell, column) for cell, _ in Counter(cells).most_common()}
    spellings = {key: cell for cell, key in reversed(keys.items())}  # The commonest of each.
    if len(spellings) > MAX_CLASSES:
        raise PdpError(
            f"{sheet.label(k)} has {len(spellings):,} different values, but a column of classes "
            f"may have only {MAX_CLASSES:,}: leave it out, or use it for the names"
        )
    check_pattern_count(len(cells), len(spellings))
    places = {key: place for place, key in enumerate(sorted(spellings))}
    of_rows = np.array([places[keys[cell]] for cell in cells])
    return {spellings[key]: of_rows == place for key, place in places.items()}


def _class_key(cell: str, column: Column) -> tuple[float, str]:
    """Cat, cat and "cat." are one class, and so are 1 and 1.0. The letters A and a are two."""
    if column.is_number(cell):
        return cell_number(cell, column.decimal_comma), ""
    text = unicodedata.normalize("NFKC", cell)
    return math.inf, text.casefold().removesuffix(".") if len(text) > 1 else text


def _held_out(sheet: Sheet, k: int | None) -> Bools:
    if k is None:
        return np.zeros(len(sheet.lines), bool)
    flags = np.where([not cell for cell in sheet.columns[k].cells()], 0, sheet.columns[k].numbers)
    for row in np.flatnonzero((flags != 0) & (flags != 1))[:1]:
        _refuse(sheet, k, row, "1 for a held-out pattern or else 0")
    return np.equal(flags, 1)


def _units(
    sheet: Sheet, columns: Sequence[int], kinds: _Classes, scale: Scale, trained: Bools
) -> tuple[Floats, tuple[str, ...]]:
    """The values, with a row for each pattern, and the name of each unit."""
    rows, names = list[Floats](), list[str]()
    for k in columns:
        title = sheet.columns[k].title.removeprefix(TARGET_MARK)
        if k in kinds:
            rows += [is_in.astype(float) for is_in in kinds[k].values()]
            is_clear = len(columns) == 1 and not sheet.columns[k].is_numeric
            names += [kind if is_clear or not title else f"{title}={kind}" for kind in kinds[k]]
        else:
            numbers = sheet.columns[k].numbers
            for row in np.flatnonzero(np.isnan(numbers))[:1]:
                _refuse(sheet, k, row, "a number")
            rows.append(_scaled(numbers, scale, trained))
            names.append(title)
    return np.array(rows).T, tuple(names)


def _scaled(values: Floats, scale: Scale, trained: Bools) -> Floats:
    """Held-out patterns have no say in the scale, so that they stay a fair test."""
    if scale == "none":
        return values
    known = values[trained] if trained.any() else values
    origin, unit = float(known.min()), float(np.ptp(known))
    if scale == "standard" and unit:
        origin, unit = float(known.mean()), float(known.std())
    return (values - origin) / (unit or 1)


def _refuse(sheet: Sheet, k: int, row: int, what: str) -> NoReturn:
    cell = sheet.columns[k].cells()[row]
    found = f"found {quoted(cell)}" if cell else "but the cell is empty"
    if re.fullmatch(r"\W?\d+[.,]\d{3}", cell):
        found += ", where the mark could be for decimals or for thousands: write it unmistakably"
    raise PdpError(f"expected {what} in {sheet.label(k)}, {found}", sheet.source, sheet.lines[row])


def _summary(sheet: Sheet, choices: Choices, patterns: PatternSet) -> str:
    def titles(columns: Sequence[int]) -> str:
        return listing([sheet.heading(k) for k in columns], most=6)

    page = f" from the sheet {quoted(sheet.page)}" if len(sheet.pages) > 1 else ""
    parts = [f"Read {counted(len(patterns), 'pattern')}{page}"]
    if len(patterns.test_rows):
        parts[0] += f", {len(patterns.test_rows):,} of them held out"
    if choices.name is not None:
        parts.append(f"Names: {titles([choices.name])}")
    parts += [f"Inputs: {titles(choices.inputs)}", f"Targets: {titles(choices.targets)}"]
    if left_out := sorted({*range(len(sheet.columns))} - {*choices.used}):
        parts.append(f"Left out: {titles(left_out)}")
    return ". ".join(parts) + "."


def pattern_table(
    patterns: PatternSet, network: Network
) -> tuple[list[str], Iterator[list[object]]]:
    """A header and rows that read back as the same patterns."""
    targets = [TARGET_MARK + label for label in network.output_labels]
    flags = [HELD_OUT] if len(patterns.test_rows) else []
    rows = (
        [name, *inputs.tolist(), *wanted.tolist(), *[held] * len(flags)]
        for name, inputs, wanted, held in zip(
            patterns.names, patterns.inputs, patterns.targets, patterns.held_out, strict=True
        )
    )
    return ["name", *network.input_labels, *targets, *flags], rows
