"""Turns strokes drawn with a mouse into inputs that look like a model's own patterns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.groups import Group
from pdpsim.model.network import Network
from pdpsim.model.own_units import OwnUnits
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.run import Run

Stroke = Floats
"""A row for each point: how far down and how far across it is, in the picture's pixels."""
SAMPLE = 200
MOST_ZOOM = 4.0
MOST_STRETCH = 1.5
"""How much more a drawing may be enlarged one way than the other. A 1 must stay thin."""
_DOTS = 64
"""Strokes are laid on a grid at least this fine, which is averaged down to give soft edges."""


def pictured_input(network: Network) -> Group | None:
    """The first group that takes input and has a shape."""
    return next((group for group in network.groups if group.takes_input and group.shape), None)


@dataclass(frozen=True, eq=False)
class Hand:
    """How the patterns are written. Sizes are in pixels, as (down, across)."""

    units: range
    shape: tuple[int, int]
    scales: OwnUnits
    paper: float
    ink: float
    """With `paper`, in the columns' own units."""
    is_soft: bool
    """Whether a pixel can be partly inked."""
    thickness: float
    size: Floats
    centre: Floats
    """Of the ink's weight."""

    @classmethod
    def of(cls, network: Network, patterns: PatternSet) -> Self:
        """Measured on a sample of the patterns. The network must have a `pictured_input`."""
        group = pictured_input(network)
        assert group is not None and group.shape is not None
        units, shape = network.spans[group], np.array(group.shape)
        scales = OwnUnits.of(network).part(units)
        sample = patterns.inputs[:: max(1, len(patterns) // SAMPLE), units.start : units.stop]
        pictures = scales.numbers(sample).reshape(-1, *shape)
        if not pictures.size or pictures.min() == pictures.max():
            thickness = max(1.0, min(shape) / 9)
            return cls(units, group.shape, scales, 0, 1, True, thickness, 0.8 * shape, shape / 2)
        paper, ink = float(pictures.min()), float(pictures.max())
        if np.mean(pictures[:, [0, -1]][:, :, [0, -1]]) > paper + 0.75 * (ink - paper):
            paper, ink = ink, paper  # The corners are bright: dark writing on a light ground.
        inked = (pictures - paper) / (ink - paper)
        inked = inked[inked.any(axis=(1, 2))]
        is_soft = bool(np.any(np.abs(inked - 0.5) < 0.49))
        size = np.array([np.median(_extents(inked.max(axis=axis))) for axis in (2, 1)])
        centre = _centre(inked.mean(axis=0))
        return cls(units, group.shape, scales, paper, ink, is_soft, _thickness(inked), size, centre)

    def picture(self, inputs: Floats) -> Floats:
        """One pattern's inputs as shares of ink, from 0 to 1."""
        numbers = self.scales.numbers(inputs[self.units.start : self.units.stop])
        return ((numbers - self.paper) / (self.ink - self.paper)).clip(0, 1).reshape(self.shape)

    def inputs(self, picture: Floats, others: Floats) -> Floats:
        """The reverse of `picture`. Inputs that are no part of it come from `others`."""
        inputs, numbers = others.copy(), self.paper + (self.ink - self.paper) * picture.ravel()
        inputs[self.units.start : self.units.stop] = self.scales.activations(numbers)
        return inputs

    def write(self, strokes: Sequence[Stroke], *, fit: bool = True) -> Floats:
        """The strokes as a picture. `fit` gives them the size and the place of the patterns."""
        if not strokes:
            return np.zeros(self.shape)
        picture = self._inked(self._fitted(strokes) if fit else strokes)
        return picture if self.is_soft else np.asarray(picture >= 0.45, float)

    def _fitted(self, strokes: Sequence[Stroke]) -> list[Stroke]:
        points = np.concatenate(strokes)
        low, high = points.min(axis=0), points.max(axis=0)
        zoom = np.maximum(self.size - self.thickness, 1) / np.maximum(high - low, 1e-9)
        # Writing varies more in width than in height, so the height leads.
        down = min(zoom[0], zoom[1] * MOST_STRETCH, MOST_ZOOM)
        zoom = np.array([down, min(zoom[1], down * MOST_STRETCH**0.5)])
        middle = np.array(self.shape) / 2
        sized = [(stroke - (low + high) / 2) * zoom + middle for stroke in strokes]
        room = np.maximum(middle - ((high - low) * zoom + self.thickness) / 2, 0)
        shift = np.clip(self.centre - _centre(self._inked(sized)), -room, room)
        return [stroke + shift for stroke in sized]

    def _inked(self, strokes: Sequence[Stroke]) -> Floats:
        """How much of each pixel a round brush covers."""
        rows, columns = self.shape
        fine = -(-_DOTS // max(rows, columns))
        radius, reach = self.thickness * fine / 2, int(self.thickness * fine / 2) + 1
        offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
        points = np.concatenate([_evenly(stroke * fine) for stroke in strokes])[:, None]
        dots = np.floor(points).astype(int) + offsets
        is_covered = np.linalg.norm(dots + 0.5 - points, axis=2) <= radius
        is_covered &= ((dots >= 0) & (dots < (rows * fine, columns * fine))).all(axis=2)
        grid = np.zeros((rows * fine, columns * fine))
        grid[tuple(dots[is_covered].T)] = 1
        return np.asarray(grid.reshape(rows, fine, columns, fine).mean(axis=(1, 3)))


def _evenly(stroke: Stroke) -> Stroke:
    """Points along a stroke, at most 1 apart."""
    along = np.append(0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum())
    steps = np.linspace(0, along[-1], int(along[-1]) + 2)
    return np.column_stack([np.interp(steps, along, side) for side in stroke.T])


def _thickness(inked: Floats) -> float:
    """A line's area is its length times its thickness, and its outline is twice its length."""
    padded = np.pad(inked, ((0, 0), (1, 1), (1, 1)))
    outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum()
    return float(np.clip(2 * inked.sum() / outline, 1, max(1, min(inked.shape[1:]) / 4)))


def _extents(profiles: Floats) -> Floats:
    """How far the ink reaches along each row. A pale pixel at an end counts for part of one."""
    from_start = np.maximum.accumulate(profiles, axis=1)
    from_end = np.maximum.accumulate(profiles[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(np.minimum(1, np.minimum(from_start, from_end) / 0.75).sum(axis=1))


def _centre(picture: Floats) -> Floats:
    places = np.indices(picture.shape) + 0.5
    return np.asarray((places * picture).sum(axis=(1, 2)) / max(picture.sum(), 1e-9))


def response(run: Run, inputs: Floats) -> Floats:
    """The outputs for any inputs, worked out on a copy, so that training is not disturbed."""
    run = run.scratch()
    run.arrays.clock["phase"] = 0
    pattern = PatternSet.of([inputs], np.zeros((1, run.patterns.widths[1])))
    encoded = run.program.encode(run.network, pattern, run.settings)
    test = run.begin_test(encoded)
    test.config = run.program.without_chance(run.config)
    test.advance()
    return run.arrays.activation[run.network.outputs.start :]
