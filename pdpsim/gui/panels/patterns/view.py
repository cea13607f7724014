"""The pattern table's view: how its cells and headings are drawn."""

import math
import time

from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QTableView

from pdpsim.figures.figure import CENTRE, LEFT, RIGHT, draw_text, number, shaded_number
from pdpsim.figures.ticks import paint_verdict
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.patterns.columns import GROUP_GAP, leading_groups, standing
from pdpsim.gui.panels.patterns.model import PatternModel
from pdpsim.model.values import readable


def measurement(value: float) -> str:
    """A number in a column's own units, which may be very large or very small."""
    return readable(value, tiny="0").replace(",", "")


class PatternHeader(QHeaderView):
    """Two lines: the group, and under it the unit."""

    sort_wanted = Signal(int)

    def __init__(self, controller: Controller, model: PatternModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._controller, self._model = controller, model
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(12)
        self._pressed = -1

    def arrange(self) -> None:
        """Only after the model's reset: Qt can crash if a section is moved during one."""
        columns = list(enumerate(self._model.columns))
        groups = leading_groups(self._model.snapshot.run)
        first = [k for group in groups for k, column in columns if column.group == group]
        for place, k in enumerate(dict.fromkeys([*first, *range(len(columns))])):
            if self.visualIndex(k) != place:
                self.moveSection(self.visualIndex(k), place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A plain click sorts. With Ctrl or Shift it selects the column, as Qt would have it."""
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        is_on_edge = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        is_sorting = is_plain and not is_on_edge
        self._pressed = self.logicalIndexAt(event.position().toPoint()) if is_sorting else -1
        if not is_sorting:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed < 0:
            super().mouseReleaseEvent(event)
        elif self._pressed == self.logicalIndexAt(event.position().toPoint()):
            self.sort_wanted.emit(self._pressed)

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.7 * self._controller.theme.em))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, columns = self._controller.theme, self._model.columns
        group, rank, heading, _ = column = columns[section]
        box = QRectF(rect).adjusted(column.gap if section else GROUP_GAP, 1, 0, -1)
        line = QRectF(box.x(), box.y(), box.width(), box.height() / 2)
        painter.setFont(theme.font(0.88))
        ink, sorting = theme.ink, self._model.order.sorting
        if sorting and sorting.column == column:
            ink, heading = theme.accent, ("↓" if sorting.is_falling else "↑") + heading
        align = LEFT if column.is_text else CENTRE
        draw_text(painter, line.translated(0, line.height()), heading, ink, align)
        painter.setPen(QColor(theme.border))
        painter.drawLine(QLineF(box.left(), rect.bottom(), box.right(), rect.bottom()))
        if group == "right":  # Its heading says it all.
            return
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
        self.paint_seconds, self._is_scaled = 0.0, model.scales.is_scaled
        self.setModel(model)
        self.setHorizontalHeader(self.header)

    def update_results(self) -> None:
        """Repaint only what training changes. The names show which pattern is the current one."""
        for column in self._columns_on_view():
            if (about := self._model.columns[column]).is_result or about.group == "pattern":
                self.viewport().update(self._strip(column))

    def _columns_on_view(self) -> list[int]:
        first, last = self.header.visualIndexAt(0), self.header.visualIndexAt(self.width())
        places = range(max(0, first), last + 1 or self.header.count())
        return list(map(self.header.logicalIndex, places))

    def _strip(self, column: int) -> QRect:
        return QRect(
            self.columnViewportPosition(column), 0, self.columnWidth(column), self.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        began, model = time.thread_time(), self._model
        if not model.rowCount():
            return
        last_row = self.rowAt(event.rect().bottom())
        rows = range(max(0, self.rowAt(event.rect().top())), last_row + 1 or model.rowCount())
        height, spans = self.rowHeight(0), self.selectionModel().selection().toList()
        top, self._is_scaled = self.rowViewportPosition(rows.start), model.scales.is_scaled
        with QPainter(self.viewport()) as painter:
            for column in self._columns_on_view():
                gap = model.columns[column].gap
                x, width = self.columnViewportPosition(column) + gap, self.columnWidth(column) - gap
                if not event.region().intersects(self._strip(column)):
                    continue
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

    def _paint_cell(self, painter: QPainter, box: QRectF, line: int, column: int) -> None:
        theme, model, run = self._controller.theme, self._model, self._model.snapshot.run
        about, value = model.columns[column], model.activation(line, column)
        group = about.group
        if group == "pattern":
            self._paint_name(painter, box, model.row(line))
        elif about.is_text:
            draw_text(painter, box, model.text(line, column), theme.ink, LEFT)
        elif math.isnan(value):
            return
        elif group == "right":
            paint_verdict(painter, box, bool(value), theme)
        elif group == "epoch":
            text = "start" * bool(value) if about.heading == "starts" else measurement(value)
            draw_text(painter, box, text, theme.ink)
        elif group == "error":
            share = min(1.0, math.sqrt(value / (run.network.n_outputs or run.network.n_units)))
            painter.fillRect(box.adjusted(0, 0, (share - 1) * box.width(), 0), QColor(theme.fixed))
            text = number(value, 3, whole=run.program.has_two_states)
            draw_text(painter, box.adjusted(0, 0, -3, 0), text, theme.ink, RIGHT)
        elif run.encoded.dont_cares and value < 0 and group == "targets":
            draw_text(painter, box, "any", theme.muted)
        elif run.encoded.copy_backs and value < 0 and group == "inputs" and value % 1 == 0:
            draw_text(painter, box, f"←{-value:.0f}", theme.muted)
        elif about.unit is not None and self._is_scaled[about.unit]:
            background, ink = theme.shade_and_ink(value)
            painter.fillRect(box, background)
            draw_text(painter, box, measurement(model.value(line, column)), ink)
        else:  # A 0 in a pattern is -1 to a rule of two-state units.
            shaded_number(painter, box, value or run.program.off, theme)

    def _paint_name(self, painter: QPainter, box: QRectF, row: int) -> None:
        theme, snapshot = self._controller.theme, self._model.snapshot
        is_current, aside = snapshot.shown.pattern == row, standing(snapshot.patterns, row)
        if is_current:
            painter.fillRect(QRectF(box.x(), box.y(), 4, box.height()), QColor(theme.accent))
        painter.setFont(theme.font(0.95, bold=is_current))
        name = snapshot.patterns.names[row] + (f" ({aside})" if aside else "")
        colour = theme.accent if is_current else theme.muted if aside else theme.ink
        draw_text(painter, box.adjusted(GROUP_GAP + 2, 0, 0, 0), name, colour, LEFT)
