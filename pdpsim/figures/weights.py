"""The weight matrix, laid out so that each receiver's sum can be done by eye.

The senders' activations run along the top. Each row ends with its receiver's bias, net input,
activation, target and delta.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.tables import sending_units, weights_table
from pdpsim.figures.damage import cross_out
from pdpsim.figures.figure import LEFT, RIGHT, draw_number, draw_text, shaded_number
from pdpsim.figures.marks import (
    SMALLEST_SQUARE_CELL,
    Cells,
    Style,
    draw_cells,
    draw_legend,
    draw_pixels,
)
from pdpsim.figures.parts import (
    Kind,
    Part,
    PartFigure,
    cut_weights,
    row_end,
    unit_values,
    weight_scale,
)
from pdpsim.figures.pools import mark_input
from pdpsim.figures.text import draw_upright
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Bools, Ints
from pdpsim.model.network import Network
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

_STRIP_GAINS = {"net": 0.2, "delta": 4}
"""Where there is no room for numbers, these bring the usual values into the colours' range."""


class Viewport(NamedTuple):
    """The part of the matrix that is in view."""

    rows: range
    columns: range


@lru_cache(maxsize=2)
def whole_matrix(network: Network) -> Viewport:
    return Viewport(network.receivers, sending_units(network))


@lru_cache(maxsize=2)
def places_in(network: Network, rows: range, columns: range) -> tuple[Ints, Bools, Bools]:
    """Each cell's place among the weights, whether it is connected, and whether it is fixed."""
    receivers = np.array(rows)[:, None]
    along = np.array(columns) - network.first[receivers]
    has_slot = (along >= 0) & (along < network.count[receivers])
    places = np.where(has_slot, network.offset[receivers] + along, 0)
    return places, has_slot & network.present[places], ~network.learns[places]


def _sampled(units: range, pixels: float) -> range:
    """With more units than pixels, every so many stands for its neighbours."""
    return units[:: math.ceil(len(units) / max(1.0, pixels))]


class WeightMatrix(PartFigure):
    id = "weights"
    title = "weights"

    def __init__(
        self,
        snapshot: Snapshot,
        style: Style = "squares",
        viewport: Viewport | None = None,
        selected: Part | None = None,
    ) -> None:
        self.snapshot, self.style, self.selected = snapshot, style, selected
        self.rows, self.columns = viewport or whole_matrix(snapshot.network)
        self.grid = self._senders = QRectF()
        self._row_end: dict[Kind, QRectF] = {}

    def table(self) -> Table:
        return weights_table(self.snapshot)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        self._lay_out(rect, theme)
        run, network = self.snapshot.shown, self.snapshot.network
        scale, grid = weight_scale(run), self.grid
        rows, columns = _sampled(self.rows, grid.height()), _sampled(self.columns, grid.width())
        places, present, fixed = places_in(network, rows, columns)
        learns = run.program.learns  # Where nothing learns, no weight is marked as fixed.
        fixed = fixed & learns
        draw_cells(
            painter, grid, Cells(run.weights[places], present, fixed), scale, self.style, theme
        )
        biases = network.n_slots + np.array(rows)[:, None]
        cells = Cells(run.weights[biases], biases >= 0, ~network.learns[biases] & learns)
        if bias_box := self._row_end.get("bias"):
            draw_cells(painter, bias_box, cells, scale, self.style, theme)
        if network.lesion:
            is_cut = cut_weights(run)
            cross_out(painter, grid, theme, is_cut[places] & present)
            if bias_box:
                cross_out(painter, bias_box, theme, is_cut[biases])
        self._paint_senders(painter, columns, theme)
        cross_out(painter, self._senders, theme, network.silenced[None, columns])
        self._paint_row_ends(painter, rows, theme)
        self._paint_names(painter, theme)
        is_fine = min(grid.width() / len(columns), grid.height() / len(rows)) < SMALLEST_SQUARE_CELL
        legend = QRectF(rect.x() + theme.em / 2, grid.bottom() + theme.em * 0.6, 0, theme.em * 1.2)
        legend.setRight(rect.right())
        draw_legend(
            painter, legend, scale, "heat" if is_fine else self.style, theme, marks_fixed=learns
        )

    def _lay_out(self, rect: QRectF, theme: Theme) -> None:
        em, labels = theme.em, self.snapshot.network.labels
        left = (
            min(max(theme.widest(labels[unit] for unit in self.rows), 2.6 * em), 7 * em) + 1.2 * em
        )
        end_width = min(3.7 * em, rect.width() / 10.5)
        bias_width = max(end_width, 3.2 * em)
        kinds = row_end(self.snapshot.program)
        room = rect.width() - left - (len(kinds) - 1) * end_width - 1.6 * em
        width = min((room - bias_width) / len(self.columns), 5.5 * em)
        if (even := min(room / (len(self.columns) + 1), 5.5 * em)) > bias_width:
            width = bias_width = even
        self._names_are_level = width >= min(self._longest_sender_name(theme), 2.8 * em)
        self._name_room = min(self._longest_sender_name(theme), rect.height() / 5)
        is_turned = not self._names_are_level and width >= 0.8 * em
        top = max(3.6 * em, is_turned * (2.4 * em + self._name_room))
        spare = rect.height() - top - 2.2 * em
        height = min(max(spare, 1) / len(self.rows), 4.6 * em)
        self._top = rect.y() + max(0, spare - height * len(self.rows)) / 2
        self._left = rect.x() + max(0, room - bias_width - width * len(self.columns)) / 2
        self.grid = grid = QRectF(
            self._left + left,
            self._top + top,
            max(1, width * len(self.columns)),
            height * len(self.rows),
        )
        self._senders = QRectF(grid.x(), grid.y() - 1.9 * em, grid.width(), 1.6 * em)
        x, self._row_end = grid.right() + 0.6 * em, {}
        for kind in kinds:
            self._row_end[kind] = QRectF(
                x, grid.y(), bias_width if kind == "bias" else end_width, grid.height()
            )
            x = self._row_end[kind].right() + (0.4 * em if kind == "bias" else 0)

    def _longest_sender_name(self, theme: Theme) -> float:
        labels = self.snapshot.network.labels
        return theme.widest((labels[unit] for unit in self.columns), 0.92) + 1

    def _paint_senders(self, painter: QPainter, columns: range, theme: Theme) -> None:
        activation = self.snapshot.shown.arrays.activation
        painter.setFont(theme.font(0.88))
        if self._senders.width() / len(self.columns) < theme.em * 0.8:
            draw_pixels(painter, self._senders, theme.shade_all(activation[None, columns]))
            return
        for unit in columns:
            box = self._sender_rect(unit).adjusted(0, 0, -2, 0)
            shaded_number(painter, box, activation[unit], theme)
            if not self.snapshot.program.learns:
                mark_input(painter, box, 2, self.snapshot.run.arrays.external[unit], theme)
            elif unit < self.snapshot.network.n_inputs:  # Outlined like a field to type in.
                painter.setPen(QColor(theme.muted))
                painter.setBrush(QColor(0, 0, 0, 0))
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 2, 2)

    def _paint_row_ends(self, painter: QPainter, rows: range, theme: Theme) -> None:
        run, em = self.snapshot.shown, theme.em
        headings = {"net": "net", "activation": "act", "delta": run.program.signal}
        painter.setFont(theme.font(0.88))
        for kind, column in self._row_end.items():
            heading = QRectF(column.x() - 4, self._senders.y(), column.width() + 8, 1.6 * em)
            draw_text(painter, heading, headings.get(kind, kind), theme.muted)
        is_fine = self.grid.height() / len(self.rows) < 0.85 * em
        whole = run.program.has_two_states
        for kind in (kind for kind in self._row_end if kind != "bias"):
            values = unit_values(run, kind)
            if is_fine:
                shades = theme.shade_all(values * _STRIP_GAINS.get(kind, 1))
                pixels = np.where(np.isnan(values), 0, shades)[rows, None]
                draw_pixels(painter, self._row_end[kind].adjusted(4, 0, -4, 0), pixels)
                continue
            for unit in rows:
                box, value = self._end_rect(kind, unit), values[unit]
                if kind == "net":
                    draw_number(painter, box, value, theme.ink, whole=whole)
                elif kind == "delta":
                    if value or not whole or unit in run.network.outputs:
                        draw_number(painter, box, value, theme.ink, 3, whole=whole)
                elif not math.isnan(value):
                    inset = max(0.5, (box.height() - 1.6 * em) / 2)
                    shaded_number(painter, box.adjusted(2, inset, -2, -inset), value, theme)

    def _paint_names(self, painter: QPainter, theme: Theme) -> None:
        em, grid, run = theme.em, self.grid, self.snapshot.shown
        labels, chosen = run.network.labels, self.selected or Part("net", -1)
        width, height = grid.width() / len(self.columns), grid.height() / len(self.rows)
        margin = QRectF(
            self._left + 2, self._senders.y(), grid.x() - self._left - 0.5 * em, 1.6 * em
        )
        painter.setFont(theme.font(0.88))
        draw_text(painter, margin, "act", theme.muted, RIGHT)
        draw_text(painter, margin.translated(0, -1.45 * em), "from", theme.muted, RIGHT)
        ends = [*self._row_end.values()]
        caption = QRectF(ends[0].topLeft(), ends[-1].topRight())
        caption.setTop(self._senders.y() - 1.45 * em)
        caption.setHeight(1.5 * em)
        name = "typed inputs" * run.program.learns
        name = name if run.pattern is None else f"pattern {run.patterns.names[run.pattern]}"
        painter.setFont(theme.font(0.92, bold=True))
        draw_text(painter, caption, name if self.snapshot.compiled else "", theme.ink)

        painter.setFont(theme.font(min(1, max(0.8, height / em / 1.1))))
        for unit in self.rows[:: math.ceil(0.85 * em / height)]:
            box = QRectF(margin.x(), self._end_rect("net", unit).y(), margin.width(), height)
            draw_text(
                painter,
                box,
                labels[unit],
                theme.accent if unit == chosen.unit else theme.ink,
                RIGHT,
            )
        painter.setFont(theme.font(0.92))
        is_sparse = width < 0.8 * em
        room = self._longest_sender_name(theme) + em if is_sparse else width
        for unit in self.columns[:: math.ceil(room / max(width, 1e-3))]:
            colour = theme.accent if unit == chosen.sender else theme.ink
            box = self._sender_rect(unit).translated(0, -1.45 * em)
            if is_sparse:
                if box.x() + room - em <= grid.right():
                    draw_text(
                        painter,
                        QRectF(box.x(), box.y(), room, box.height()),
                        labels[unit],
                        colour,
                        LEFT,
                    )
            elif self._names_are_level:
                draw_text(painter, box, labels[unit], colour)
            else:
                top = self._senders.y() - 3 - self._name_room
                box = QRectF(box.x(), top, width, self._name_room)
                draw_upright(painter, box, labels[unit], colour, LEFT)

    def _sender_rect(self, unit: int) -> QRectF:
        strip, width = self._senders, self._senders.width() / len(self.columns)
        x = strip.x() + (unit - self.columns.start) * width
        return QRectF(x, strip.y(), width, strip.height())

    def _end_rect(self, kind: Kind, unit: int) -> QRectF:
        column, height = self._row_end[kind], self.grid.height() / len(self.rows)
        y = column.y() + (unit - self.rows.start) * height
        return QRectF(column.x(), y, column.width(), height)

    def rect_of(self, part: Part) -> QRectF | None:
        if not self._row_end:
            return None
        if part.unit not in self.rows:
            is_sender = part.kind == "activation" and part.unit in self.columns
            return self._sender_rect(part.unit) if is_sender else None
        if part.sender is None:
            return self._end_rect(part.kind, part.unit) if part.kind in self._row_end else None
        if part.sender not in self.columns:
            return None
        column, row = self._sender_rect(part.sender), self._end_rect("net", part.unit)
        return QRectF(column.x(), row.y(), column.width(), row.height())

    def unit_named_at(self, point: QPointF) -> int | None:
        if self.grid.isEmpty() or point.y() >= self._senders.top():
            return None
        below = self.part_at(QPointF(point.x(), self.grid.center().y()))
        return below.sender if below else None

    def part_at(self, point: QPointF) -> Part | None:
        def pick(units: range, offset: float, length: float) -> int:
            return units[max(0, min(len(units) - 1, int(offset / length * len(units))))]

        grid = self.grid
        if grid.isEmpty():
            return None
        unit = pick(self.rows, point.y() - grid.y(), grid.height())
        sender = pick(self.columns, point.x() - grid.x(), grid.width())
        if grid.contains(point):
            return Part("weight", unit, sender)
        if self._senders.contains(point):
            return Part("activation", sender)
        if QRectF(QPointF(self._left, grid.top()), grid.bottomLeft()).contains(point):
            return Part("activation", unit)  # Its name stands for the unit.
        parts = (Part(kind, unit) for kind, box in self._row_end.items() if box.contains(point))
        return next((part for part in parts if part.is_in(self.snapshot.network)), None)
