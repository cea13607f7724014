"""The network's diagram, in which groups are chosen, connected and removed by pointing."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QMenu

from pdpsim.figures.group_diagram import GroupDiagram, draw_arrow
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.group_menus import fill_menu, show_weights
from pdpsim.gui.dialogs.groups import AddGroupDialog, RenameDialog, takes_new_groups
from pdpsim.gui.widgets import part_edits
from pdpsim.gui.widgets.basics import action, menu_text
from pdpsim.gui.widgets.keys import DELETE
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.model.projections import Piece, Projection, has_piece


class NetworkView(PartView):
    """While a small network is drawn unit by unit, the mouse works as in any `PartView`."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._pressed_at: QPointF | None = None
        self._dragged_to: QPointF | None = None

    @property
    def groups(self) -> GroupDiagram | None:
        return self.painted if isinstance(self.painted, GroupDiagram) else None

    def piece_at(self, point: QPointF | None) -> Piece | None:
        piece = self.groups.piece_at(point) if self.groups and point is not None else None
        return piece if piece and has_piece(self.controller.snapshot.network, piece) else None

    def add_group(self) -> None:
        AddGroupDialog(self, self.controller).open()

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if not (groups := self.groups):
            return
        theme, start, end = self.controller.theme, self._pressed_at, self._dragged_to
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        new = self._new_projection()
        for piece in filter(None, (self.controller.picked, new and new.receiver)):
            groups.highlight(painter, piece, theme)
        if start is not None and end is not None:
            points = np.linspace((start.x(), start.y()), (end.x(), end.y()), 30)
            draw_arrow(painter, points, QPen(QColor(theme.accent), 2, Qt.PenStyle.DashLine), theme)

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if self.part_at(point) or not (piece := self.piece_at(point)):
            return super().read(point)
        what, _, hint = part_edits.describe_piece(self.controller, piece).partition("\n")
        return [Reading(what)], hint

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._dragged_to = None
        if not self.groups:
            super().mousePressEvent(event)
            return
        piece = self.piece_at(event.position())
        self.controller.pick(piece, self.part_at(event.position()))
        if event.button() == Qt.MouseButton.LeftButton:
            if isinstance(piece, Projection):
                show_weights(self.controller, piece)
            elif piece:
                self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
            if self.piece_at(event.position()):
                self.setCursor(Qt.CursorShape.PointingHandCursor)
            return
        moved = (event.position() - self._pressed_at).manhattanLength()
        if self._dragged_to is not None or moved >= QApplication.startDragDistance():
            self._dragged_to = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        controller, network = self.controller, self.controller.snapshot.network
        is_click = self._pressed_at is not None and self._dragged_to is None
        if new := self._new_projection():
            controller.pick(None)
            controller.send(commands.add_connection(network, new))
        elif is_click and (part := controller.selected) and part.is_input(network):
            controller.send(part_edits.toggle_command(controller, part))
        self._pressed_at = self._dragged_to = None
        self.update()
        super().mouseReleaseEvent(event)

    def _new_projection(self) -> Projection | None:
        """What letting go of the button would make."""
        sender, receiver = self.controller.picked, self.piece_at(self._dragged_to)
        if isinstance(sender, str) and isinstance(receiver, str) and sender != receiver:
            return Projection(receiver, sender)
        return None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        network, point = self.controller.snapshot.network, event.position()
        piece, part = self.piece_at(point), self.part_at(point)
        is_group = any(group.name == piece for group in network.groups)
        if isinstance(piece, str) and is_group and not (part and part.is_input(network)):
            RenameDialog(self, self.controller, piece).open()
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, key = self.controller, event.key()
        if key == Qt.Key.Key_Escape and self._pressed_at is not None:
            self._pressed_at = self._dragged_to = None
            self.update()
        elif key in DELETE and self.groups and controller.picked:
            network, piece = controller.snapshot.network, controller.picked
            if isinstance(piece, str):  # A column cannot go, and its group's refusal says why.
                piece = network.group_of(network.parts[piece].start).name
            controller.send(commands.remove_piece(network, piece))
        else:
            super().keyPressEvent(event)

    def add_group_entries(self, menu: QMenu) -> None:
        controller, network = self.controller, self.controller.snapshot.network
        if self.groups and controller.picked:
            fill_menu(menu, self, controller, controller.picked)
        elif part := controller.selected:
            name = network.group_of(part.unit).name
            piece = (
                name
                if part.sender is None
                else Projection(name, network.group_of(part.sender).name)
            )
            if has_piece(network, piece):
                title = f"Group {piece}" if part.sender is None else f"Projection {piece}"
                fill_menu(menu.addMenu(menu_text(title)), self, controller, piece)
        elif network.n_units and takes_new_groups(controller.snapshot.program):
            menu.addAction(action(menu, "Add a group…", self.add_group))
