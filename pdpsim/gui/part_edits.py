"""The commands that change a part of the network, wherever it is shown."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QWidget

from pdpsim.commands import quote
from pdpsim.figures.parts import Part
from pdpsim.gui.controller import Controller
from pdpsim.gui.widgets import action, menu_text
from pdpsim.model.values import exact
from pdpsim.simulation.variables import variables_of


def typed_number(text: str) -> str:
    """One typed number as a command takes it. Here a comma can only be a decimal comma."""
    return quote(text.strip().replace(",", "."))


def describe(controller: Controller, part: Part) -> str:
    """Its name and value, and on a second line what can be done with it or what it means."""
    run = controller.snapshot.shown
    value, place = part.value(run), part.place(run.network)
    text = f"{part.name(run)}: {'none' if math.isnan(value) else format(value, '.6g')}"
    if place is not None:
        fixed = "" if run.network.learns[place] else " (fixed)"
        return f"{text}{fixed}\nType a number, drag up or down, or turn the wheel. F freezes it."
    if part.is_input(run.network):
        return f"{text}\nClick to turn it on or off, then type for any other value."
    if part.kind == "weight":
        return f"{text}\nType a number to make this connection."
    name = {"net": "netinput", "delta": run.rule.signal}.get(part.kind, part.kind)
    return f"{text}\n{variables_of(run.rule)[name].meaning}"


def can_set(controller: Controller, part: Part) -> bool:
    return part.kind in ("weight", "bias") or part.is_input(controller.snapshot.network)


def set_command(controller: Controller, part: Part, value: str) -> str:
    """Giving a value to a connection that is absent makes it; to an input, probes the network."""
    snapshot = controller.snapshot
    if part.is_input(snapshot.network):
        inputs = [exact(round(x, 6)) for x in snapshot.shown.standing().inputs[0].tolist()]
        inputs[part.unit] = value
        return f"probe {' '.join(inputs)}"
    setting = f"set {part.kind} {_ends(controller, part)} {value}"
    if part.place(snapshot.network) is None:
        return f"add connection {_ends(controller, part)} {setting}"
    return setting


def toggle_command(controller: Controller, part: Part) -> str:
    """Turn an input on or off."""
    run = controller.snapshot.shown
    uses_minus_one = run.encoded.inputs[:100].min(initial=0) == -1 and not run.encoded.copy_backs
    off = -1.0 if uses_minus_one else run.rule.off
    return set_command(controller, part, exact(off if part.value(run) > 0.5 else 1))


def freeze_command(controller: Controller, part: Part) -> str | None:
    """Freeze what learns, and unfreeze what does not."""
    network = controller.snapshot.network
    if (place := part.place(network)) is None:
        return None
    verb = "freeze" if network.learns[place] else "unfreeze"
    return f"{verb} {part.kind} {_ends(controller, part)}"


def part_actions(parent: QWidget, controller: Controller, part: Part) -> list[QAction]:
    network, unit = controller.snapshot.network, controller.unit_word(part.unit)
    name = menu_text(network.labels[part.unit])
    commands = {}
    if freeze := freeze_command(controller, part):
        commands["Freeze\tF" if freeze.startswith("freeze") else "Let it learn\tF"] = freeze
    if part.kind == "weight":
        verb = "add" if part.place(network) is None else "remove"
        commands[f"{verb.title()} this connection"] = f"{verb} connection {_ends(controller, part)}"
    elif part.unit in network.hidden:
        commands[f"Remove {name}"] = f"remove hidden {unit}"
    actions = [
        action(parent, text, partial(controller.send, line)) for text, line in commands.items()
    ]
    if part.kind != "weight":
        actions.append(
            action(parent, f"Rename {name}…", lambda: rename_unit(parent, controller, part.unit))
        )
    if not part.is_input(network):
        actions.append(
            action(
                parent, "Show the arithmetic", lambda: controller.panel_wanted.emit("Arithmetic")
            )
        )
    return actions


def rename_unit(parent: QWidget, controller: Controller, unit: int) -> None:
    dialog, word = QInputDialog(parent), controller.unit_word(unit)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename unit")
    dialog.setLabelText(f"A name for unit {unit}:")
    dialog.setTextValue(controller.snapshot.network.labels[unit])
    dialog.textValueSelected.connect(
        lambda name: controller.send(f"set config uname {word} {quote(name)}")
    )
    dialog.open()


def _ends(controller: Controller, part: Part) -> str:
    units = [part.unit] if part.sender is None else [part.unit, part.sender]
    return " ".join(map(controller.unit_word, units))
