"""The preview of a spreadsheet, where the user says what each column is for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QToolButton,
    QWidget,
)

from pdpsim.commands import Shell
from pdpsim.figures.theme import Theme
from pdpsim.formats.columns import Choices, Use, to_patterns
from pdpsim.formats.guessing import guess
from pdpsim.formats.sheet import SAMPLE_ROWS, Sheet, parse_sheet, read_sheet
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.command_dialog import CommandDialog
from pdpsim.gui.widgets.basics import Index, Role, plain_label, with_properties
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model import wiring
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.patterns import PatternSet

USES: dict[Use, str] = {
    "input": "&Input",
    "target": "&Target",
    "name": "N&ame",
    "held out": "Hel&d-out mark",
    "left out": "&Leave out",
}
SCALES = {
    "none": "Keep their values",
    "range": "Scale each column to run from 0 to 1",
    "standard": "Scale each column to mean 0, standard deviation 1",
}


def open_spreadsheet(controller: Controller, parent: QWidget, path: Path) -> None:
    """Show the preview once the file has been read."""
    _preview(controller, parent, path.absolute())


def open_pasted(controller: Controller, parent: QWidget, text: str) -> None:
    """The same for a table on the clipboard."""
    _preview(controller, parent, text)


def _preview(controller: Controller, parent: QWidget, source: Path | str) -> None:
    def show(sheet: Sheet, choices: Choices) -> None:
        SpreadsheetDialog(parent, controller, source, sheet, choices).open()

    _read(controller, source, show)


def _read(
    controller: Controller,
    source: Path | str,
    then: Callable[[Sheet, Choices], None],
    header: bool | None = None,
    page: str | None = None,
) -> None:
    """On the worker's thread, since a large sheet takes seconds. It also reports any fault."""

    def read(shell: Shell) -> tuple[Sheet, Choices]:
        if isinstance(source, Path):
            sheet = read_sheet(source, header=header, page=page)
        else:
            sheet = parse_sheet(source, header=header)
        choices = guess(sheet)
        with suppress(PdpError):  # The dialog shows what is wrong, and the user may mend it there.
            choices = guess(sheet, shell.simulation.network)
            to_patterns(sheet, choices)  # This leaves each column's numbers ready.
        return sheet, choices

    controller.call(read, lambda found: then(*found))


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


class SpreadsheetDialog(CommandDialog):
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        source: Path | str,
        sheet: Sheet,
        choices: Choices,
    ) -> None:
        super().__init__(parent, controller, f"Patterns from {sheet.source.name}")
        self._source, em = source, controller.theme.em
        self._said_header: bool | None = None
        self._wants_network = False
        self.table = with_properties(QTableView(), wordWrap=False, tabKeyNavigation=False)
        self.table.setAccessibleName("The first rows. Select columns to change what they are for")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.table.setMinimumHeight(9 * em)
        self.table.horizontalHeader().setDefaultSectionSize(round(9.5 * em))
        self.table.verticalHeader().setDefaultSectionSize(round(1.7 * em))
        self.form.addRow(self.table)
        self._add_column_controls()
        self._add_options(sheet)
        self._show(sheet, choices)
        self.resize(min(62 * em, parent.width()), min(44 * em, parent.height()))

    def _add_column_controls(self) -> None:
        self._prompt, row = plain_label(), QHBoxLayout()
        self.use_buttons: dict[Use, QToolButton] = {}
        for use, text in USES.items():
            button = self.use_buttons[use] = QToolButton()
            button.setObjectName("choice")
            button.setText(text)
            button.setCheckable(True)
            button.clicked.connect(partial(self._use_as, use))
            row.addWidget(button)
        self.classes = QCheckBox("One unit for each &class")
        self.classes.clicked.connect(self._set_classes)
        row.addSpacing(self.controller.theme.em)
        row.addWidget(self.classes, 1)
        self.form.addRow(self._prompt)
        self.form.addRow(row)

    def _add_options(self, sheet: Sheet) -> None:
        self.page = ComboBox()
        self.page.addItems(sheet.pages)
        self.page.activated.connect(lambda: self._read_again(None))
        self.form.addRow("&Sheet", self.page)
        self.form.setRowVisible(self.page, len(sheet.pages) > 1)
        self.header = QCheckBox("The &first row holds the names of the units")
        self.header.clicked.connect(self._read_again)
        self.form.addRow("Header", self.header)
        self.scale = ComboBox()
        for scale, text in SCALES.items():
            self.scale.addItem(text, scale)
        self.scale.currentIndexChanged.connect(self.review)
        self.form.addRow("In&puts", self.scale)
        self.build = QCheckBox("&Build a new one that fits, with")
        self.build.clicked.connect(self._set_wants_network)
        self.hidden = SpinBox(maximum=MAX_UNITS, suffix=" hidden units")
        self.hidden.setAccessibleName("Hidden units")
        self.hidden.valueChanged.connect(self.review)
        row = QHBoxLayout()
        row.addWidget(self.build)
        row.addWidget(self.hidden)
        row.addStretch()
        self.form.addRow("Network", row)

    def _show(self, sheet: Sheet, choices: Choices) -> None:
        self.model = SheetModel(sheet, choices, self.controller.theme, self)
        self.table.setModel(self.model)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        mode = QHeaderView.ResizeMode
        few = len(sheet.columns) <= 7
        self.table.horizontalHeader().setSectionResizeMode(
            mode.Stretch if few else mode.Interactive
        )
        self.header.setChecked(sheet.header_line is not None)
        self.page.setCurrentText(sheet.page)
        self.hidden.setValue(wiring.usual_hidden(len(choices.inputs), len(choices.targets)))
        self._choose(choices)

    def _read_again(self, header: bool | None) -> None:
        def show(sheet: Sheet, choices: Choices) -> None:
            with suppress(RuntimeError):  # The dialog may have been closed meanwhile.
                self._said_header = header
                self._show(sheet, choices)

        page, shown = self.page.currentText() or None, self.model.sheet
        # The controls tell of the sheet that is shown, which stays if the other cannot be read.
        self.header.setChecked(shown.header_line is not None)
        self.page.setCurrentText(shown.page)
        _read(self.controller, self._source, show, header, page)

    def _selected(self) -> list[int]:
        return sorted(index.column() for index in self.table.selectionModel().selectedColumns())

    def _use_as(self, use: Use) -> None:
        self._choose(self.model.choices.using(self._selected(), use))

    def _set_classes(self, wanted: bool) -> None:
        choices, selected = self.model.choices, frozenset(self._selected())
        classes = choices.classes | selected if wanted else choices.classes - selected
        self._choose(replace(choices, classes=classes))

    def _set_wants_network(self, wanted: bool) -> None:
        self._wants_network = wanted
        self.review()

    def _choose(self, choices: Choices) -> None:
        self.model.choose(choices.settled(self.model.sheet))
        self._show_selection()
        self.review()

    def _show_selection(self) -> None:
        selected, choices = self._selected(), self.model.choices
        uses = {choices.use_of(column) for column in selected}
        self._prompt.setText(
            f"Use the {counted(len(selected), 'selected column').removeprefix('1 ')} as:"
            if selected
            else "Click a column, or drag over several, to change what it is for."
        )
        for use, button in self.use_buttons.items():
            button.setEnabled(len(selected) == 1 if use in ("name", "held out") else bool(selected))
            button.setChecked(uses == {use})
        # Text can only be classes, so there is a choice only for numbers.
        numeric = any(self.model.sheet.columns[column].is_numeric for column in selected)
        self.classes.setEnabled(numeric and uses <= {"input", "target"})
        self.classes.setChecked(bool(selected) and choices.classes >= {*selected})

    def plan(self) -> tuple[CommandLine, str]:
        sheet = self.model.sheet
        choices = replace(self.model.choices, scale=self.scale.currentData())
        patterns = to_patterns(sheet, choices).patterns
        n_inputs, n_outputs = patterns.widths
        fits = self._fits(patterns)
        self.build.setEnabled(fits)
        self.build.setChecked(self._wants_network or not fits)
        self.hidden.setEnabled(self.build.isChecked())
        hidden = self.hidden.value() if self.build.isChecked() else None
        if hidden is None:
            effect = "They fit the present network, which keeps its weights."
        else:
            network = wiring.layered([n_inputs, *filter(None, [hidden]), n_outputs])
            effect = f"A new {wiring.shape(network)} network will replace the present one."
        summary = (
            f"{counted(len(patterns), 'pattern')} with {counted(n_inputs, 'input')} and "
            f"{counted(n_outputs, 'target')}. {effect}{_advice(patterns, choices)}"
        )
        command = commands.import_sheet(self._source, sheet, choices, hidden, self._said_header)
        return command, summary

    def _fits(self, patterns: PatternSet) -> bool:
        run = self.controller.snapshot.run
        try:
            patterns.check_widths(*run.patterns.widths)
            run.program.encode(run.network, patterns, run.settings)
        except PdpError:
            return False
        return True


def _advice(patterns: PatternSet, choices: Choices) -> str:
    advice = ""
    if choices.scale == "none" and (largest := abs(patterns.inputs).max()) > 5:
        advice += f" Inputs reach {largest:,.6g}: most networks learn better if they are scaled."
    if patterns.targets.min() < 0 or patterns.targets.max() > 1:
        advice += " Some targets are not between 0 and 1, where a logistic unit stays."
    return advice
