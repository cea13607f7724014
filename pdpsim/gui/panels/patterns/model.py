"""The pattern table's contents. Only the rows on view are ever put through the network."""

import math

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from pdpsim.analysis.confusion import TIE, classes_of
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.patterns.columns import (
    ENVIRONMENT,
    Column,
    columns_of,
    given_values,
    result_values,
    standing,
    texts_in,
)
from pdpsim.gui.panels.patterns.environment import cell_command
from pdpsim.gui.panels.patterns.order import Order
from pdpsim.gui.widgets.basics import ROOT, Index, Role, tooltip
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.model.own_units import OwnUnits
from pdpsim.model.values import exact
from pdpsim.programs.base.run import Results
from pdpsim.simulation.snapshot import Snapshot

_PAGE = 16
_MEANINGS = {
    "frequency": "How often the pattern comes in an epoch.",
    "starts": "Marks the first pattern of each sequence. Double-click a cell to change it.",
}
_STANDINGS = {
    "": "",
    "test": "\nHeld out: tested, but never trained on.",
    "resting": "\nResting: tested, but not trained on in this stage.",
}


def _title(column: Column) -> str:
    return f"{column.group}: {column.heading}"


def basis_of_columns(snapshot: Snapshot) -> object:
    """All that the columns depend on."""
    return snapshot.network, snapshot.patterns, snapshot.program, snapshot.run.settings


class PatternModel(QAbstractTableModel):
    """A `line` is a row of the table, and a `row` is one of the pattern set."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self.snapshot = controller, controller.snapshot
        self.order = Order(controller)
        self.columns: list[Column] = []
        self.classes: tuple[str, ...] = ()
        self.scales = OwnUnits.of(self.snapshot.network)
        self._lines = 0
        self._pages: dict[int, Results] = {}
        self._values: dict[tuple[int, int], list[float]] = {}

    def follow(self, snapshot: Snapshot) -> bool:
        """Gives whether the columns have changed."""
        columns = self.columns
        if not columns or basis_of_columns(snapshot) != basis_of_columns(self.snapshot):
            columns, self.classes = columns_of(snapshot.run), classes_of(snapshot.run)
            self.scales = OwnUnits.of(snapshot.network)
        if is_reshaped := columns != self.columns:
            self.beginResetModel()
        self.order.follow(snapshot, columns)
        self.snapshot, self.columns, self._pages, self._values = snapshot, columns, {}, {}
        count = len(self.order.rows)
        if is_reshaped:
            self._lines = count
            self.endResetModel()
        elif count > self._lines:
            self.beginInsertRows(ROOT, self._lines, count - 1)
            self._lines = count
            self.endInsertRows()
        elif count < self._lines:
            self.beginRemoveRows(ROOT, count, self._lines - 1)
            self._lines = count
            self.endRemoveRows()
        return is_reshaped

    def row(self, line: int) -> int:
        """Past the end of the table come the rows that new patterns would get."""
        rows = self.order.rows
        return (
            int(rows[line]) if line < len(rows) else len(self.snapshot.patterns) + line - len(rows)
        )

    def line(self, row: int) -> int | None:
        lines = np.flatnonzero(self.order.rows == row)
        return int(lines[0]) if len(lines) else None

    def activation(self, line: int, column: int) -> float:
        """NaN for a name or a label, and for results that cannot be had yet."""
        about, (page, place) = self.columns[column], divmod(line, _PAGE)
        is_early = about.is_result and not self.snapshot.compiled
        if is_early or about.group in ("pattern", "label") or line >= len(self.order.rows):
            return math.nan
        if (page, column) not in self._values:
            run, rows = self.snapshot.run, self.order.rows[page * _PAGE :][:_PAGE]
            if about.is_result and page not in self._pages:
                self._pages[page] = run.evaluate(rows)
            self._values[page, column] = (
                result_values(about, run, self._pages[page])
                if about.is_result
                else given_values(about, run, rows)
            ).tolist()
        return float(self._values[page, column][place])

    def value(self, line: int, column: int) -> float:
        """In its column's own units."""
        unit, activation = self.columns[column].unit, self.activation(line, column)
        return activation if unit is None else self.scales.number(unit, activation)

    def text(self, line: int, column: int) -> str:
        about = self.columns[column]
        if about.group in ("pattern", "label") and line < len(self.order.rows):
            return str(texts_in(about, self.snapshot.patterns)[self.row(line)])
        if math.isnan(value := self.value(line, column)):
            return ""
        if about.group == "class":
            return (*self.classes, TIE if about.is_result else "")[int(value)]
        return exact(value)

    def _meaning(self, column: Column) -> str:
        run = self.snapshot.run
        if column.group == "error":
            return run.program.variables["pss"].meaning
        if column.group == "right":
            return str(run.judge)
        return _MEANINGS[column.heading] if column.group == "epoch" else _title(column)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._lines

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return tooltip(
                f"{self._meaning(column)}\nClick to sort. Ctrl+click selects the column."
            )
        return _title(column) if role in (Role.DisplayRole, Role.AccessibleTextRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.ToolTipRole:
            note = _STANDINGS[standing(self.snapshot.patterns, self.row(index.row()))]
            return tooltip(self.text(index.row(), index.column()) + note)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_edit = index.isValid() and self.columns[index.column()].is_typed_in
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if can_edit else Qt.ItemFlag(0))

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        text, row = str(value).strip(), self.row(index.row())
        column, patterns = self.columns[index.column()], self._controller.snapshot.patterns
        if (text or column.group == "label") and text != self.text(index.row(), index.column()):
            if column.group in ENVIRONMENT:
                if row >= len(patterns):  # It was removed during the typing.
                    return False
                self._controller.send(cell_command(patterns, column, [row], text))
            elif column.group == "pattern":
                self._controller.send(commands.rename_pattern(patterns, row, text))
            else:
                fill = commands.fill(row, index.column(), 1, [typed_number(text)])
                self._controller.send(commands.together([fill, commands.view(patterns, row)]))
        return True
