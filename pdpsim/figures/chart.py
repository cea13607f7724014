"""Line, point and bar charts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text, round_up
from pdpsim.figures.marks import fill_rects
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.table import Table

_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)


@dataclass(frozen=True)
class Series:
    x: Array
    y: Array
    label: str = ""
    colour: int | None = 0
    """An index into the theme's series; None for a faint grey one in the background."""
    kind: Literal["line", "steps", "points", "line+points", "bars"] = "line"
    dash: int = 0
    """0 solid, 1 dashed, 2 dotted. Points of a dashed series are hollow."""
    upper: Array | None = None
    """If given, each x stands for all the values from `y` up to this."""
    bar_width: float = 1.0


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Whether only whole numbers get ticks."""
    names: Mapping[float, str] = field(default_factory=dict)
    """Ticks of one's own."""


@dataclass(frozen=True)
class Scale:
    """An axis that has been given its range and its pixels."""

    axis: Axis
    low: float
    high: float
    start: float
    end: float

    def _warp(self, values: Array | float) -> Floats:
        values = np.asarray(values, np.float64)
        return np.log10(np.maximum(values, self.low)) if self.axis.log else values

    def pixels(self, values: Array | float) -> Floats:
        low, high = self._warp(self.low), self._warp(self.high)
        share = np.clip((self._warp(values) - low) / (high - low), -1, 2)
        return self.start + share * (self.end - self.start)

    def value(self, pixel: float) -> float:
        low, high = self._warp(self.low), self._warp(self.high)
        warped = float(low + (pixel - self.start) / (self.end - self.start) * (high - low))
        return 10**warped if self.axis.log else warped

    def ticks(self, spacing: float) -> Mapping[float, str]:
        count = max(2.0, abs(self.end - self.start) / spacing)
        if self.axis.names:
            return self.axis.names
        if self.axis.log:
            low, high = (
                math.ceil(math.log10(self.low) - 1e-9),
                math.floor(math.log10(self.high) + 1e-9),
            )
            values = [
                10.0**k for k in range(low, high + 1, max(1, math.ceil((high - low) / count)))
            ]
        else:
            step = max(round_up((self.high - self.low) / count), 1.0 * self.axis.whole)
            first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
            values = [k * step for k in range(first, last + 1)]
        return {
            v: (f"{v:,.0f}" if 1e3 <= abs(v) < 1e10 else f"{v:.6g}").replace("-", "−")
            for v in values
        }


@dataclass
class Chart(Figure):
    series: Sequence[Series]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    title: str = "chart"
    x_marks: Mapping[float, str] = field(default_factory=dict)
    """Labelled lines across the plot, at these values."""
    y_marks: Mapping[float, str] = field(default_factory=dict)
    make_table: Callable[[], Table] | None = None
    """Gives a better table than the plain list of points."""
    scales: tuple[Scale, Scale] | None = field(default=None, init=False)
    """Set by painting."""

    def table(self) -> Table:
        points = (
            (s.label, *p) for s in self.series for p in zip(s.x.tolist(), s.y.tolist(), strict=True)
        )
        plain = Table(["series", self.x.label, self.y.label], points)
        return self.make_table() if self.make_table else plain

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em = theme.em
        painter.setFont(theme.font(0.88))
        top = self._paint_legend(painter, rect.adjusted(4.5 * em, 0.3 * em, -em, 0), theme)
        xs = [
            s.x + side * s.bar_width * (s.kind == "bars")
            for s in self.series
            for side in (-0.5, 0.5)
        ]
        ys = [y for s in self.series for y in (s.y, s.upper) if y is not None]
        y = Scale(
            self.y, *_range(self.y, ys, rounded=True), rect.bottom() - 2.9 * em, top + 0.6 * em
        )
        y_ticks = y.ticks(2.4 * em)
        left = (
            rect.x()
            + 2.2 * em
            + max((theme.width_of(t, 0.88) for t in y_ticks.values()), default=0)
        )
        x = Scale(self.x, *_range(self.x, xs, rounded=False), left, rect.right() - 1.8 * em)
        plot = QRectF(QPointF(x.start, y.end), QPointF(x.end, y.start))
        if plot.width() < em or plot.height() < em:
            return
        self.scales = x, y
        self._paint_axes(painter, rect, plot, theme)
        painter.save()
        painter.setClipRect(plot.adjusted(-5, -5, 5, 5))
        self.paint_ground(painter, plot, x, y, theme)
        for series in self.series:
            for stretch in _segments(series):
                _paint_series(painter, stretch, x, y, theme)
        self._paint_marks(painter, plot, x, y, theme)
        painter.restore()

    def paint_ground(
        self, painter: QPainter, plot: QRectF, x: Scale, y: Scale, theme: Theme
    ) -> None:
        """For a subclass that draws something under the series."""

    def _paint_axes(self, painter: QPainter, rect: QRectF, plot: QRectF, theme: Theme) -> None:
        assert self.scales is not None
        (x, y), em = self.scales, theme.em
        for value, text in y.ticks(2.4 * em).items():
            at = round(float(y.pixels(value))) + 0.5
            painter.setPen(QColor(theme.tile))
            painter.drawLine(QLineF(plot.left(), at, plot.right(), at))
            draw_text(
                painter,
                QRectF(rect.x(), at - em, plot.x() - rect.x() - 5, 2 * em),
                text,
                theme.muted,
                RIGHT,
            )
        for value, text in x.ticks((7 if x.high >= 1e5 else 5) * em).items():
            at = float(x.pixels(value))
            painter.setPen(QColor(theme.border))
            painter.drawLine(QLineF(at, plot.bottom(), at, plot.bottom() + 4))
            draw_text(
                painter,
                QRectF(at - 5 * em, plot.bottom() + 3, 10 * em, 1.3 * em),
                text,
                theme.muted,
            )
        painter.setPen(QColor(theme.border))
        painter.drawLine(QLineF(plot.bottomLeft(), plot.bottomRight()))
        draw_text(
            painter,
            QRectF(plot.x(), rect.bottom() - 1.5 * em, plot.width(), 1.3 * em),
            self.x.label,
            theme.ink,
        )
        painter.save()
        painter.translate(rect.x() + 0.3 * em, plot.bottom() + em)
        painter.rotate(-90)
        draw_text(painter, QRectF(0, 0, plot.height() + 2 * em, 1.3 * em), self.y.label, theme.ink)
        painter.restore()

    def _paint_marks(
        self, painter: QPainter, plot: QRectF, x: Scale, y: Scale, theme: Theme
    ) -> None:
        em, pen = theme.em, QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine)
        for value, text in self.y_marks.items():
            if y.low < value <= y.high:
                at = float(y.pixels(value))
                painter.setPen(pen)
                painter.drawLine(QLineF(plot.left(), at, plot.right(), at))
                draw_text(
                    painter,
                    QRectF(plot.x() + 4, at - 1.3 * em, 12 * em, 1.3 * em),
                    text,
                    theme.muted,
                    LEFT,
                )
        for value, text in self.x_marks.items():
            at = float(x.pixels(value))
            painter.setPen(pen)
            painter.drawLine(QLineF(at, plot.top(), at, plot.bottom()))
            is_right = at > plot.center().x()
            box = QRectF(at - 12 * em - 4 if is_right else at + 4, plot.y(), 12 * em, 1.3 * em)
            draw_text(painter, box, text, theme.ink, RIGHT if is_right else LEFT)

    def _paint_legend(self, painter: QPainter, rect: QRectF, theme: Theme) -> float:
        """Gives the y at which it ends."""
        em, x, y = theme.em, rect.x(), rect.y()
        labelled = list({series.label: series for series in self.series if series.label}.values())
        for series in labelled:
            width = min(theme.width_of(series.label, 0.88), rect.width() - 2 * em)
            if x + width + 2 * em > rect.right() and x > rect.x():
                x, y = rect.x(), y + 1.3 * em
            middle = y + 0.65 * em
            if series.kind == "bars":
                painter.fillRect(
                    QRectF(x + 0.5 * em, middle - 0.4 * em, em, 0.8 * em), _colour(series, theme)
                )
            elif series.kind != "points":
                painter.setPen(_pen(series, theme))
                painter.drawLine(QLineF(x, middle, x + 1.5 * em, middle))
            if "points" in series.kind:
                _paint_points(painter, series, [(x + 0.75 * em, middle)], theme)
            draw_text(
                painter, QRectF(x + 1.9 * em, y, width + 2, 1.3 * em), series.label, theme.ink, LEFT
            )
            x += width + 3.1 * em
        return y + 1.3 * em * bool(labelled)


def _range(axis: Axis, arrays: list[Array], *, rounded: bool) -> tuple[float, float]:
    values = np.concatenate([np.zeros(0), *arrays])
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    low, high = (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
    if axis.log:
        high = 10.0 ** math.ceil(math.log10(high))
        low = max(10.0 ** math.floor(math.log10(low)), high * 1e-12)
    elif rounded and high > 1e-300:
        step = round_up(high / 10)
        high = math.ceil(high / step) * step
    low, high = (low if axis.low is None else axis.low), (high if axis.high is None else axis.high)
    if high - low > 1e-9 * abs(high) and high - low > 1e-300:
        return low, high
    return (low, low * 10) if axis.log else (low, low + max(1.0, abs(low)))


def _colour(series: Series, theme: Theme) -> QColor:
    if series.colour is not None:
        return theme.series_colour(series.colour)
    colour = QColor(theme.muted)
    colour.setAlphaF(0.4)
    return colour


def _pen(series: Series, theme: Theme) -> QPen:
    width = 1 if series.colour is None else theme.em / 7
    return QPen(_colour(series, theme), width, _DASHES[series.dash % 3], Qt.PenCapStyle.FlatCap)


def _paint_points(
    painter: QPainter, series: Series, points: Sequence[tuple[float, float]], theme: Theme
) -> None:
    painter.setPen(QPen(_colour(series, theme), 1.5))
    painter.setBrush(QColor(theme.paper) if series.dash else _colour(series, theme))
    for x, y in points:
        painter.drawEllipse(QPointF(x, y), theme.em / 4, theme.em / 4)


def _segments(series: Series) -> Iterator[Series]:
    """Its unbroken parts: no line is drawn across values that are missing."""
    edges = np.flatnonzero(np.diff(np.isfinite(series.y), prepend=False, append=False))
    for part in map(slice, edges[::2], edges[1::2]):
        upper = None if series.upper is None else series.upper[part]
        yield replace(series, x=series.x[part], y=series.y[part], upper=upper)


def _paint_series(painter: QPainter, series: Series, x: Scale, y: Scale, theme: Theme) -> None:
    across, down = x.pixels(series.x), y.pixels(series.y)
    if series.kind == "bars":
        left, right = (x.pixels(series.x + s * series.bar_width) for s in (-0.45, 0.45))
        bars = np.column_stack([left, down, right - left, y.start - down])
        fill_rects(painter, bars, _colour(series, theme))
        return
    if "points" in series.kind or len(across) == 1:
        _paint_points(painter, series, list(zip(across, down, strict=True)), theme)
    if series.kind == "points":
        return
    if series.kind == "steps":
        across, down = across.repeat(2)[1:], down.repeat(2)[:-1]
    elif len(across) > 1.5 * (x.end - x.start):
        upper = down if series.upper is None else y.pixels(series.upper)
        _paint_envelope(painter, across, down, upper, _pen(series, theme))
        return
    painter.strokePath(arrayToQPath(across, down), _pen(series, theme))


def _paint_envelope(
    painter: QPainter, across: Floats, low: Floats, high: Floats, pen: QPen
) -> None:
    """A dense line as one upright stroke for each pixel, which is far quicker than a path."""
    cuts = np.flatnonzero(np.diff(across.astype(np.int64), prepend=-(10**6)))
    bottom, top = np.maximum.reduceat(low, cuts), np.minimum.reduceat(high, cuts)
    before = np.append(low[0], low[cuts[1:] - 1])  # Each stroke joins on to the last.
    bottom, top, left = np.maximum(bottom, before), np.minimum(top, before), np.floor(across[cuts])
    thickness = pen.widthF()
    widths = np.diff(left, append=left[-1] + 1) + (thickness - 1) / 2
    strokes = np.column_stack([left, top - thickness / 2, widths, bottom - top + thickness])
    fill_rects(painter, strokes, pen.color())
