"""Activation functions. The kernels, Arithmetic and Diagnosis all take them from here.

A function is written once, in NumPy's words. The engine compiles it, so it may use arithmetic,
comparisons, `logistic`, and NumPy's where, maximum, minimum, abs, exp, log, sqrt and tanh.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce, singledispatch
from typing import Any

import numpy as np

NET_LIMIT = 15.935773
"""The logistic clips its argument here, as the 1988 programs did."""


@singledispatch  # The engine adds a quicker way to the same numbers.
def logistic(net: Any) -> Any:
    return 1 / (1 + np.exp(-np.clip(net, -NET_LIMIT, NET_LIMIT)))


@dataclass(frozen=True)
class Activation:
    name: str
    formula: str
    f: Callable[[Any], Any]
    """The activation for a net input."""
    low: float = -math.inf
    high: float = math.inf
    slope_formula: str = ""
    slope_factors: Callable[[Any], tuple[Any, ...]] | None = None
    """The factors of the slope of f, given the activation. Backprop needs them."""
    is_two_valued: bool = False
    """Whether a unit is only ever at `low` or at `high`."""
    net_limit: float = math.inf
    """A net input beyond this counts as this."""
    is_normalised: bool = False
    """Whether each unit's f is then divided by the sum of f over its group."""
    suits_entropy: bool = False
    """Whether cross-entropy cancels its slope, so that an output's delta is just its error."""

    def slope(self, activation: Any) -> Any:
        assert self.slope_factors, f"{self.name} has no slope"
        return reduce(operator.mul, self.slope_factors(activation))

    @property
    def is_bounded(self) -> bool:
        """Whether it goes from off to on as the net input passes 0, and no further."""
        return math.isfinite(self.high - self.low) and not self.is_normalised

    @property
    def is_linear(self) -> bool:
        return self is LINEAR

    @property
    def rest(self) -> float:
        """The activation for a net input of 0."""
        return float(self.f(0.0))

    @property
    def middle(self) -> float:
        """Above this, a unit counts as on."""
        return (self.low + self.high) / 2 if self.is_bounded else 0.5


# fmt: off
LOGISTIC = Activation(
    "logistic", "logistic(net input) = 1 / (1 + e^−net input)", logistic, 0, 1,
    "activation × (1 − activation)", lambda a: (a, 1 - a), net_limit=NET_LIMIT, suits_entropy=True,
)
TANH = Activation(
    "tanh", "tanh(net input)", np.tanh, -1, 1,
    "(1 − activation) × (1 + activation)", lambda a: (1 - a, 1 + a), suits_entropy=True,
)
RELU = Activation(
    "relu", "the net input if it is above 0, else 0", lambda net: np.maximum(net, 0.0), 0, math.inf,
    "(1 if the unit is on, else 0)", lambda a: (np.where(a > 0, 1.0, 0.0),),
)
SOFTMAX = Activation(
    "softmax", "e^net input / the sum of that over its group", np.exp, 0, 1,
    "activation", lambda a: (a,), is_normalised=True, suits_entropy=True,
)
LINEAR = Activation(
    "linear", "net input", lambda net: net, slope_formula="1", slope_factors=lambda a: (1.0,)
)
THRESHOLD = Activation(
    "threshold", "1 if the net input is above 0, else 0",
    lambda net: np.where(net > 0, 1.0, 0.0), 0, 1, is_two_valued=True,
)
SIGN = Activation(
    "sign", "+1 if the net input is 0 or more, else −1",
    lambda net: np.where(net >= 0, 1.0, -1.0), -1, 1, is_two_valued=True,
)
# fmt: on

ACTIVATIONS = {function.name: function for function in (LOGISTIC, TANH, RELU, LINEAR, SOFTMAX)}
"""Those that a group can be given. Each has a slope."""
