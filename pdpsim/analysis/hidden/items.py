"""What a similarity figure compares: single patterns, or the patterns that share a label."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, get_args

import numpy as np

from pdpsim.analysis.labels import input_classes, label_named, labels_of, telling_names
from pdpsim.model.arrays import Array, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet, rows_by_value
from pdpsim.model.values import full_name, to_integer
from pdpsim.model.views import MOST_EPOCHS, SimilarityKind, SimilarityView
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document

MOST_ITEMS = 500
"""Of more than this, a random sample is compared. It is the same one every time."""
MOST_ALONE, MOST_READABLE, MOST_COLOURS = 16, 40, 8
EACH_PATTERN, NO_COLOUR = "pattern", "none"


class Items(NamedTuple):
    names: list[str]
    rows: list[Ints]
    """Each one's patterns."""
    kinds: list[str]
    """Each one's colouring label; empty where its patterns have none, or differ."""
    total: int
    """How many there are, with those that the sample leaves out."""


def items_of(network: Network, patterns: PatternSet, by: str, colour: str = "") -> Items:
    """The same object each time, for as long as the network and the patterns are."""
    known = _known_items(network, patterns)
    if (by, colour) not in known:
        known[by, colour] = (
            _coloured(items_of(network, patterns, by), labels_of(network, patterns)[colour])
            if colour
            else _found(network, patterns, by)
        )
    return known[by, colour]


@lru_cache(maxsize=2)  # More would keep old pattern sets alive.
def _known_items(network: Network, patterns: PatternSet) -> dict[tuple[str, str], Items]:
    return {}


def _found(network: Network, patterns: PatternSet, by: str) -> Items:
    values = list(rows_by_value(labels_of(network, patterns)[by]).items()) if by else []
    total = len(values) if by else len(patterns)
    kept = np.sort(np.random.default_rng(0).permutation(total)[:MOST_ITEMS])
    if by:
        names, rows = [values[k][0] for k in kept], [values[k][1] for k in kept]
    else:
        names, rows = telling_names(network, patterns, kept), list(kept[:, None])
        if len(set(names)) < len(names):
            names = [patterns.names[row] for row in kept]
    return Items(names, rows, [""] * len(kept), total)


def _coloured(items: Items, texts: Array) -> Items:
    each = (texts[rows] for rows in items.rows)
    return items._replace(kinds=[str(own[0]) if np.all(own == own[0]) else "" for own in each])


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


def epoch_words(text: str) -> list[str]:
    """Commas or spaces part them, but for a comma before 000, as in 3,000."""
    return re.sub(r",(?=0\d\d\b)", "", text).replace(",", " ").split()


def _title(run: Run, word: str, nothing: str) -> str:
    name = label_named(word, run, nothing) if word else ""
    return name if name in labels_of(run.network, run.patterns) else ""


def usual_colour(run: Run, by: str) -> str:
    """The first label that sorts the items into a few kinds."""
    for title in labels_of(run.network, run.patterns):
        kinds = items_of(run.network, run.patterns, by, title).kinds
        if all(kinds) and 1 < len(set(kinds)) <= min(MOST_COLOURS, len(kinds) - 1):
            return title
    return ""


def is_worth_comparing(run: Run) -> bool:
    """Of a smaller model, the Hidden units panel shows all that there is to see."""
    return run.program.learns and run.network.n_hidden > 2 and len(run.patterns) > 4


def usual_view(run: Run) -> SimilarityView:
    """The first hidden group: by the one column that feeds it, or if need be by a label."""
    network, labels = run.network, labels_of(run.network, run.patterns)
    group = next(g for g in network.groups if g.is_hidden or g.is_output or g is network.groups[-1])
    senders = network.senders(network.spans[group].start).tolist()
    titles = [title for title in labels if list(network.parts.get(title, ())) == senders]
    if len(run.patterns) > MOST_ALONE:
        titles += [*input_classes(network, run.patterns), *labels]
    by = next((t for t in titles if items_of(network, run.patterns, t).total > 3), "")
    is_many = items_of(network, run.patterns, by).total > MOST_READABLE
    return similarity_view(run, group.name, by, show="map" if is_many else "tree")


def chosen_view(document: Document) -> SimilarityView:
    """The document's choice, but for any group or label that has since gone."""
    run, view = document.need_network(), document.views.similarity
    if view is None:
        return usual_view(run)
    labels = labels_of(run.network, run.patterns)
    by, colour = (title if title in labels else "" for title in (view.by, view.colour))
    by = by if items_of(run.network, run.patterns, by).total > 1 else ""
    group = view.group if view.group in run.network.parts else usual_view(run).group
    return similarity_view(run, group, by, colour, view.epochs, view.show, view.trails)
