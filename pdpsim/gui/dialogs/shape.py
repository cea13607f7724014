"""Asks how a group's units form a picture."""

from PySide6.QtWidgets import QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.prompts import ask_for_text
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
    ask_for_text(
        parent,
        "Show as a picture",
        f"These {group.size:,} units fill a picture, row by row, in:",
        lambda text: controller.send(commands.set_shape(group.name, offers[text])),
        choices=offers,
    )
