"""Decision regions, and the patterns in hidden-unit space."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.analysis.hidden.planes import Line, Plane, finding_regions, hidden_space
from pdpsim.analysis.hidden.study import studying_hidden_units
from pdpsim.figures.chart import Axis, Chart, Scale, Series
from pdpsim.figures.figure import Figure
from pdpsim.figures.marks import draw_pixels
from pdpsim.figures.readout import Reading, read_series
from pdpsim.figures.scales import written
from pdpsim.figures.series import paint_names
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.steps import finish
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_POINTS, MOST_NAMED, MOST_LINES = 1000, 32, 64
_LINE_COLOURS = (0, 1, 6, 7, 5, 4)  # Neither the orange nor the blue of the background.


class PlaneChart(Chart):
    """Points are solid where the target is on. Each line has ticks on its unit's on side."""

    def __init__(self, plane: Plane) -> None:
        self.plane, labels = plane, plane.run.network.labels
        self.lines = [(line, _ends(line, plane.limits)) for line in plane.lines[:MOST_LINES]]
        series = [
            Series(ends[:, 0], ends[:, 1], labels[line.unit], _LINE_COLOURS[k])
            if k < len(_LINE_COLOURS)
            else Series(ends[:, 0], ends[:, 1], "others", None)
            for k, (line, ends) in enumerate(self.lines)
        ]
        x, y = (
            Axis(labels[unit], low=low, high=high)
            for unit, (low, high) in zip(plane.axes, plane.limits.T.tolist(), strict=True)
        )
        self.id = "space" if plane.ground is None else "regions"
        title = "hidden-unit space" if plane.ground is None else "decision regions"
        super().__init__(series, x, y, title)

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
        if self.plane.ground is not None:
            self._paint_ground(painter, self.plane.ground, x, y, theme)
        self._paint_ticks(painter, x, y, theme)
        super().paint_data(painter, x, y, theme)
        self._paint_points(painter, x, y, theme)

    def _pixels(self, x: Scale, y: Scale) -> Floats:
        return np.column_stack(
            [x.pixels(self.plane.points[:, 0]), y.pixels(self.plane.points[:, 1])]
        )

    def _paint_ground(
        self, painter: QPainter, ground: Floats, x: Scale, y: Scale, theme: Theme
    ) -> None:
        (left, bottom), (right, top) = self.plane.limits
        across = x.pixels(np.linspace(left, right, ground.shape[1] + 1))
        down = y.pixels(np.linspace(top, bottom, len(ground) + 1))
        columns = np.flatnonzero((across[1:] > x.start) & (across[:-1] < x.end))
        rows = np.flatnonzero((down[1:] > y.end) & (down[:-1] < y.start))
        if len(rows) and len(columns):
            middle = self.plane.run.middle_of(self.plane.output)
            leaning = np.clip((ground[np.ix_(rows, columns)] - middle) / (1 - middle), -1, 1)
            corner = QPointF(across[columns[-1] + 1], down[rows[-1] + 1])
            box = QRectF(QPointF(across[columns[0]], down[rows[0]]), corner)
            draw_pixels(painter, box, theme.shade_all(0.5 * leaning))

    def _paint_ticks(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        for (line, ends), colour in zip(self.lines, _LINE_COLOURS, strict=False):
            painter.setPen(QPen(theme.series_colour(colour), theme.em / 9))
            per_pixel = (s.value(1) - s.value(0) for s in (x, y))
            toward = np.multiply([line.across, line.up], list(per_pixel))
            toward *= 0.45 * theme.em / np.hypot(*toward)
            for at in np.linspace(ends[0], ends[1], 9)[1:-1] if len(ends) else ():
                start = QPointF(float(x.pixels(at[0])), float(y.pixels(at[1])))
                painter.drawLine(QLineF(start, start + QPointF(*toward)))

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


def decision_regions(snapshot: Snapshot) -> Figure:
    return PlaneChart(finish(finding_regions(snapshot.run)))
