"""The pattern table's view: how its cells and headings are drawn."""

import math
import time

from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QTableView

from pdpsim.figures.figure import CENTRE, LEFT, RIGHT, draw_text, number, shaded_number
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.patterns.model import GROUP_GAP, PatternModel

MANY_COLUMNS, MOST_MOVED_OUTPUTS = 12, 30


class PatternHeader(QHeaderView):
    """Two lines: the group, and under it the unit."""

    def __init__(self, controller: Controller, model: PatternModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._controller, self._model = controller, model
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(12)
        self._moves: list[tuple[int, int]] = []
        model.modelAboutToBeReset.connect(self._undo_moves)

    def arrange(self) -> None:
        """Many inputs and targets would push the results out of sight, so then those lead."""
        network, columns = self._model.snapshot.network, list(enumerate(self._model.columns))
        if (
            sum(self._model.snapshot.patterns.widths) > MANY_COLUMNS
            and network.n_outputs <= MOST_MOVED_OUTPUTS
        ):
            groups = "error", "outputs", "targets"
            first = [k for group in groups for k, column in columns if column.group == group]
            for place, k in enumerate(first, 1):
                self._moves.append((self.visualIndex(k), place))
                self.moveSection(*self._moves[-1])

    def _undo_moves(self) -> None:
        while self._moves:
            self.moveSection(*reversed(self._moves.pop()))

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.7 * self._controller.theme.em))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, columns = self._controller.theme, self._model.columns
        group, rank, _ = columns[section]
        box = QRectF(rect).adjusted(GROUP_GAP if rank == 0 else 0, 1, 0, -1)
        line = QRectF(box.x(), box.y(), box.width(), box.height() / 2)
        painter.setFont(theme.font(0.88))
        align = CENTRE if section else LEFT
        draw_text(
            painter,
            line.translated(0, line.height()),
            self._model.heading(section),
            theme.ink,
            align,
        )
        painter.setPen(QColor(theme.border))
        painter.drawLine(QLineF(box.left(), rect.bottom(), box.right(), rect.bottom()))
        # Each section draws its share of the group's name.
        painter.save()
        painter.setClipRect(rect)
        line.moveLeft(max(0, self.sectionViewportPosition(section - rank)) + GROUP_GAP)
        line.setWidth(10 * theme.em)
        draw_text(painter, line, group, theme.muted, LEFT)
        painter.restore()


class PatternTable(QTableView):
    """Paints all its cells in one go, which is several times quicker than through a delegate."""

    def __init__(self, controller: Controller, model: PatternModel) -> None:
        super().__init__()
        self._controller, self._model = controller, model
        self.header = PatternHeader(controller, model)
        self.paint_seconds = 0.0
        self.setModel(model)
        self.setHorizontalHeader(self.header)

    def paintEvent(self, event: QPaintEvent) -> None:
        began, model, header = time.thread_time(), self._model, self.header
        if not model.rowCount():
            return
        last_row, last_place = self.rowAt(event.rect().bottom()), header.visualIndexAt(self.width())
        rows = range(max(0, self.rowAt(event.rect().top())), last_row + 1 or model.rowCount())
        places = range(max(0, header.visualIndexAt(0)), last_place + 1 or header.count())
        height, spans = self.rowHeight(0), self.selectionModel().selection().toList()
        top = self.rowViewportPosition(rows.start)
        with QPainter(self.viewport()) as painter:
            for column in map(header.logicalIndex, places):
                gap = model.columns[column].gap
                x, width = self.columnViewportPosition(column) + gap, self.columnWidth(column) - gap
                chosen = [
                    range(s.top(), s.bottom() + 1) for s in spans if s.left() <= column <= s.right()
                ]
                painter.setFont(self._controller.theme.font(0.88))
                for k, row in enumerate(rows):
                    box = QRectF(x, top + k * height + 1, width - 1, height - 2)
                    self._paint_cell(painter, box, row, column)
                    if chosen and any(row in span for span in chosen):
                        self._outline(painter, box, 1)
            if self.hasFocus() and self.currentIndex().isValid():
                box, column = (
                    QRectF(self.visualRect(self.currentIndex())),
                    self.currentIndex().column(),
                )
                gap = model.columns[column].gap
                self._outline(painter, box.adjusted(gap, 1, -1, -1), 2)
        self.paint_seconds = time.thread_time() - began

    def _outline(self, painter: QPainter, box: QRectF, thickness: int) -> None:
        painter.setPen(QPen(QColor(self._controller.theme.accent), thickness))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _paint_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        theme, run = self._controller.theme, self._model.snapshot.run
        group, value = self._model.columns[column].group, self._model.value(row, column)
        if group == "pattern":
            self._paint_name(painter, box, row)
        elif math.isnan(value):
            return
        elif group == "error":
            share = min(1.0, math.sqrt(value / run.network.n_outputs))
            painter.fillRect(box.adjusted(0, 0, (share - 1) * box.width(), 0), QColor(theme.fixed))
            text = number(value, 3, whole=run.program.has_two_states)
            draw_text(painter, box.adjusted(0, 0, -3, 0), text, theme.ink, RIGHT)
        elif run.encoded.dont_cares and value < 0 and group == "targets":
            draw_text(painter, box, "any", theme.muted)
        elif run.encoded.copy_backs and value < 0 and group == "inputs" and value % 1 == 0:
            draw_text(painter, box, f"←{-value:.0f}", theme.muted)
        else:  # A 0 in a pattern is -1 to a rule of two-state units.
            shaded_number(painter, box, value or run.program.off, theme)

    def _paint_name(self, painter: QPainter, box: QRectF, row: int) -> None:
        theme, snapshot = self._controller.theme, self._model.snapshot
        is_current, is_held_out = snapshot.shown.pattern == row, snapshot.patterns.held_out[row]
        if is_current:
            painter.fillRect(QRectF(box.x(), box.y(), 4, box.height()), QColor(theme.accent))
        painter.setFont(theme.font(0.95, bold=is_current))
        name = snapshot.patterns.names[row] + (" (test)" if is_held_out else "")
        colour = theme.accent if is_current else theme.muted if is_held_out else theme.ink
        draw_text(painter, box.adjusted(GROUP_GAP + 2, 0, 0, 0), name, colour, LEFT)
