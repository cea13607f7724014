"""Building a network, and changing its units and connections."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdpsim.model import wiring
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import Key, full_name, to_integer, to_name
from pdpsim.programs import PROGRAMS
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.starting import (
    built_remark,
    patterns_for,
    started_by_any_program,
    with_new_network,
)


def new_network(
    document: Document, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
) -> Document:
    """Build a network from its layer sizes, inputs first.

    With `skip` each layer hears from all earlier ones; with `chain` each hidden unit also
    hears from those before it in its layer. If the rule cannot train it, one that can is used.
    """
    sizes = [to_integer(size, "a layer's size", 1) for size in sizes]
    network = document.program.new_network(sizes, skip=skip, chain=chain)
    run = started_by_any_program(document, network, patterns_for(document, network))
    title = wiring.shape(network) + " units" * (not network.n_outputs)
    return with_new_network(document, "new network", run, title=title, template=None)


def built_to_fit(document: Document, patterns: PatternSet, hidden: int, title: str) -> Document:
    """A new model of these patterns, with a plain network."""
    n_inputs, n_outputs = patterns.widths
    program = document.program if document.program.takes_targets else PROGRAMS["bp"]
    sizes = [n_inputs, *([hidden] if hidden else []), n_outputs]
    network = program.new_network(sizes)
    run = started_by_any_program(document, network, patterns)
    new = with_new_network(document, "new network", run, title=title, template=None)
    return new.saying(built_remark(network))


def set_activation(document: Document, group: str, function: str) -> Document:
    """Choose the activation function of a group's units."""
    run = document.need_network()
    old = run.network.group(group)
    if not run.program.has_group_functions:
        raise PdpError(f"{run.program.title} has units of its own kind; backprop has a choice")
    if not old.receives:
        raise PdpError(f"the units of {old.name} only hold what they are given")
    new = replace(old, activation=full_name(function, ACTIVATIONS, "an activation function"))
    network = run.network.with_group(old, new)
    return document.edited("set activation function", run.with_network(network))


def add_hidden_unit(document: Document) -> Document:
    return rewired(
        document, "add hidden unit", wiring.add_hidden_unit(document.need_network().network)
    )


def remove_hidden_unit(document: Document, unit: Key) -> Document:
    network = document.need_network().network
    return rewired(
        document, "remove hidden unit", wiring.remove_hidden_unit(network, network.unit(unit))
    )


def connect(document: Document, receiver: Key, sender: Key) -> Document:
    """Add a connection. It starts at 0 and learns."""
    network = document.need_network().network
    ends = network.unit(receiver), network.unit(sender)
    if ends[1] in network.senders(ends[0]):
        raise PdpError(f"{network.labels[ends[0]]} already hears from {network.labels[ends[1]]}")
    run = changes.rewired(document.run, wiring.connect(network, *ends))
    run.weights[run.network.place(*ends)] = 0
    return document.edited("connect", run)


def name_units(document: Document, names: Sequence[str], first: Key = 0) -> Document:
    network = document.need_network().network
    start = network.unit(first)
    if start + len(names) > network.n_units:
        units = counted(network.n_units, "unit")
        raise PdpError(f"there are {counted(len(names), 'name')}, but the network has {units}")
    named = (*network.names[:start], *map(to_name, names), *network.names[start + len(names) :])
    run = document.run.with_network(replace(network, names=named))
    run.edited = document.run.edited
    return document.edited("name units", run)


def rewired(document: Document, label: str, change: wiring.Rewired) -> Document:
    run = replace(document.run)
    run.program.check_groups(change.network)
    if document.run.encoded.copy_backs:
        run.patterns = _with_copy_backs_renumbered(run.patterns, change.old_units, run.network)
    if change.network.n_inputs != run.network.n_inputs:  # Pools, in which every unit takes input.
        inputs = np.column_stack([run.patterns.inputs, np.zeros(len(run.patterns))])
        run.patterns = replace(run.patterns, inputs=inputs[:, change.old_units])
        # A table's columns no longer say what each unit stands for.
        change = change._replace(network=replace(change.network, encoding=None))
    return document.edited(label, changes.rewired(run, change))


def _with_copy_backs_renumbered(patterns: PatternSet, old_units: Ints, old: Network) -> PatternSet:
    """A copy-back names a unit by its number, which changes as hidden units come and go."""
    inputs = patterns.inputs.copy()
    for source in patterns.copied_units:
        if source not in old_units:
            raise PdpError(f"the patterns copy back from {old.labels[source]}, so it has to stay")
        inputs[patterns.inputs == -source] = -np.flatnonzero(old_units == source)[0]
    return replace(patterns, inputs=inputs)
