"""Decision regions: what a network with two inputs answers over their whole plane."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden.planes import MARGIN, Line, limits_of, lines_of
from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.own_units import OwnUnits
from pdpsim.programs.base.program import Encoded
from pdpsim.programs.base.run import Run
from pdpsim.simulation.snapshot import QUICK_WORK

FINEST_GRID, COARSEST_GRID = 96, 8
MOST_POINTS, FEW_POINTS = 1000, 32


class Kind(NamedTuple):
    """A class of points."""

    name: str
    targets: Floats
    """Those that a new point of it gets, as the pattern table would show them."""


class Regions(NamedTuple):
    """Points, limits and lines are in the input columns' own units."""

    run: Run
    output: int | None
    """The unit that is shown; None if the outputs choose among classes, and all are."""
    kinds: list[Kind]
    """For one output, its low end and its high end."""
    limits: Floats
    """The lowest x and y, then the highest."""
    lines: list[Line]
    ground: Floats
    """In rows from the top, and for each class, the support for it: from 0 to 1."""
    rows: Ints
    """The patterns that are shown: all, or an even sample of a large set."""
    points: Floats
    wanted: Floats
    """For each point and each class, its target: from 0 to 1, or NaN."""
    right: Bools


def has_regions(run: Run) -> bool:
    network = run.network
    is_plane = network.n_inputs == 2 and network.n_outputs > 0
    return is_plane and run.program.takes_targets and not run.has_memory


def chooses_a_class(run: Run) -> bool:
    """Several outputs with no patterns yet are taken for classes."""
    is_choice = [span for span, _ in run.judge.choices] == [slice(0, run.network.n_outputs)]
    return run.network.n_outputs > 1 and (is_choice or not len(run.patterns))


def regions_of(run: Run, output: int = 0, keeping: Floats | None = None) -> Regions:
    """The engine's own answer to a grid of inputs. A large network gets a coarser grid, so that
    this fits between two frames. The limits in `keeping` stay if all the points are within them.
    """
    network = run.network
    if network.n_inputs != 2 or not (network.n_outputs and run.program.takes_targets):
        raise PdpError("decision regions need an output with targets, and exactly two inputs")
    if run.has_memory:
        raise PdpError("a network that remembers earlier patterns has no fixed decision regions")
    run, own = run.copy(), OwnUnits.of(network).part(range(2))
    affordable = QUICK_WORK // run.work_per_pattern
    count = len(run.patterns)
    shown = min(count, MOST_POINTS, max(affordable, FEW_POINTS))
    # Not every nth pattern, which would all be of one class if the classes take turns.
    rows = np.sort(np.random.default_rng(0).choice(count, shown, replace=False))
    everywhere, limits = own.numbers(run.encoded.inputs), keeping
    if limits is None or not ((everywhere >= limits[0]) & (everywhere <= limits[1])).all():
        limits = own.numbers(_limits(run))
    side = max(COARSEST_GRID, min(FINEST_GRID, math.isqrt(affordable)))
    answers = _answers(run, own.activations(limits), side)
    targets = run.encoded.without_dont_cares(run.encoded.targets[rows])
    right = run.evaluate(rows).right if count else np.zeros(0, bool)
    unit = None if chooses_a_class(run) else network.outputs[output]
    ground, wanted = (_support(run, unit, values) for values in (answers, targets))
    lines = [_in_own_units(line, own) for line in lines_of(run, (0, 1))]
    ground, points = ground.reshape(side, side, -1), everywhere[rows]
    return Regions(run, unit, _kinds(run, unit), limits, lines, ground, rows, points, wanted, right)


def _limits(run: Run) -> Floats:
    """Points that spread both ways from 0, and an empty plane, get the square from -1 to 1."""
    points = run.encoded.inputs
    is_signed = not len(points) or (points.min() < 0 and np.abs(points).max() < 1.1)
    is_tight = len(points) > FEW_POINTS or (is_signed and not run.program.has_two_states)
    return limits_of(
        np.zeros((1, 2)) if is_signed else points,
        -1 if is_signed else run.program.off,
        MARGIN / 4 if is_tight else MARGIN,
    )


def _answers(run: Run, limits: Floats, side: int) -> Floats:
    xs, ys = (limits[0] + np.outer((np.arange(side) + 0.5) / side, limits[1] - limits[0])).T
    grid = np.stack(np.meshgrid(xs, ys[::-1]), axis=-1).reshape(-1, 2)
    probe = replace(
        run,
        encoded=Encoded(grid, np.zeros((len(grid), run.network.n_outputs))),
        arrays=run.arrays._replace(pattern_error=np.zeros(len(grid))),
    )
    return probe.evaluate(np.arange(len(grid))).outputs


def _ends(run: Run, unit: int) -> tuple[float, float]:
    """The activations that stand for an output's two classes, or its lowest and highest target."""
    k, judge = unit - run.network.outputs.start, run.judge
    if len(run.patterns) and not judge.by_side[k]:
        targets = run.encoded.without_dont_cares(run.encoded.targets[:, k])
        low, high = np.fmin.reduce(targets), np.fmax.reduce(targets)
        if low < high:
            return float(low), float(high)
    return 2 * float(judge.middle[k] if len(run.patterns) else run.middle_of(unit)) - 1, 1.0


def _support(run: Run, unit: int | None, values: Floats) -> Floats:
    low, high = _ends(run, run.network.outputs.start if unit is None else unit)
    if unit is None:
        return (values - low) / (high - low)
    share = (values[:, unit - run.network.outputs.start] - low) / (high - low)
    return np.column_stack([1 - share, share])


def _kinds(run: Run, unit: int | None) -> list[Kind]:
    network, judge = run.network, run.judge
    own = OwnUnits.of(network).part(network.outputs)
    low, high = _ends(run, network.outputs.start if unit is None else unit)
    if unit is None:
        names, rows = judge.classes or network.output_labels, np.eye(network.n_outputs)
        return [Kind(name, np.where(row, high, low)) for name, row in zip(names, rows, strict=True)]
    ends = [own.numbers(np.full(network.n_outputs, end)) for end in (low, high)]
    numbers = [f"{network.labels[unit]} {end[unit - network.outputs.start]:.4g}" for end in ends]
    return list(map(Kind, judge.sides or numbers, ends))


def _in_own_units(line: Line, own: OwnUnits) -> Line:
    slopes = np.array([line.across, line.up]) / own.unit
    return Line(line.unit, slopes[0], slopes[1], line.offset - float(slopes @ own.origin))
