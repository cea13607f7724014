"""What the negative numbers of a pattern set mean.

The 1988 `bp` took every negative number in a .pat file as a code. People also write -1 for "off",
and measurements below zero. The meaning is decided once, when the file is read, and stays with the
patterns through every edit.
"""

from typing import Literal, NamedTuple

import numpy as np

from pdpsim.model.arrays import Bools, Floats

Side = Literal["inputs", "targets"]
Meaning = Literal["values", "off", "codes"]

WORDS: dict[Side, dict[Meaning, str]] = {
    "inputs": {
        "values": "plain values",
        "off": "off (-1 is read as 0)",
        "codes": "copy-backs (-N takes the activation of unit N)",
    },
    "targets": {
        "values": "plain values",
        "off": "off (-1 is read as 0)",
        "codes": "don't-cares (the output may be anything)",
    },
}


class Negatives(NamedTuple):
    inputs: Meaning = "values"
    targets: Meaning = "values"


PLAIN = Negatives()


def is_copy_back(inputs: Floats) -> Bools:
    """Where inputs that are read as codes hold one: only a whole number can name a unit."""
    is_whole: Bools = inputs == np.floor(inputs)
    return is_whole & (inputs < 0)


def judge(inputs: Floats, targets: Floats, n_units: int) -> Negatives:
    """The likeliest meanings in a .pat file, for a network of this many units."""
    return Negatives(
        "off" if _is_on_and_off(inputs) else "codes" if copies_back(inputs, n_units) else "values",
        "off" if _is_on_and_off(targets) else "codes" if has_dont_cares(targets) else "values",
    )


def _is_on_and_off(table: Floats) -> bool:
    return bool(table.min(initial=0) < 0 and np.all(np.abs(table) == 1))


def copies_back(inputs: Floats, n_units: int) -> bool:
    """Whether these inputs make sense as copy-backs, each naming a unit that is not an input."""
    is_code = is_copy_back(inputs)
    sources = -inputs[is_code]
    if not len(sources) or sources.min() < inputs.shape[1]:
        return False
    if np.isin(inputs[~is_code], (0, 1)).all():
        return True  # Even for a unit that is missing: backprop then says that they do not fit.
    if sources.max() >= n_units:
        return False
    # Among measurements, -2 may be one too. A column that copies back has just its code and
    # the activation that it rests at.
    columns = (np.unique(column) for column in inputs.T[is_code.any(axis=0)])
    return all(len(held) == 1 or (len(held) == 2 and 0 <= held[1] < 1) for held in columns)


def has_dont_cares(targets: Floats) -> bool:
    """Whether one whole negative number stands among targets that a logistic unit could give."""
    marks = np.unique(targets[targets < 0])
    return bool(len(marks) == 1 and marks[0] % 1 == 0 and targets.max() <= 1)
