"""Quick changes of weights, for rules that have no error to send back."""

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.lanes import Number, Total, each, vectorised, when
from pdpsim.engine.products import add_products, in_turn
from pdpsim.model.arrays import Array, Floats


@vectorised
def associate(blocks: Array, arrays: Arrays, rates: Floats, signal: Floats, sent: Floats) -> None:
    """weight[r][s] += rate[r][s] * signal[r] * sent[s]"""
    for block in in_turn(blocks):
        for r in each(block.start, block.stop):
            add_products(block, r, signal, sent, rates, arrays.weights)


@vectorised
def approach(arrays: Arrays, rates: Floats, row: int, n: int, share: float, learn: bool) -> Number:
    """For the n weights from place `row`: weight += rate * (activation[s] * share - weight).

    Gives the sum of the squares of those gaps. Without `learn`, that is all that it does.
    """
    distance = Total()
    for s in each(0, n):
        gap = arrays.activation[s] * share - arrays.weights[row + s]
        distance += gap * gap
        with when(learn):
            arrays.weights[row + s] += rates[row + s] * gap
    return distance.sum
