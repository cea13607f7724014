"""Competitive learning's own commands."""

from pathlib import Path

from pdpsim.analysis.clusters import PartitionCount, finding_winners
from pdpsim.analysis.experiments.task import Task
from pdpsim.analysis.method import setup_lines
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.tasks import carrying_out, method_of, seeds_line
from pdpsim.formats.table import write_table
from pdpsim.model.steps import Steps
from pdpsim.model.values import listing
from pdpsim.simulation import Simulation

CL = ("cl",)
MOST_NAMED = 40


@command("clusters", programs=CL)
def clusters(shell: Shell) -> Steps[None]:
    """List the patterns that each output wins."""
    run = shell.simulation.need_patterns()
    winners = yield from finding_winners(run)
    for k, label in enumerate(run.network.output_labels):
        names = run.patterns.name_array[winners == k].tolist()
        shell.say(f"{label} wins {listing(names, most=MOST_NAMED) if names else 'nothing'}.")


@command("partitions", "RUNS:int [NEWFILE]", programs=CL)
def partitions(shell: Shell, runs: int, file: Path | None) -> Steps[None]:
    """Train this model from many seeds, and count how often each way of grouping the patterns comes
    up. The open model does not change. Name a file to save the counts as a spreadsheet."""
    task = partitions_task(shell.simulation, runs)
    yield from carrying_out(shell, task, lambda: task.job.found)
    if file:
        write_table(file, *task.table())


def partitions_task(simulation: Simulation, runs: int) -> Task[PartitionCount]:
    made, words = PartitionCount(simulation.need_patterns(), runs), [str(runs)]
    seeds = seeds_line(made.seeds[0], made.total)
    method = method_of("partitions", words, *setup_lines(simulation.document), seeds)
    return Task("partitions", words, made, made.report, made.table, method)
