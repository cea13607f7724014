"""The dialog that counts how competing outputs divide the patterns, over many seeds."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pdpsim.analysis.clusters import (
    MOST_RUNS,
    PartitionCount,
)
from pdpsim.analysis.experiments.task import Task
from pdpsim.commands.handbook.cl import partitions_task
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_dialog import ReportDialog
from pdpsim.gui.widgets.wheel import SpinBox
from pdpsim.model.report import Report
from pdpsim.simulation import Simulation

_INTRODUCTION = Report(
    "Does it always find the same clusters?",
    [
        "Each seed starts the outputs from other weights, so two runs can divide the patterns "
        "differently. This trains many seeds of the main window's model, and counts how often "
        "each division comes.",
        "Press Run. The main window is left as it is.",
    ],
)


class PartitionsDialog(ReportDialog[PartitionCount]):
    table_name, table_title = "partitions", "Every division, with its count"

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Ways it clusters", _INTRODUCTION)
        self.runs = SpinBox(minimum=1, maximum=MOST_RUNS, value=100, singleStep=100)
        self.lay_out(("Runs", self.runs))

    def plan(self) -> tuple[commands.CommandLine, Callable[[Simulation], Task[PartitionCount]]]:
        self.runs.interpretText()
        runs = self.runs.value()
        return commands.partitions(runs), lambda simulation: partitions_task(simulation, runs)

    def fill_in(self, task: Task[PartitionCount]) -> None:
        self.runs.setValue(task.job.total)
