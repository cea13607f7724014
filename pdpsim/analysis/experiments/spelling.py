"""Numbers as a report spells them."""

import math
from collections.abc import Callable

from pdpsim.analysis.experiments.summary import Estimate
from pdpsim.model.values import readable

UNKNOWN = "–"


def amount(value: float) -> str:
    """Three figures, or all those before the point."""
    return UNKNOWN if math.isnan(value) else readable(value, 3, tiny="≈0")


def percent(value: float) -> str:
    """Only all and none are shown as 100% and 0%."""
    if math.isnan(value):
        return UNKNOWN
    if value in (0, 1) or 0.01 <= value <= 0.99:
        return f"{value:.0%}"
    return f"{min(max(value, 0.001), 0.999):.1%}"


def ranged(estimate: Estimate, spell: Callable[[float], str] = amount) -> str:
    """The value, then its interval in brackets."""
    value, low, high = map(spell, estimate)
    if low == high or math.isnan(estimate.value):
        return value
    return f"{value} ({low.removesuffix('%')}–{high.removesuffix('%')})"


def rate(estimate: Estimate) -> str:
    return ranged(estimate, percent)
