"""The innermost loops over a block's weights.

No result depends on the strip that a unit falls in, so units that start alike stay exactly alike.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pdpsim.engine.blocks import Block
from pdpsim.engine.compiler import HAS_WIDE_REGISTERS
from pdpsim.engine.lanes import (
    Number,
    Total,
    each,
    one_by_one,
    side_by_side,
    sums,
    when,
    where,
)
from pdpsim.model.arrays import Array, Floats

BATCH = 16
"""The most patterns whose gradients wait to be summed together. A power of 2."""


def in_turn(table: Array, *, backward: bool = False) -> Iterator[Block]:
    for b in one_by_one(0, table.size):
        yield table[table.size - 1 - b if backward else b]


def between(table: Array, first: Number, stop: Number) -> Iterator[Block]:
    for b in one_by_one(first, stop):
        yield table[b]


def row_of(block: Block, receiver: Number) -> Number:
    """The place of the receiver's weight from the block's first sender."""
    return block.at + (receiver - block.start) * block.stride


def net_inputs(
    block: Block, weights: Floats, activation: Floats
) -> Iterator[tuple[Number, Number]]:
    """Each receiver r, with bias[r] + the sum over s of weight[r][s] * activation[s]."""
    in_fours = block.width & ~3  # These senders go four at a time; the last few, one by one.
    for receivers in each(block.start, block.stop):
        rows, net = [row_of(block, r) for r in receivers], Total(weights[block.biases + receivers])
        for k in one_by_one(in_fours, block.width):
            net += side_by_side([weights[row + k] for row in rows]) * activation[block.first + k]
        with when(in_fours > 0):
            totals = [Total() for _ in rows]
            for k in each(0, in_fours, [4]):
                sent = activation[block.first + k]
                for row, total in zip(rows, totals, strict=True):
                    total += weights[row + k] * sent
            net += sums(totals)
        yield receivers, net.lanes


def net_inputs_ahead(
    block: Block, weights: Floats, activation: Floats
) -> Iterator[tuple[Number, Number]]:
    """Like `net_inputs`, for a caller that takes long to turn each into an activation.

    In a large block all the sums come first, so that the processor can overlap what follows.
    They wait in the receivers' activations, which their own block has no more use for.
    """
    size = block.stop - block.start
    for receivers, net in net_inputs(block, weights, activation):
        activation[receivers] = net
        with when(size < 8):
            yield receivers, net
    with when(size >= 8):
        for receivers in each(block.start, block.stop, (8, 4, 2, 1)):
            yield receivers, activation[receivers]


def send_back(
    block: Block, receivers: Number, deltas: Number, weights: Floats, error: Floats, lowest: Number
) -> None:
    """error[s] += the sum over r of delta[r] * weight[r][s], for the senders from `lowest` up."""
    for k in each(where(lowest > block.first, lowest - block.first, 0), block.width):
        total = error[block.first + k]
        for r, delta in zip(receivers, deltas, strict=True):
            total += delta * weights[row_of(block, r) + k]
        error[block.first + k] = total


class Product(NamedTuple):
    place: Number
    rate: Number
    value: Number
    is_bias: bool


def products(
    block: Block, receivers: Number, signal: Floats, activation: Floats, rates: Floats
) -> Iterator[Product]:
    """For each weight and bias of the receivers: its place, its rate and signal[r] * activation[s].

    A bias has a sender that is always 1.
    """
    amounts = [signal[r] for r in receivers]
    for k in each(0, block.width):
        sent = activation[block.first + k]
        for r, amount in zip(receivers, amounts, strict=True):
            rate = rates[block.at + (r - block.start) * block.rate_stride + k]
            yield Product(row_of(block, r) + k, rate, amount * sent, False)
    biases = block.biases + receivers
    yield Product(biases, rates[biases], signal[receivers], True)


def add_products(
    block: Block,
    receivers: Number,
    signal: Floats,
    activation: Floats,
    rates: Floats,
    weights: Floats,
) -> None:
    """weight[r][s] += rate[r][s] * signal[r] * activation[s]"""
    for product in products(block, receivers, signal, activation, rates):
        weights[product.place] += product.rate * product.value


def add_batch(
    block: Block, start: Number, stop: Number, deltas: Floats, activations: Floats, wed: Floats
) -> None:
    """wed[r][s] += deltas[p][r] * activations[p][s], for p from `start` to `stop`, modulo BATCH.

    The terms are added one by one in order, so it makes no difference where a batch ends.
    """
    for receivers in each(block.start, block.stop, (4, 1)):
        rows = [row_of(block, r) for r in receivers]
        for k in each(0, block.width, (16, 8, 4, 2, 1) if HAS_WIDE_REGISTERS else (8, 4, 2, 1)):
            totals = [Total(wed[row + k]) for row in rows]
            for p in one_by_one(start, stop):
                sent = activations[p & BATCH - 1, block.first + k]
                for r, total in zip(receivers, totals, strict=True):
                    total += deltas[p & BATCH - 1, r] * sent
            for row, total in zip(rows, totals, strict=True):
                wed[row + k] = total.lanes
        total = Total(wed[block.biases + receivers])
        for p in one_by_one(start, stop):
            total += deltas[p & BATCH - 1, receivers]
        wed[block.biases + receivers] = total.lanes
