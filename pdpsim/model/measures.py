"""What can be measured of a run, and plotted against time."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Axis = Literal["epoch", "cycle"]
"""What time is counted in: epochs while a network learns, cycles while it settles."""


class Measure(NamedTuple):
    name: str
    label: str
    better: Literal["lower", "higher", "neither"]


RIGHT = Measure("right", "patterns right", "higher")
TSS = Measure("tss", "tss (total error)", "lower")


class Score(NamedTuple):
    """How the weights do on one set of patterns."""

    patterns: int
    key: int
    """The same for as long as the set's patterns are."""
    values: Mapping[str, float]
    """By the measure's name, added up over the patterns."""

    @property
    def right(self) -> int:
        return int(self.values[RIGHT.name])

    @property
    def share(self) -> float:
        """Of the patterns, those that are right."""
        return self.right / self.patterns

    @property
    def tss(self) -> float:
        return self.values[TSS.name]

    def __str__(self) -> str:
        return f"{self.right:,} of {self.patterns:,}"
