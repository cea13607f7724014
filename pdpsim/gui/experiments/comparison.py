"""A row of the experiment form: one setting to compare, and the values to try."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from pdpsim.analysis.experiments import conditions_of
from pdpsim.analysis.experiments.factors import FACTORS, Factor, shown
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import tooltip, with_properties
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.errors import PdpError
from pdpsim.model.parameters import Parameter, spelled
from pdpsim.model.values import full_name
from pdpsim.programs import PROGRAMS
from pdpsim.simulation.document import Document

Subject = Factor | Parameter


class Comparison(QWidget):
    """A setting with fixed choices gets check boxes, and a numeric one a text field."""

    changed = Signal()

    def __init__(
        self, controller: Controller, nothing: str, usual: Mapping[str, str] | None = None
    ) -> None:
        """`nothing` is the entry that compares nothing, and `usual` has values to start with."""
        super().__init__()
        self._controller, self._nothing = controller, nothing
        self._usual = usual or {}
        self._subjects: Mapping[str, Subject] = {}
        self.subject = with_properties(
            ComboBox(), accessibleName="What to compare", maxVisibleItems=24
        )
        self.subject.setSizeAdjustPolicy(
            ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.typed = with_properties(QLineEdit(), accessibleName="Values, with commas between them")
        self.typed.setPlaceholderText("values, with commas between")
        self.ticks: dict[str, QCheckBox] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self.subject)
        self._column.addWidget(self.typed)
        self.typed.hide()
        self.subject.activated.connect(self._show_values)

    @property
    def name(self) -> str:
        return str(self.subject.currentData() or "")

    @property
    def values(self) -> list[str]:
        if self.ticks:
            return [value for value, tick in self.ticks.items() if tick.isChecked()]
        return [value.strip() for value in self.typed.text().split(",") if value.strip()]

    def offer(self, subjects: Mapping[str, Subject]) -> None:
        """What was chosen stays, if it is still on offer."""
        if subjects == self._subjects:
            return
        self._subjects, name = subjects, self.name
        self.subject.clear()
        self.subject.addItem(self._nothing, "")
        for key, subject in subjects.items():
            self.subject.addItem(subject.label, key)
            last = self.subject.count() - 1
            self.subject.setItemData(last, tooltip(subject.meaning), Qt.ItemDataRole.ToolTipRole)
        self.subject.setCurrentIndex(max(0, self.subject.findData(name)))
        if name != self.name:
            self._show_values()

    def choose(self, name: str) -> None:
        self.subject.setCurrentIndex(max(0, self.subject.findData(name)))
        self._show_values()

    def take(self, word: str, values: list[str]) -> bool:
        """Show what a command gave for one setting. False if this row cannot."""
        try:
            name = full_name(word, self._subjects, "a setting")
            choices = _choices(self._subjects[name])
            values = [full_name(v, choices, "a value") for v in values] if choices else values
        except PdpError:
            return False
        self.choose(name)
        self.typed.setText(", ".join(values))
        for value, tick in self.ticks.items():
            tick.setChecked(value in values)
        return True

    def _show_values(self) -> None:
        for tick in self.ticks.values():
            tick.hide()
            tick.deleteLater()
        subject, document = self._subjects.get(self.name), self._controller.snapshot.document
        choices = _choices(subject) if subject else {}
        self.ticks = {value: QCheckBox(text) for value, text in choices.items()}
        for value, tick in self.ticks.items():
            refusal = _why_refused(document, self.name, value) if self.name in FACTORS else ""
            tick.setChecked(not refusal)
            tick.setToolTip(tooltip(refusal) if refusal else "")
            tick.toggled.connect(self.changed)
            self._column.addWidget(tick)
        self.typed.setVisible(bool(subject and not choices))
        if subject and not choices:
            around = ", ".join(dict.fromkeys(_suggestions(subject, document)))
            self.typed.setText(self._usual.get(self.name, around))
        self.setToolTip(tooltip(subject.meaning) if subject else "")
        self.changed.emit()


class OtherLevels(QLineEdit):
    """What a command set that its form has no room for. It shows only when there is some."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Other settings")
        self.setToolTip(tooltip("Also set for these runs, as the command gave it."))
        self.hide()

    @property
    def words(self) -> list[str]:
        return [word.strip() for word in self.text().split(";") if word.strip()]

    def show_levels(self, levels: Mapping[str, list[str]]) -> None:
        self.setText("; ".join(f"{name}={','.join(values)}" for name, values in levels.items()))
        self.setVisible(bool(levels))


def share_out(levels: Mapping[str, list[str]], rows: list[Comparison]) -> dict[str, list[str]]:
    """Show a command's levels in these rows, those that are compared first. Gives the rest."""
    for row in reversed(rows):
        row.choose("")
    free, rest = list(rows), {}
    for word, values in sorted(levels.items(), key=lambda level: len(level[1]) == 1):
        if free and free[0].take(word, values):
            del free[0]
        else:
            rest[word] = values
    return rest


def _choices(subject: Subject) -> dict[str, str]:
    if isinstance(subject, Parameter) and isinstance(subject.default, bool):
        return {"0": "off", "1": "on"}
    if subject.name == "rule":
        return {name: program.title for name, program in PROGRAMS.items() if program.takes_targets}
    return {choice: shown(subject.name, choice) for choice in subject.choices}


def _why_refused(document: Document, name: str, value: str) -> str:
    """Why the model as it stands cannot have this value, if it cannot."""
    if len(document.run.patterns.training_rows):
        try:
            conditions_of(document, {name: value})
        except PdpError as error:
            return str(error)
    return ""


def _suggestions(subject: Subject, document: Document) -> list[str]:
    """Values around the model's own."""
    run = document.run
    if isinstance(subject, Parameter):
        now = run.settings.get(subject.name, subject.default)
        around = (now / 2, now, 2 * now) if now else (0, 0.1, 0.5)
        values = [int(value) if isinstance(now, int) else value for value in around]
        return [spelled(value) for value in values if subject.low <= value <= subject.high]
    hidden, count = max(1, run.network.n_hidden), len(run.patterns)
    suggested: dict[str, tuple[object, ...]] = {
        "hidden": (hidden, hidden + 1, 2 * hidden + 2),
        "subset": (max(1, count // 2), max(1, 3 * count // 4), "all"),
        "stages": (
            "all:200",
            *(f"{name}:100/all:100" for name in [*run.patterns.labelled_sets][:1]),
        ),
    }
    return [*map(str, suggested.get(subject.name, ("none", *run.patterns.names[-1:])))]
