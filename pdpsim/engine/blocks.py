"""Blocks: runs of receivers that the kernels can treat as one dense matrix."""

from collections.abc import Collection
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
    ("group_start", np.int64),  # with `group_stop`, the units of the group that it is in
    ("group_stop", np.int64),
    ("is_output", np.int64),
    ("is_silent", np.int64),
]


def blocks_of(
    network: Network,
    rates: Floats,
    *,
    any_function: bool = False,
    every_slot: bool = False,
    together: bool = False,
    cuts: Collection[int] = (),
) -> Array:
    """Group the receivers, in order, so that none hears from another in its own block.

    With `any_function`, each block lies within a group, and has that group's activation function.
    Else `forward` takes every unit as logistic, and is quicker to compile and to run.
    Absent slots at the edges of a block are left out, unless `every_slot` is asked for.
    Units that all move `together` may hear from their own block.
    A new block also starts at each unit in `cuts`.
    """
    cuts = {*cuts, *np.flatnonzero(np.diff(network.silenced, prepend=False)).tolist()}
    cuts |= {units.start for units in network.spans.values() if any_function}
    spans: list[list[int]] = []  # start, stop, first sender, one past the last sender
    for unit in network.receivers:
        first, count = int(network.first[unit]), int(network.count[unit])
        senders = range(first, first + count) if every_slot else network.senders(unit)
        low, high = (int(senders[0]), int(senders[-1]) + 1) if len(senders) else (first, first)
        if spans and unit not in cuts:
            start, _, block_low, block_high = spans[-1]
            same_slots = (first, count) == (network.first[start], network.count[start])
            if same_slots and (together or max(high, block_high) <= start):
                spans[-1] = [start, unit + 1, min(low, block_low), max(high, block_high)]
                continue
        spans.append([unit, unit + 1, low, high])
    names, records = list(ACTIVATIONS) if any_function else [LOGISTIC.name], []
    for span in spans:
        units = network.spans[group := network.group_of(span[0])]
        facts = units.start, units.stop, group.is_output, network.silenced[span[0]]
        flags = (name == group.activation for name in names)
        records.append((*_block(network, rates, *span), *facts, *flags))
    return np.array(records, [*FIELDS, *((FLAG + name, np.int64) for name in names)])


def _block(
    network: Network, rates: Floats, start: int, stop: int, low: int, high: int
) -> tuple[int, ...]:
    offset, stride = network.offset[start], network.count[start]
    rows = rates[offset : offset + (stop - start) * stride].reshape(stop - start, stride)
    rate_stride = 0 if np.all(rows == rows[0]) else stride
    at = offset + low - network.first[start]
    return start, stop, low, high - low, at, stride, rate_stride, network.n_slots
