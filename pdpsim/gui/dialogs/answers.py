"""The network's answers to a table of new rows."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from pdpsim.commands import Shell
from pdpsim.figures.theme import Theme
from pdpsim.formats.sheet import read_sheet
from pdpsim.formats.table import write_table
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import Index, Role, plain_label, with_properties
from pdpsim.gui.widgets.exporting import TABLE_KINDS
from pdpsim.gui.widgets.prompts import choose_save_path
from pdpsim.model.parameters import spelled
from pdpsim.model.steps import Steps
from pdpsim.simulation.predicting import Predictions, predicting


def open_answers(controller: Controller, parent: QWidget, path: Path) -> None:
    found: list[Predictions] = []

    def answer(shell: Shell) -> Steps[None]:
        found.append((yield from predicting(shell.simulation.need_network(), read_sheet(path))))

    controller.stop()
    controller.submit(answer, lambda: AnswersDialog(parent, controller, path, found[0]).open())


class AnswersModel(QAbstractTableModel):
    """The answers come first, so that a wide table does not push them out of sight."""

    def __init__(self, found: Predictions, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._found, self._theme = found, theme
        self._order = sorted(range(len(found.header)), key=lambda k: not self._is_answer(k))

    def _is_answer(self, k: int) -> bool:
        return self._found.header[k].partition(" ")[0] == "predicted" or self._is_tick(k)

    def _is_tick(self, k: int) -> bool:
        return self._found.header[k:] == ["right"]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._found.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._order)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        k = self._order[index.column()]
        if role == Role.DisplayRole:
            text = spelled(self._found.rows[index.row()][k])
            return {"1": "✓", "0": "✗"}.get(text, text) if self._is_tick(k) else text
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole and self._is_answer(k):
            tint = QColor(self._theme.positive)
            tint.setAlphaF(0.16)
            return tint
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        is_row = orientation == Qt.Orientation.Vertical
        return section + 1 if is_row else self._found.header[self._order[section]]


class AnswersDialog(QDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, path: Path, found: Predictions
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Answers for {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._path, self._found, em = controller, path, found, controller.theme.em
        self.summary = plain_label(found.summary, wrap=True)
        self.table = with_properties(QTableView(), wordWrap=False, tabKeyNavigation=False)
        self.table.setAccessibleName("The rows and their answers")
        self.table.setModel(AnswersModel(found, controller.theme, self))
        self.table.verticalHeader().setDefaultSectionSize(round(1.7 * em))
        if len(found.header) <= 20:  # Measuring hundreds of columns would hold the window up.
            self.table.horizontalHeader().setResizeContentsPrecision(30)
            self.table.resizeColumnsToContents()
            self.table.horizontalHeader().setStretchLastSection(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        export = buttons.addButton("&Save answers…", QDialogButtonBox.ButtonRole.ActionRole)
        suggestion = path.with_name(f"{path.stem}-answers")
        export.clicked.connect(
            lambda: choose_save_path(self, "Save answers", suggestion, TABLE_KINDS, self.save)
        )
        layout = QVBoxLayout(self)
        for widget in self.summary, self.table, buttons:
            layout.addWidget(widget)
        self.resize(min(62 * em, parent.width()), min(32 * em, parent.height()))

    def save(self, path: Path) -> None:
        controller, (header, rows, _) = self._controller, self._found
        controller.echo(commands.predict(self._path, path))
        controller.call(
            lambda shell: write_table(path, header, rows),
            lambda _: controller.tell("done", f"Saved {path.name}."),
        )
        self.accept()
