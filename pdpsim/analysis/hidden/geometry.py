"""Distances, cluster trees and principal components, of any table with a row for each item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Floats


class Join(NamedTuple):
    height: float
    """The mean distance between the items of its two branches."""
    first: tuple[int, ...]
    second: tuple[int, ...]


class Tree(NamedTuple):
    joins: list[Join]
    """Nearest first, so that the last is the top split."""

    @property
    def leaves(self) -> tuple[int, ...]:
        return self.joins[-1].first + self.joins[-1].second

    def bracketed(self, names: Sequence[str]) -> str:
        """Such as ((oak, pine), (daisy, rose))."""
        texts: dict[tuple[int, ...], str] = {(k,): name for k, name in enumerate(names)}
        for _, first, second in self.joins:
            texts[first + second] = f"({texts.pop(first)}, {texts.pop(second)})"
        return texts[self.leaves]


class Plane(NamedTuple):
    """That of the first two principal components."""

    centre: Floats
    axes: Floats
    """A column for across, and one for up."""
    shares: Floats
    """Of the variance, along each axis."""
    is_turned: bool
    """Whether its axes were turned away from the components, to match another map."""

    def place(self, values: Floats) -> Floats:
        return np.asarray((values - self.centre) @ self.axes)


def distances_between(values: Floats) -> Floats:
    from scipy.spatial.distance import pdist, squareform  # Slow to load.

    return np.asarray(squareform(pdist(values)))


def tree_of(distances: Floats) -> Tree:
    """By average linkage. The branch with the earlier item comes first, so leaves seldom move."""
    from scipy.cluster.hierarchy import linkage  # Slow to load.

    branches: list[tuple[int, ...]] = [(k,) for k in range(len(distances))]
    joins = []
    for one, other, height, _ in linkage(distances[np.triu_indices(len(distances), 1)], "average"):
        first, second = sorted([branches[int(one)], branches[int(other)]])
        joins.append(Join(float(height), first, second))
        branches.append(first + second)
    return Tree(joins)


def plane_of(values: Floats, guide: Floats | None = None) -> Plane:
    """It is turned or mirrored so that the items lie as near as they can to those of `guide`."""
    centre = values.mean(axis=0)
    centred, axes = values - centre, np.zeros((values.shape[1], 2))
    components = np.linalg.svd(centred, full_matrices=False).Vh[:2]
    axes[:, : len(components)] = components.T
    axes *= np.where(centred[0] @ axes > 0, -1, 1)  # A component's sign is arbitrary.
    turn = np.eye(2)
    if guide is not None and guide.any() and len(components) == 2:
        left, _, right = np.linalg.svd((centred @ axes).T @ guide)  # Orthogonal Procrustes.
        turn = left @ right
    axes = axes @ turn
    shares = np.sum((centred @ axes) ** 2, axis=0) / max(np.sum(centred**2), 1e-300)
    return Plane(centre, axes, shares, bool(abs(turn[0, 1]) > 1e-9))
