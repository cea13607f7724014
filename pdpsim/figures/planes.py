"""The patterns in hidden-unit space, and the lines that units draw in a plane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.analysis.hidden.planes import Line, Plane, hidden_space
from pdpsim.analysis.hidden.study import studying_hidden_units
from pdpsim.figures.chart import Axis, Chart, Scale, Series
from pdpsim.figures.figure import Figure
from pdpsim.figures.readout import Reading, read_series
from pdpsim.figures.scales import written
from pdpsim.figures.series import paint_names
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.steps import finish
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_POINTS, MOST_NAMED, MOST_LINES = 1000, 32, 64
LINE_COLOURS = (0, 1, 6, 7, 5, 4)  # Neither the orange nor the blue of the background.


class PlaneChart(Chart):
    """Points are solid where the target is on. Each line has ticks on its unit's on side."""

    def __init__(self, plane: Plane) -> None:
        self.plane, labels = plane, plane.run.network.labels
        self.lines = plane.lines[:MOST_LINES]
        series = line_series(self.lines, plane.limits, labels, LINE_COLOURS)
        x, y = (
            Axis(labels[unit], low=low, high=high)
            for unit, (low, high) in zip(plane.axes, plane.limits.T.tolist(), strict=True)
        )
        self.id = "space"
        super().__init__(series, x, y, "hidden-unit space")

    def table(self) -> Table:
        plane = self.plane
        target = f"target {plane.run.network.labels[plane.output]}"
        values = np.column_stack([plane.points, plane.targets]).tolist()
        rows = ([name, *row] for name, row in zip(plane.run.patterns.names, values, strict=False))
        return Table(["pattern", self.x.label, self.y.label, target], rows)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        # The legend keeps its row even with no lines, so that the plot stays still in training.
        super().paint(painter, rect.adjusted(0, 1.3 * theme.em * (not self.series), 0, 0), theme)
        if self.scales and len(self.plane.points) <= MOST_NAMED:
            names = self.plane.run.patterns.names
            paint_names(painter, names, self._pixels(*self.scales), self.plot, theme)

    def read(self, point: QPointF) -> list[Reading]:
        """The nearest pattern."""
        plane = self.plane
        output = plane.run.network.labels[plane.output]
        patterns = Series(
            plane.points[:, 0],
            plane.points[:, 1],
            colour=None,
            kind="points",
            names=plane.run.patterns.names,
            detail=lambda row: f"{output} should be {written(plane.targets[row])}",
        )
        return read_series([patterns], *self.scales, point) if self.scales else []

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        paint_ticks(painter, self.lines, self.series, x, y, theme)
        super().paint_data(painter, x, y, theme)
        self._paint_points(painter, x, y, theme)

    def _pixels(self, x: Scale, y: Scale) -> Floats:
        return np.column_stack(
            [x.pixels(self.plane.points[:, 0]), y.pixels(self.plane.points[:, 1])]
        )

    def _paint_points(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        plane, em = self.plane, theme.em
        stride = max(1, -(-len(plane.points) // MOST_POINTS))
        pixels, targets = self._pixels(x, y)[::stride], plane.targets[::stride]
        radius, middle = (
            em * (0.36 if len(pixels) <= MOST_NAMED else 0.2),
            plane.run.middle_of(plane.output),
        )
        painter.setPen(QPen(QColor(theme.ink), 1.2))
        # The solid ones are smaller and go on top, so that both kinds show where they coincide.
        for is_on in False, True:
            painter.setBrush(QColor(theme.ink if is_on else theme.paper))
            size = radius * (0.65 if is_on else 1)
            for across, down in pixels[(targets > middle) == is_on].tolist():
                painter.drawEllipse(QPointF(across, down), size, size)


def line_series(
    lines: Sequence[Line], limits: Floats, labels: Sequence[str], colours: Sequence[int]
) -> list[Series]:
    """Those that there is no colour left for are grey."""
    return [
        Series(ends[:, 0], ends[:, 1], labels[lines[k].unit], colours[k])
        if k < len(colours)
        else Series(ends[:, 0], ends[:, 1], "others", None)
        for k, ends in enumerate(_ends(line, limits) for line in lines)
    ]


def paint_ticks(
    painter: QPainter,
    lines: Sequence[Line],
    all_series: Sequence[Series],
    x: Scale,
    y: Scale,
    theme: Theme,
) -> None:
    """On the side of each coloured line where its unit is on."""
    for line, series in zip(lines, all_series, strict=True):
        if series.colour is None or not len(series.x):
            continue
        painter.setPen(QPen(theme.series_colour(series.colour), theme.em / 9))
        toward = np.multiply([line.across, line.up], [s.value(1) - s.value(0) for s in (x, y)])
        toward *= 0.45 * theme.em / np.hypot(*toward)
        ends = np.column_stack([x.pixels(series.x), y.pixels(series.y)])
        for at in np.linspace(ends[0], ends[1], 9)[1:-1]:
            painter.drawLine(QLineF(QPointF(*at), QPointF(*(at + toward))))


def _ends(line: Line, limits: Floats) -> Floats:
    """Where a line meets the edges of the plot; nothing if it passes by."""
    (left, bottom), (right, top) = limits
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    nets = corners @ (line.across, line.up) + line.offset
    crossed = np.flatnonzero((nets[:-1] > 0) != (nets[1:] > 0))
    shares = nets[crossed] / (nets[crossed] - nets[crossed + 1])
    return np.asarray(corners[crossed] + shares[:, None] * np.diff(corners, axis=0)[crossed])


def hidden_unit_space(snapshot: Snapshot) -> Figure:
    return PlaneChart(hidden_space(finish(studying_hidden_units(snapshot.run))))
