"""How alike a group's activations are for different patterns, now and at earlier epochs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden.geometry import Plane, Tree, distances_between, plane_of, tree_of
from pdpsim.analysis.hidden.items import Items, chosen_view, items_of
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Row, Table
from pdpsim.model.views import SimilarityView
from pdpsim.programs.base.evaluation import STRETCH
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation.changes import with_patterns
from pdpsim.simulation.document import Document
from pdpsim.simulation.snapshot import Snapshot

MOST_TRAILS, MOST_LISTED = 64, 40
TRAIL_POINTS = 32


@dataclass(frozen=True, eq=False)
class Frame:
    """The items at one epoch."""

    epoch: int
    activations: Floats
    """A row for each item."""
    source: Run | None = field(default=None, repr=False)
    """The timeline's copy that it was worked out from."""

    @cached_property
    def distances(self) -> Floats:
        return distances_between(self.activations)

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.distances)


class Place(NamedTuple):
    """One of the figures that stand side by side."""

    heading: str
    frame: Frame | None
    excuse: str = ""
    """Why it has no frame."""


@dataclass(frozen=True, eq=False)
class Similarity:
    """`distances`, `tree` and `points` are of the last epoch that is shown."""

    view: SimilarityView
    items: Items
    places: list[Place]
    planes: dict[Frame, Plane]
    trail: list[Frame]
    sets: list[str]
    """The pattern sets, in the order that gives each its colour on the learning curve."""

    @property
    def names(self) -> list[str]:
        return self.items.names

    @property
    def frames(self) -> list[Frame]:
        return [place.frame for place in self.places if place.frame]

    @property
    def activations(self) -> Floats:
        return self.frames[-1].activations

    @property
    def distances(self) -> Floats:
        return self.frames[-1].distances

    @property
    def tree(self) -> Tree:
        return self.frames[-1].tree

    @property
    def points(self) -> Floats:
        return self.planes[self.frames[-1]].place(self.activations)

    @property
    def caption(self) -> str:
        view, count, total = self.view, len(self.names), self.items.total
        text = f"{view.group}, " + (f"averaged by {view.by}" if view.by else "by pattern")
        if count < total:
            text += f" (a random {count:,} of the {total:,})"
        if view.trails and view.show == "map" and count > MOST_TRAILS:
            text += f"; trails are for up to {MOST_TRAILS} items"
        return text

    def distances_table(self) -> Table:
        rows = zip(self.names, self.distances.tolist(), strict=True)
        return Table([self.view.by or "pattern", *self.names], ([n, *row] for n, row in rows))

    def tree_table(self) -> Table:
        """A row for each join, nearest first."""
        rows: Iterator[Row] = (
            [frame.epoch, height, *(", ".join(self.names[k] for k in side) for side in sides)]
            for frame in self.frames
            for height, *sides in frame.tree.joins
        )
        return Table(["epoch", "distance", "one branch", "other branch"], rows)

    def map_table(self) -> Table:
        rows: Iterator[Row] = (
            [frame.epoch, name, *point]
            for frame, plane in self.planes.items()
            for name, point in zip(self.names, plane.place(frame.activations).tolist(), strict=True)
        )
        return Table(["epoch", self.view.by or "pattern", "across", "up"], rows)

    def __str__(self) -> str:
        lines = [f"Similarity in {self.caption}."]
        if len(self.names) > MOST_LISTED:
            return f"{lines[0]} To average the patterns that share a label, add by=LABEL."
        for heading, frame, excuse in self.places:
            lines.append(f"{heading}: {frame.tree.bracketed(self.names) if frame else excuse}")
        return "\n".join(lines)


def comparing(
    document: Document, view: SimilarityView | None = None, before: Similarity | None = None
) -> Steps[Similarity]:
    """`before` is the last answer: the map is turned to match it, and its past is used again."""
    view, run = view or chosen_view(document), document.run
    items = items_of(run.network, run.patterns, view.by, view.colour)
    if before and (before.items is not items or before.view.group != view.group):
        before = None
    known = [*before.trail, *before.frames] if before else []
    now, end = run.epoch, max(run.epoch, document.timeline.curve.end)
    past = yield from _recalling(document, view, items, [e for e in view.epochs if e != now], known)
    places, is_waiting = [], False
    for epoch in view.epochs or [now]:
        heading = f"epoch {epoch:,}"
        if epoch == now or (epoch > end == now and not is_waiting and now not in view.epochs):
            # The present stands in for the next epoch to come, so that it can be watched.
            frame = Frame(now, (yield from _averaging(run, view.group, items)))
            heading = heading if epoch == now else f"epoch {now:,} of {epoch:,}"
            places.append(Place(heading, frame))
            is_waiting = True
        else:
            excuse = "not reached yet" if epoch > end else "not kept: reset and train again"
            places.append(Place(heading, past.get(epoch), "" if epoch in past else excuse))
    if not any(place.frame for place in places):
        frame = Frame(now, (yield from _averaging(run, view.group, items)))
        places.append(Place(f"epoch {now:,}", frame))
    frames = [place.frame for place in places if place.frame]
    trail = {}
    if view.trails and view.show == "map" and len(items.names) <= MOST_TRAILS:
        trail = yield from _recalling(document, view, items, _trail(frames[-1].epoch), known)
    planes, guide = {}, before.points if before else None
    for frame in reversed(frames):
        planes[frame] = plane_of(frame.activations, guide)
        guide = planes[frame].place(frame.activations)
        yield Tick()
    planes, sets = dict(reversed(planes.items())), list(run.patterns.sets)
    return Similarity(view, items, places, planes, list(trail.values()), sets)


def similarity_of(snapshot: Snapshot) -> Similarity:
    return finish(comparing(snapshot.document))


def _trail(last: int) -> list[int]:
    """Closer together at the start, where most happens. As training goes on, most of them stay."""
    step = 2 ** max(0, (last // TRAIL_POINTS).bit_length())
    early = (step * eighths // 8 for eighths in (1, 2, 3, 4, 6, 12, 20))
    return sorted(epoch for epoch in {*range(0, last, step), *early} if epoch < last)


def _recalling(
    document: Document,
    view: SimilarityView,
    items: Items,
    epochs: Sequence[int],
    known: Sequence[Frame],
) -> Steps[dict[int, Frame]]:
    """The present patterns through earlier weights, for those epochs that the timeline has."""
    timeline, found = document.timeline, dict[int, Frame]()
    run, last_source = None, None
    for epoch in epochs:
        source = timeline.source_of(epoch)
        if source is None or not (group := _name_in(source.network, document.network, view.group)):
            continue
        frame = next((f for f in known if f.epoch == epoch and f.source is source), None)
        if frame is None:
            run = yield from timeline.recalling(epoch, run if source is last_source else None)
            last_source = source
            is_same = run.patterns is document.patterns
            then = run if is_same else with_patterns(run, _patterns_for(run.network, document.run))
            frame = Frame(epoch, (yield from _averaging(then, group, items)), source)
        found[epoch] = frame
    return found


def _name_in(earlier: Network, network: Network, group: str) -> str:
    """What a group was called, if it has been renamed since. Empty if it was not there."""
    if group in earlier.parts:
        return group
    gone = (name for name in earlier.parts if name not in network.parts)
    return next((name for name in gone if earlier.parts[name] == network.parts[group]), "")


def _patterns_for(earlier: Network, run: Run) -> PatternSet:
    """The run's patterns, with the input classes in the order that an earlier network had."""
    order = np.arange(run.network.n_inputs)
    for title, (column, units) in run.network.class_columns.items():
        old, old_units = earlier.class_columns.get(title, (column, units))
        if units == old_units and units.start < len(order) and {*old.classes} == {*column.classes}:
            order[units] = [units[column.classes.index(name)] for name in old.classes]
    return replace(run.patterns, inputs=run.patterns.inputs.take(order, axis=1))


def _averaging(run: Run, group: str, items: Items) -> Steps[Floats]:
    """Each item's mean activations, a few patterns at a time."""
    units, counts = run.network.parts[group], [len(rows) for rows in items.rows]
    rows, owners = np.concatenate(items.rows), np.repeat(np.arange(len(counts)), counts)
    sums, order = np.zeros((len(counts), len(units))), np.argsort(rows)
    # With memory, any piece costs a lead-in, so small ones would save nothing.
    size = STRETCH if run.has_memory else 4 * TimeSlice(run).budget
    for piece in np.split(order, np.flatnonzero(np.diff(rows[order] // size)) + 1):
        np.add.at(sums, owners[piece], run.evaluate(rows[piece]).activations[:, units])
        yield Tick()
    if not np.all(np.abs(sums) < 1e100):
        raise PdpError("the activations have grown too large to compare: reset the weights")
    return np.asarray(sums / np.array(counts)[:, None])
