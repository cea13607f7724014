"""Patterns as points in a plane: that of two inputs, or that of two hidden units."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden.study import HiddenUnits
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.programs.base.program import Encoded
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import evaluating

GRID = 96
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
    ground: Floats | None = None
    """The output's activation over the whole plane, in rows from the top."""


def _limits(points: Floats, off: float) -> Floats:
    low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
    is_usual = (low >= off) & (high <= 1) | (low >= high)
    low = np.where(is_usual, np.minimum(low, off), low)
    high = np.where(is_usual, np.maximum(high, 1), high)
    return np.array([low - MARGIN * (high - low), high + MARGIN * (high - low)])


def _lines(run: Run, axes: tuple[int, int]) -> list[Line]:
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
    lines = _lines(run, axes) if across != up else []
    return Plane(run, axes, points, unit, targets, _limits(points, run.program.off), lines)


def finding_regions(run: Run, output: int = 0) -> Steps[Plane]:
    """The engine's own answer to a grid of inputs."""
    network = run.network
    if network.n_inputs != 2 or not network.n_outputs:
        raise PdpError("decision regions need an output and exactly two inputs")
    if run.has_memory:
        raise PdpError("a network that remembers earlier patterns has no fixed decision regions")
    run, points = run.copy(), run.encoded.inputs
    limits = _limits(points, run.program.off)
    xs, ys = (limits[0] + np.outer((np.arange(GRID) + 0.5) / GRID, limits[1] - limits[0])).T
    grid = np.stack(np.meshgrid(xs, ys[::-1]), axis=-1).reshape(-1, 2)
    probe = replace(
        run,
        encoded=Encoded(grid, np.zeros((len(grid), network.n_outputs))),
        arrays=run.arrays._replace(pattern_error=np.zeros(len(grid))),
    )
    results = yield from evaluating(probe, np.arange(len(grid)), every_unit=False)
    ground, targets = (
        results.outputs[:, output].reshape(GRID, GRID),
        run.without_dont_cares(run.encoded.targets[:, output]),
    )
    unit = network.outputs[output]
    return Plane(run, (0, 1), points, unit, targets, limits, _lines(run, (0, 1)), ground)
