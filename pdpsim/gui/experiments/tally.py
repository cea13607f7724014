"""The dialog that counts where many runs of a network end."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pdpsim.analysis.experiments import parse_levels
from pdpsim.analysis.experiments.factors import parameters_of
from pdpsim.analysis.experiments.tallies import COOLING, MOST_RUNS, Tally
from pdpsim.analysis.experiments.task import Task
from pdpsim.commands.handbook.settling import tally_task
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.comparison import Comparison, OtherLevels, Subject, share_out
from pdpsim.gui.experiments.report_dialog import ReportDialog
from pdpsim.gui.widgets.basics import plain_label
from pdpsim.gui.widgets.wheel import SpinBox
from pdpsim.model.parameters import Parameter
from pdpsim.model.report import Report
from pdpsim.simulation import Simulation

_INTRODUCTION = Report(
    "Where does it end up?",
    [
        "Units are updated in a random order, so two runs can end differently. A tally lets the "
        "main window's network settle many times, from rest and with its present input, and counts "
        "the states that it ends in.",
        "Choose something to compare if you like, and press Run. With Boltzmann or harmony units "
        "you can compare cooling times. The main window is left as it is.",
    ],
)
_COOLING = Parameter(
    COOLING,
    "Cooling time",
    "Stretches the annealing schedule, and the run, to so many cycles.",
    20,
    low=1,
)
_USUAL_COOLING = "2, 5, 20, 50, 100, 200"


class TallyDialog(ReportDialog[Tally]):
    table_name, table_title = "tally", "Every run, with its seed and its final state"

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Where runs end", _INTRODUCTION)
        self.runs = SpinBox(minimum=1, maximum=MOST_RUNS, value=200, singleStep=100)
        self.seed = SpinBox(minimum=0, maximum=10**9, value=1)
        self.comparison = Comparison(controller, "Nothing", {COOLING: _USUAL_COOLING})
        self.others = OtherLevels()
        self.lay_out(
            ("Runs of each", self.runs),
            ("First seed", self.seed),
            ("", plain_label("Compare", "heading")),
            ("", self.comparison),
            ("", self.others),
        )
        controller.changed.connect(self._follow)
        self._follow()
        self.comparison.choose(COOLING)

    def _follow(self) -> None:
        run = self._controller.snapshot.run
        subjects: dict[str, Subject] = {}
        if run.program.has_temperature(run.settings):
            subjects[COOLING] = _COOLING
        for name, parameter in parameters_of(run.program).items():
            if parameter.shown != "never":
                subjects[name] = parameter
        self.comparison.offer(subjects)

    def plan(self) -> tuple[commands.CommandLine, Callable[[Simulation], Task[Tally]]]:
        for box in self.runs, self.seed:
            box.interpretText()
        runs, words = self.runs.value(), [f"seed={self.seed.value()}"]
        if name := self.comparison.name:
            words.append(f"{name}={','.join(self.comparison.values)}")
        words += self.others.words
        return commands.tally(runs, words), lambda simulation: tally_task(simulation, runs, words)

    def fill_in(self, task: Task[Tally]) -> None:
        levels = parse_levels(task.words[1:])
        levels.pop("seed", None)
        self.runs.setValue(len(task.job.seeds))
        self.seed.setValue(min(task.job.seeds[0], self.seed.maximum()))
        self.others.show_levels(share_out(levels, [self.comparison]))
