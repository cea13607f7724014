"""The learning curves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from pdpsim.analysis import curves
from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.figure import round_up
from pdpsim.figures.scales import written
from pdpsim.figures.theme import LIGHT
from pdpsim.model.curve import Curve
from pdpsim.model.measures import Score
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.simulation.changes import traits_of
from pdpsim.simulation.snapshot import Snapshot
from pdpsim.simulation.timeline import EarlierRun, Sample, differing

MOST_NAMED, MOST_DRAWN = 6, 64
MOST_DOTTED = 12
"""A curve of so few tests shows each as a dot."""
FEWEST_FOR_PER_CENT = 20
LONGEST_LABEL = 36


class _Tested(NamedTuple):
    """A measure of the weights as they stood."""

    value: Callable[[Score], float]
    detail: Callable[[Score], str]


_RIGHT = _Tested(curves.per_cent_right, str)
_MEAN = _Tested(curves.mean_error, lambda score: f"tss {written(score.tss)}")
_TOTAL = _Tested(lambda score: score.tss, lambda _: "tested")


def right_curve(snapshot: Snapshot) -> Chart:
    up = Axis("per cent right", low=0, high=100)
    chart = _chart(snapshot, _tested_lines(snapshot, _RIGHT), up)
    chart.id, chart.title = "right", "per cent right"
    chart.make_table = lambda: curves.tested_table(snapshot)
    return chart


def mean_error_curve(snapshot: Snapshot, *, log: bool = False) -> Chart:
    chart = _chart(snapshot, _tested_lines(snapshot, _MEAN), _error_axis("error per pattern", log))
    chart.id, chart.title = "mean", "mean error"
    chart.make_table = lambda: curves.tested_table(snapshot)
    goal, patterns = snapshot.run.goal, snapshot.patterns
    # The goal is for an epoch's sum, which is the set's only if each pattern comes once.
    if goal and (count := len(patterns.training_rows)) and count == len(patterns.epoch.rows):
        chart.y_marks = {goal / count: "goal"}
    return chart


def learning_curve(snapshot: Snapshot, *, log: bool = False) -> Chart:
    """The program's own measure, as it ran."""
    timeline, measure = snapshot.document.timeline, snapshot.program.measure
    series = list(_earlier(snapshot, lambda run: _running(run.curve)))
    test = _line(timeline.samples, TEST, _TOTAL)
    label = "training patterns" if len(test.x) else "this run" if series else ""
    series.append(replace(_running(timeline.curve), label=label))
    if len(test.x):
        series.append(replace(test, label="test set", colour=1, dash=1))
    up = _error_axis(measure.label, log) if measure.better == "lower" else Axis(measure.label)
    chart = _chart(snapshot, series, up)
    chart.id, chart.title = "curve", "learning curve"
    chart.make_table = lambda: curves.curve_table(snapshot)
    if goal := snapshot.run.goal:
        chart.y_marks = {goal: "goal"}
    return chart


def pattern_errors(snapshot: Snapshot, *, log: bool = False) -> Chart:
    """A curve for each pattern. Those that end with the most error are named."""
    epochs, names, errors = curves.pattern_curves(snapshot)
    worst = np.argsort(-errors[-1], kind="stable")[:MOST_DRAWN] if epochs else np.zeros(0, int)
    series = [
        Series(np.array(epochs), errors[:, k], names[k], rank, full_label=names[k])
        for rank, k in enumerate(worst)
    ]
    others = [replace(line, label="others", colour=None) for line in series[MOST_NAMED:]]
    chart = _chart(snapshot, others + series[:MOST_NAMED], _error_axis("pss (error)", log))
    chart.id, chart.title = "errors", "error by pattern"
    chart.make_table = lambda: curves.pattern_curves_table(snapshot)
    return chart


CURVES: dict[str, Callable[..., Chart]] = {
    "right": right_curve,
    "mean": mean_error_curve,
    "curve": learning_curve,
    "errors": pattern_errors,
}
"""By the names that `save figure` takes."""


def most_telling(snapshot: Snapshot) -> str:
    """The curve to show first. Per cent right is too coarse for a few patterns."""
    if not snapshot.program.takes_targets:
        return "curve"
    samples = snapshot.document.timeline.samples
    if samples and TRAINING not in samples[0].scores:  # An old project has only its running tss.
        return "curve"
    is_many = len(snapshot.patterns) >= FEWEST_FOR_PER_CENT
    has_few_answers = snapshot.run.judge.classes or snapshot.network.n_outputs == 1
    sorts = (is_many and (has_few_answers or snapshot.patterns.stage)) or bool(
        snapshot.patterns.labelled_sets
    )
    return "right" if sorts and not snapshot.run.judge.by_distance.any() else "mean"


def _running(curve: Curve) -> Series:
    return Series(curve.epochs, curve.low, upper=curve.high)


def _line(samples: Sequence[Sample], name: str, measure: _Tested) -> Series:
    points = curves.points_of(samples, name)
    return Series(
        np.array([point.epoch for point in points]),
        curves.values_of(points, measure.value),
        full_label=name,
        detail=lambda k: measure.detail(score) if (score := points[k].score) else "",
    )


def _tested_lines(snapshot: Snapshot, measure: _Tested) -> list[Series]:
    series = list(_earlier(snapshot, lambda run: _line(run.samples, TRAINING, measure)))
    samples = curves.samples_until_now(snapshot)
    names = curves.set_names(samples)
    alone = "this run" if series else ""
    for k, name in enumerate(names):
        line = replace(
            _line(samples, name, measure),
            label=alone if names == [TRAINING] else name,
            colour=k,
            dash=1 if name == TEST else 2 * (k >= len(LIGHT.series)),
            kind="line+points" if len(samples) <= MOST_DOTTED else "line",
        )
        series.append(line)
    return series


def _earlier(snapshot: Snapshot, line_of: Callable[[EarlierRun], Series]) -> Iterator[Series]:
    """In grey, each labelled by how it differed from this run. One label has one dash."""
    timeline = snapshot.document.timeline
    dashes: dict[str, int] = {}
    for run in timeline.earlier:
        if np.isfinite((line := line_of(run)).y).any():
            differences = differing(run.traits, timeline.traits or traits_of(snapshot.run))
            full = f"earlier: {differences}" if differences else "earlier run"
            label = shorten(full, LONGEST_LABEL, placeholder="…")
            dash = dashes.setdefault(label, len(dashes))
            yield replace(line, label=label, full_label=full, colour=None, dash=dash)


def _error_axis(label: str, log: bool) -> Axis:
    return Axis(label, log, low=None if log else 0)


def _chart(snapshot: Snapshot, series: list[Series], up: Axis) -> Chart:
    timeline, epoch, axis = (
        snapshot.document.timeline,
        snapshot.run.epochs_done,
        snapshot.program.axis,
    )
    # The axis grows in steps, so that the curve draws itself across a still frame.
    last = max([10, timeline.curve.end, *(int(s.x[-1]) for s in series if len(s.x))])
    step = round_up(last / 10)
    marks: dict[float, str] = {}
    for at, text in timeline.changes:
        marks[at] = f"{marks[at]}, {text}" if at in marks else text
    if epoch < timeline.curve.end:
        marks[epoch] = marks.pop(epoch, f"{axis} {epoch:,}")  # Last, so that it has a label.
    across = Axis(axis, low=0, high=np.ceil(last / step) * step, whole=True)
    return Chart(series, across, up, x_marks=marks)
