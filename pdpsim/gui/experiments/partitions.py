"""The dialog that counts how competing outputs divide the patterns, over many seeds."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pdpsim.analysis.clusters import MOST_LISTED, MOST_NAMED, Partitions, tallying
from pdpsim.analysis.experiments.spelling import rate
from pdpsim.analysis.experiments.summary import share
from pdpsim.commands import Shell
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_dialog import ReportDialog
from pdpsim.gui.widgets.wheel import SpinBox
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.report import Report, Sheet
from pdpsim.model.steps import Steps
from pdpsim.model.table import Table
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Run

MOST_RUNS = 100_000
_INTRODUCTION = Report(
    "Does it always find the same clusters?",
    [
        "Each seed starts the outputs from other weights, so two runs can divide the patterns "
        "differently. This trains many seeds of the main window's model, and counts how often "
        "each division comes.",
        "Press Run. The main window is left as it is.",
    ],
)


class PartitionCount:
    """What `partitions` counts, a seed at a time so that it can be read while it runs."""

    def __init__(self, run: Run, runs: int) -> None:
        self._run, self.seeds = run, range(run.settings["seed"], run.settings["seed"] + runs)
        self.found = Partitions(run.patterns.names, Counter(), {})

    @property
    def done(self) -> int:
        return self.found.counts.total()

    def running(self) -> Steps[None]:
        for seed in self.seeds:
            one = yield from tallying(self._run.restarted(seed), 1)
            names, counts, first_seeds = self.found
            self.found = Partitions(names, counts + one.counts, one.first_seeds | first_seeds)

    def table(self) -> Table:
        return self.found.table()

    def report(self) -> Report:
        found = self.found
        done, kinds = found.counts.total(), len(found.counts)
        rows = []
        for partition, runs in found.counts.most_common(MOST_LISTED):
            lead = [rate(share(runs, done)), str(found.first_seeds[partition])]
            for cluster in partition:
                names = listing([found.names[row] for row in cluster], most=MOST_NAMED)
                rows.append([*lead, f"{len(cluster):,}", names])
                lead = ["", ""]
        about = (
            f"Each run has {counted(self._run.settings['nepochs'], 'epoch')}. A division has a "
            "line for each of its clusters, and in brackets are 95% intervals. To see one, type "
            "its seed into the main window's settings, and press Train."
        )
        title = f"The {MOST_LISTED} commonest divisions" if kinds > MOST_LISTED else "Divisions"
        return Report(
            f"{counted(done, 'run')} ended in {counted(kinds, 'division')}",
            [about, Sheet(title, ["Runs", "Seed", "Size", "Cluster"], rows)],
        )


class PartitionsDialog(ReportDialog[PartitionCount]):
    table_name, table_title = "partitions", "Every division, with its count"

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Ways it clusters", _INTRODUCTION)
        self.runs = SpinBox(minimum=1, maximum=MOST_RUNS, value=100, singleStep=100)
        self.lay_out(("Runs", self.runs))

    def plan(self) -> tuple[commands.CommandLine, Callable[[Shell], PartitionCount]]:
        self.runs.interpretText()
        runs = self.runs.value()

        def make(shell: Shell) -> PartitionCount:
            run = shell.simulation.need_patterns()
            if not run.program.competes:
                raise PdpError(f"this is for competitive learning, not {run.program.title}")
            return PartitionCount(run.copy(), runs)

        return commands.partitions(runs), make

    def size_of(self, job: PartitionCount) -> tuple[int, str]:
        return len(job.seeds), "runs"
