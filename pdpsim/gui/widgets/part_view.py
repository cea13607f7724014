"""A figure in which weights are set by hand: type, drag, or turn the wheel."""

import math
import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit, QMenu

from pdpsim.figures.parts import Part, PartFigure, drag_step
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets import part_edits
from pdpsim.gui.widgets.basics import action
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.keys import DELETE
from pdpsim.gui.widgets.part_navigation import neighbour, next_weight
from pdpsim.gui.widgets.wheel import WheelSteps, is_coasting
from pdpsim.model.values import exact

_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
_NUDGES = {Qt.Key.Key_PageUp: 1, Qt.Key.Key_PageDown: -1}
_PIXELS_PER_STEP = 4
_SECONDS_PER_GESTURE = 0.8


@dataclass(eq=False)
class _Gesture:
    """One drag, or one run of wheel notches. It is a single undo step."""

    part: Part
    start: float
    step: float
    y: float = 0.0
    steps: float = 0.0
    moved: bool = False
    at: float = 0.0

    @property
    def value(self) -> str:
        return exact(round(self.start + round(self.steps) * self.step, 6))


class _NumberField(QLineEdit):
    """Enter, Tab and leaving it all accept what was typed; Escape does not."""

    moved_on = Signal(int, int)
    """Rows down and columns across, as in a spreadsheet."""

    def focusNextPrevChild(self, next: bool) -> bool:
        self.editingFinished.emit()
        self.moved_on.emit(0, 1 if next else -1)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.editingFinished.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.editingFinished.emit()
            self.moved_on.emit(*_ARROWS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


class PartView(FigureView):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._wheel = WheelSteps()
        self.field = _NumberField(self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.field.hide()
        self.field.editingFinished.connect(self._finish_typing)
        self.field.moved_on.connect(self._move_to_next_weight)
        self._typing: Part | None = None
        self._drag: _Gesture | None = None
        self._wheel_gesture: _Gesture | None = None

    def part_at(self, point: QPointF) -> Part | None:
        part = self.painted.part_at(point) if isinstance(self.painted, PartFigure) else None
        return part if part and part.is_in(self.controller.snapshot.network) else None

    def rect_of(self, part: Part | None) -> QRectF | None:
        return self.painted.rect_of(part) if part and isinstance(self.painted, PartFigure) else None

    def paint_over(self, painter: QPainter) -> None:
        if box := self.rect_of(self.controller.selected):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(QColor(self.controller.theme.accent), 2.5 if self.hasFocus() else 1.5)
            )
            painter.drawRoundedRect(box.adjusted(-1, -1, -1, -1), 3, 3)

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if self._typing or not (part := self.part_at(point)):
            return [], ""
        value, _, hint = part_edits.describe(self.controller, part).partition("\n")
        return [Reading(value)], hint

    # Mouse.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        controller, part = self.controller, self.part_at(event.position())
        controller.select(part)
        if part is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if part.is_input(controller.snapshot.network):
            controller.send(part_edits.toggle_command(controller, part))
        elif gesture := self._begin(part):
            self._drag, gesture.y = gesture, event.position().y()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if drag := self._drag:
            drag.steps = (drag.y - event.position().y()) / _PIXELS_PER_STEP
            drag.moved |= abs(drag.steps) > 1.2
            if drag.moved:
                self._send(drag, is_draft=True)
            return
        part, network = self.part_at(event.position()), self.controller.snapshot.network
        if part and part.place(network) is not None:
            self.setCursor(Qt.CursorShape.SizeVerCursor)
        elif part and part.is_input(network):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.moved:
            self._send(drag)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        controller, point = self.controller, event.position()
        part, network = self.part_at(point), controller.snapshot.network
        named = self.painted.unit_named_at(point) if isinstance(self.painted, PartFigure) else None
        if part and part.kind in ("weight", "bias"):
            self.begin_typing(part)
        elif part and part.kind == "activation" and not network.group_of(part.unit).shape:
            if part.is_input(network):  # The first of the two clicks has switched it.
                controller.send(part_edits.toggle_command(controller, part))
            part_edits.rename_unit(self, controller, part.unit)
        elif not part and named is not None and named < network.n_units:
            part_edits.rename_unit(self, controller, named)
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        part, network = self.part_at(event.position()), self.controller.snapshot.network
        is_meant = part == self.controller.selected and not event.modifiers()
        if not (part and is_meant and part.place(network) is not None):
            event.ignore()
        elif not is_coasting(event) and (notches := self._wheel.take(event.angleDelta().y())):
            self._nudge(part, notches)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        part, edits, menu = self.controller.selected, [], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if part and part_edits.can_set(self.controller, part):
            edits.append(action(self, "Type a value\tEnter", lambda: self.begin_typing(part)))
        program = self.controller.snapshot.program
        if part and part.kind == "activation" and program.is_wired_by_hand and program.has_biases:
            bias = Part("bias", part.unit)
            edits.append(action(self, "Type its bias", lambda: self.begin_typing(bias)))
        if part:
            edits += part_edits.part_actions(self, self.controller, part)
        menu.addActions(edits)
        menu.addSeparator()
        self.add_group_entries(menu)
        menu.addSeparator()
        menu.addActions(exports := self.export_actions())
        for entry in *edits, *exports:
            entry.setParent(menu)
        if all(entry.isSeparator() for entry in menu.actions()):
            menu.close()
        else:
            menu.popup(event.globalPos())

    def add_group_entries(self, menu: QMenu) -> None:
        if (part := self.controller.selected) and part.sender is None:
            group = self.controller.snapshot.network.group_of(part.unit)
            part_edits.add_function_menu(menu, self.controller, group)

    # Keyboard.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, key, text = self.controller, Qt.Key(event.key()), event.text()
        part, network = controller.selected, controller.snapshot.network
        if key in _ARROWS:
            self._move(*_ARROWS[key])
        elif key == Qt.Key.Key_Escape and part is None and controller.picked:
            controller.pick(None)
        elif part is None:
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Escape:
            controller.select(None)
        elif key in DELETE and part.kind == "weight":
            if part.place(network) is not None:
                removed = partial(
                    controller.tell,
                    "undoable",
                    f"Removed the {part.name(controller.snapshot.run)}.",
                )
                controller.send(commands.remove_connection(network, part), then=removed)
        elif key in _NUDGES:
            self._nudge(part, _NUDGES[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.begin_typing(part)
        elif text and text in "0123456789+-.,−":
            self.begin_typing(part, text)
        elif key == Qt.Key.Key_Space and part.is_input(network):
            controller.send(part_edits.toggle_command(controller, part))
        elif text.lower() == "f" and (command := part_edits.freeze_command(controller, part)):
            controller.send(command)
        else:
            super().keyPressEvent(event)

    def _move(self, down: int, across: int) -> None:
        if (run := self.controller.snapshot.run).network.n_units:
            part, figure = self.controller.selected, self.figure
            own = figure.neighbour(part, down, across) if isinstance(figure, PartFigure) else None
            self.controller.select(own or neighbour(run, part, down, across))

    def _move_to_next_weight(self, down: int, across: int) -> None:
        network, part = self.controller.snapshot.network, self.controller.selected
        if part is None or part.is_input(network) or down or self.controller.picked:
            self._move(down, across)
        else:
            found = next_weight(network, part, across)
            if found.kind == "bias" and not self.controller.snapshot.program.has_biases:
                found = next_weight(network, found, across)
            self.controller.select(found)

    def begin_typing(self, part: Part, text: str = "") -> None:
        if not part_edits.can_set(self.controller, part):
            return
        run, em = self.controller.snapshot.shown, self.controller.theme.em
        takes_input = part.is_input(run.network) and not run.program.learns
        value = (part._replace(kind="input") if takes_input else part).value(run)
        box = QRectF(0, 0, 5.5 * em, 1.9 * em)
        box.moveCenter((self.rect_of(part) or QRectF(self.rect())).center())
        box.moveLeft(max(0.0, min(box.x(), self.width() - box.width())))
        self._typing, self._drag = part, None
        self.field.setGeometry(box.toRect())
        self.field.setAccessibleName(part.name(self.controller.snapshot.run))
        self.field.setText(text or ("" if math.isnan(value) else f"{value:.4g}"))
        self.field.setModified(bool(text))
        if not text:
            self.field.selectAll()
        self.field.show()
        self.field.setFocus()

    def _finish_typing(self) -> None:
        part, self._typing = self._typing, None
        if part is None:
            return
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()
        is_new = self.field.isModified() and self.field.text().strip()
        if is_new and part.is_in(self.controller.snapshot.network):
            value = part_edits.typed_number(self.field.text())
            self.controller.send(
                part_edits.set_command(self.controller, part, value), gesture=object()
            )

    # Dragging and turning.

    def _begin(self, part: Part) -> _Gesture | None:
        run = self.controller.snapshot.run
        if part.place(run.network) is None:
            return None
        step = drag_step(run)
        return _Gesture(part, round(part.value(run) / step) * step, step)

    def _nudge(self, part: Part, notches: int) -> None:
        turn, now = self._wheel_gesture, time.monotonic()
        if not (turn and turn.part == part and now - turn.at < _SECONDS_PER_GESTURE):
            turn = self._wheel_gesture = self._begin(part)
        if turn:
            turn.steps, turn.at = turn.steps + notches * (1 if turn.step >= 0.2 else 5), now
            self.controller.select(part)
            self._send(turn)

    def _send(self, gesture: _Gesture, *, is_draft: bool = False) -> None:
        if gesture.part.is_in(self.controller.snapshot.network):
            command = part_edits.set_command(self.controller, gesture.part, gesture.value)
            (self.controller.send_draft if is_draft else self.controller.send)(
                command, gesture=gesture
            )
