"""For each output that competes: its weights, and the patterns that it wins."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.analysis.clusters import clusters_table, finding_winners
from pdpsim.figures.figure import LEFT, draw_text
from pdpsim.figures.marks import strength
from pdpsim.figures.parts import Part, PartFigure, weight_scale
from pdpsim.figures.pictures import cell_at, cell_of, draw_framed, fitted
from pdpsim.figures.text import draw_upright
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import counted
from pdpsim.model.steps import finish
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_OUTPUTS = 16
LEAST_PITCH = 2.6
"""In ems: outputs that would be closer together than this go into two columns."""


class Clusters(PartFigure):
    id = "clusters"
    title = "clusters"

    def __init__(self, snapshot: Snapshot, winners: Ints | None = None) -> None:
        self.snapshot, network = snapshot, snapshot.network
        self.winners = finish(finding_winners(snapshot.run)) if winners is None else winners
        self._picture = (
            network.groups[0].shape if network.groups[0].size == network.n_inputs else None
        )
        self._shape = self._picture or (1, network.n_inputs)
        self._boxes: dict[int, QRectF] = {}
        self.pattern_boxes: dict[int, QRectF] = {}

    def table(self) -> Table:
        return clusters_table(self.snapshot)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        network, em = self.snapshot.network, theme.em
        outputs = network.outputs[:MOST_OUTPUTS]
        weights = network.matrix(self.snapshot.run.weights, outputs, range(network.n_inputs))
        scale = weight_scale(self.snapshot.run)
        area = rect.adjusted(0.7 * em, 0.4 * em, -0.7 * em, -1.6 * em)
        painter.setFont(theme.font(0.88))
        if not self._picture:
            area.setTop(area.top() + self._names_height(theme, area))
        columns = 1 if area.height() / len(outputs) >= LEAST_PITCH * em or not self._picture else 2
        rows, self._boxes, self.pattern_boxes = math.ceil(len(outputs) / columns), {}, {}
        width, height = area.width() / columns, min(area.height() / rows, 10 * em)
        for k, unit in enumerate(outputs):
            room = QRectF(area.x() + k // rows * width, area.y() + k % rows * height, width, height)
            values = strength(weights[k], scale).reshape(self._shape)
            self._paint_output(painter, room.adjusted(0, 2, 0, -2), unit, theme)
            draw_framed(painter, self._boxes[unit], values, theme)
        if not self._picture:
            self._paint_names(painter, self._boxes[outputs[0]], area.top() - rect.top(), theme)
        more = f" The first {len(outputs)} outputs are shown." * (outputs != network.outputs)
        note = f"Each output's weights (half colour at {scale:g}), and the patterns it wins.{more}"
        draw_text(
            painter,
            QRectF(area.x(), area.bottom(), area.width(), 1.5 * em),
            note,
            theme.muted,
            LEFT,
        )

    def _paint_output(self, painter: QPainter, room: QRectF, unit: int, theme: Theme) -> None:
        run, em = self.snapshot.shown, theme.em
        rows = np.flatnonzero(self.winners == unit - run.network.outputs.start)
        is_on, is_roomy = run.arrays.activation[unit] > 0, room.height() >= 2.5 * em
        line = QRectF(
            room.x(), room.center().y() - (1.2 if is_roomy else 0.6) * em, 5.5 * em, 1.2 * em
        )
        if not self._picture:
            line.moveTop(room.y())
        painter.setFont(theme.font(0.95, bold=bool(is_on)))
        draw_text(
            painter, line, run.network.labels[unit], theme.accent if is_on else theme.ink, LEFT
        )
        painter.setFont(theme.font(0.88))
        if is_roomy:
            count = counted(len(rows), "pattern")
            draw_text(painter, line.translated(0, 1.2 * em), count, theme.muted, LEFT)
        rest = room.adjusted(5.8 * em, 0, 0, 0)
        if self._picture:
            box = fitted(self._shape, rest.adjusted(0, 0, -0.65 * rest.width(), 0))
            box.moveLeft(rest.x())
            rest.setLeft(box.right() + em)
        else:
            box = QRectF(rest.x(), rest.y(), rest.width(), min(1.5 * em, rest.height() / 2))
            rest.setTop(box.bottom() + 2)
        self._boxes[unit] = box
        self._paint_patterns(painter, rest, rows.tolist(), theme)

    def _paint_patterns(
        self, painter: QPainter, room: QRectF, rows: list[int], theme: Theme
    ) -> None:
        """Left to right and line by line, for as many as fit."""
        run, em, (tall, wide) = self.snapshot.shown, theme.em, self._shape
        height = 1.25 * em
        if self._picture:
            height = _thumbnail_height(room, len(rows), wide / tall, em)
        at = room.topLeft()
        for k, row in enumerate(rows):
            name = run.patterns.names[row]
            width = height * wide / tall if self._picture else theme.width_of(name, 0.88) + 0.7 * em
            if k and at.x() + width > room.right() + 0.5:
                at = QPointF(room.x(), at.y() + height)
            is_last_line = at.y() + 2 * height > room.bottom() + 0.5
            is_last = k + 1 == len(rows) or (
                self._picture and at.x() + (len(rows) - k) * width <= room.right() + 0.5
            )
            if is_last_line and at.x() + width + 3 * em * (not is_last) > room.right() + 0.5:
                more = QRectF(at.x(), at.y(), room.right() - at.x(), height)
                draw_text(painter, more, f"+{len(rows) - k:,}", theme.muted, LEFT)
                return
            # Pictures that nearly touch would run together into one.
            gap = max(2, height / 7) if self._picture else 2
            box = QRectF(at.x(), at.y(), width, height).adjusted(1, 1, -gap, -gap)
            self.pattern_boxes[row] = box
            if self._picture:
                draw_framed(painter, box, run.encoded.inputs[row].reshape(self._shape), theme)
            else:
                draw_text(painter, box, name, theme.ink)
            if row == run.pattern:
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box)
            at += QPointF(width, 0)

    def _names_height(self, theme: Theme, area: QRectF) -> float:
        """The room above the strips for the inputs' names, which stand upright if they must."""
        labels = self.snapshot.network.input_labels
        pitch = (area.width() - 5.8 * theme.em) / len(labels)
        if pitch < 0.9 * theme.em:
            return 0
        longest = max(theme.width_of(label, 0.88) for label in labels) + 4
        return (
            1.3 * theme.em
            if longest <= pitch
            else min(max(longest, 1.8 * theme.em), area.height() / 4)
        )

    def _paint_names(self, painter: QPainter, strip: QRectF, room: float, theme: Theme) -> None:
        em = theme.em
        for unit, label in enumerate(self.snapshot.network.input_labels if room > em else ()):
            cell = cell_of(strip, self._shape, unit)
            if room < 2 * em:
                box = QRectF(cell.x(), cell.y() - 1.3 * em, cell.width(), 1.3 * em)
                draw_text(painter, box, label, theme.muted)
            else:
                box = QRectF(cell.x(), cell.y() - 3 - room, cell.width(), room)
                draw_upright(painter, box, label, theme.muted, LEFT)

    def pattern_at(self, point: QPointF) -> int | None:
        return next((row for row, box in self.pattern_boxes.items() if box.contains(point)), None)

    def part_at(self, point: QPointF) -> Part | None:
        for unit, box in self._boxes.items():
            if (sender := cell_at(box, self._shape, point)) is not None:
                return Part("weight", unit, sender)
        return None

    def rect_of(self, part: Part) -> QRectF | None:
        box, sender = self._boxes.get(part.unit), part.sender
        if box is None or sender is None or sender >= self.snapshot.network.n_inputs:
            return None
        return cell_of(box, self._shape, sender)


def _thumbnail_height(room: QRectF, count: int, aspect: float, em: float) -> float:
    """As large as lets them all fit, within reason."""
    for lines in range(1, 50):
        height = min(room.height() / lines, 3.5 * em)
        if room.width() // (height * aspect) * lines >= count or height < 2.2 * em:
            break
    return max(height, 4)
