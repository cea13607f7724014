"""A cue, what the network makes of it, and the pattern that this is most like."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from pdpsim.analysis.completion import Completion, completing
from pdpsim.figures.figure import Figure, draw_text, number, round_up, shaded_number
from pdpsim.figures.pictures import cell_at, cell_of, draw_caption, draw_framed, fitted
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Floats
from pdpsim.model.steps import finish
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

LONGEST_STRIP = 32
"""With no shape, more units than this are folded into a square."""


class CompletionFigure(Figure):
    id = "completion"
    title = "completion"

    def __init__(self, completion: Completion, frame: int = -1) -> None:
        self.completion, self.frame, network = completion, frame, completion.run.network
        self._count, side = network.n_units, math.ceil(math.sqrt(network.n_units))
        self._shape = network.groups[0].shape if len(network.groups) == 1 else None
        self._is_strip = not self._shape and self._count <= LONGEST_STRIP
        folded = math.ceil(self._count / side), side
        self.shape = self._shape or ((1, self._count) if self._is_strip else folded)
        self._cue_box = QRectF()

    def table(self) -> Table:
        return self.completion.table()

    def unit_at(self, point: QPointF) -> int | None:
        """Of the cue."""
        unit = cell_at(self._cue_box, self.shape, point)
        return unit if unit is not None and unit < self._count else None

    def cue_cell(self, unit: int) -> QRectF:
        return cell_of(self._cue_box, self.shape, unit)

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        (run, cue, cycles, activations), em = self.completion, theme.em
        # Activations may stay small, or run away. One scale for all the cycles lets them be seen.
        scale = 1.0 if self._is_strip else round_up(max(0.01, np.abs(activations).max()))
        note = f"full colour at ±{scale:g}" * (scale != 1)
        shown = [
            ("cue", "", cue),
            (f"cycle {cycles[self.frame]:,}", note, activations[self.frame] / scale),
        ]
        if nearest := self.completion.nearest(self.frame):
            row, cosine = nearest
            title = f"most like {run.patterns.names[row]}"
            shown.append((title, f"cosine {number(cosine)}", run.encoded.inputs[row]))
        boxes = self._boxes(rect.adjusted(em, 0.4 * em, -em, -0.5 * em), em)
        self._cue_box = boxes[0]
        for (title, note, values), box in zip(shown, boxes, strict=False):
            painter.setFont(theme.font(0.88))
            self._draw(painter, box, values, theme)
            spare = 0 if self._is_strip else (rect.width() / 3 - box.width()) / 2 - em / 2
            room = box.adjusted(-spare, 0, spare, 0)
            if self._is_strip:
                title += f" ({note})" * bool(note)
            else:  # Side by side, the pictures have no room for both in one line.
                below = QRectF(room.x(), room.bottom(), room.width(), 1.3 * em)
                draw_text(painter, below, note, theme.muted)
            draw_caption(painter, room, title, theme)
        for unit, label in enumerate(run.network.labels if self._is_strip else ()):
            cell = self.cue_cell(unit)
            below = QRectF(cell.x(), cell.bottom(), cell.width(), 1.3 * em)
            draw_text(painter, below, label, theme.muted)

    def _boxes(self, area: QRectF, em: float) -> list[QRectF]:
        """Strips lie one under another, and pictures side by side."""
        if self._is_strip:
            pitch, width = area.height() / 3, min(area.width(), 5 * em * self._count)
            x, height = area.center().x() - width / 2, min(2.4 * em, max(4, pitch - 2.8 * em))
            return [QRectF(x, area.y() + k * pitch + 1.4 * em, width, height) for k in range(3)]
        room = QRectF(area.x(), area.y(), area.width() / 3, area.height())
        room.adjust(em / 2, 1.4 * em, -em / 2, -em)
        return [fitted(self.shape, room.translated(k * area.width() / 3, 0)) for k in range(3)]

    def _draw(self, painter: QPainter, box: QRectF, values: Floats, theme: Theme) -> None:
        if self._is_strip:
            for unit, value in enumerate(values.tolist()):
                cell = cell_of(box, self.shape, unit).adjusted(1, 0, -1, 0)
                shaded_number(painter, cell, value, theme)
        else:
            padded = np.pad(values, (0, math.prod(self.shape) - len(values)))
            draw_framed(painter, box, padded.reshape(self.shape), theme)


def completion_figure(snapshot: Snapshot) -> Figure:
    return CompletionFigure(finish(completing(snapshot.run)))
