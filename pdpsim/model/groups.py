"""Groups: named stretches of a network's units that have one job."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from pdpsim.model.activations import LOGISTIC


@dataclass(frozen=True)
class Group:
    name: str
    size: int
    activation: str | None = LOGISTIC.name
    """A name in `ACTIVATIONS`; None for units that only hold what they are given."""
    takes_input: bool = False
    """Whether a pattern has a value for each of its units."""
    is_output: bool = False
    copies: str = ""
    """For a context: the group whose activations it takes before each pattern."""
    shape: tuple[int, int] | None = None
    """Rows and columns, if its units form a picture."""
    column_shapes: tuple[tuple[str, tuple[int, int]], ...] = ()
    """The same for columns of classes that are only a part of it, by their titles."""

    def resized(self, size: int) -> Self:
        """With more or fewer units it no longer fills its picture, and so loses its shape."""
        return self if size == self.size else replace(self, size=size, shape=None)

    @property
    def shape_fits(self) -> bool:
        """Whether a picture, if it has one, has a pixel for each unit."""
        rows, columns = self.shape or (1, self.size)
        return rows > 0 and rows * columns == self.size

    @property
    def receives(self) -> bool:
        """Whether connections can lead to it."""
        return self.activation is not None

    @property
    def is_hidden(self) -> bool:
        return self.receives and not (self.takes_input or self.is_output)

    @property
    def prefix(self) -> str:
        """What its units are called until they are given names: in1, h1, out1."""
        if self.takes_input:
            return "u" if self.receives else "in"
        return "out" if self.is_output else "c" if self.copies else "h"


def layers(sizes: Sequence[int]) -> tuple[Group, ...]:
    """input, hidden and output; or hidden1, hidden2 and so on if there are several."""
    n_inputs, *middle, n_outputs = map(int, sizes)
    names = _numbered("hidden", len(middle))
    return (
        Group("input", n_inputs, None, takes_input=True),
        *map(Group, names, middle),
        Group("output", n_outputs, is_output=True),
    )


def pools(sizes: Sequence[int]) -> tuple[Group, ...]:
    """Groups whose units both take input and receive connections."""
    names = _numbered("pool", len(sizes))
    return tuple(
        Group(n, int(size), takes_input=True) for n, size in zip(names, sizes, strict=True)
    )


def _numbered(stem: str, number: int) -> list[str]:
    return [stem] if number == 1 else [f"{stem}{k + 1}" for k in range(number)]


def free_name(stem: str, taken: Collection[str]) -> str:
    """The stem itself if no name starts with it, and else the stem with a number."""
    if not any(name.startswith(stem) for name in taken):
        return stem
    return next(f"{stem}{k}" for k in count(2) if f"{stem}{k}" not in taken)


def are_in_order(groups: Sequence[Group]) -> bool:
    """Whether those that take input come first, those that only hold values before any that
    receive, and outputs last; and whether each context fits the group that it copies."""
    ranks = [(not group.takes_input, group.is_output) for group in groups]
    receiving = [group.receives for group in groups]
    outputs_fit = all(g.receives and not g.takes_input for g in groups if g.is_output)
    sizes = {group.name: group.size for group in groups if group.receives}
    contexts_fit = all(
        sizes.get(g.copies) == g.size if not (g.receives or g.takes_input) else not g.copies
        for g in groups
    )
    return (
        ranks == sorted(ranks) and receiving == sorted(receiving) and outputs_fit and contexts_fit
    )
