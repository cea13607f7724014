"""Where the diagram of groups puts its boxes, and how its arrows get around them."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from pdpsim.figures.parts import short_name
from pdpsim.figures.theme import Theme
from pdpsim.model.activations import LOGISTIC
from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.network import Network
from pdpsim.model.projections import Piece, Projection, drawn_parts, projections_of

NAME_SCALE = 0.8
_BENDS = np.array([0, 1, -1, 2, -2, 4, -4, 6, -6, 9, -9, 13, -13, 18, -18])
_ALONG = np.linspace(0, 1, 121)[:, None]


class Box(NamedTuple):
    units: range
    frame: QRectF
    grid: QRectF
    """Its units fill this, row by row."""
    rows: int
    columns: int
    shows_names: bool
    notes: list[str]
    """The lines under its name."""

    def cell(self, unit: int) -> QRectF:
        row, column = divmod(unit - self.units.start, self.columns)
        width, height = self.grid.width() / self.columns, self.grid.height() / self.rows
        return QRectF(self.grid.x() + column * width, self.grid.y() + row * height, width, height)

    def unit_at(self, point: QPointF) -> int | None:
        at = point - self.grid.topLeft()
        column = math.floor(at.x() / self.grid.width() * self.columns)
        index = math.floor(at.y() / self.grid.height() * self.rows) * self.columns + column
        is_inside = 0 <= column < self.columns and 0 <= index < len(self.units)
        return self.units[index] if is_inside else None


class Arrow(NamedTuple):
    piece: Piece
    """A projection; or for a copy, the name of the context."""
    points: Floats


class GroupLayout(NamedTuple):
    boxes: dict[str, Box]
    arrows: list[Arrow]


@lru_cache(maxsize=2)
def lay_out_groups(network: Network, width: float, height: float, theme: Theme) -> GroupLayout:
    """Layers run from left to right, and the groups of a layer share its height."""
    layers, parts, em = _layers(network), drawn_parts(network), theme.em
    gap = min(4 * em, width / len(layers) * 0.3)
    widths = np.array([max(_wanted_width(network, n, height, theme) for n in ns) for ns in layers])
    slack = width - gap * (len(layers) - 1) - widths.sum()
    widths += slack / len(layers) if slack > 0 else slack * widths / widths.sum()
    boxes, x = {}, 0.0
    for layer, across in zip(layers, widths.tolist(), strict=True):
        between = (0.7 if network.n_outputs else 2.5) * em
        heads = [(1.9 + len(_notes(network, name))) * em for name in layer]
        spare = max(1.0, height - sum(heads) - between * (len(layer) - 1))
        needs, y = [min(len(parts[name]), 16) for name in layer], 0.0
        for name, head, need in zip(layer, heads, needs, strict=True):
            room = QRectF(x, y, across, head + spare * need / sum(needs))
            boxes[name], y = _box(network, name, room, head, theme), room.bottom() + between
        x += across + gap
    return GroupLayout(boxes, _arrows(network, boxes, QRectF(0, 0, width, height), em))


def _arrows(network: Network, boxes: dict[str, Box], bounds: QRectF, em: float) -> list[Arrow]:
    frames, projections = {name: box.frame for name, box in boxes.items()}, projections_of(network)
    copies = {
        # Outputs that are drawn as several columns send their copy from the first.
        context.name: next(n for n, box in boxes.items() if network.spans[source][0] in box.units)
        for context, source in network.contexts.items()
    }
    arrows = [
        Arrow(context, _route(frames, source, context, bounds, em, is_shared=True))
        for context, source in copies.items()
    ]
    for projection in projections:
        (receiver, sender), back = projection, Projection(*projection[::-1])
        if receiver == sender or back not in projections:
            is_shared = copies.get(sender) == receiver
            points = _route(frames, sender, receiver, bounds, em, is_shared=is_shared)
            arrows.append(Arrow(projection, points))
        elif sender < receiver:  # One line with two heads, of which each way has its own half.
            points = _route(frames, sender, receiver, bounds, em, is_shared=False)
            middle = len(points) // 2
            arrows += [Arrow(projection, points[middle:]), Arrow(back, points[middle::-1])]
    return arrows


def _layers(network: Network) -> list[list[str]]:
    parts, projections = drawn_parts(network), projections_of(network)
    names = list(parts)
    if not network.n_outputs:  # Pools have no order, so they stand in a square.
        count = math.ceil(math.sqrt(len(names)))
        return [names[k::count] for k in range(count)]
    holders = [name for name in names if parts[name].start not in network.receivers]
    depth = dict.fromkeys(holders, 0)
    for name in (name for name in names if parts[name].start in network.hidden):
        earlier = [depth.get(p.sender, 0) for p in projections if p.receiver == name]
        depth[name] = max(earlier, default=0) + 1
    last = max(depth.values()) + 1
    depth |= {name: last for name in names if name not in depth}
    for name in holders:  # Each stands just before the first layer that it feeds.
        depth[name] = (
            min((depth[p.receiver] for p in projections if p.sender == name), default=1) - 1
        )
    # What receives comes first in a layer, so that the main path runs along the top.
    names.sort(key=lambda name: name in holders)
    return [[name for name in names if depth[name] == k] for k in sorted(set(depth.values()))]


def _wanted_width(network: Network, name: str, height: float, theme: Theme) -> float:
    """Enough for its title, and for its picture or its units' names."""
    units, em = network.parts[name], theme.em
    lists = math.ceil(len(units) * 0.85 * em / max(em, height - 2 * em))
    is_named = any(network.names[units.start : units.stop]) and lists <= 3
    inside = 3.5 * lists if is_named else min(12, math.sqrt(len(units)) * 0.7)
    return max(min(_title_width(network, name, theme), 9 * em), (inside + 0.6) * em)


def _title_width(network: Network, name: str, theme: Theme) -> float:
    return theme.width_of(f"{name} {len(network.parts[name]):,}", 0.88) + theme.em


def _notes(network: Network, name: str) -> list[str]:
    units = network.parts[name]
    function = network.group_of(units.start).activation
    return [function] if function and function != LOGISTIC.name else []


def _box(network: Network, name: str, room: QRectF, head: float, theme: Theme) -> Box:
    """A picture if it has a shape; a list of names if they fit; and else a block of squares."""
    em, units, shape = theme.em, network.parts[name], network.shape_of(name)
    width, height = max(1.0, room.width() - 0.6 * em), max(1.0, room.height() - head)

    def rows_for(columns: int) -> int:
        return math.ceil(len(units) / columns)

    def side_for(columns: int) -> float:
        return min(width / columns, height / rows_for(columns), 1.5 * em)

    longest = max((short_name(network, name, unit) for unit in units), key=len)
    wanted = theme.width_of(longest, NAME_SCALE) + 0.6 * em
    columns = shape[1] if shape else math.ceil(len(units) / max(1, int(height / (0.85 * em))))
    has_names = any(network.names[units.start : units.stop])
    if shows_names := has_names and not shape and width / columns >= min(wanted, 3 * em):
        size = min(wanted, width / columns), min(1.5 * em, height / rows_for(columns))
    elif shape:
        size = (min(width / columns, height / shape[0], 2 * em),) * 2
    else:
        columns = max(range(1, len(units) + 1), key=side_for)
        size = (side_for(columns),) * 2
    grid = QRectF(0, 0, size[0] * columns, size[1] * rows_for(columns))
    title = _title_width(network, name, theme)
    frame = QRectF(
        0, 0, min(room.width(), max(grid.width() + 0.6 * em, title)), grid.height() + head
    )
    frame.moveCenter(room.center())
    grid.moveCenter(frame.center())
    grid.moveBottom(frame.bottom() - 0.3 * em)
    return Box(units, frame, grid, rows_for(columns), columns, shows_names, _notes(network, name))


def _route(
    frames: dict[str, QRectF], start: str, end: str, bounds: QRectF, em: float, *, is_shared: bool
) -> Floats:
    """From frame to frame, with the least bend that keeps it clear of the others.

    Where the way is shared with an arrow that comes back, it keeps to its own side.
    """
    if start == end:  # A loop around the top right corner.
        turns, corner = (0.5 + 0.75 * _ALONG) * 2 * np.pi, frames[start].topRight()
        circle = np.hstack([np.cos(turns), np.sin(turns)]) * 0.8 * em
        return np.asarray(circle + np.array([corner.x(), corner.y()]))
    a, b = (np.array([frames[n].center().x(), frames[n].center().y()]) for n in (start, end))
    aside = (b - a)[::-1] * (em, -em) / max(1.0, float(np.hypot(*(b - a))))
    bows = 4 * _ALONG * (1 - _ALONG) * _BENDS[:, None, None] + 0.7 * is_shared
    curves = a + (b - a) * _ALONG + bows * aside
    is_shown = ~(_within(curves, frames[start], 1) | _within(curves, frames[end], 2))
    faults = 3 * ~_within(curves, bounds, 0.5 * em)
    for name in frames.keys() - {start, end}:
        faults += _within(curves, frames[name], 0.4 * em)
    best = int((faults * is_shown).sum(axis=1).argmin())
    return np.asarray(curves[best, is_shown[best] if is_shown[best].sum() > 2 else slice(59, 62)])


def _within(points: Floats, rect: QRectF, margin: float) -> Bools:
    x, y = points[..., 0], points[..., 1]
    left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
    return (
        (x >= left - margin) & (x <= right + margin) & (y >= top - margin) & (y <= bottom + margin)
    )
