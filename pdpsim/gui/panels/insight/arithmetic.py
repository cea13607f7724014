"""The selected value's equation, with the present numbers."""

from html import escape

from PySide6.QtWidgets import QToolButton

from pdpsim.analysis.explain import explaining
from pdpsim.figures.parts import Part
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import PagePanel
from pdpsim.gui.widgets.basics import tooltip, with_properties
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.programs.base.equations import Equation, Explanation
from pdpsim.simulation.snapshot import Snapshot


class ArithmeticPanel(PagePanel[Explanation]):
    id = "arithmetic"
    title = "Arithmetic"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Arithmetic of the selected value")
        self.next_step = with_properties(QToolButton(), text="Next step", checkable=True)
        self.next_step.setToolTip(
            tooltip("For a weight or a bias, show the change that training will make next.")
        )
        self.next_step.toggled.connect(self.follow)
        self.tools = [self.next_step]

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.explainer is not None

    def choices(self) -> object:
        return self.controller.selected, self.next_step.isChecked()

    def question(self, snapshot: Snapshot) -> Steps[Explanation]:
        part = self.controller.selected
        self.next_step.setVisible(snapshot.program.learns)
        self.next_step.setEnabled(part is not None and part.kind in ("weight", "bias"))
        return _explaining(snapshot, part, self.next_step.isChecked())

    def show_answer(self, answer: Explanation) -> None:
        muted = self.controller.theme.muted
        notes = "".join(f"<div style='color:{muted}'>{escape(note)}</div>" for note in answer.notes)
        sums = "".join(_sum(equation, muted) for equation in answer.equations)
        self.page.show_html(f"<div><b>{escape(answer.title)}</b></div>{notes}{sums}")


def _explaining(snapshot: Snapshot, part: Part | None, next_step: bool) -> Steps[Explanation]:
    if part is None and snapshot.program.reads_words:
        raise PdpError("click a letter's or a word's bar, and its equation is shown here")
    if part is None:
        bias = ", a bias" * snapshot.program.has_biases
        raise PdpError(
            f"select a weight{bias} or any of a unit's values in Weights or Network, and its "
            "equation is shown here with the present numbers"
        )
    return (yield from explaining(snapshot.run, *part, next_step=next_step))


def _sum(equation: Equation, muted: str) -> str:
    html = f"<p style='margin:7px 0 0 0'><b>{escape(equation.name)}</b> = "
    html += f"{escape(equation.formula)}</p><table cellspacing=0>"
    for operator, amount, working, meaning in equation.lines():
        weight = "normal" if operator in ("", "+") else "bold"
        html += (
            f"<tr><td style='padding:0 8px'>{operator}</td>"
            f"<td align=right style='white-space:nowrap; font-weight:{weight}'>{amount}</td>"
            f"<td style='white-space:nowrap; padding:0 14px'>{working}</td>"
            f"<td style='color:{muted}'>{escape(meaning)}</td></tr>"
        )
    return f"{html}</table>"
