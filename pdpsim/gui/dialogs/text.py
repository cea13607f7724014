"""Asks for a text, and for what to predict in it."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QPushButton, QWidget

from pdpsim.formats.files import read_text
from pdpsim.formats.text import parse_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.command_dialog import CommandDialog, NotYetError
from pdpsim.gui.widgets.basics import sentence, tooltip, with_properties
from pdpsim.gui.widgets.prompts import choose_files
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.errors import PdpError
from pdpsim.model.values import listing
from pdpsim.simulation.edits.text import USUAL_HIDDEN

MOST_CHECKED = 200_000
"""In characters. A longer text would hold up the window, so only the command reads it."""
_PREVIEW = 2000
_FROM_FILE = "Use a text file…"


class TextDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Patterns from text")
        self._file: Path | None = None
        self._file_text = ""
        self.text = with_properties(QPlainTextEdit(), accessibleName="Text", tabChangesFocus=True)
        self.text.setPlaceholderText("Type or paste a text, such as: ba dii guuu dii ba ba guuu")
        self.file_button = QPushButton(_FROM_FILE, autoDefault=False)
        self.form.addRow(self.text)
        self.form.addRow("", self.file_button)
        self.by = self._choice("Predict", {"letter": "the next letter", "word": "the next word"})
        self.sequences = self._choice(
            "Sequences",
            {"none": "all one stream", "lines": "each line", "sentences": "each sentence"},
        )
        self.hidden = self.number_box("Hidden units", USUAL_HIDDEN["letter"], 1, 1000)
        self.context = QCheckBox("Give them a context")
        self.context.setChecked(True)
        self.context.setToolTip(tooltip("It holds the hidden activations from the step before."))
        self.form.addRow("", self.context)
        self.text.textChanged.connect(self.review)
        self.context.toggled.connect(self.review)
        self.file_button.clicked.connect(self._choose_source)
        self.by.activated.connect(self._suggest_size)

    def plan(self) -> tuple[CommandLine, str]:
        text = self._file_text if self._file else self.text.toPlainText()
        if not text.strip():
            raise NotYetError("Spaces and punctuation are left out, and capitals count as small.")
        by, sequences = self.by.currentData(), self.sequences.currentData()
        command = commands.use_text(
            self._file or text, by, sequences, self.hidden.value(), self.context.isChecked()
        )
        if len(text) > MOST_CHECKED:
            return command, f"Builds a new model from {len(text):,} characters."
        parsed = parse_text(text, by, sequences)
        return command, f"Builds a new model of {parsed}: {listing(parsed.classes, most=8)}."

    def _choice(self, label: str, texts: dict[str, str]) -> ComboBox:
        box = ComboBox()
        for value, text in texts.items():
            box.addItem(text, value)
        box.activated.connect(self.review)
        self.form.addRow(label, box)
        return box

    def _suggest_size(self) -> None:
        if self.hidden.value() in USUAL_HIDDEN.values():
            self.hidden.setValue(USUAL_HIDDEN[self.by.currentData()])

    def _choose_source(self) -> None:
        if self._file:
            self._show_source(None, "")
        else:
            choose_files(self, "Open a text", self.controller.folder, "Text (*.txt)", self._read)

    def _read(self, paths: list[Path]) -> None:
        try:
            self._show_source(paths[0], read_text(paths[0]))
        except PdpError as error:
            self.summary.setText(sentence(str(error)))

    def _show_source(self, file: Path | None, text: str) -> None:
        self._file, self._file_text = file, text
        self.file_button.setText("Type a text instead" if file else _FROM_FILE)
        self.text.setReadOnly(bool(file))
        self.text.setPlainText(text[:_PREVIEW] + " …" * (len(text) > _PREVIEW))
