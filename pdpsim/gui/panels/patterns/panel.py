"""The pattern table: edit it like a spreadsheet, and click a row to present it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from pdpsim.analysis.tables import results_table
from pdpsim.formats.table import parse_table, table_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.spreadsheet import open_pasted
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.panels.patterns.model import EDITABLE, GROUP_GAP, PatternModel
from pdpsim.gui.panels.patterns.view import PatternTable
from pdpsim.gui.widgets.basics import IconButton, action, plain_label, pop_up, with_properties
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.model.negatives import WORDS
from pdpsim.model.patterns import PatternSet
from pdpsim.simulation.snapshot import Snapshot

NO_PATTERNS = (
    "There are no patterns yet. Open a pattern file or a spreadsheet, paste cells here, "
    "press + to type one, or choose Build ▸ Generate patterns."
)


class PatternsPanel(Panel):
    id = "patterns"
    title = "Patterns"
    corner = "bottom left"
    needs_kernel = False
    seconds_between = 0.12

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = PatternModel(controller)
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
        keys = QKeySequence.StandardKey
        for text, do, key in (
            ("Copy", self.copy, keys.Copy),
            ("Paste", self.paste, keys.Paste),
            ("Delete", self._delete, keys.Delete),
        ):
            entry = action(table, text, do, key)
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            table.addAction(entry)
        self.hint = plain_label(NO_PATTERNS, "muted", wrap=True)
        self.hint.setMargin(16)
        self.add_button = IconButton(controller, "plus", "Add a pattern")
        self.add_button.clicked.connect(self.add_pattern)
        self.tools = [self.add_button]
        self.column.addWidget(table)
        self.column.addWidget(self.hint)
        controller.theme_changed.connect(self._size_columns)

    def refresh(self, snapshot: Snapshot) -> None:
        old = self.model.snapshot
        self.table.selectionModel().blockSignals(True)  # Rows that come and go are not clicks.
        is_reshaped = self.model.follow(snapshot)
        self.table.selectionModel().blockSignals(False)
        if is_reshaped:
            self.table.header.arrange()
        if is_reshaped or snapshot.patterns is not old.patterns:
            self._size_columns()
        self.hint.setVisible(not len(snapshot.patterns))
        self.add_button.setEnabled(bool(snapshot.network.n_units))
        row = snapshot.run.pattern
        if row is not None and snapshot.run.presented - old.run.presented == 1:  # Stepping.
            self.table.scrollTo(self.model.index(row, max(0, self.table.columnAt(GROUP_GAP))))
        # Not dataChanged, which would overwrite a value as it is being typed.
        self.table.viewport().update()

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
        theme, columns, patterns = (
            self.controller.theme,
            self.model.columns,
            self.model.snapshot.patterns,
        )
        em = theme.em
        self.table.verticalHeader().setDefaultSectionSize(round(1.55 * em))
        self.table.horizontalHeader().setMinimumHeight(round(2.7 * em))
        longest = max(["pattern", *patterns.names[:500]], key=len) + " (test)" * bool(
            len(patterns.test_rows)
        )
        name_width = min(theme.width_of(longest) * 1.1 + 1.5 * em, 12 * em)
        is_whole = {
            "inputs": not (patterns.inputs[:100] % 1).any(),
            "hidden": self.model.snapshot.run.program.has_two_states,
        }
        least = [1.7 * em if is_whole.get(column.group) else 2.5 * em for column in columns[1:]]
        room = self.width() - name_width - 5 * GROUP_GAP - 3 * em
        stretch = min(1.9, max(1.0, room / max(1.0, sum(least))))
        for k, (column, width) in enumerate(
            zip(columns, [name_width / stretch, *least], strict=False)
        ):
            is_alone = column.rank == 0 and (k + 1 == len(columns) or columns[k + 1].rank == 0)
            heading = min(theme.width_of(self.model.heading(k), 0.88) + 5, 6 * em)
            width = max(width * stretch, 3.8 * em * is_alone, heading)
            self.table.setColumnWidth(k, round(width) + column.gap)

    def _on_row_changed(self, index: QModelIndex) -> None:
        """By keyboard. A click presents its row on release; entering the table presents none."""
        if not QGuiApplication.mouseButtons() and self.table.selectionModel().hasSelection():
            self._present(index)

    def _present(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() < len(self.controller.snapshot.patterns):
            self.controller.send(commands.view(self.controller.snapshot.patterns, index.row()))

    def _selected_rows(self) -> list[int]:
        spans = self.table.selectionModel().selection()
        rows = {row for span in spans.toList() for row in range(span.top(), span.bottom() + 1)}
        return sorted(rows & set(range(len(self.controller.snapshot.patterns))))

    def _send_for_rows(self, build: Callable[[PatternSet, list[int]], CommandLine]) -> None:
        if rows := self._selected_rows():
            self.controller.send(build(self.controller.snapshot.patterns, rows))

    def _delete(self) -> None:
        """On a name it removes the pattern; elsewhere it clears the cells, as in a spreadsheet."""
        spans = self.table.selectionModel().selection().toList()
        if any(span.left() == 0 for span in spans):
            self._remove()
            return
        editable, fills = sum(column.group in EDITABLE for column in self.model.columns), []
        for span in spans:
            if (width := min(span.right() + 1, editable) - span.left()) > 0:
                zeros = ["0"] * width * span.height()
                fills.append(commands.fill(span.top(), span.left(), width, zeros))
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
        spans = self.table.selectionModel().selection().toList()
        columns = sorted({k for span in spans for k in range(span.left(), span.right() + 1)})
        cell = self.model.value
        rows = (
            [cell(r, k) if k else self.model.text(r, 0) for k in columns]
            for r in self._selected_rows()
        )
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
        row, column = min((span.top(), span.left()) for span in spans)
        width = max(map(len, cells))
        padded = ([*line, *[""] * (width - len(line))] for line in cells)
        words = (
            typed_number(c) if column + k else c for line in padded for k, c in enumerate(line)
        )
        self.controller.send(commands.fill(row, column, width, words))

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
            self._negative_meanings(),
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
