"""The annealing schedule. It is a setting, so that undo, projects and experiments all keep it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.parameters import Parameter, Value
from pdpsim.model.values import exact, to_integer, to_number


class Schedule(NamedTuple):
    """Milestones, the first at cycle 0. The temperature goes straight from each to the next."""

    cycles: Floats
    temperatures: Floats

    @classmethod
    def parse(cls, text: str) -> Self:
        """From a starting temperature, then a cycle and a temperature for each milestone."""
        words = text.split()
        if len(words) % 2 == 0:
            raise PdpError(
                "expected a starting temperature, then a cycle and a temperature for each "
                "milestone, such as: 2 20 0.05"
            )
        cycles = [0]
        for word in words[1::2]:
            cycles.append(to_integer(word, "a milestone's cycle", cycles[-1] + 1))
        temperatures = [to_number(word, "a temperature") for word in words[::2]]
        if min(temperatures) < 0:
            raise PdpError(f"expected a temperature of 0 or more, found {min(temperatures):g}")
        return cls(np.array(cycles, float), np.array(temperatures))

    def __str__(self) -> str:
        return _spelled([*zip(self.cycles, self.temperatures, strict=True)])

    def with_milestone(self, cycle: int, temperature: float | None) -> str:
        """The text of a schedule with this milestone added or changed or, for None, removed."""
        points = dict(zip(self.cycles.tolist(), self.temperatures.tolist(), strict=True))
        if temperature is not None:
            points[cycle] = temperature
        elif not cycle:
            raise PdpError("the starting temperature has to stay")
        elif points.pop(cycle, None) is None:
            raise PdpError(f"there is no milestone at cycle {cycle:,}")
        return _spelled(sorted(points.items()))

    def stretched(self, last: int) -> str:
        """The text of a schedule of the same shape that ends at this cycle."""
        if len(self.cycles) < 2:
            raise PdpError("there is no cooling to stretch: first type get annealing 2 20 0.05 end")
        cycles = np.maximum(1, np.round(self.cycles[1:] * last / self.cycles[-1]))
        points = dict(zip(cycles, self.temperatures[1:], strict=True))
        return _spelled([(0, self.temperatures[0]), *points.items()])


def _spelled(points: Sequence[tuple[float, float]]) -> str:
    return " ".join([exact(number) for point in points for number in point][1:])


class _ScheduleParameter(Parameter):
    def parse(self, value: Value) -> Value:
        return str(Schedule.parse(str(value)))

    @property
    def allowed(self) -> str:
        return 'temperatures of 0 or more at rising cycles, such as "2 20 0.05"'


ANNEALING = _ScheduleParameter(
    "annealing",
    "Annealing schedule",
    "The starting temperature, then a cycle and a temperature for each milestone.",
    "0",
    shown="never",
    classic=False,
)
