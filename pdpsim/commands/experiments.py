"""Commands that run experiments and studies."""

from pathlib import Path
from weakref import WeakKeyDictionary

from pdpsim.analysis.experiments import Experiment, parse_levels, planned, report_of, save_runs
from pdpsim.analysis.studies import STUDIES, catalogue, study_named
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.training import reporting
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.model.values import choose, full_name, to_integer
from pdpsim.simulation import Simulation

latest: WeakKeyDictionary[Simulation, Experiment] = WeakKeyDictionary()
"""The experiment that `replay`, `save runs` and `save plot` mean."""

_SIZES = ("quick", "full")
_PLOTS = ("success", "tss")


def planned_from(shell: Shell, runs: int, words: list[str]) -> Experiment:
    """What `ensemble` makes of its arguments."""
    levels = parse_levels(words)
    seed = to_integer(",".join(levels.pop("seed")), "a first seed") if "seed" in levels else None
    return planned(shell.simulation, runs, levels, seed)


@command("ensemble", "N [NAME=A,B...]")
def ensemble(shell: Shell, runs: int, words: list[str]) -> Steps[None]:
    """Train N seeds of this model, from its own seed up or from seed=S. The model is left alone.
    NAME=A sets something for these runs and NAME=A,B compares values: any parameter, or hidden,
    rule, biases, start, subset, targets, keep or add."""
    experiment = latest[shell.simulation] = planned_from(shell, runs, words)
    yield from experiment.running()
    shell.say(str(report_of(experiment)))


@command("study", "[NAME] [SIZE]", choices=STUDIES)
def study(shell: Shell, name: str | None, size: str | None) -> Steps[None]:
    """List the papers' experiments, or rerun one beside the published figures. The size is quick
    or full."""
    if name is None:
        shell.say(catalogue())
        return
    found, full = study_named(name), full_name(size or "quick", _SIZES, "a size") == "full"
    experiment = latest[shell.simulation] = found.planned(full=full)
    yield from experiment.running()
    shell.say(str(found.report(experiment)))


@command("replay", "SEED [CONDITION] [STUDY]")
def replay(shell: Shell, seed: str, condition: str | None, name: str | None) -> Steps[None]:
    """Open one run of the latest experiment, or of a study, and train it exactly as it went.
    Give the condition's label, or its number from 1. Undo brings back what was open."""
    conditions = study_named(name).conditions() if name else _latest(shell).conditions
    if condition is None or condition.isdecimal():
        index = to_integer(condition or 1, "a condition's number", 1, len(conditions)) - 1
    else:
        index = choose(condition, [c.label for c in conditions], "a condition")
    replaying = conditions[index].replaying(shell.simulation, to_integer(seed, "a seed"))
    yield from reporting(shell, replaying)


@command("save runs", "NEWFILE")
def save_runs_command(shell: Shell, file: Path) -> None:
    """Save each run of the latest experiment or study, with its settings, as a spreadsheet."""
    save_runs(_latest(shell), file)


@command("save plot", "PLOT NEWFILE", choices=_PLOTS)
def save_plot(shell: Shell, name: str, file: Path) -> None:
    """Save the latest experiment's plot of success or tss, as .png, .svg or .pdf."""
    from pdpsim.figures import export, report  # Qt is loaded only when something is drawn.

    made = report_of(_latest(shell))
    plot = made.plots[choose(name, _PLOTS, "a plot")]
    export.save_figure(report.PlotFigure(plot, made.caption), file)


def _latest(shell: Shell) -> Experiment:
    if shell.simulation not in latest:
        raise PdpError("there is no experiment yet: run one first, such as: ensemble 100")
    return latest[shell.simulation]
