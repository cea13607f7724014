"""Opens the experiment and study windows, and keeps track of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtWidgets import QWidget

from pdpsim.analysis.experiments.task import Kind, Task
from pdpsim.analysis.studies import Study, study_named
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.experiments import tasks
from pdpsim.gui.experiments.damage import SweepDialog
from pdpsim.gui.experiments.partitions import PartitionsDialog
from pdpsim.gui.experiments.report_dialog import ReportDialog
from pdpsim.gui.experiments.tally import TallyDialog
from pdpsim.gui.experiments.windows import ExperimentWindow, ResultsWindow, StudyWindow
from pdpsim.gui.widgets.basics import bring_forward


class OpenWindows(QObject):
    """These windows have no parent, so that the main window can come in front of them for a replay.

    One that is closed keeps its results, until the main window closes too.
    """

    def __init__(
        self, main: QWidget, controller: Controller, room: Callable[[], QRect | None]
    ) -> None:
        """`room` gives where on the screen a command's window belongs, if that matters."""
        super().__init__(main)
        self._room = room
        self._main, self._controller = main, controller
        self.experiment: ExperimentWindow | None = None
        self.studies: dict[str, StudyWindow] = {}
        self.sweep: SweepDialog | None = None
        self.tally: TallyDialog | None = None
        self.partitions: PartitionsDialog | None = None
        main.installEventFilter(self)
        controller.message_posted.connect(self._on_message)

    def open_experiment(self, compare: str = "") -> ExperimentWindow:
        self.experiment = self.experiment or ExperimentWindow(self._main, self._controller)
        if compare:
            self.experiment.form.compare(compare)
        bring_forward(self.experiment)
        return self.experiment

    def open_sweep(self) -> SweepDialog:
        self.sweep = self.sweep or SweepDialog(self._main, self._controller)
        bring_forward(self.sweep)
        return self.sweep

    def open_tally(self) -> TallyDialog:
        self.tally = self.tally or TallyDialog(self._main, self._controller)
        bring_forward(self.tally)
        return self.tally

    def open_partitions(self) -> PartitionsDialog:
        self.partitions = self.partitions or PartitionsDialog(self._main, self._controller)
        bring_forward(self.partitions)
        return self.partitions

    def open_study(self, study: Study) -> None:
        window = self._study_window(study)
        if window.task is None:  # Looking at a study is not yet work that needs saving.
            window.run_at(full=False, is_worth_keeping=False)
        bring_forward(window)

    @property
    def has_unkept_runs(self) -> bool:
        """Whether an experiment under way has runs that are not in the notebook yet."""
        return any(task.has_unkept_runs for task in self._tasks())

    def keep_runs(self) -> None:
        for task in self._tasks():
            tasks.keep(self._controller, task)

    def _study_window(self, study: Study) -> StudyWindow:
        if study.name not in self.studies:
            self.studies[study.name] = StudyWindow(self._main, self._controller, study)
        return self.studies[study.name]

    def _windows(self) -> list[ResultsWindow | ReportDialog[Any]]:
        windows = self.experiment, self.sweep, self.tally, self.partitions, *self.studies.values()
        return [window for window in windows if window]

    def _tasks(self) -> list[Task[Any]]:
        return [window.task for window in self._windows() if window.task]

    def _on_message(self, message: Message) -> None:
        if message.task is None:
            return
        controller, show = self._controller, partial(self._show, message.task)
        if controller.snapshot is controller.worker.snapshot:
            show()
        else:  # The form must first know the model that the command ran on.
            controller.changed.connect(show, Qt.ConnectionType.SingleShotConnection)

    def _show(self, task: Task[Any]) -> None:
        """Show a command's experiment in the window that the menu opens for its kind."""
        openers: dict[Kind, Callable[[], ResultsWindow | ReportDialog[Any]]] = {
            "ensemble": self.open_experiment,
            "study": lambda: self._study_window(study_named(task.words[0])),
            "sweep": self.open_sweep,
            "tally": self.open_tally,
            "partitions": self.open_partitions,
        }
        window = openers[task.kind]()
        window.watch(task)
        if room := self._room():
            window.setGeometry(room)
        bring_forward(window)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A close may be called off, but hiding follows only one that was not.
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            windows, self.studies = self._windows(), {}
            self.experiment = self.sweep = self.tally = self.partitions = None
            for window in windows:
                window.close()
                window.deleteLater()
        return False
