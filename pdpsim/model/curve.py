"""A learning curve whose size is bounded however long the run."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pdpsim.model.arrays import Floats, Ints

MAX_POINTS = 32_768


@dataclass(frozen=True, eq=False)
class Curve:
    """The tss of every epoch; past MAX_POINTS, the lowest and highest of every `stride` epochs."""

    start: int = 0
    """The epoch before the first."""
    length: int = 0
    stride: int = 1
    low: Floats = field(default_factory=lambda: np.zeros(0))
    high: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def epochs(self) -> Ints:
        """The last epoch of each point."""
        ends = np.arange(1, len(self.low) + 1) * self.stride
        return self.start + np.minimum(ends, self.length)

    def extended(self, values: Floats) -> Self:
        if not len(values):
            return self
        curve, length = self, self.length + len(values)
        while length > MAX_POINTS * curve.stride:
            low, high = _extremes(curve.low, curve.high, np.arange(0, len(curve.low), 2))
            curve = replace(curve, stride=2 * curve.stride, low=low, high=high)
        if curve.stride == 1:
            joined = np.concatenate([curve.low, values])
            return replace(curve, length=length, low=joined, high=joined)
        # A last point that is not full takes in the first of the new values.
        full, part = divmod(curve.length, curve.stride)
        cuts = np.arange(-part, len(values), curve.stride).clip(0)
        low, high = _extremes(values, values, cuts)
        if part:
            low[0], high[0] = min(low[0], curve.low[-1]), max(high[0], curve.high[-1])
        low, high = np.append(curve.low[:full], low), np.append(curve.high[:full], high)
        return replace(curve, length=length, low=low, high=high)

    def since(self, epoch: int) -> Self:
        """Without the points that end by this epoch."""
        points = min(len(self.low), max(0, -((self.start - epoch) // self.stride)))
        skipped = min(self.length, points * self.stride)
        low, high = self.low[points:], self.high[points:]
        return type(self)(self.start + skipped, self.length - skipped, self.stride, low, high)

    def until(self, epoch: int) -> Self:
        if epoch <= self.start:
            return type(self)(start=epoch)
        length = min(self.length, epoch - self.start)
        points = -(-length // self.stride)
        return replace(self, length=length, low=self.low[:points], high=self.high[:points])


def _extremes(low: Floats, high: Floats, cuts: Ints) -> tuple[Floats, Floats]:
    return np.minimum.reduceat(low, cuts), np.maximum.reduceat(high, cuts)
