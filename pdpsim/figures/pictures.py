"""Groups that have a shape: their activations, and the weights from them, as pictures."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.tables import weights_table
from pdpsim.figures.damage import cross_out
from pdpsim.figures.figure import draw_text
from pdpsim.figures.marks import draw_legend, draw_pixels, strength
from pdpsim.figures.parts import Part, PartFigure, cut_weights, weight_scale
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

MOST_PICTURES = 60


def has_pictures(network: Network) -> bool:
    return any(group.shape for group in network.groups)


def fitted(shape: tuple[int, ...], room: QRectF) -> QRectF:
    """The largest box of square pixels in the middle of this room."""
    pixel = max(0.01, min(room.height() / shape[0], room.width() / shape[1]))
    box = QRectF(0, 0, pixel * shape[1], pixel * shape[0])
    box.moveCenter(room.center())
    return box


def cell_of(box: QRectF, shape: tuple[int, int], index: int) -> QRectF:
    """One cell of a picture that is filled row by row."""
    row, column = divmod(index, shape[1])
    width, height = box.width() / shape[1], box.height() / shape[0]
    return QRectF(box.x() + column * width, box.y() + row * height, width, height)


def cell_at(box: QRectF, shape: tuple[int, int], point: QPointF) -> int | None:
    if not box.contains(point):
        return None
    row = min(int((point.y() - box.y()) / box.height() * shape[0]), shape[0] - 1)
    return row * shape[1] + min(int((point.x() - box.x()) / box.width() * shape[1]), shape[1] - 1)


def draw_framed(painter: QPainter, box: QRectF, values: Floats, theme: Theme) -> None:
    draw_pixels(painter, box, theme.shade_all(values))
    painter.setPen(QColor(theme.border))
    painter.setBrush(QColor(0, 0, 0, 0))
    painter.drawRect(box)


class _Picture(NamedTuple):
    name: str
    units: range
    shape: tuple[int, int]
    receiver: int | None = None
    """The unit whose weights from these units it shows. With none, it shows their activations."""


class Pictures(PartFigure):
    id = "pictures"
    title = "pictures"

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, network = snapshot, snapshot.network
        if not has_pictures(network):
            raise PdpError("pictures need a group with a shape, such as: set shape input 8 8")
        self._groups = [_Picture(g.name, us, g.shape) for g, us in network.spans.items() if g.shape]
        last = network.first + network.count
        self._weights = [
            group._replace(name=network.labels[unit], receiver=unit)
            for group in self._groups
            for unit in np.flatnonzero(
                (network.first < group.units.stop)
                & (last > group.units.start)
                & (network.count > 0)
            )[:MOST_PICTURES].tolist()
        ][:MOST_PICTURES]
        self._boxes: dict[_Picture, QRectF] = {}

    def table(self) -> Table:
        return weights_table(self.snapshot)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        run, network, em = self.snapshot.shown, self.snapshot.network, theme.em
        area, activation = rect.adjusted(em, 0.3 * em, -em, -2.2 * em), run.arrays.activation
        side = area.width() / (6 if self._weights else 1)
        left = QRectF(area.x(), area.y(), side, area.height() - 1.5 * em)
        self._boxes = _lay_out(self._groups, left, em)
        self._boxes |= _lay_out(self._weights, area.adjusted(side + em, 0, 0, 0), em)
        weights = [
            network.matrix(run.weights, range(unit, unit + 1), units)[0]
            for _, units, _, unit in self._weights
            if unit is not None
        ]
        scale, is_cut = weight_scale(run), cut_weights(run)
        painter.setFont(theme.font(0.88))
        for picture, values in zip(self._weights, weights, strict=True):
            box, text = self._boxes[picture], f"{picture.name}: {activation[picture.receiver]:.2f}"
            draw_pixels(
                painter, box, theme.shade_all(strength(values, scale).reshape(picture.shape))
            )
            if network.lesion:
                row = range(picture.receiver or 0, (picture.receiver or 0) + 1)
                cells = network.matrix(is_cut, row, picture.units).reshape(picture.shape)
                cross_out(painter, box, theme, cells)
            fits = theme.width_of(text, 0.88) <= box.width() + 8
            draw_caption(painter, box, text if fits else picture.name, theme)
        for picture in self._groups:
            box, name = self._boxes[picture], picture.name
            draw_framed(painter, box, activation[picture.units].reshape(picture.shape), theme)
            cross_out(painter, box, theme, network.silenced[picture.units].reshape(picture.shape))
            if picture.units.start == 0 and run.pattern is not None:
                name = run.patterns.names[run.pattern]
            draw_caption(painter, box, name, theme)
        if network.n_outputs > 1 and not network.groups[-1].shape:
            best = network.outputs[int(np.argmax(activation[network.outputs]))]
            below = QRectF(left.x() - em / 2, box.bottom() + 2, side + em, 1.4 * em)
            draw_text(painter, below, f"→ {network.labels[best]}", theme.ink)
        if weights:
            legend = QRectF(rect.x() + em / 2, rect.bottom() - 1.7 * em, 16 * em, 1.2 * em)
            draw_legend(painter, legend, scale, "heat", theme)

    def part_at(self, point: QPointF) -> Part | None:
        for (_, units, shape, receiver), box in self._boxes.items():
            if (cell := cell_at(box, shape, point)) is not None:
                unit = units[cell]
                return (
                    Part("activation", unit) if receiver is None else Part("weight", receiver, unit)
                )
        return None

    def rect_of(self, part: Part) -> QRectF | None:
        wanted, unit = (None, part.unit) if part.kind == "activation" else (part.unit, part.sender)
        for (_, units, shape, receiver), box in self._boxes.items():
            if receiver == wanted and unit is not None and unit in units:
                return cell_of(box, shape, unit - units.start)
        return None


def draw_caption(painter: QPainter, box: QRectF, text: str, theme: Theme) -> None:
    line = QRectF(box.x() - 4, box.y() - 1.3 * theme.em, box.width() + 8, 1.3 * theme.em)
    draw_text(painter, line, text, theme.ink)


def tiled(shapes: list[tuple[int, int]], rect: QRectF, em: float) -> list[QRectF]:
    """In the grid that makes them largest, each with room for a caption above it."""

    def box(k: int, columns: int) -> QRectF:
        width, height = rect.width() / columns, rect.height() / math.ceil(len(shapes) / columns)
        cell = QRectF(
            rect.x() + k % columns * width, rect.y() + k // columns * height, width, height
        )
        return fitted(shapes[k], cell.adjusted(0.3 * em, 1.4 * em, -0.3 * em, -0.2 * em))

    columns = max(range(1, len(shapes) + 1), key=lambda n: box(0, n).width(), default=1)
    return [box(k, columns) for k in range(len(shapes))]


def _lay_out(pictures: list[_Picture], rect: QRectF, em: float) -> dict[_Picture, QRectF]:
    return dict(zip(pictures, tiled([p.shape for p in pictures], rect, em), strict=True))
