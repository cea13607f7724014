"""Why training is stuck, and what to try."""

from html import escape

from pdpsim.analysis.diagnose.diagnosis import diagnosing
from pdpsim.figures.theme import Theme
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import PagePanel
from pdpsim.model.steps import Steps
from pdpsim.programs.base.findings import Diagnosis, Finding
from pdpsim.simulation.snapshot import Snapshot


class DiagnosisPanel(PagePanel[Diagnosis]):
    id = "diagnosis"
    title = "Diagnosis"
    seconds_between = 1.0

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Diagnosis")

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.takes_targets

    def question(self, snapshot: Snapshot) -> Steps[Diagnosis]:
        return diagnosing(snapshot.document)

    def show_answer(self, answer: Diagnosis) -> None:
        theme = self.controller.theme
        self.page.show_html("".join(_paragraph(finding, theme) for finding in answer.findings))


def _paragraph(finding: Finding, theme: Theme) -> str:
    colour = theme.ink if finding.advice else theme.muted
    lines = [
        f"<b>{escape(finding.headline)}</b>",
        f"<span style='color:{colour}'>{escape(finding.detail)}</span>",
    ]
    if finding.advice:
        lines.append(f"<span style='color:{theme.accent}'>→ {escape(finding.advice)}</span>")
    return f"<p style='margin:0 0 8px 0'>{'<br>'.join(lines)}</p>"
