"""Choosing the scales of a table's columns, and seeing whether they are a picture's pixels."""

import math
import re
from dataclasses import replace

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.encoding import Columns, EncodedColumn, Encoding

MARGIN = 0.1
"""Scaled targets keep this far from 0 and 1, which a logistic unit never reaches."""
FEWEST_PIXELS = 64
"""Fewer columns than this are taken for pixels only if their titles say so."""
_PIXEL = re.compile(r"(pixel|pix|px)[\W_]?\d+", re.IGNORECASE)
_GRID = re.compile(r"(?:(?:pixel|pix|px)[\W_]?(?=\d)|(?=\d+x))(\d+)[x_](\d+)", re.IGNORECASE)


def fitted(encoding: Encoding, inputs: Floats, targets: Floats) -> Encoding:
    """With the scales that suit these training rows, which are in their own units."""
    if encoding.scale == "none" or not len(inputs):
        return encoding
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    origin, unit = low, high - low
    if encoding.scale == "standard":
        origin, unit = np.where(unit > 0, inputs.mean(axis=0), low), inputs.std(axis=0) * (unit > 0)
    elif encoding.scale == "auto":
        if low.min() >= -1 and high.max() <= 1:
            origin, unit = low * 0, low * 0
        elif _share_a_scale(encoding.inputs, inputs):
            origin, unit = np.full_like(low, low.min()), np.full_like(low, high.max() - low.min())
        else:
            is_raw = ~_is_on_off(inputs)
            origin, unit = origin * is_raw, unit * is_raw
    low, high = targets.min(axis=0), targets.max(axis=0)
    is_quantity = ((low < 0) | (high > 1)) & ~_is_on_off(targets)
    span = np.where(high > low, high - low, 1) / (1 - 2 * MARGIN) * is_quantity
    return replace(
        encoding,
        inputs=_scaled(encoding.inputs, origin, unit),
        targets=_scaled(encoding.targets, (low - MARGIN * span) * is_quantity, span),
    )


def _is_on_off(table: Floats) -> np.ndarray:
    return np.asarray(((table == 0) | (np.abs(table) == 1)).all(axis=0))


def _scaled(columns: Columns, origin: Floats, unit: Floats) -> tuple[EncodedColumn, ...]:
    """A unit of 0 stands for 1. Classes are never scaled."""
    firsts = np.cumsum([0, *(column.width for column in columns[:-1])])
    return tuple(
        c if c.classes else replace(c, origin=float(origin[k]) + 0.0, unit=float(unit[k]) or 1.0)
        for c, k in zip(columns, firsts, strict=True)
    )


def _share_a_scale(columns: Columns, inputs: Floats) -> bool:
    """Pixels do: most start at the same blank, and most that vary come near the same full ink."""
    if any(column.classes for column in columns):
        return False
    if all(_PIXEL.fullmatch(c.title) or _GRID.fullmatch(c.title) for c in columns):
        return True
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    if len(columns) < FEWEST_PIXELS or (high == low).all():
        return False
    reach = np.median(high[high > low]) - low.min()
    return bool(np.median(low) == low.min() and 2 * reach >= high.max() - low.min())


def picture_shape(columns: Columns, inputs: Floats) -> tuple[int, int] | None:
    """Rows and columns, if these input columns are evidently the pixels of a picture."""
    if len(columns) < 4 or not _share_a_scale(columns, inputs):
        return None
    places = [(int(m[1]), int(m[2])) for c in columns if (m := _GRID.fullmatch(c.title))]
    if len(places) == len(columns):
        rows, across = (sorted(set(numbers)) for numbers in zip(*places, strict=True))
        is_whole = places == [(row, k) for row in rows for k in across]
        return (len(rows), len(across)) if is_whole else None
    side = math.isqrt(len(columns))
    is_unnamed = all(not c.title or c.title.isdigit() or _PIXEL.fullmatch(c.title) for c in columns)
    return (side, side) if is_unnamed and side * side == len(columns) else None
