"""Commands that export figures and tables."""

from pathlib import Path

from pdpsim.analysis.tables import TABLES
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.formats.table import write_table
from pdpsim.model.values import look_up
from pdpsim.simulation.snapshot import Snapshot


@command("save figure", "FIGURE NEWFILE", choices=("weights", "network", "curve", "tree", "map"))
def save_figure(shell: Shell, name: str, file: Path) -> None:
    """Save a figure, such as weights, network, right, mean, curve, errors, confusion, tree,
    map, distances, plot or screen, as .png, .svg or .pdf."""
    from pdpsim.figures import export  # Qt is loaded only when something is drawn.
    from pdpsim.figures.registry import FIGURES

    make = look_up(name, FIGURES, "a figure")
    shell.simulation.need_network()
    export.save_figure(make(Snapshot.of(shell.simulation)), file)


@command("save table", "TABLE NEWFILE", choices=TABLES)
def save_table(shell: Shell, name: str, file: Path) -> None:
    """Save a table, such as weights, score, results, confusion, curve, tested, errors,
    activations, distances or plot, as .csv, .tsv or .xlsx."""
    make = look_up(name, TABLES, "a table")
    shell.simulation.need_network()
    write_table(file, *make(Snapshot.of(shell.simulation)))
