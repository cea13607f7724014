"""Error or activations against steps, positions or cycles."""

from dataclasses import replace

import numpy as np

from pdpsim.analysis.time_course import MEASURES, TimeCourse, time_course_of
from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.side_by_side import SideBySide
from pdpsim.figures.theme import LIGHT
from pdpsim.simulation.snapshot import Snapshot

MOST_DOTTED = 60
EMPTY_CYCLES = 10
"""How long the axis is before the first cycle."""


def time_course_figure(course: TimeCourse) -> Chart:
    times, is_cycles = course.times.astype(float), course.axis == "cycle" and not course.view.by
    breaks = np.searchsorted(times, course.starts)  # No line joins one sequence to the next.
    is_bars = bool(course.view.by and course.names)
    width, series = 0.8 / len(course.lines), []
    for k, (name, values) in enumerate(course.lines):
        line = Series(
            np.insert(times, breaks, times[breaks] - 0.5),
            np.insert(values, breaks, np.nan),
            colour=k,
            kind="line" if is_cycles or len(times) > MOST_DOTTED else "line+points",
            dash=k // len(LIGHT.series),
            full_label=name,
        )
        if is_bars:
            line = replace(line, x=line.x + (k + 0.5) * width - 0.4, kind="bars", bar_width=width)
        series.append(line)
    margin = 0 if is_cycles else 0.5
    last = times[-1] + (EMPTY_CYCLES if is_cycles and len(times) == 1 else margin)
    across = Axis(course.axis, low=times[0] - margin, high=last, whole=True)
    caption = course.caption
    if is_cycles and not course.view.units and _is_still(course):
        series, caption = [], "no unit has risen yet"  # So none of them is the most active.
    if course.names:
        names = dict(zip(times.tolist(), course.names, strict=True))
        label = course.view.by or "input at each step"
        across = replace(across, label=label, names=names, lists_items=True)
    marks = {} if course.now is None else {float(course.now): f"{course.axis} {course.now:,}"}
    chart = Chart(series, across, _upright_axis(course), x_marks=marks)
    has_legend = course.view.show == "activations" or len(series) > 1
    legend = [replace(line, label=line.full_label) for line in series if has_legend]
    figure = SideBySide(caption, [("", chart)], legend, subject=(course.view, times[0]))
    figure.id, figure.title, figure.make_table = "plot", "time course", course.table
    return figure


def _is_still(course: TimeCourse) -> bool:
    """Whether the units have all lain at one resting level throughout."""
    values = np.array([line for _, line in course.lines])
    return bool(values.min() == values.max() <= 0)


def _upright_axis(course: TimeCourse) -> Axis:
    """It stays still in training, unless the values would be too small to see."""
    show, values = course.view.show, np.nan_to_num([line for _, line in course.lines])
    low = max(-1.0, np.floor(values.min())) if values.min() >= -1 else None
    low = -0.25 if -0.25 <= values.min() < 0 else low  # Units that rest just below 0.
    high = (
        100
        if show == "right"
        else 1
        if 0.2 < np.abs(values).max() <= 1 or -0.25 <= values.min() <= values.max() <= 0
        else None
    )
    return Axis(MEASURES[show], low=None if low is None else min(0, low), high=high)


def time_course(snapshot: Snapshot) -> Chart:
    return time_course_figure(time_course_of(snapshot))
