"""The exact values under the pointer, and the box that shows them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.figure import LEFT, draw_text
from pdpsim.figures.scales import Scale, written
from pdpsim.figures.series import Series
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Ints

MOST_LINES = 8


class Reading(NamedTuple):
    text: str
    series: Series | None = None
    spot: QPointF | None = None
    """Where the point that it tells of is drawn."""


def read_series(all_series: Sequence[Series], x: Scale, y: Scale, point: QPointF) -> list[Reading]:
    """The nearest point of a map; or, on curves, every one's value at the nearest x."""

    def spot(series: Series, index: int) -> QPointF:
        return QPointF(float(x.pixels(series.x[index])), float(y.pixels(series.y[index])))

    def distance(series: Series, index: int) -> float:
        return (spot(series, index) - point).manhattanLength()

    nearest = [(s, k) for s in all_series if (k := _nearest(s, x, y, point)) is not None]
    if not nearest:
        return []
    series, index = min(nearest, key=lambda found: distance(*found))
    at = float(series.x[index])
    heading = Reading(x.axis.names.get(at) or f"{x.axis.label} {written(at)}".strip())
    if series.is_scattered:
        name = series.names[index] if series.names else series.full_label or series.label
        up = Reading(f"{y.axis.label} {series.value_at(index)}".strip())
        return [Reading(name or "point", series, spot(series, index)), heading, up]
    found = [(s, there) for s in all_series if len(there := _indices_at(s, at))]
    closest = sorted(found, key=lambda pair: distance(pair[0], pair[1][-1]))[:MOST_LINES]
    readings = [heading]
    for series, indices in sorted(closest, key=lambda pair: -pair[0].y[pair[1][-1]]):
        values = ", then ".join(dict.fromkeys(map(series.value_at, indices)))
        place = QPointF(float(x.pixels(at)), spot(series, indices[-1]).y())
        name = series.full_label or series.label or y.axis.label
        on_view = y.shows(series.y[indices[-1]])
        readings.append(Reading(f"{name}: {values}", series, place if on_view else None))
    return readings


def _nearest(series: Series, x: Scale, y: Scale, point: QPointF) -> int | None:
    shown = np.flatnonzero(np.isfinite(series.y) & x.shows(series.x))
    gaps = np.abs(x.pixels(series.x[shown]) - point.x())
    if series.is_scattered:
        gaps = np.hypot(gaps, y.pixels(series.y[shown]) - point.y())
    return int(shown[gaps.argmin()]) if len(shown) else None


def _indices_at(series: Series, at: float) -> Ints:
    """There are two where a curve jumps. A step's value holds until the next."""
    if series.kind == "steps":
        return np.flatnonzero(np.isfinite(series.y) & (series.x <= at))[-1:]
    return np.flatnonzero(np.isfinite(series.y) & (series.x == at))


def paint_readout(
    painter: QPainter,
    readings: Sequence[Reading],
    hint: str,
    pointer: QPointF,
    rect: QRectF,
    theme: Theme,
) -> None:
    """A box beside the pointer and inside `rect`, with a ring on each point that it tells of."""
    em, pitch, pad = theme.em, 1.25 * theme.em, 0.45 * theme.em
    readings = readings[: max(1, int((rect.height() - 2 * pad) / pitch))]
    indent = em * any(reading.series for reading in readings)
    widest = max(theme.width_of(reading.text, 0.88) + indent for reading in readings)
    widest = max(widest, min(theme.width_of(hint, 0.8), 16 * em))
    # It grows in steps, so that it does not quiver as the digits change.
    width = min(em * (widest // em + 1), rect.width() - 2 * pad - 2)
    painter.setFont(theme.font(0.8))
    wrapped = int(Qt.TextFlag.TextWordWrap)
    below = painter.boundingRect(QRectF(0, 0, width, 0), wrapped, hint).height() if hint else 0
    size = QSizeF(width + 2 * pad, pitch * len(readings) + below + 2 * pad)
    spots = [reading.spot for reading in readings if reading.spot is not None]
    box = _place(size, pointer, spots, rect, em)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.ink), 1.2))
    for spot in spots:
        painter.drawEllipse(spot, 0.4 * em, 0.4 * em)
    painter.setPen(QColor(theme.border))
    painter.setBrush(QColor(theme.window))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(theme.muted))
    painter.drawText(box.adjusted(pad, box.height() - pad - below, -pad, 0), wrapped, hint)
    painter.setFont(theme.font(0.88))
    for k, (text, series, _) in enumerate(readings):
        line = QRectF(box.x() + pad, box.y() + pad + k * pitch, width, pitch)
        if series:
            swatch = QRectF(line.x(), line.center().y() - 0.3 * em, 0.6 * em, 0.6 * em)
            painter.fillRect(swatch, series.ink(theme))
        draw_text(painter, line.adjusted(indent * bool(series), 0, 0, 0), text, theme.ink, LEFT)


def _place(size: QSizeF, pointer: QPointF, spots: list[QPointF], rect: QRectF, gap: int) -> QRectF:
    """At whichever corner of the pointer it hides the fewest of the points."""
    boxes = [
        QRectF(
            round(max(0, min(left, rect.right() - size.width() - 2))) + 0.5,
            round(max(0, min(top, rect.bottom() - size.height() - 2))) + 0.5,
            size.width(),
            size.height(),
        )
        for top in (pointer.y() + gap, pointer.y() - gap - size.height(), 0, rect.bottom())
        for left in (pointer.x() + gap, pointer.x() - gap - size.width())
    ]
    return min(boxes, key=lambda b: sum(map(b.adjusted(-6, -6, 6, 6).contains, [pointer, *spots])))
