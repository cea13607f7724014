"""Activation functions in a kernel: the NumPy functions that they may use, in lanes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from pdpsim.engine.blocks import FLAG, Block
from pdpsim.engine.lanes import NUMPY, Lanes, Number, intrinsic, vectorised, when, where
from pdpsim.model.activations import ACTIVATIONS, NET_LIMIT, Activation, logistic

_PADE = [c / 16**k for k, c in enumerate([17297280, 8648640, 1995840, 277200, 25200, 1512, 56, 1])]


def _exp_as_ratio(x: Number, limit: float) -> tuple[Number, Number]:
    """e^x as above / below, in a form that vectorises where exp() does not. x is clipped.

    e^(x/16) is (even + odd) / (even - odd), from the even and odd terms of Padé's polynomial.
    That is right to about 15 digits for x within ±16, and to 8 within ±40.
    """
    x = where(x > limit, limit, x)
    x = where(x < -limit, -limit, x)
    xx = x * x
    even, odd_over_x = (
        (a + b * xx) + (c + d * xx) * (xx * xx) for a, b, c, d in (_PADE[0::2], _PADE[1::2])
    )
    above, below = even + odd_over_x * x, even + odd_over_x * (x * -1.0)
    for _ in range(4):
        above, below = above * above, below * below
    return above, below


@logistic.register
def _logistic(net: Lanes) -> Number:
    above, below = _exp_as_ratio(net, NET_LIMIT)
    return above / (above + below)


def _tanh(net: Lanes) -> Number:
    above, below = _exp_as_ratio(net + net, 40.0)
    return (above - below) / (above + below)


NUMPY[np.where] = where
NUMPY[np.maximum] = lambda a, b: where(a > b, a, b)
NUMPY[np.minimum] = lambda a, b: where(a < b, a, b)
NUMPY[np.tanh] = _tanh
NUMPY[np.abs] = partial(intrinsic, "fabs")
NUMPY.update({f: partial(intrinsic, f.__name__) for f in (np.exp, np.log, np.sqrt)})


def compiled(f: Callable[[Any], Any]) -> Callable[[float], float]:
    """An activation function's `f`, for a kernel to call on one number."""

    @vectorised
    def apply(net: float) -> Number:
        return f(net)

    return apply


def functions_of(block: Block) -> Iterator[Activation]:
    """The block's activation function, as a loop with a turn for each that it could have."""
    flags = {name: flag for name, flag in vars(block).items() if name.startswith(FLAG)}
    for name, flag in flags.items():
        function = ACTIVATIONS[name.removeprefix(FLAG)]
        if len(flags) == 1:
            yield function
        else:
            with when(flag != 0):
                yield function
