"""An experiment's results as tables and plots, and as a spreadsheet."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.curves import curve_parts
from pdpsim.analysis.experiments.experiment import Experiment
from pdpsim.analysis.experiments.factors import described, settings_of
from pdpsim.analysis.experiments.spelling import amount, percent, ranged, rate
from pdpsim.analysis.experiments.summary import Summary, median, share
from pdpsim.analysis.experiments.trial import Trial
from pdpsim.analysis.hidden.roles import OBSCURE
from pdpsim.formats.table import write_table
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import counted
from pdpsim.model.report import Line, Part, Plot, Report, Sheet
from pdpsim.model.table import Table

KEY = (
    "Brackets hold 95% intervals. The median counts a failure as infinitely long, so it is ∞ "
    "unless most runs are solved. tau is an average time to learn in which failures count too: "
    "1 / mean(1 / epochs)."
)
_MOST_POINTS = 250
_MOST_ROLES = 6

Labelled = Sequence[tuple[str, Summary]]


def labelled(experiment: Experiment) -> Labelled:
    return list(zip((c.title for c in experiment.conditions), experiment.summaries, strict=True))


def summary_sheet(experiment: Experiment) -> Sheet:
    conditions = experiment.conditions
    columns: dict[str, Callable[[Summary], str]] = {
        "Runs": lambda s: f"{s.runs:,}",
        "First phase solved": lambda s: rate(share(len(s.first_phases), s.runs)),
        "Solved": lambda s: rate(s.success),
        "Median epochs": lambda s: ranged(s.median_epochs),
        "Median if solved": lambda s: amount(s.median_solved_epochs.value),
        "tau": lambda s: ranged(s.tau),
        "Median tss": lambda s: amount(median(s.final_tss).value),
        "Training right": lambda s: rate(s.right),
        "Held-out right": lambda s: rate(s.held_out),
    }
    if not any(condition.added for condition in conditions):
        del columns["First phase solved"]
    if all(condition.model.run.goal == 0 for condition in conditions):
        for title in "Solved", "Median epochs", "Median if solved", "tau":
            del columns[title]
    is_judged = conditions[0].model.program.takes_targets
    if not is_judged:
        del columns["Training right"]
    if not (is_judged and any(condition.holds_out for condition in conditions)):
        del columns["Held-out right"]
    rows = [[label, *(cell(s) for cell in columns.values())] for label, s in labelled(experiment)]
    return Sheet("Results", ["Condition", *columns], rows)


def roles_sheet(results: Labelled) -> Sheet | None:
    """The commonest roles, with the obscure units last. None if no unit was examined."""
    total = sum((summary.roles for _, summary in results), Counter[str]())
    if not total:
        return None
    roles = [role for role, _ in total.most_common() if role != OBSCURE]
    groups = {role: [role] for role in roles[:_MOST_ROLES]}
    groups |= {"other roles": roles[_MOST_ROLES:]} if roles[_MOST_ROLES:] else {}
    groups["no exact role"] = [OBSCURE]
    is_adder = any(summary.commutative.value >= 0 for _, summary in results)
    is_sample = not all(trial.roles for _, summary in results for trial in summary.solved)

    def row(label: str, summary: Summary) -> list[str]:
        counts = [sum(summary.roles[role] for role in group) for group in groups.values()]
        shares = (percent(share(count, sum(counts)).value) for count in counts)
        runs = f"{sum(bool(t.roles) for t in summary.solved):,} of {len(summary.solved):,}"
        return [
            label,
            *[runs] * is_sample,
            f"{sum(counts):,}",
            *shares,
            *[rate(summary.commutative)] * is_adder,
        ]

    header = ["Condition", *["Runs examined"] * is_sample, "Units", *groups]
    header += ["Commutative runs"] * is_adder
    title = f"Hidden-unit roles in {'a sample of the ' * is_sample}solved runs"
    return Sheet(title, header, [row(*pair) for pair in results])


def success_plot(results: Labelled) -> Plot:
    longest = max((trial.epochs for _, s in results for trial in s.trials), default=1)
    quickest = min((s.times[0] for _, s in results if s.solved), default=1)
    lines = [_rising(label, k, s.times, quickest, longest) for k, (label, s) in enumerate(results)]
    return Plot("Success against epochs", "epochs", "% solved", lines, "steps", True, top=100)


def tss_plot(results: Labelled) -> Plot:
    largest = max((t for _, s in results for t in s.final_tss if t < np.inf), default=1)
    lines = [_rising(label, k, s.final_tss, 0, largest) for k, (label, s) in enumerate(results)]
    return Plot("Final tss", "final tss", "% of runs at or below", lines, "steps", top=100)


def _rising(label: str, colour: int, ordered: Floats, start: float, end: float) -> Line:
    """The percentage of the values that are at or below each x."""
    if not len(ordered):
        return Line(label, [], [], colour)
    finite = ordered[np.isfinite(ordered)]
    x = np.unique([start, *finite[:: 1 + len(finite) // _MOST_POINTS], *finite[-1:], end])
    y = 100 * np.searchsorted(ordered, x, "right") / len(ordered)
    return Line(label, np.append(start, x), np.append(0, y), colour)


def cautions(conditions: Sequence[Condition]) -> list[str]:
    """What would make the results useless, or easy to misread."""
    runs = [condition.model.run for condition in conditions]
    found = []
    if any(run.goal == 0 for run in runs):
        found.append("The error goal is 0, so no run counts as solved: go by the share right.")
    if not all(run.settings["lflag"] for run in runs):
        found.append("Learning is off, so the runs learn nothing.")
    if len({run.program for run in runs}) > 1:
        found.append(
            "Rules differ in what an epoch costs, in their tss and in what counts as solved."
        )
    return found


def seeds_line(experiment: Experiment) -> str:
    first, count = experiment.first_seed, max(experiment.planned)
    seeds = f"seeds {first} to {first + count - 1}" if count > 1 else f"seed {first}"
    if experiment.done < experiment.total:
        return f"{experiment.done:,} of {counted(experiment.total, 'run')}, from {seeds}"
    return f"{counted(experiment.total, 'run')}, {seeds}"


def caption_of(experiment: Experiment) -> str:
    return f"{seeds_line(experiment)}; {described(experiment.conditions)}"


def report_of(experiment: Experiment) -> Report:
    results, conditions = labelled(experiment), experiment.conditions
    parts: list[Part | None] = [
        f"Settings: {described(conditions)}.",
        *cautions(conditions),
        summary_sheet(experiment),
        KEY if any(c.model.run.goal != 0 for c in conditions) else KEY.partition(" The")[0],
        *curve_parts(experiment),
        success_plot(results),
        tss_plot(results),
        roles_sheet(results),
    ]
    title = f"{conditions[0].model.title or 'Experiment'}: {seeds_line(experiment)}"
    return Report(title, [part for part in parts if part], caption_of(experiment))


RUN_COLUMNS: dict[str, Callable[[Trial], Any]] = {
    "seed": lambda t: t.seed,
    "solved": lambda t: int(t.solved),
    "epochs": lambda t: t.epochs,
    "tss": lambda t: t.tss,
    "ending": lambda t: t.ending,
    "first_phase_epochs": lambda t: t.first_phase,
    "training_right": lambda t: t.right,
    "held_out_right": lambda t: t.held_out,
    "commutative": lambda t: t.commutative,
    "roles": lambda t: "; ".join(t.roles),
}


def runs_table(experiment: Experiment) -> Table:
    """A row for each run, with its seed and all its settings."""
    settings = [settings_of(condition) for condition in experiment.conditions]
    names = list(dict.fromkeys(name for own in settings for name in own))
    rows = (
        [
            condition.label,
            *(cell(trial) for cell in RUN_COLUMNS.values()),
            *(own.get(n, "") for n in names),
        ]
        for condition, summary, own in zip(
            experiment.conditions, experiment.summaries, settings, strict=True
        )
        for trial in summary.trials
    )
    return Table(["condition", *RUN_COLUMNS, *names], rows)


def save_runs(experiment: Experiment, path: str | Path) -> None:
    """As CSV, or as TSV or xlsx if the name ends so."""
    write_table(path, *runs_table(experiment))
