"""A template: the author's layout of the 1988 text screen."""

from dataclasses import dataclass
from typing import Literal

ROWS, COLUMNS = 24, 80
MAX_SIDE = 500
FIRST_ROW = 5
"""The rows above this one belonged to the prompt."""

Kind = Literal[
    "label", "variable", "floatvar", "vector", "matrix", "label_array", "look", "label_look"
]


RANGES: dict[Kind, int] = {"vector": 1, "label_array": 1, "matrix": 2}
"""How many ranges an item of each kind has."""


@dataclass(frozen=True)
class LookCell:
    row: int
    column: int
    index: tuple[int, ...]


@dataclass(frozen=True)
class Item:
    name: str
    kind: Kind
    level: int
    row: int
    column: int
    variable: str = ""
    vertical: bool = False
    digits: int = 1
    scale: float = 1.0
    ranges: tuple[tuple[int, int], ...] = ()
    """The first index and the count: one pair for a vector, two for a matrix."""
    spacing: int = 1
    look: tuple[LookCell, ...] = ()
    line: int = 0
    """Where the template file defines it."""


@dataclass(frozen=True)
class Template:
    name: str = ""
    background: tuple[str, ...] = ()
    items: tuple[Item, ...] = ()
    rows: int = ROWS
    columns: int = COLUMNS

    @property
    def is_sound(self) -> bool:
        """Whether its numbers are in the ranges that a template file allows."""
        sides, indices = [self.rows, self.columns, len(self.background)], [0]
        for item in self.items:
            sides += [item.row, item.column, abs(item.digits), item.spacing]
            sides += [side for cell in item.look for side in (cell.row, cell.column)]
            indices += [index for pair in item.ranges for index in pair]
            indices += [index for cell in item.look for index in cell.index]
            if len(item.ranges) != RANGES.get(item.kind, 0):
                return False
        return min(sides + indices) >= 0 and max(sides) <= 2 * MAX_SIDE
