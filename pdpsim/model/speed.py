"""How fast training is shown. It never changes the result."""

from typing import Literal, NamedTuple


class Speed(NamedTuple):
    rate: float
    """A second. 0 means flat out."""
    unit: Literal["pattern", "epoch"] = "epoch"
    """In a network that settles, these are updates and cycles."""

    def patterns_a_second(self, epoch_length: int) -> float:
        return self.rate * (max(1, epoch_length) if self.unit == "epoch" else 1)


FLAT_OUT = Speed(0)
