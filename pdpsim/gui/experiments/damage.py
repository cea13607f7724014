"""The dialog that sweeps the amount of damage."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from pdpsim.analysis.experiments.report import Report
from pdpsim.analysis.experiments.sweeps import MAX_LESIONS, USUAL_LESIONS, Sweep
from pdpsim.commands import Shell
from pdpsim.commands.experiments import latest_sweep, sweep_from
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_view import ReportView
from pdpsim.gui.widgets.basics import plain_label, tooltip
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.projections import drawn_parts, projections_of

_KINDS = {"units": "Silence units", "connections": "Cut connections", "noise": "Add noise"}
_REFRESH_MS = 250
_INTRODUCTION = Report(
    "How much damage can it take?",
    [
        "A sweep damages copies of the main window's network more and more, in many random ways, "
        "and scores each set of patterns every time.",
        "Train the network first. Then choose the damage, and press Run. The main window is left "
        "as it is.",
    ],
)


class SweepDialog(QDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent)
        self.setWindowTitle("Damage sweep")
        self._controller = controller
        self.sweep: Sweep | None = None
        self._work: Future[None] | None = None
        self._is_wanted, self._done_shown = False, 0
        self._network: Network | None = None
        self.kind, self.where = ComboBox(), ComboBox()
        for kind, text in _KINDS.items():
            self.kind.addItem(text, kind)
        self.where.setSizeAdjustPolicy(
            ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.amounts = QLineEdit(placeholderText="automatic")
        self.amounts.setToolTip(
            tooltip("Such as 0, 0.1, 0.5: shares from 0 to 1, or the noise's standard deviations.")
        )
        self.lesions = SpinBox(minimum=2, maximum=MAX_LESIONS, value=USUAL_LESIONS)
        self.lesions.setToolTip(tooltip("How many random lesions are tried at each amount."))
        self.seed = SpinBox(minimum=0, maximum=10**9, value=1)
        self.run_button = QPushButton("Run", default=True)
        self.export_menu = QMenu(self)
        self.export_button = QPushButton("Export", autoDefault=False)
        self.export_button.setMenu(self.export_menu)
        self.export_button.setEnabled(False)
        self.status = plain_label(role="muted", wrap=True)
        self.report_view = ReportView(controller)
        self.report_view.show_report(_INTRODUCTION)
        self._lay_out()
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._show_progress)
        self.kind.activated.connect(self._offer_places)
        self.run_button.clicked.connect(self._run_or_stop)
        self.export_menu.aboutToShow.connect(self._list_exports)
        controller.changed.connect(self._follow)
        self._follow()

    def _lay_out(self) -> None:
        side, em = QWidget(), self._controller.theme.em
        side.setFixedWidth(18 * em)
        form = QFormLayout(side)
        form.setContentsMargins(0, 0, 4, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Damage", self.kind)
        form.addRow("Where", self.where)
        form.addRow("Amounts", self.amounts)
        form.addRow("Lesions", self.lesions)
        form.addRow("First seed", self.seed)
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
            self._is_wanted = False

    def _follow(self) -> None:
        if self._controller.snapshot.network is not self._network:
            self._offer_places()

    def _offer_places(self) -> None:
        """What was chosen stays, if it is still there. Else a hidden group comes first."""
        network = self._network = self._controller.snapshot.network
        places: dict[str, list[str]] = {}
        if self.kind.currentData() == "units":
            parts = drawn_parts(network)
            places = {
                n: [n] for n in sorted(parts, key=lambda n: parts[n][0] not in network.hidden)
            }
        elif network.n_units:
            places = {f"{sender} → {to}": [to, sender] for to, sender in projections_of(network)}
        chosen = self.where.currentText()
        self.where.clear()
        for text, names in places.items():
            self.where.addItem(text, names)
        self.where.setCurrentText(chosen)

    def _run_or_stop(self) -> None:
        """The worker sets it up, so that it has the model with every edit that was sent."""
        if self._timer.isActive():
            self._is_wanted = False
            return
        for box in self.lesions, self.seed:
            box.interpretText()
        kind, where = self.kind.currentData(), self.where.currentData() or []
        words = [f"lesions={self.lesions.value()}", f"seed={self.seed.value()}"]
        if amounts := self.amounts.text().replace(",", " ").split():
            words.append(f"amounts={','.join(amounts)}")

        def set_up(shell: Shell) -> Sweep | PdpError:
            try:
                return sweep_from(shell.simulation.document, kind, where, words)
            except PdpError as error:
                return error

        def begin(made: Sweep | PdpError) -> None:
            if isinstance(made, PdpError):
                self._say(f"Not started: {made}.", is_error=True)
            elif self.isVisible() and not self._timer.isActive():
                self._controller.echo(commands.sweep(kind, where, words))
                self._start(made)

        self._controller.call(set_up, begin)

    def _start(self, sweep: Sweep) -> None:
        def work() -> None:
            for _ in sweep.running():
                if not (self._is_wanted and self._controller.worker.thread.is_alive()):
                    return

        self.sweep = latest_sweep[self._controller.worker.shell.simulation] = sweep
        self._is_wanted, self._done_shown = True, -1
        pool = ThreadPoolExecutor(1, "sweep")
        self._work = pool.submit(work)
        pool.shutdown(wait=False)
        self._timer.start()
        self._show_progress()

    def _show_progress(self) -> None:
        assert self.sweep is not None and self._work is not None
        has_ended, done = self._work.done(), self.sweep.done
        if done != self._done_shown:
            self._done_shown = done
            self.report_view.show_report(self.sweep.report())
        self.export_button.setEnabled(bool(done))
        self.run_button.setText("Run" if has_ended else "Stop")
        count = f"{done:,} of {self.sweep.lesions:,} lesions"
        is_stopped = has_ended and done < self.sweep.lesions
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
        assert self.sweep is not None
        table = table_actions(self, self._controller, "damage", self.sweep.table)
        self.report_view.list_exports(self.export_menu, [("Every score, with its interval", table)])
