"""CHIR's table of internal representations, to watch and to edit."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QGuiApplication,
    QKeySequence,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from pdpsim.analysis.hidden.representations import TableState, comparing_table
from pdpsim.analysis.tables import representations_table
from pdpsim.figures.figure import draw_text
from pdpsim.figures.ticks import paint_verdict
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.insight.background import BackgroundPanel
from pdpsim.gui.widgets.basics import (
    ROOT,
    Index,
    Role,
    action,
    plain_label,
    pop_up,
    tooltip,
    with_properties,
)
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.prompts import choose_files
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.simulation.edits.table import read_representations
from pdpsim.simulation.snapshot import Snapshot

_TYPE = 0.88
"""The size of its type, in em, as in the table of patterns."""
_LEAST_KEY_EM = 10
VERDICTS = {
    "row": "Whether the outputs are right when they are fed this row of the table.",
    "network": "Whether the whole network gets this pattern right.",
}


class Entry(NamedTuple):
    state: int
    is_flipped: bool
    disagrees: bool


class RepresentationsModel(QAbstractTableModel):
    """A column for each hidden unit, and then the verdicts."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.state: TableState | None = None

    def follow(self, state: TableState | None) -> None:
        if state and self.state and state.actual.shape == self.state.actual.shape:
            self.state = state
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.width + 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.width)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
        else:
            self.beginResetModel()
            self.state = state
            self.endResetModel()

    @property
    def width(self) -> int:
        return self.state.run.network.n_hidden if self.state else 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.state.actual) if self.state else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.width + len(VERDICTS) if self.state else 0

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if self.state is None or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        run, is_tip = self.state.run, role == Role.ToolTipRole
        if orientation == Qt.Orientation.Vertical:
            text = ("▸ " if section == run.pattern else "   ") + run.patterns.names[section]
        elif section < self.width:
            text = run.network.hidden_labels[section]
        else:
            text = list(VERDICTS.items())[section - self.width][is_tip]
        return tooltip(text) if is_tip else text

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        state, cell = self.state, (index.row(), index.column())
        if state is None or role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        shown: dict[int, object]
        if cell[1] >= self.width:
            works = (state.row_works, state.network_works)[cell[1] - self.width][cell[0]]
            shown = {
                Role.AccessibleTextRole: "right" if works else "wrong",
                Role.ToolTipRole: "right" if works else "wrong",
                Role.UserRole: bool(works),
            }
            return shown.get(role)
        entry, is_flipped = int(state.entries[cell]), bool(state.flipped[cell])
        disagrees, text = bool(entry != state.actual[cell]), "+" if entry > 0 else "−"
        words = f"{text}1{', flipped by INREP' * is_flipped}{', the network disagrees' * disagrees}"
        shown = {
            Role.DisplayRole: text,
            Role.AccessibleTextRole: words,
            Role.ToolTipRole: words,
            Role.UserRole: Entry(entry, is_flipped, disagrees),
        }
        return shown.get(role)


class CellPainter(QStyledItemDelegate):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, shown = self._controller.theme, index.data(Role.UserRole)
        box = QRectF(option.rect).adjusted(0, 0, -1, -1)
        painter.save()
        if isinstance(shown, bool):
            paint_verdict(painter, box, shown, theme)
        else:
            background, ink = theme.shade_and_ink(shown.state * (0.9 if shown.is_flipped else 0.25))
            painter.fillRect(box, background)
            painter.setFont(theme.font(_TYPE, bold=shown.is_flipped))
            draw_text(painter, box, index.data(), ink)
            if shown.disagrees:
                painter.setPen(QPen(QColor(theme.ink), 1.5))
                painter.drawRect(box.adjusted(1, 1, -1, -1))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawRoundedRect(box.adjusted(2, 2, -2, -2), 3, 3)
        painter.restore()


class RepresentationsPanel(BackgroundPanel[TableState]):
    id = "inrep"
    title = "Table"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = RepresentationsModel(controller)
        self.table = with_properties(
            QTableView(), accessibleName="Internal representations", tabKeyNavigation=False
        )
        self.table.setModel(self.model)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setItemDelegate(CellPainter(controller))
        self.table.setShowGrid(False)
        self.table.horizontalHeader().setMinimumSectionSize(10)
        self.table.verticalHeader().setMinimumSectionSize(10)
        self.table.doubleClicked.connect(self._flip)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._menu)
        for entry in self._edits():
            self.table.addAction(entry)
        self.setFocusProxy(self.table)
        self.stage = plain_label(role="heading", wrap=True)
        self.keep = QCheckBox("Keep my table")
        self.keep.setToolTip(tooltip("The perceptron rule learns the table as it stands."))
        self.keep.clicked.connect(lambda on: controller.send(commands.keep_table(on)))
        self.tools = [self.keep]
        self.key = plain_label(role="muted", wrap=True)
        self._notes = QWidget()
        notes = QVBoxLayout(self._notes)
        notes.setContentsMargins(0, 0, 0, 0)
        notes.setSpacing(0)
        notes.addWidget(self.stage)
        notes.addWidget(self.key)
        notes.addStretch()
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._box.setContentsMargins(2, 2, 6, 0)
        self._box.addWidget(self.table, 1)
        self._box.addWidget(self._notes)
        self.column.addLayout(self._box)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.run.table is not None

    def question(self, snapshot: Snapshot) -> Steps[TableState]:
        return comparing_table(snapshot.run)

    def show_answer(self, answer: TableState) -> None:
        last = self.model.state
        self.model.follow(answer)
        self.stage.setText(answer.stage)
        self.keep.setChecked(answer.run.settings["keeptable"])
        self._fit()
        if last and self.controller.activity is not Activity.TRAINING:
            if answer.run.presented == last.run.presented + 1:
                self._reveal(answer.run.pattern or 0)
            elif answer.flipped.any() and not last.flipped.any():
                self._reveal(int(answer.flipped.any(axis=1).argmax()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Rows are scarce, so the notes go beside the table, or else are cut short or left out."""
        if (state := self.model.state) is None:
            return
        theme, table, em = self.controller.theme, self.table, self.controller.theme.em
        if table.styleSheet() != (style := f"QHeaderView {{ font-size: {round(_TYPE * em)}px; }}"):
            table.setStyleSheet(style)
        table.verticalHeader().setDefaultSectionSize(round(1.2 * em))
        headings = [*state.run.network.hidden_labels, *VERDICTS]
        widths = [round(max(1.6 * em, theme.width_of(text, _TYPE) + 7)) for text in headings]
        for column, width in enumerate(widths):
            table.setColumnWidth(column, width)
        names = table.verticalHeader().sizeHint().width()
        spare = (
            self.width() - sum(widths) - names - table.verticalScrollBar().sizeHint().width() - 18
        )
        is_beside, ways = spare >= _LEAST_KEY_EM * em, QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if is_beside else ways.BottomToTop)
        self._box.setSpacing(6 * is_beside)
        self._box.setStretchFactor(self.table, self.width() - spare * is_beside)
        self._box.setStretchFactor(self._notes, spare * is_beside)
        flipped, disagree = f"{state.flipped.sum():,}", f"{state.disagrees.sum():,}"
        key = (
            f"\nStrong colour: flipped by INREP ({flipped})\nFramed: the network disagrees "
            f"({disagree})\n\nDouble-click or Space flips an entry."
        )
        short = f"Strong: flipped ({flipped})   Framed: network disagrees ({disagree})"
        self.key.setText(key if is_beside else short)
        table.setAccessibleDescription(short)
        self._notes.setVisible(is_beside or self.height() > 14 * em)

    def _reveal(self, row: int) -> None:
        self.table.scrollTo(self.model.index(row, max(0, self.table.columnAt(0))))

    def show_notice(self, text: str) -> None:
        self.model.follow(None)
        self._notes.show()
        self.stage.setText(text)

    def export_actions(self) -> list[QAction]:
        make = partial(representations_table, self.controller.snapshot)
        load = action(self, "Load table…", self._choose_file)
        return [
            *table_actions(self, self.controller, "representations", make, table_id="inrep"),
            load,
        ]

    def _edits(self) -> list[QAction]:
        edits = [
            action(self, "Flip entry", lambda: self._flip(self.table.currentIndex()), "Space"),
            action(self, "Paste a whole table", self._paste, QKeySequence.StandardKey.Paste),
        ]
        for entry in edits:
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return edits

    def _flip(self, index: QModelIndex) -> None:
        controller, row, column = self.controller, index.row(), index.column()
        run = controller.snapshot.run
        if run.table and 0 <= row < len(run.patterns) and column < run.network.n_hidden:
            unit, state = run.network.hidden[column], -int(run.table.entries[row, column])
            controller.send(commands.edit_table(run.network, run.patterns, row, unit, state))

    def _paste(self) -> None:
        with self.controller.reporting():
            text = QGuiApplication.clipboard().text()
            rows = read_representations(self.controller.snapshot.run, text)
            if not rows:
                raise PdpError("copy a table first, with a row for each pattern")
            self.controller.send(commands.supply_table(rows))

    def _choose_file(self) -> None:
        def load(paths: list[Path]) -> None:
            self.controller.send(commands.load_table(paths[0]))

        choose_files(self, "Load table", self.controller.folder, "Tables (*.csv *.tsv *.txt)", load)

    def _menu(self, where: QPoint) -> None:
        pop_up(self, self.table.viewport().mapToGlobal(where), self._edits(), self.export_actions())
