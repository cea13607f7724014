"""One projection's weights.

If the sender has a shape, each receiver's weights are laid out in it. Otherwise they make a row.
"""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from pdpsim.analysis.curves import blank_nan
from pdpsim.figures.damage import cross_out
from pdpsim.figures.figure import LEFT, RIGHT, draw_text
from pdpsim.figures.marks import SMALLEST_SQUARE_CELL, Cells, Style, draw_cells, draw_legend
from pdpsim.figures.parts import Part, PartFigure, cut_weights, short_name, weight_scale
from pdpsim.figures.pictures import MOST_PICTURES, cell_at, cell_of, draw_caption, tiled
from pdpsim.figures.text import draw_upright
from pdpsim.figures.theme import Theme
from pdpsim.figures.weights import places_in
from pdpsim.model.errors import PdpError
from pdpsim.model.projections import Projection
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot


class ProjectionWeights(PartFigure):
    def __init__(
        self, snapshot: Snapshot, projection: Projection, style: Style = "squares"
    ) -> None:
        self.snapshot, self.projection, self.style = snapshot, projection, style
        network, (receiver, sender) = snapshot.network, projection
        self.title = f"weights to {receiver} from {sender}"
        self.receivers, self.senders = network.parts[receiver], network.parts[sender]
        self._places, self._present, self._fixed = places_in(network, self.receivers, self.senders)
        if not self._present.any():
            raise PdpError(f"there is no connection to {receiver} from {sender}")
        self._values = np.where(self._present, snapshot.run.weights[self._places], 0)
        self.scale = weight_scale(snapshot.run)
        shape = network.shape_of(sender) if len(self.receivers) <= MOST_PICTURES else None
        self._rows, self._columns = shape or (1, len(self.senders))
        self._blocks: dict[range, QRectF] = {}
        """Receivers whose weights are drawn as one grid."""

    def table(self) -> Table:
        labels = self.snapshot.network.labels
        rows = zip(self.receivers, np.where(self._present, self._values, np.nan), strict=True)
        return Table(
            ["to", *(f"from {labels[unit]}" for unit in self.senders)],
            ([labels[unit], *blank_nan(row.tolist())] for unit, row in rows),
        )

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        em, labels = theme.em, self.snapshot.network.labels
        area = rect.adjusted(em, 0.4 * em, -em, -2.2 * em)
        self._blocks = {}
        if area.width() < 8 * em or area.height() < 2 * em:
            return
        painter.setFont(theme.font(0.88))
        if self._rows > 2:
            boxes = tiled([(self._rows, self._columns)] * len(self.receivers), area, em)
            for unit, box in zip(self.receivers, boxes, strict=True):
                self._blocks[range(unit, unit + 1)] = box
                draw_caption(painter, box, labels[unit], theme)
        else:
            self._stack(painter, area, theme)
        is_cut = cut_weights(self.snapshot.run)[self._places] & self._present
        for units, box in self._blocks.items():
            rows = slice(units.start - self.receivers.start, units.stop - self.receivers.start)
            values, present, fixed, cut = (
                table[rows].reshape(-1, self._columns)
                for table in (self._values, self._present, self._fixed, is_cut)
            )
            draw_cells(
                painter,
                box,
                Cells(np.asarray(values, float), present, fixed),
                self.scale,
                self.style,
                theme,
            )
            cross_out(painter, box, theme, cut)
        cell = self.rect_of(Part("weight", self.receivers[0], self.senders[0])) or QRectF()
        is_fine = min(cell.width(), cell.height()) < SMALLEST_SQUARE_CELL
        legend = QRectF(area.x(), rect.bottom() - 1.7 * em, 19 * em, 1.2 * em)
        draw_legend(painter, legend, self.scale, "heat" if is_fine else self.style, theme)
        legend.setCoords(legend.right(), legend.top(), area.right(), legend.bottom())
        draw_text(painter, legend, str(self.projection), theme.muted, RIGHT)

    def _stack(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """One receiver under another. The first row's names go above, and a second row's below."""
        em, network, count = theme.em, self.snapshot.network, len(self.receivers)
        names = [short_name(network, self.projection.receiver, u) for u in self.receivers]
        senders = [short_name(network, self.projection.sender, u) for u in self.senders]
        left, longest = (theme.widest(ns, 0.88) + 2 for ns in (names, senders))
        left = min(left, 6 * em) + 0.5 * em
        width = min((area.width() - left) / self._columns, 4.5 * em)
        is_turned = longest > width
        margin = min(longest + 4, area.height() / 5) if is_turned else 1.4 * em
        pitch = max(1.0, area.height() - margin * self._rows) / count
        pitch = min(pitch, 3.5 * em * self._rows)
        grid = QRectF(0, 0, width * self._columns, pitch * count)
        grid.moveCenter(area.center() + QPointF(left / 2, margin * (2 - self._rows) / 2))
        gap = (self._rows - 1) * pitch * 0.16
        for k in range(0, count, 1 if gap else count):
            units = self.receivers[k : k + 1] if gap else self.receivers
            top = grid.y() + k * pitch + gap / 2
            self._blocks[units] = QRectF(grid.x(), top, grid.width(), pitch * len(units) - gap)
        for k in range(0, count, math.ceil(0.85 * em / pitch)):
            box = QRectF(grid.x() - left, grid.y() + k * pitch, left - 0.5 * em, pitch)
            draw_text(painter, box, names[k], theme.ink, RIGHT)
        for k in range(0, len(senders), math.ceil(0.85 * em / width)):
            row, column = divmod(k, self._columns)
            top = grid.bottom() + 2 if row else grid.top() - margin - 2
            box = QRectF(grid.x() + column * width, top, width, margin)
            if is_turned:
                draw_upright(painter, box, senders[k], theme.ink, RIGHT if row else LEFT)
            else:
                draw_text(painter, box, senders[k], theme.ink)

    def neighbour(self, part: Part | None, down: int, across: int) -> Part:
        if part is None or part.sender is None:
            return Part("weight", self.receivers[0], self.senders[0])
        index = self._index(self.receivers, part) + down * self._columns + across
        return self._part(self.receivers, index) if 0 <= index < self._values.size else part

    def part_at(self, point: QPointF) -> Part | None:
        for units, box in self._blocks.items():
            if (index := cell_at(box, self._shape_of(units), point)) is not None:
                return self._part(units, index)
        return None

    def rect_of(self, part: Part) -> QRectF | None:
        for units, box in self._blocks.items():
            if part.unit in units and part.sender in self.senders:
                return cell_of(box, self._shape_of(units), self._index(units, part))
        return None

    def _shape_of(self, units: range) -> tuple[int, int]:
        return self._rows * len(units), self._columns

    def _index(self, units: range, part: Part) -> int:
        """Among the weights of these receivers, in reading order."""
        sender = (part.sender or 0) - self.senders.start
        return (part.unit - units.start) * len(self.senders) + sender

    def _part(self, units: range, index: int) -> Part:
        receiver, sender = divmod(index, len(self.senders))
        return Part("weight", units[receiver], self.senders[sender])
