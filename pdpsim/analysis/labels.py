"""The ways to sort patterns into kinds: by their labels, and by their columns of classes."""

from functools import lru_cache

import numpy as np

from pdpsim.model.arrays import Array
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet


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
                on = values[:, units.start - first : units.stop - first] > 0.5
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
