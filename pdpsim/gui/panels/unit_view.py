"""The diagram of a network that settles, in which units are given input, joined and moved."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QMenu

from pdpsim.figures.constraints import ConstraintDiagram
from pdpsim.figures.parts import Part
from pdpsim.figures.pools import PoolDiagram
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.groups import AddUnitDialog
from pdpsim.gui.panels.network_view import NetworkView
from pdpsim.gui.widgets import part_edits
from pdpsim.gui.widgets.basics import action
from pdpsim.gui.widgets.keys import DELETE
from pdpsim.model.network import Position


class UnitView(NetworkView):
    """With any other drawing, it works as a plain `NetworkView`."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._held: tuple[Part, QPointF] | None = None
        """The unit that the button went down on, and where."""
        self._pulled_to: QPointF | None = None

    @property
    def _shows_units(self) -> bool:
        return isinstance(self.painted, ConstraintDiagram | PoolDiagram)

    def _unit_at(self, point: QPointF) -> Part | None:
        part = self.part_at(point) if self._shows_units else None
        return part if part and part.kind == "activation" else None

    def add_unit(self, position: Position | None = None) -> None:
        AddUnitDialog(self, self.controller, position).open()

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self._held and (end := self._pulled_to) is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self.controller.theme.accent), 2, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if box := self.rect_of(self._unit_at(end)):
                painter.drawLine(self._held[1], box.center())
                painter.drawRoundedRect(box, 3, 3)
            else:
                painter.drawLine(self._held[1], end)
                painter.drawEllipse(end, 8, 8)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._pulled_to = None
        if (unit := self._unit_at(event.position())) is None:
            super().mousePressEvent(event)
            return
        self.controller.select(unit)
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = unit, event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            super().mouseMoveEvent(event)
            return
        moved = (event.position() - self._held[1]).manhattanLength()
        if self._pulled_to is not None or moved >= QApplication.startDragDistance():
            self._pulled_to = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, end, controller = self._held, self._pulled_to, self.controller
        self._held = self._pulled_to = None
        self.update()
        network = controller.snapshot.network
        if not (held and (unit := held[0]).is_in(network)):
            super().mouseReleaseEvent(event)
        elif end is None:
            is_negative = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            controller.send(part_edits.toggle_command(controller, unit, -1 if is_negative else 1))
        elif (other := self._unit_at(end)) and other != unit:
            self._join(Part("weight", other.unit, unit.unit))
        elif isinstance(self.painted, ConstraintDiagram):
            controller.send(commands.move_unit(network, unit.unit, self.painted.position_at(end)))

    def _join(self, weight: Part) -> None:
        """A new constraint starts at 1, in a field that is ready for another value."""

        def offer_value() -> None:
            if weight.is_in(self.controller.snapshot.network):
                self.controller.select(weight)
                self.repaint()
                self.begin_typing(weight)

        if abs(weight.value(self.controller.snapshot.run)) > 0:
            offer_value()
        else:
            line = part_edits.set_command(self.controller, weight, "1")
            self.controller.send(line, then=offer_value)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.painted, ConstraintDiagram) and not self.part_at(event.position()):
            self.add_unit(self.painted.position_at(event.position()))
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, part, network = event.key(), self.controller.selected, self.controller.snapshot.network
        if key == Qt.Key.Key_Escape and self._held:
            self._held = self._pulled_to = None
            self.update()
        elif key in DELETE and self._shows_units and part:
            if part.kind == "weight":
                self.controller.send(commands.remove_connection(network, part))
            elif part.kind == "activation":
                self.controller.send(commands.remove_unit(network, part.unit))
            self.controller.select(None)
        else:
            super().keyPressEvent(event)

    def add_group_entries(self, menu: QMenu) -> None:
        if self._shows_units:
            clear = partial(self.controller.send, commands.clear_inputs())
            menu.addAction(action(menu, "Take all inputs away", clear))
            menu.addAction(action(menu, "Add a unit…", self.add_unit))
        super().add_group_entries(menu)
