"""The strip under the toolbar: the latest message, and where the run stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, Message
from pdpsim.gui.widgets.basics import plain_label, sentence, tooltip, with_properties
from pdpsim.gui.widgets.part_edits import describe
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
        self._labels: dict[str, QLabel] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 6, 0)
        self.undo_button = with_properties(QToolButton(), text="Undo", objectName="choice")
        self.undo_button.clicked.connect(lambda: controller.stop_and_send(commands.undo()))
        row.addWidget(self.text, 1)
        row.addWidget(self.undo_button)
        row.addWidget(self.stage)
        for name, meaning in _MEANINGS.items():
            self._labels[name], self.readings[name] = (
                plain_label(f"  {name}", "muted"),
                plain_label(role="heading"),
            )
            for widget in self._labels[name], self.readings[name]:
                widget.setToolTip(tooltip(meaning))
                row.addWidget(widget)
        controller.message_posted.connect(self._on_message)
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._show_message)
        controller.theme_changed.connect(self._apply_theme)
        self._apply_theme()

    @property
    def shows_error(self) -> bool:
        return self._message.is_bad

    def _apply_theme(self) -> None:
        em = self._controller.theme.em
        self.setFixedHeight(round(2.7 * em))
        for reading in self.readings.values():
            reading.setMinimumWidth(round(4.2 * em))
        self._show_message()

    def _on_message(self, message: Message) -> None:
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
        elif not text and _lacks_patterns(snapshot):
            text = (
                "There are no patterns to train on yet. Open a pattern file, or see the Build menu."
            )
        is_idle = self._controller.activity is Activity.IDLE
        self.undo_button.setVisible(self._message.kind == "undoable" and is_idle)
        text = sentence(text)
        colour = self._controller.theme.error if self.shows_error else self._controller.theme.ink
        if self.text.styleSheet() != (style := f"color: {colour};"):
            self.text.setStyleSheet(style)
        if text != self.text.text():
            self.text.setText(text)
            self.text.setToolTip(tooltip(text))

    def _follow(self) -> None:
        snapshot = self._controller.snapshot
        run = snapshot.run
        if self._selected != self._controller.selected:  # Its description replaces the message.
            self._selected, self._message = self._controller.selected, Message("output")
        self.stage.setText(run.program.activity(run) if run.network.n_units else "")
        self._labels["epoch"].setText(f"  {run.program.axis}")
        self._labels["tss"].setText(f"  {run.program.measure.name}")
        for widget in self._labels["tss now"], self.readings["tss now"]:
            widget.setVisible(run.program.takes_targets)
        self.readings["epoch"].setText(f"{run.epoch:,}")
        for name, value in ("tss", _last_epochs_tss(snapshot)), ("tss now", None):
            self.readings[name].setText(_reading(value))
        self._show_message()


def _lacks_patterns(snapshot: Snapshot) -> bool:
    return bool(snapshot.program.learns and snapshot.network.n_units and not len(snapshot.patterns))


def _last_epochs_tss(snapshot: Snapshot) -> float | None:
    curve, run = snapshot.document.timeline.curve, snapshot.run
    if (
        curve.stride > 1 and run.program.learns
    ):  # The curve no longer has every epoch, so the engine's own sum stands in.
        return float(run.arrays.pattern_error[run.patterns.training_rows].sum())
    point = run.epochs_done - curve.start - 1
    return float(curve.low[point]) if 0 <= point < len(curve.low) else None


def _reading(value: float | None) -> str:
    if value is None:
        return "–"
    return (
        f"{value:.4f}"
        if 1e-4 <= abs(value) < 100 and value % 1
        else f"{value:.{2 if abs(value) < 1 else 5}g}"
    )
