"""Competitive learning's own commands."""

from pathlib import Path

from pdpsim.analysis.clusters import finding_winners, tallying
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.formats.table import write_table
from pdpsim.model.steps import Steps
from pdpsim.model.values import listing, to_integer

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


@command("partitions", "N [NEWFILE]", programs=CL)
def partitions(shell: Shell, runs: int, file: Path | None) -> Steps[None]:
    """Train N seeds of this model, and count how often each division of the patterns comes. The
    model is left alone. With a file, save the counts as a spreadsheet."""
    runs = to_integer(runs, "a number of runs", 1, 1_000_000)
    found = yield from tallying(shell.simulation.need_patterns().copy(), runs)
    shell.say(str(found))
    if file:
        write_table(file, *found.table())
