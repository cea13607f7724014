"""An experiment's averaged learning curves, as plots and as a table."""

from itertools import accumulate
from pathlib import Path

from pdpsim.analysis.experiments.averages import COLUMNS, MEASURES, rows_of
from pdpsim.analysis.experiments.experiment import Experiment
from pdpsim.analysis.experiments.trial import MOST_AVERAGED
from pdpsim.formats.table import write_table
from pdpsim.model.errors import PdpError
from pdpsim.model.report import Line, Part, Plot
from pdpsim.model.table import Table

MOST_DRAWN = 4
"""Conditions, each of which has a dash of its own."""


def has_curves(experiment: Experiment) -> bool:
    return any(condition.followed_sets for condition in experiment.conditions)


def need_curves(experiment: Experiment) -> None:
    if not has_curves(experiment):
        raise PdpError("averaged curves need a model with labelled or held-out patterns")


def curve_plot(experiment: Experiment, measure: str = "right") -> Plot:
    """Of "right" or "error". A set has one colour, and a condition one dash."""
    need_curves(experiment)
    drawn = [(k, c) for k, c in enumerate(experiment.conditions) if c.followed_sets][:MOST_DRAWN]
    sets = list(dict.fromkeys(name for _, c in drawn for name in c.followed_sets))
    lines, changes = list[Line](), dict[float, list[str]]()
    for dash, (k, condition) in enumerate(drawn):
        for name, average in experiment.curves(k).items():
            label = f"{name}, {condition.title}" if len(experiment.conditions) > 1 else name
            lines.append(average.line(measure, label, sets.index(name), dash))
        ends = accumulate(stage.epochs for stage in condition.stages)
        for end, stage in zip(ends, condition.stages[1:], strict=False):
            changes.setdefault(end, []).append(stage.name)
    marks = {end: f"train on {' or '.join(dict.fromkeys(names))}" for end, names in changes.items()}
    label, top = MEASURES[measure], 100 if measure == "right" else None
    title = f"{label.capitalize()}, averaged over seeds"
    return Plot(title, "epoch", label, lines, "line", top=top, marks=marks)


def curve_parts(experiment: Experiment) -> list[Part]:
    """For a report."""
    if not has_curves(experiment):
        return []
    notes = ["The curves' bands are 95% intervals for the mean."]
    if any(condition.model.run.goal != 0 for condition in experiment.conditions):
        notes.append("A run or a stage that is solved early keeps its last scores to the end.")
    if max(experiment.planned) > MOST_AVERAGED:
        notes.append(f"They are of the first {MOST_AVERAGED:,} seeds.")
    if len(experiment.conditions) > MOST_DRAWN:
        notes.append(f"The first {MOST_DRAWN} conditions are drawn; the exported curves have all.")
    return [*(curve_plot(experiment, measure) for measure in MEASURES), " ".join(notes)]


def curves_table(experiment: Experiment) -> Table:
    need_curves(experiment)
    rows = (
        [condition.label, *row]
        for k, condition in enumerate(experiment.conditions)
        for row in rows_of(experiment.curves(k))
    )
    return Table(["condition", "set", "epoch", "runs", *COLUMNS], rows)


def save_curves(experiment: Experiment, path: str | Path) -> None:
    write_table(path, *curves_table(experiment))
