"""For inputs that form a square image: the input, and each unit's incoming weights, as pictures."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.tables import weights_table
from pdpsim.figures.figure import draw_text, round_up
from pdpsim.figures.marks import draw_legend, draw_pixels
from pdpsim.figures.parts import Part, PartFigure
from pdpsim.figures.theme import Theme
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

SMALLEST_SIDE = 5
MOST_PICTURES = 60


def picture_side(network: Network) -> int:
    """0 if the inputs do not form a square that is large enough to be a picture."""
    side = math.isqrt(network.n_inputs)
    return side if side >= SMALLEST_SIDE and side**2 == network.n_inputs else 0


class Pictures(PartFigure):
    id = "pictures"
    title = "pictures"

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._side = snapshot, picture_side(snapshot.network)
        if not self._side:
            raise PdpError("pictures need a square number of inputs, such as 25 or 64")
        self._boxes: dict[int | None, QRectF] = {}
        """By receiver; None is the input itself."""

    def table(self) -> Table:
        return weights_table(self.snapshot)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        run, network, em = self.snapshot.shown, self.snapshot.network, theme.em
        hearing = (network.first < network.n_inputs) & (network.count > 0)
        units = [int(unit) for unit in np.flatnonzero(hearing) if unit >= network.n_inputs]
        self._lay_out(rect.adjusted(em, 0.3 * em, -em, -2.2 * em), units[:MOST_PICTURES], em)
        shape, inputs = (self._side, self._side), range(network.n_inputs)
        shown = [unit for unit in self._boxes if unit is not None]
        weights = [
            network.matrix(run.weights, range(u, u + 1), inputs).reshape(shape) for u in shown
        ]
        # A few large weights would leave all the others pale, so those go off the scale.
        scale = round_up(max(0.01, float(np.quantile(np.abs(weights), 0.95)) if weights else 0))
        painter.setFont(theme.font(0.88))
        for unit, picture in zip(shown, weights, strict=True):
            draw_pixels(painter, self._boxes[unit], theme.shade_all(picture / scale))
            self._caption(
                painter, unit, f"{network.labels[unit]}: {run.arrays.activation[unit]:.2f}", theme
            )
        box = self._boxes[None]
        draw_pixels(painter, box, theme.shade_all(run.arrays.activation[inputs].reshape(shape)))
        painter.setPen(QColor(theme.muted))
        painter.setBrush(QColor(0, 0, 0, 0))
        painter.drawRect(box)
        self._caption(
            painter,
            None,
            "input" if run.pattern is None else run.patterns.names[run.pattern],
            theme,
        )
        if network.n_outputs > 1:
            best = network.outputs[int(np.argmax(run.arrays.activation[network.outputs]))]
            below = QRectF(box.x() - em / 2, box.bottom() + 2, box.width() + em, 1.4 * em)
            draw_text(painter, below, f"→ {network.labels[best]}", theme.ink)
        legend = QRectF(rect.x() + em / 2, rect.bottom() - 1.7 * em, 16 * em, 1.2 * em)
        draw_legend(painter, legend, scale, "heat", theme)

    def _caption(self, painter: QPainter, unit: int | None, text: str, theme: Theme) -> None:
        box, em = self._boxes[unit], theme.em
        if theme.width_of(text, 0.88) > box.width() + 8:
            text = text.rpartition(": ")[0] or text
        draw_text(
            painter,
            QRectF(box.x() - 4, box.y() - 1.3 * em, box.width() + 8, 1.3 * em),
            text,
            theme.ink,
        )

    def _lay_out(self, rect: QRectF, units: list[int], em: float) -> None:
        side = min(rect.width() / 6, rect.height() / 2)
        self._boxes = {None: QRectF(rect.x(), rect.center().y() - side / 2, side, side)}
        rect = rect.adjusted(side + 1.5 * em, 0, 0, 0)

        def size_with(columns: int) -> float:
            rows = math.ceil(len(units) / columns)
            return min(rect.width() / columns - 0.6 * em, rect.height() / rows - 1.6 * em)

        if units:
            columns = max(range(1, len(units) + 1), key=size_with)
            side, rows = max(1.0, size_with(columns)), math.ceil(len(units) / columns)
            for k, unit in enumerate(units):
                x = rect.x() + (k % columns + 0.5) * rect.width() / columns - side / 2
                y = rect.y() + (k // columns + 0.5) * rect.height() / rows - side / 2 + 0.6 * em
                self._boxes[unit] = QRectF(x, y, side, side)

    def part_at(self, point: QPointF) -> Part | None:
        for unit, box in self._boxes.items():
            if box.contains(point):
                offset = (point - box.topLeft()) * (self._side / box.width())
                row, column = (min(int(v), self._side - 1) for v in (offset.y(), offset.x()))
                pixel = row * self._side + column
                return Part("activation", pixel) if unit is None else Part("weight", unit, pixel)
        return None

    def rect_of(self, part: Part) -> QRectF | None:
        unit, pixel = (None, part.unit) if part.kind == "activation" else (part.unit, part.sender)
        if unit not in self._boxes or pixel is None or pixel >= self._side**2:
            return None
        box, (row, column) = self._boxes[unit], divmod(pixel, self._side)
        size = box.width() / self._side
        return QRectF(box.x() + column * size, box.y() + row * size, size, size)
