"""The strip under the toolbar: the latest message, and where the run stands."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, Message
from pdpsim.gui.shell.readings import Readings
from pdpsim.gui.widgets.basics import plain_label, sentence, set_role, tooltip, with_properties
from pdpsim.gui.widgets.part_edits import describe, describe_piece
from pdpsim.simulation.snapshot import Snapshot

LEAST_TEXT_EM, MOST_TEXT_EM = 26, 3.7
"""The message's least width beside the readings, and its greatest height."""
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
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._box.setContentsMargins(12, 0, 6, 0)
        self._box.addLayout(row := QHBoxLayout(), 1)
        self._box.addWidget(self.readings, 0, Qt.AlignmentFlag.AlignRight)
        row.addWidget(self.text, 1)
        self._buttons = self.undo_button, self.why_button, self.heal_button
        for button in self._buttons:
            row.addWidget(button)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        controller.message_posted.connect(self._on_message)
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._show_message)
        self._show_message()

    @property
    def shows_error(self) -> bool:
        return self._message.is_bad

    @contextmanager
    def keeping_message(self) -> Iterator[None]:
        """For a selection that the user did not make, which must not hide what was just said."""
        message = self._message
        yield
        self._on_message(message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Two lines, or more for a message that needs them. Wide readings get a line above it."""
        em, readings = self._controller.theme.em, self.readings.sizeHint()
        room = self.width() - 24
        is_stacked = room - readings.width() < LEAST_TEXT_EM * em
        room -= 0 if is_stacked else readings.width()
        room -= sum(b.sizeHint().width() + 6 for b in self._buttons if not b.isHidden())
        needed = min(self.text.heightForWidth(max(1, room)), round(MOST_TEXT_EM * em))
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.BottomToTop if is_stacked else ways.LeftToRight)
        self._box.setSpacing(0 if is_stacked else 6)
        self.setFixedHeight(max(round(2.7 * em), needed + 2 + is_stacked * readings.height()))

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
        set_role(self.text, "error" if self.shows_error else "")
        if text != self.text.text():
            self.text.setText(text)
            self.text.setToolTip(tooltip(text))
        self._fit()

    def _follow(self) -> None:
        selected = self._controller.selected, self._controller.picked
        if self._selected != selected:  # Its description replaces the message.
            self._selected, self._message = selected, Message("output")
        self._show_message()


def _lacks_patterns(snapshot: Snapshot) -> bool:
    return bool(snapshot.program.learns and snapshot.network.n_units and not len(snapshot.patterns))
