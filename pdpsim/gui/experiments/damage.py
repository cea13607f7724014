"""The dialog that sweeps the amount of damage."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QLineEdit,
    QWidget,
)

from pdpsim.analysis.experiments.sweeps import MAX_LESIONS, USUAL_LESIONS, Sweep
from pdpsim.analysis.experiments.task import Task
from pdpsim.commands.environment import choices_in
from pdpsim.commands.experiments import SWEEP_CHOICES, sweep_task
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_dialog import ReportDialog
from pdpsim.gui.widgets.basics import tooltip
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model.network import Network
from pdpsim.model.parameters import spelled
from pdpsim.model.projections import drawn_parts, projections_of
from pdpsim.model.report import Report
from pdpsim.simulation import Simulation

_KINDS = {"units": "Silence units", "connections": "Cut connections", "noise": "Add noise"}
_INTRODUCTION = Report(
    "How much damage can it take?",
    [
        "A sweep damages copies of the main window's network more and more, in many random ways, "
        "and scores each set of patterns every time.",
        "Train the network first. Then choose the damage, and press Run. The main window is left "
        "as it is.",
    ],
)


class SweepDialog(ReportDialog[Sweep]):
    table_name, table_title = "damage", "Every score, with its interval"

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Damage sweep", _INTRODUCTION)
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
        self.lay_out(
            ("Damage", self.kind),
            ("Where", self.where),
            ("Amounts", self.amounts),
            ("Lesions", self.lesions),
            ("First seed", self.seed),
        )
        self.kind.activated.connect(self._offer_places)
        controller.changed.connect(self._follow)
        self._follow()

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

    def plan(self) -> tuple[commands.CommandLine, Callable[[Simulation], Task[Sweep]]]:
        for box in self.lesions, self.seed:
            box.interpretText()
        kind, where = self.kind.currentData(), self.where.currentData() or []
        words = [f"lesions={self.lesions.value()}", f"seed={self.seed.value()}"]
        if amounts := self.amounts.text().replace(",", " ").split():
            words.append(f"amounts={','.join(amounts)}")
        line = commands.sweep(kind, where, words)
        return line, lambda simulation: sweep_task(simulation, kind, where, words)

    def fill_in(self, task: Task[Sweep]) -> None:
        sweep = task.job
        self.kind.setCurrentIndex(self.kind.findData(sweep.kind))
        self._offer_places()
        first_choice = 2 if sweep.kind == "units" else 3
        if self.where.findText(sweep.where) < 0:  # A command can also name a single unit.
            self.where.addItem(sweep.where, [*task.words[1:first_choice]])
        self.where.setCurrentText(sweep.where)
        has_amounts = "amounts" in choices_in([*task.words[first_choice:]], SWEEP_CHOICES)
        self.amounts.setText(", ".join(map(spelled, sweep.amounts)) if has_amounts else "")
        self.lesions.setValue(sweep.lesions)
        self.seed.setValue(min(sweep.seed, self.seed.maximum()))
