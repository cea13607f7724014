"""The pattern table: edit it like a spreadsheet, and click a row to present it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QHeaderView,
    QSizePolicy,
    QTableView,
    QToolButton,
    QWidget,
)

from pdpsim.analysis.tables import results_table
from pdpsim.formats.table import parse_table, table_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.dialogs.building import takes_random_patterns
from pdpsim.gui.dialogs.shape import choose_shape, shapes_for
from pdpsim.gui.dialogs.spreadsheet import open_pasted
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.panels.patterns.columns import EDITABLE, ENVIRONMENT, GROUP_GAP
from pdpsim.gui.panels.patterns.environment import cell_command, environment_actions
from pdpsim.gui.panels.patterns.model import PatternModel, basis_of_columns
from pdpsim.gui.panels.patterns.view import PatternTable
from pdpsim.gui.panels.patterns.widths import size_columns
from pdpsim.gui.widgets.basics import (
    IconButton,
    action,
    commit_typing,
    plain_label,
    pop_up,
    tooltip,
    with_properties,
)
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.keys import DELETE
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.model.negatives import WORDS
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.program import Program
from pdpsim.simulation.snapshot import Snapshot

NO_PATTERNS = (
    "There are no patterns yet. Open a pattern file or a spreadsheet, paste cells here, or press + "
    "to type one."
)
NO_CUES = (
    "A pattern here is a set of inputs that you can give all at once. Press + to type one, or just "
    "click units in the Network panel."
)
SMALLEST_LIKELY_PICTURE = 25


def _stretches(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in order, split wherever one is missing."""
    pairs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _, number in stretch] for _, stretch in pairs]


class PatternsPanel(Panel):
    id = "patterns"
    title = "Patterns"
    corner = "bottom left"
    needs_kernel = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = PatternModel(controller)
        self.order = self.model.order
        self.table = table = PatternTable(controller, self.model)
        with_properties(table, accessibleName="Patterns", showGrid=False, tabKeyNavigation=False)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(8)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._menu)
        table.selectionModel().currentRowChanged.connect(self._on_row_changed)
        table.clicked.connect(self._present)
        table.doubleClicked.connect(self._switch)
        keys = QKeySequence.StandardKey
        for text, do, key in (
            ("Copy", self.copy, keys.Copy),
            ("Paste", self.paste, keys.Paste),
            ("Delete", self._delete, DELETE),
            ("Show all", self.order.show_all, keys.Cancel),
        ):
            entry = action(table, text, do, key)
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            table.addAction(entry)
        self.hint = plain_label(NO_PATTERNS, "muted", wrap=True)
        self.hint.setMargin(16)
        self.add_button = IconButton(controller, "plus", "Add a pattern")
        self.add_button.clicked.connect(self.add_pattern)
        self.picture_button = with_properties(
            QToolButton(), text="Picture…", toolTip="Show the inputs as a picture"
        )
        self.picture_button.clicked.connect(self._choose_shape)
        self.picture_button.hide()
        self.tools = [self.picture_button, self.add_button]
        self.column.addWidget(self._make_banner())
        self.column.addWidget(table)
        self.column.addWidget(self.hint)
        controller.theme_changed.connect(self._size_columns)
        controller.subset_wanted.connect(self.order.show_only)
        table.header.sort_wanted.connect(self._sort_by)
        self.order.about_to_change.connect(self._let_go)
        self.order.changed.connect(self._show_order)

    def _make_banner(self) -> QWidget:
        """Says why the list is not the usual one, and leads back."""
        self.banner, self.caption = QWidget(), plain_label()
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back_button = with_properties(QToolButton(), objectName="choice")
        self.back_button.clicked.connect(self.order.show_all)
        row = QHBoxLayout(self.banner)
        row.setContentsMargins(GROUP_GAP, 2, 4, 2)
        row.addWidget(self.caption, 1)
        row.addWidget(self.back_button)
        self.banner.hide()
        return self.banner

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.takes_patterns

    def refresh(self, snapshot: Snapshot) -> None:
        old, rows = self.model.snapshot, self.order.rows
        self.table.selectionModel().blockSignals(True)  # Rows that come and go are not clicks.
        is_reshaped = self.model.follow(snapshot)
        self.table.selectionModel().blockSignals(False)
        if is_reshaped:
            self.table.header.arrange()
        if is_reshaped or snapshot.patterns is not old.patterns:
            self._size_columns()
        self.hint.setText(_hint_for(snapshot.program))
        self.hint.setVisible(not len(snapshot.patterns))
        self.add_button.setEnabled(bool(snapshot.network.n_units))
        first = snapshot.network.groups[:1]
        self.picture_button.setVisible(
            any(
                not g.shape and SMALLEST_LIKELY_PICTURE <= g.size == math.isqrt(g.size) ** 2
                for g in first
            )
        )
        row, is_step = snapshot.run.pattern, snapshot.run.presented - old.run.presented == 1
        is_held = self.controller.activity is Activity.TRAINING and self.table.underMouse()
        if (
            row is not None
            and is_step
            and not is_held
            and (line := self.model.line(row)) is not None
        ):
            self.table.scrollTo(self.model.index(line, max(0, self.table.columnAt(GROUP_GAP))))
        self._keep_sorted()
        self._show_caption()
        # Not dataChanged, which would overwrite a value as it is being typed.
        has_trained = snapshot.run.presented > old.run.presented
        is_same_table = basis_of_columns(snapshot) == basis_of_columns(old)
        if has_trained and is_same_table and np.array_equal(rows, self.order.rows):
            self.table.update_results()
        else:
            self.table.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._keep_sorted()

    def _keep_sorted(self) -> None:
        """Rows never move in training, under the pointer, or while they are being worked on."""
        is_in_use = (
            self.underMouse()
            or self.table.state() == QTableView.State.EditingState
            or (self.table.selectionModel().hasSelection() and self.table.hasFocus())
            or QApplication.activePopupWidget()
        )
        if self.controller.is_idle and not is_in_use and self.order.is_stale:
            self.order.sort_again()

    def _sort_by(self, column: int) -> None:
        if self.model.snapshot.compiled or not self.model.columns[column].is_result:
            self.order.cycle(self.model.columns[column])
            self.table.scrollToTop()
            self._show_caption()

    def _let_go(self) -> None:
        """Lines are about to hold other patterns, so nothing may stay aimed at one."""
        if self.table.state() == QTableView.State.EditingState:
            commit_typing()
        self.table.selectionModel().clear()

    def _show_order(self) -> None:
        self.refresh(self.model.snapshot)

    def _show_caption(self) -> None:
        if (text := str(self.order)) != self.caption.text():
            self.caption.setText(text)
            self.caption.setToolTip(tooltip(text))
            self.back_button.setText("Show all" if self.order.is_subset else "Unsort")
            self.banner.setVisible(bool(text))
        self.table.header.viewport().update()

    def _choose_shape(self) -> None:
        choose_shape(self, self.controller, self.controller.snapshot.network.groups[0])

    def export_actions(self) -> list[QAction]:
        make = partial(results_table, self.controller.snapshot)
        return (
            table_actions(self, self.controller, "patterns", make, table_id="results")
            if self.model.rowCount()
            else []
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_columns()

    def _size_columns(self) -> None:
        size_columns(self.table, self.model, self.controller.theme, self.width())

    def _on_row_changed(self, index: QModelIndex) -> None:
        """By keyboard. A click presents its row on release; entering the table presents none."""
        if not QGuiApplication.mouseButtons() and self.table.selectionModel().hasSelection():
            self._present(index)

    def _present(self, index: QModelIndex) -> None:
        patterns = self.controller.snapshot.patterns
        if index.isValid() and (row := self.model.row(index.row())) < len(patterns):
            self.controller.send(commands.view(patterns, row))

    def _switch(self, index: QModelIndex) -> None:
        if self.model.columns[index.column()].is_switch:
            text = "0" if self.model.value(index.row(), index.column()) else "1"
            self.controller.send(
                commands.together(self._fills({index.row(): [text]}, index.column()))
            )

    def _selected_blocks(self) -> dict[range, list[int]]:
        """The columns that are selected in each stretch of lines."""
        blocks: dict[range, list[int]] = defaultdict(list)
        for span in self.table.selectionModel().selection().toList():
            blocks[range(span.top(), span.bottom() + 1)] += range(span.left(), span.right() + 1)
        return blocks

    def _selected_lines(self) -> list[int]:
        return sorted({line for lines in self._selected_blocks() for line in lines})

    def _selected_rows(self) -> list[int]:
        rows = np.sort(self.order.rows[self._selected_lines()])
        return [int(row) for row in rows[rows < len(self.controller.snapshot.patterns)]]

    def _fills(self, cells: dict[int, list[str]], column: int) -> list[CommandLine]:
        """For the words of each line. Neighbouring lines need not be neighbouring patterns."""
        words = {self.model.row(line): texts for line, texts in cells.items()}
        if self.model.columns[column].group in ENVIRONMENT:
            patterns, about = self.controller.snapshot.patterns, self.model.columns[column]
            alike = defaultdict(list)
            for row, texts in words.items():
                if row < len(patterns):
                    alike[texts[0]].append(row)
            return [cell_command(patterns, about, rows, text) for text, rows in alike.items()]
        return [
            commands.fill(rows[0], column, len(words[rows[0]]), (w for r in rows for w in words[r]))
            for rows in _stretches(words)
        ]

    def _send_for_rows(self, build: Callable[[PatternSet, list[int]], CommandLine]) -> None:
        if rows := self._selected_rows():
            self.controller.send(build(self.controller.snapshot.patterns, rows))

    def _delete(self) -> None:
        """On a name it removes the pattern; elsewhere it clears the cells, as in a spreadsheet."""
        blocks = self._selected_blocks()
        if any(0 in columns for columns in blocks.values()):
            self._remove()
            return
        fills = []
        for lines, columns in blocks.items():
            editable = {k for k in columns if self.model.columns[k].group in EDITABLE}
            for stretch in _stretches(editable):
                fills += self._fills(dict.fromkeys(lines, ["0"] * len(stretch)), stretch[0])
            for k in (k for k in columns if self.model.columns[k].group in ENVIRONMENT):
                fills += self._fills({line: [""] for line in lines}, k)
        if fills:
            self.controller.send(commands.together(fills))

    def _remove(self) -> None:
        self._send_for_rows(commands.remove_patterns)
        self.table.clearSelection()

    def add_pattern(self) -> None:
        def edit_it() -> None:
            self.refresh(self.controller.snapshot)
            self.table.setFocus()
            self.table.setCurrentIndex(self.model.index(self.model.rowCount() - 1, 1))

        name = f"p{len(self.controller.snapshot.patterns)}"
        self.controller.send(commands.add_pattern(name), then=edit_it)

    def copy(self) -> None:
        model = self.model
        columns = sorted({k for columns in self._selected_blocks().values() for k in columns})
        cells = [(model.text if model.columns[k].is_text else model.value, k) for k in columns]
        rows = ([cell(line, k) for cell, k in cells] for line in self._selected_lines())
        QGuiApplication.clipboard().setText(table_text(rows))

    def paste(self) -> None:
        """At the selection's first cell. A whole table with headings goes through the preview."""
        text, cells = QGuiApplication.clipboard().text(), []
        with self.controller.reporting():
            cells = parse_table(text)
        if not cells:
            return
        spans = self.table.selectionModel().selection().toList()
        if not spans or (len(cells) > 1 and any(cell[:1].isalpha() for cell in cells[0][1:])):
            open_pasted(self.controller, self, text)
            return
        top, column = min((span.top(), span.left()) for span in spans)
        width = max(map(len, cells))
        if width > 1 and self.model.columns[column].group in ENVIRONMENT:
            self.controller.tell("error", "Paste labels or frequencies one column at a time.")
            return
        padded = ([*line, *[""] * (width - len(line))] for line in cells)
        is_text = self.model.columns[column].is_text
        words = (
            [c if is_text and not k else typed_number(c) for k, c in enumerate(r)] for r in padded
        )
        self.controller.send(commands.together(self._fills(dict(enumerate(words, top)), column)))

    def _menu(self, where: QPoint) -> None:
        rows, held_out = self._selected_rows(), self.controller.snapshot.patterns.held_out
        edits = [action(self, "Paste", self.paste), action(self, "Add a pattern", self.add_pattern)]
        if rows:
            edits.insert(0, action(self, "Copy", self.copy))
            edits.append(action(self, "Remove these patterns", self._remove))
            if not held_out[rows].all():
                edits.append(
                    action(
                        self,
                        "Hold out as a test set",
                        partial(self._send_for_rows, commands.hold_out),
                    )
                )
            if held_out[rows].any():
                edits.append(
                    action(
                        self, "Train on these again", partial(self._send_for_rows, commands.hold_in)
                    )
                )
        pop_up(
            self,
            self.table.viewport().mapToGlobal(where),
            edits,
            environment_actions(self, self.controller, rows),
            self._negative_meanings(),
            [action(self, "Show the inputs as a picture…", self._choose_shape)]
            if any(g.shape or shapes_for(g) for g in self.controller.snapshot.network.groups[:1])
            else [],
            self.export_actions(),
        )

    def _negative_meanings(self) -> list[QAction]:
        """What negative numbers can be taken for, if there are any and the rule has a choice."""
        run, entries = self.controller.snapshot.run, []
        for side in run.patterns.signed_sides if run.program.knows_codes else []:
            for meaning, words in WORDS[side].items():
                send = partial(self.controller.send, commands.negatives(side, meaning))
                entries.append(entry := action(self, f"Negative {side} are {words}", send))
                entry.setCheckable(True)
                entry.setChecked(meaning == getattr(run.patterns.negatives, side))
        return entries


def _hint_for(program: Program) -> str:
    if program.takes_targets:
        return f"{NO_PATTERNS} Build ▸ Generate patterns makes classic ones."
    if takes_random_patterns(program):
        return f"{NO_PATTERNS} Build ▸ Random patterns makes some."
    return NO_PATTERNS if program.learns else NO_CUES
