"""Patterns from a spreadsheet's columns. Its numbers are always plain values."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import numpy as np

from pdpsim.formats.cells import cell_number
from pdpsim.formats.choices import LABEL_MARK, SCALED_TARGET_MARK, TARGET_MARK, Choices
from pdpsim.formats.sheet import NO_TABLE, Column, Sheet
from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.encoding import Columns, EncodedColumn, Encoding, folded, to_activations
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.generators import pattern_random, with_test_set
from pdpsim.model.limits import MAX_CLASSES
from pdpsim.model.patterns import PatternSet, check_pattern_count, row_slices, within_limits
from pdpsim.model.scaling import fitted, picture_shape
from pdpsim.model.values import listing

_ON_OFF = ({0, 1}, {-1, 1})


class Imported(NamedTuple):
    patterns: PatternSet
    encoding: Encoding
    choices: Choices
    lines: Ints
    """The line of each pattern."""
    shape: tuple[int, int] | None
    """Of the picture that the inputs are, if they are one."""
    summary: str
    incomplete: str
    """A remark on the rows that were left out, if there are any."""

    @property
    def input_names(self) -> tuple[str, ...]:
        """Empty for a column that has no title."""
        return _unit_names(self.encoding.inputs)

    @property
    def output_names(self) -> tuple[str, ...]:
        return _unit_names(self.encoding.targets)


def _unit_names(columns: Columns) -> tuple[str, ...]:
    names = list[str]()
    for column in columns:
        is_clear = len(columns) == 1 and any(
            math.isnan(cell_number(c, False)) for c in column.classes
        )
        prefix = f"{column.title}=" if column.title and not is_clear else ""
        names += [prefix + name for name in column.classes] or [column.title]
    return tuple(names)


def title_of(column: Column) -> str:
    """Without the mark that a saved table gives a target."""
    mark = SCALED_TARGET_MARK if column.title.startswith(SCALED_TARGET_MARK) else TARGET_MARK
    return column.title.removeprefix(mark)


def to_patterns(
    sheet: Sheet, choices: Choices, known: Encoding | None = None, *, has_targets: bool = True
) -> Imported:
    """With a `known` encoding, whose columns the choices list in order, its classes and scales are
    used. Else they are found from the training rows."""
    with blame(sheet.source):
        _check_choices(sheet, choices, has_targets)
        needed = [*choices.inputs, *choices.targets, choices.frequency, choices.sequence]
        rows = complete_rows(sheet, [k for k in needed if k is not None])
        encoding = known or _unscaled(sheet, choices, rows)
        check_pattern_count(len(rows), sum(encoding.widths))
        check_classes(sheet, choices.inputs + choices.targets, encoding.columns, rows)
        inputs = unit_values(sheet, choices.inputs, encoding.inputs, rows)
        targets = unit_values(sheet, choices.targets, encoding.targets, rows)
        # The inputs may fill much of the memory, so they are put in last and scaled in place.
        patterns = described(sheet, choices, rows, PatternSet.of(inputs[:, :0], targets))
        if choices.test_share:
            patterns = with_test_set(patterns, choices.test_share, pattern_random(1))
        if not known:  # Held-out rows have no say in the scales, so that they stay a fair test.
            trained = (
                patterns.training_rows if 0 < len(patterns.test_rows) < len(rows) else slice(None)
            )
            encoding = fitted(encoding, inputs[trained], targets[trained])
        shape = picture_shape(encoding.inputs, inputs)
        for block in row_slices(len(rows)):
            inputs[block] = to_activations(encoding.inputs, inputs[block])
        patterns = replace(
            patterns,
            inputs=within_limits(inputs, "scaled inputs"),
            targets=within_limits(to_activations(encoding.targets, targets), "scaled targets"),
        )
    summary = _summary(sheet, choices, patterns, encoding)
    lines = np.array(sheet.lines)[rows]
    return Imported(patterns, encoding, choices, lines, shape, summary, incomplete(sheet, rows))


def _check_choices(sheet: Sheet, choices: Choices, has_targets: bool) -> None:
    if len(sheet.columns) < 2:
        raise PdpError(NO_TABLE, sheet.source, 1)
    if not choices.inputs or (has_targets and not choices.targets):
        raise PdpError("expected at least one column of inputs and one of targets")
    # A label, or what marks a sequence, may be an input or a target as well.
    singles = (k for use, k in choices.singles.items() if use != "sequence")
    column, uses = Counter([*singles, *choices.inputs, *choices.targets]).most_common(1)[0]
    if uses > 1:
        raise PdpError(f"{sheet.label(column)} can be used for only one thing")
    _check_no_stray_cells(sheet, choices)
    _check_no_total(sheet)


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


def complete_rows(sheet: Sheet, columns: Sequence[int]) -> Ints:
    """Those that have a value in each of these columns."""
    missing = np.array([sheet.columns[k].missing for k in columns])
    if missing.any(axis=0).all():
        worst = sheet.label(columns[missing.sum(axis=1).argmax()])
        raise PdpError(f"no row is complete: most values are missing in {worst}", sheet.source)
    return np.flatnonzero(~missing.any(axis=0))


def incomplete(sheet: Sheet, rows: Ints) -> str:
    """What to say of the other rows."""
    lines = [str(line) for line in np.delete(sheet.lines, rows)]
    if len(lines) < 2:
        return f"1 row was left out for a missing value (line {lines[0]})." if lines else ""
    return f"{len(lines):,} rows were left out for missing values (lines {listing(lines, most=5)})."


def _unscaled(sheet: Sheet, choices: Choices, rows: Ints) -> Encoding:
    def encoded(k: int) -> EncodedColumn:
        classes = classes_of(sheet, k, rows) if k in choices.classes else ()
        is_on_off = k in choices.targets and not classes and sheet.columns[k].values in _ON_OFF
        names = classes_of(sheet, k) if is_on_off else ()
        sides = (names[0], names[1]) if len(names) == 2 else None
        return EncodedColumn(title_of(sheet.columns[k]), classes, place=k, sides=sides)

    def title(k: int | None) -> str:
        return "" if k is None else sheet.columns[k].title

    is_saved = all(title(k).startswith(TARGET_MARK) for k in choices.targets)
    return Encoding(
        tuple(map(encoded, choices.inputs)),
        tuple(map(encoded, choices.targets)),
        "none" if is_saved and choices.scale == "auto" else choices.scale,
        len(sheet.columns),
        tuple(map(title, choices.labels)),
        title(choices.frequency),
        title(choices.sequence),
    )


def classes_of(sheet: Sheet, k: int, rows: Ints | None = None) -> tuple[str, ...]:
    """Sorted, whatever the order of the rows, and each in its commonest spelling."""
    column = sheet.columns[k]
    cells = np.array(column.cells(), object)[~column.missing if rows is None else rows]
    common = reversed(Counter(cells).most_common())
    spellings = {_class_key(cell, column): cell for cell, _ in common}
    if len(spellings) > MAX_CLASSES:
        raise PdpError(
            f"{sheet.label(k)} has {len(spellings):,} different values, but a column of classes "
            f"may have only {MAX_CLASSES:,}: leave it out, or use it for the names"
        )
    return tuple(spellings[key] for key in sorted(spellings))


def _class_key(cell: str, column: Column) -> tuple[float, str]:
    """1 and 1.0 are one class."""
    if column.is_number(cell):
        return cell_number(cell, column.decimal_comma), ""
    return math.inf, folded(cell)


def _class_numbers(column: Column, classes: Sequence[str]) -> Ints:
    """Each row's index in `classes`, or -1."""
    places, cells = {_class_key(name, column): k for k, name in enumerate(classes)}, column.cells()
    found = {cell: places.get(_class_key(cell, column), -1) for cell in set(cells)}
    return np.array([found[cell] for cell in cells])


def check_classes(sheet: Sheet, places: Sequence[int], columns: Columns, rows: Ints) -> None:
    """A class that the network has no unit for cannot be given one of another's."""
    news, first = [], len(sheet.lines)
    for k, encoded in zip(places, columns, strict=True):
        column = sheet.columns[k]
        if encoded.classes and len(new := rows[_class_numbers(column, encoded.classes)[rows] < 0]):
            names = dict.fromkeys(np.array(column.cells(), object)[new])
            news.append(f"{listing(list(map(quoted, names)), most=6)} in {sheet.heading(k)}")
            first = min(first, new[0])
    if news:
        raise PdpError(
            f"new classes, which this network has no units for: {'; '.join(news)}. Take those "
            "rows out, or build a new network for this table (in a command, with hidden=N)",
            sheet.source,
            sheet.lines[first],
        )


def unit_values(sheet: Sheet, places: Sequence[int], columns: Columns, rows: Ints) -> Floats:
    """A number for each of these rows and each unit, not yet scaled, or NaN if not known."""
    parts = [np.zeros((0, len(sheet.lines)))]
    for k, column in zip(places, columns, strict=True):
        if column.classes:
            found = _class_numbers(sheet.columns[k], column.classes)
            parts.append(np.where(found < 0, np.nan, found == np.arange(column.width)[:, None]))
        else:
            parts.append(_numbers(sheet, k)[None])
    table = np.empty((len(rows), sum(map(len, parts))))
    for block in row_slices(len(rows)):
        table[block] = np.concatenate([part.take(rows[block], axis=1) for part in parts]).T
    return table


def _numbers(sheet: Sheet, k: int) -> Floats:
    column = sheet.columns[k]
    for row in np.flatnonzero(np.isnan(column.numbers) & ~column.missing)[:1]:
        _refuse(sheet, k, row, "a number")
    return column.numbers


def described(sheet: Sheet, choices: Choices, rows: Ints, patterns: PatternSet) -> PatternSet:
    """The patterns of these rows, with their names, labels, frequencies, sequences and marks."""

    def texts(k: int) -> Array:
        return np.array(sheet.columns[k].cells(), str)[rows]

    labels = {sheet.heading(k).removeprefix(LABEL_MARK): texts(k) for k in choices.labels}
    names = [""] * len(rows) if choices.name is None else texts(choices.name).tolist()
    parts: dict[str, Any] = {
        "names": tuple(name or f"p{row}" for row, name in enumerate(names)),
        "held_out": _held_out(sheet, choices.held_out)[rows],
    }
    if (k := choices.frequency) is not None:
        for row in np.flatnonzero(_numbers(sheet, k) < 0)[:1]:
            _refuse(sheet, k, row, "a frequency of 0 or more")
        parts["frequency"] = sheet.columns[k].numbers[rows]
    if choices.sequence is not None:
        marks = texts(choices.sequence)
        parts["starts"] = np.append(True, marks[1:] != marks[:-1])
    return replace(patterns, labels=labels, **parts)


def _held_out(sheet: Sheet, k: int | None) -> Bools:
    if k is None:
        return np.zeros(len(sheet.lines), bool)
    flags = np.where([not cell for cell in sheet.columns[k].cells()], 0, sheet.columns[k].numbers)
    for row in np.flatnonzero((flags != 0) & (flags != 1))[:1]:
        _refuse(sheet, k, row, "1 for a held-out pattern or else 0")
    return np.equal(flags, 1)


def _refuse(sheet: Sheet, k: int, row: int, what: str) -> NoReturn:
    cell = sheet.columns[k].cells()[row]
    found = f"found {quoted(cell)}" if cell else "but the cell is empty"
    if re.fullmatch(r"\W?\d+[.,]\d{3}", cell):
        found += ", where the mark could be for decimals or for thousands: write it unmistakably"
    elif row == 0 and sheet.header_line is None:
        found += ". If this row is a header, say so (in a command, with header=1)"
    raise PdpError(f"expected {what} in {sheet.label(k)}, {found}", sheet.source, sheet.lines[row])


def _summary(sheet: Sheet, choices: Choices, patterns: PatternSet, encoding: Encoding) -> str:
    def titles(columns: Sequence[int]) -> str:
        names = (
            title_of(sheet.columns[k]).removeprefix(LABEL_MARK) or sheet.heading(k) for k in columns
        )
        return listing(list(names), most=6)

    page = f" from the sheet {quoted(sheet.page)}" if len(sheet.pages) > 1 else ""
    parts = [f"Read {counted(len(patterns), 'pattern')}{page}"]
    if len(patterns.test_rows):
        parts[0] += f", {len(patterns.test_rows):,} of them held out"
    if choices.name is not None:
        parts.append(f"Names: {titles([choices.name])}")
    parts += [f"Inputs: {titles(choices.inputs)}"]
    parts += [f"Targets: {titles(choices.targets)}"] if choices.targets else []
    if choices.labels:
        parts.append(f"Labels: {titles(choices.labels)}")
    for use in "frequency", "sequence":
        if use in choices.singles:
            parts.append(f"{use.title()}: {titles([choices.singles[use]])}")
    sides = {"inputs": encoding.inputs, "targets": encoding.targets}
    if scaled := [side for side, columns in sides.items() if any(c.is_scaled for c in columns)]:
        parts.append(f"The {listing(scaled)} are scaled")
    if left_out := sorted({*range(len(sheet.columns))} - choices.used):
        parts.append(f"Left out: {titles(left_out)}")
    return ". ".join(parts) + "."
