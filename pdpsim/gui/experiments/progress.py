"""Starts, watches and stops an experiment."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.experiments.task import Task
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments import tasks
from pdpsim.gui.widgets.basics import plain_label, set_role, tooltip
from pdpsim.model.errors import counted

_POLL_MS = 100
_SECONDS_PER_REFRESH = 0.4
_SECONDS_TO_ESTIMATE = 3
_SECONDS_TO_READ = 6


class Progress(QWidget):
    advanced = Signal()
    """There are new results, or the experiment has ended."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.task: Task[Experiment] | None = None
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.status = plain_label(role="muted", wrap=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = QPushButton("Stop")
        self.button.setToolTip(tooltip("The runs that are done are kept."))
        self.button.clicked.connect(self._stop_or_go_on)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.bar, 1)
        row.addWidget(self.button)
        row.addWidget(self.status, 3)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._check_progress)
        self._began = self._next_refresh = self._quiet_until = 0.0
        self._done_before = self._done_shown = 0
        self.bar.hide()
        self.button.hide()

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    @property
    def experiment(self) -> Experiment | None:
        return self.task.job if self.task else None

    def run(self, task: Task[Experiment]) -> None:
        """Start it, or go on with it."""
        tasks.start(self._controller, task)
        self.watch(task)

    def watch(self, task: Task[Experiment]) -> None:
        """Show one that has been started, in the place of any other."""
        if task is not self.task:
            self.stop()
        self.task, experiment = task, task.job
        self._began, self._done_before = time.monotonic(), experiment.done
        self._done_shown, self._next_refresh, self._quiet_until = -1, 0, 0
        self.bar.setMaximum(experiment.total)
        self._timer.start()
        self._check_progress()

    def stop(self) -> None:
        if self.task:
            self.task.stop()

    def say(self, text: str, *, is_error: bool = False) -> None:
        """Show a message, and keep the count of runs from replacing it at once."""
        self._quiet_until = time.monotonic() + _SECONDS_TO_READ
        self._show(text, is_error=is_error)

    def _show(self, text: str, *, is_error: bool = False) -> None:
        set_role(self.status, "error" if is_error else "muted")
        self.status.setText(text)

    def _stop_or_go_on(self) -> None:
        if self.is_running:
            self.stop()
        elif self.task:
            self.run(self.task)

    def _check_progress(self) -> None:
        assert self.task is not None
        experiment, now = self.task.job, time.monotonic()
        if not self.task.is_running:
            self._timer.stop()
        done, total = experiment.done, experiment.total
        self.bar.setValue(done)
        self.button.setText("Stop" if self.is_running else "Go on")
        for widget in self.bar, self.button:
            widget.setVisible(done < total)
        if now >= self._quiet_until or not self.is_running:
            self._show(self._words(done, total, now - self._began))
        if not self.is_running or (done != self._done_shown and now >= self._next_refresh):
            self._done_shown = done
            self.advanced.emit()
            # Large results take a while to sum up, so they are shown less often.
            self._next_refresh = now + max(_SECONDS_PER_REFRESH, 10 * (time.monotonic() - now))
        if not self.is_running:
            self.task.raise_fault()

    def _words(self, done: int, total: int, seconds: float) -> str:
        if done == total:
            return f"Done: {counted(total, 'run')}."
        if not self.is_running:
            return f"Stopped after {done:,} of {counted(total, 'run')}."
        words, new = f"{done:,} of {counted(total, 'run')}", done - self._done_before
        if seconds < _SECONDS_TO_ESTIMATE or not new:
            return words
        left = seconds / new * (total - done)
        span = (
            counted(round(left / 60), "minute")
            if left > 90
            else f"{5 + int(left // 5) * 5} seconds"
        )
        return f"{words}, about {span} to go"
