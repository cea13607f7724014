"""Blocks: runs of receivers that the kernels can treat as one dense matrix."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

import numpy as np

from pdpsim.model.activations import ACTIVATIONS, LOGISTIC
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.network import Network

Block = Any
"""One record of `FIELDS`, and of a flag for each activation function that it could have."""
FLAG = "is "

FIELDS = [
    ("start", np.int64),  # the first receiver
    ("stop", np.int64),  # one past the last receiver
    ("first", np.int64),  # the first sender
    ("width", np.int64),  # the number of senders
    ("at", np.int64),  # the place of the weight to `start` from `first`
    ("stride", np.int64),  # the places from one receiver's row to the next
    ("rate_stride", np.int64),  # the same, or 0 if the first row's rates serve for all
    ("biases", np.int64),  # the place of unit 0's bias
]


def blocks_of(
    network: Network,
    rates: Floats,
    *,
    functions: bool = False,
    every_slot: bool = False,
    cuts: Collection[int] = (),
) -> Array:
    """Group the receivers, in order, so that none hears from another in its own block.

    With `functions`, the kernel is to heed the groups' activation functions.
    Absent slots at the edges of a block are left out, unless `every_slot` is asked for.
    A new block also starts at each unit in `cuts`, and where the activation function changes.
    """
    changes = (b for a, b in pairwise(network.groups) if functions and a.activation != b.activation)
    cuts = {*cuts, *(network.spans[group].start for group in changes)}
    spans: list[list[int]] = []  # start, stop, first sender, one past the last sender
    for unit in network.receivers:
        first, count = int(network.first[unit]), int(network.count[unit])
        senders = range(first, first + count) if every_slot else network.senders(unit)
        low, high = (int(senders[0]), int(senders[-1]) + 1) if len(senders) else (first, first)
        if spans and unit not in cuts:
            start, _, block_low, block_high = spans[-1]
            same_slots = (first, count) == (network.first[start], network.count[start])
            if same_slots and max(high, block_high) <= start:
                spans[-1] = [start, unit + 1, min(low, block_low), max(high, block_high)]
                continue
        spans.append([unit, unit + 1, low, high])
    # The flags' names decide what is compiled: the usual function alone, or else all of them.
    used = [network.group_of(span[0]).activation for span in spans]
    names = [LOGISTIC.name] if {*used} <= {LOGISTIC.name} or not functions else list(ACTIVATIONS)
    records = [
        (*_block(network, rates, *span), *(name == own for name in names))
        for span, own in zip(spans, used, strict=True)
    ]
    return np.array(records, [*FIELDS, *((FLAG + name, np.int64) for name in names)])


def _block(
    network: Network, rates: Floats, start: int, stop: int, low: int, high: int
) -> tuple[int, ...]:
    offset, stride = network.offset[start], network.count[start]
    rows = rates[offset : offset + (stop - start) * stride].reshape(stop - start, stride)
    rate_stride = 0 if np.all(rows == rows[0]) else stride
    at = offset + low - network.first[start]
    return start, stop, low, high - low, at, stride, rate_stride, network.n_slots
