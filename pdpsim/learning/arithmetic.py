"""The loops over a block's weights that the rules are written in."""

import numpy as np

from pdpsim.learning.blocks import Block
from pdpsim.learning.compiler import inlined
from pdpsim.model.arrays import Floats

NET_LIMIT = 15.935773
"""The logistic clips its argument here, as the 1988 programs did."""


@inlined
def logistic(net: float) -> float:
    """1 / (1 + e^-net), to about 15 digits, in a form that vectorises where exp() does not.

    e^x is (even + odd) / (even - odd) for small x (Padé), and e^net is (e^(net/16))^16.
    """
    x = min(max(net, -NET_LIMIT), NET_LIMIT) * (1 / 16)
    xx = x * x
    even = (17297280.0 + 1995840.0 * xx) + (25200.0 + 56.0 * xx) * (xx * xx)
    odd = ((8648640.0 + 277200.0 * xx) + (1512.0 + xx) * (xx * xx)) * x
    above, below = (even + odd) ** 16, (even - odd) ** 16
    return above / (above + below)


@inlined
def row_of(block: Block, receiver: int) -> np.uint64:
    """The place of the receiver's weight from the block's first sender."""
    return np.uint64(block.at + (np.uint64(receiver) - block.start) * block.stride)


@inlined
def weighted_sums(block: Block, weights: Floats, activation: Floats, net: Floats) -> None:
    """net[r] = bias[r] + sum over s of weight[r][s] * activation[s]"""
    first, width = block.first, block.width
    for r in range(block.start, block.stop):
        row, total = row_of(block, r), weights[block.biases + r]
        for k in range(width):
            total += weights[row + k] * activation[first + k]
        net[r] = total


@inlined
def add_to_row(
    block: Block, r: int, amount: float, rates: Floats, activation: Floats, weights: Floats
) -> None:
    """weight[r][s] += rate[r][s] * amount * activation[s]; a bias has a sender that is always 1."""
    row, first, bias = row_of(block, r), block.first, block.biases + np.uint64(r)
    for k in range(block.width):
        weights[row + k] += rates[row + k] * (amount * activation[first + k])
    weights[bias] += rates[bias] * amount
