"""A chart's axes: their ranges, where a value falls on them, and their ticks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np
from pyqtgraph import AxisItem

from pdpsim.figures.figure import round_up
from pdpsim.figures.theme import LIGHT, Theme
from pdpsim.model.arrays import Array, Bools, Floats

Range = tuple[float, float]
ITEM_PITCH = 0.85
"""In ems: how close together the names in a list of items can stand."""
_FARTHEST = 2000
"""In lengths of the axis. Qt draws wrongly, or slowly, to points that are much farther off."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Whether only whole numbers get ticks."""
    names: Mapping[float, str] = field(default_factory=dict)
    """Ticks of one's own."""
    lists_items: bool = False
    """Whether those name items in a row. They get no grid, and stand upright if short of room."""
    colours: Mapping[float, int] = field(default_factory=dict)
    """For some of those names, an index into the theme's series."""

    def range_for(self, arrays: list[Array], *, rounded: bool, margin: float = 0) -> Range:
        """Its own ends where it has them, and elsewhere room for these values."""
        values = np.concatenate([np.zeros(0), *arrays])
        values = values[np.isfinite(values) & ((values > 0) | (not self.log))]
        values = values if len(values) else np.array([1.0 if self.log else 0.0])
        low, high = float(values.min()), float(values.max())
        if self.log:
            high = 10.0 ** math.ceil(math.log10(high))
            low = max(10.0 ** math.floor(math.log10(low)), high * 1e-12)
        elif margin:
            low, high = low - margin * (high - low), high + margin * (high - low)
        elif rounded and high > 1e-300:
            step = round_up(high / 10)
            high = math.ceil(high / step) * step
        low = low if self.low is None else self.low
        high = high if self.high is None else self.high
        if high - low > 1e-9 * abs(high) and high - low > 1e-300:
            return low, high
        return (low, low * 10) if self.log else (low, low + max(1.0, abs(low)))


@dataclass(frozen=True)
class Scale:
    """An axis that has been given its range and its pixels."""

    axis: Axis
    low: float
    high: float
    start: float = 0.0
    end: float = 1.0

    def _warp(self, values: Array | float) -> Floats:
        values = np.asarray(values, np.float64)
        return np.log10(np.maximum(values, 1e-300)) if self.axis.log else values

    def pixels(self, values: Array | float) -> Floats:
        low, high = self._warp(self.low), self._warp(self.high)
        share = np.clip((self._warp(values) - low) / (high - low), -_FARTHEST, _FARTHEST)
        return self.start + share * (self.end - self.start)

    def value(self, pixel: float) -> float:
        low, high = self._warp(self.low), self._warp(self.high)
        warped = float(low + (pixel - self.start) / (self.end - self.start) * (high - low))
        return 10**warped if self.axis.log else warped

    def shows(self, values: Array | float) -> Bools:
        slack = 1e-9 * (self.low if self.axis.log else self.high - self.low)
        values = np.asarray(values)
        return np.asarray((values >= self.low - slack) & (values <= self.high + slack))

    def ticks(self, theme: Theme, *, upright: bool) -> dict[float, str]:
        """Values and their labels, without those that would run into one another."""
        length = round(abs(self.end - self.start) * LIGHT.em / theme.em)
        wanted = self.axis.names or {
            value: written(value, 10)
            for value in _round_values(self.low, self.high, max(length, 1), self.axis.log)
            if value % 1 == 0 or not self.axis.whole
        }
        values = np.array(list(wanted), float)
        taken: list[Range] = []
        ticks = {}
        for value, at, is_shown in zip(
            wanted, self.pixels(values).tolist(), self.shows(values), strict=True
        ):
            pitch = (ITEM_PITCH if self.axis.lists_items else 1.1) * theme.em
            size = pitch if upright else theme.width_of(wanted[value], 0.88) + theme.em / 2
            if is_shown and all(abs(at - other) >= (size + room) / 2 for other, room in taken):
                taken.append((at, size))
                ticks[value] = wanted[value]
        return ticks


def written(value: float, figures: int = 6) -> str:
    text = f"{value:,.{figures}g}" if value % 1 or abs(value) >= 1e10 else f"{int(value):,}"
    return text.replace("-", "−")


@cache
def _ruler() -> AxisItem:
    """It is never shown or changed, so any thread may ask it for ticks."""
    return AxisItem("bottom")


@lru_cache(maxsize=256)
def _round_values(low: float, high: float, length: int, log: bool) -> list[float]:
    """Where pyqtgraph would put ticks, with the roundest first."""
    if log and high > 5 * low:
        ends = math.log10(low), math.log10(high)
        powers = [power for power in _round_values(*ends, length, False) if power % 1 == 0]
        if len(powers) < 3:
            levels = _ruler().logTickValues(*ends, length, [(1, powers)])
            powers = [power for _, level in levels for power in level]
        return [float(f"{10**power:.1g}") for power in powers]
    slack = 1e-9 * (high - low)
    if not (levels := _ruler().tickValues(low - slack, high + slack, length)):
        return [low]  # The ends are too close to tell apart.
    step, values = levels[0]
    return [float(f"{round(value / step) * step:.12g}") for value in values]
