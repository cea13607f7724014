"""The commands of iac and cs."""

from pathlib import Path
from weakref import WeakKeyDictionary

from pdpsim.analysis.experiments import Tally
from pdpsim.analysis.experiments.task import Task
from pdpsim.analysis.method import setup_lines
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.tasks import carrying_out, levels_and_seed, method_of, seeds_line
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.model.values import Key, full_name, to_number
from pdpsim.programs.cs.annealing import Schedule
from pdpsim.simulation import Simulation

BOTH, CS = ("iac", "cs"), ("cs",)


@command("input", "CLEAR | UNIT VALUE ... end", classic=True, choices=("y", "n"), programs=BOTH)
def input_(shell: Shell, clear: str) -> None:
    """Give units their inputs from outside, as in `input y Ken 1 end`. CLEAR is y to set the other
    units' inputs to 0, or n to leave them."""
    network, inputs = shell.simulation.need_network().network, dict[Key, float]()
    is_clearing = full_name(clear, ("yes", "no"), "whether to clear the other inputs") == "yes"
    for name in shell.words.listed("a unit"):
        unit = network.unit(name)
        inputs[unit] = shell.words.number(f"an input for {network.labels[unit]}")
    shell.simulation.set_inputs(inputs, clear=is_clearing)


@command("set weights", "RECEIVER SENDER VALUE:number", programs=BOTH)
def set_weights(shell: Shell, receiver: str, sender: str, value: float) -> None:
    """Give one value to all the connections between two groups. Name a group twice, with a
    negative value, to make its units compete."""
    shell.simulation.set_weights(receiver, sender, value)


@command("build memory", "FILE")
def build_memory(shell: Shell, file: Path) -> None:
    """Build an iac network from a spreadsheet with a row for each individual: a name, then its
    properties. Each column becomes a pool, and each row a hidden instance unit."""
    shell.simulation.build_memory(file)


@command("get annealing", "| TEMPERATURE [CYCLE TEMPERATURE]... end", classic=True, programs=CS)
def get_annealing(shell: Shell) -> None:
    """Set how the temperature falls. `get annealing 2 20 0.05 end` starts at 2, and reaches 0.05 at
    cycle 20. Each cycle with its temperature is a milestone."""
    shell.simulation.set(annealing=" ".join(shell.words.listed("a temperature or a cycle")))


@command("remove milestone", "CYCLE:int", programs=CS)
@command("add milestone", "CYCLE:int TEMPERATURE:number", programs=CS)
def change_milestone(shell: Shell, cycle: int, temperature: float | None = None) -> None:
    """Change the annealing schedule. A milestone is a temperature to reach at a cycle, and the
    start is cycle 0."""
    schedule = Schedule.parse(shell.simulation["annealing"])
    shell.simulation.set(annealing=schedule.with_milestone(cycle, temperature))


@command("set sigma", "UNIT [STRENGTH:number]", classic=True, programs=CS)
def set_sigma(shell: Shell, unit: str, value: float | None) -> None:
    """Set a knowledge atom's strength. Its weights stay as they are."""
    simulation = shell.simulation
    if value is None:
        shell.say(f"sigma = {simulation['sigma'][simulation.network.unit(unit)]:.6g}")
    else:
        simulation.set_sigma(unit, to_number(value))


latest_tally: WeakKeyDictionary[Simulation, Tally] = WeakKeyDictionary()


def tally_task(simulation: Simulation, runs: int, words: list[str]) -> Task[Tally]:
    """What `tally` makes of its arguments. It becomes the latest tally."""
    levels, seed = levels_and_seed(words)
    made = latest_tally[simulation] = Tally(simulation.document, runs, levels, seed)
    words, seeds = [str(runs), *words], seeds_line(made.seeds[0], len(made.seeds))
    method = method_of("tally", words, *setup_lines(simulation.document), seeds)
    return Task("tally", words, made, made.report, made.table, method)


@command("tally", "RUNS:int [NAME=A,B...]", programs=CS)
def tally(shell: Shell, runs: int, words: list[str]) -> Steps[None]:
    """Let the network settle from many seeds, and count the states in which it ends. The open model
    does not change. NAME=A sets a parameter for these runs, and NAME=A,B compares values.
    cooling=20,200 stretches the annealing schedule, and the run, to so many cycles. The seeds count
    up from the model's own, or from one given as seed=7."""
    return carrying_out(shell, tally_task(shell.simulation, runs, words))


@command("save tally", "NEWFILE", programs=CS)
def save_tally(shell: Shell, file: Path) -> None:
    """Save each run of the latest tally as a spreadsheet or, with .png, .svg or .pdf, its plot."""
    if (made := latest_tally.get(shell.simulation)) is None:
        raise PdpError("there is no tally yet: run one first, such as: tally 100")
    if file.suffix.lower() not in (".png", ".svg", ".pdf"):
        made.save(file)
        return
    from pdpsim.figures import export, report  # Qt is loaded only when something is drawn.

    if not (found := made.report()).plots:
        raise PdpError("a plot needs a tally that compares numbers, such as: tally 100 istr=.1,2")
    export.save_figure(report.PlotFigure(found.plots[0], found.caption), file)
