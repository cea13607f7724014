"""The patterns' labels, frequencies and sequences, and which of them are trained on for now."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.patterns import EVERY_SET, PatternSet
from pdpsim.model.values import Key, exact, full_name, to_name, to_number
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.patterns import use_patterns


def set_label(document: Document, title: str, text: str, patterns: Iterable[Key]) -> Document:
    """Give patterns a label, such as kind "irregular". An empty text takes it away."""
    old, title = document.need_network().patterns, to_name(title)
    if not title:
        raise PdpError("a label needs a title, such as kind")
    title = next((known for known in old.labels if known.casefold() == title.casefold()), title)
    texts = old.labels.get(title, np.full(len(old), "")).astype(object)
    texts[_rows(old, patterns)] = to_name(text)
    labels = {**old.labels, title: texts.astype(str)}
    kept = {name: values for name, values in labels.items() if any(values)}
    return use_patterns(document, replace(old, labels=kept), "label patterns")


def set_frequency(document: Document, frequency: float, patterns: Iterable[Key]) -> Document:
    """Say how many times these patterns, or the sets with these names, come in an epoch."""
    old, value = document.need_network().patterns, to_frequency(frequency)
    values = old.frequency.copy()
    values[_rows(old, patterns)] = value
    return use_patterns(document, replace(old, frequency=values), "set frequency")


def set_starts(document: Document, patterns: Iterable[Key], is_start: bool = True) -> Document:
    """Have a sequence begin at each of these patterns, or no longer."""
    old = document.need_network().patterns
    starts = old.starts.copy()
    starts[_rows(old, patterns)] = is_start
    starts[:1] = starts[1:].any() or (starts[:1].any() and is_start)  # The first begins one too.
    return use_patterns(document, replace(old, starts=starts), "mark sequences")


def set_stage(document: Document, sets: Sequence[str] = ()) -> Document:
    """Train on only these sets of labelled patterns from now on; with none, on all again."""
    return use_patterns(document, staged(document.need_network().patterns, sets), "set stage")


def staged(patterns: PatternSet, sets: Sequence[str]) -> PatternSet:
    known = [*patterns.labelled_sets, EVERY_SET]
    names = [full_name(name, known, "a set of labelled patterns") for name in sets]
    return replace(patterns, stage=() if EVERY_SET in names else tuple(dict.fromkeys(names)))


def to_frequency(word: str | float) -> float:
    if (value := to_number(word, "a frequency")) < 0:
        raise PdpError(f"a frequency is 0 or more, not {exact(value)}")
    return value


def _rows(patterns: PatternSet, keys: Iterable[Key]) -> Ints:
    """A set's full name stands for its patterns, unless a pattern has that name."""
    rows = [
        patterns.sets[key]
        if key in patterns.sets and key not in patterns.names
        else [patterns.row(key)]
        for key in map(str, keys)
    ]
    return np.concatenate([np.zeros(0, np.int64), *rows])
