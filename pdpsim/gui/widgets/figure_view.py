"""A widget that shows a figure."""

import copy
import time

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pdpsim.figures.figure import Figure, Notice
from pdpsim.figures.parts import PartFigure
from pdpsim.figures.readout import Reading, paint_readout
from pdpsim.figures.theme import LIGHT
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import pop_up
from pdpsim.gui.widgets.exporting import figure_actions

_ENDS_HOVER = (
    QEvent.Type.Leave,
    QEvent.Type.Hide,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.KeyPress,
)


class FigureView(QWidget):
    reads_at_once = False
    """Whether values show as soon as the pointer comes, or only when it rests, like a tooltip."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.figure: Figure = Notice("")
        self.painted: Figure = self.figure
        """The figure that is on the screen. Only one that was painted knows where things are."""
        self._document = controller.snapshot.document
        """The model when the figure was made. Training may since have moved on."""
        self.paint_seconds = 0.0
        self._pointer: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        controller.theme_changed.connect(self.update)

    def show_figure(self, figure: Figure) -> None:
        self.figure, self._document = figure, self.controller.snapshot.document
        self.setAccessibleName(figure.title)
        self.update()

    def export_actions(self) -> list[QAction]:
        if isinstance(self.figure, Notice):
            return []
        size = self.size() * (LIGHT.em / self.controller.theme.em)
        figure = copy.copy(self.figure)  # Painting it elsewhere must not move its parts here.
        if isinstance(figure, PartFigure):
            figure.selected = None
        return figure_actions(self, self.controller, figure, size, self._document)

    def paintEvent(self, event: QPaintEvent) -> None:
        began = time.thread_time()
        with QPainter(self) as painter:
            self.figure.draw(painter, QRectF(self.rect()), self.controller.theme)
            self.painted = self.figure
            self.paint_over(painter)
            readings, hint = self.hovered()
            if readings and self._pointer is not None:
                theme = self.controller.theme
                paint_readout(painter, readings, hint, self._pointer, QRectF(self.rect()), theme)
        self.paint_seconds = time.thread_time() - began

    def paint_over(self, painter: QPainter) -> None:
        """For marks that belong to the screen and not to the figure."""

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        """The values at a point, and a hint of what can be done there."""
        return [], ""

    def hovered(self) -> tuple[list[Reading], str]:
        """What is under the pointer. It is read anew for each frame, so it is never stale."""
        return ([], "") if self._pointer is None else self.read(self._pointer)

    def event(self, event: QEvent) -> bool:
        if event.type() in _ENDS_HOVER:
            self._point_at(None)
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if self.read(QPointF(event.pos()))[0]:
                self._point_at(QPointF(event.pos()))
                return True
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            follows = not event.buttons() and (self.reads_at_once or self.hovered()[0])
            self._point_at(event.position() if follows else None)
        return super().event(event)

    def _point_at(self, point: QPointF | None) -> None:
        if point is not None or self._pointer is not None:
            self._pointer = point
            self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, event.globalPos(), self.export_actions())
