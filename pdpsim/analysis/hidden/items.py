"""What a similarity figure compares: single patterns, or the patterns that share a label."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, get_args

import numpy as np

from pdpsim.analysis.labels import labels_of
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet, rows_by_value
from pdpsim.model.values import full_name, to_integer
from pdpsim.model.views import MOST_EPOCHS, SimilarityKind, SimilarityView
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document

MOST_ITEMS = 500
"""Of more than this, a random sample is compared. It is the same one every time."""
MOST_READABLE, MOST_COLOURS = 40, 8
EACH_PATTERN, NO_COLOUR = "pattern", "none"


class Items(NamedTuple):
    names: list[str]
    rows: list[Ints]
    """Each one's patterns."""
    kinds: list[str]
    """Each one's colouring label; empty where its patterns have none, or differ."""
    total: int
    """How many there are, with those that the sample leaves out."""


@lru_cache(maxsize=16)
def items_of(network: Network, patterns: PatternSet, by: str, colour: str = "") -> Items:
    labels = labels_of(network, patterns)
    if by:
        values = rows_by_value(labels[by])
        names, rows = list(values), list(values.values())
    else:
        names, rows = list(patterns.names), list(np.arange(len(patterns))[:, None])
    kept = np.sort(np.random.default_rng(0).permutation(len(names))[:MOST_ITEMS])
    kinds = [""] * len(kept)
    if colour:
        texts = (labels[colour][rows[k]] for k in kept)
        kinds = [str(each[0]) if np.all(each == each[0]) else "" for each in texts]
    return Items([names[k] for k in kept], [rows[k] for k in kept], kinds, len(names))


def similarity_view(
    run: Run,
    group: str,
    by: str = "",
    colour: str | None = None,
    epochs: Iterable[int | str] = (),
    show: str = "tree",
    trails: bool = False,
) -> SimilarityView:
    """What a user asked for, checked and with its names in full."""
    if not run.program.learns or len(run.patterns) < 2:
        raise PdpError("similarity needs a network that learns, and two or more patterns")
    group = full_name(group, run.network.parts, "a group")
    by = _title(run, by, EACH_PATTERN)
    if items_of(run.network, run.patterns, by).total < 2:
        raise PdpError(f"{by} has only one value, so there is nothing to compare")
    chosen = sorted({to_integer(epoch, "an epoch") for epoch in epochs})
    if len(chosen) > MOST_EPOCHS:
        raise PdpError(f"up to {MOST_EPOCHS} epochs fit side by side, not {len(chosen):,}")
    colour = usual_colour(run, by) if colour is None else _title(run, colour, NO_COLOUR)
    kind: SimilarityKind = full_name(show, get_args(SimilarityKind), "a figure")
    return SimilarityView(group, by, colour, tuple(chosen), kind, trails)


def _title(run: Run, word: str, nothing: str) -> str:
    labels = labels_of(run.network, run.patterns)
    name = full_name(word or nothing, dict.fromkeys([*labels, nothing]), "a label")
    return name if word and name in labels else ""


def usual_colour(run: Run, by: str) -> str:
    """The first label that sorts the items into a few kinds."""
    for title in labels_of(run.network, run.patterns):
        kinds = items_of(run.network, run.patterns, by, title).kinds
        if all(kinds) and 1 < len(set(kinds)) <= min(MOST_COLOURS, len(kinds) - 1):
            return title
    return ""


def usual_view(run: Run) -> SimilarityView:
    """The first hidden group: by pattern if they are few, or by the one column that feeds it."""
    network, labels = run.network, labels_of(run.network, run.patterns)
    group = next(g for g in network.groups if g.is_hidden or g.is_output or g is network.groups[-1])
    senders = network.senders(network.spans[group].start).tolist()
    titles = [title for title in labels if list(network.parts.get(title, ())) == senders]
    if len(run.patterns) > MOST_READABLE:
        titles += labels
    counts = {title: items_of(network, run.patterns, title).total for title in titles}
    by = next((title for title, count in counts.items() if count > 3), "")
    is_many = counts.get(by, len(run.patterns)) > MOST_READABLE
    return similarity_view(run, group.name, by, show="map" if is_many else "tree")


def chosen_view(document: Document) -> SimilarityView:
    """The document's choice, but for any group or label that has since gone."""
    run, view = document.need_network(), document.views.similarity
    if view is None:
        return usual_view(run)
    labels = labels_of(run.network, run.patterns)
    by, colour = (title if title in labels else "" for title in (view.by, view.colour))
    group = view.group if view.group in run.network.parts else usual_view(run).group
    return replace(similarity_view(run, group, by, colour, view.epochs, view.show), trails=view.trails)
