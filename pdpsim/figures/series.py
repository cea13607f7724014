"""What a chart plots, and how each kind of it is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.figure import draw_text
from pdpsim.figures.marks import draw_lines, fill_rects
from pdpsim.figures.scales import Scale, written
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.values import listing

_PEN = Qt.PenStyle
_DASHES = _PEN.SolidLine, _PEN.DashLine, _PEN.DotLine, _PEN.DashDotLine
MOST_NAMED = 64
"""Where more points than this are on view, only hovering names them."""


@dataclass(frozen=True, eq=False)
class Series:
    x: Array
    y: Array
    """A line breaks at NaN."""
    label: str = ""
    colour: int | None = 0
    """An index into the theme's series; None for a faint grey one in the background."""
    kind: Literal["line", "steps", "points", "line+points", "bars"] = "line"
    dash: int = 0
    """0 solid, 1 dashed, 2 dotted, 3 both. Points of a dashed series are hollow."""
    upper: Array | None = None
    """If given, each x stands for all the values from `y` up to this."""
    bar_width: float = 1.0
    band: tuple[Array, Array] | None = None
    """An interval's low and high ends: shaded along a line, and whiskers on points and bars."""
    names: Sequence[str] = ()
    """One for each point, written beside it where there is room."""
    full_label: str = ""
    """For hovering, where the legend's label is shortened or shared."""
    detail: Callable[[int], str] | None = None
    """More about the point at an index, for hovering."""

    @property
    def is_scattered(self) -> bool:
        """Whether it is a map or a trail, and not a value for each x in turn."""
        return self.kind == "points" or bool(np.any(self.x[1:] < self.x[:-1]))

    def ink(self, theme: Theme) -> QColor:
        if self.colour is not None:
            return theme.series_colour(self.colour)
        colour = QColor(theme.muted)
        colour.setAlphaF(0.45)
        return colour

    def value_at(self, index: int) -> str:
        text = written(self.y[index])
        if self.upper is not None and self.upper[index] != self.y[index]:
            text += f" to {written(self.upper[index])}"
        if self.band:
            text += f" ({' to '.join(written(end[index]) for end in self.band)})"
        return f"{text} ({self.detail(index)})" if self.detail else text


def paint_series(painter: QPainter, series: Series, x: Scale, y: Scale, theme: Theme) -> None:
    is_drawn, is_scattered = np.isfinite(series.y), series.is_scattered
    if not is_scattered:  # Only what is on view, and a point beyond each side.
        is_drawn[: max(0, int(np.searchsorted(series.x, x.low)) - 1)] = False
        is_drawn[np.searchsorted(series.x, x.high, "right") + 1 :] = False
    edges = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False))
    for part in map(slice, edges[::2], edges[1::2]):
        across, down = x.pixels(series.x[part]), _heights(series.y[part], y)
        if series.kind == "bars":
            left, right = (x.pixels(series.x[part] + s * series.bar_width) for s in (-0.45, 0.45))
            foot = y.pixels(np.clip(0, y.low, y.high))
            bars = np.column_stack([left, np.minimum(down, foot), right - left, abs(foot - down)])
            fill_rects(painter, bars, series.ink(theme))
        if series.band:
            low, high = (_heights(end[part], y) for end in series.band)
            _paint_band(painter, series, across, low, high, theme)
        if series.kind == "bars":
            continue
        if "points" in series.kind or len(across) == 1:
            _paint_points(painter, series, list(zip(across, down, strict=True)), theme)
        is_dense = len(across) > 1.5 * (x.end - x.start) and not is_scattered
        if series.kind == "steps":
            painter.strokePath(arrayToQPath(*_stepped(across, down)), _pen(series, theme))
        elif is_dense or (series.upper is not None and np.any(series.upper[part] > series.y[part])):
            upper = down if series.upper is None else _heights(series.upper[part], y)
            _paint_envelope(painter, across, down, upper, _pen(series, theme))
        elif series.kind != "points":
            painter.strokePath(arrayToQPath(across, down), _pen(series, theme))


def paint_sample(painter: QPainter, series: Series, left: QPointF, theme: Theme) -> None:
    """How it looks, for a legend: 1.5 em wide."""
    em, x, y = theme.em, left.x(), left.y()
    if series.kind == "bars":
        painter.fillRect(QRectF(x + 0.5 * em, y - 0.4 * em, em, 0.8 * em), series.ink(theme))
    elif series.kind != "points":
        painter.setPen(_pen(series, theme))
        painter.drawLine(QLineF(x, y, x + 1.5 * em, y))
    if "points" in series.kind:
        _paint_points(painter, series, [(x + 0.75 * em, y)], theme)


def paint_names(
    painter: QPainter, names: Sequence[str], pixels: Floats, plot: QRectF, theme: Theme
) -> None:
    """Points that lie together share a label, and a label with no room is left out."""
    em, edges = theme.em, plot.adjusted(-1, -1, 1, 1)
    rows = [k for k, at in enumerate(pixels.tolist()) if names[k] and edges.contains(*at)]
    groups: dict[int, list[str]] = {}
    for row in rows if len(rows) <= MOST_NAMED else ():
        near = (k for k in groups if np.all(np.abs(pixels[k] - pixels[row]) < em))
        groups.setdefault(next(near, row), []).append(names[row])
    dots = [QRectF(x - em / 5, y - em / 5, 0.4 * em, 0.4 * em) for x, y in pixels[list(groups)]]
    taken: list[QRectF] = []
    for row, together in groups.items():
        text, (across, down) = listing(together, most=2), pixels[row]
        width = min(theme.width_of(text, 0.88) + 2, 9 * em)
        left = max(plot.left(), min(across - width / 2, plot.right() + em - width))
        boxes = [QRectF(left, down + shift * em, width, 1.1 * em) for shift in (-1.5, 0.4)]
        beside = across + 0.5 * em, across - 0.5 * em - width
        boxes += filter(
            plot.contains, (QRectF(x, down - 0.55 * em, width, 1.1 * em) for x in beside)
        )
        free = [box for box in boxes if not any(map(box.intersects, taken))]
        if free:
            box = min(free, key=lambda b: sum(map(b.intersects, dots)))
            draw_text(painter, box, text, theme.ink)
            taken.append(box)


def _heights(values: Array, y: Scale) -> Floats:
    """A log scale has no place for 0, which is drawn along its foot."""
    return y.pixels(np.where(values <= 0, y.low, values) if y.axis.log else values)


def _stepped(across: Floats, down: Floats) -> tuple[Floats, Floats]:
    return across.repeat(2)[1:], down.repeat(2)[:-1]


def _pen(series: Series, theme: Theme) -> QPen:
    width = 1 if series.colour is None else theme.em / 7
    style = _DASHES[series.dash % len(_DASHES)]
    return QPen(series.ink(theme), width, style, Qt.PenCapStyle.FlatCap)


def _paint_points(
    painter: QPainter, series: Series, points: Sequence[tuple[float, float]], theme: Theme
) -> None:
    painter.setPen(QPen(series.ink(theme), 1.5))
    painter.setBrush(QColor(theme.paper) if series.dash else series.ink(theme))
    for x, y in points:
        painter.drawEllipse(QPointF(x, y), theme.em / 4, theme.em / 4)


def _paint_band(
    painter: QPainter, series: Series, across: Floats, low: Floats, high: Floats, theme: Theme
) -> None:
    is_known = np.isfinite(low + high)
    across, low, high = across[is_known], low[is_known], high[is_known]
    if series.kind in ("points", "bars") or len(across) < 2:
        painter.setPen(QPen(QColor(theme.ink) if series.kind == "bars" else series.ink(theme), 1.5))
        draw_lines(painter, np.column_stack([across, low, across, high]))
        return
    if series.kind == "steps":
        (_, low), (across, high) = _stepped(across, low), _stepped(across, high)
    shade = series.ink(theme)
    shade.setAlphaF(0.18)
    outline = arrayToQPath(np.append(across, across[::-1]), np.append(low, high[::-1]))
    painter.fillPath(outline, shade)


def _paint_envelope(
    painter: QPainter, across: Floats, low: Floats, high: Floats, pen: QPen
) -> None:
    """A dense line as one upright stroke for each pixel, which is far quicker than a path."""
    cuts = np.flatnonzero(np.diff(across.astype(np.int64), prepend=-(10**9)))
    bottom, top = np.maximum.reduceat(low, cuts), np.minimum.reduceat(high, cuts)
    before = np.append(low[0], low[cuts[1:] - 1])  # Each stroke joins on to the last.
    bottom, top, left = np.maximum(bottom, before), np.minimum(top, before), np.floor(across[cuts])
    thickness = pen.widthF()
    widths = np.diff(left, append=left[-1] + 1) + (thickness - 1) / 2
    strokes = np.column_stack([left, top - thickness / 2, widths, bottom - top + thickness])
    fill_rects(painter, strokes, pen.color())
