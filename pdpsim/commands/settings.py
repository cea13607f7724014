"""The `set` menu. With no value on the same line, a command shows the present one."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import Command, command, commands_from_program
from pdpsim.formats.matching import encoding_of
from pdpsim.formats.net import SIZES
from pdpsim.model.encoding import in_own_units
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter
from pdpsim.model.values import full_name, locate, to_number
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.variables import Variable

_BIASES = ("clamped", "free")
_IN_OTHER_MENUS = {*SIZES, "epsilon", "bepsilon", "npatterns", "maxpatterns", "uname", "pname"}
_IN_OTHER_MENUS |= {"ipattern", "tpattern", "weight", "bias"}


def _show(shell: Shell, name: str, value: object) -> None:
    shell.say(f"{name} = {value:.6g}" if isinstance(value, float) else f"{name} = {value}")


@command("set rule", "[RULE]", choices=PROGRAMS)
def set_rule(shell: Shell, name: str | None) -> None:
    """Switch to another learning rule, and start again with the same network and patterns."""
    if name is None:
        _show(shell, "rule", shell.simulation.program.name)
    else:
        shell.simulation.use_rule(name)


@command("set mode biases", "[HOW]", choices=_BIASES)
def set_output_biases(shell: Shell, how: str | None) -> None:
    """clamped: hold the output biases at 0, or at what you then set. free: let them learn."""
    if how is None:
        _show(shell, "output biases", shell.simulation.output_biases)
    else:
        shell.simulation.clamp_output_biases(full_name(how, _BIASES, "a choice") == "clamped")


@command("set group", "GROUP [FUNCTION]")
def set_group(shell: Shell, name: str, function: str | None) -> None:
    """Choose the activation function of a group's units, for backprop."""
    group = shell.simulation.need_network().network.group(name)
    if function is None:
        _show(shell, group.name, group.activation or "no function")
    else:
        shell.simulation.set_activation(name, function)


@command("give input", "UNIT X")
def set_input(shell: Shell, unit: str, value: float) -> None:
    """Give a unit an input from outside, in a network that settles."""
    shell.simulation.set_input(unit, value)


@command("set weight", "RECEIVER SENDER [X]", classic=True)
def set_weight(shell: Shell, receiver: str, sender: str | None, value: float | None) -> None:
    """Set a weight by hand. One that does not learn then stays at that value."""
    simulation = shell.simulation
    if value is None:
        place = simulation.document.place(receiver, sender)
        _show(shell, "weight" if sender else "bias", simulation.run.weights[place])
    else:
        simulation.set_weight(receiver, sender, value)


@command("set bias", "UNIT [X]", classic=True)
def set_bias(shell: Shell, unit: str, value: float | None) -> None:
    """Set a bias by hand. A clamped one then stays at that value."""
    set_weight(shell, unit, None, value)


@command("set config epsilon", "RECEIVER SENDER [X]", classic=True)
def set_epsilon(shell: Shell, receiver: str, sender: str | None, value: float | None) -> None:
    """Give one weight its own learning rate. At 0, only its leftover momentum moves it."""
    simulation = shell.simulation
    if value is None:
        place = simulation.document.place(receiver, sender)
        _show(shell, "epsilon" if sender else "bepsilon", simulation.run.rates[place])
    else:
        simulation.set_rate(receiver, sender, value)


@command("set config bepsilon", "UNIT [X]", classic=True)
def set_bepsilon(shell: Shell, unit: str, value: float | None) -> None:
    """Give one bias its own learning rate. At 0, only its leftover momentum moves it."""
    set_epsilon(shell, unit, None, value)


@command("set config uname", "UNIT [NAME]", classic=True)
def set_uname(shell: Shell, unit: str, name: str | None) -> None:
    """Name a unit."""
    network = shell.simulation.need_network().network
    if name is None:
        _show(shell, "uname", network.labels[network.unit(unit)])
    else:
        shell.simulation.name_units([name], unit)


def _set_size(name: str, shell: Shell, value: int | None) -> None:
    simulation = shell.simulation
    declared = simulation.document.declared_sizes
    present = simulation[name] or declared.get(name, 0)
    if value is None:
        _show(shell, name, present)
    elif not simulation.network.n_units:
        simulation.declare_size(name, value)
    elif value != present:
        raise PdpError(f"{name} is {present} in this network; use build or add hidden to change it")


@command("set env ipattern", "PATTERN UNIT [VALUE]", classic=True)
def set_ipattern(shell: Shell, pattern: str, unit: str, value: str | None) -> None:
    """Set one input of a pattern."""
    network = shell.simulation.need_network().network
    column = _input(network, unit)
    row = shell.simulation.patterns.row(pattern)
    if value is None:
        _show(
            shell,
            "ipattern",
            in_own_units(encoding_of(network).inputs, shell.simulation.patterns.inputs[row])[
                column
            ],
        )
    else:
        shell.simulation.edit_patterns([(row, 1 + column, value)], codes=True)


@command("set env tpattern", "PATTERN OUTPUT [VALUE]", classic=True)
def set_tpattern(shell: Shell, pattern: str, unit: str, value: str | None) -> None:
    """Set one target of a pattern. A number counts the outputs from 0."""
    network = shell.simulation.need_network().network
    row, column = shell.simulation.patterns.row(pattern), _output(network, unit)
    if value is None:
        _show(
            shell,
            "tpattern",
            in_own_units(encoding_of(network).targets, shell.simulation.patterns.targets[row])[
                column
            ],
        )
    else:
        shell.simulation.edit_patterns([(row, 1 + network.n_inputs + column, value)], codes=True)


@command("set env pname", "PATTERN [NAME]", classic=True)
def set_pname(shell: Shell, pattern: str, name: str | None) -> None:
    """Name a pattern."""
    row = shell.simulation.patterns.row(pattern)
    if name is None:
        _show(shell, "pname", shell.simulation.patterns.names[row])
    else:
        shell.simulation.edit_patterns([(row, 0, name)])


@command("set env npatterns", "[N]", classic=True)
def set_npatterns(shell: Shell, count: int | None) -> None:
    """Train on the first N patterns, and hold out the rest."""
    if count is None:
        _show(shell, "npatterns", shell.simulation["npatterns"])
    else:
        shell.simulation.set_pattern_count(count)


@command("set env maxpatterns", "[N]", classic=True)
def set_maxpatterns(shell: Shell, count: int | None) -> None:
    """Accepted, but not needed: there is room for any number of patterns."""
    if count is None:
        _show(shell, "maxpatterns", shell.simulation["maxpatterns"])


def _input(network: Network, key: str) -> int:
    return locate(key, network.input_labels, "input")


def _output(network: Network, key: str) -> int:
    return locate(key, network.output_labels, "output")


def _set_parameter(parameter: Parameter, shell: Shell, value: str | None) -> None:
    if value is None:
        _show(shell, parameter.name, shell.simulation[parameter.name])
    else:
        shell.simulation.set(**{parameter.name: value})


def _set_variable(variable: Variable, shell: Shell, *words: str | None) -> None:
    simulation = shell.simulation
    network = (simulation.run if variable.shape == "scalar" else simulation.need_network()).network
    *keys, value = words
    finders: dict[str, list[Callable[[str], int]]] = {
        "scalar": [],
        "list": [],
        "outputs": [partial(_output, network)],
        "inputs": [partial(_input, network)],
        "slots": [network.unit, network.unit],
        "patterns": [simulation.patterns.row],
    }
    located = zip(finders.get(variable.shape, [network.unit]), keys, strict=True)
    index = tuple(find(key) for find, key in located if key is not None)
    if value is not None and variable.name in ("cpname", "patno"):
        simulation.set_current_pattern(value)
    elif value is not None:
        simulation.set_state(variable.name, index, to_number(value))
    else:
        values = np.asarray(simulation[variable.name])[index]
        _show(shell, variable.name, values.item() if values.ndim == 0 else values)


def _generated(program: Program) -> Iterator[Command]:
    for name in SIZES:
        meaning = f"Show {name}, or give it for a network file that leaves it out."
        yield Command(("set", "config", name), "[N]", meaning, partial(_set_size, name), True)
    for parameter in program.parameters.values():
        handler, choices = partial(_set_parameter, parameter), parameter.choices
        # A parameter is found in its own menu, and also (unlisted) straight after `set`.
        for menu in dict.fromkeys([parameter.menu, ""]):
            path, home = ("set", *menu.split(), *parameter.name.split()), menu == parameter.menu
            classic = home and parameter.classic and parameter.name != "standout"
            yield Command(path, "[VALUE]", parameter.meaning, handler, classic, home, choices)
    for variable in program.state_variables:
        if variable.name not in _IN_OTHER_MENUS:
            keys = {"scalar": "", "list": "", "slots": "RECEIVER [SENDER]", "patterns": "[PATTERN]"}
            usage = f"{keys.get(variable.shape, '[UNIT]')} [VALUE]".strip()
            handler = partial(_set_variable, variable)
            yield Command(("set", "state", variable.name), usage, variable.meaning, handler, True)
            yield Command(("set", variable.name), usage, variable.meaning, handler, listed=False)


commands_from_program(_generated)
