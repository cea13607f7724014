"""A network that settles, as pools of named units.

Lines between so many units would be a tangle. Instead, the selected unit's partners are outlined.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.damage import cross_out
from pdpsim.figures.figure import LEFT, RIGHT, draw_text, number
from pdpsim.figures.parts import Part, PartFigure
from pdpsim.figures.theme import Theme
from pdpsim.model.network import Network
from pdpsim.simulation.snapshot import Snapshot

_FITS = (
    *((scale, True) for scale in (1.4, 1.2, 1.0, 0.92, 0.85)),
    *((scale, False) for scale in (0.92, 0.85, 0.77, 0.7, 0.6, 0.5)),
)
"""The sizes of type to try, with activations in figures and then without."""


class _Layout(NamedTuple):
    scale: float
    has_numbers: bool
    titles: dict[str, QRectF]
    cells: list[QRectF]
    height: float


@lru_cache(maxsize=2)
def _lay_out(network: Network, width: float, height: float, theme: Theme) -> _Layout:
    for scale, has_numbers in _FITS:
        if (layout := _flowed(network, width, theme, scale, has_numbers)).height <= height:
            break
    return layout


def _flowed(network: Network, width: float, theme: Theme, scale: float, numbers: bool) -> _Layout:
    """Pools follow each other like words on a page, and a long one takes several rows."""
    em, titles, cells = theme.em * scale, {}, []
    x = y = bottom = 0.0
    for group, units in network.spans.items():
        longest = max(theme.width_of(network.labels[unit], scale) for unit in units)
        pitch = min(min(longest, 12 * em) + (3.5 if numbers else 1.2) * em, width)
        if x and x + pitch * len(units) > width:
            x, y = 0.0, bottom
        columns = max(1, int((width - x) / pitch))
        if len(units) > columns:
            pitch = width / columns
        titles[group.name] = QRectF(x, y, pitch * min(columns, len(units)), 1.25 * em)
        for k in range(len(units)):
            row, column = divmod(k, columns)
            cells.append(
                QRectF(x + column * pitch, y + (1.3 + 1.7 * row) * em, pitch - 3, 1.7 * em - 3)
            )
        x, bottom = titles[group.name].right() + em, cells[-1].bottom() + 0.4 * em
    return _Layout(scale, numbers, titles, cells, bottom)


def mark_input(painter: QPainter, box: QRectF, rounding: float, value: float, theme: Theme) -> None:
    """A thick ring, and a badge with the input's sign."""
    if not value:
        return
    painter.setPen(QPen(QColor(theme.ink), 2.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, rounding, rounding)
    centre, size = box.topLeft() + QPointF(0, rounding), 0.36 * theme.em
    painter.setBrush(QColor(theme.ink))
    painter.drawEllipse(centre, size - 1, size - 1)
    painter.setPen(QPen(QColor(theme.paper), 1.4))
    for arm in [QPointF(size - 2, 0), QPointF(0, size - 2)][: 1 + bool(value > 0)]:
        painter.drawLine(centre - arm, centre + arm)


class PoolDiagram(PartFigure):
    id = "network"
    title = "network"

    def __init__(self, snapshot: Snapshot, selected: Part | None = None) -> None:
        self.snapshot, self.selected = snapshot, selected
        self._cells: list[QRectF] = []

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        run, em = self.snapshot.shown, theme.em
        area = rect.adjusted(0.8 * em, 0.3 * em, -0.5 * em, -1.5 * em)
        if area.isEmpty():
            return
        layout = _lay_out(run.network, area.width(), area.height(), theme)
        origin = area.topLeft() + QPointF(0, max(0, area.height() - layout.height) / 2)
        self._cells = [cell.translated(origin) for cell in layout.cells]
        painter.setFont(theme.font(layout.scale * 0.92))
        for name, box in layout.titles.items():
            draw_text(painter, box.translated(origin), name, theme.muted, LEFT)
        painter.setFont(theme.font(layout.scale))
        units, heard = range(run.network.n_units), np.zeros(run.network.n_units)
        if chosen := self.selected:
            heard = run.network.matrix(run.weights, range(chosen.unit, chosen.unit + 1), units)[0]
        for unit in units:
            self._paint_unit(painter, unit, heard[unit], layout, theme)
        for unit in np.flatnonzero(run.arrays.external).tolist():
            mark_input(painter, self._cells[unit], 3, run.arrays.external[unit], theme)
        key = "Click a unit to give it input, and again to take it away."
        if chosen:
            key = (
                f"Solid outlines excite {run.network.labels[chosen.unit]}; dashed ones inhibit it."
            )
        painter.setFont(theme.font(0.85))
        line = QRectF(area.x(), area.bottom(), area.width(), 1.4 * em)
        draw_text(painter, line, key, theme.muted, LEFT)

    def _paint_unit(
        self, painter: QPainter, unit: int, weight: float, layout: _Layout, theme: Theme
    ) -> None:
        run, cell, em = self.snapshot.shown, self._cells[unit], theme.em * layout.scale
        value = float(run.arrays.activation[unit])
        background, ink = theme.shade_and_ink(value)
        pen = QPen(QColor(theme.border), 1)
        if weight > 0:
            pen = QPen(QColor(theme.positive).darker(80 if theme.is_dark else 125), 2)
        elif weight < 0:
            pen = QPen(QColor(theme.negative), 1, Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(background)
        painter.drawRoundedRect(cell, 3, 3)
        name, inner = run.network.labels[unit], cell.adjusted(0.4 * em, 0, -0.2 * em, 0)
        draw_text(painter, inner, name, ink, LEFT)
        if layout.has_numbers:
            figures = number(value, whole=True)
            figures = figures.replace("0.", ".") if abs(value) < 1 else figures
            draw_text(painter, inner, figures, theme.muted if -0.25 < value <= 0 else ink, RIGHT)
        if run.network.silenced[unit]:
            cross_out(painter, cell, theme)

    def neighbour(self, part: Part | None, down: int, across: int) -> Part | None:
        if part is None or part.unit >= len(self._cells):
            return Part("activation", 0)
        if across:
            return Part("activation", min(max(part.unit + across, 0), len(self._cells) - 1))
        gaps = [cell.center() - self._cells[part.unit].center() for cell in self._cells]
        beyond = [(abs(g.y()), abs(g.x()), unit) for unit, g in enumerate(gaps) if g.y() * down > 1]
        return Part("activation", min(beyond)[2]) if beyond else part

    def part_at(self, point: QPointF) -> Part | None:
        units = (unit for unit, cell in enumerate(self._cells) if cell.contains(point))
        return next((Part("activation", unit) for unit in units), None)

    def rect_of(self, part: Part) -> QRectF | None:
        is_unit = part.sender is None and part.unit < len(self._cells)
        return self._cells[part.unit].adjusted(-2, -2, 2, 2) if is_unit else None
