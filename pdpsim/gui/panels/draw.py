"""Draw with a brush, and watch what the network makes of it."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from pdpsim.analysis.confusion import chosen_classes, classes_of
from pdpsim.analysis.handwriting import Hand, Stroke, pictured_input, response
from pdpsim.figures.figure import draw_text
from pdpsim.figures.pictures import fitted
from pdpsim.figures.reading import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import tooltip, with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.model.arrays import Floats
from pdpsim.model.own_units import OwnUnits
from pdpsim.model.values import exact
from pdpsim.simulation.snapshot import Snapshot


class Pad(QWidget):
    """The left button draws, and the right one clears."""

    changed = Signal()
    lifted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.shape, self.thickness = (1, 1), 1.0
        self.strokes: list[Stroke] = []
        self.is_down = False
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Drawing pad")
        self.setMinimumSize(80, 80)
        controller.theme_changed.connect(self.update)

    @property
    def box(self) -> QRectF:
        return fitted(self.shape, QRectF(self.rect()).adjusted(10, 10, -10, -10))

    def clear(self) -> None:
        self.strokes, self.is_down = [], False
        self.update()
        self.changed.emit()
        self.lifted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif event.button() == Qt.MouseButton.LeftButton and self.box.contains(event.position()):
            self.strokes.append(np.zeros((0, 2)))
            self.is_down = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_down:
            at = (event.position() - self.box.topLeft()) * (self.shape[1] / self.box.width())
            point, stroke = np.clip([at.y(), at.x()], 0, self.shape), self.strokes[-1]
            if len(stroke) and np.linalg.norm(point - stroke[-1]) < self.thickness / 8:
                return  # It would add nothing but work to every later move.
            self.strokes[-1] = np.vstack([stroke, point])
            self.update()
            self.changed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.is_down:
            self.mouseMoveEvent(event)
            self.is_down = False
            self.lifted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = self._controller.theme, self.box
        pixel = box.width() / self.shape[1]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.tile))
            painter.drawRect(box)
            if not self.strokes:
                painter.setFont(theme.font(1.1))
                draw_text(painter, box, "Draw here", theme.muted)
            painter.setClipRect(box)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(QColor(theme.positive), self.thickness * pixel)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self.strokes:
                points = [box.topLeft() + QPointF(x, y) * pixel for y, x in stroke.tolist()]
                painter.drawPoint(points[0])
                # Short lines are drawn far more quickly than one thick line that crosses itself.
                for start, end in pairwise(points):
                    painter.drawLine(start, end)


class DrawPanel(Panel):
    """The bars are worked out here, on a copy, so they keep up with the brush and with training.

    With nothing drawn, they are those of the pattern that was presented last.
    """

    id = "draw"
    title = "Draw"
    corner = "top left"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.pad, self.view = Pad(controller), FigureView(controller)
        meaning = "Give the drawing the size and the place that the patterns have."
        self.fit = with_properties(
            QToolButton(), text="Fit", checkable=True, checked=True, toolTip=tooltip(meaning)
        )
        self.clear_button = with_properties(
            QToolButton(), text="Clear", toolTip="Wipe the pad. So does a right click on it."
        )
        self.tools = [self.fit, self.clear_button]
        row = QHBoxLayout()
        row.addWidget(self.pad, 4)
        row.addWidget(self.view, 5)
        self.column.addLayout(row)
        self._hand_of = lru_cache(maxsize=1)(Hand.of)
        self._drawn: Floats | None = None
        """The inputs that the pad gives, for as long as no pattern is presented instead."""
        self._seen = controller.snapshot
        self.clear_button.clicked.connect(self.pad.clear)
        self.pad.changed.connect(self._read_pad)
        self.pad.lifted.connect(self._probe)
        self.fit.toggled.connect(self._refit)
        controller.changed.connect(self._give_way)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return bool(snapshot.program.takes_targets and pictured_input(snapshot.network))

    def refresh(self, snapshot: Snapshot) -> None:
        hand, run, network = self._hand_for(snapshot), snapshot.shown, snapshot.network
        if self._drawn is not None and len(self._drawn) == network.n_inputs:
            inputs, name = self._drawn, "input"
            outputs = response(snapshot.run, inputs)
        else:
            inputs, outputs = run.arrays.activation, run.arrays.activation[network.outputs.start :]
            name = "input" if run.pattern is None else run.patterns.names[run.pattern]
        picture, answer = hand.picture(inputs), ""
        if (classes := classes_of(run)) and picture.any():
            answer = (*classes, "")[chosen_classes(run.judge, outputs[None])[0]]
        values = OwnUnits.of(network).part(network.outputs).numbers(outputs)
        labels = classes if len(classes) == len(outputs) else network.output_labels
        self.view.show_figure(Reading(picture, name, labels, outputs, values, answer))

    def _hand_for(self, snapshot: Snapshot) -> Hand:
        hand = self._hand_of(snapshot.network, snapshot.patterns)
        if (self.pad.shape, self.pad.thickness) != (hand.shape, hand.thickness):
            self.pad.shape, self.pad.thickness = hand.shape, hand.thickness
            self.pad.update()
        return hand

    def _read_pad(self) -> None:
        snapshot = self.controller.snapshot
        if self.applies_to(snapshot):
            hand = self._hand_for(snapshot)
            picture = hand.write(self.pad.strokes, fit=self.fit.isChecked())
            others = snapshot.run.arrays.activation[: snapshot.network.n_inputs]
            self._drawn, self._next_refresh = hand.inputs(picture, others), 0.0
            self.follow()

    def _refit(self) -> None:
        if self.pad.strokes:
            self._read_pad()
            self._probe()

    def _probe(self) -> None:
        """Let the other panels show the drawing too, unless training has the network."""
        if self._drawn is not None and self.controller.activity is Activity.IDLE:
            scales = OwnUnits.of(self.controller.snapshot.network)
            values = (exact(scales.number(k, x)) for k, x in enumerate(self._drawn.tolist()))
            self.controller.send_draft(commands.probe(values), self)

    def _give_way(self) -> None:
        """A drawing lasts through training, but not through another model or a chosen pattern."""
        old, new = self._seen, self.controller.snapshot
        self._seen, row = new, new.run.pattern
        if self._drawn is None:
            return
        is_other = new.document.identity is not old.document.identity
        is_other |= pictured_input(new.network) != pictured_input(old.network)
        is_chosen = (
            row not in (None, old.run.pattern)
            and self.controller.activity is not Activity.TRAINING
            and new.run.presented - old.run.presented in (0, 1)
            and not np.array_equal(new.patterns.inputs[row], self._drawn)
        )
        if is_other or (is_chosen and not self.pad.is_down):
            self._drawn, self.pad.strokes, self.pad.is_down = None, [], False
            self.pad.update()
            self.follow()
