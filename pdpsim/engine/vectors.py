"""Quick work on whole vectors, which numba's own loops do slowly when they are short."""

from pdpsim.engine.lanes import Count, Number, Total, each, one_by_one, vectorised
from pdpsim.model.arrays import Array, Floats


@vectorised
def dot(left: Floats, right: Floats) -> Number:
    total = Total()
    for k in each(0, left.size):
        total += left[k] * right[k]
    return total.sum


@vectorised
def clear(values: Floats) -> None:
    for k in each(0, values.size):
        values[k] = 0.0


@vectorised
def copy(source: Array, first: int, into: Array, at: int, count: int) -> None:
    """into[at : at + count] = source[first : first + count]"""
    for k in each(0, count):
        into[k + at] = source[k + first]


@vectorised
def copy_to_row(values: Floats, table: Floats, row: int) -> None:
    for k in each(0, values.size):
        table[row, k] = values[k]


@vectorised
def read_row(table: Array, row: int, shift: int, into: Floats, start: int, stop: int) -> None:
    """into[start:stop] = table[row, start - shift : stop - shift]"""
    for k in each(start, stop):
        into[k] = table[row, k - shift]


@vectorised
def write_row(table: Array, row: int, shift: int, values: Floats, start: int, stop: int) -> None:
    """table[row, start - shift : stop - shift] = values[start:stop]"""
    for k in each(start, stop):
        table[row, k - shift] = values[k]


@vectorised
def opposed(left: Floats, right: Floats, start: int, stop: int) -> Count:
    """How many of the pairs from `start` up to `stop` differ in sign."""
    count = Total(0)
    for k in one_by_one(start, stop):
        count += left[k] * right[k] < 0
    return count.lanes
