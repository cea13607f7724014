"""The weights as a plain table, which a screen reader can read and the keyboard can edit."""

import math
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QTableView

from pdpsim.analysis.tables import weights_table
from pdpsim.figures.parts import Part, cut_weights
from pdpsim.figures.weights import Viewport, whole_matrix
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets import part_edits
from pdpsim.gui.widgets.basics import ROOT, Index, Role, pop_up, with_properties
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.simulation.snapshot import Snapshot


class WeightModel(QAbstractTableModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._snapshot = controller, controller.snapshot
        self._whole = Viewport(range(0), range(0))
        self._is_cut = cut_weights(self._snapshot.run)

    def follow(self, snapshot: Snapshot) -> None:
        whole = whole_matrix(snapshot.network)
        is_reshaped = (
            whole != self._whole
            or snapshot.network.labels != self._snapshot.network.labels
            or snapshot.program is not self._snapshot.program
        )
        if is_reshaped:
            self.beginResetModel()
        self._snapshot, self._whole = snapshot, whole
        self._is_cut = cut_weights(snapshot.run)
        if is_reshaped:
            self.endResetModel()

    def part(self, index: Index) -> Part:
        unit, senders = self._whole.rows[index.row()], self._whole.columns
        return (
            Part("weight", unit, index.column())
            if index.column() in senders
            else Part("bias", unit)
        )

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._whole.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._whole.columns) + self._snapshot.program.has_biases

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        labels = self._snapshot.network.labels
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"to {labels[self._whole.rows[section]]}"
        return f"from {labels[section]}" if section in self._whole.columns else "bias"

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (
            Role.DisplayRole,
            Role.EditRole,
            Role.AccessibleTextRole,
            Role.BackgroundRole,
        ):
            return None
        run, part = self._snapshot.run, self.part(index)
        value, place = part.value(run), part.place(run.network)
        is_fixed = place is not None and not run.network.learns[place]
        if role == Role.BackgroundRole:
            return QColor(self._controller.theme.fixed) if is_fixed else None
        text = "" if math.isnan(value) else f"{value:.4f}"
        if place is not None and self._is_cut[place] and role != Role.EditRole:
            text, is_fixed = "cut", False
        if role == Role.AccessibleTextRole:
            return f"{part.name(run)}: {text or 'no connection'}{', fixed' * is_fixed}"
        return text

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if str(value).strip() not in ("", self.data(index, Role.EditRole)):
            number = part_edits.typed_number(str(value))
            command = part_edits.set_command(self._controller, self.part(index), number)
            self._controller.send(command, gesture=object())
        return True


class WeightTablePanel(Panel):
    id = "weight-table"
    title = "Weight table"
    corner = "top left"
    needs_kernel = False
    seconds_between = 0.25

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = WeightModel(controller)
        self.table = with_properties(QTableView(), accessibleName="Weights", tabKeyNavigation=False)
        self.table.setModel(self.model)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.selectionModel().currentChanged.connect(self._select)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._menu)
        self.column.addWidget(self.table)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.has_weights

    def refresh(self, snapshot: Snapshot) -> None:
        self.model.follow(snapshot)
        theme, longest = self.controller.theme, max(snapshot.network.labels, key=len, default="")
        needed = round(theme.width_of(f"from {longest}")) + theme.em
        width = min(max(needed, 6 * theme.em), 12 * theme.em)
        self.table.horizontalHeader().setDefaultSectionSize(width)
        # Not dataChanged, which would overwrite a number as it is being typed.
        self.table.viewport().update()

    def export_actions(self) -> list[QAction]:
        make = partial(weights_table, self.controller.snapshot)
        return table_actions(self, self.controller, "weights", make, table_id="weights")

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self.controller.select(self.model.part(index))

    def _menu(self, where: QPoint) -> None:
        part = self.controller.selected
        edits = part_edits.part_actions(self, self.controller, part) if part else []
        pop_up(self, self.table.viewport().mapToGlobal(where), edits, self.export_actions())
