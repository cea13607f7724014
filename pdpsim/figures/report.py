"""The plots of an experiment or a study."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.curves import blank_nan
from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.figure import LEFT, draw_text
from pdpsim.figures.theme import LIGHT, Theme
from pdpsim.model.report import Plot
from pdpsim.model.table import Table


class PlotFigure(Chart):
    """A chart under its title. What is published is dashed, and ours is solid."""

    def __init__(self, plot: Plot, caption: str = "") -> None:
        series = [
            Series(
                np.asarray(line.x, float),
                np.asarray(line.y, float),
                line.label if len(plot.lines) > 1 else "",
                line.colour,
                plot.kind,
                dash=1 if line.published else line.dash or line.colour // len(LIGHT.series),
                band=line.band,
            )
            for line in plot.lines
        ]
        x = Axis(plot.x_label, plot.log_x, whole=plot.whole_x and plot.kind != "steps")
        y = Axis(plot.y_label, plot.log_y, None if plot.log_y else 0, plot.top)
        super().__init__(series, x, y, plot.title, plot.marks)
        if any(line.band for line in plot.lines):
            self.make_table = lambda: _with_intervals(plot)
        self.caption = caption

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em = theme.em
        inner = rect.adjusted(0.5 * em, 0.3 * em, -0.5 * em, -0.3 * em)
        painter.setFont(theme.font(bold=True))
        draw_text(
            painter,
            QRectF(inner.x(), inner.y(), inner.width(), 1.5 * em),
            self.title,
            theme.ink,
            LEFT,
        )
        below = 0.0
        if self.caption:
            painter.setFont(theme.font(0.8))
            painter.setPen(QColor(theme.muted))
            flags = int(Qt.AlignmentFlag.AlignBottom) | int(Qt.TextFlag.TextWordWrap)
            below = painter.boundingRect(inner, flags, self.caption).height() + 0.6 * em
            painter.drawText(inner, flags, self.caption)
        super().paint(painter, rect.adjusted(0, 1.8 * em, 0, -below), theme)


def _with_intervals(plot: Plot) -> Table:
    rows = (
        [line.label, *blank_nan(point)]
        for line in plot.lines
        for point in np.column_stack([line.x, line.y, *(line.band or ())]).tolist()
    )
    return Table(["series", plot.x_label, plot.y_label, "low", "high"], rows)
