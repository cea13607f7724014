"""Charts in a row, on one scale and under one caption and legend."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from pdpsim.figures.chart import Chart, Series
from pdpsim.figures.figure import LEFT, Figure, draw_text
from pdpsim.figures.readout import Reading
from pdpsim.figures.scales import Range
from pdpsim.figures.theme import Theme

MOST_ACROSS = 3


class SideBySide(Chart):
    """The charts have the same ranges, and zoom together. Its own series are only the legend."""

    def __init__(
        self, caption: str, parts: Sequence[tuple[str, Figure]], legend: Sequence[Series] = ()
    ) -> None:
        """Each part has a heading."""
        self.caption, self.parts = caption, parts
        self.charts = [figure for _, figure in parts if isinstance(figure, Chart)]
        last = self.charts[-1]
        super().__init__(legend, replace(last.x, label=caption), replace(last.y, label=""))

    def whole_ranges(self) -> tuple[Range, Range]:
        return self.charts[-1].whole_ranges()

    def part_at(self, point: QPointF) -> Chart:
        def gap(chart: Chart) -> float:
            return 0 if chart.plot.contains(point) else (chart.plot.center() - point).manhattanLength()

        return min(self.charts, key=gap)

    def read(self, point: QPointF) -> list[Reading]:
        return self.part_at(point).read(point)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, count = theme.em, len(self.parts)
        line = QRectF(rect.x() + 0.7 * em, rect.y() + 0.3 * em, rect.width() - 1.4 * em, 1.4 * em)
        caption = f"{self.caption}, at {self.parts[0][0]}" if count == 1 else self.caption
        painter.setFont(theme.font(0.95, bold=True))
        draw_text(painter, line, caption, theme.ink, LEFT)
        painter.setFont(theme.font(0.88))
        top = self.paint_legend(painter, rect.adjusted(0.2 * em, 1.7 * em, -em / 2, 0), theme)
        rows = 1 if count <= MOST_ACROSS or rect.width() > 18 * em * count else 2
        columns = -(-count // rows)
        width, height = rect.width() / columns, (rect.bottom() - top) / rows
        for k, (heading, figure) in enumerate(self.parts):
            cell = QRectF(rect.x() + k % columns * width, top + k // columns * height, width, height)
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
