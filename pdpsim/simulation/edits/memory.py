"""A memory of individuals, built from a table of their properties."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from pdpsim.formats import files
from pdpsim.formats.sheet import MISSING, NAME_TITLES, Column, Sheet, read_sheet
from pdpsim.model import wiring
from pdpsim.model.encoding import folded
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.groups import Group
from pdpsim.model.network import ABSENT, Status
from pdpsim.model.values import exact, listing, to_name
from pdpsim.programs import PROGRAMS
from pdpsim.simulation.changes import with_settings
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.starting import no_patterns, started, with_new_network

INSTANCES = "instances"
INPUT_STRENGTH = 0.4
"""The usual estr of 0.1 leaves a name too weak to recall much."""


def build_memory(document: Document, table: str | Path | Sheet) -> Document:
    """A pool for each column of a table, and a hidden instance unit for each row.

    Units in a pool inhibit each other. An instance and its properties excite each other.
    """
    sheet = table if isinstance(table, Sheet) else read_sheet(files.existing(table), header=True)
    with blame(sheet.source):
        columns = _columns(sheet)
        pools = {
            title: list(dict.fromkeys(filter(None, cells))) for title, cells in columns.items()
        }
        network = wiring.interconnected([len(values) for values in pools.values()])
    units = [(title, value) for title, values in pools.items() for value in values]
    numbers, weights = {unit: k for k, unit in enumerate(units)}, np.zeros((len(units),) * 2)
    for span in network.spans.values():
        weights[np.ix_(span, span)] = np.eye(len(span)) - 1
    for title, cells in list(columns.items())[:-1]:
        for cell, instance in zip(cells, columns[INSTANCES], strict=True):
            if cell:
                ends = numbers[title, cell], numbers[INSTANCES, instance]
                weights[ends] = weights[ends[::-1]] = 1
    values = np.append(weights, np.zeros(len(units)))
    network.letter[values == 0], network.status[values == 0] = ABSENT, Status.FIXED
    groups = tuple(Group(title, len(pool), takes_input=True) for title, pool in pools.items())
    network = replace(network, groups=groups, names=_names(units))

    program = next(p for p in (document.program, *PROGRAMS.values()) if p.builds_memories)
    run = started(document, program, network, no_patterns(program, network))
    if run.settings["estr"] == program.defaults()["estr"]:
        run = with_settings(run, {**run.settings, "estr": INPUT_STRENGTH})
    run.weights[:] = values
    new = with_new_network(
        document, "build memory", run, is_rule_chosen=True, title=sheet.source.stem, template=None
    )
    count = counted(len(pools[INSTANCES]), "individual")
    return new.saying(f"Built a memory of {count}, with the pools {listing(list(pools))}.")


def _columns(sheet: Sheet) -> dict[str, list[str]]:
    """Each pool's cells, with the names first and the instances last. Unknown ones are empty."""
    columns: dict[str, list[str]] = {}
    ordered = sorted(sheet.columns, key=lambda column: column.title.lower() not in NAME_TITLES)
    for k, column in enumerate(ordered):
        title = to_name(column.title)
        title = title if title and not title.isdecimal() else f"column {title or k + 1}"
        if title.casefold() in (taken.casefold() for taken in (*columns, INSTANCES)):
            raise PdpError(f"there is already a pool called {quoted(title)}: rename that column")
        cells = _properties(column) if k else column.cells()
        if any(cells) or not k:
            columns[title] = cells
    if len(columns) < 2:
        raise PdpError("expected a column of names, then a column for each kind of property")
    names, seen = next(iter(columns.values())), set()
    for name, line in zip(names, sheet.lines, strict=True):
        if not name or name.casefold() in seen:
            found = f"{quoted(name)} again" if name else "none"
            raise PdpError(
                f"expected a name of its own for each row, found {found}", sheet.source, int(line)
            )
        seen.add(name.casefold())
    return columns | {INSTANCES: [f"_{name}" for name in names]}


def _properties(column: Column) -> list[str]:
    """Each in one spelling: `Dog.` is `dog`, and 4.0 is 4. Unknown ones are empty."""
    cells = ["" if cell.lower() in MISSING else cell for cell in column.cells()]
    # Not yes and no, which a column of numbers would take for 1 and 0.
    numbers = np.where([cell.isalpha() for cell in cells], np.nan, column.numbers).tolist()
    keys = [folded(cell) if math.isnan(x) else x for cell, x in zip(cells, numbers, strict=True)]
    spellings: dict[str | float, str] = {}
    for key, cell in zip(keys, cells, strict=True):
        is_figure = isinstance(key, float) and "%" not in cell
        if cell:
            spellings.setdefault(key, exact(float(key)) if is_figure else cell)
    return [cell and spellings[key] for key, cell in zip(keys, cells, strict=True)]


def _names(units: list[tuple[str, str]]) -> tuple[str, ...]:
    """A value that two pools share, or that could be a unit's number, takes its pool's name too."""
    uses = Counter(value.casefold() for _, value in units)
    return tuple(
        f"{title}:{value}" if uses[value.casefold()] > 1 or value.isdecimal() else value
        for title, value in units
    )
