"""A network that settles, with each unit at a position of its own and its constraints as lines."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.figures.diagram import Diagram, around
from pdpsim.figures.diagram_layout import Layout, lay_out_freely
from pdpsim.figures.figure import draw_text
from pdpsim.figures.parts import Part
from pdpsim.figures.pools import mark_input
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Bools
from pdpsim.model.network import Position
from pdpsim.programs.base.run import Run

_NAME_SCALE = 0.85


def drawn_pairs(run: Run) -> tuple[tuple[int, int], ...]:
    """Receivers and senders. Two equal weights between a pair of units are one constraint."""
    units = range(run.network.n_units)
    weights = run.network.matrix(run.weights, units, units)
    is_drawn = (weights != 0) & ~np.triu(weights == weights.T, 1)
    return tuple((r, s) for r, s in np.argwhere(is_drawn).tolist())


class ConstraintDiagram(Diagram):
    _dimmed_thickness = 0.12
    _box = QRectF()
    """The positions from 0 to 100."""

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        run, em = self.snapshot.shown, theme.em
        box = rect.adjusted(2.6 * em, 2.9 * em, -2.6 * em, -3.6 * em)
        if box.isEmpty():
            return
        # The frame keeps nearly one shape, so that a square stays a square.
        across = max(0, box.width() - 2 * box.height()) / 2
        down = max(0, box.height() - box.width() / 1.7) / 2
        self._box = box = box.adjusted(across, down, -across, -down)
        self._origin = box.topLeft()
        layout = lay_out_freely(run.network, drawn_pairs(run), box.width(), box.height(), em)
        biases = run.weights[run.network.n_slots :]
        self._shows_biases = run.program.has_biases and bool(np.ptp(biases))
        self._paint_laid_out(painter, rect, layout, theme)

    def _dimmed(self, layout: Layout) -> Bools:
        """With nothing selected, links between pools stand back, to show each pool's shape."""
        ends = np.array([(link.receiver, link.sender) for link in layout.links], int).reshape(-1, 2)
        if part := self.selected:
            if part.sender is None:
                return np.asarray((ends != part.unit).all(axis=1))
            return np.asarray(~np.isin(ends, (part.unit, part.sender)).all(axis=1))
        stops = [units.stop for units in self.snapshot.network.spans.values()]
        crosses = np.ptp(np.searchsorted(stops, ends, "right"), axis=1) > 0
        return np.asarray(crosses & ~crosses.all())

    def _paint_name(self, painter: QPainter, layout: Layout, unit: int, theme: Theme) -> None:
        run, em, radius = self.snapshot.shown, theme.em, layout.radius
        centre, name = QPointF(*layout.centres[unit]), run.network.labels[unit]
        mark_input(
            painter, around(centre, radius, radius), radius, run.arrays.external[unit], theme
        )
        width = min(theme.width_of(name, _NAME_SCALE), 8 * em) + 4
        box = around(centre - QPointF(0, radius + 0.65 * em), width / 2, em / 2)
        ground = QColor(theme.paper)
        ground.setAlphaF(0.8)
        painter.fillRect(box, ground)
        painter.setFont(theme.font(_NAME_SCALE))
        draw_text(painter, box, name, theme.ink)

    def _notes(self) -> list[str]:
        if self._layout and not self._layout.links:
            return ["Drag from one unit to another to join them."]
        biases = self.snapshot.shown.weights[self.snapshot.network.n_slots :]
        shared = self.snapshot.program.has_biases and not self._shows_biases and biases[0]
        return ["thick ring: input", *([f"every bias: {shared:g}"] if shared else super()._notes())]

    def rect_of(self, part: Part) -> QRectF | None:
        found = super().rect_of(part)
        if found is None and part.sender is not None:
            return super().rect_of(Part("weight", part.sender, part.unit))
        return found

    def position_at(self, point: QPointF) -> Position:
        point, size = point - self._box.topLeft(), self._box.size()
        shares = np.array([point.x() / max(1, size.width()), point.y() / max(1, size.height())])
        x, y = np.round(100 * shares.clip(0, 1)).tolist()
        return x, y
