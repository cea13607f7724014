"""Build a network from layer sizes, and change the wiring of one that exists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.groups import Group, free_name, layers, pools
from pdpsim.model.limits import MAX_UNITS, check_limit
from pdpsim.model.network import RANDOM, ZERO, Network, Status, check_sizes

MOST_FOUND_LAYERS = 8
"""A file with more is a long chain or a tangle, and its hidden units make one group."""


class Rewired(NamedTuple):
    """A changed network, and where its parts were in the old one (-1 for a new part)."""

    network: Network
    old_places: Ints
    old_units: Ints


def layered(
    sizes: Sequence[int], *, skip: bool = False, chain: bool = False, random: bool = True
) -> Network:
    """Each layer hears from the one before it.

    With `skip` it hears from all earlier layers. With `chain`, a hidden unit also hears from the
    earlier units of its own layer. Weights start at random, or else at 0.
    """
    if len(sizes) < 2 or min(sizes) < 1:
        raise PdpError("expected two or more layer sizes, each at least 1, such as 2 2 1")
    check_sizes(sum(sizes), sizes[0], sizes[-1])
    edges = np.cumsum([0, *sizes])
    first, count = np.zeros(edges[-1], np.int64), np.zeros(edges[-1], np.int64)
    for layer in range(1, len(sizes)):
        units = np.arange(edges[layer], edges[layer + 1])
        first[units] = 0 if skip else edges[layer - 1]
        count[units] = (units if chain and layer < len(sizes) - 1 else edges[layer]) - first[units]
    network = Network.unconnected(layers(sizes), first, count)
    for places in slice(network.n_slots), slice(network.n_slots + sizes[0], None):
        network.letter[places] = RANDOM if random else ZERO
        network.status[places] = Status.LEARNS
    return network


def interconnected(sizes: Sequence[int]) -> Network:
    """Pools in which every unit takes input and hears from every other unit. Weights start at 0."""
    if not sizes:
        raise PdpError("expected the size of each pool, such as 8 8")
    check_limit(n_units := sum(sizes), MAX_UNITS, "units")
    first, count = np.zeros(n_units, np.int64), np.full(n_units, n_units, np.int64)
    network = Network.unconnected(pools(sizes), first, count)
    present = np.append(~np.eye(n_units, dtype=bool), np.ones(n_units, bool))
    network.letter[present], network.status[present] = ZERO, Status.LEARNS
    return network


def grouped_by_depth(network: Network) -> Network:
    """For a file that has no groups: each layer of hidden units becomes one."""
    depth = depths(network)[network.hidden]
    sizes = np.diff(np.flatnonzero(np.diff(depth, prepend=-1, append=-1)))
    middle = sizes if len(sizes) <= MOST_FOUND_LAYERS else [network.n_hidden]
    return replace(network, groups=layers([network.n_inputs, *middle, network.n_outputs]))


def grouped_by_inhibition(network: Network) -> Network:
    """For a file that has no groups: neighbours that all inhibit each other become a pool.

    So does each stretch of units between such pools.
    """
    inhibits, starts = network.trait("value") < 0, [0]
    for unit in range(1, network.n_units):
        pool, own = range(starts[-1], unit), range(unit, unit + 1)
        to, back = network.matrix(inhibits, own, pool), network.matrix(inhibits, pool, own)
        if not (to.all() and back.all()):
            starts.append(unit)
    is_pool = np.diff(starts, append=network.n_units) > 1
    edges = np.array(starts)[is_pool | np.append(True, is_pool[:-1])]
    return replace(network, groups=pools(np.diff(edges, append=network.n_units).tolist()))


def usual_hidden(n_inputs: int, n_outputs: int) -> int:
    """Enough hidden units for a first try at most classroom problems."""
    return max(min(2 * n_inputs, 20), n_outputs.bit_length())


def depths(network: Network) -> Ints:
    """Each unit's layer: 0 for inputs, one past its deepest earlier sender for a hidden unit."""
    depth = np.zeros(network.n_units, np.int64)
    for unit in network.hidden:
        senders = network.senders(unit)
        earlier = senders[senders < unit]
        depth[unit] = depth[earlier].max() + 1 if len(earlier) else max(1, depth[unit - 1])
    depth[network.outputs.start :] = depth.max(initial=0) + 1
    return depth


def shape(network: Network) -> str:
    """The layer sizes, such as 4×1×1×3."""
    if not network.n_outputs:
        return "+".join(str(group.size) for group in network.groups)
    is_context = np.repeat(
        [bool(group.copies) for group in network.groups], [group.size for group in network.groups]
    )
    return "×".join(map(str, np.bincount(depths(network)[~is_context])))


def connect(network: Network, receiver: int, sender: int) -> Rewired:
    """Add one connection, which learns."""
    if receiver not in network.receivers:
        raise PdpError(
            f"{network.labels[receiver]} only holds a value, so it cannot receive a connection"
        )
    return rebuilt(network, network.groups, np.arange(network.n_units), [(receiver, sender)])


def no_connection(network: Network, receiver: int, sender: int) -> PdpError:
    names = network.labels
    return PdpError(f"there is no connection to {names[receiver]} from {names[sender]}")


def add_hidden_unit(network: Network) -> Rewired:
    """Add a last hidden unit, wired like the one before it. It continues a chain of single units.

    The first hidden unit of a network hears from every input and speaks to every output.
    """
    if not network.n_outputs:
        raise PdpError("hidden units stand between inputs and outputs, and there are no outputs")
    new, is_new_layer = network.outputs.start, not network.n_hidden
    if network.n_hidden:
        twin = new - 1
        _check_no_context(network, twin)
        senders = [int(s) for s in network.senders(twin) if s < twin]
        listeners = [unit for unit in network.outputs if twin in network.senders(unit)]
        depth = depths(network)
        if network.n_hidden > 1 and depth[twin - 1] < depth[twin] and twin - 1 in senders:
            senders.append(twin)
            is_new_layer = network.group_of(twin).size == 1
    else:
        senders, listeners = list(range(network.n_inputs)), list(network.outputs)
    check_sizes(network.n_units + 1, network.n_inputs, network.n_outputs)
    added = [(new, sender) for sender in senders] + [(unit + 1, new) for unit in listeners]
    groups = list(network.groups)
    last = groups.index(network.group_of(new - 1))
    if is_new_layer:
        groups.insert(last + 1, Group(free_name("hidden", [group.name for group in groups]), 1))
    else:
        groups[last] = groups[last].resized(groups[last].size + 1)
    rewired = rebuilt(network, groups, np.insert(np.arange(network.n_units), new, -1), added)
    bias = np.array([rewired.network.n_slots + new])
    return rewired._replace(network=rewired.network.with_status(bias, Status.LEARNS))


def remove_hidden_unit(network: Network, unit: int) -> Rewired:
    if unit not in network.hidden:
        raise PdpError(f"{network.labels[unit]} is not a hidden unit")
    _check_no_context(network, unit)
    return remove_unit(network, unit)


def remove_unit(network: Network, unit: int) -> Rewired:
    """A group that is left empty goes too."""
    sizes = {group: group.size - (unit in units) for group, units in network.spans.items()}
    groups = [group.resized(size) for group, size in sizes.items() if size]
    return rebuilt(network, groups, np.delete(np.arange(network.n_units), unit), [])


def _check_no_context(network: Network, unit: int) -> None:
    if network.group_of(unit) in network.contexts.values():
        raise PdpError("that group has a context, so resize the group instead")


def check_undamaged(network: Network) -> None:
    if network.lesion:
        raise PdpError("the network is damaged: heal it before you change its wiring")


def rebuilt(old: Network, groups: Sequence[Group], old_units: Ints, added: ArrayLike) -> Rewired:
    """Renumber the units as `old_units` says, keep their slots, and add connections."""
    check_undamaged(old)
    n_units, kept_units = len(old_units), np.flatnonzero(old_units >= 0)
    renumbered = np.full(old.n_units, -1)
    renumbered[old_units[kept_units]] = kept_units
    receivers, senders = (renumbered[end] for end in old.ends())
    kept = np.flatnonzero((receivers >= 0) & (senders >= 0))
    extra = np.array(added, np.int64).reshape(-1, 2)
    receivers = np.append(receivers[kept], extra[:, 0])
    senders = np.append(senders[kept], extra[:, 1])

    first, stop = np.full(n_units, n_units), np.zeros(n_units, np.int64)
    np.minimum.at(first, receivers, senders)
    np.maximum.at(stop, receivers, senders + 1)
    first = np.minimum(first, stop)
    new = Network.unconnected(tuple(groups), first, stop - first)
    places = new.offset[receivers] + senders - first[receivers]

    old_places = np.full(new.size, -1)
    old_places[places[: len(kept)]] = kept
    old_places[new.n_slots + kept_units] = old.n_slots + old_units[kept_units]
    carried = np.flatnonzero(old_places >= 0)
    new.letter[carried] = old.letter[old_places[carried]]
    new.status[carried] = old.status[old_places[carried]]
    own = carried[np.isin(old_places[carried], list(old.own_rates))]
    new = replace(
        new,
        names=tuple(old.names[unit] if unit >= 0 else "" for unit in old_units),
        positions=tuple(old.positions[u] if u >= 0 else None for u in old_units if old.positions),
        constraints=old.constraints,
        encoding=old.encoding,
        sigmas=tuple(old.sigmas[unit] if unit >= 0 else 1.0 for unit in old_units if old.sigmas),
        lists_biases=old.lists_biases,
        is_one_way=old.is_one_way,
        own_rates={int(place): old.own_rates[old_places[place]] for place in own},
    )
    return Rewired(new.with_status(places[len(kept) :], Status.LEARNS), old_places, old_units)
