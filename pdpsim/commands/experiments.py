"""Commands that run experiments and studies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from pdpsim.analysis.experiments import (
    Experiment,
    curve_plot,
    planned,
    report_of,
    save_curves,
    save_runs,
)
from pdpsim.analysis.experiments.conditions import find_condition
from pdpsim.analysis.experiments.factors import described
from pdpsim.analysis.experiments.results import (
    caption_of,
    labelled,
    runs_table,
    success_plot,
    tss_plot,
)
from pdpsim.analysis.experiments.sweeps import USUAL_LESIONS, Sweep
from pdpsim.analysis.experiments.task import Kind, Task
from pdpsim.analysis.method import method_lines, setup_lines
from pdpsim.analysis.studies import STUDIES, Study, catalogue, study_named
from pdpsim.commands.environment import choices_in
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.tasks import carrying_out, levels_and_seed, method_of, seeds_line
from pdpsim.commands.training import reporting
from pdpsim.model.errors import PdpError
from pdpsim.model.report import Report
from pdpsim.model.steps import Steps
from pdpsim.model.values import full_name, to_integer, to_number
from pdpsim.simulation import Simulation

latest: WeakKeyDictionary[Simulation, Experiment] = WeakKeyDictionary()
"""The experiment that `replay`, `save runs` and `save plot` mean."""

latest_sweep: WeakKeyDictionary[Simulation, Sweep] = WeakKeyDictionary()

SWEEP_CHOICES = ("amounts", "lesions", "seed")
_SIZES = ("quick", "full")
_PLOTS = ("success", "tss", "right", "error", "damage")


def ensemble_task(simulation: Simulation, runs: int, words: list[str]) -> Task[Experiment]:
    """What `ensemble` makes of its arguments. It becomes the latest experiment."""
    levels, seed = levels_and_seed(words)
    made = latest[simulation] = planned(simulation, runs, levels, seed)
    # The command may set or vary anything, so the settings are those of the runs themselves.
    model = [line for line in setup_lines(simulation.document) if line.startswith("Model")]
    return _task("ensemble", [str(runs), *words], made, report_of, model)


def study_task(found: Study, *, full: bool) -> Task[Experiment]:
    words = [found.name, "full" if full else "quick"]
    return _task("study", words, found.planned(full=full), found.report, [f"After: {found.source}"])


def _task(
    kind: Kind,
    words: list[str],
    made: Experiment,
    report: Callable[[Experiment], Report],
    about: list[str],
) -> Task[Experiment]:
    seeds = seeds_line(made.first_seed, max(made.planned))
    method = method_of(kind, words, *about, f"Settings: {described(made.conditions)}", seeds)
    return Task(kind, words, made, partial(report, made), partial(runs_table, made), method)


@command("ensemble", "RUNS:int [NAME=A,B...]")
def ensemble(shell: Shell, runs: int, words: list[str]) -> Steps[None]:
    """Train this model from many seeds, and report how many runs learn, as in `ensemble 100
    lrate=.2,.5`. The open model does not change. NAME=A sets something for these runs, and NAME=A,B
    compares values. NAME is any parameter, or hidden, rule, biases, start, subset, targets, keep,
    add or stages (as in stages=early:100/all:1000). The seeds count up from the model's own, or
    from one given as seed=7."""
    return carrying_out(shell, ensemble_task(shell.simulation, runs, words))


@command("study", "[NAME] [quick/full]", choices=STUDIES)
def study(shell: Shell, name: str | None, size: str | None) -> Steps[None]:
    """Rerun a published experiment, and set our figures beside the paper's. With no name, list the
    studies."""
    if name is None:
        shell.say(catalogue())
        return
    found, full = study_named(name), full_name(size or "quick", _SIZES, "a size") == "full"
    task = study_task(found, full=full)
    latest[shell.simulation] = task.job
    yield from carrying_out(shell, task)


@command("replay", "SEED [CONDITION] [STUDY]")
def replay(shell: Shell, seed: str, condition: str | None, name: str | None) -> Steps[None]:
    """Open one run of the latest experiment, or of a study, and train it exactly as it went.
    CONDITION is its name in the results, or its number counted from 1. Undo brings back what was
    open."""
    conditions = study_named(name).conditions() if name else _latest(shell).conditions
    if condition is None or condition.isdecimal():
        index = to_integer(condition or 1, "a condition's number", 1, len(conditions)) - 1
    else:
        index = find_condition(condition, conditions)
    replaying = conditions[index].replaying(shell.simulation, to_integer(seed, "a seed"))
    yield from reporting(shell, replaying)


@command("save runs", "NEWFILE")
def save_runs_command(shell: Shell, file: Path) -> None:
    """Save each run of the latest experiment or study, with its settings, as a spreadsheet."""
    save_runs(_latest(shell), file)


@command("save averages", "NEWFILE")
def save_averages(shell: Shell, file: Path) -> None:
    """Save the latest experiment's curves, averaged over its seeds, as a spreadsheet."""
    save_curves(_latest(shell), file)


@command("save plot", "PLOT NEWFILE", choices=_PLOTS)
def save_plot(shell: Shell, name: str, file: Path) -> None:
    """Save a plot of many runs as .png, .svg or .pdf. PLOT is success, tss, right or error for the
    latest experiment (the last two are its averaged curves), or damage for the latest sweep."""
    from pdpsim.figures import export, report  # Qt is loaded only when something is drawn.

    if (name := full_name(name, _PLOTS, "a plot")) == "damage":
        swept = _latest_sweep(shell)
        plot, caption = swept.plot(), swept.report().caption
    else:
        experiment = _latest(shell)
        make, caption = {"success": success_plot, "tss": tss_plot}.get(name), caption_of(experiment)
        plot = make(labelled(experiment)) if make else curve_plot(experiment, name)
    export.save_figure(report.PlotFigure(plot, caption), file)


@command("sweep units", "GROUP [CHOICE...]")
def sweep_units(shell: Shell, group: str, words: list[str]) -> Steps[None]:
    """Silence more and more of a group's units, in many random ways, and report the scores. The
    open model does not change. You can add amounts=0,.25,.5 (the shares to silence), lesions=50
    (the tries at each) and seed=1."""
    return carrying_out(shell, sweep_task(shell.simulation, "units", [group], words))


@command("sweep connections", "RECEIVER SENDER [CHOICE...]")
def sweep_connections(shell: Shell, receiver: str, sender: str, words: list[str]) -> Steps[None]:
    """Like `sweep units`, but cut the connections between two groups."""
    return carrying_out(
        shell, sweep_task(shell.simulation, "connections", [receiver, sender], words)
    )


@command("sweep noise", "RECEIVER SENDER [CHOICE...]")
def sweep_noise(shell: Shell, receiver: str, sender: str, words: list[str]) -> Steps[None]:
    """Like `sweep units`, but add noise to the weights between two groups. The amounts are standard
    deviations."""
    return carrying_out(shell, sweep_task(shell.simulation, "noise", [receiver, sender], words))


@command("save damage", "NEWFILE")
def save_damage(shell: Shell, file: Path) -> None:
    """Save the latest sweep's scores and intervals as a spreadsheet."""
    _latest_sweep(shell).save(file)


def sweep_task(
    simulation: Simulation, kind: str, where: list[str], words: list[str]
) -> Task[Sweep]:
    """What `sweep` makes of its arguments. It becomes the latest sweep."""
    said = choices_in(words, SWEEP_CHOICES)
    amounts = [*map(to_number, said["amounts"].split(","))] if "amounts" in said else None
    lesions = to_integer(said.get("lesions", USUAL_LESIONS), "a number of lesions")
    seed = to_integer(said["seed"], "a seed") if "seed" in said else None
    document = simulation.document
    made = latest_sweep[simulation] = Sweep(document, kind, where, amounts, lesions, seed)
    words = [kind, *where, *words]
    model = (line for line in method_lines(document) if not line.startswith("Seed"))
    method = method_of("sweep", words, *model, seeds_line(made.seed, made.lesions))
    return Task("sweep", words, made, made.report, made.table, method, "lesion")


def _latest_sweep(shell: Shell) -> Sweep:
    if shell.simulation not in latest_sweep:
        raise PdpError("there is no sweep yet: run one first, such as: sweep units hidden")
    return latest_sweep[shell.simulation]


def _latest(shell: Shell) -> Experiment:
    if shell.simulation not in latest:
        raise PdpError("there is no experiment yet: run one first, such as: ensemble 100")
    return latest[shell.simulation]
