"""A widget that shows a chart, tells the values under the pointer, and zooms and pans."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QPushButton

from pdpsim.figures.chart import Chart
from pdpsim.figures.figure import Figure
from pdpsim.figures.readout import Reading
from pdpsim.figures.scales import Range, Scale
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import action, pop_up
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.wheel import NOTCH, is_coasting, is_meant_for

_STEP = 0.8
"""What one notch of the wheel, or one press of +, leaves on view."""
_CLOSEST = 1e-3
_KEY = Qt.Key
_ZOOMS = {_KEY.Key_Plus: _STEP, _KEY.Key_Equal: _STEP, _KEY.Key_Minus: 1 / _STEP}
_PANS = {
    _KEY.Key_Left: (-0.1, 0.0),
    _KEY.Key_Right: (0.1, 0.0),
    _KEY.Key_Up: (0.0, 0.1),
    _KEY.Key_Down: (0.0, -0.1),
}


class ChartView(FigureView):
    """Any other figure is just shown."""

    reads_at_once = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.zoom: tuple[Range, Range] | None = None
        """In the chart's own units, so that the view holds still while the chart grows."""
        self.show_all = QPushButton("Show all", self)
        self.show_all.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_all.setCursor(Qt.CursorShape.ArrowCursor)
        self.show_all.clicked.connect(lambda: self._zoom_to(None))
        self.show_all.setStyleSheet("padding: 0 8px;")
        self.show_all.hide()
        self._zoomable: Chart | None = None
        self._grip: QPointF | None = None

    def show_figure(self, figure: Figure) -> None:
        is_same = _subject(figure) == _subject(self.figure)
        super().show_figure(figure)
        if not is_same:
            self._zoomable = None
        self._zoom_to(self.zoom if is_same else None)

    def paint_over(self, painter: QPainter) -> None:
        chart = self.figure
        self._zoomable = chart if isinstance(chart, Chart) and chart.scales else None

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if not (self._zoomable and self._plot_at(point).adjusted(-8, -8, 8, 8).contains(point)):
            return [], ""
        hint = "Scroll to zoom." if self.hasFocus() else "Click, then scroll to zoom."
        return self._zoomable.read(point), "Drag to move." if self.zoom else hint

    def _plot_at(self, point: QPointF) -> QRectF:
        return self._zoomable.part_at(point).plot if self._zoomable else QRectF()

    def resizeEvent(self, event: object) -> None:
        self._place_button()

    def wheelEvent(self, event: QWheelEvent) -> None:
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        is_meant = is_meant_for(self, event) or (with_control and not is_coasting(event))
        if is_meant and self._plot_at(event.position()).contains(event.position()):
            self._move(_STEP ** (event.angleDelta().y() / NOTCH), about=event.position())
            event.accept()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_held = event.buttons() & Qt.MouseButton.LeftButton
        if is_held and self._grip is not None and self._zoomable and self.zoom:
            moved, plot = event.position() - self._grip, self._zoomable.plot
            self._grip = event.position()
            self._move(shift=(-moved.x() / plot.width(), moved.y() / plot.height()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom_to(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _KEY(event.key())
        if key in _ZOOMS:
            self._move(_ZOOMS[key])
        elif key in _PANS and self.zoom:
            self._move(shift=_PANS[key])
        elif key in (_KEY.Key_Escape, _KEY.Key_Home) and self.zoom:
            self._zoom_to(None)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        zooms = (
            [action(self, "Zoom in\t+", lambda: self._move(0.5, point))] if self._zoomable else []
        )
        if self.zoom:
            zooms.append(action(self, "Show all\tHome", self.show_all.click))
        pop_up(self, event.globalPos(), zooms, self.export_actions())

    def _move(self, factor: float = 1, about: QPointF | None = None, shift: Range = (0, 0)) -> None:
        """Scale the view about a pixel, and shift it by shares of its own size.

        pyqtgraph's ViewBox could do these sums, but PySide6 6.12 may crash once one is discarded.
        """
        if not (chart := self._zoomable):
            return
        whole, plot = chart.whole_ranges(), self._plot_at(about or QPointF())
        # On each axis, the whole chart runs from 0 to 1.
        x, y = Scale(chart.x, *whole[0]), Scale(chart.y, *whole[1])
        across, up = self.zoom or whole
        low, high = np.clip([x.pixels(np.array(across)), y.pixels(np.array(up))], 0, 1).T
        size, about = high - low, plot.center() if about is None else about
        pivot = np.array([about.x() - plot.left(), plot.bottom() - about.y()])
        pivot /= plot.width(), plot.height()
        factor = max(factor, min(1, _CLOSEST / size.max()))
        new_size = np.minimum(1, factor * size)
        low = np.clip(low + pivot * (size - new_size) + size * shift, 0, 1 - new_size)
        (left, bottom), (right, top) = low.tolist(), (low + new_size).tolist()
        zoom = (x.value(left), x.value(right)), (y.value(bottom), y.value(top))
        self._zoom_to(None if min(right - left, top - bottom) > 0.999 else zoom)

    def _zoom_to(self, zoom: tuple[Range, Range] | None) -> None:
        if isinstance(self.figure, Chart):
            self.figure.zoom = zoom
        if zoom != self.zoom:
            self.zoom = zoom
            self.setCursor(Qt.CursorShape.OpenHandCursor if zoom else Qt.CursorShape.ArrowCursor)
            self.show_all.setVisible(bool(zoom))
            self._place_button()
            self.update()

    def _place_button(self) -> None:
        """In the corner beside the x label, where it hides no data."""
        button = self.show_all
        button.resize(button.sizeHint().width(), round(1.5 * self.controller.theme.em))
        button.move(self.width() - button.width() - 6, self.height() - button.height() - 1)


def _subject(figure: Figure) -> object:
    return figure.subject if isinstance(figure, Chart) else None
