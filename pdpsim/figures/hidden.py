"""The hidden units' activations over all the patterns."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.analysis.hidden.study import HiddenUnits, studying_hidden_units
from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text, shaded_number
from pdpsim.figures.marks import draw_pixels
from pdpsim.figures.text import draw_upright
from pdpsim.figures.theme import Theme
from pdpsim.model.steps import finish
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_PIXELS = 800
"""Of more patterns or units than this, an evenly spaced sample is drawn."""


class Activations(Figure):
    """A row for each unit and a column for each pattern. A description's exceptions are boxed."""

    id = "hidden"
    title = "hidden activations"

    def __init__(self, study: HiddenUnits) -> None:
        self.study = study

    def table(self) -> Table:
        return self.study.table()

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, labels, values = theme.em, self.study.labels, self.study.activations.T
        painter.setFont(theme.font(0.88))
        area = rect.adjusted(em / 2, em / 3, -em / 2, -em / 3)
        margin = min(7 * em, max(theme.width_of(label, 0.88) for label in labels[:64]) + em / 2)
        width = min(5 * em, (area.width() - margin) / values.shape[1])
        top = self._paint_names(painter, area.adjusted(margin, 0, 0, 0), width, theme)
        height = min(2.6 * em, (area.bottom() - top) / len(values))
        grid = QRectF(area.x() + margin, top, width * values.shape[1], height * len(values))
        for row in range(0, len(labels), int(np.ceil(0.95 * em / max(height, 0.01)))):
            box = QRectF(area.x(), top + row * height, margin - 4, height)
            draw_text(painter, box, labels[row], theme.ink, RIGHT)
        if min(width, height) < 5:
            down, across = (-(-count // MOST_PIXELS) for count in values.shape)
            draw_pixels(painter, grid, theme.shade_all(values[::down, ::across]))
            return

        def cell(row: int, column: int) -> QRectF:
            return QRectF(grid.x() + column * width, top + row * height, width - 1, height - 1)

        for (row, column), value in np.ndenumerate(values):
            if width > 1.4 * em:
                shaded_number(painter, cell(row, column), value, theme)
            else:
                painter.fillRect(cell(row, column), theme.shade(value))
        painter.setPen(QPen(QColor(theme.ink), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row, description in enumerate(self.study.descriptions):
            for column in description.exceptions if description.is_plain else ():
                painter.drawRect(cell(row, column).adjusted(0.75, 0.75, -0.75, -0.75))

    def _paint_names(self, painter: QPainter, area: QRectF, width: float, theme: Theme) -> float:
        """Level if they fit, else upright, and then perhaps only some. Gives the y below them."""
        em, names = theme.em, self.study.run.patterns.names
        columns = range(0, len(self.study.activations), int(np.ceil(em / max(width, 1e-6))))
        longest = max(theme.width_of(names[column], 0.88) for column in columns)
        is_level = longest <= width - 2
        room = 1.4 * em if is_level else min(longest + 6, area.height() / 3)
        for column in columns:
            box = QRectF(area.x() + column * width, area.y(), width, room)
            if is_level:
                draw_text(painter, box, names[column], theme.muted)
            else:
                draw_upright(painter, box.adjusted(0, 0, 0, -3), names[column], theme.muted, LEFT)
        return area.y() + room


def hidden_activations(snapshot: Snapshot) -> Figure:
    return Activations(finish(studying_hidden_units(snapshot.run)))
