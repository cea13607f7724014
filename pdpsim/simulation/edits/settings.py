"""Parameters, state variables and inputs from outside."""

from collections.abc import Mapping

import numpy as np

from pdpsim.model.errors import PdpError
from pdpsim.model.parameters import Value
from pdpsim.model.values import Key, listing, to_integer, to_number
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.starting import no_patterns, started, with_new_network


def set_parameters(document: Document, /, **values: Value) -> Document:
    """Set parameters: `set(lrate=0.2, lgrain="epoch")`."""
    run = document.run
    for name, value in values.items():
        run = changes.with_parameter(run, document.parameter(name), value)
    changed = [document.parameter(name).phrase for name in values]
    return document.edited(f"set {listing(changed)}", run)


def set_state(document: Document, name: str, index: tuple[int, ...], value: float) -> Document:
    """Change a variable such as an activation, until the next pattern overwrites it."""
    run = document.need_network().copy()
    variable = document.variable(name)
    name = variable.name
    if not variable.settable:
        raise PdpError(f"{name} follows from other things, and cannot be set")
    values = variable.view(run)
    if run.mid_epoch and np.shares_memory(values, run.arrays.clock):
        run.restart_search()
    if len(index) < {"scalar": 0, "slots": 2}.get(variable.shape, 1):
        raise PdpError(f"say which unit's {name} to set")
    if variable.shape == "slots":
        index = (document.place(*index),)
    values[index or 0] = (to_integer if values.dtype.kind == "i" else to_number)(value)
    return document.edited(f"set {name}", run)


def set_current_pattern(document: Document, pattern: Key) -> Document:
    """Change patno and cpname, without presenting the pattern."""
    run = document.run.copy()
    run.arrays.stats["patno"] = document.patterns.row(pattern)
    return document.edited("choose a pattern", run)


def set_input(document: Document, unit: Key, value: float) -> Document:
    """Give a unit an input from outside, in a network that settles."""
    new = set_inputs(document, {unit: value})
    new.run.arrays.stats["patno"] = -1
    return new


def set_inputs(document: Document, inputs: Mapping[Key, float], *, clear: bool = False) -> Document:
    """Give several units their inputs from outside. With `clear`, the others get 0."""
    run = document.need_network().copy()
    if run.program.learns:
        raise PdpError(f"{run.program.title} takes its inputs from patterns; try probe")
    if clear:
        run.arrays.external[:] = 0
    for key, value in inputs.items():
        if (unit := run.network.unit(key)) >= run.network.n_inputs:
            raise PdpError(f"{run.network.labels[unit]} takes no input from outside")
        run.arrays.external[unit] = to_number(value, "an input")
    run.program.take_input(run)
    run.edited = True
    return document.edited("set input", run)


def declare_size(document: Document, name: str, size: int) -> Document:
    """Give nunits, ninputs or noutputs before there is a network."""
    sizes, program = {**document.declared_sizes, name: size}, document.program
    new = document.edited(f"set {name}", declared_sizes=sizes)
    if (network := program.network_without_file(sizes)) is None:
        return new
    run = started(new, program, network, no_patterns(program, network))
    return with_new_network(new, f"set {name}", run)
