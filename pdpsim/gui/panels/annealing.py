"""The annealing schedule, whose milestones are dragged or typed."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHBoxLayout

from pdpsim.figures.annealing import annealing_chart
from pdpsim.figures.chart import Chart, Scale
from pdpsim.figures.figure import Figure
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import Field, action, plain_label, pop_up, tooltip, with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.programs.cs.annealing import ANNEALING, Schedule
from pdpsim.simulation.snapshot import Snapshot

_REACH = 10
"""How many pixels from a milestone the pointer may be."""


class ScheduleView(FigureView):
    reads_at_once = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scales: tuple[Scale, Scale] | None = None
        self._dragged: tuple[Schedule, int] | None = None
        """The schedule as the drag found it, and the milestone's number in it."""
        self._has_moved = False

    @property
    def schedule(self) -> Schedule:
        return Schedule.parse(self.controller.snapshot.run.settings[ANNEALING.name])

    def show_figure(self, figure: Figure) -> None:
        if self._dragged and self.scales and isinstance(figure, Chart):
            # The axes hold still under the pointer.
            figure = replace(figure, x=self.scales[0].axis, y=self.scales[1].axis)
        super().show_figure(figure)

    def handles(self) -> list[QPointF]:
        if not (self.scales and ANNEALING.name in self.controller.snapshot.run.settings):
            return []
        xs, ys = (s.pixels(v).tolist() for s, v in zip(self.scales, self.schedule, strict=True))
        return list(map(QPointF, xs, ys))

    def _milestone_at(self, point: QPointF) -> int | None:
        gaps = [(handle - point).manhattanLength() for handle in self.handles()]
        return int(np.argmin(gaps)) if gaps and min(gaps) <= _REACH else None

    def _values_at(self, point: QPointF) -> tuple[int, float]:
        assert self.scales
        x, y = self.scales
        cycle = min(max(x.value(point.x()), 0), 2 * x.high)
        return round(cycle), round(min(max(y.value(point.y()), 0), 2 * y.high), 2)

    def paint_over(self, painter: QPainter) -> None:
        self.scales = self.figure.scales if isinstance(self.figure, Chart) else None
        theme = self.controller.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent), 2))
        painter.setBrush(QColor(theme.paper))
        for handle in self.handles():
            painter.drawEllipse(handle, 5, 5)

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if (k := self._milestone_at(point)) is None:
            return [], ""
        cycle, temperature = (values[k] for values in self.schedule)
        hint = "Drag it, or double-click to remove it." if k else "Drag it up or down."
        return [Reading(f"temperature {temperature:g} at cycle {cycle:,.0f}")], hint

    def mousePressEvent(self, event: QMouseEvent) -> None:
        k = self._milestone_at(event.position())
        if k is not None and event.button() == Qt.MouseButton.LeftButton:
            self._dragged, self._has_moved = (self.schedule, k), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.scales:
            self._has_moved = True
            self.controller.send_draft(self._moved_to(event.position()), self._dragged)
        elif self._milestone_at(event.position()) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SizeAllCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self._has_moved and self.scales:
            self.controller.send(self._moved_to(event.position()), gesture=self._dragged)
        self._dragged = None

    def _moved_to(self, point: QPointF) -> commands.CommandLine:
        """A milestone stays between its neighbours, and the first stays at cycle 0."""
        assert self._dragged
        schedule, k = self._dragged
        cycles, temperatures = schedule.cycles.copy(), schedule.temperatures.copy()
        cycle, temperatures[k] = self._values_at(point)
        if k:
            cycles[k] = np.clip(cycle, cycles[k - 1] + 1, np.append(cycles, np.inf)[k + 1] - 1)
        return commands.set_parameter(ANNEALING, str(Schedule(cycles, temperatures)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.scales and (k := self._milestone_at(event.position())) != 0:
            if k is None:
                self._change(*self._values_at(event.position()))
            else:
                self._change(int(self.schedule.cycles[k]), None)

    def _change(self, cycle: int, temperature: float | None) -> None:
        text = self.schedule.with_milestone(cycle, temperature)
        self.controller.send(commands.set_parameter(ANNEALING, text))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point, edits = QPointF(event.pos()), []
        if k := self._milestone_at(point):
            cycle = int(self.schedule.cycles[k])
            edits = [action(self, "Remove this milestone", lambda: self._change(cycle, None))]
        elif k is None and self.scales:
            values = self._values_at(point)
            edits = [action(self, "Add a milestone here", lambda: self._change(*values))]
        pop_up(self, event.globalPos(), edits, self.export_actions())


class AnnealingPanel(Panel):
    id = "annealing"
    title = "Annealing"
    corner = "bottom left"
    needs_kernel = False
    comes_forward = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = ScheduleView(controller)
        self.field = with_properties(Field(), accessibleName=ANNEALING.label)
        self.field.setToolTip(tooltip(f"{ANNEALING.meaning} For example: 2 20 0.05"))
        self.field.editingFinished.connect(self._typed)
        row = QHBoxLayout()
        row.setContentsMargins(8, 0, 8, 4)
        row.setSpacing(8)
        row.addWidget(plain_label("Start, then cycle and temperature", "muted"))
        row.addWidget(self.field, 1)
        row.addWidget(plain_label("Double-click adds a point", "muted"))
        self.column.addWidget(self.view)
        self.column.addLayout(row)
        controller.message_posted.connect(self._revert)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.has_temperature(snapshot.run.settings)

    def refresh(self, snapshot: Snapshot) -> None:
        self.view.show_figure(annealing_chart(snapshot))
        if not self.field.isModified() and self.field.text() != str(self.view.schedule):
            self.field.setText(str(self.view.schedule))

    def _revert(self, message: Message) -> None:
        if message.is_bad:  # A refused schedule must not stay in its field.
            self.follow()

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            words = (typed_number(word.strip(",;")) for word in self.field.text().split())
            line = commands.set_parameter(ANNEALING, " ".join(words))
            self.controller.send(line, gesture=object(), then=self.follow)
