"""Which patterns an epoch presents, given their frequencies and sequences."""

from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import MAX_EPOCH_LENGTH
from pdpsim.model.values import readable

ROUNDING = 0.05
"""How far a pattern's share of an epoch may be from what its frequency asks for."""


class Epoch(NamedTuple):
    rows: Ints
    """In order, with each pattern or sequence repeated as often as it comes."""
    edges: Ints
    """Sequence k is rows[edges[k] : edges[k + 1]]. Empty if there are no sequences."""


def epoch_of(rows: Ints, frequency: Floats, starts: Bools) -> Epoch:
    if not (starts.any() and len(rows)):
        return Epoch(np.repeat(rows, repeats(frequency[rows])), np.zeros(0, np.int64))
    firsts = np.flatnonzero(np.diff(np.cumsum(starts)[rows], prepend=-1))
    lengths = np.diff(firsts, append=len(rows))
    times = repeats(frequency[rows[firsts]], lengths)
    firsts, lengths = np.repeat(firsts, times), np.repeat(lengths, times)
    edges = np.cumsum(np.append(0, lengths))
    return Epoch(rows[np.arange(edges[-1]) + np.repeat(firsts - edges[:-1], lengths)], edges)


def repeats(frequency: Floats, lengths: Ints | int = 1) -> Ints:
    """Whole numbers are counts. Others are proportions, met by the smallest counts that will do."""
    counts = frequency
    if np.any(frequency % 1):
        relative = frequency / frequency[frequency > 0].min()
        multiples = (relative * k for k in range(1, round(0.5 / ROUNDING) + 1))
        counts = next(m for m in multiples if np.all(np.abs(m.round() - m) <= ROUNDING * m)).round()
    if (total := np.sum(counts * lengths)) > MAX_EPOCH_LENGTH:
        raise PdpError(
            f"these frequencies would make an epoch of {readable(total, 3)} patterns, and "
            f"pdpsim's limit is {MAX_EPOCH_LENGTH:,}: compress them, for instance by taking their "
            "logarithms"
        )
    return counts.astype(np.int64)
