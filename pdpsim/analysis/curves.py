"""The numbers behind the learning curves, and their tables."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.measures import RIGHT, Score
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.model.table import Row, Table
from pdpsim.simulation.snapshot import Snapshot
from pdpsim.simulation.timeline import Sample

SCORE_COLUMNS = ["set", "patterns", "right", "per cent right", "tss", "mean pss"]


class Point(NamedTuple):
    epoch: int
    score: Score | None
    """None where the line breaks."""


def per_cent_right(score: Score) -> float:
    """NaN in a project from before the right answers were counted."""
    return 100 * score.right / score.patterns if RIGHT.name in score.values else np.nan


def mean_error(score: Score) -> float:
    return score.tss / score.patterns


def blank_nan(values: list[float]) -> list[str | float]:
    return ["" if value != value else value for value in values]


def samples_until_now(snapshot: Snapshot) -> tuple[Sample, ...]:
    """The timeline's samples, and then the weights as they stand if they are at its end."""
    timeline, run = snapshot.document.timeline, snapshot.run
    samples = timeline.samples
    is_at_end = not samples or run.epochs_done == timeline.curve.end
    if not (is_at_end and (scores := snapshot.scores)):
        return samples
    if samples and (samples[-1].epoch, samples[-1].scores) == (run.epoch, scores):
        return samples
    return (*samples, Sample(run.epoch, None, (), scores))


def set_names(samples: Sequence[Sample]) -> list[str]:
    """Training first, and the others as they came."""
    names = dict.fromkeys(name for sample in samples for name in sample.scores)
    return sorted(names, key=lambda name: name != TRAINING)


def points_of(samples: Sequence[Sample], name: str) -> list[Point]:
    """One set's scores, with a break wherever its patterns changed or it was absent."""
    points: list[Point] = []
    last = None
    for sample in samples:
        score = sample.scores.get(name)
        if last and (not score or score.key != last.key):
            points.append(Point(sample.epoch, None))
        if last := score:
            points.append(Point(sample.epoch, score))
    return points


def values_of(points: Sequence[Point], measure: Callable[[Score], float]) -> Floats:
    return np.array([measure(score) if score else np.nan for _, score in points])


def score_row(name: str, score: Score) -> Row:
    right = score.values.get(RIGHT.name, np.nan)
    measures = [right, per_cent_right(score), score.tss, mean_error(score)]
    return [name, score.patterns, *blank_nan(measures)]


def tested_table(snapshot: Snapshot) -> Table:
    """A row for each set at each test of the weights, from epoch 0."""
    rows = (
        [sample.epoch, *score_row(name, score)]
        for sample in samples_until_now(snapshot)
        for name, score in sample.scores.items()
    )
    return Table(["epoch", *SCORE_COLUMNS], rows)


def curve_table(snapshot: Snapshot) -> Table:
    """A row for each epoch of training, with the tested measures where there are any."""
    timeline, name = snapshot.document.timeline, snapshot.program.measure.name
    curve, samples = timeline.curve, timeline.samples
    epochs = curve.epochs
    columns: dict[str, Row] = {str(snapshot.program.axis): epochs.tolist()}
    if curve.stride == 1:
        columns[name] = curve.low.tolist()
    else:
        columns |= {f"lowest {name}": curve.low.tolist(), f"highest {name}": curve.high.tolist()}

    def column(points: Sequence[Point], measure: Callable[[Score], float]) -> Row:
        # Of an epoch's two scores, the one from before a change is what the epoch led to.
        scores = {e: s for e, s in reversed(points) if s and curve.start < e <= curve.end}
        values = np.full(len(epochs), np.nan)
        for epoch in sorted(scores):
            values[np.searchsorted(epochs, epoch)] = measure(scores[epoch])
        return blank_nan(values.tolist())

    stretches = groupby(points_of(samples, TEST), lambda point: point.score is not None)
    for k, points in enumerate((list(points) for is_line, points in stretches if is_line), 1):
        columns[f"test set {k} tss" if k > 1 else "test set tss"] = column(points, lambda s: s.tss)
    for name in set_names(samples):
        points = points_of(samples, name)
        columns[f"{name} per cent right"] = column(points, per_cent_right)
        columns[f"{name} mean pss"] = column(points, mean_error)
    return Table(list(columns), zip(*columns.values(), strict=True))


def pattern_curves_table(snapshot: Snapshot) -> Table:
    """Each pattern's pss, at the sampled epochs in which it was trained on."""
    epochs, names, errors = pattern_curves(snapshot)
    rows = ([epoch, *blank_nan(row)] for epoch, row in zip(epochs, errors.tolist(), strict=True))
    return Table(["epoch", *names], rows)


def pattern_curves(snapshot: Snapshot) -> tuple[list[int], list[str], Floats]:
    """Epochs, the patterns that have been trained on, and their pss: NaN while held out."""
    patterns = snapshot.patterns
    rows = {
        sample.epoch: errors
        for sample in snapshot.document.timeline.samples
        if (errors := sample.errors_of(patterns)) is not None
    }
    table = np.array(list(rows.values())).reshape(len(rows), len(patterns))
    shown = np.flatnonzero(~patterns.held_out | ~np.isnan(table).all(axis=0))
    return list(rows), [patterns.names[row] for row in shown], table[:, shown]
