"""Adding, moving and removing single units, in a network with no layers."""

from dataclasses import replace

import numpy as np

from pdpsim.model import wiring
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import MAX_UNITS, check_limit
from pdpsim.model.network import Network, Position, Status
from pdpsim.model.projections import checked_name
from pdpsim.model.values import Key, to_number
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.network import rewired


def add_unit(
    document: Document, name: str, group: str | None = None, position: Position | None = None
) -> Document:
    """Add a unit with no connections to a pool (by default, to the last)."""
    old = _pooled(document)
    check_limit(old.n_units + 1, MAX_UNITS, "units")
    pool, name = old.group(group) if group else old.groups[-1], checked_name(old, name)
    unit = old.spans[pool].stop
    if position or old.positions:  # The others stay where they are.
        old = replace(old, positions=old.drawn_at)
    groups = [g.resized(g.size + (g == pool)) for g in old.groups]
    change = wiring.rebuilt(old, groups, np.insert(np.arange(old.n_units), unit, -1), [])
    network = change.network.with_status(np.array([change.network.n_slots + unit]), Status.LEARNS)
    network = replace(network, names=(*old.labels[:unit], name, *old.labels[unit:]))
    if old.positions:
        network = _placed(network, unit, position or _emptiest(old.drawn_at))
    return rewired(document, "add unit", change._replace(network=network))


def remove_unit(document: Document, unit: Key) -> Document:
    """Remove a unit of a pool, with its connections."""
    old = _pooled(document)
    unit = old.unit(unit)
    if old.n_units == 1:
        raise PdpError("the last unit has to stay")
    named = replace(old, names=old.labels)  # Else u3 would become u2.
    return rewired(document, "remove unit", wiring.remove_unit(named, unit))


def move_unit(document: Document, unit: Key, position: Position) -> Document:
    """Say where a unit is drawn: across and down, each from 0 to 100."""
    network = _pooled(document)
    moved = _placed(network, network.unit(unit), position)
    return document.edited("move unit", replace(document.run.copy(), network=moved))


def _placed(network: Network, unit: int, position: Position) -> Network:
    x, y = (to_number(value, "a position") for value in position)
    if not (0 <= x <= 100 and 0 <= y <= 100):
        raise PdpError(f"expected a position with both numbers from 0 to 100, found {x:g} {y:g}")
    positions = list(network.drawn_at)
    positions[unit] = x, y
    return replace(network, positions=tuple(positions))


def _emptiest(taken: tuple[Position, ...]) -> Position:
    spots = np.mgrid[10:91:10, 10:91:10].reshape(2, -1).T
    x, y = spots[np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1).argmax()]
    return float(x), float(y)


def _pooled(document: Document) -> Network:
    run = document.need_network()
    if not run.program.is_wired_by_hand:
        raise PdpError(f"the units of {run.program.title} cannot be added or moved one by one")
    return run.network
