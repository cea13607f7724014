"""The Experiment and Studies menus, and the windows that they open."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.studies import Study, by_source
from pdpsim.commands.experiments import latest
from pdpsim.gui.experiments.windows import ExperimentWindow, ResultsWindow, StudyWindow
from pdpsim.gui.widgets import action, menu_text

if TYPE_CHECKING:
    from pdpsim.gui.window import MainWindow

_COMPARISONS = {
    "biases": "Compare clamped and free &output biases…",
    "hidden": "Compare numbers of &hidden units…",
    "rule": "Compare learning &rules…",
}


class OpenWindows(QObject):
    """They have no parent, so that the main window can come in front of them for a replay.

    One that is closed keeps its results, until the main window closes too.
    """

    def __init__(self, main: MainWindow) -> None:
        super().__init__(main)
        self._main = main
        self.experiment: ExperimentWindow | None = None
        self.studies: dict[str, StudyWindow] = {}
        main.installEventFilter(self)

    def open_experiment(self, compare: str = "") -> None:
        self.experiment = self.experiment or ExperimentWindow(self._main)
        if compare:
            self.experiment.form.compare(compare)
        self.experiment.bring_forward()

    def open_study(self, study: Study) -> None:
        if study.name not in self.studies:
            self.studies[study.name] = StudyWindow(self._main, study)
            self.studies[study.name].run_at(full=False)
        self.studies[study.name].bring_forward()

    def unsaved(self) -> list[Experiment]:
        """Those with runs that are in no file. A quick study runs again as soon as it is opened."""
        windows = [self.experiment, *(w for w in self.studies.values() if w.is_full)]
        found = [window.progress.experiment for window in windows if window]
        found.append(latest.get(self._main.controller.worker.shell.simulation))
        return [e for e in dict.fromkeys(found) if e and e.done > e.saved]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A close may be called off, but hiding follows only one that was not.
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            windows: list[ResultsWindow | None] = [self.experiment, *self.studies.values()]
            self.experiment, self.studies = None, {}
            for window in filter(None, windows):
                window.close()
                window.deleteLater()
        return False


def add_menus(window: MainWindow) -> None:
    windows = window.experiments
    menu = window.menuBar().addMenu("Ex&periment")
    menu.addAction(action(menu, "Run &many seeds…", windows.open_experiment, "Ctrl+E"))
    menu.addSeparator()
    for factor, text in _COMPARISONS.items():
        menu.addAction(action(menu, text, partial(windows.open_experiment, factor)))

    menu = window.menuBar().addMenu("&Studies")
    menu.setToolTipsVisible(True)
    for source, studies in by_source().items():
        menu.addSeparator()
        menu.addAction(menu_text(source)).setEnabled(
            False
        )  # Not every style shows a section's text.
        for study in studies:
            opener = partial(windows.open_study, study)
            menu.addAction(action(menu, f"    {menu_text(study.title)}", opener, None, study.about))
