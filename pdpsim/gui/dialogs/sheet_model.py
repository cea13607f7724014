"""A spreadsheet's first rows, as its preview shows them."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from pdpsim.figures.theme import Theme
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import SAMPLE_ROWS, Sheet
from pdpsim.gui.widgets.basics import Index, Role


class SheetModel(QAbstractTableModel):
    """The first rows, tinted by what each column is for."""

    def __init__(self, sheet: Sheet, choices: Choices, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet, self.choices, self._theme = sheet, choices, theme

    def choose(self, choices: Choices) -> None:
        self.choices, last = choices, self.columnCount() - 1
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, last))

    def rowCount(self, parent: Index | None = None) -> int:
        return min(len(self.sheet.lines), SAMPLE_ROWS)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, theme = self.sheet.columns[index.column()], self._theme
        use = self.choices.use_of(index.column())
        if role == Role.DisplayRole:
            return column.sample[index.row()]
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole and use == "left out":
            return QColor(theme.muted)
        if role == Role.BackgroundRole and use in ("input", "target"):
            tint = QColor(theme.negative if use == "input" else theme.positive)
            tint.setAlphaF(0.16)
            return tint
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.sheet.lines[section]
        use = self.choices.use_of(section)
        classes = section in self.choices.classes and use in ("input", "target")
        return f"{self.sheet.heading(section)}\n{use.upper()}{' classes' if classes else ''}"
