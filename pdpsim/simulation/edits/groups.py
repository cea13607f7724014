"""Building with whole groups, and with the projections between them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pdpsim.model import projections
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.network import ABSENT, Status
from pdpsim.model.values import Key, choose, full_name, to_integer, to_number
from pdpsim.model.views import Views
from pdpsim.model.wiring import Rewired, check_undamaged
from pdpsim.programs.base import damage
from pdpsim.programs.base.run import Run
from pdpsim.simulation import changes
from pdpsim.simulation.document import Caution, Document
from pdpsim.simulation.edits import network as unit_edits
from pdpsim.simulation.edits.starting import is_untrained


def add_group(document: Document, name: str, size: int) -> Document:
    """Add a hidden group. It has no connections until `connect` gives it some."""
    network = document.need_network().network
    return _regrouped(document, "add group", projections.add_group(network, name, _size(size)))


def add_context(document: Document, group: str) -> Document:
    """Add a context, which holds the activations that this group had for the pattern before."""
    network = document.need_network().network
    new = _regrouped(
        document, "add context", projections.add_context(network, network.group(group))
    )
    if new.patterns.has_sequences or not len(new.patterns):
        return new
    return new.saying("The patterns are one long sequence, since none is marked as a start.")


def remove_group(document: Document, group: str) -> Document:
    network = document.need_network().network
    return _regrouped(
        document, "remove group", projections.remove_group(network, network.group(group))
    )


def resize_group(document: Document, group: str, size: int) -> Document:
    network = document.need_network().network
    rewired = projections.resize_group(network, network.group(group), _size(size))
    return _regrouped(document, "resize group", rewired)


def rename_group(document: Document, group: str, name: str) -> Document:
    network = document.need_network().network
    old = network.group(group)
    renamed = projections.rename_group(network, old, name)
    views = _renamed(document.views, old.name, renamed.groups[network.groups.index(old)].name)
    document.program.check_groups(renamed)
    run = replace(document.run.copy(), network=renamed)
    return document.edited("rename group", run, views=views)


def _renamed(views: Views, old: str, new: str) -> Views:
    """The same figures, after a group has been given another name."""
    similarity, plot = views.similarity, views.plot
    if similarity:
        names = similarity.group, similarity.by, similarity.colour
        group, by, colour = (new if name == old else name for name in names)
        similarity = replace(similarity, group=group, by=by, colour=colour)
    if plot:
        by, *units = (new if name == old else name for name in (plot.by, *plot.units))
        plot = replace(plot, by=by, units=tuple(units))
    return replace(views, similarity=similarity, plot=plot)


def order_classes(document: Document, column: str, classes: Sequence[str] = ()) -> Document:
    """Put these classes of a column first, in this order; with none, order them all as they first
    come in the patterns. Each unit takes its weights along, so nothing that was learned changes.
    """
    old = document.need_network()
    network, patterns = old.network, old.patterns
    title = full_name(column, network.class_columns, "a column of classes")
    known = network.class_columns[title][0].classes
    first = [choose(name, known, f"a class of {title}") for name in classes]
    if len(set(first)) < len(first):
        raise PdpError(f"{known[max(first, key=first.count)]} is named more than once")
    order = list(dict.fromkeys([*(first or classes_as_met(old, title)), *range(len(known))]))
    if order == sorted(order):
        return document
    change = projections.reorder_classes(network, title, order)
    inputs = change.old_units[: network.n_inputs]
    targets = change.old_units[network.outputs.start :] - network.outputs.start
    patterns = replace(
        patterns,
        inputs=patterns.inputs.take(inputs, axis=1),
        targets=patterns.targets.take(targets[: patterns.widths[1]], axis=1),
    )
    new = unit_edits.rewired(
        replace(document, run=replace(old, patterns=patterns)), "order classes", change
    )
    new.run.arrays.target[:] = old.arrays.target[targets]
    new.run.arrays.external[:] = old.arrays.external[inputs]
    new.run.edited = True
    return new


def classes_as_met(run: Run, title: str) -> list[int]:
    """The numbers of a column's classes, as they first come in the patterns. Unused ones last."""
    units, network = run.network.class_columns[title][1], run.network
    is_input = units.start < network.n_inputs
    start = units.start - (0 if is_input else network.outputs.start)
    values = run.patterns.inputs if is_input else run.patterns.targets
    met = np.nonzero(values[:, start : start + len(units)] > 0.5)[1]
    return list(dict.fromkeys([*met.tolist(), *range(len(units))]))


def connect(document: Document, receiver: Key, sender: Key) -> Document:
    """Connect two units, with a weight of 0; or two groups, with weights as at a reset."""
    new = _connected(document, receiver, sender)
    if changes.is_symmetric(new.run):
        with suppress(PdpError):  # The way back may be there already.
            return _connected(new, sender, receiver)
    return new


def set_weights(document: Document, receiver: Key, sender: Key, value: float) -> Document:
    """Give one value to all the connections between two groups, or within one."""
    places = changes.both_ways(document.run, places_of(document, receiver, sender)).ravel()
    run = changes.with_values(document.run, places, to_number(value, "a weight"))
    return document.edited("set weights", run)


def _connected(document: Document, receiver: Key, sender: Key) -> Document:
    network = document.need_network().network
    receivers, senders = network.units_named(receiver), network.units_named(sender)
    if _are_units(document, receiver, sender):
        new = unit_edits.connect(document, receivers.start, senders.start)
    else:
        new = _regrouped(document, "connect", projections.connect_all(network, receivers, senders))
    if new.program.learns and new.network.is_recurrent and not network.is_recurrent:
        loop = "That makes a loop, so the network now remembers the pattern before."
        return new.saying(Caution(loop))
    return new


def disconnect(document: Document, receiver: Key, sender: Key) -> Document:
    """Remove the connection between two units, or all those between two groups."""
    places, network = places_of(document, receiver, sender), document.network
    check_undamaged(network)
    places = changes.both_ways(document.run, places).ravel()
    letter, status = network.letter.copy(), network.status.copy()
    letter[places], status[places] = ABSENT, Status.FIXED  # The slots stay, so weight files fit.
    run = changes.with_status(document.run, places, Status.HELD)
    run = run.with_network(replace(network, letter=letter, status=status))
    run.weights[places] = 0
    run.restart_search()
    return document.edited("disconnect", run)


def freeze(
    document: Document, receiver: Key, sender: Key | None = None, *, frozen: bool = True
) -> Document:
    """Hold a weight or a projection as it is, through training and resets; or let it learn again.

    With no sender, this is for the bias of a unit, or those of a group.
    """
    if sender is not None and _are_units(document, receiver, sender):
        places = np.array([document.place(receiver, sender)])
    else:
        places = places_of(document, receiver, sender)
    status = Status.HELD if frozen else Status.LEARNS
    run = changes.with_status(document.run, damage.uncut(document.run, places), status)
    run = damage.healing_to(run, places, status)
    return document.edited("freeze" if frozen else "unfreeze", run)


def randomize(document: Document, receiver: Key, sender: Key, seed: int | None = None) -> Document:
    """Give a projection new weights, drawn as at a reset: from the run's seed, or from this one."""
    run = document.run
    places = damage.uncut(run, places_of(document, receiver, sender))
    draws = changes.random_for(run, seed).random(run.network.size)
    values = run.program.random_weights(run.network, run.settings, draws)
    for linked in run.network.links:
        values[linked] = values[linked[0]]
    pairs = changes.both_ways(run, places)
    drawn = np.tile(values[pairs.min(axis=0)], len(pairs))
    return document.edited("randomize", changes.with_values(run, pairs.ravel(), drawn))


def places_of(document: Document, receiver: Key, sender: Key | None) -> Ints:
    """The connections between two units or groups, of which there must be some; or the biases."""
    network = document.need_network().network
    receivers = network.units_named(receiver)
    if sender is None:
        return np.arange(receivers.start, receivers.stop) + network.n_slots
    senders = network.units_named(sender)
    if not len(places := network.places_between(receivers, senders)):
        ends = (
            network.labels[units.start] if _are_units(document, key) else key
            for key, units in ((receiver, receivers), (sender, senders))
        )
        raise PdpError("there is no connection to {} from {}".format(*ends))
    return places


def _are_units(document: Document, *keys: Key) -> bool:
    """A group of one unit is still a group, when it goes by the group's name."""
    network = document.need_network().network
    groups = {name.casefold() for name in network.parts}
    return all(key in network.labels or str(key).casefold() not in groups for key in keys)


def _size(size: int) -> int:
    return to_integer(size, "a number of units", 1, MAX_UNITS)


def _regrouped(document: Document, label: str, rewired: Rewired) -> Document:
    """A network that is still as a reset left it is reset again, so that its seed tells all."""
    new = unit_edits.rewired(document, label, rewired)
    if is_untrained(document.run):
        new.run.weights[:] = new.run.restarted().weights
    return new
