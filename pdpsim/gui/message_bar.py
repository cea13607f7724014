"""The strip under the toolbar: the latest message, and where the run stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QWidget

from pdpsim.gui.controller import Controller
from pdpsim.gui.part_edits import describe
from pdpsim.gui.widgets import having, plain_label, sentence, tip
from pdpsim.gui.worker import Activity, Message
from pdpsim.simulation.snapshot import Snapshot

PREPARING = "Preparing the learning rule. This takes a few seconds, the first time only…"
_MEANINGS = {
    "epoch": "How many times training has gone through the patterns.",
    "tss": "Total sum of squares: each pattern's squared error, added up during the last epoch "
    "while the weights were still changing. In CHIR, the number of wrong outputs.",
    "tss now": "The same sum for the weights as they stand now. It follows your edits at once.",
}


class MessageBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._message = Message("output")
        self._selected = controller.selected
        self.text = plain_label(wrap=True)
        self.text.setAccessibleName("Latest message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stage = plain_label(role="muted")
        self.readings: dict[str, QLabel] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 6, 0)
        self.undo_button = having(QToolButton(), text="Undo", objectName="choice")
        self.undo_button.clicked.connect(lambda: controller.send_alone("undo"))
        row.addWidget(self.text, 1)
        row.addWidget(self.undo_button)
        row.addWidget(self.stage)
        for name, meaning in _MEANINGS.items():
            label, self.readings[name] = (
                plain_label(f"  {name}", "muted"),
                plain_label(role="heading"),
            )
            for widget in label, self.readings[name]:
                widget.setToolTip(tip(meaning))
                row.addWidget(widget)
        controller.told.connect(self._hear)
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._show_message)
        controller.theme_changed.connect(self._dress)
        self._dress()

    @property
    def shows_error(self) -> bool:
        return self._message.is_bad

    def _dress(self) -> None:
        em = self._controller.theme.em
        self.setFixedHeight(round(2.7 * em))
        for reading in self.readings.values():
            reading.setMinimumWidth(round(4.2 * em))
        self._show_message()

    def _hear(self, message: Message) -> None:
        if message.kind == "command":
            self._message = Message("output")
        elif (
            message.kind in ("output", "undoable", "done", "error", "fault")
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
        elif not text and snapshot.network.n_units and not len(snapshot.patterns):
            text = (
                "There are no patterns to train on yet. Open a pattern file, or see the Build menu."
            )
        is_idle = self._controller.activity is Activity.IDLE
        self.undo_button.setVisible(self._message.kind == "undoable" and is_idle)
        text = sentence(text)
        colour = self._controller.theme.alarm if self.shows_error else self._controller.theme.ink
        if self.text.styleSheet() != (style := f"color: {colour};"):
            self.text.setStyleSheet(style)
        if text != self.text.text():
            self.text.setText(text)
            self.text.setToolTip(tip(text))

    def _follow(self) -> None:
        snapshot = self._controller.snapshot
        run = snapshot.run
        if self._selected != self._controller.selected:  # Its description replaces the message.
            self._selected, self._message = self._controller.selected, Message("output")
        self.stage.setText(run.rule.activity(run) if run.network.n_units else "")
        self.readings["epoch"].setText(f"{run.epoch:,}")
        for name, value in ("tss", _last_epochs_tss(snapshot)), ("tss now", snapshot.tested_tss):
            self.readings[name].setText(_reading(value))
        self._show_message()


def _last_epochs_tss(snapshot: Snapshot) -> float | None:
    curve, run = snapshot.document.timeline.curve, snapshot.run
    if curve.stride > 1:  # The curve no longer has every epoch, so the engine's own sum stands in.
        return float(run.core.pattern_error[run.patterns.training_rows].sum())
    point = run.epochs_done - curve.start - 1
    return float(curve.low[point]) if 0 <= point < len(curve.low) else None


def _reading(value: float | None) -> str:
    if value is None:
        return "–"
    return (
        f"{value:.4f}"
        if 1e-4 <= value < 100 and value % 1
        else f"{value:.{2 if value < 1 else 5}g}"
    )
