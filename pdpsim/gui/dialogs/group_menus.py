"""What can be done with a group or a projection, for the Network panel and the Build menu alike."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.building import fresh_seed
from pdpsim.gui.dialogs.command_dialog import CommandDialog
from pdpsim.gui.dialogs.groups import (
    LesionDialog,
    OrderDialog,
    RenameDialog,
    ResizeDialog,
    ShapeDialog,
)
from pdpsim.gui.widgets.basics import action, menu_text
from pdpsim.gui.widgets.part_edits import add_function_menu
from pdpsim.model.projections import Piece, Projection, drawn_parts, projections_of

Entries = dict[str, Callable[[], object]]


def fill_menu(menu: QMenu, parent: QWidget, controller: Controller, piece: Piece) -> None:
    """`parent` is for the dialogs, which outlive the menu."""
    if isinstance(piece, Projection):
        _add(menu, {"Show the weights": partial(show_weights, controller, piece)})
        _add(menu, projection_entries(parent, controller, piece))
    else:
        _fill_for_group(menu, parent, controller, piece)


def show_weights(controller: Controller, projection: Projection) -> None:
    controller.pick(projection)
    controller.show_panel("weights")


def projection_entries(parent: QWidget, controller: Controller, projection: Projection) -> Entries:
    network, send = controller.snapshot.network, controller.send
    learns = network.learns[projection.places(network)].any()
    hold = (commands.freeze if learns else commands.unfreeze)(network, projection)
    holding: Entries = {"Freeze" if learns else "Let it learn": partial(send, hold)}
    return (holding if controller.snapshot.program.learns else {}) | {
        "Randomise": lambda: send(commands.randomize(network, projection, fresh_seed())),
        "Lesion…": lambda: LesionDialog(parent, controller, projection).open(),
        "Remove": partial(send, commands.remove_piece(network, projection)),
    }


def _fill_for_group(menu: QMenu, parent: QWidget, controller: Controller, name: str) -> None:
    """`name` may be a column of classes, which has its name and its size from the table."""
    network, program, send = (
        controller.snapshot.network,
        controller.snapshot.program,
        controller.send,
    )
    units, wired = network.parts[name], projections_of(network)
    group = network.group_of(units.start)
    is_whole, is_pool = name == group.name, not network.n_outputs

    def opens(dialog: Callable[..., CommandDialog], subject: str = name) -> Callable[[], None]:
        def open_it() -> None:
            if controller.snapshot.network.groups == network.groups:  # Else the menu is stale.
                dialog(parent, controller, subject).open()

        return open_it

    targets = menu.addMenu("Connect to")
    for other, span in drawn_parts(network).items():
        if span.start in network.receivers and (new := Projection(other, name)) not in wired:
            connect = partial(send, commands.add_connection(network, new))
            _add(targets, {"itself" if other == name else other: connect})
    targets.setEnabled(not targets.isEmpty())
    targets.menuAction().setVisible(not program.competes)  # Its wiring is always the same.
    add_function_menu(menu, controller, group)

    entries: Entries = {}
    if program.has_contexts and group.receives and group not in network.contexts.values():
        text = "Add a Jordan context" if group.is_output else "Add an Elman context"
        entries[text] = partial(send, commands.add_context(group.name))
    if is_whole:
        entries["Rename group…"] = opens(RenameDialog)
    if group.is_hidden or is_pool:
        entries["Resize…"] = opens(ResizeDialog, group.name)
    for title, (_, span) in network.class_columns.items():
        if span.start in units:
            entries[f"Order the classes of {title}…"] = opens(OrderDialog, title)
    if len(units) > 3:
        entries["Lay out in rows…"] = opens(ShapeDialog)
    if not group.is_output or program.can_silence_outputs:
        entries["Lesion…"] = opens(LesionDialog)
    if group.is_hidden or group.copies or (is_pool and len(network.groups) > 1):
        entries["Remove group"] = partial(send, commands.remove_piece(network, group.name))
    _add(menu, entries)


def _add(menu: QMenu, entries: Entries) -> None:
    menu.addActions([action(menu, menu_text(text), do) for text, do in entries.items()])
