"""Editing and supplying a rule's table of internal representations."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.formats.cells import cell_text, delimiter_of, rows_of
from pdpsim.formats.files import existing, read_text
from pdpsim.model.arrays import Array
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.patterns import number_table
from pdpsim.model.values import Key, to_pattern_value
from pdpsim.simulation import changes
from pdpsim.simulation.base import Base
from pdpsim.simulation.run import Run
from pdpsim.simulation.variables import variables_of


def has_table(run: Run) -> bool:
    is_kept = "table" in run.rule.per_pattern and run.settings.get("variant") == "paper"
    return is_kept and run.network.n_hidden > 0


def need_table(run: Run) -> Run:
    if not has_table(run):
        raise PdpError("only CHIR, in the paper's variant, has a table of representations")
    return run


def stage_of(run: Run) -> str:
    """The stage that is under way, or that comes next."""
    return str(variables_of(run.rule)["stage"].view(run)[0])


def to_state(value: str | float) -> int:
    number = to_pattern_value(value, "a state: 1 for on, and 0 or -1 for off")
    if number not in (-1, 0, 1):
        raise PdpError(f"a state is 1 for on, and 0 or -1 for off, not {number:g}")
    return 1 if number > 0 else -1


class Representations(Base):
    @property
    def representations(self) -> Array:
        """A copy of the table: +1 or -1 for each pattern and each hidden unit."""
        return np.array(self.need_table().own.table)

    def need_table(self) -> Run:
        return need_table(self.need_patterns())

    def set_representation(self, pattern: Key, unit: Key, state: str | float) -> None:
        """Change one entry of the table."""
        run = self.need_table().copy()
        row, number = run.patterns.row(pattern), run.network.unit(unit)
        if number not in run.network.hidden:
            raise PdpError(f"the table holds hidden units, and {run.network.labels[number]} is not")
        cell = row, number - run.network.n_inputs
        run.own.table[cell], run.own.flipped[cell] = to_state(state), False
        self._commit("edit the table", run)
        if stage_of(run) == "SETINREP" and not run.settings["keeptable"]:
            self.remarks.append(
                "The stage is SETINREP, which will write over the table. To keep yours, "
                "switch on Keep my table (set mode keeptable 1)."
            )

    def supply_representations(self, table: ArrayLike) -> None:
        """Give a whole table, and keep it: training is then the perceptron rule learning it."""
        run, states = self.need_table(), number_table(table, "states")
        if states.shape != (shape := run.own.table.shape):
            raise PdpError(
                f"the table needs {counted(shape[0], 'row')} of {counted(shape[1], 'state')}, for "
                f"the patterns and the hidden units, not {len(states):,} of {states.shape[1]:,}"
            )
        for value in np.unique(states):
            to_state(value)
        run = changes.with_parameter(run, self.parameter("keeptable"), True)
        run.own.table[:], run.own.flipped[:] = np.where(states > 0, 1, -1), False
        run.restart_search()
        self._commit("supply a table", run)

    def load_representations(self, file: str | Path) -> None:
        """Supply a table from text or CSV, as `read_representations` takes it."""
        self.need_table()
        path = existing(file)
        with blame(path):
            self.supply_representations(read_representations(self.run, read_text(path), path))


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
