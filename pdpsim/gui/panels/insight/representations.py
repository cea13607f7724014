"""CHIR's table of internal representations, to watch and to edit."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QTableView, QToolButton, QVBoxLayout

from pdpsim.analysis.hidden.representations import TableState, comparing_table
from pdpsim.analysis.tables import representations_table
from pdpsim.figures.theme import ink_on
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

FLIPPED, DISAGREES = "*", "≠"
VERDICTS = {
    "row": "Whether the outputs are right when they are fed this row of the table.",
    "network": "Whether the whole network gets this pattern right.",
}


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
        state, theme, cell = self.state, self._controller.theme, (index.row(), index.column())
        if state is None or role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        shown: dict[int, object]
        if cell[1] >= self.width:
            works = (state.row_works, state.network_works)[cell[1] - self.width][cell[0]]
            shown = {
                Role.DisplayRole: "right" if works else "wrong",
                Role.ForegroundRole: QColor(theme.muted if works else theme.error),
            }
            return shown.get(role)
        entry, is_flipped = int(state.entries[cell]), bool(state.flipped[cell])
        disagrees, text = bool(entry != state.actual[cell]), "+" if entry > 0 else "−"
        words = f"{text}1{', flipped by INREP' * is_flipped}{', the network disagrees' * disagrees}"
        background = theme.shade(entry * (0.9 if disagrees or is_flipped else 0.25))
        shown = {
            Role.DisplayRole: text + FLIPPED * is_flipped + DISAGREES * disagrees,
            Role.AccessibleTextRole: words,
            Role.ToolTipRole: words,
            Role.BackgroundRole: background,
            Role.ForegroundRole: ink_on(background),
        }
        return shown.get(role)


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
        self.table.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.setWordWrap(False)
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
        self.steps = {
            "stage": self._step_button("Stage", "stage"),
            "sweep": self._step_button("Sweep", "epoch"),
            "pattern": self._step_button("Pattern", "pattern"),
        }
        row = QHBoxLayout()
        row.setSpacing(4)
        for widget in plain_label("Step one", "muted"), *self.steps.values():
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(self.keep)
        self.key = plain_label(role="muted", wrap=True)
        box = QVBoxLayout()
        box.setContentsMargins(8, 5, 8, 3)
        box.setSpacing(3)
        box.addLayout(row)
        box.addWidget(self.stage)
        box.addWidget(self.table, 1)
        box.addWidget(self.key)
        self.column.addLayout(box)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.run.table is not None

    def question(self, snapshot: Snapshot) -> Steps[TableState]:
        return comparing_table(snapshot.run)

    def show_answer(self, answer: TableState) -> None:
        em, last = self.controller.theme.em, self.model.state
        self.model.follow(answer)
        self.stage.setText(answer.stage)
        self.keep.setChecked(answer.run.settings["keeptable"])
        self.table.verticalHeader().setDefaultSectionSize(round(1.5 * em))
        for column in range(self.model.columnCount()):
            is_entry = column < self.model.width
            width = (2.7 if self.model.width > 6 else 5) if is_entry else 4.7
            self.table.setColumnWidth(column, round(width * em))
        self.key.setText(
            f"{FLIPPED} flipped by INREP ({answer.flipped.sum():,})    {DISAGREES} the network "
            f"disagrees ({answer.disagrees.sum():,})    Double-click or Space flips one"
        )
        if last and self.controller.activity is not Activity.TRAINING:
            if answer.run.presented == last.run.presented + 1:
                self._reveal(answer.run.pattern or 0)
            elif answer.flipped.any() and not last.flipped.any():
                self._reveal(int(answer.flipped.any(axis=1).argmax()))

    def _reveal(self, row: int) -> None:
        self.table.scrollTo(self.model.index(row, max(0, self.table.columnAt(0))))

    def show_notice(self, text: str) -> None:
        self.model.follow(None)
        self.stage.setText(text)

    def export_actions(self) -> list[QAction]:
        make = partial(representations_table, self.controller.snapshot)
        load = action(self, "Load table…", self._choose_file)
        return [
            *table_actions(self, self.controller, "representations", make, table_id="inrep"),
            load,
        ]

    def _step_button(self, text: str, size: str) -> QToolButton:
        button = with_properties(QToolButton(), text=text, objectName="choice")
        button.setAccessibleName(f"Step one {text.lower()}")
        button.clicked.connect(lambda: self.controller.stop_and_send(commands.step(size)))
        return button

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
