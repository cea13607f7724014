"""The rule, the output-bias switch, and a form made from the rule's parameter table."""

import re
from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.widgets.basics import Field, plain_label, tooltip, with_properties
from pdpsim.gui.widgets.part_edits import typed_number
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.parameters import Parameter, spelled
from pdpsim.model.patterns import EVERY_SET, PatternSet
from pdpsim.model.values import listing
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program

Control = QCheckBox | ComboBox | QLineEdit
_BIAS_CHOICES = {
    "free": "The output units' biases learn.",
    "clamped": "Hold the output units' biases at 0. One that you then set by hand stays there.",
}


class SettingsForm(QWidget):
    def __init__(self, controller: Controller, only: Collection[str] = ()) -> None:
        """A lesson shows `only` some parameters, and perhaps the rule, the biases or the stage."""
        super().__init__()
        self._controller, self._only = controller, only
        self.fields: dict[str, Control] = {}
        self._rule: Program | None = None
        self._shown: object = None

        self.rule_box = with_properties(ComboBox(), accessibleName="Learning rule")
        self.rule_box.setToolTip(
            tooltip("Switching keeps the network and patterns, and starts again.")
        )
        self.rule_box.activated.connect(
            lambda: controller.stop_and_send(commands.set_rule(self.rule_box.currentData()))
        )
        self.stage_box = with_properties(ComboBox(), accessibleName="Train on")
        self.stage_box.setToolTip(
            tooltip("Train on one set of labelled patterns for now. The others are still scored.")
        )
        self.stage_box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.stage_box.activated.connect(
            lambda: controller.send(commands.stage(self.stage_box.currentData()))
        )
        self._stage_heading = plain_label("Train on", "heading")
        self._stage_heading.setContentsMargins(0, 6, 0, 0)
        self._staged: PatternSet | None = None
        self.bias_buttons = {name: self._bias_button(name) for name in _BIAS_CHOICES}
        self._biases = QWidget()
        switch = QGridLayout(self._biases)
        switch.setContentsMargins(0, 0, 0, 6)
        switch.addWidget(plain_label("Output biases", "heading"), 0, 0, 1, 2)
        for k, button in enumerate(self.bias_buttons.values()):
            switch.addWidget(button, 1, k)
        self.more_button = with_properties(QToolButton(), text="More settings ▾", checkable=True)
        self.more_button.toggled.connect(self._show_more)
        self._form = QFormLayout()
        self._form.setHorizontalSpacing(6)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 6, 6)
        self._heading = plain_label("Learning rule", "heading", wrap=True)
        column.addWidget(self._heading)
        column.addWidget(self.rule_box)
        column.addWidget(self._stage_heading)
        column.addWidget(self.stage_box)
        column.addSpacing(0 if only else 6)
        column.addWidget(self._biases)
        if not only:
            column.addWidget(plain_label("Settings", "heading"))
        column.addLayout(self._form)
        if not only:
            column.addWidget(self.more_button)
            column.addStretch()
        controller.changed.connect(self._follow)
        controller.message_posted.connect(self._revert)
        self._follow()

    def _has(self, name: str) -> bool:
        return not self._only or name in self._only

    def _bias_button(self, name: str) -> QToolButton:
        button = with_properties(
            QToolButton(), text=name.title(), checkable=True, objectName="choice"
        )
        button.setAccessibleName(f"Output biases {name}")
        button.setToolTip(tooltip(_BIAS_CHOICES[name]))
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.clicked.connect(partial(self._choose_biases, name))
        return button

    def _choose_biases(self, name: str) -> None:
        # Clamping again would put biases that were set by hand back to 0.
        if self._controller.snapshot.network.output_bias_state != name:
            self._controller.send(commands.set_output_biases(name))
        self._show_values()

    def _revert(self, message: Message) -> None:
        if message.kind == "error":  # A refused value must not stay in its field.
            self._show_values()
            self._show_stage()

    def _show_stage(self) -> None:
        run, box = self._controller.snapshot.run, self.stage_box
        patterns = self._staged = run.patterns
        sets = patterns.labelled_sets if run.program.learns else {}
        now = tuple(name for name in patterns.stage if name in sets)
        stages = list(dict.fromkeys([(), *((name,) for name in sets), now]))
        box.clear()
        for stage in stages:
            box.addItem(listing(stage) or "all patterns", list(stage or [EVERY_SET]))
        box.setCurrentIndex(stages.index(now))
        for widget in self._stage_heading, box:
            widget.setVisible(bool(sets) and self._has("stage"))

    def _follow(self) -> None:
        run = self._controller.snapshot.run
        if run.patterns is not self._staged or run.program is not self._rule:
            self._show_stage()
        if self._shown != (shown := (run.program, run.settings, run.network)):
            self._shown = shown
            self._show_values()

    def _show_values(self) -> None:
        run = self._controller.snapshot.run
        if run.program is not self._rule:
            self._build(run.program)
        self.rule_box.setCurrentIndex(self.rule_box.findData(run.program.name))
        for name, button in self.bias_buttons.items():
            button.setEnabled(bool(run.network.n_units))
            button.setChecked(button.isEnabled() and run.network.output_bias_state == name)
        for name, field in self.fields.items():
            value = run.program.parameters[name].read(run.settings)
            if isinstance(field, QCheckBox):
                field.setChecked(bool(value))
            elif isinstance(field, ComboBox):
                field.setCurrentIndex(field.findData(value))
            elif not field.isModified():
                field.setText(spelled(value))
        self._show_more()

    def _build(self, program: Program) -> None:
        for field in self.fields.values():
            field.blockSignals(True)  # One that loses the focus as it goes would report an edit.
        while self._form.rowCount():
            self._form.removeRow(0)
        self._rule, self.fields = program, {}
        self._biases.setVisible(program.takes_targets and self._has("biases"))
        # Only rules that learn from targets can take over one another's networks and patterns.
        others = [other for other in PROGRAMS.values() if other.takes_targets]
        self.rule_box.clear()
        for other in others if program.takes_targets else [program]:
            self.rule_box.addItem(other.title, other.name)
        self.rule_box.setVisible(program.takes_targets and self._has("rule"))
        self._heading.setVisible(self._has("rule"))
        self._heading.setText("Learning rule" if program.takes_targets else program.title)
        parameters = [
            p
            for p in program.parameters.values()
            if p.name not in program.unused and self._has(p.name)
        ]
        previous: QWidget = self.bias_buttons["clamped"]
        for parameter in (
            p for shown in ("always", "more") for p in parameters if p.shown == shown
        ):
            field = self.fields[parameter.name] = self._field(parameter)
            field.setAccessibleName(parameter.label)
            field.setToolTip(tooltip(f"{parameter.meaning} ({parameter.name})"))
            if isinstance(field, QCheckBox):
                self._form.addRow(field)
            else:
                field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._form.addRow(label := plain_label(parameter.label), field)
                label.setToolTip(field.toolTip())
            self.setTabOrder(previous, field)
            previous = field

    def _field(self, parameter: Parameter) -> Control:
        send = self._controller.send
        if parameter.choices:
            box = ComboBox()
            for choice in parameter.choices:
                box.addItem(choice, choice)
            box.activated.connect(
                lambda: send(commands.set_parameter(parameter, box.currentData()))
            )
            return box
        if isinstance(parameter.default, bool):
            check = QCheckBox(parameter.label)
            check.clicked.connect(
                lambda: send(commands.set_parameter(parameter, check.isChecked()))
            )
            return check
        line = Field(alignment=Qt.AlignmentFlag.AlignRight)
        line.editingFinished.connect(partial(self._typed, parameter, line))
        return line

    def _typed(self, parameter: Parameter, line: QLineEdit) -> None:
        if not line.isModified():
            return
        line.setModified(False)
        is_whole = isinstance(parameter.default, int)
        text = line.text().strip()
        if is_whole and re.fullmatch(r"\d{1,3}([,. ]\d{3})+", text):  # 10,000 or 10.000
            text = re.sub(r"\D", "", text)
        # A new seed does nothing until the weights are reset.
        resets = parameter.name == "seed" and self._controller.snapshot.network.n_units > 0
        command = commands.set_parameter(parameter, typed_number(text), then_reset=resets)
        self._controller.send(command, gesture=object(), then=self._show_values)

    def _show_more(self) -> None:
        more = self.more_button.isChecked() or bool(self._only)
        self.more_button.setText("Fewer settings ▴" if more else "More settings ▾")
        run = self._controller.snapshot.run
        idle = run.program.idle_parameters(run.settings)
        for name, field in self.fields.items():
            assert self._rule is not None
            is_asked_for = more or self._rule.parameters[name].shown == "always"
            self._form.setRowVisible(field, is_asked_for and name not in idle)
