"""A window of results, for an experiment of the user's own or for a study."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.experiments.curves import curves_table, has_curves
from pdpsim.analysis.experiments.results import runs_table
from pdpsim.analysis.experiments.task import Task
from pdpsim.analysis.studies import Study
from pdpsim.commands.experiments import ensemble_task, latest, study_task
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, Message
from pdpsim.gui.experiments import tasks
from pdpsim.gui.experiments.form import ExperimentForm
from pdpsim.gui.experiments.progress import Progress
from pdpsim.gui.experiments.report_view import ReportView
from pdpsim.gui.experiments.runs_view import Entry, RunsView
from pdpsim.gui.widgets.basics import action, bring_forward, tooltip, with_properties
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.keys import laptop_keys
from pdpsim.gui.widgets.wheel import TabWidget
from pdpsim.model.errors import PdpError
from pdpsim.model.report import Report

_INTRODUCTION = Report(
    "One run can be luck",
    [
        "Each seed starts the network from other weights. An experiment trains many seeds of the "
        "main window's model, and shows how many of them learn and how quickly.",
        "Choose something to compare if you like, and press Run. Every condition gets the same "
        "seeds, and the main window is left as it is.",
    ],
)


class ResultsWindow(QWidget):
    def __init__(self, main: QWidget, controller: Controller, title: str) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowTitle(f"{title} – pdpsim")
        self.setWindowIcon(main.windowIcon())
        self._main, self.controller = main, controller
        self.progress = Progress(self.controller)
        self.report_view, self.runs_view = ReportView(self.controller), RunsView()
        self.tabs = TabWidget()
        self.tabs.addTab(self.report_view, "Results")
        self.tabs.addTab(self.runs_view, "Runs")
        self.export_menu = QMenu(self)
        self.export_button = QPushButton("Export")
        self.export_button.setMenu(self.export_menu)
        self.export_button.setEnabled(False)
        self.top, self.body = QHBoxLayout(), QHBoxLayout(self)
        self.top.addWidget(self.progress, 1)
        self.top.addWidget(self.export_button)
        column = QVBoxLayout()
        column.addLayout(self.top)
        column.addWidget(self.tabs, 1)
        self.body.addLayout(column, 1)
        self.addAction(action(self, "Close", self.close, QKeySequence.StandardKey.Close))
        self.addAction(action(self, "Stop", self.progress.stop, "Esc"))
        self.progress.advanced.connect(self._show_results)
        self.export_menu.aboutToShow.connect(self._list_exports)
        self.runs_view.replay_wanted.connect(self._replay)
        self.controller.message_posted.connect(self._on_message)

    def fit_screen(self, width: int) -> None:
        """`width` is in ems."""
        em = self.controller.theme.em
        self.resize(
            (self._main.screen().availableSize() * 0.94).boundedTo(QSize(width * em, 62 * em))
        )

    @property
    def task(self) -> Task[Experiment] | None:
        return self.progress.task

    def watch(self, task: Task[Experiment]) -> None:
        """Show one that a command has started."""
        self.tabs.setCurrentWidget(self.report_view)
        self.progress.watch(task)

    def replay_command(self, experiment: Experiment, entry: Entry) -> CommandLine:
        # `replay` looks in the latest experiment, so this one becomes the latest.
        latest[self.controller.worker.shell.simulation] = experiment
        return commands.replay(entry.trial.seed, entry.condition.label, None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.progress.stop()

    def _show_results(self) -> None:
        if task := self.task:
            self.report_view.show_report(task.report())
            self.runs_view.follow(task.job)
            self.export_button.setEnabled(bool(task.job.done))

    def _list_exports(self) -> None:
        if (experiment := self.progress.experiment) is None:
            return
        actions = partial(table_actions, self, self.controller)
        runs = actions("runs", partial(runs_table, experiment))
        groups = [("Every run, with its seed and settings", runs)]
        if has_curves(experiment):
            curves = actions("averaged curves", partial(curves_table, experiment))
            groups.append(("Every averaged curve, with its interval", curves))
        self.report_view.list_exports(self.export_menu, groups)

    def _replay(self, entry: Entry) -> None:
        assert self.progress.experiment is not None
        if self.controller.activity is not Activity.IDLE:
            self.controller.stop()
        self.controller.train(self.replay_command(self.progress.experiment, entry))
        bring_forward(self._main)

    def _on_message(self, message: Message) -> None:
        """How an export went is told in the main window, which this one may be hiding."""
        if (message.is_bad or message.kind == "done") and not self._main.isActiveWindow():
            self.progress.say(message.text, is_error=message.is_bad)


class ExperimentWindow(ResultsWindow):
    def __init__(self, main: QWidget, controller: Controller) -> None:
        super().__init__(main, controller, "Experiment")
        self.form = ExperimentForm(self.controller)
        self.run_button = with_properties(QPushButton("Run"), objectName="main")
        self.run_button.setToolTip(tooltip("Start the experiment that is set up on the left. (F5)"))
        self.run_button.clicked.connect(self.run)
        self.addAction(action(self, "Run", self.run, laptop_keys("F5")))
        self.body.insertWidget(0, self.form)
        self.top.insertWidget(0, self.run_button)
        self.report_view.show_report(_INTRODUCTION)
        self.controller.theme_changed.connect(self._fit_form)
        self._fit_form()
        self.fit_screen(100)

    def _fit_form(self) -> None:
        self.form.setFixedWidth(18 * self.controller.theme.em)

    def run(self) -> None:
        self.form.runs.interpretText()
        runs = self.form.runs.value()
        try:
            words = self.form.words()
        except PdpError as error:
            self._refuse(error)
            return

        def begin(task: Task[Experiment]) -> None:
            if self.isVisible():
                self.controller.echo(commands.ensemble(runs, words))
                self.progress.run(task)

        tasks.set_up(self.controller, lambda s: ensemble_task(s, runs, words), begin, self._refuse)

    def watch(self, task: Task[Experiment]) -> None:
        self.form.fill_in(task.words, task.job.first_seed)
        super().watch(task)

    def _refuse(self, error: PdpError) -> None:
        self.progress.say(f"Not started: {error}.", is_error=True)


class StudyWindow(ResultsWindow):
    def __init__(self, main: QWidget, controller: Controller, study: Study) -> None:
        super().__init__(main, controller, study.source)
        self.study = study
        self.buttons = {}
        for full, name, runs in (True, "Full", study.full), (False, "Quick", study.quick):
            button = self.buttons[name] = QPushButton(f"{name}: {runs:,} seeds")
            button.clicked.connect(lambda _=False, full=full: self.run_at(full=full))
            self.top.insertWidget(0, button)
            button.setVisible(study.full > study.quick)
        self.fit_screen(80)

    def run_at(self, *, full: bool, is_worth_keeping: bool = True) -> None:
        task = study_task(self.study, full=full)
        task.is_worth_keeping = is_worth_keeping
        self.progress.run(task)

    def replay_command(self, experiment: Experiment, entry: Entry) -> CommandLine:
        return commands.replay(entry.trial.seed, entry.condition.label, self.study.name)
