"""Editing and supplying a table of internal representations."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.formats import files
from pdpsim.formats.cells import cell_text, delimiter_of, rows_of
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.patterns import number_table
from pdpsim.model.values import Key, to_pattern_value
from pdpsim.programs.base.program import KEEP_TABLE, Representations
from pdpsim.programs.base.run import Run
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document


def table_of(run: Run) -> Representations:
    if (found := run.table) is None:
        raise PdpError("only CHIR, in the paper's variant, has a table of representations")
    return found


def to_state(value: str | float) -> int:
    number = to_pattern_value(value, "a state: 1 for on, and 0 or -1 for off")
    if number not in (-1, 0, 1):
        raise PdpError(f"a state is 1 for on, and 0 or -1 for off, not {number:g}")
    return 1 if number > 0 else -1


def set_representation(document: Document, pattern: Key, unit: Key, state: str | float) -> Document:
    """Change one entry of the table."""
    run = document.need_patterns().copy()
    found, row, number = table_of(run), run.patterns.row(pattern), run.network.unit(unit)
    if number not in run.network.hidden:
        raise PdpError(f"the table holds hidden units, and {run.network.labels[number]} is not")
    cell = row, number - run.network.hidden.start
    found.entries[cell], found.flipped[cell] = to_state(state), False
    return document.edited("edit the table", run).saying(found.warning)


def supply_representations(document: Document, table: ArrayLike) -> Document:
    """Give a whole table, and keep it: training is then the perceptron rule learning it."""
    shape, states = table_of(document.need_patterns()).entries.shape, number_table(table, "states")
    if states.shape != shape:
        raise PdpError(
            f"the table needs {counted(shape[0], 'row')} of {counted(shape[1], 'state')}, for "
            f"the patterns and the hidden units, not {len(states):,} of {states.shape[1]:,}"
        )
    for value in np.unique(states):
        to_state(value)
    run = changes.with_parameter(document.run, document.parameter(KEEP_TABLE), True)
    found = table_of(run)
    found.entries[:], found.flipped[:] = np.where(states > 0, 1, -1), False
    run.restart_search()
    return document.edited("supply a table", run)


def load_representations(document: Document, file: str | Path) -> Document:
    """Supply a table from text or CSV, as `read_representations` takes it."""
    table_of(document.need_patterns())
    path = files.existing(file)
    with blame(path):
        states = read_representations(document.run, files.read_text(path), path)
        return supply_representations(document, states)


def read_representations(run: Run, text: str, file: Path | None = None) -> list[list[int]]:
    """A line for each pattern, in order. It may start with the name; headings may come first."""
    lines, table = text.splitlines(), list[list[int]]()
    hidden, names = list(run.network.hidden_labels), run.patterns.names
    for line, raw in rows_of(lines, delimiter_of(lines)):
        cells = [cell_text(cell) for cell in raw]
        if not table and cells[-len(hidden) :] == hidden:
            continue
        with blame(file, line):
            if len(cells) == len(hidden) + 1 and len(table) < len(names):
                name, expected = cells.pop(0), names[len(table)]
                if name != expected:
                    raise PdpError(f"expected the row of {quoted(expected)}, found {quoted(name)}")
            table.append(_states(cells, len(hidden)))
    return table


def _states(cells: Iterable[str], count: int) -> list[int]:
    states = [to_state(cell) for cell in cells]
    if len(states) != count:
        raise PdpError(f"expected {counted(count, 'state')} in each row, found {len(states):,}")
    return states
