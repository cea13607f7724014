"""Damage a pattern by clicking, and watch it be completed cycle by cycle."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton

from pdpsim.analysis.completion import Completion, completes, completing
from pdpsim.figures.completion import CompletionFigure
from pdpsim.figures.figure import number
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.insight.background import BackgroundPanel
from pdpsim.gui.widgets.basics import plain_label, tooltip, with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.wheel import Slider
from pdpsim.model.arrays import Floats
from pdpsim.model.own_units import OwnUnits
from pdpsim.model.steps import Steps
from pdpsim.model.values import exact
from pdpsim.simulation.snapshot import Snapshot

REPLAY_MS, SLOWEST_FRAME_MS, FASTEST_FRAME_MS = 1500, 300, 20


class CueView(FigureView):
    touched = Signal(int)
    """A unit of the cue. It comes once in each stroke that crosses it."""
    lifted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.stroke: set[int] | None = None
        self.setMouseTracking(True)

    def _unit_at(self, point: QPointF) -> int | None:
        return self.painted.unit_at(point) if isinstance(self.painted, CompletionFigure) else None

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if (unit := self._unit_at(point)) is None or not isinstance(self.painted, CompletionFigure):
            return [], ""
        run, cue, *_ = self.painted.completion
        text = f"{run.network.labels[unit]}: {number(cue[unit], whole=True)}"
        return [Reading(text)], "Click or drag to damage the cue."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.stroke = set()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        unit = self._unit_at(event.position())
        self.setCursor(
            Qt.CursorShape.ArrowCursor if unit is None else Qt.CursorShape.PointingHandCursor
        )
        if self.stroke is not None and unit is not None and unit not in self.stroke:
            self.stroke.add(unit)
            self.touched.emit(unit)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self.stroke = self.stroke, None
        if stroke:
            self.lifted.emit()


class CompletionPanel(BackgroundPanel[Completion]):
    id = "completion"
    title = "Completion"
    corner = "top left"
    comes_forward = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = CueView(controller)
        self.flip = self._button(
            "Flip", "Clicking the cue changes a unit's sign. A blank becomes 1."
        )
        self.blank = self._button(
            "Blank", "Clicking the cue sets a unit to 0, so it gives no clue."
        )
        brushes = QButtonGroup(self)
        for brush in self.flip, self.blank:
            brushes.addButton(with_properties(brush, checkable=True, checked=brush is self.flip))
        self.replay = self._button("Replay", "Show the cycles again, from rest.")
        self.cycle = with_properties(Slider(Qt.Orientation.Horizontal), accessibleName="Cycle")
        row = QHBoxLayout()
        row.setContentsMargins(8, 0, 18, 4)
        row.setSpacing(6)
        for widget in plain_label("Click the cue to", "muted"), self.flip, self.blank:
            row.addWidget(widget)
        row.addSpacing(controller.theme.em)
        row.addWidget(self.replay)
        row.addWidget(self.cycle, 1)
        self.column.addWidget(self.view, 1)
        self.column.addLayout(row)
        self._draft: Floats | None = None
        """The cue as the user has made it, until the network has answered that."""
        self._shown_cue = np.zeros(0)
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_on)
        self.replay.clicked.connect(self._play)
        self.cycle.valueChanged.connect(self._show)
        self.cycle.actionTriggered.connect(self._player.stop)
        self.view.touched.connect(self._damage)
        self.view.lifted.connect(self._present)

    def _button(self, text: str, meaning: str) -> QToolButton:
        return with_properties(QToolButton(), text=text, toolTip=tooltip(meaning))

    def applies_to(self, snapshot: Snapshot) -> bool:
        return completes(snapshot.run)

    def question(self, snapshot: Snapshot) -> Steps[Completion]:
        return completing(snapshot.run)

    def show_answer(self, answer: Completion) -> None:
        is_answered = answer.run is self.controller.snapshot.run and self.controller.is_idle
        is_other = self._draft is not None and len(self._draft) != len(answer.cue)
        if is_other or (is_answered and not self.view.stroke) or self._is_training:
            self._draft = None
        is_new, self._shown_cue = not np.array_equal(answer.cue, self._shown_cue), answer.cue
        was_at_end = self.cycle.value() == self.cycle.maximum()
        self.cycle.setMaximum(len(answer.cycles) - 1)
        if is_new and not self._is_training:
            self._play()
        elif was_at_end or self._is_training:
            self.cycle.setValue(self.cycle.maximum())
        self._show()

    @property
    def _is_training(self) -> bool:
        return self.controller.activity is Activity.TRAINING

    def _show(self) -> None:
        if answer := self.answer:
            frame = min(self.cycle.value(), len(answer.cycles) - 1)
            if self._draft is not None:
                answer, frame = answer._replace(cue=self._draft), 0
            self.view.show_figure(CompletionFigure(answer, frame))

    def _play(self) -> None:
        self.cycle.setValue(0)
        pause = REPLAY_MS // max(1, self.cycle.maximum())
        self._player.start(max(FASTEST_FRAME_MS, min(SLOWEST_FRAME_MS, pause)))

    def _play_on(self) -> None:
        self.cycle.setValue(self.cycle.value() + 1)
        if self.cycle.value() == self.cycle.maximum():
            self._player.stop()

    def _damage(self, unit: int) -> None:
        if self.answer and unit < len(self.answer.cue):
            cue = self.answer.cue.copy() if self._draft is None else self._draft.copy()
            cue[unit] = 0 if self.blank.isChecked() else -cue[unit] or 1
            self._draft = cue
            self._show()

    def _present(self) -> None:
        if self._draft is not None:
            scales = OwnUnits.of(self.controller.snapshot.network)
            values = (exact(scales.number(k, x)) for k, x in enumerate(self._draft.tolist()))
            self.controller.stop_and_send(commands.probe(values))
