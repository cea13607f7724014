"""How a table's columns became a network's inputs and outputs. It travels with the network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EncodedColumn:
    title: str
    classes: tuple[str, ...] = ()
    """It has a unit for each of these. With none, it has one unit for its number."""
    origin: float = 0.0
    unit: float = 1.0
    """A number's activation is (number - origin) / unit."""

    @property
    def width(self) -> int:
        return len(self.classes) or 1


@dataclass(frozen=True)
class Encoding:
    inputs: tuple[EncodedColumn, ...]
    targets: tuple[EncodedColumn, ...]
