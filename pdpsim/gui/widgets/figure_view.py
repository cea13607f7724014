"""A widget that shows a figure."""

import copy
import time

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pdpsim.figures.figure import Figure, Notice
from pdpsim.figures.parts import PartFigure
from pdpsim.figures.theme import LIGHT
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import pop_up
from pdpsim.gui.widgets.exporting import figure_actions


class FigureView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.figure: Figure = Notice("")
        self.paint_seconds = 0.0
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        controller.theme_changed.connect(self.update)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title)
        self.update()

    def export_actions(self) -> list[QAction]:
        if isinstance(self.figure, Notice):
            return []
        size = self.size() * (LIGHT.em / self.controller.theme.em)
        figure = copy.copy(self.figure)  # Painting it elsewhere must not move its parts here.
        if isinstance(figure, PartFigure):
            figure.selected = None
        return figure_actions(self, self.controller, figure, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        began = time.thread_time()
        with QPainter(self) as painter:
            self.figure.draw(painter, QRectF(self.rect()), self.controller.theme)
            self.paint_over(painter)
        self.paint_seconds = time.thread_time() - began

    def paint_over(self, painter: QPainter) -> None:
        """For marks that belong to the screen and not to the figure."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, event.globalPos(), self.export_actions())
