"""Patterns as points in the plane of two hidden units, and the lines that units draw."""

from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden.study import HiddenUnits
from pdpsim.model.arrays import Floats
from pdpsim.programs.base.run import Run

MARGIN = 0.2


class Line(NamedTuple):
    """Where a unit is halfway on: across × x + up × y + offset = 0. It is on where that is more."""

    unit: int
    across: float
    up: float
    offset: float


class Plane(NamedTuple):
    run: Run
    axes: tuple[int, int]
    """The units along and up."""
    points: Floats
    """x and y for each pattern."""
    output: int
    """The unit whose targets sort the points."""
    targets: Floats
    limits: Floats
    """The lowest x and y, then the highest."""
    lines: list[Line]


def limits_of(points: Floats, off: float, margin: float = MARGIN) -> Floats:
    low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
    is_usual = (low >= off) & (high <= 1) | (low >= high)
    low = np.where(is_usual, np.minimum(low, off), low)
    high = np.where(is_usual, np.maximum(high, 1), high)
    return np.array([low - margin * (high - low), high + margin * (high - low)])


def lines_of(run: Run, axes: tuple[int, int]) -> list[Line]:
    """Only a unit that hears from these two units alone has a straight boundary."""
    network, lines = run.network, list[Line]()
    for unit in network.receivers:
        senders = network.senders(unit)
        if len(senders) <= 2 and set(senders) <= set(axes) and (f := run.activation_of(unit)):
            level = 0.0 if f.is_bounded else f.middle
            places = (network.place(unit, sender) for sender in (*axes, None))
            across, up, bias = (0.0 if p is None else float(run.weights[p]) for p in places)
            if across or up:
                lines.append(Line(unit, across, up, bias - level))
    return lines


def hidden_space(study: HiddenUnits, across: int = 0, up: int = 1, output: int = 0) -> Plane:
    """Units are counted within their kind. A lone hidden unit is drawn against the output."""
    run, network = study.run, study.run.network
    unit = network.outputs[output]
    axes = network.hidden[across], network.hidden[up] if network.n_hidden > 1 else unit
    points, targets = study.results.activations[:, axes], study.results.targets[:, output]
    lines = lines_of(run, axes) if across != up else []
    return Plane(run, axes, points, unit, targets, limits_of(points, run.program.off), lines)
