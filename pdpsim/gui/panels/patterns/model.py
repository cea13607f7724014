"""The pattern table's contents. Only the rows on view are ever put through the network."""

import math
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import ROOT, Index, Role, tooltip
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.model.values import exact
from pdpsim.programs.base.run import Results
from pdpsim.simulation.snapshot import Snapshot

Group = Literal["pattern", "inputs", "targets", "outputs", "error", "hidden"]
EDITABLE: tuple[Group, ...] = ("pattern", "inputs", "targets")
GROUP_GAP = 8
_PAGE = 16


class Column(NamedTuple):
    group: Group
    rank: int
    """Its place within its group."""
    unit: int | None = None

    @property
    def gap(self) -> int:
        """The pixels that part it from the group before."""
        return GROUP_GAP if self.rank == 0 and self.group != "pattern" else 0


def _shape(snapshot: Snapshot) -> object:
    """All that the columns depend on."""
    network, takes_targets = snapshot.network, snapshot.program.takes_targets
    return network.labels, network.hidden, snapshot.patterns.widths, takes_targets


class PatternModel(QAbstractTableModel):
    """The editable columns come first, and are numbered as the `fill` command numbers them."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self.snapshot = controller, controller.snapshot
        self.columns: list[Column] = []
        self._rows = 0
        self._pages: dict[int, tuple[int, Results]] = {}

    def follow(self, snapshot: Snapshot) -> bool:
        """Gives whether the columns have changed."""
        old, network = self.snapshot, snapshot.network
        is_reshaped = not self.columns or _shape(snapshot) != _shape(old)
        count = len(snapshot.patterns)
        if is_reshaped:
            self.beginResetModel()
        elif count > self._rows:
            self.beginInsertRows(ROOT, self._rows, count - 1)
        elif count < self._rows:
            self.beginRemoveRows(ROOT, count, self._rows - 1)
        change, self._rows = count - self._rows, count
        self.snapshot, self._pages = snapshot, {}
        if is_reshaped:
            groups: dict[Group, range | list[None]] = {
                "pattern": [None],
                "inputs": range(network.n_inputs),
                "targets": network.outputs if snapshot.patterns.has_targets else [],
                "outputs": network.outputs,
                "error": [None] * snapshot.program.takes_targets,
                "hidden": network.hidden,
            }
            self.columns = [
                Column(g, k, u) for g, units in groups.items() for k, u in enumerate(units)
            ]
            self.endResetModel()
        elif change:
            (self.endInsertRows if change > 0 else self.endRemoveRows)()
        return is_reshaped

    def value(self, row: int, column: int) -> float:
        """NaN for the name, and for results that cannot be had yet."""
        group, rank, unit = self.columns[column]
        patterns = self.snapshot.patterns
        if group in ("inputs", "targets"):
            return float((patterns.inputs if group == "inputs" else patterns.targets)[row, rank])
        if group == "pattern" or not self.snapshot.compiled:
            return math.nan
        first, results = self._page(row)
        return float(
            results.pss[row - first] if unit is None else results.activations[row - first, unit]
        )

    def _page(self, row: int) -> tuple[int, Results]:
        run, page = self.snapshot.run, row // _PAGE
        if page not in self._pages:
            first, stop = page * _PAGE, min((page + 1) * _PAGE, self._rows)
            self._pages[page] = first, run.evaluate(np.arange(first, stop))
        return self._pages[page]

    def text(self, row: int, column: int) -> str:
        if column == 0:
            return self.snapshot.patterns.names[row]
        value = self.value(row, column)
        return "" if math.isnan(value) else exact(value)

    def heading(self, column: int) -> str:
        group, _, unit = self.columns[column]
        plain = "pss" if group == "error" else "name"
        return plain if unit is None else self.snapshot.network.labels[unit]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        text = f"{self.columns[section].group}: {self.heading(section)}"
        if role == Role.ToolTipRole:
            is_error = self.columns[section].group == "error"
            return tooltip(self.snapshot.run.program.variables["pss"].meaning if is_error else text)
        return text if role in (Role.DisplayRole, Role.AccessibleTextRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.ToolTipRole:
            held_out = self.snapshot.patterns.held_out[index.row()]
            note = "\nHeld out: tested, but never trained on." if held_out else ""
            return tooltip(self.text(index.row(), index.column()) + note)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_edit = index.isValid() and self.columns[index.column()].group in EDITABLE
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if can_edit else Qt.ItemFlag(0))

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        text, row = str(value).strip(), index.row()
        if text and text != self.text(row, index.column()):
            group = self.columns[index.column()].group
            patterns = self._controller.snapshot.patterns
            if group == "pattern":
                self._controller.send(commands.rename_pattern(patterns, row, text))
            else:
                fill = commands.fill(row, index.column(), 1, [typed_number(text)])
                self._controller.send(commands.together([fill, commands.view(patterns, row)]))
        return True
