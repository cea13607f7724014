"""Decision regions: the network's answer as the ground, with the patterns as points on it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from pdpsim.analysis.hidden.regions import FEW_POINTS, Regions, regions_of
from pdpsim.figures.chart import Axis, Chart, Scale
from pdpsim.figures.figure import LEFT, draw_text
from pdpsim.figures.marks import draw_lines, draw_pixels
from pdpsim.figures.planes import LINE_COLOURS, MOST_LINES, line_series, paint_ticks
from pdpsim.figures.readout import Reading
from pdpsim.figures.scales import written
from pdpsim.figures.series import paint_names, paint_sample
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_NAMED = 8
_CLASS_COLOURS = (2, 3, 0, 1, 7, 6, 5, 4)
_CORNERS = (4, 0, 3, 5, 6)
"""Each class has a shape as well as a colour. 0 is a circle."""
_REACH = 0.7
"""In ems: how near the pointer must be to a point."""


class RegionsChart(Chart):
    id = "regions"

    def __init__(self, regions: Regions) -> None:
        self.regions, network = regions, regions.run.network
        self.lines = regions.lines[:MOST_LINES]
        # Many lines, or colours that could be taken for the classes', would hide the regions.
        is_plain = len(self.lines) > len(LINE_COLOURS) or len(regions.kinds) > 2
        colours = () if is_plain else LINE_COLOURS
        series = line_series(self.lines, regions.limits, network.labels, colours)
        x, y = (
            Axis(label, low=low, high=high)
            for label, (low, high) in zip(network.labels, regions.limits.T.tolist(), strict=False)
        )
        self._em = 0
        super().__init__(series, x, y, "decision regions")

    @property
    def subject(self) -> object:
        return super().subject, self.regions.limits.tolist()

    def table(self) -> Table:
        regions, patterns = self.regions, self.regions.run.patterns
        rows = (
            [patterns.names[row], *regions.points[k].tolist(), self._target(k), int(right)]
            for k, (row, right) in enumerate(zip(regions.rows, regions.right, strict=True))
        )
        return Table(["pattern", self.x.label, self.y.label, "target", "right"], rows)

    def _target(self, k: int) -> str | float:
        kinds, wanted, unit = self.regions.kinds, self.regions.wanted[k], self.regions.output
        if np.isnan(wanted).all():
            return ""
        if unit is None or self.regions.run.judge.sides:
            return kinds[np.nanargmax(wanted)].name
        low, high = (kind.targets[unit - self.regions.run.network.outputs.start] for kind in kinds)
        return float(f"{low + wanted[1] * (high - low):.10g}")

    def pixels(self) -> Floats:
        assert self.scales
        return np.column_stack(
            [s.pixels(v) for s, v in zip(self.scales, self.regions.points.T, strict=True)]
        )

    def point_at(self, point: QPointF) -> int | None:
        """Its index among the points that are shown."""
        if not (self.scales and len(self.regions.rows)):
            return None
        gaps = np.hypot(*(self.pixels() - (point.x(), point.y())).T)
        return int(gaps.argmin()) if gaps.min() <= _REACH * self._em else None

    def read(self, point: QPointF) -> list[Reading]:
        if (k := self.point_at(point)) is None:
            return []
        regions, row = self.regions, self.regions.rows[k]
        patterns, (x, y), target = regions.run.patterns, regions.points[k], self._target(k)
        wanted = target if isinstance(target, str) else written(target)
        verdict = ("right" if regions.right[k] else "wrong") + ", held out" * int(
            patterns.held_out[row]
        )
        return [
            Reading(f"{patterns.names[row]}: {verdict}"),
            Reading(f"{self.x.label} {written(x)}, {self.y.label} {written(y)}"),
            Reading(f"target {wanted or 'none'}"),
        ]

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em = self._em = theme.em
        labels = [kind.name for kind in self.regions.kinds] + [s.label for s in self.series]
        longest = max(theme.width_of(label, 0.88) for label in [*labels, "held out"])
        key_width = min(longest + 2.2 * em, rect.width() / 3)
        # The plot is about square, so that a circle looks like one.
        width = min(rect.width() - key_width + em, 1.1 * rect.height() + 4 * em)
        left = rect.x() + (rect.width() + em - width - key_width) / 2
        super().paint(painter, QRectF(left, rect.y(), width, rect.height()), theme)
        if not self.scales:
            return
        if len(rows := self.regions.rows) <= MOST_NAMED:
            names = [self.regions.run.patterns.names[row] for row in rows]
            paint_names(painter, names, self.pixels(), self.plot.adjusted(2, 2, -2, -2), theme)
        key = QRectF(QPointF(self.plot.right() + 0.7 * em, self.plot.top()), rect.bottomRight())
        self._paint_key(painter, key, theme)

    def paint_legend(self, painter: QPainter, rect: QRectF, theme: Theme) -> float:
        """The key stands beside the plot, which keeps its whole height."""
        return rect.y()

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        painter.save()
        painter.setClipRect(self.plot)
        self._paint_ground(painter, x, y, theme)
        if any(series.colour is not None for series in self.series):
            paint_ticks(painter, self.lines, self.series, x, y, theme)
            super().paint_data(painter, x, y, theme)
        else:
            ends = [np.column_stack([x.pixels(s.x), y.pixels(s.y)]).ravel() for s in self.series]
            painter.setPen(QPen(_faint(theme), 0))
            draw_lines(painter, np.array([four for four in ends if len(four) == 4]))
        painter.restore()
        self._paint_points(painter, theme)

    def _paint_ground(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        ground = np.nan_to_num(self.regions.ground)
        second, first = np.moveaxis(np.sort(ground)[..., -2:], -1, 0)
        lead = np.clip(first - second, 0, 1)
        # Steep at first, for a sharp boundary. But a network that wavers must not flash the plane.
        alpha = 0.4 * lead + 0.17 * np.minimum(1, lead / 0.15)
        colours = np.array([colour.rgb() & 0xFFFFFF for colour in self.colours(theme)], np.uint32)
        pixels = colours[ground.argmax(axis=-1)] | (255 * alpha).astype(np.uint32) << 24
        xs, ys = (s.pixels(ends) for s, ends in zip((x, y), self.regions.limits.T, strict=True))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        draw_pixels(painter, QRectF(QPointF(xs[0], ys[1]), QPointF(xs[1], ys[0])), pixels)

    def colours(self, theme: Theme) -> list[QColor]:
        """For each class."""
        if (count := len(self.regions.kinds)) == 2:
            return [QColor(theme.negative), QColor(theme.positive)]
        return [theme.series_colour(_CLASS_COLOURS[k % len(_CLASS_COLOURS)]) for k in range(count)]

    def _paint_points(self, painter: QPainter, theme: Theme) -> None:
        regions, colours, pixels = self.regions, self.colours(theme), self.pixels()
        count = len(pixels)
        radius = theme.em * (0.42 if count <= FEW_POINTS else 0.26 if count <= 300 else 0.18)
        wanted, held = np.nan_to_num(regions.wanted), regions.run.patterns.held_out[regions.rows]
        is_quantity = regions.output is not None and regions.run.judge.by_distance.any()
        for k, (at, kind) in enumerate(zip(pixels.tolist(), wanted.argmax(axis=1), strict=True)):
            colour = colours[kind] if wanted[k].any() else QColor(theme.muted)
            if is_quantity:
                colour = theme.shade(wanted[k, 1] - wanted[k, 0])
            paint_point(painter, QPointF(*at), radius, kind, colour, theme, is_hollow=held[k])
        for at in pixels[~regions.right].tolist():
            _paint_cross(painter, QPointF(*at), radius, theme)

    def _paint_key(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        regions, em, size = self.regions, theme.em, 0.36 * theme.em
        mark = partial(paint_point, painter, radius=size, theme=theme)
        entries: list[tuple[str, Callable[[QPointF], None]]] = [
            (kind.name, partial(mark, kind=k, colour=colour))
            for k, (kind, colour) in enumerate(zip(regions.kinds, self.colours(theme), strict=True))
        ]
        entries.append(("wrong", lambda at: _paint_cross(painter, at, size, theme)))
        if regions.run.patterns.held_out.any():
            entries.append(
                ("held out", partial(mark, kind=1, colour=QColor(theme.muted), is_hollow=True))
            )

        def line(k: int, at: QPointF) -> None:
            if self.series[k].colour is None:
                painter.setPen(QPen(_faint(theme), 1))
                painter.drawLine(QLineF(at.x() - em / 2, at.y(), at.x() + em / 2, at.y()))
            else:
                painter.save()
                painter.setClipRect(QRectF(at.x() - em / 2, at.y() - em, em, 2 * em))
                paint_sample(painter, self.series[k], at - QPointF(em / 2, 0), theme)
                painter.restore()

        labels = {
            s.label if s.colour is not None else "units": k for k, s in enumerate(self.series)
        }
        entries += [(label, partial(line, k)) for label, k in labels.items()]
        painter.setFont(theme.font(0.88))
        room = int(rect.height() / (1.45 * em))
        for k, (label, paint) in enumerate(entries[:room]):
            top, is_cut = rect.y() + 1.45 * em * k, k == room - 1 and len(entries) > room
            box = QRectF(rect.x() + 1.3 * em, top, rect.width() - 1.3 * em, 1.3 * em)
            if not is_cut:
                paint(QPointF(rect.x() + em / 2, box.center().y()))
            draw_text(painter, box, "…" if is_cut else label, theme.ink, LEFT)


def paint_point(
    painter: QPainter,
    at: QPointF,
    radius: float,
    kind: int,
    colour: QColor,
    theme: Theme,
    *,
    is_hollow: bool = False,
) -> None:
    painter.setPen(QPen(colour, 1.5) if is_hollow else QPen(QColor(theme.paper), 1))
    painter.setBrush(QColor(theme.paper) if is_hollow else colour)
    corners = _CORNERS[kind % len(_CORNERS)]
    if corners == 4:
        side = 1.8 * radius
        painter.drawRect(QRectF(at.x() - side / 2, at.y() - side / 2, side, side))
    elif corners:
        turns = 2 * np.pi * np.arange(corners) / corners
        tips = [at + QPointF(np.sin(turn), -np.cos(turn)) * 1.3 * radius for turn in turns]
        painter.drawPolygon(QPolygonF(tips))
    else:
        painter.drawEllipse(at, radius, radius)


def _paint_cross(painter: QPainter, at: QPointF, radius: float, theme: Theme) -> None:
    """Thin, so that the point's class still shows under it."""
    painter.setPen(QPen(QColor(theme.ink), max(1, radius / 4)))
    for arm in QPointF(radius, radius), QPointF(radius, -radius):
        painter.drawLine(QLineF(at - arm, at + arm))


def _faint(theme: Theme) -> QColor:
    colour = QColor(theme.muted)
    colour.setAlphaF(0.5)
    return colour


def decision_regions(snapshot: Snapshot) -> RegionsChart:
    return RegionsChart(regions_of(snapshot.run))
