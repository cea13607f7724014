"""A form beside a report, for a job that runs on a copy of the model in a thread of its own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QMenu, QPushButton, QWidget

from pdpsim.commands import Shell
from pdpsim.formats.table import write_table
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_view import ReportView
from pdpsim.gui.widgets.basics import plain_label
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.report import Report
from pdpsim.model.steps import Steps
from pdpsim.model.table import Table

_REFRESH_MS = 250


class Job(Protocol):
    @property
    def done(self) -> int: ...

    def running(self) -> Steps[None]: ...

    def report(self) -> Report: ...

    def table(self) -> Table: ...


class Unsaved(NamedTuple):
    """Results that are in no file."""

    job: object
    what: str
    """In words, for the question."""
    file_name: str
    stop: Callable[[], object]
    save: Callable[[Path], object]


J = TypeVar("J", bound=Job)


class ReportDialog(QDialog, Generic[J]):
    table_name: str
    """For the file that has all of a job's numbers."""
    table_title: str
    """For those in the Export menu."""

    def __init__(
        self, parent: QWidget, controller: Controller, title: str, introduction: Report
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._controller = controller
        self.job: J | None = None
        self._saved: tuple[J, int] | None = None
        self._work: Future[None] | None = None
        self._is_wanted, self._done_shown = False, 0
        self.run_button = QPushButton("Run", default=True)
        self.export_menu = QMenu(self)
        self.export_button = QPushButton("Export", autoDefault=False)
        self.export_button.setMenu(self.export_menu)
        self.export_button.setEnabled(False)
        self.status = plain_label(role="muted", wrap=True)
        self.report_view = ReportView(controller)
        self.report_view.show_report(introduction)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._show_progress)
        self.run_button.clicked.connect(self._run_or_stop)
        self.export_menu.aboutToShow.connect(self._list_exports)

    def plan(self) -> tuple[CommandLine, Callable[[Shell], J]]:
        """The command that the form stands for, and what makes its job in the worker's thread."""
        raise NotImplementedError

    def size_of(self, job: J) -> tuple[int, str]:
        """How many of what it has to do."""
        raise NotImplementedError

    def unsaved(self) -> Unsaved | None:
        job = self.job
        if job is None or not job.done or self._saved == (job, job.done):
            return None
        what = f"the {counted(job.done, self.size_of(job)[1].removesuffix('s'))}"
        save = partial(self._save, job)
        return Unsaved(job, f"{what} of “{self.windowTitle()}”", self.table_name, self.stop, save)

    def stop(self) -> None:
        self._is_wanted = False

    def _save(self, job: J, path: Path) -> None:
        """Runs in the worker's thread."""
        done = job.done
        write_table(path, *job.table())
        self._saved = job, done

    def lay_out(self, *rows: tuple[str, QWidget]) -> None:
        side, em = QWidget(), self._controller.theme.em
        side.setFixedWidth(18 * em)
        form = QFormLayout(side)
        form.setContentsMargins(0, 0, 4, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for label, field in rows:
            if label:
                form.addRow(label, field)
            else:
                form.addRow(field)
        buttons = QHBoxLayout()
        buttons.addWidget(self.run_button)
        buttons.addWidget(self.export_button)
        form.addRow(buttons)
        form.addRow(self.status)
        row = QHBoxLayout(self)
        row.addWidget(side)
        row.addWidget(self.report_view, 1)
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(86 * em, 50 * em)))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # It was closed, and not just minimised.
            self.stop()

    def _run_or_stop(self) -> None:
        """The worker sets it up, so that it has the model with every edit that was sent."""
        if self._timer.isActive():
            self.stop()
            return
        line, make = self.plan()

        def set_up(shell: Shell) -> J | PdpError:
            try:
                return make(shell)
            except PdpError as error:
                return error

        def begin(made: J | PdpError) -> None:
            if isinstance(made, PdpError):
                self._say(f"Not started: {made}.", is_error=True)
            elif self.isVisible() and not self._timer.isActive():
                self._controller.echo(line)
                self._start(made)

        self._controller.call(set_up, begin)

    def _start(self, job: J) -> None:
        def work() -> None:
            for _ in job.running():
                if not (self._is_wanted and self._controller.worker.thread.is_alive()):
                    return

        self.job, self._is_wanted, self._done_shown = job, True, -1
        pool = ThreadPoolExecutor(1, "report")
        self._work = pool.submit(work)
        pool.shutdown(wait=False)
        self._timer.start()
        self._show_progress()

    def _show_progress(self) -> None:
        assert self.job is not None and self._work is not None
        has_ended, done, (total, noun) = self._work.done(), self.job.done, self.size_of(self.job)
        if done != self._done_shown:
            self._done_shown = done
            self.report_view.show_report(self.job.report())
        self.export_button.setEnabled(bool(done))
        self.run_button.setText("Run" if has_ended else "Stop")
        count, is_stopped = f"{done:,} of {total:,} {noun}", has_ended and done < total
        self._say(f"Stopped after {count}." if is_stopped else "Done." if has_ended else count)
        if has_ended:
            self._timer.stop()
            try:
                self._work.result()
            except PdpError as error:
                self._say(f"Stopped: {error}.", is_error=True)

    def _say(self, text: str, *, is_error: bool = False) -> None:
        self.status.setStyleSheet(f"color: {self._controller.theme.error};" if is_error else "")
        self.status.setText(text)

    def _list_exports(self) -> None:
        assert self.job is not None
        save = partial(self._save, self.job)
        actions = table_actions(self, self._controller, self.table_name, self.job.table, write=save)
        self.report_view.list_exports(self.export_menu, [(self.table_title, actions)])
