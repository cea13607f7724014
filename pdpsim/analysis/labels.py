"""The ways to sort patterns into kinds: by their labels, and by their columns of classes."""

import re
from functools import lru_cache

import numpy as np

from pdpsim.model.arrays import Array, Ints
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import full_name
from pdpsim.programs.base.run import Run


@lru_cache(maxsize=2)
def labels_of(network: Network, patterns: PatternSet) -> dict[str, Array]:
    """A text for each pattern, by title. After the labels come the inputs' classes, then targets'.

    A group or a column counts as classes if no pattern turns on more than one of its units.
    """
    found, names = dict(patterns.labels), _class_names(network)
    sides = (patterns.inputs, 0), (patterns.targets, network.outputs.start)
    for values, first in sides:
        parts: dict[range, str] = {units: title for title, units in network.parts.items()}
        for units, title in parts.items():  # Where a column is a whole group, its title wins.
            if len(units) > 1 and first <= units.start and units.stop <= first + values.shape[1]:
                part = values[:, units.start - first : units.stop - first]
                if (part[:100] > 0.5).sum(axis=1).max(initial=0) > 1:
                    continue  # A glance rules out most tables, which may be very long.
                on = part > 0.5
                counts = on.sum(axis=1)
                if counts.max(initial=0) == 1 and 2 * counts.sum() > len(counts):
                    texts = np.array(names[units.start : units.stop])[on.argmax(axis=1)]
                    found.setdefault(title, np.where(counts == 1, texts, ""))
    return found


def _class_names(network: Network) -> list[str]:
    """What each unit stands for: its class, or else its own name."""
    names = list(network.labels)
    if encoding := network.encoding:
        for columns, start in (encoding.inputs, 0), (encoding.targets, network.outputs.start):
            for column in columns:
                names[start : start + len(column.classes)] = column.classes
                start += column.width
    return names


def label_named(word: str, run: Run, *others: str) -> str:
    """The full title of a label, or one of some other words."""
    return full_name(
        word, dict.fromkeys([*labels_of(run.network, run.patterns), *others]), "a label"
    )


def input_classes(network: Network, patterns: PatternSet) -> list[str]:
    """The titles of the inputs' columns, or groups, of classes."""
    titles = (title for title in labels_of(network, patterns) if title not in patterns.labels)
    return [title for title in titles if network.parts[title].stop <= network.n_inputs]


def telling_names(network: Network, patterns: PatternSet, rows: Ints) -> list[str]:
    """The patterns' names; or, if those are only numbers, their inputs' classes."""
    names = [patterns.names[row] for row in rows]
    columns = [labels_of(network, patterns)[title] for title in input_classes(network, patterns)]
    is_imported = network.encoding is not None and all(c.classes for c in network.encoding.inputs)
    if is_imported and 0 < len(columns) <= 3 and all(re.fullmatch(r"p?\d+", n) for n in names):
        return [" ".join(texts[row] for texts in columns) for row in rows]
    return names
