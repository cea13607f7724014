"""A picture as the network gets it, beside a bar for each output."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text, number
from pdpsim.figures.pictures import draw_framed, fitted
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.table import Table

MOST_BARS = 30


@dataclass
class Reading(Figure):
    picture: Floats
    name: str
    labels: Sequence[str]
    outputs: Floats
    values: Floats
    """The outputs in their columns' own units."""
    answer: str
    """The predicted class, if there is one."""
    title = "outputs"

    def table(self) -> Table:
        return Table(["output", "value"], list(zip(self.labels, self.values.tolist(), strict=True)))

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em = theme.em
        area = rect.adjusted(0.3 * em, 0.7 * em, -0.7 * em, -0.7 * em)
        side = area.width() * 0.3
        room = QRectF(area.x(), area.y() + 1.5 * em, side, area.height() - 4 * em)
        box = fitted(self.picture.shape, room)
        draw_framed(painter, box, self.picture, theme)
        painter.setFont(theme.font(0.88))
        draw_text(
            painter, QRectF(area.x(), box.y() - 1.5 * em, side, 1.4 * em), self.name, theme.muted
        )
        painter.setFont(
            theme.font(1.5 if theme.width_of(self.answer, 1.7) < side else 1, bold=True)
        )
        draw_text(
            painter, QRectF(area.x(), box.bottom(), side, 2.4 * em), self.answer, theme.accent
        )
        self._paint_bars(painter, area.adjusted(side + 0.6 * em, 0, 0, 0), theme)

    def _paint_bars(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """Of very many outputs, only the most active are shown."""
        shown = sorted((-self.outputs).argsort(kind="stable")[:MOST_BARS].tolist())
        height = min(2.2 * theme.em, area.height() / len(shown))
        scale = min(0.95, 0.9 * height / theme.em)
        longest = max(theme.width_of(self.labels[k], scale) for k in shown)
        left, right = min(1.15 * longest + 6, area.width() / 2.5), 2.9 * theme.em * scale
        top, length = area.center().y() - height * len(shown) / 2, area.width() - left - right
        for row, k in enumerate(shown):
            y, is_answer = top + row * height, self.labels[k] == self.answer
            output = 0 if math.isnan(self.outputs[k]) else float(self.outputs[k])
            painter.setFont(theme.font(scale, bold=is_answer))
            draw_text(
                painter, QRectF(area.x(), y, left - 5, height), self.labels[k], theme.ink, RIGHT
            )
            bar = QRectF(area.x() + left, y + 0.15 * height, length, 0.7 * height)
            painter.fillRect(bar, QColor(theme.tile))
            value = QRectF(bar.right() + 4, y, right, height)
            draw_text(painter, value, number(float(self.values[k])), theme.muted, LEFT)
            bar.setWidth(length * min(1.0, abs(output)))
            painter.fillRect(bar, QColor(theme.accent) if is_answer else theme.sign_colour(output))
