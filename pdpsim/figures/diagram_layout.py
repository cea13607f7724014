"""Where the network diagram puts its units, and how its connections get around them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.network import Network
from pdpsim.model.wiring import depths

_BENDS = (0, 1, -1, 2, -2, 3, -3)
_ALONG = np.linspace(0, 1, 25)[:, None]


@dataclass(frozen=True)
class Link:
    receiver: int
    sender: int
    place: int
    control: tuple[float, float]
    """The control point of its quadratic curve."""
    points: Floats
    """Points along it, to tell whether it is pointed at."""


@dataclass(frozen=True)
class Layout:
    centres: dict[int, tuple[float, float]]
    radius: float
    links: list[Link]
    layer_of: Ints
    room: list[float]
    """The height that each unit of a layer has to itself."""
    width: float

    @cached_property
    def places(self) -> Ints:
        return np.array([link.place for link in self.links], np.int64)

    @cached_property
    def receivers(self) -> Ints:
        return np.array([link.receiver for link in self.links], np.int64)

    @cached_property
    def ends(self) -> Floats:
        return np.array([link.points[[0, -1]] for link in self.links]).reshape(-1, 4)

    @cached_property
    def is_straight(self) -> Bools:
        controls = np.array([link.control for link in self.links]).reshape(-1, 2)
        return np.asarray(
            np.isclose(controls, (self.ends[:, :2] + self.ends[:, 2:]) / 2).all(axis=1)
        )


@lru_cache(maxsize=2)
def _layers(network: Network) -> tuple[Ints, bool]:
    """Each unit's layer, and whether any connection passes over one."""
    depth = depths(network)
    skips = any(np.any(depth[network.senders(u)] < depth[u] - 1) for u in network.receivers)
    return depth, skips


@lru_cache(maxsize=2)
def lay_out(network: Network, width: float, height: float, em: float) -> Layout:
    """Layers run from left to right, within a box that leaves the labels outside it."""
    if not network.n_outputs:
        return _ring(network, width, height, em)
    depth, skips = _layers(network)
    layers = [np.flatnonzero(depth == k) for k in range(depth.max() + 1)]
    # With skip links, a few hidden units stand on an arch, clear of the direct connections.
    tallest_hidden = max((len(layer) for layer in layers[1:-1]), default=0)
    is_arched = skips and 0 < tallest_hidden <= 2
    tallest = max(map(len, layers))
    arch = height * 0.34 if is_arched else 0.0
    radius = min(1.45 * em, (height - arch) / tallest * 0.41, width / len(layers) * 0.3)

    centres, room = {}, []
    for k, layer in enumerate(layers):
        along = k / (len(layers) - 1)
        x = radius + along * (width - 2 * radius)
        if is_arched and 0 < k < len(layers) - 1:
            sag = (2 * along - 1) ** 2 * arch * 1.6
            middle, step = sag + em * 0.5 + radius * 1.25 * len(layer), 2.5 * radius
        else:
            middle = (height + arch) / 2
            step = min((height - arch) / len(layer), 7 * em)
        room.append(step if len(layer) > 1 else height)
        for rank, unit in enumerate(layer.tolist()):
            centres[unit] = x, middle + (rank - (len(layer) - 1) / 2) * step

    return Layout(centres, radius, _links(network, centres, radius, depth), depth, room, width)


def _ring(network: Network, width: float, height: float, em: float) -> Layout:
    """For a network with no layers."""
    count = network.n_units
    radius = min(1.45 * em, min(width, height) * min(0.2, 1.1 / count))
    reach, turns = min(width, height) / 2 - radius, (np.arange(count) + 0.5) * 2 * np.pi / count
    xs, ys = width / 2 + reach * np.sin(turns), height / 2 - reach * np.cos(turns)
    centres = dict(enumerate(zip(xs.tolist(), ys.tolist(), strict=True)))
    depth = np.zeros(count, np.int64)
    links = _links(network, centres, radius, depth)
    return Layout(centres, radius, links, depth, [2 * radius], width)


def _links(
    network: Network, centres: dict[int, tuple[float, float]], radius: float, depth: Ints
) -> list[Link]:
    receivers = (unit for unit in centres if unit in network.receivers)
    pairs = [(r, int(s)) for r in receivers for s in network.senders(r) if s in centres]
    return [_route(network, r, s, centres, radius, depth) for r, s in pairs]


def _route(
    network: Network,
    receiver: int,
    sender: int,
    centres: dict[int, tuple[float, float]],
    radius: float,
    depth: Ints,
) -> Link:
    """Straight if it can be; else with the least bend that keeps it clear of other units."""
    start, end = np.array(centres[sender]), np.array(centres[receiver])
    if receiver == sender:  # A loop, out to the right and back.
        controls, rim = [start + np.array([4 * radius, 0])], np.array([0, radius * 0.8])
        start, end = start - rim, end + rim
    elif depth[receiver] == depth[sender] + 1:
        controls = [(start + end) / 2]
    else:
        across = (end - start)[::-1] * (1, -1) / max(1.0, float(np.hypot(*(end - start))))
        bends = _BENDS[1:] if sender > receiver else _BENDS
        controls = [(start + end) / 2 + across * bend * radius * 2.2 for bend in bends]
    curves = [
        (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * control + _ALONG**2 * end
        for control in controls
    ]
    best = 0
    if len(curves) > 1 and (
        others := [c for u, c in centres.items() if u not in (receiver, sender)]
    ):
        gaps = [np.linalg.norm(curve[:, None] - np.array(others), axis=2).min() for curve in curves]
        best = int(np.argmax(np.minimum(gaps, radius * 1.25)))
    place = network.place(receiver, sender) or 0
    return Link(receiver, sender, place, tuple(controls[best]), curves[best])
