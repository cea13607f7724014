"""The confusion matrix: a row for each target class and a column for each predicted one."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.confusion import Answers, confusion_of, counts_table
from pdpsim.figures.figure import LEFT, RIGHT, Figure, draw_text
from pdpsim.figures.marks import fill_rects
from pdpsim.figures.pictures import cell_at, cell_of
from pdpsim.figures.text import draw_upright
from pdpsim.figures.theme import Theme, ink_on
from pdpsim.model.errors import counted
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

Cell = tuple[int, int]
"""A target class and a predicted one."""
_SMALLEST_FONT = 7
_MOST_TILES = 60


class ConfusionMatrix(Figure):
    """A cell's colour shows its share of its row. Even one mistake is plain to see."""

    id = "confusion"
    title = "confusion matrix"

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self._grid = QRectF()

    def table(self) -> Table:
        return counts_table(self.answers)

    def describe(self, cell: Cell) -> str:
        answers = self.answers
        wanted, predicted = map(answers.class_name, cell)
        count = counted(int(answers.counts[cell]), "pattern")
        return f"{count} ({answers.set_name}) with target {wanted}, predicted {predicted}"

    def spot_at(self, point: QPointF) -> Cell | None:
        """The cell there, if it counts any pattern."""
        rows, columns = self.answers.counts.shape
        if (index := cell_at(self._grid, (rows, columns), point)) is None:
            return None
        cell = divmod(index, columns)
        return cell if self.answers.counts[cell] else None

    def rect_of(self, cell: Cell) -> QRectF:
        rows, columns = self.answers.counts.shape
        return cell_of(self._grid, (rows, columns), cell[0] * columns + cell[1])

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        answers, em, (rows, columns) = self.answers, theme.em, self.answers.counts.shape
        names = [answers.class_name(k) for k in range(columns)]
        area = rect.adjusted(1.7 * em, 1.6 * em, -0.6 * em, -0.4 * em)
        scale = min(0.95, max(_SMALLEST_FONT, area.height() / (rows + 1) * 0.9) / em)
        longest = max(theme.width_of(name, scale) for name in names)
        left = min(longest + 7, area.width() / 3)
        width = min(max(5 * em, longest + 8), (area.width() - left) / columns)
        is_level = longest <= width - 1
        top = 1.4 * em * scale if is_level else min(longest + 6, area.height() / 4)
        height = min(4 * em, (area.height() - top) / rows)
        if min(width, height) <= 0:
            self._grid = QRectF()
            return
        spare = (
            (area.width() - left - width * columns) / 2,
            (area.height() - top - height * rows) / 2,
        )
        self._grid = grid = QRectF(
            area.x() + left + spare[0], area.y() + top + spare[1], width * columns, height * rows
        )
        self._paint_cells(painter, theme)

        painter.setFont(theme.font(scale))
        line = em * scale
        for k in range(0, rows, math.ceil(line / height)):
            box = QRectF(grid.x() - left, grid.y() + k * height, left - 5, height)
            draw_text(painter, box, names[k], theme.ink, RIGHT)
        for k in range(0, columns, 1 if is_level else math.ceil(line / width)):
            x = grid.x() + k * width
            if is_level:
                draw_text(painter, QRectF(x, grid.y() - top, width, top), names[k], theme.ink)
            else:
                draw_upright(
                    painter, QRectF(x, grid.y() - top, width, top - 3), names[k], theme.ink, LEFT
                )

        painter.setFont(theme.font(0.88))
        side = QRectF(grid.x() - left - 1.4 * em, grid.y(), 1.3 * em, grid.height())
        draw_upright(painter, side, "target", theme.muted)
        right, total = int(np.trace(answers.counts)), int(answers.counts.sum())
        heading = f"predicted class ({answers.set_name}: {right:,} of {total:,} right)"
        room = max(grid.width(), theme.width_of(heading, 0.88) + 2)
        above = QRectF(grid.center().x() - room / 2, grid.y() - top - 1.4 * em, room, 1.3 * em)
        draw_text(painter, above.intersected(rect), heading, theme.muted)

    def _paint_cells(self, painter: QPainter, theme: Theme) -> None:
        counts, first = self.answers.counts, self.rect_of((0, 0))
        gap = 1.0 if len(counts) <= _MOST_TILES else 0.0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(self._grid, QColor(theme.tile))
        widest = theme.width_of(str(counts.max()))
        scale = min(1.1, 0.9 * first.height() / theme.em, (first.width() - 2) / widest)
        scale = max(scale, _SMALLEST_FONT / theme.em)
        painter.setFont(theme.font(scale))
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        for row, column in np.argwhere(counts).tolist():
            box, text = self.rect_of((row, column)), str(counts[row, column])
            full = theme.accent if row == column else theme.positive
            colour = _blend(theme.tile, full, 0.25 + 0.75 * math.sqrt(shares[row, column]))
            painter.fillRect(box, colour)
            if box.height() >= _SMALLEST_FONT and theme.width_of(text, scale) <= box.width():
                draw_text(painter, box, text, ink_on(colour))
        if gap:
            grid, (rows, columns) = self._grid, counts.shape
            lines = [
                (self.rect_of((0, k)).x(), grid.y(), gap, grid.height()) for k in range(columns)
            ]
            lines += [(grid.x(), self.rect_of((k, 0)).y(), grid.width(), gap) for k in range(rows)]
            fill_rects(painter, np.round(lines), theme.paper)


def _blend(ground: str, colour: str, share: float) -> QColor:
    a, b = (np.array([c.red(), c.green(), c.blue()]) for c in map(QColor, (ground, colour)))
    return QColor(*(a + (b - a) * share).astype(int).tolist())


def confusion_matrix(snapshot: Snapshot) -> Figure:
    return ConfusionMatrix(confusion_of(snapshot.run))
