"""Dialogs that add, change and damage groups and projections. Each ends in a command."""

from itertools import count

from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QWidget,
)

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.building import fresh_seed
from pdpsim.gui.dialogs.command_dialog import CommandDialog, NotYetError
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.groups import free_name
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.network import Position
from pdpsim.model.projections import Piece, Projection, checked_name, has_piece
from pdpsim.programs.base.program import Program
from pdpsim.simulation.edits.groups import classes_as_met


class _NamingDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, title: str, name: str) -> None:
        super().__init__(parent, controller, title)
        self.name = QLineEdit(name)
        self.name.selectAll()
        self.name.textChanged.connect(self.review)
        self.form.addRow("&Name", self.name)

    def typed_name(self) -> str:
        return checked_name(self.controller.snapshot.network, self.name.text().strip())


def takes_new_groups(program: Program) -> bool:
    return program.takes_targets or program.is_wired_by_hand


class AddGroupDialog(_NamingDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        network = controller.snapshot.network
        name = free_name(
            "hidden" if network.n_outputs else "pool", [*network.parts, *network.labels]
        )
        super().__init__(parent, controller, "Add a group", name)
        self.count = self.number_box("&Units", 4, 1, MAX_UNITS)

    def plan(self) -> tuple[CommandLine, str]:
        summary = "Then drag from one group to another in the Network panel to connect them."
        return commands.add_group(self.typed_name(), self.count.value()), summary


class AddUnitDialog(_NamingDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, position: Position | None = None
    ) -> None:
        network, self._position = controller.snapshot.network, position
        name = next(f"u{k}" for k in count(network.n_units + 1) if f"u{k}" not in network.labels)
        super().__init__(parent, controller, "Add a unit", name)
        self.pool = ComboBox()
        self.pool.addItems([group.name for group in network.groups])
        self.form.addRow("&Pool", self.pool)
        self.form.setRowVisible(self.pool, len(network.groups) > 1)

    def plan(self) -> tuple[CommandLine, str]:
        summary = "Then drag from one unit to another to join them, and type the weight."
        return commands.add_unit(
            self.typed_name(), self.pool.currentText(), self._position
        ), summary


class RenameDialog(_NamingDialog):
    def __init__(self, parent: QWidget, controller: Controller, group: str) -> None:
        super().__init__(parent, controller, "Rename a group", group)
        self._group = group

    def plan(self) -> tuple[CommandLine, str]:
        if self.name.text().strip() == self._group:
            raise NotYetError("Type the new name.")
        name = self.typed_name()
        return commands.rename_group(self._group, name), f"Commands will then call it {name}."


class ResizeDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, group: str) -> None:
        super().__init__(parent, controller, f"Resize {group}")
        self._group, size = group, len(controller.snapshot.network.parts[group])
        self.count = self.number_box("&Units", size, 1, MAX_UNITS)

    def plan(self) -> tuple[CommandLine, str]:
        summary = "Units are added or taken at the end. Those that stay keep their weights."
        return commands.resize_group(self._group, self.count.value()), summary


class ShapeDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, name: str) -> None:
        super().__init__(parent, controller, f"Lay out {name} in rows")
        network = controller.snapshot.network
        self._name, self._size = name, len(network.parts[name])
        self.rows = self.number_box("&Rows", (network.shape_of(name) or (1,))[0], 1, self._size)

    def plan(self) -> tuple[CommandLine, str]:
        rows = self.rows.value()
        columns, left_over = divmod(self._size, rows)
        if left_over:
            raise NotYetError(f"{self._size:,} units do not make {rows:,} equal rows.")
        if rows == 1:
            return commands.set_shape(self._name, None), "The units will be a plain list."
        summary = f"The units, and the weights from them, are drawn in {rows} rows of {columns}."
        return commands.set_shape(self._name, (rows, columns)), summary


class OrderDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, title: str) -> None:
        super().__init__(parent, controller, f"Order the classes of {title}")
        run, self._title = controller.snapshot.run, title
        known = run.network.class_columns[title][0].classes
        self.classes = QListWidget()
        self.classes.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.classes.setAccessibleName("Classes")
        self.classes.addItems(known)
        self.form.addRow(self.classes)
        row, as_met = QHBoxLayout(), [known[k] for k in classes_as_met(run, title)]
        for text, do in {
            "As in the &table": lambda: self._list(as_met),
            "Move &up": lambda: self._move(-1),
            "Move &down": lambda: self._move(1),
        }.items():
            row.addWidget(button := QPushButton(text, autoDefault=False))
            button.clicked.connect(do)
        self.form.addRow(row)

    def _list(self, names: list[str]) -> None:
        self.classes.clear()
        self.classes.addItems(names)

    def _move(self, step: int) -> None:
        row = self.classes.currentRow()
        if row >= 0 and 0 <= row + step < self.classes.count():
            self.classes.insertItem(row + step, self.classes.takeItem(row))
            self.classes.setCurrentRow(row + step)

    def plan(self) -> tuple[CommandLine, str]:
        names = [self.classes.item(k).text() for k in range(self.classes.count())]
        summary = "Drag the classes into order. What the network has learned stays."
        return commands.order_classes(self._title, names), summary


class LesionDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller, piece: Piece) -> None:
        super().__init__(parent, controller, f"Lesion {piece}")
        self._piece, self._seed = piece, fresh_seed()
        self.kind = ComboBox()
        if isinstance(piece, Projection):
            self.kind.addItem("Cut connections", "connections")
            self.kind.addItem("Add noise to the weights", "noise")
            self.form.addRow("&Damage", self.kind)
        else:
            self.kind.addItem("Silence units", "units")
        self.share = self.number_box("&Share", 25, 1, 100)
        self.share.setSuffix("%")
        self.share.selectAll()
        self.deviation = QDoubleSpinBox(minimum=0.01, maximum=100, singleStep=0.1, value=0.5)
        self.form.addRow("Standard de&viation", self.deviation)
        self.kind.currentIndexChanged.connect(self.review)
        self.share.setFocus()

    def review(self) -> None:
        is_noise = self.kind.currentData() == "noise"
        self.form.setRowVisible(self.share, not is_noise)
        self.form.setRowVisible(self.deviation, is_noise)
        super().review()

    def plan(self) -> tuple[CommandLine, str]:
        network, piece, kind = (
            self.controller.snapshot.network,
            self._piece,
            self.kind.currentData(),
        )
        if not has_piece(network, piece):
            raise PdpError(f"the network no longer has {piece}")
        if kind == "noise":
            amount, summary = self.deviation.value(), "Each weight changes by a random amount."
        else:
            amount = self.share.value() / 100
            total = len(network.parts[piece] if isinstance(piece, str) else piece.places(network))
            if not (count := int(amount * total + 0.5)):
                raise NotYetError(f"That is less than one of the {total:,}.")
            summary = f"{count:,} of {counted(total, kind[:-1])}, chosen at random."
        line = commands.lesion(network, kind, piece, amount, self._seed)
        return line, f"{summary} Heal puts everything back exactly."
