"""Long jobs.

Whatever may take long is a generator that does a few milliseconds of work between yields, so that
a caller can show progress, slip in an edit, or stop.
"""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Tick(NamedTuple):
    """What a long job says between two pieces of work."""

    trained: int = 0
    """How many patterns that piece trained on."""
    wait: bool = False
    """Whether `single` asks for a pause here."""


Steps = Generator[Tick, None, T]


def finish(steps: Steps[T]) -> T:
    """Run a long job to its end."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result
