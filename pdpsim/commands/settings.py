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


@command("set mode biases", "[clamped/free]", choices=_BIASES)
def set_output_biases(shell: Shell, how: str | None) -> None:
    """With clamped, the output biases stay at 0, or at values that you then set. With free, they
    learn."""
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


@command("give input", "UNIT VALUE:number")
def set_input(shell: Shell, unit: str, value: float) -> None:
    """Give a unit an input from outside, in a network that settles."""
    shell.simulation.set_input(unit, value)


@command("set weight", "RECEIVER SENDER [VALUE:number]", classic=True)
def set_weight(shell: Shell, receiver: str, sender: str | None, value: float | None) -> None:
    """Set a weight by hand. If it is fixed or frozen, it then stays at that value."""
    simulation = shell.simulation
    if value is None:
        place = simulation.document.place(receiver, sender)
        _show(shell, "weight" if sender else "bias", simulation.run.weights[place])
    else:
        simulation.set_weight(receiver, sender, value)


@command("set bias", "UNIT [VALUE:number]", classic=True)
def set_bias(shell: Shell, unit: str, value: float | None) -> None:
    """Set a bias by hand. A clamped one then stays at that value."""
    set_weight(shell, unit, None, value)


@command("set config epsilon", "RECEIVER SENDER [RATE:number]", classic=True)
def set_epsilon(shell: Shell, receiver: str, sender: str | None, value: float | None) -> None:
    """Give one weight its own learning rate. At 0 it stops learning, once its momentum has died
    away."""
    simulation = shell.simulation
    if value is None:
        place = simulation.document.place(receiver, sender)
        _show(shell, "epsilon" if sender else "bepsilon", simulation.run.rates[place])
    else:
        simulation.set_rate(receiver, sender, value)


@command("set config bepsilon", "UNIT [RATE:number]", classic=True)
def set_bepsilon(shell: Shell, unit: str, value: float | None) -> None:
    """Give one bias its own learning rate. At 0 it stops learning, once its momentum has died
    away."""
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
    _set_cell(shell, "ipattern", _input(network, unit), pattern, value)


@command("set env tpattern", "PATTERN OUTPUT [VALUE]", classic=True)
def set_tpattern(shell: Shell, pattern: str, unit: str, value: str | None) -> None:
    """Set one target of a pattern. OUTPUT is an output's name, or its number among the outputs,
    counted from 0."""
    network = shell.simulation.need_network().network
    _set_cell(shell, "tpattern", _output(network, unit), pattern, value)


def _set_cell(shell: Shell, side: str, column: int, pattern: str, value: str | None) -> None:
    """`column` counts from 0 among the inputs (ipattern) or the targets (tpattern)."""
    network, patterns = shell.simulation.network, shell.simulation.patterns
    row, is_input = patterns.row(pattern), side == "ipattern"
    if value is None:
        encoding = encoding_of(network)
        columns = encoding.inputs if is_input else encoding.targets
        values = patterns.inputs if is_input else patterns.targets
        _show(shell, side, in_own_units(columns, values[row])[column])
    else:
        first = 1 if is_input else 1 + network.n_inputs
        shell.simulation.edit_patterns([(row, first + column, value)], codes=True)


@command("set env pname", "PATTERN [NAME]", classic=True)
def set_pname(shell: Shell, pattern: str, name: str | None) -> None:
    """Name a pattern."""
    row = shell.simulation.patterns.row(pattern)
    if name is None:
        _show(shell, "pname", shell.simulation.patterns.names[row])
    else:
        shell.simulation.edit_patterns([(row, 0, name)])


@command("set env npatterns", "[COUNT:int]", classic=True)
def set_npatterns(shell: Shell, count: int | None) -> None:
    """Train on only the first COUNT patterns, and hold out the rest."""
    if count is None:
        _show(shell, "npatterns", shell.simulation["npatterns"])
    else:
        shell.simulation.set_pattern_count(count)


@command("set env maxpatterns", "[COUNT:int]", classic=True)
def set_maxpatterns(shell: Shell, count: int | None) -> None:
    """Accepted from old files, but not needed: pdpsim makes room for patterns by itself."""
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
        handler = partial(_set_size, name)
        yield Command(("set", "config", name), "[COUNT:int]", meaning, handler, classic=True)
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
