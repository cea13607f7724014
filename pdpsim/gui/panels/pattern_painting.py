"""How the pattern table's cells and headings are drawn."""

import math

from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pdpsim.figures.figure import CENTRE, LEFT, RIGHT, number, shaded_number, write
from pdpsim.gui.controller import Controller
from pdpsim.gui.panels.pattern_model import PatternModel
from pdpsim.gui.panels.weight_table import Index

GROUP_GAP = 8
MANY_INPUTS, MOST_MOVED_OUTPUTS = 12, 30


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
        """Many inputs would push the results out of sight, so then the results come first."""
        network, columns = self._model.snapshot.network, list(enumerate(self._model.columns))
        if network.n_inputs > MANY_INPUTS and network.n_outputs <= MOST_MOVED_OUTPUTS:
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
        write(
            painter,
            line.translated(0, line.height()),
            self._model.heading(section),
            theme.ink,
            align,
        )
        painter.setPen(QColor(theme.rule))
        painter.drawLine(QLineF(box.left(), rect.bottom(), box.right(), rect.bottom()))
        # Each section draws its share of the group's name.
        painter.save()
        painter.setClipRect(rect)
        line.moveLeft(max(0, self.sectionViewportPosition(section - rank)) + GROUP_GAP)
        line.setWidth(10 * theme.em)
        write(painter, line, group, theme.muted, LEFT)
        painter.restore()


class PatternCells(QStyledItemDelegate):
    def __init__(self, controller: Controller, model: PatternModel) -> None:
        super().__init__(model)
        self._controller, self._model = controller, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, model, row, column = self._controller.theme, self._model, index.row(), index.column()
        group, rank, _ = model.columns[column]
        whole, state = QRectF(option.rect), option.state
        box = whole.adjusted(GROUP_GAP if rank == 0 else 0, 1, -1, -1)
        painter.setFont(theme.font(0.88))
        if group == "pattern":
            self._paint_name(painter, whole, row)
        elif math.isnan(value := model.value(row, column)):
            return
        elif group == "error":
            share = min(1.0, math.sqrt(value / model.snapshot.network.n_outputs))
            painter.fillRect(box.adjusted(0, 0, (share - 1) * box.width(), 0), QColor(theme.fixed))
            text = number(value, 3, whole=model.snapshot.run.rule.off < 0)
            write(painter, box.adjusted(0, 0, -3, 0), text, theme.ink, RIGHT)
        elif (
            model.snapshot.run.encoded.coded
            and value < 0
            and (group == "targets" or (group == "inputs" and value % 1 == 0))
        ):
            write(painter, box, "any" if group == "targets" else f"←{-value:.0f}", theme.muted)
        else:
            off = (
                model.snapshot.run.rule.off
            )  # A 0 in a pattern is -1 to a rule of two-state units.
            shaded_number(painter, box, value or off, theme)
        if state & QStyle.StateFlag.State_Selected:
            painter.setPen(
                QPen(QColor(theme.accent), 2 if state & QStyle.StateFlag.State_HasFocus else 1)
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _paint_name(self, painter: QPainter, whole: QRectF, row: int) -> None:
        theme, snapshot = self._controller.theme, self._model.snapshot
        is_current, is_held_out = snapshot.shown.pattern == row, snapshot.patterns.held_out[row]
        if is_current:
            painter.fillRect(QRectF(whole.x(), whole.y(), 4, whole.height()), QColor(theme.accent))
        painter.setFont(theme.font(0.95, bold=is_current))
        name = snapshot.patterns.names[row] + (" (test)" if is_held_out else "")
        colour = theme.accent if is_current else theme.muted if is_held_out else theme.ink
        write(painter, whole.adjusted(GROUP_GAP + 2, 0, 0, 0), name, colour, LEFT)
