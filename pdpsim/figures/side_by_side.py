"""Charts in a row, on one scale and under one caption and legend."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from pdpsim.figures.chart import Chart, Series
from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text
from pdpsim.figures.marks import draw_pixels
from pdpsim.figures.readout import Reading
from pdpsim.figures.scales import Range, written
from pdpsim.figures.theme import Theme

MOST_ACROSS = 3


class SideBySide(Chart):
    """The charts have the same ranges, and zoom together. Its own series are only the legend."""

    def __init__(
        self,
        caption: str,
        parts: Sequence[tuple[str, Figure]],
        legend: Sequence[Series] = (),
        subject: object = None,
    ) -> None:
        """Each part has a heading, which may be empty."""
        self.caption, self.parts, self._subject = caption, parts, subject
        self.farthest: float | None = None
        """If the parts are shaded: the distance that full colour stands for."""
        self.charts = [figure for _, figure in parts if isinstance(figure, Chart)]
        last = self.charts[-1]
        super().__init__(legend, last.x, last.y)

    @property
    def subject(self) -> object:
        return self._subject

    def whole_ranges(self) -> tuple[Range, Range]:
        return self.charts[-1].whole_ranges()

    def part_at(self, point: QPointF) -> Chart:
        def gap(chart: Chart) -> float:
            return (
                0 if chart.plot.contains(point) else (chart.plot.center() - point).manhattanLength()
            )

        return min(self.charts, key=gap)

    def read(self, point: QPointF) -> list[Reading]:
        return self.part_at(point).read(point)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, count = theme.em, len(self.parts)
        line = QRectF(rect.x() + 0.7 * em, rect.y() + 0.3 * em, rect.width() - 1.4 * em, 1.4 * em)
        caption = self.caption
        if count == 1 and (heading := self.parts[0][0]):
            caption += f", at {heading}"
        painter.setFont(theme.font(0.95, bold=True))
        draw_text(painter, line, caption, theme.ink, LEFT)
        painter.setFont(theme.font(0.88))
        top = self.paint_legend(painter, rect.adjusted(0.7 * em, 1.7 * em, -em / 2, 0), theme)
        if self.farthest is not None:
            rect = rect.adjusted(0, 0, 0, -1.8 * em)
            _paint_key(painter, QPointF(rect.center().x(), rect.bottom()), self.farthest, theme)
        is_flat = rect.width() > 2.5 * rect.height()
        rows = 1 if count <= MOST_ACROSS or is_flat else 2
        columns = -(-count // rows)
        width, height = rect.width() / columns, (rect.bottom() - top) / rows
        for k, (heading, figure) in enumerate(self.parts):
            cell = QRectF(
                rect.x() + k % columns * width, top + k // columns * height, width, height
            )
            if count > 1:
                painter.setFont(theme.font(0.95))
                draw_text(painter, QRectF(cell.x(), cell.y(), width, 1.6 * em), heading, theme.ink)
                cell.setTop(cell.y() + 1.2 * em)
            if isinstance(figure, Chart):
                figure.zoom = self.zoom
            painter.save()
            figure.paint(painter, cell, theme)
            painter.restore()
        self.scales = self.charts[-1].scales


def _paint_key(painter: QPainter, top: QPointF, farthest: float, theme: Theme) -> None:
    em = theme.em
    bar = QRectF(top.x() - 3 * em, top.y() + 0.4 * em, 9 * em, 0.8 * em)
    draw_pixels(painter, bar, theme.shade_all(np.linspace(0, 1, 64)[None]))
    draw_text(painter, bar.translated(-9.4 * em, 0), "distance   0", theme.ink, RIGHT)
    draw_text(painter, bar.translated(9.4 * em, 0), written(farthest, 3), theme.ink, LEFT)
