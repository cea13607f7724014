"""Editing the patterns' labels, frequencies and sequence starts: in cells, and from the menu."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.command_dialog import CommandDialog, NotYetError
from pdpsim.gui.panels.patterns.columns import Column
from pdpsim.gui.widgets.basics import action
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.errors import counted
from pdpsim.model.patterns import MOST_SETS, PatternSet, rows_by_value
from pdpsim.model.values import exact, to_name
from pdpsim.simulation.edits.environment import to_frequency


def cell_command(
    patterns: PatternSet, column: Column, rows: Sequence[int], text: str
) -> CommandLine:
    """For text that is put in these rows. With none, the cells are as if they were never set."""
    if column.group == "label":
        return commands.label(patterns, rows, column.heading, text)
    if column.heading == "frequency":
        return commands.frequency(patterns, rows, typed_number(text or "1"))
    return commands.sequence(patterns, rows, starts=text.casefold() not in ("", "0", "no"))


def environment_actions(parent: QWidget, controller: Controller, rows: list[int]) -> list[QAction]:
    run = controller.snapshot.run
    if not (rows and run.program.learns):
        return []
    about = parent, controller, run.patterns, rows  # They may change while the menu is open.
    entries = [
        action(parent, "Label these…", lambda: LabelDialog(*about).open()),
        action(parent, "Frequency…", lambda: FrequencyDialog(*about).open()),
    ]
    if run.has_memory or run.patterns.has_sequences:
        for starts, text in (True, "Start a sequence here"), (False, "Join to the pattern before"):
            if (run.patterns.starts[rows] != starts).any():
                line = commands.sequence(run.patterns, rows, starts=starts)
                entries.append(action(parent, text, partial(controller.send, line)))
    return entries


class LabelDialog(CommandDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, patterns: PatternSet, rows: list[int]
    ) -> None:
        super().__init__(parent, controller, "Label patterns")
        self._rows, self._patterns = rows, patterns
        self.title, self.text = ComboBox(editable=True), ComboBox(editable=True)
        self.title.addItems(list(self._patterns.labels) or ["kind"])
        self.form.addRow("Column", self.title)
        self.form.addRow("Label", self.text)
        self._offer_texts()
        self.title.currentTextChanged.connect(self._offer_texts)
        for box in self.title, self.text:
            box.setCompleter(None)  # type: ignore[arg-type]  # Else "reg" would become "regular".
            box.currentTextChanged.connect(self.review)
        self.text.setFocus()

    def plan(self) -> tuple[CommandLine, str]:
        title, text = to_name(self.title.currentText()), to_name(self.text.currentText())
        count = counted(len(self._rows), "pattern")
        if not (title and (text or title in self._patterns.labels)):
            raise NotYetError(f"Type a label for {count}, such as irregular.")
        command = commands.label(self._patterns, self._rows, title, text)
        if not text:
            return command, f"Takes this label away from {count}."
        return command, f"Labels {count}. Those with one label get their own score and curve."

    def _offer_texts(self) -> None:
        texts, typed = self._patterns.labels.get(self.title.currentText()), self.text.currentText()
        self.text.clear()
        self.text.addItems([] if texts is None else list(rows_by_value(texts))[:MOST_SETS])
        self.text.setEditText(typed)


class FrequencyDialog(CommandDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, patterns: PatternSet, rows: list[int]
    ) -> None:
        super().__init__(parent, controller, "Frequency")
        self._rows, self._patterns = rows, patterns
        self.times = QLineEdit(exact(self._patterns.frequency[rows[0]]))
        self.times.selectAll()
        self.times.textChanged.connect(self.review)
        self.form.addRow("Times in each epoch", self.times)

    def plan(self) -> tuple[CommandLine, str]:
        times = exact(to_frequency(typed_number(self.times.text())))
        summary = f"Sets the frequency of {counted(len(self._rows), 'pattern')} to {times}."
        if self._patterns.has_sequences:
            summary += " A sequence comes as often as its first pattern."
        return commands.frequency(self._patterns, self._rows, times), summary
