"""The strip under the toolbar: the latest message, and where the run stands."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, Message
from pdpsim.gui.shell.readings import Readings
from pdpsim.gui.widgets.basics import plain_label, sentence, tooltip, with_properties
from pdpsim.gui.widgets.part_edits import describe, describe_piece
from pdpsim.simulation.snapshot import Snapshot

PREPARING = "Preparing the model. This takes a few seconds, the first time only…"


class MessageBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._message = Message("output")
        self._selected = controller.selected, controller.picked
        self.text = plain_label(wrap=True)
        self.text.setAccessibleName("Latest message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.undo_button = with_properties(QToolButton(), text="Undo", objectName="choice")
        self.undo_button.clicked.connect(lambda: controller.stop_and_send(commands.undo()))
        self.why_button = with_properties(QToolButton(), text="Diagnosis", objectName="choice")
        self.why_button.clicked.connect(lambda: controller.show_panel("diagnosis"))
        self.heal_button = with_properties(QToolButton(), text="Heal", objectName="choice")
        self.heal_button.setToolTip("The network is damaged. Undo every lesion exactly.")
        self.heal_button.clicked.connect(lambda: controller.send(commands.heal()))
        self.readings = Readings(controller)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 6, 0)
        row.addWidget(self.text, 1)
        for widget in self.undo_button, self.why_button, self.heal_button, self.readings:
            row.addWidget(widget)
        controller.message_posted.connect(self._on_message)
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._show_message)
        controller.theme_changed.connect(self._apply_theme)
        self._apply_theme()

    @property
    def shows_error(self) -> bool:
        return self._message.is_bad

    @contextmanager
    def keeping_message(self) -> Iterator[None]:
        """For a selection that the user did not make, which must not hide what was just said."""
        message = self._message
        yield
        self._on_message(message)

    def _apply_theme(self) -> None:
        em = self._controller.theme.em
        self.setFixedHeight(round(2.7 * em))
        self._show_message()

    def _on_message(self, message: Message) -> None:
        if message.kind == "command":
            self._message = Message("output")
        elif (
            message.kind in ("output", "undoable", "trouble", "done", "error", "fault")
            and "\n" not in message.text
        ):
            self._message = message
        self._show_message()

    def _show_message(self) -> None:
        text, snapshot = self._message.text, self._controller.snapshot
        if not self.shows_error and not snapshot.compiled:
            text = PREPARING
        elif not text and (part := self._controller.selected):
            text = describe(self._controller, part).replace("\n", ". ")
        elif not text and (piece := self._controller.picked):
            kind = "Group" if isinstance(piece, str) else "Projection"
            text = f"{kind} " + describe_piece(self._controller, piece).replace("\n", ". ")
        elif not text and _lacks_patterns(snapshot):
            text = "There are no patterns to train on yet. Open a file, or see the Patterns panel."
        is_idle = self._controller.activity is Activity.IDLE
        self.undo_button.setVisible(self._message.kind == "undoable" and is_idle)
        self.why_button.setVisible(self._message.kind == "trouble" and is_idle)
        self.heal_button.setVisible(snapshot.network.lesion is not None)
        text = sentence(text)
        colour = self._controller.theme.error if self.shows_error else self._controller.theme.ink
        if self.text.styleSheet() != (style := f"color: {colour};"):
            self.text.setStyleSheet(style)
        if text != self.text.text():
            self.text.setText(text)
            self.text.setToolTip(tooltip(text))

    def _follow(self) -> None:
        selected = self._controller.selected, self._controller.picked
        if self._selected != selected:  # Its description replaces the message.
            self._selected, self._message = selected, Message("output")
        self._show_message()


def _lacks_patterns(snapshot: Snapshot) -> bool:
    return bool(snapshot.program.learns and snapshot.network.n_units and not len(snapshot.patterns))
