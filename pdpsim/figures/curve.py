"""The learning curve."""

import numpy as np

from pdpsim.analysis.tables import curve_table, pattern_curves, pattern_curves_table, test_curves
from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.figure import round_up
from pdpsim.model.curve import Curve
from pdpsim.simulation.snapshot import Snapshot

MOST_NAMED, MOST_DRAWN = 6, 64


def learning_curve(snapshot: Snapshot, *, log: bool = False) -> Chart:
    timeline, run = snapshot.document.timeline, snapshot.run
    series = [_series(c, "earlier runs", None) for c in timeline.curves[:-1] if c.length]
    tested = test_curves(snapshot)
    label = "training patterns" if tested else "this run" if series else ""
    series.append(_series(timeline.curve, label, 0))
    for k, (name, (epochs, values)) in enumerate(tested.items(), 1):
        series.append(Series(np.array(epochs), np.array(values), name, colour=k, dash=1))
    chart = _chart(snapshot, series, run.program.measure.label, log)
    chart.id, chart.title = "curve", "learning curve"
    chart.make_table = lambda: curve_table(snapshot)
    if run.goal:
        chart.y_marks = {run.goal: "goal"}
    return chart


def pattern_errors(snapshot: Snapshot, *, log: bool = False) -> Chart:
    """A curve for each pattern. Those that end with the most error are named."""
    epochs, names, errors = pattern_curves(snapshot)
    series = []
    worst = np.argsort(-errors[-1], kind="stable")[:MOST_DRAWN] if epochs else np.zeros(0, int)
    for rank, k in enumerate(worst):
        is_named = rank < MOST_NAMED
        name = names[k] if is_named else "others"
        series.append(Series(np.array(epochs), errors[:, k], name, rank if is_named else None))
    chart = _chart(
        snapshot, series[MOST_NAMED:] + series[:MOST_NAMED], "pss (one pattern's error)", log
    )
    chart.id, chart.title = "errors", "error by pattern"
    chart.make_table = lambda: pattern_curves_table(snapshot)
    return chart


def _series(curve: Curve, label: str, colour: int | None) -> Series:
    return Series(curve.epochs, curve.low, label, colour, upper=curve.high)


def _chart(snapshot: Snapshot, series: list[Series], measure: str, log: bool) -> Chart:
    curve, epoch = snapshot.document.timeline.curve, snapshot.run.epochs_done
    axis, is_error = snapshot.program.axis, snapshot.program.measure.better == "lower"
    # The axis grows in steps, so that the curve draws itself across a still frame.
    last = max([10, curve.end, *(int(s.x[-1]) for s in series if len(s.x))])
    step = round_up(last / 10)
    across = Axis(axis, low=0, high=np.ceil(last / step) * step, whole=True)
    chart = Chart(series, across, Axis(measure, log, low=0 if is_error and not log else None))
    if epoch < curve.end:
        chart.x_marks = {epoch: f"{axis} {epoch:,}"}
    return chart
