"""A form beside a report, for a job that runs on a copy of the model in a thread of its own."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QMenu, QPushButton, QWidget

from pdpsim.analysis.experiments.task import J, Task
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments import tasks
from pdpsim.gui.experiments.report_view import ReportView
from pdpsim.gui.widgets.basics import action, plain_label, set_role
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.keys import laptop_keys
from pdpsim.model.errors import PdpError
from pdpsim.model.report import Report
from pdpsim.simulation import Simulation

_REFRESH_MS = 250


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
        self.task: Task[J] | None = None
        self._done_shown = 0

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
        self.addAction(action(self, "Run", self._run, laptop_keys("F5")))
        self.export_menu.aboutToShow.connect(self._list_exports)

    @property
    def job(self) -> J | None:
        return self.task.job if self.task else None

    def plan(self) -> tuple[CommandLine, Callable[[Simulation], Task[J]]]:
        """The command that the form stands for, and what makes its task in the worker's thread."""
        raise NotImplementedError

    def fill_in(self, task: Task[J]) -> None:
        """Make the form say what a command did."""
        raise NotImplementedError

    def watch(self, task: Task[J]) -> None:
        """Show one that a command has started."""
        self.fill_in(task)
        self._show_task(task)

    def stop(self) -> None:
        if self.task:
            self.task.stop()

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
        (self.stop if self._timer.isActive() else self._run)()

    def _run(self) -> None:
        if self._timer.isActive():
            return
        line, make = self.plan()

        def begin(task: Task[J]) -> None:
            if self.isVisible() and not self._timer.isActive():
                self._controller.echo(line)
                tasks.start(self._controller, task)
                self._show_task(task)

        def refuse(error: PdpError) -> None:
            self._say(f"Not started: {error}.", is_error=True)

        tasks.set_up(self._controller, make, begin, refuse)

    def _show_task(self, task: Task[J]) -> None:
        self.stop()
        self.task, self._done_shown = task, -1
        self._timer.start()
        self._show_progress()

    def _show_progress(self) -> None:
        assert self.task is not None
        task, has_ended, done = self.task, not self.task.is_running, self.task.job.done
        if done != self._done_shown:
            self._done_shown = done
            self.report_view.show_report(task.report())
        self.export_button.setEnabled(bool(done))
        self.run_button.setText("Run" if has_ended else "Stop")
        if not has_ended:
            self._say(task.count)
            return
        self._timer.stop()
        self._say("Done." if task.is_complete else f"Stopped after {task.count}.")
        try:
            task.raise_fault()
        except PdpError as error:
            self._say(f"Stopped: {error}.", is_error=True)

    def _say(self, text: str, *, is_error: bool = False) -> None:
        set_role(self.status, "error" if is_error else "muted")
        self.status.setText(text)

    def _list_exports(self) -> None:
        assert self.task is not None
        actions = table_actions(self, self._controller, self.table_name, self.task.table)
        self.report_view.list_exports(self.export_menu, [(self.table_title, actions)])
