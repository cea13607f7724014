"""The network as groups and projections, with every unit shaded by its activation."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from pdpsim.figures.damage import cross_out
from pdpsim.figures.figure import LEFT, RIGHT, draw_text
from pdpsim.figures.group_layout import NAME_SCALE, Arrow, Box, GroupLayout, lay_out_groups
from pdpsim.figures.marks import SMALLEST_SQUARE_CELL, draw_pixels
from pdpsim.figures.parts import Part, PartFigure, cut_weights, short_name
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.network import Network
from pdpsim.model.projections import Piece, Projection
from pdpsim.simulation.snapshot import Snapshot

_REACH = 8
"""How many pixels from an arrow the pointer may be."""


class GroupDiagram(PartFigure):
    id = "network"
    title = "network"

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.layout, self._origin = GroupLayout({}, []), QPointF()

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        area = rect.adjusted(0.7 * theme.em, theme.em, -theme.em, -theme.em)
        if area.isEmpty():
            return
        self._origin = area.topLeft()
        self.layout = lay_out_groups(self.snapshot.network, area.width(), area.height(), theme)
        painter.translate(self._origin)
        for name, box in self.layout.boxes.items():
            self._paint_box(painter, name, box, theme)
        for arrow in self.layout.arrows:
            self._paint_arrow(painter, arrow, theme)

    def _paint_box(self, painter: QPainter, name: str, box: Box, theme: Theme) -> None:
        network, em, count = self.snapshot.network, theme.em, len(box.units)
        painter.setPen(QPen(QColor(theme.muted), 0.8))
        painter.setBrush(QColor(theme.paper))
        painter.drawRoundedRect(box.frame, 4, 4)
        line = QRectF(
            box.frame.x() + 0.3 * em, box.frame.y(), box.frame.width() - 0.6 * em, 1.5 * em
        )
        painter.setFont(theme.font(0.88))
        draw_text(painter, line, name, theme.ink, LEFT)
        if theme.width_of(f"{name} {count:,}", 0.88) <= line.width():
            draw_text(painter, line, f"{count:,}", theme.muted, RIGHT)
        for k, note in enumerate(box.notes, 1):
            draw_text(painter, line.translated(0, k * em), note, theme.muted, LEFT)
        values = self.snapshot.shown.arrays.activation[box.units]
        padding, shape = (0, box.rows * box.columns - count), (box.rows, box.columns)
        cell = box.cell(box.units.start)
        if min(cell.width(), cell.height()) < SMALLEST_SQUARE_CELL:
            draw_pixels(painter, box.grid, np.pad(theme.shade_all(values), padding).reshape(shape))
        else:
            painter.setFont(theme.font(NAME_SCALE))
            for unit, value in zip(box.units, values.tolist(), strict=True):
                background, ink = theme.shade_and_ink(value)
                cell = box.cell(unit).adjusted(0.5, 0.5, -0.5, -0.5)
                painter.fillRect(cell, background)
                if box.shows_names:
                    draw_text(painter, cell, short_name(network, name, unit), ink)
        silenced = np.pad(network.silenced[box.units], padding).reshape(shape)
        cross_out(painter, box.grid, theme, silenced)

    def _paint_arrow(self, painter: QPainter, arrow: Arrow, theme: Theme) -> None:
        is_copy = isinstance(arrow.piece, str)
        note, is_damaged = (
            ("copy", False) if isinstance(arrow.piece, str) else self._state(arrow.piece)
        )
        colour = theme.error if is_damaged else theme.muted
        style = Qt.PenStyle.DashLine if is_copy else Qt.PenStyle.SolidLine
        if note:
            box = QRectF(0, 0, theme.width_of(note, NAME_SCALE) + 4, theme.em)
            middle = arrow.points[len(arrow.points) // 2]
            # Beside the line, on the side away from any arrow that comes back.
            side = 1 if arrow.points[-1, 0] < arrow.points[0, 0] else -1
            box.moveCenter(QPointF(*middle) + QPointF(0, side * theme.em))
            painter.fillRect(box, QColor(theme.paper))
            painter.setFont(theme.font(NAME_SCALE))
            draw_text(painter, box, note, colour)
        draw_arrow(painter, arrow.points, QPen(QColor(colour), 1.2 if is_copy else 2, style), theme)

    def _state(self, projection: Projection) -> tuple[str, bool]:
        """What to write on a projection, and whether that tells of damage."""
        network = self.snapshot.network
        places = places_of(network, projection)
        if network.lesion and (cut := cut_weights(self.snapshot.run)[places]).any():
            return f"{max(0.01, cut.mean()):.0%} cut", True
        if network.lesion and np.isin(places, network.lesion.places).any():
            return "noisy", True
        is_frozen = self.snapshot.program.learns and not network.learns[places].any()
        return "frozen" * is_frozen, False

    def highlight(self, painter: QPainter, piece: Piece, theme: Theme) -> None:
        pen = QPen(QColor(theme.accent), 2.5)
        if isinstance(piece, Projection):
            if (points := self.points_of(piece)) is not None:
                pen.setWidthF(3.5)
                draw_arrow(painter, points, pen, theme)
        elif frame := self.frame_of(piece):
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(frame, 4, 4)

    def frame_of(self, name: str) -> QRectF | None:
        box = self.layout.boxes.get(name)
        return box.frame.translated(self._origin) if box else None

    def points_of(self, piece: Piece) -> Floats | None:
        origin = np.array([self._origin.x(), self._origin.y()])
        return next((a.points + origin for a in self.layout.arrows if a.piece == piece), None)

    def piece_at(self, point: QPointF) -> Piece | None:
        point = point - self._origin
        for name, box in self.layout.boxes.items():
            if box.frame.contains(point):
                return name
        at = np.array([point.x(), point.y()])
        gaps = {a.piece: np.linalg.norm(a.points - at, axis=1).min() for a in self.layout.arrows}
        near = [piece for piece, gap in gaps.items() if gap <= _REACH]
        return min(near, key=lambda piece: gaps[piece], default=None)

    def part_at(self, point: QPointF) -> Part | None:
        units = (box.unit_at(point - self._origin) for box in self.layout.boxes.values())
        return next((Part("activation", unit) for unit in units if unit is not None), None)

    def rect_of(self, part: Part) -> QRectF | None:
        for box in self.layout.boxes.values():
            if part.sender is None and part.unit in box.units:
                return box.cell(part.unit).translated(self._origin)
        return None


@lru_cache(maxsize=16)
def places_of(network: Network, projection: Projection) -> Ints:
    """Kept, since finding them for every frame would slow a large network's training."""
    return projection.places(network)


def draw_arrow(painter: QPainter, points: Floats, pen: QPen, theme: Theme) -> None:
    tip, size = points[-1], 0.4 * theme.em + 1.5 * pen.widthF()
    shaft = points[np.linalg.norm(points - tip, axis=1) >= size * 0.9]
    back = (shaft[-1] if len(shaft) else points[0]) - tip
    back = back / max(1e-9, float(np.hypot(*back))) * size
    aside = back[::-1] * (0.5, -0.5)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    painter.drawPolyline(_polygon(np.vstack([shaft[::3], tip + back])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    painter.drawPolygon(_polygon(np.array([tip, tip + back + aside, tip + back - aside])))


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
