"""Rows under a header: what every export is made from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Row = Sequence[str | float]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Row]
