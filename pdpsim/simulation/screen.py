"""A template filled in from a run: the 1988 text screen, and its line in the log."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pdpsim.model.arrays import Array
from pdpsim.model.errors import PdpError
from pdpsim.model.template import FIRST_ROW, MAX_SIDE, Item, Template
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable

_VARYING = ("patterns", "list")
"""The shapes of variable whose length is not fixed by the network."""
_NEGATIVE_DIGITS = str.maketrans("0123456789", "oabcdefghi")


class Cell(NamedTuple):
    """One value of an item, and where it goes."""

    row: int
    column: int
    value: int | float | str
    at: tuple[int, ...]


class Field(NamedTuple):
    """Some text on the screen."""

    row: int
    column: int
    text: str
    reverse: bool = False
    variable: str = ""
    at: tuple[int, ...] = ()


def fields(template: Template, run: Run, *, standout: bool) -> Iterator[Field]:
    """Everything on the screen, in drawing order."""
    for row, text in enumerate(template.background, FIRST_ROW):
        yield Field(row, 0, text)
    for item in template.items:
        if item.level <= run.settings["dlevel"]:
            yield from item_fields(item, run, standout=standout)


def item_fields(item: Item, run: Run, *, standout: bool) -> Iterator[Field]:
    for row, column, value, index in _cells(item, run):
        if not isinstance(value, str):
            text, reverse = _number_text(item, value, standout)
            yield Field(row, column, text, reverse, item.variable, index)
        elif item.vertical and item.kind.startswith("label"):
            for down, character in enumerate(value[: abs(item.digits)]):
                yield Field(row + down, column, character)
        else:
            indent = " " * int(min(max(item.scale, 0), MAX_SIDE)) if item.kind == "vector" else ""
            text = (indent + value)[: abs(item.digits)]
            yield Field(row, column, text.rjust(-item.digits))


def screen_text(template: Template | None, run: Run) -> str:
    """The screen as `save screen` writes it: all but the last row, with no reverse video."""
    template = template or Template()
    grid = [[" "] * template.columns for _ in range(template.rows - 1)]
    for field in fields(template, run, standout=False):
        for column, character in enumerate(field.text, field.column):
            if field.row < len(grid) and column < template.columns:
                grid[field.row][column] = character
    return "".join("".join(row).rstrip() + "\n" for row in grid)


def logged_items(template: Template, run: Run) -> list[Item]:
    level = min(run.settings["slevel"], run.settings["dlevel"])
    return [i for i in template.items if 1 <= i.level <= level and not i.kind.startswith("label")]


def log_line(template: Template, run: Run) -> str:
    line = ""
    for item in logged_items(template, run):
        for cell in _cells(item, run):
            value = cell.value
            if item.kind == "floatvar" and not isinstance(value, str):
                value *= item.scale
            line += f" {value:6.3f}" if isinstance(value, float) else f" {value}"
    return line and line + "\n"


def check_fit(template: Template, run: Run) -> None:
    """Refuse a template that was made for another network.

    A range may run past the end of its variable, as real templates do, but may not start there.
    """
    for item in template.items:
        variable = run.program.variables.get(item.variable)
        if variable is None:
            continue
        values = variable.view(run)
        sizes = _sizes(variable, values, run)
        indices = [cell.index for cell in item.look] or [tuple(r[0] for r in item.ranges)]
        for index in indices if item.look or not item.kind.endswith("look") else []:
            if len(index) != len(sizes):
                kinds = "a single value", "a vector", "a matrix"
                problem = f"shows {kinds[len(index)]}, but {item.variable} is {kinds[len(sizes)]}"
            elif variable.shape not in _VARYING and any(map(int.__ge__, index, sizes)):
                problem = (
                    f"asks for {item.variable} {','.join(map(str, index))}, "
                    f"but in this network the last is {sizes[0] - 1}"
                )
            else:
                continue
            raise PdpError(f"the item {item.name} {problem}", Path(template.name), item.line)


def _sizes(variable: Variable, values: Array, run: Run) -> tuple[int, ...]:
    if variable.shape == "scalar":
        return ()
    return (run.network.n_units,) * 2 if variable.shape == "slots" else values.shape


def _cells(item: Item, run: Run) -> Iterator[Cell]:
    """An item's values in the order of the log. What the variable does not have is left out."""
    if item.kind == "label":
        yield Cell(item.row, item.column, item.name, ())
        return
    variable = run.program.variables.get(item.variable)
    if variable is None or not (run.network.n_units or variable.shape == "scalar"):
        return
    values = variable.view(run)
    sizes = _sizes(variable, values, run)
    for down, across, index in _positions(item, sizes):
        if len(index) != len(sizes) or any(map(int.__ge__, index, sizes)):
            continue
        at = run.network.place(*index) if variable.shape == "slots" else index or 0
        if at is not None:
            yield Cell(item.row + down, item.column + across, values.item(at), index)


def _positions(item: Item, sizes: tuple[int, ...]) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Rows down, columns across and the index of each of an item's values."""
    width = abs(item.digits)
    spans = [
        range(first, min(first + count, size))
        for (first, count), size in zip(item.ranges, sizes, strict=False)
    ]
    if item.kind in ("look", "label_look"):
        down, across = (item.spacing, 1) if item.vertical else (1, item.spacing)
        for cell in item.look:
            yield cell.row * down, cell.column * across, cell.index
    elif len(item.ranges) != len(sizes):
        return
    elif item.kind == "matrix":
        for i, row in enumerate(spans[0]):
            for j, column in enumerate(spans[1]):
                down, across = (j, i) if item.vertical else (i, j)
                yield down, across * width, (row, column)
    elif item.kind == "label_array":
        for k, index in enumerate(spans[0]):
            yield (0, k, (index,)) if item.vertical else (k, 0, (index,))
    elif item.kind == "vector":
        for k, index in enumerate(spans[0]):
            yield (k, 0, (index,)) if item.vertical else (0, k * width, (index,))
    else:
        yield 0, 0, ()


def _number_text(item: Item, value: float, standout: bool) -> tuple[str, bool]:
    """The text of a number, and whether it is in reverse video."""
    width, scaled = abs(item.digits), value * item.scale
    if math.isnan(scaled):  # No target.
        return " " * width, False
    if item.kind == "floatvar":
        return f"{scaled:{width}.4f}"[:width], False
    digits = str(abs(int(scaled))) if math.isfinite(scaled) else "*" * (width + 1)
    negative = scaled <= -1
    if standout or not negative:
        return digits.rjust(width) if len(digits) <= width else "*" * width, negative
    if len(digits) < width:
        return f"-{digits}".rjust(width), False
    if len(digits) == width <= 3:
        return digits.translate(_NEGATIVE_DIGITS), False
    return "X" * width, False
