"""Wiring by whole groups. A projection is all the connections to one group from another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.groups import Group, free_name
from pdpsim.model.limits import MAX_UNITS, MAX_WEIGHTS, check_limit
from pdpsim.model.network import Network, Status
from pdpsim.model.values import to_name
from pdpsim.model.wiring import Rewired, rebuilt

MOST_COLUMNS = 6
"""More than this would leave no room in the diagram for their units."""


class Projection(NamedTuple):
    """Its ends are names in `Network.parts`."""

    receiver: str
    sender: str

    def __str__(self) -> str:
        return f"{self.sender} → {self.receiver}"

    def places(self, network: Network) -> Ints:
        return network.places_between(network.parts[self.receiver], network.parts[self.sender])


Piece = str | Projection
"""What building works with: a projection, or a name in `Network.parts`."""


def has_piece(network: Network, piece: Piece) -> bool:
    if isinstance(piece, str):
        return piece in network.parts
    return all(end in network.parts for end in piece) and len(piece.places(network)) > 0


def add_group(network: Network, name: str, size: int) -> Rewired:
    """A hidden group with no connections yet; in a network with no outputs, another pool."""
    group = Group(checked_name(network, name), size, takes_input=not network.n_outputs)
    at = sum(not other.is_output for other in network.groups)
    layout = _layout(network)
    layout.insert(at, (group, np.full(size, -1)))
    return _with_learning_biases(_laid_out(network, layout))


def add_context(network: Network, source: Group) -> Rewired:
    """A hidden group's context feeds that group (Elman); an output's, the first hidden (Jordan)."""
    if not source.receives or source.takes_input:
        raise PdpError(
            f"a context copies a hidden or an output group, and {source.name} is not one"
        )
    if source in network.contexts.values():
        raise PdpError(f"{source.name} already has a context")
    name = free_name("context", [*network.parts, *network.labels])
    context, layout = Group(name, source.size, None, copies=source.name), _layout(network)
    at = sum(not group.receives for group in network.groups)
    layout.insert(at, (context, np.full(source.size, -1)))
    spans = _spans(layout)
    fed = network.groups[at] if source.is_output else source
    return _laid_out(network, layout, _pairs(spans[fed.name], spans[name]))


def remove_group(network: Network, group: Group) -> Rewired:
    """Its context goes with it."""
    if network.n_outputs and (group.takes_input or group.is_output):
        raise PdpError(f"the patterns need {group.name}, so it has to stay")
    if len(network.groups) == 1:
        raise PdpError("a network needs at least one group")
    layout = [part for part in _layout(network) if group.name not in (part[0].name, part[0].copies)]
    return _laid_out(network, layout)


def resize_group(network: Network, group: Group, size: int) -> Rewired:
    """Units are taken from the end, or added there with all the projections that the group has."""
    if group.copies or (network.n_outputs and not group.is_hidden):
        follows = "the group that it copies" if group.copies else "the patterns"
        raise PdpError(f"the size of {group.name} follows from {follows}")
    layout, changed = _layout(network), []
    for k, (old, units) in enumerate(layout):
        if group.name in (old.name, old.copies):
            units = np.append(units, np.full(max(0, size - old.size), -1))[:size]
            layout[k] = old.resized(size), units
            changed.append(old.name)
    spans, pairs = _spans(layout), [np.zeros((0, 2), np.int64)]
    old_units = np.concatenate([units for _, units in layout])

    def now(name: str) -> range:
        if name in spans:
            return spans[name]
        units = network.parts[name]  # A column, which stays whole.
        start = int(np.flatnonzero(old_units == units.start)[0])
        return range(start, start + len(units))

    for receiver, sender in projections_of(network):
        if receiver in changed or sender in changed:
            found = _pairs(now(receiver), now(sender))
            pairs.append(found[(old_units[found] < 0).any(axis=1)])
    return _with_learning_biases(_laid_out(network, layout, np.concatenate(pairs)))


def rename_group(network: Network, group: Group, name: str) -> Network:
    name = checked_name(network, name)
    groups = (
        replace(g, name=name)
        if g == group
        else replace(g, copies=name)
        if g.copies == group.name
        else g
        for g in network.groups
    )
    return replace(network, groups=tuple(groups))


def reorder_classes(network: Network, title: str, order: Sequence[int]) -> Rewired:
    """`order` has the classes' present numbers. A context of their units is reordered too."""
    column, units = network.class_columns[title]
    if len(network.places_between(units, units)):
        raise PdpError(f"the units of {title} hear from each other, so their order matters")
    group, old_units = network.group_of(units.start), np.arange(network.n_units)
    for other, span in network.spans.items():
        if group.name in (other.name, other.copies):
            start = span.start + units.start - network.spans[group].start
            old_units[start : start + len(units)] = start + np.array(order)
    ordered = replace(column, classes=tuple(column.classes[k] for k in order))
    assert network.encoding is not None
    inputs, targets = (
        tuple(ordered if other is column else other for other in side)
        for side in (network.encoding.inputs, network.encoding.targets)
    )
    encoding = replace(network.encoding, inputs=inputs, targets=targets)
    return rebuilt(replace(network, encoding=encoding), network.groups, old_units, [])


def connect_all(network: Network, receivers: range, senders: range) -> Rewired:
    """Add the connections that are missing. Hidden groups are put in the order of their flow."""
    if receivers.start not in network.receivers:
        name = network.group_of(receivers.start).name
        raise PdpError(f"{name} only holds what it is given, so it cannot receive connections")
    pairs = _pairs(receivers, senders)
    present = network.matrix(network.present, receivers, senders)
    pairs = pairs[~present[pairs[:, 0] - receivers.start, pairs[:, 1] - senders.start]]
    if not len(pairs):
        raise PdpError("those connections are all there already")
    ends = network.group_of(receivers.start), network.group_of(senders.start)
    layout = _in_order_of_flow(network, *ends)
    renumbered = np.argsort(np.concatenate([units for _, units in layout]))
    return _laid_out(network, layout, renumbered[pairs])


def drawn_parts(network: Network) -> dict[str, range]:
    """The groups, with one that is made up of a few columns of classes split into those."""
    found: dict[str, range] = {}
    for group, units in network.spans.items():
        inside = {
            n: u for n, u in network.parts.items() if u.start in units and len(u) < len(units)
        }
        is_split = sum(map(len, inside.values())) == group.size and len(inside) <= MOST_COLUMNS
        found |= inside if is_split else {group.name: units}
    return found


@lru_cache(maxsize=2)
def projections_of(network: Network) -> list[Projection]:
    """Between the parts that `drawn_parts` gives."""
    parts = drawn_parts(network)
    part_of = np.repeat(np.arange(len(parts)), [len(units) for units in parts.values()])
    receivers, senders = (end[network.present[: network.n_slots]] for end in network.ends())
    counts = np.bincount(part_of[receivers] * len(parts) + part_of[senders])
    names = list(parts)
    return [
        Projection(names[k // len(names)], names[k % len(names)]) for k in np.flatnonzero(counts)
    ]


def checked_name(network: Network, name: str) -> str:
    name = to_name(name)
    if not name or name.isdecimal():
        raise PdpError(f"a group needs a name that is not a number, not {quoted(name)}")
    if name.casefold() in (taken.casefold() for taken in (*network.parts, *network.labels)):
        raise PdpError(f"there is already a group or a unit called {quoted(name)}")
    return name


Layout = list[tuple[Group, Ints]]
"""Groups in their new order, each with the old numbers of its units (-1 for a new one)."""


def _layout(network: Network) -> Layout:
    return [(group, np.array(units, np.int64)) for group, units in network.spans.items()]


def _spans(layout: Layout) -> dict[str, range]:
    stops = np.cumsum([group.size for group, _ in layout]).tolist()
    return {g.name: range(stop - g.size, stop) for (g, _), stop in zip(layout, stops, strict=True)}


def _laid_out(network: Network, layout: Layout, added: Ints | Sequence[int] = ()) -> Rewired:
    old_units = np.concatenate([units for _, units in layout])
    check_limit(len(old_units), MAX_UNITS, "units")
    return rebuilt(network, [group for group, _ in layout], old_units, added)


def _pairs(receivers: range, senders: range) -> Ints:
    """A row for each receiver and sender. Within a group, no unit is paired with itself."""
    check_limit(len(receivers) * len(senders), MAX_WEIGHTS, "weights")
    pairs = np.stack(np.meshgrid(receivers, senders, indexing="ij"), axis=-1).reshape(-1, 2)
    return np.asarray(pairs[pairs[:, 0] != pairs[:, 1]], np.int64)


def _with_learning_biases(rewired: Rewired) -> Rewired:
    network, new_units = rewired.network, np.flatnonzero(rewired.old_units < 0)
    biases = network.n_slots + new_units[new_units >= network.receivers.start]
    return rewired._replace(network=network.with_status(biases, Status.LEARNS))


def _in_order_of_flow(network: Network, receiver: Group, sender: Group) -> Layout:
    """Units are worked out in order, so a sender that came later would act a pattern late."""
    layout, spans = _layout(network), network.spans
    if not (
        receiver.is_hidden and sender.is_hidden and spans[sender].start > spans[receiver].start
    ):
        return layout
    hidden = [group for group in network.groups if group.is_hidden]
    senders = {
        to: [g for g in hidden if g != to and len(network.places_between(spans[to], spans[g]))]
        for to in hidden
    }
    senders[receiver].append(sender)
    try:
        order = iter(list(TopologicalSorter(senders).static_order()))
    except CycleError:  # A loop, which no order can undo.
        return layout
    units = dict(layout)
    return [(g, units[g]) for g in (next(order) if g.is_hidden else g for g in network.groups)]
