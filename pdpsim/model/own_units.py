"""Activations as numbers in the units of the columns that they came from, and back."""

from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.encoding import scaled_back, scales_of
from pdpsim.model.network import Network


class OwnUnits(NamedTuple):
    """An origin and a unit for each of a network's units: 0 and 1 where there is no scale."""

    origin: Floats
    unit: Floats

    @classmethod
    def of(cls, network: Network) -> Self:
        origin, unit = np.zeros(network.n_units), np.ones(network.n_units)
        if encoding := network.encoding:
            inputs, outputs = slice(network.n_inputs), slice(network.outputs.start, None)
            origin[inputs], unit[inputs] = scales_of(encoding.inputs)
            origin[outputs], unit[outputs] = scales_of(encoding.targets)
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
        if (self.origin[unit], self.unit[unit]) == (0, 1):
            return activation
        return float(scaled_back(self.origin[unit], self.unit[unit], np.array(activation)))
