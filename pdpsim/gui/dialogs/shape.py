"""Asks how a group's units form a picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.model.groups import Group

SMALLEST_SIDE = 3


def shapes_for(group: Group) -> list[tuple[int, int]]:
    """Those worth offering, with the squarest first, and upright before level."""
    sides = range(SMALLEST_SIDE, group.size // SMALLEST_SIDE + 1)
    shapes = [(rows, group.size // rows) for rows in sides if group.size % rows == 0]
    return sorted(shapes, key=lambda shape: (sum(shape), shape[1]))


def choose_shape(parent: QWidget, controller: Controller, group: Group) -> None:
    shapes = [group.shape] if group.shape else []
    offers: dict[str, tuple[int, int] | None] = {
        f"{rows} rows of {columns}": (rows, columns) for rows, columns in shapes + shapes_for(group)
    }
    offers["Not a picture"] = None
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Show as a picture")
    dialog.setLabelText(f"These {group.size:,} units fill a picture, row by row, in:")
    dialog.setComboBoxItems(list(offers))
    dialog.textValueSelected.connect(
        lambda text: controller.send(commands.set_shape(group.name, offers[text]))
    )
    dialog.open()
