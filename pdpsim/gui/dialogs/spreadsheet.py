"""The preview of a spreadsheet, where the user says what each column is for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QTableView,
    QToolButton,
    QWidget,
)

from pdpsim.commands import Shell
from pdpsim.commands.opening import two_tables
from pdpsim.formats.choices import SINGLE_USES, Choices, Use
from pdpsim.formats.columns import Imported, to_patterns
from pdpsim.formats.guessing import frequency_among, guess
from pdpsim.formats.sheet import FEW_VALUES, Sheet
from pdpsim.formats.table import READ_SUFFIXES
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.answers import open_answers
from pdpsim.gui.dialogs.command_dialog import CommandDialog, NotYetError
from pdpsim.gui.dialogs.sheet_model import SheetModel
from pdpsim.gui.dialogs.sheet_reading import Reading, Source, read_source
from pdpsim.gui.widgets.basics import menu_text, plain_label, sentence, with_properties
from pdpsim.gui.widgets.prompts import choose_files
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model import wiring
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.generators import TEST_SHARE
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.values import listing, readable
from pdpsim.simulation.edits.importing import lacks_only_targets, read_for
from pdpsim.simulation.edits.loading import is_table

USES: dict[Use, str] = {
    "input": "&Input",
    "target": "&Target",
    "name": "N&ame",
    "label": "Lab&el",
    "frequency": "Fre&quency",
    "sequence": "Seq&uence",
    "held out": "Hel&d-out mark",
    "left out": "&Leave out",
}
SCALES = {
    "auto": "Scale raw measurements, and leave on/off values alone",
    "none": "Keep their values",
    "range": "Scale each column to run from 0 to 1",
    "standard": "Scale each column to mean 0, standard deviation 1",
}


QUICK_CELLS = 50_000
"""So many can be converted without holding up the window."""
TABLES = f"Tables ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in READ_SUFFIXES)})"


def open_spreadsheet(controller: Controller, parent: QWidget, *paths: Path) -> None:
    """Show the preview once the file, or a file of inputs and one of targets, has been read."""
    paths = tuple(path.absolute() for path in paths)

    def find(shell: Shell) -> Source | None:
        """None for what needs no preview: a .pat file by another name, or a table and its test."""
        shell.folder = paths[0].parent
        if len(paths) == 1:
            return Source(paths[0]) if is_table(shell.simulation.document, paths[0]) else None
        first, second, is_test = two_tables(paths)
        return None if is_test else Source(first.source, second.source)

    def show(source: Source | None) -> None:
        if source:
            _preview(controller, parent, source)
        else:
            controller.stop_and_send(commands.open_files(paths))

    controller.call(find, show)


def open_pasted(controller: Controller, parent: QWidget, text: str) -> None:
    """The same for a table on the clipboard."""
    _preview(controller, parent, Source(text))


def _preview(controller: Controller, parent: QWidget, source: Source) -> None:
    def show(found: Reading) -> None:
        network = controller.snapshot.network
        if found.is_unlabelled:
            controller.stop_and_send(commands.import_inputs(source.table))
        elif isinstance(source.table, Path) and lacks_only_targets(network, found.sheet):
            open_answers(controller, parent, source.table)
        else:
            SpreadsheetDialog(parent, controller, found).open()

    read_source(controller, source, show)


class SpreadsheetDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, reading: Reading) -> None:
        super().__init__(parent, controller, f"Patterns from {reading.sheet.source.name}")
        em = controller.theme.em
        self._read_as: dict[tuple[Sheet, Choices, bool], Imported | PdpError | None] = {}
        self._question = QHBoxLayout()
        self.candidates: list[QPushButton] = []
        self._question.addWidget(plain_label("Which column should the network learn to give?"))
        self._question.addStretch()
        self.form.addRow(self._question)
        self.table = with_properties(QTableView(), wordWrap=False, tabKeyNavigation=False)
        self.table.setAccessibleName("The first rows. Select columns to change what they are for")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.table.setMinimumHeight(9 * em)
        self.table.horizontalHeader().setDefaultSectionSize(round(9.5 * em))
        self.table.verticalHeader().setDefaultSectionSize(round(1.7 * em))
        self.form.addRow(self.table)
        self._add_column_controls()
        self._add_options(reading.sheet)
        self._show(reading)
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
        row.addStretch()
        above = QHBoxLayout()
        above.addWidget(self._prompt, 1)
        above.addWidget(self.classes)
        self.form.addRow(above)
        self.form.addRow(row)

    def _add_options(self, sheet: Sheet) -> None:
        self.page = ComboBox()
        self.page.addItems(sheet.pages)
        self.page.activated.connect(lambda: self._read_again(header=None))
        self.form.addRow("&Sheet", self.page)
        self.form.setRowVisible(self.page, len(sheet.pages) > 1)
        self.header = QCheckBox("The &first row holds the names of the units")
        self.header.clicked.connect(lambda on: self._read_again(header=on))
        self.pair = QPushButton("Targets fr&om another file…", autoDefault=False)
        self.pair.clicked.connect(self._choose_targets_file)
        row = QHBoxLayout()
        row.addWidget(self.header, 1)
        row.addWidget(self.pair)
        self.form.addRow("Header", row)
        self.scale = ComboBox()
        for scale, text in SCALES.items():
            self.scale.addItem(text, scale)
        self.scale.currentIndexChanged.connect(self.review)
        self.form.addRow("Num&bers", self.scale)

        self.hold = QCheckBox("&Hold out a fifth of the rows, to test on")
        self.as_test = QCheckBox("Add all these &rows to the patterns, as the test set")
        row = QHBoxLayout()
        for box in self.hold, self.as_test:
            box.toggled.connect(self.review)
            row.addWidget(box)
        row.addStretch()
        self.form.addRow("Test set", row)
        self.build = QCheckBox("Build a &new one that fits, with")
        self.build.clicked.connect(self._set_wants_network)
        self.hidden = SpinBox(maximum=MAX_UNITS, suffix=" hidden units")
        self.hidden.setAccessibleName("Hidden units")
        self.hidden.valueChanged.connect(self.review)
        row = QHBoxLayout()
        row.addWidget(self.build)
        row.addWidget(self.hidden)
        row.addStretch()
        self.form.addRow("Network", row)

    def _show(self, reading: Reading) -> None:
        self._source, sheet, choices, candidates, keeps_network, _ = reading
        self._wants_network, self._usual_hidden = not keeps_network, -1
        self.build.setChecked(not keeps_network)
        self.as_test.setVisible(keeps_network)
        while self.candidates:
            self.candidates.pop().deleteLater()
        for k in candidates:
            button = QPushButton(menu_text(sheet.heading(k)[:24]), autoDefault=False)
            button.clicked.connect(partial(self._answer, k))
            self._question.insertWidget(self._question.count() - 1, button)
            self.candidates.append(button)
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
        self.hold.setChecked(not keeps_network and _is_a_sample(sheet, choices))
        self._usual_hidden = wiring.usual_hidden(len(choices.inputs), len(choices.targets))
        self.hidden.setValue(self._usual_hidden)
        self._choose(choices)

    def _read_again(self, **changes: Any) -> None:
        def show(reading: Reading) -> None:
            with suppress(RuntimeError):  # The dialog may have been closed meanwhile.
                self._show(reading)

        page, shown = self.page.currentText() or None, self.model.sheet
        # The controls tell of the sheet that is shown, which stays if the other cannot be read.
        self.header.setChecked(shown.header_line is not None)
        self.page.setCurrentText(shown.page)
        read_source(self.controller, self._source._replace(page=page, **changes), show)

    def _choose_targets_file(self) -> None:
        def pair(paths: list[Path]) -> None:
            self._read_again(targets=paths[0].absolute())

        choose_files(self, "The file of targets", self.controller.folder, TABLES, pair)

    def _answer(self, column: int) -> None:
        self._choose(guess(self.model.sheet, given=Choices(targets=(column,))))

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
        self.form.setRowVisible(self._question, bool(self.candidates) and not choices.targets)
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
            button.setEnabled(len(selected) == 1 if use in SINGLE_USES else bool(selected))
            button.setChecked(uses == {use})
        # Text can only be classes, so there is a choice only for numbers.
        numeric = any(self.model.sheet.columns[column].is_numeric for column in selected)
        self.classes.setEnabled(numeric and uses <= {"input", "target"})
        self.classes.setChecked(bool(selected) and choices.classes >= {*selected})

    def plan(self) -> tuple[CommandLine, str]:
        sheet, choices, run = self.model.sheet, self.model.choices, self.controller.snapshot.run
        if self.candidates and not choices.targets:
            raise NotYetError("Choose the target above. For several, select them and press Target.")
        share = TEST_SHARE * (self.hold.isChecked() and not self.as_test.isChecked())
        choices = replace(choices, scale=self.scale.currentData(), test_share=share)
        kept, misfit = self._kept(choices)
        builds = self._wants_network or kept is None
        as_test = self.as_test.isChecked() and not builds
        self.build.setEnabled(kept is not None)
        self.build.setChecked(builds)
        self.hidden.setEnabled(builds)
        self.as_test.setVisible(not builds and len(run.patterns) > 0)
        self.hold.setEnabled(not as_test)
        # A network that remembers its columns scales every table as it did the first.
        self.scale.setEnabled(builds or not run.network.encoding)
        if builds and self.as_test.isChecked():
            self.as_test.setChecked(False)
        if kept is None or builds:
            found = self._imported(choices, keeps_network=False)
            effect = f"{misfit} {self._new_network(found)}".strip()
        else:
            found, effect = kept, "They fit the present network, which keeps its weights."
        patterns, (n_inputs, n_outputs) = found.patterns, found.patterns.widths
        targets = listing([sheet.heading(k) for k in choices.targets], most=4)
        if len(classes := found.encoding.targets[0].classes) == n_outputs:
            targets += f" ({len(classes)} classes)"
        held = f", {len(patterns.test_rows):,} of them held out" * bool(len(patterns.test_rows))
        parts = [
            f"{counted(len(patterns), 'pattern')}{held}, with {counted(n_inputs, 'input')} and "
            f"{counted(n_outputs, 'output')}. To be learned: {targets}.",
            found.incomplete,
            effect,
            _advice(found),
            _frequency_remark(sheet, choices),
        ]
        table, targets_file, header, _ = self._source
        hidden = self.hidden.value() if builds else None
        command = commands.import_sheet(
            table, sheet, choices, hidden, header, targets_file, as_test
        )
        return command, " ".join(filter(None, parts))

    def afterwards(self) -> Callable[[], object]:
        """It keeps the sheet until the command is done, so that the file is read only once."""
        self._read_as.clear()  # The command makes its own patterns, and needs the room.
        sheet = self.model.sheet
        return lambda: sheet

    def _imported(self, choices: Choices, *, keeps_network: bool) -> Imported:
        """A large sheet is converted on the worker's thread, and the form is then reviewed."""
        sheet, run = self.model.sheet, self.controller.snapshot.run
        key = sheet, choices, keeps_network

        def convert() -> Imported | PdpError:
            try:
                if keeps_network:
                    return read_for(run, sheet, choices, may_scale=True)
                return to_patterns(sheet, choices)
            except PdpError as error:
                return error

        def show(found: Imported | PdpError) -> None:
            if key in self._read_as:
                self._read_as[key] = found
                with suppress(RuntimeError):  # The dialog may have been closed meanwhile.
                    self.review()

        if key not in self._read_as:
            self._read_as = {k: found for k, found in self._read_as.items() if k[:2] == key[:2]}
            is_quick = len(sheet.lines) * len(sheet.columns) <= QUICK_CELLS
            self._read_as[key] = convert() if is_quick else None
            if not is_quick:
                self.controller.call(lambda shell: convert(), show)
        if (found := self._read_as[key]) is None:
            raise NotYetError("Reading the rows…")
        if isinstance(found, PdpError):
            raise found
        return found

    def _kept(self, choices: Choices) -> tuple[Imported | None, str]:
        """The patterns as the present network takes them; or why it cannot, if that is news."""
        run = self.controller.snapshot.run
        try:
            if run.network.n_outputs and len(choices.inputs) <= run.network.n_inputs:
                return self._imported(choices, keeps_network=True), ""
        except PdpError as error:
            if not self._wants_network:
                return None, sentence(error.message.partition(". ")[0])
        return None, ""

    def _new_network(self, found: Imported) -> str:
        """The number of hidden units follows the columns, until the user changes it."""
        n_inputs, n_outputs = found.patterns.widths
        if self.hidden.value() == self._usual_hidden:
            self._usual_hidden = wiring.usual_hidden(n_inputs, n_outputs)
            self.hidden.setValue(self._usual_hidden)
        shape = "×".join(map(str, filter(None, [n_inputs, self.hidden.value(), n_outputs])))
        is_first = not self.controller.snapshot.network.n_units
        return (
            f"A new {shape} network will {'be built' if is_first else 'replace the present one'}."
        )


def _is_a_sample(sheet: Sheet, choices: Choices) -> bool:
    """Many rows of measurements, where what matters is how the network does on others like them."""
    is_measured = any(len(sheet.columns[k].values) > FEW_VALUES for k in choices.inputs)
    return is_measured and len(sheet.lines) >= 100 and choices.held_out is None


def _frequency_remark(sheet: Sheet, choices: Choices) -> str:
    if choices.frequency is not None:
        return f"Each row comes as often as {sheet.heading(choices.frequency)} says."
    if (k := frequency_among(sheet, choices.inputs)) is None:
        return ""
    return f"If {sheet.heading(k)} says how often a row is to come, select it and press Frequency."


def _advice(found: Imported) -> str:
    if found.encoding.is_scaled:
        return ""
    patterns, advice = found.patterns, []
    if (largest := abs(patterns.inputs).max()) > 5:
        advice.append(
            f"Inputs reach {readable(largest, 6)}: most networks learn better if they are scaled."
        )
    if patterns.targets.min() < -1 or patterns.targets.max() > 1:
        advice.append("Some targets are not between 0 and 1, where a logistic unit stays.")
    return " ".join(advice)
