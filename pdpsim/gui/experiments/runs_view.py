"""The list of an experiment's runs, from which any can be replayed."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from pdpsim.analysis.experiments import Condition, Experiment
from pdpsim.analysis.experiments.spelling import amount, percent
from pdpsim.analysis.experiments.trial import Trial
from pdpsim.gui.widgets.basics import ROOT, Index, action, plain_label, with_properties
from pdpsim.gui.widgets.wheel import ComboBox


class Entry(NamedTuple):
    condition: Condition
    trial: Trial


class Column(NamedTuple):
    title: str
    value: Callable[[Entry], Any]
    spell: Callable[[Any], str] = str
    applies: Callable[[Condition], object] = lambda condition: True


_COLUMNS = (
    Column("Seed", lambda e: e.trial.seed),
    Column("Condition", lambda e: e.condition.title),
    Column("Ending", lambda e: e.trial.ending),
    Column("Epochs", lambda e: e.trial.epochs, "{:,}".format),
    Column("tss", lambda e: e.trial.tss, amount),
    Column("First phase", lambda e: e.trial.first_phase, "{:,}".format, lambda c: c.added),
    Column("Training right", lambda e: e.trial.right, percent),
    Column("Held-out right", lambda e: e.trial.held_out, percent, lambda c: c.holds_out),
    Column(
        "Hidden-unit roles",
        lambda e: "; ".join(e.trial.roles),
        applies=lambda c: c.tallies_roles and c.model.run.network.n_hidden,
    ),
)
_ENDINGS: dict[str, Callable[[Trial], bool]] = {
    "All runs": lambda trial: True,
    "Solved": lambda trial: trial.solved,
    "Not solved": lambda trial: not trial.solved,
}


class RunsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return _COLUMNS[section].title if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        column = _COLUMNS[index.column()]
        value = column.value(self.entries[index.row()])
        return "" if value is None else column.spell(value)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        value_of = _COLUMNS[column].value
        self.beginResetModel()
        self.entries.sort(
            key=lambda entry: math.inf if (value := value_of(entry)) is None else value,
            reverse=order == Qt.SortOrder.DescendingOrder,
        )
        self.endResetModel()

    def clear(self) -> None:
        self.beginResetModel()
        self.entries = []
        self.endResetModel()

    def extend(self, entries: list[Entry]) -> None:
        if entries:
            self.beginInsertRows(ROOT, len(self.entries), len(self.entries) + len(entries) - 1)
            self.entries += entries
            self.endInsertRows()


class RunsView(QWidget):
    """New runs join at the bottom, so that no row moves under the pointer."""

    replay_wanted = Signal(Entry)

    def __init__(self) -> None:
        super().__init__()
        self._experiment: Experiment | None = None
        self._listed: list[int] = []
        self.conditions = with_properties(ComboBox(), accessibleName="Condition")
        self.conditions.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.endings = with_properties(ComboBox(), accessibleName="Ending")
        self.endings.addItems(list(_ENDINGS))
        self.replay_button = QPushButton("Replay")
        self.model = RunsModel(self)
        self.table = with_properties(
            QTableView(), accessibleName="Runs", showGrid=False, wordWrap=False
        )
        self._set_up_table()
        row = QHBoxLayout()
        row.addWidget(self.conditions)
        row.addWidget(self.endings)
        row.addWidget(
            plain_label("Double-click a run to watch it in the main window.", "muted", wrap=True), 1
        )
        row.addWidget(self.replay_button)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.table)
        for box in self.conditions, self.endings:
            box.activated.connect(self._list_again)
        self.replay_button.clicked.connect(lambda: self._replay(self.table.currentIndex()))
        self._enable_replay()

    def _set_up_table(self) -> None:
        table = self.table
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setResizeContentsPrecision(64)
        table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.doubleClicked.connect(self._replay)
        enter = action(table, "Replay", self.replay_button.click, "Return")
        enter.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        table.addAction(enter)
        table.selectionModel().selectionChanged.connect(self._enable_replay)
        self.model.modelReset.connect(self._enable_replay)

    def follow(self, experiment: Experiment) -> None:
        if experiment is self._experiment:
            self._list_new()
            if not experiment.is_running and not self.table.selectionModel().hasSelection():
                self._sort()
            return
        self._experiment, conditions = experiment, experiment.conditions
        self.conditions.clear()
        self.conditions.addItems(["All conditions", *(c.title for c in conditions)])
        self.conditions.setVisible(len(conditions) > 1)
        for k, column in enumerate(_COLUMNS):
            self.table.setColumnHidden(k, not any(map(column.applies, conditions)))
        self._list_again()

    def _list_again(self) -> None:
        self._listed = [0] * (self.conditions.count() - 1)
        self.model.clear()
        self._list_new()
        self._sort()

    def _sort(self) -> None:
        header = self.table.horizontalHeader()
        self.model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _list_new(self) -> None:
        if self._experiment is None:
            return
        chosen, is_wanted = self.conditions.currentIndex() - 1, _ENDINGS[self.endings.currentText()]
        new, had_few = list[Entry](), len(self.model.entries) < len(self._listed)
        for k, summary in enumerate(self._experiment.summaries):
            trials, self._listed[k] = summary.trials[self._listed[k] :], summary.runs
            if chosen in (-1, k):
                new += (Entry(self._experiment.conditions[k], t) for t in trials if is_wanted(t))
        self.model.extend(sorted(new, key=lambda entry: entry.trial.seed))
        if had_few:
            self._fit_columns()

    def _fit_columns(self) -> None:
        em = self.fontMetrics().height()
        self.table.verticalHeader().setDefaultSectionSize(round(1.5 * em))
        self.table.resizeColumnsToContents()
        for k in range(len(_COLUMNS) - 1):
            self.table.setColumnWidth(
                k, max(self.table.columnWidth(k), (7 if k == 2 else 4) * em) + em
            )

    def _enable_replay(self) -> None:
        self.replay_button.setEnabled(self.table.selectionModel().hasSelection())

    def _replay(self, index: QModelIndex) -> None:
        if index.isValid():
            self.replay_wanted.emit(self.model.entries[index.row()])
