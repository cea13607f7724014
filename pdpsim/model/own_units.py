"""Activations as numbers in the units of the columns that they came from, and back."""

from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.network import Network

_DIGITS = 12


class OwnUnits(NamedTuple):
    """An origin and a unit for each of a network's units: 0 and 1 where there is no scale."""

    origin: Floats
    unit: Floats

    @classmethod
    def of(cls, network: Network) -> Self:
        origin, unit = np.zeros(network.n_units), np.ones(network.n_units)
        if encoding := network.encoding:
            for at, columns in (0, encoding.inputs), (network.outputs.start, encoding.targets):
                for column in columns:
                    if not column.classes:
                        origin[at], unit[at] = column.origin, column.unit
                    at += column.width
        return cls(origin, unit)

    @property
    def is_scaled(self) -> Bools:
        return np.asarray((self.origin != 0) | (self.unit != 1))

    def part(self, units: range) -> Self:
        return type(self)(*(values[units.start : units.stop] for values in self))

    def numbers(self, activations: Floats) -> Floats:
        return self.origin + self.unit * activations

    def activations(self, numbers: Floats) -> Floats:
        return (numbers - self.origin) / self.unit

    def number(self, unit: int, activation: float) -> float:
        """Without the rounding error of scaling there and back, so that 5.1 is 5.1 again."""
        origin, size = float(self.origin[unit]), float(self.unit[unit])
        if (origin, size) == (0, 1):
            return activation
        places = _DIGITS - int(np.log10(max(abs(origin), abs(size))))
        return round(origin + size * activation, places) + 0.0
