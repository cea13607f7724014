"""Line, point and bar charts.

One drawing serves the window and the exports. pyqtgraph's scenes could not: they come out wrong as
SVG, and belong to the window's thread.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text
from pdpsim.figures.readout import Reading, read_series
from pdpsim.figures.scales import Axis, Range, Scale, written
from pdpsim.figures.series import Series, paint_names, paint_sample, paint_series
from pdpsim.figures.theme import Theme
from pdpsim.model.table import Table

__all__ = ["Axis", "Chart", "Scale", "Series"]

_NEAR = 6
"""In pixels: how close the pointer must be to a mark to read it."""


@dataclass
class Chart(Figure):
    series: Sequence[Series]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    title: str = "chart"
    x_marks: Mapping[float, str] = field(default_factory=dict)
    """Labelled lines across the plot, at these values. Short of room, the last get the labels."""
    y_marks: Mapping[float, str] = field(default_factory=dict)
    make_table: Callable[[], Table] | None = None
    """Gives a better table than the plain list of points."""
    zoom: tuple[Range, Range] | None = None
    """The ranges of x and y to draw, if not the whole."""
    is_map: bool = False
    """Whether a length is the same across as up."""
    scales: tuple[Scale, Scale] | None = field(default=None, init=False)
    """Set by painting."""

    def table(self) -> Table:
        points = (
            (s.label, *p) for s in self.series for p in zip(s.x.tolist(), s.y.tolist(), strict=True)
        )
        plain = Table(["series", self.x.label, self.y.label], points)
        return self.make_table() if self.make_table else plain

    def whole_ranges(self) -> tuple[Range, Range]:
        bars = [s for s in self.series if s.kind == "bars"]
        xs = [s.x for s in self.series] + [s.x + k * s.bar_width for s in bars for k in (-0.5, 0.5)]
        ys = [y for s in self._in_scale() for y in (s.y, s.upper, *(s.band or ())) if y is not None]
        margin = 0.08 * any(s.names for s in self.series)
        return (
            self.x.range_for(xs, rounded=False, margin=margin),
            self.y.range_for([*ys, np.zeros(len(bars))], rounded=True, margin=margin),
        )

    def _in_scale(self) -> list[Series]:
        """A faint line in the background that ran away must not flatten the others."""

        def top(series: Series) -> float:
            return float(np.abs(series.y[np.isfinite(series.y)]).max(initial=0))

        if self.y.log or all(s.colour is not None for s in self.series):
            return list(self.series)
        room = 20 * max((top(s) for s in self.series if s.colour is not None), default=0)
        return [s for s in self.series if s.colour is not None or not room or top(s) <= room]

    @property
    def plot(self) -> QRectF:
        """The area inside the axes, once it has been painted."""
        if not self.scales:
            return QRectF()
        x, y = self.scales
        return QRectF(QPointF(x.start, y.end), QPointF(x.end, y.start))

    @property
    def subject(self) -> object:
        """A zoom lasts for as long as this stays the same."""
        return self.title, [(axis.label, axis.log) for axis in (self.x, self.y)]

    def part_at(self, point: QPointF) -> "Chart":
        """Of charts side by side, the one that a point is in."""
        return self

    def read(self, point: QPointF) -> list[Reading]:
        """What there is to tell of the place under the pointer."""
        if not self.scales:
            return []
        readings = read_series(self.series, *self.scales, point)
        axes = zip(self.scales, (self.x_marks, self.y_marks), (point.x(), point.y()), strict=True)
        for scale, marks, pixel in axes:
            gaps = np.abs(scale.pixels(np.array(list(marks))) - pixel)
            if marks and gaps.min() < _NEAR:
                value, text = list(marks.items())[gaps.argmin()]
                readings.append(Reading(f"{text}, at {written(value)}"))
        return readings

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, (across, up) = theme.em, self.zoom or self.whole_ranges()
        painter.setFont(theme.font(0.88))
        top = self.paint_legend(painter, rect.adjusted(3.5 * em, 0.2 * em, -em / 2, 0), theme)
        upright = self._upright_room(across, rect, theme)
        foot = max(1.3 * em, upright + 4) + (1.6 if self.x.label else 0.4) * em
        y = Scale(self.y, *up, rect.bottom() - foot, top + (1.3 if self.x_marks else 0.6) * em)
        texts = (self.y.names if self.y.lists_items else y.ticks(theme, upright=True)).values()
        widest = max((theme.width_of(text, 0.88) for text in texts), default=0)
        if self.y.lists_items or self.is_map:
            widest = min(max(widest, 2 * em), rect.width() / 3)
        left = rect.x() + (2.2 if self.y.label else 0.9) * em + widest
        x = Scale(self.x, *across, left, rect.right() - (0.8 if self.x.lists_items else 1.8) * em)
        if self.is_map and min(x.end - x.start, y.start - y.end) >= em:
            x, y = _to_one_scale(x, y)
        self.scales = (x, y) if min(x.end - x.start, y.start - y.end) >= em else None
        if not self.scales:
            return
        plot = self.plot
        self._paint_axes(painter, rect, upright, theme)
        painter.save()
        spill = 1 if self.zoom else 0.4 * em  # A point on the edge is drawn whole.
        painter.setClipRect(plot.adjusted(-spill, -spill, spill, spill))
        self.paint_data(painter, x, y, theme)
        painter.restore()
        self._paint_marks(painter, plot, x, y, theme)
        if named := [s for s in self.series if s.names]:
            pixels = np.vstack([np.column_stack([x.pixels(s.x), y.pixels(s.y)]) for s in named])
            paint_names(painter, [name for s in named for name in s.names], pixels, plot, theme)

    def _upright_room(self, across: Range, rect: QRectF, theme: Theme) -> float:
        """The height of the names under the plot if they must stand upright, and else 0."""
        names = [text for at, text in self.x.names.items() if across[0] <= at <= across[1]]
        if not (self.x.lists_items and names):
            return 0
        longest = max(theme.width_of(text, 0.88) for text in names)
        pitch = (rect.width() - 9 * theme.em) / len(names)
        is_level = longest + theme.em / 2 <= pitch or longest < theme.em
        return 0 if is_level else min(longest + 2, rect.height() / 4)

    def paint_data(self, painter: QPainter, x: Scale, y: Scale, theme: Theme) -> None:
        """What is inside the axes. A subclass may draw under it and over it."""
        for series in self.series:
            paint_series(painter, series, x, y, theme)

    def _paint_axes(
        self,
        painter: QPainter,
        rect: QRectF,
        upright: float,
        theme: Theme,
    ) -> None:
        assert self.scales is not None
        (x, y), em, plot = self.scales, theme.em, self.plot
        for value, text in y.ticks(theme, upright=True).items():
            at = round(float(y.pixels(value))) + 0.5
            painter.setPen(QColor(theme.tile))
            if not self.y.lists_items:
                painter.drawLine(QLineF(plot.left(), at, plot.right(), at))
            box = QRectF(rect.x(), at - em, plot.x() - rect.x() - 5, 2 * em)
            draw_text(painter, box, text, _ink(self.y, value, theme), RIGHT)
        for value, text in x.ticks(theme, upright=bool(upright)).items():
            at = float(x.pixels(value))
            painter.setPen(QColor(theme.border))
            painter.drawLine(QLineF(at, plot.bottom(), at, plot.bottom() + 4))
            painter.save()
            painter.translate(at, plot.bottom() + 3)
            box, ink = QRectF(-5 * em, 0, 10 * em, 1.3 * em), _ink(self.x, value, theme)
            if upright:
                painter.rotate(-90)
                draw_text(painter, QRectF(-upright - 3, -em, upright, 2 * em), text, ink, RIGHT)
            else:
                draw_text(painter, box, text, ink)
            painter.restore()
        painter.setPen(QColor(theme.border))
        painter.drawLine(QLineF(plot.bottomLeft(), plot.bottomRight()))
        box = QRectF(plot.x(), rect.bottom() - 1.5 * em, plot.width(), 1.3 * em)
        draw_text(painter, box, self.x.label, theme.ink)
        # A label longer than its axis takes the figure's whole height, and then smaller type.
        label, room = self.y.label, rect.height() - 4
        size = next((s for s in (0.88, 0.78, 0.68) if theme.width_of(label, s) <= room), 0.6)
        length = min(theme.width_of(label, size), room)
        foot = max(plot.center().y() + length / 2, rect.y() + 2 + length)
        painter.save()
        painter.setFont(theme.font(size))
        painter.translate(rect.x() + 0.3 * em, min(foot, rect.bottom() - 2))
        painter.rotate(-90)
        draw_text(painter, QRectF(0, 0, length, 1.3 * em), label, theme.ink)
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
                box = QRectF(plot.x() + 4, at - 1.3 * em, 12 * em, 1.3 * em)
                draw_text(painter, box, text, theme.muted, LEFT)
        taken: list[QRectF] = []
        for value, text in reversed(list(self.x_marks.items())):
            if not x.shows(value):
                continue
            at = round(float(x.pixels(value))) + 0.5
            width = min(theme.width_of(text, 0.88) + em, 16 * em, plot.width())
            left = max(plot.left(), min(at - width / 2, plot.right() + em - width))
            box = QRectF(left, plot.top() - 1.3 * em, width, 1.2 * em)
            has_room = not any(map(box.intersects, taken))
            # A mark with no room for its label is only a notch, so that many do not hide the plot.
            foot = plot.bottom() if has_room else plot.top() + em / 2
            painter.setPen(pen if has_room else QPen(QColor(theme.muted)))
            painter.drawLine(QLineF(at, plot.top(), at, foot))
            if has_room:
                draw_text(painter, box, text, theme.muted)
                taken.append(box)

    def paint_legend(self, painter: QPainter, rect: QRectF, theme: Theme) -> float:
        """Gives the y at which it ends. It leaves most of the height to the plot."""
        em, x, y = theme.em, rect.x(), rect.y()
        labelled = {series.label: series for series in self.series if series.label}.values()
        for series in sorted(labelled, key=lambda series: series.colour is None):
            width = min(theme.width_of(series.label, 0.88), rect.width() - 2 * em)
            if x + width + 2 * em > rect.right() and x > rect.x():
                if y + 2.6 * em > rect.y() + 0.4 * rect.height():
                    draw_text(painter, QRectF(x - em, y, em, 1.3 * em), "…", theme.muted)
                    break
                x, y = rect.x(), y + 1.3 * em
            paint_sample(painter, series, QPointF(x, y + 0.65 * em), theme)
            box = QRectF(x + 1.9 * em, y, width + 2, 1.3 * em)
            draw_text(painter, box, series.label, theme.ink, LEFT)
            x += width + 3.1 * em
        return y + 1.3 * em * bool(labelled)


def _ink(axis: Axis, value: float, theme: Theme) -> str | QColor:
    if value in axis.colours:
        return theme.series_colour(axis.colours[value])
    return theme.ink if axis.lists_items else theme.muted


def _to_one_scale(x: Scale, y: Scale) -> tuple[Scale, Scale]:
    """The axis with room to spare shows more; or, if it lists items, is made shorter."""
    lengths = [abs(scale.end - scale.start) for scale in (x, y)]
    per_pixel = max((s.high - s.low) / length for s, length in zip((x, y), lengths, strict=True))

    def fitted(scale: Scale, length: float) -> Scale:
        spare = (per_pixel * length - (scale.high - scale.low)) / 2
        if scale.axis.lists_items:
            shift = np.sign(scale.end - scale.start) * spare / per_pixel
            return replace(scale, start=scale.start + shift, end=scale.end - shift)
        return replace(scale, low=scale.low - spare, high=scale.high + spare)

    return fitted(x, lengths[0]), fitted(y, lengths[1])
