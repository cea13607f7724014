"""What the user can do with a part of the network (a weight, a bias or a unit's value)."""

import math
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from pdpsim.figures.group_diagram import places_of
from pdpsim.figures.parts import Part, cut_weights
from pdpsim.formats.matching import encoding_of
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import action, menu_text
from pdpsim.gui.widgets.prompts import ask_for_text
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.encoding import in_own_units
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.groups import Group
from pdpsim.model.projections import Piece, Projection
from pdpsim.model.values import exact, readable, to_pattern_value
from pdpsim.simulation.changes import is_symmetric


def typed_number(text: str) -> str:
    """One typed number as a command takes it. Here a comma can only be a decimal comma."""
    return text.strip().replace(",", ".")


def describe(controller: Controller, part: Part) -> str:
    """Its name and value, and on a second line what can be done with it or what it means."""
    run = controller.snapshot.shown
    value, place = part.value(run), part.place(run.network)
    text = f"{part.name(run)}: {'none' if math.isnan(value) else readable(value, 6)}"
    if place is not None and not run.program.learns:
        both = " It is the same both ways." * (part.kind == "weight" and is_symmetric(run))
        return f"{text}\nType a number, drag up or down, or turn the wheel.{both}"
    if part.is_input(run.network) and not run.program.learns:
        given = run.arrays.external[part.unit]
        text += f", with an input of {given:g}" * bool(given and part.kind == "activation")
        click = "takes its input away" if given else "gives it input (Shift: negative)"
        return f"{text}\nA click {click}. Or type a value."
    if place is not None:
        fixed = "" if run.network.learns[place] else " (fixed)"
        fixed = " (cut by a lesion)" if run.network.lesion and cut_weights(run)[place] else fixed
        return f"{text}{fixed}\nType a number, drag up or down, or turn the wheel. F freezes it."
    if part.is_input(run.network):
        if run.network.encoding and run.network.encoding.is_scaled:
            own = in_own_units(run.network.encoding.inputs, run.current_pattern().inputs[0])
            text += f" ({readable(own[part.unit], 6)} in the table)" * bool(own[part.unit] != value)
        return f"{text}\nClick to turn it on or off, then type for any other value."
    if part.kind == "weight":
        return f"{text}\nType a number to make this connection."
    if run.network.silenced[part.unit]:
        return f"{text}\nA lesion has silenced this unit."
    if source := run.network.group_of(part.unit).copies:
        return f"{text}\nA copy from {source}, as that was for the pattern before."
    name = {"net": "netinput", "delta": run.program.signal}.get(part.kind, part.kind)
    variable = run.program.variables.get(name)
    return f"{text}\n{variable.meaning}" if variable else text


def can_set(controller: Controller, part: Part) -> bool:
    return part.kind in ("weight", "bias") or part.is_input(controller.snapshot.network)


def set_command(controller: Controller, part: Part, value: str) -> CommandLine:
    """Giving a value to a connection that is absent makes it; to an input, probes the network."""
    snapshot = controller.snapshot
    if part.is_input(snapshot.network) and not snapshot.program.learns:
        return commands.set_input(snapshot.network, part.unit, value)
    if part.is_input(snapshot.network):
        # The drawing shows activations, but probe takes each column's own units.
        columns = encoding_of(snapshot.network).inputs
        activations = snapshot.shown.current_pattern().inputs[0]
        try:
            activations[part.unit], faulty = to_pattern_value(value), None
        except PdpError:
            faulty = value  # The command says what is wrong with it.
        inputs = [exact(round(x, 10)) for x in in_own_units(columns, activations).tolist()]
        inputs[part.unit] = inputs[part.unit] if faulty is None else faulty
        return commands.probe(inputs)
    return commands.set_weight(snapshot.network, part, value)


def toggle_command(controller: Controller, part: Part, on: float = 1) -> CommandLine:
    """Turn an input on or off."""
    run = controller.snapshot.shown
    if not run.program.learns:
        return set_command(controller, part, exact(0 if run.arrays.external[part.unit] else on))
    uses_minus_one = run.encoded.inputs[:100].min(initial=0) == -1 and not run.encoded.copy_backs
    off = -1.0 if uses_minus_one else run.program.off
    part = part._replace(kind="input") if run.has_external_input else part
    return set_command(controller, part, exact(off if part.value(run) > 0.5 else on))


def freeze_command(controller: Controller, part: Part) -> CommandLine | None:
    """Freeze what learns, and unfreeze what does not."""
    network = controller.snapshot.network
    if (place := part.place(network)) is None or not controller.snapshot.program.learns:
        return None
    return (commands.freeze if network.learns[place] else commands.unfreeze)(network, part)


def part_actions(parent: QWidget, controller: Controller, part: Part) -> list[QAction]:
    """The entries of a part's context menu."""
    network = controller.snapshot.network
    name, place = menu_text(network.labels[part.unit]), part.place(network)
    lines, run = {}, controller.snapshot.run
    if place is not None and not run.program.learns:
        if value := part.value(run):
            lines["Reverse the sign"] = commands.set_weight(network, part, exact(-value))
    elif place is not None and network.learns[place]:
        lines["Freeze\tF"] = commands.freeze(network, part)
    elif place is not None:
        lines["Let it learn\tF"] = commands.unfreeze(network, part)
    if part.kind == "weight" and place is None:
        lines["Add this connection"] = commands.add_connection(network, part)
    elif part.kind == "weight":
        lines["Remove this connection\tDel"] = commands.remove_connection(network, part)
    elif part.unit in network.hidden:
        lines[f"Remove {name}"] = commands.remove_hidden(network, part.unit)
    elif run.program.is_wired_by_hand:
        lines[f"Remove {name}"] = commands.remove_unit(network, part.unit)
    actions = [action(parent, text, partial(controller.send, line)) for text, line in lines.items()]
    if part.kind != "weight":
        actions.append(
            action(parent, f"Rename {name}…", lambda: rename_unit(parent, controller, part.unit))
        )
    if run.program.explainer and part.unit in network.receivers:
        actions.append(
            action(parent, "Show the arithmetic", lambda: controller.show_panel("arithmetic"))
        )
    return actions


def add_function_menu(menu: QMenu, controller: Controller, group: Group) -> None:
    if group.receives and controller.snapshot.program.has_group_functions:
        functions = menu.addMenu(menu_text(f"Function of {group.name}"))
        for name in ACTIVATIONS:
            line = commands.set_activation(group.name, name)
            functions.addAction(entry := action(functions, name, partial(controller.send, line)))
            entry.setCheckable(True)
            entry.setChecked(name == group.activation)


def describe_piece(controller: Controller, piece: Piece) -> str:
    """What it is, and on a second line what can be done with it."""
    network = controller.snapshot.network
    if isinstance(piece, Projection):
        count = counted(len(places_of(network, piece)), "connection")
        return f"{piece}: {count}\nOnce it is selected, Delete removes it. Right click for more."
    count = counted(len(network.parts[piece]), "unit")
    return f"{piece}: {count}\nDrag to another group to connect them. Right click for more."


def rename_unit(parent: QWidget, controller: Controller, unit: int) -> None:
    def rename(name: str) -> None:
        controller.send(commands.rename_unit(network, unit, name))

    network = controller.snapshot.network
    old = network.labels[unit]
    ask_for_text(parent, "Rename unit", f"A new name for {old}:", rename, text=old)
