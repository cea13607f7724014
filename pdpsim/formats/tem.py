"""Template files (.tem) and the looks (.loo) that they name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from pdpsim.formats.files import read_text
from pdpsim.formats.words import Words
from pdpsim.model.errors import PdpError, counted, quoted
from pdpsim.model.template import FIRST_ROW, MAX_SIDE, RANGES, Item, Kind, LookCell, Template
from pdpsim.model.values import full_name, to_integer

_KINDS: tuple[Kind, ...] = get_args(Kind)


def read_template(path: Path, variables: Sequence[str]) -> Template:
    """`variables` are the names that an item may show."""
    lines = read_text(path).split("\n")
    template, used_lines = _read_layout(lines, path)
    places = [
        (FIRST_ROW + row, column)
        for row, text in enumerate(template.background)
        for column, character in enumerate(text)
        if character == "$"
    ]
    words = Words(lines[used_lines:], path, first_line=used_lines + 1)
    with words.blamed():
        items = tuple(_read_items(words, places, variables, path.parent))
    if not items and not template.background:
        raise PdpError("expected a layout or display items, but the file is empty", path, 1)
    background = tuple(text.replace("$", " ").rstrip() for text in template.background)
    return replace(template, background=background, items=items)


def _read_layout(lines: list[str], path: Path) -> tuple[Template, int]:
    """The template without its items, and how many lines that took."""
    template, words = Template(path.name), Words(lines, path)
    with words.blamed():
        if not words.accept("define:"):
            return template, 0
        if not words.accept("layout"):
            raise PdpError("expected 'layout' after 'define:'")
        if words.more_on_line:
            rows = words.integer("the screen's rows", 1, MAX_SIDE)
            columns = words.integer("the screen's columns", 1, MAX_SIDE)
            template = replace(template, rows=rows, columns=columns)
    for end in range(words.line, min(len(lines), words.line + MAX_SIDE)):
        if lines[end].startswith("end") or lines[end].strip().lower() == "end":
            background = tuple(text.expandtabs()[:MAX_SIDE] for text in lines[words.line : end])
            return replace(template, background=background), end + 1
    raise PdpError("expected a line that starts with 'end' to close the layout", path, words.line)


def _read_items(
    words: Words, places: list[tuple[int, int]], variables: Sequence[str], folder: Path
) -> Iterator[Item]:
    place = -1
    while words.peek() is not None:
        name, line = words.take("an item's name"), words.line
        kind = full_name(words.take("an item's type"), _KINDS, "an item's type")
        level = words.integer("a display level")
        if words.accept("$"):
            place = place + 1 if words.accept("n") else words.integer("a place's number or n")
            if place >= len(places):
                marked = counted(len(places), "place")
                raise PdpError(f"there is no place {place}: the layout marks {marked} with $")
            row, column = places[place]
        else:
            row = words.integer("a row or $", 0, MAX_SIDE)
            column = words.integer("a column", 0, MAX_SIDE)
        item = Item(name, kind, 0 if kind == "label" else level, row, column, line=line)
        yield _read_details(item, words, variables, folder)


def _read_details(item: Item, words: Words, variables: Sequence[str], folder: Path) -> Item:
    kind = item.kind
    if kind != "label":
        variable = full_name(words.take("a variable"), variables, "a variable")
        item = replace(item, variable=variable)
    if kind not in ("variable", "floatvar", "look"):
        item = replace(
            item, vertical=full_name(words.take("h or v"), ("h", "v"), "a direction") == "v"
        )
    item = replace(item, digits=words.integer("a width", -MAX_SIDE, MAX_SIDE))
    if not kind.startswith("label"):
        item = replace(item, scale=words.number("a scale"))
    if kind in ("look", "label_look"):
        spacing = words.integer("a spacing", 0, MAX_SIDE)
        look = _read_look(words.file_in(folder, "a look file"))
        return replace(item, spacing=spacing, look=look)
    pairs = RANGES.get(kind, 0)
    ranges = [(words.integer("a first index"), words.integer("a count")) for _ in range(pairs)]
    return replace(item, ranges=tuple(ranges))


def _read_look(path: Path) -> tuple[LookCell, ...]:
    words, cells = Words(read_text(path).split("\n"), path), []
    with words.blamed():
        rows = words.integer("the look's rows", 1, MAX_SIDE)
        columns = words.integer("the look's columns", 1, MAX_SIDE)
        for position in range(rows * columns):
            word = words.take(f"{rows * columns} cells")
            if word != ".":
                what = "a dot, an index or row,column"
                index = tuple(to_integer(part, what) for part in word.split(",", 1))
                cells.append(LookCell(*divmod(position, columns), index))
        if extra := words.peek():
            raise PdpError(
                f"expected only {rows * columns} cells, found {quoted(extra)} after them"
            )
    return tuple(cells)
