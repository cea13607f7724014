"""Two classes of points in the square from -1 to 1, scattered by chance."""

import numpy as np

from pdpsim.model.arrays import Bools, Floats


def blobs(is_on: Bools, random: np.random.Generator) -> Floats:
    centres = np.where(is_on, 0.42, -0.42)[:, None]
    return np.asarray(centres + random.normal(0, 0.2, (len(is_on), 2)))


def circle(is_on: Bools, random: np.random.Generator) -> Floats:
    # The square root spreads the points evenly over the disc and the ring.
    spread = np.sqrt(random.random(len(is_on)))
    radius = np.where(is_on, 0.48 * spread, 0.68 + 0.3 * spread)
    return _polar(radius, random.uniform(0, 2 * np.pi, len(is_on)))


def spiral(is_on: Bools, random: np.random.Generator) -> Floats:
    """Each arm makes one turn and a quarter."""
    along = np.linspace(0, 1, len(is_on)) ** 0.75
    points = _polar(0.1 + 0.85 * along, 2.5 * np.pi * along + np.pi * is_on)
    return np.asarray(points + random.normal(0, 0.025, points.shape))


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
