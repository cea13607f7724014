"""The network diagram: units shaded by activation, and connections as thick as their weights."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from pdpsim.figures.damage import cross_out
from pdpsim.figures.diagram_layout import Layout, Link, lay_out
from pdpsim.figures.figure import LEFT, RIGHT, draw_number, draw_text, number
from pdpsim.figures.marks import Cells, draw_cells, draw_lines, strength
from pdpsim.figures.parts import Part, PartFigure, cut_weights, weight_scale
from pdpsim.figures.theme import Theme
from pdpsim.model.activations import LOGISTIC
from pdpsim.model.arrays import Bools
from pdpsim.model.network import Network
from pdpsim.model.projections import drawn_parts, projections_of
from pdpsim.simulation.snapshot import Snapshot

_ROOMY = 0.95
"""The radius, in ems, from which a unit has room for its bias."""
_LEVELS = 15
MOST_THICK_LINKS = 100
"""Beyond this, thick smooth lines cost too much time and hide each other."""


MOST_UNITS, MOST_LINKS = 12, 160
"""In a group, and in all, for a network to be drawn unit by unit."""


@lru_cache(maxsize=2)
def is_drawn_as_groups(network: Network) -> bool:
    """Whether it is large, or its groups are what there is to see. A chain of single hidden
    units, as in an adder, is not such a case."""
    parts = drawn_parts(network)
    inner = [group.size for group in network.groups if group.receives and not group.is_output]
    connected = {end for projection in projections_of(network) for end in projection}
    return (
        max(group.size for group in network.groups) > MOST_UNITS
        or int(network.present[: network.n_slots].sum()) > MOST_LINKS
        or bool(network.contexts)
        or 1 < len(inner) < sum(inner)
        or len(parts) > len(network.groups)
        or len(parts) > max(1, len(connected))
    )


class Diagram(PartFigure):
    id = "network"
    title = "network"
    _dimmed_thickness = 1.0
    """How much of its thickness a link keeps while it stands back."""

    def __init__(self, snapshot: Snapshot, selected: Part | None = None) -> None:
        self.snapshot, self.selected = snapshot, selected
        self._layout: Layout | None = None
        self._origin = QPointF()
        self._shows_biases = False

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        network, em = self.snapshot.network, theme.em
        left, right = (
            min(theme.width_of(max(names or network.labels, key=len)), 6 * em) + 1.3 * em
            for names in (
                network.labels[: network.n_inputs],
                network.labels[network.outputs.start :],
            )
        )
        box = rect.adjusted(left, 0.7 * em, -right - 0.8 * em, -2.2 * em)
        if box.isEmpty():
            return
        if box.width() > 1.9 * box.height():  # A wide panel would only stretch the lines.
            inset = (box.width() - 1.9 * box.height()) / 2
            box.adjust(inset, 0, -inset, 0)
        self._origin = box.topLeft()
        layout = lay_out(network, box.width(), box.height(), em)
        self._shows_biases = layout.radius > _ROOMY * em and self.snapshot.program.has_biases
        self._paint_laid_out(painter, rect, layout, theme)

    def _paint_laid_out(
        self, painter: QPainter, rect: QRectF, layout: Layout, theme: Theme
    ) -> None:
        self._layout, em = layout, theme.em
        painter.translate(self._origin)
        self._paint_links(painter, layout, theme)
        for unit in layout.centres:
            self._paint_unit(painter, layout, unit, theme)
            self._paint_name(painter, layout, unit, theme)
        painter.translate(-self._origin)
        self._paint_key(
            painter,
            QRectF(rect.x() + em, rect.bottom() - 1.7 * em, rect.width() - 2 * em, 1.4 * em),
            theme,
        )

    def _paint_links(self, painter: QPainter, layout: Layout, theme: Theme) -> None:
        run, chosen = self.snapshot.shown, self.selected
        count = len(layout.links)
        thickest = theme.em * (0.42 if count < 50 else 0.24 if count <= MOST_THICK_LINKS else 0)
        # Links that look alike are drawn in one call, the weak ones first.
        values = strength(run.weights[layout.places], weight_scale(run))
        levels = np.sign(values) * np.ceil(np.abs(values) * (_LEVELS if thickest else _LEVELS // 3))
        levels /= _LEVELS if thickest else _LEVELS // 3
        dimmed = self._dimmed(layout)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        looks = set(zip(levels.tolist(), dimmed.tolist(), strict=True))
        for level, is_dimmed in sorted(looks, key=lambda look: (not look[1], abs(look[0]))):
            colour = theme.sign_colour(level) if level else QColor(theme.muted)
            opacity = min(1.0, (0.36 if thickest else -0.1) + max(abs(level), 0.2 * (not thickest)))
            colour.setAlphaF(opacity * (0.35 if is_dimmed else 1))
            thickness = thickest * abs(level) * (self._dimmed_thickness if is_dimmed else 1)
            pen = QPen(colour, 0.8 + thickness if thickest else 0)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            if level < 0:
                dash = 7 / max(1.0, pen.widthF())
                pen.setDashPattern([dash, dash / 2.2])
            painter.setPen(pen)
            alike = (levels == level) & (dimmed == is_dimmed)
            draw_lines(painter, layout.ends[alike & layout.is_straight])
            for k in np.flatnonzero(alike & ~layout.is_straight):
                painter.drawPath(_path(layout.links[k]))
        for k in np.flatnonzero(cut_weights(run)[layout.places]):
            spot = QPointF(*layout.links[k].points[9])
            cross_out(painter, around(spot, theme.em / 2, theme.em / 2), theme)
        if chosen and chosen.sender is not None and (box := self.rect_of(chosen)):
            box.translate(-self._origin)
            painter.fillRect(box, QColor(theme.paper))
            painter.setFont(theme.font(0.88))
            draw_text(painter, box, number(chosen.value(run)), theme.ink)

    def _dimmed(self, layout: Layout) -> Bools:
        """The links that stand back, so that those to the selected unit can be followed."""
        unit = self.selected.unit if self.selected else -1
        return np.asarray((unit in self.snapshot.network.receivers) & (layout.receivers != unit))

    def _paint_unit(self, painter: QPainter, layout: Layout, unit: int, theme: Theme) -> None:
        run, em, radius = self.snapshot.shown, theme.em, layout.radius
        network, centre = run.network, QPointF(*layout.centres[unit])
        value, circle = float(run.arrays.activation[unit]), around(centre, radius, radius)
        background, ink = theme.shade_and_ink(value)
        painter.setPen(QPen(QColor(theme.muted), 1))
        painter.setBrush(background)
        painter.drawEllipse(circle)
        if network.silenced[unit]:
            cross_out(painter, circle, theme)
        elif radius > 0.5 * em:
            painter.setFont(theme.font(0.85))
            draw_number(painter, circle, value, ink, whole=True)
        if unit in network.receivers and self._shows_biases:
            place = np.array([[network.n_slots + unit]])
            cell = Cells(
                run.weights[place], place >= 0, ~network.learns[place] & run.program.learns
            )
            draw_cells(
                painter, self._bias_rect(layout, unit), cell, weight_scale(run), "squares", theme
            )

    def _paint_name(self, painter: QPainter, layout: Layout, unit: int, theme: Theme) -> None:
        network, em, radius = self.snapshot.network, theme.em, layout.radius
        circle = around(centre := QPointF(*layout.centres[unit]), radius, radius)
        if (room := layout.room[layout.layer_of[unit]]) < 0.85 * em:
            return
        painter.setFont(theme.font(min(1.0, max(0.78, room / em * 0.65))))
        label, name = QRectF(0, centre.y() - em, 6 * em, 2 * em), network.labels[unit]
        is_on_ring = not network.n_outputs
        if (centre.x() < layout.width / 2) if is_on_ring else (unit < network.n_inputs):
            label.moveRight(circle.left() - 0.4 * em)
            draw_text(painter, label, name, theme.ink, RIGHT)
        elif is_on_ring or unit in network.outputs:
            label.moveLeft(circle.right() + (1.1 if self._shows_biases else 0.4) * em)
            draw_text(painter, label, name, theme.ink, LEFT)
        elif room > 2 * radius + 1.3 * em:
            draw_text(
                painter,
                around(centre - QPointF(0, radius + 0.6 * em), 3 * em, em),
                name,
                theme.ink,
            )

    def _paint_key(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        painter.setFont(theme.font(0.85))
        functions = [
            f"{group.name}: {group.activation}"
            for group in self.snapshot.network.groups
            if group.activation not in (None, LOGISTIC.name)
        ]
        x, y = rect.x(), rect.center().y()
        for sign, text in (1, "positive"), (-1, "negative"):
            style = Qt.PenStyle.SolidLine if sign > 0 else Qt.PenStyle.DashLine
            painter.setPen(QPen(theme.sign_colour(sign), 2, style, Qt.PenCapStyle.FlatCap))
            painter.drawLine(QLineF(x, y, x + 1.6 * theme.em, y))
            draw_text(
                painter,
                QRectF(x + 2 * theme.em, rect.y(), 5 * theme.em, rect.height()),
                text,
                theme.muted,
                LEFT,
            )
            x += 3 * theme.em + theme.width_of(text, 0.85)
        rect.setLeft(x)
        notes = functions or self._notes()
        draw_text(painter, rect, ", ".join(notes), theme.ink if functions else theme.muted, LEFT)

    def _notes(self) -> list[str]:
        return ["small square: bias"] * self._shows_biases

    @staticmethod
    def _bias_rect(layout: Layout, unit: int) -> QRectF:
        centre = QPointF(*layout.centres[unit]) + QPointF(1.15, 0.7) * layout.radius
        return around(centre, layout.radius * 0.45, layout.radius * 0.45)

    def rect_of(self, part: Part) -> QRectF | None:
        layout = self._layout
        if layout is None or part.unit not in layout.centres:
            return None
        if part.kind == "bias":
            return self._bias_rect(layout, part.unit).translated(self._origin)
        if part.sender is None:
            centre = QPointF(*layout.centres[part.unit]) + self._origin
            return around(centre, layout.radius + 2, layout.radius + 2)
        for link in layout.links:
            if (link.receiver, link.sender) == (part.unit, part.sender):
                size = max(12.0, layout.radius)
                return around(QPointF(*link.points[15]) + self._origin, size * 1.4, size * 0.6)
        return None

    def part_at(self, point: QPointF) -> Part | None:
        if (layout := self._layout) is None:
            return None
        point = point - self._origin
        for unit, centre in layout.centres.items():
            has_bias = unit in self.snapshot.network.receivers
            if has_bias and self._shows_biases and self._bias_rect(layout, unit).contains(point):
                return Part("bias", unit)
            if math.dist(centre, (point.x(), point.y())) <= layout.radius:
                return Part("activation", unit)
        if not layout.links:
            return None
        curves = np.array([link.points for link in layout.links]) - (point.x(), point.y())
        starts, steps = curves[:, :-1], np.diff(curves, axis=1)
        share = -np.sum(starts * steps, axis=2) / np.maximum(np.sum(steps**2, axis=2), 1e-9)
        distance = np.linalg.norm(starts + share.clip(0, 1)[..., None] * steps, axis=2).min(axis=1)
        nearest = layout.links[int(distance.argmin())]
        return Part("weight", nearest.receiver, nearest.sender) if distance.min() < 6 else None


def around(centre: QPointF, half_width: float, half_height: float) -> QRectF:
    return QRectF(
        centre.x() - half_width, centre.y() - half_height, 2 * half_width, 2 * half_height
    )


def _path(link: Link) -> QPainterPath:
    path = QPainterPath(QPointF(*link.points[0]))
    path.quadTo(QPointF(*link.control), QPointF(*link.points[-1]))
    return path
