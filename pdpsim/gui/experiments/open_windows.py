"""Opens the experiment and study windows, and keeps track of them."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from pdpsim.analysis.experiments import save_runs
from pdpsim.analysis.studies import Study
from pdpsim.commands.experiments import latest
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.damage import SweepDialog
from pdpsim.gui.experiments.partitions import PartitionsDialog
from pdpsim.gui.experiments.report_dialog import Unsaved
from pdpsim.gui.experiments.tally import TallyDialog
from pdpsim.gui.experiments.windows import ExperimentWindow, StudyWindow, bring_forward
from pdpsim.model.errors import counted


class OpenWindows(QObject):
    """These windows have no parent, so that the main window can come in front of them for a replay.

    One that is closed keeps its results, until the main window closes too.
    """

    def __init__(self, main: QWidget, controller: Controller) -> None:
        super().__init__(main)
        self._main, self._controller = main, controller
        self.experiment: ExperimentWindow | None = None
        self.studies: dict[str, StudyWindow] = {}
        self.sweep: SweepDialog | None = None
        self.tally: TallyDialog | None = None
        self.partitions: PartitionsDialog | None = None
        main.installEventFilter(self)

    def open_experiment(self, compare: str = "") -> None:
        self.experiment = self.experiment or ExperimentWindow(self._main, self._controller)
        if compare:
            self.experiment.form.compare(compare)
        self.experiment.bring_forward()

    def open_sweep(self) -> None:
        self.sweep = self.sweep or SweepDialog(self._main, self._controller)
        bring_forward(self.sweep)

    def open_tally(self) -> None:
        self.tally = self.tally or TallyDialog(self._main, self._controller)
        bring_forward(self.tally)

    def open_partitions(self) -> None:
        self.partitions = self.partitions or PartitionsDialog(self._main, self._controller)
        bring_forward(self.partitions)

    def open_study(self, study: Study) -> None:
        if study.name not in self.studies:
            self.studies[study.name] = StudyWindow(self._main, self._controller, study)
            self.studies[study.name].run_at(full=False)
        self.studies[study.name].bring_forward()

    def unsaved(self) -> list[Unsaved]:
        """Those with runs that are in no file. A quick study runs again as soon as it is opened."""
        windows = [self.experiment, *(w for w in self.studies.values() if w.is_full)]
        found = [window.progress.experiment for window in windows if window]
        found.append(latest.get(self._controller.worker.shell.simulation))
        experiments = [
            Unsaved(
                e,
                f"the experiment's {counted(e.done, 'run')}",
                "runs",
                e.stop,
                partial(save_runs, e),
            )
            for e in dict.fromkeys(found)
            if e and e.done > e.saved
        ]
        dialogs = self.sweep, self.tally, self.partitions
        return [*experiments, *filter(None, (dialog.unsaved() for dialog in dialogs if dialog))]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A close may be called off, but hiding follows only one that was not.
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            windows: list[QWidget | None] = [self.experiment, self.sweep, self.tally]
            windows += [self.partitions, *self.studies.values()]
            self.partitions = None
            self.experiment, self.sweep, self.tally, self.studies = None, None, None, {}
            for window in filter(None, windows):
                window.close()
                window.deleteLater()
        return False
