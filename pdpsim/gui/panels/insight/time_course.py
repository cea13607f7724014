"""Error and activations by step or by cycle, for networks that have either."""

from pdpsim.analysis.time_course import (
    TimeCourse,
    averages,
    chosen_plot,
    following,
    has_cycles,
    plot_kinds,
    plot_view,
    row_picked,
)
from pdpsim.commands.table import quote, split
from pdpsim.figures.time_course import time_course_figure
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import basis_of_results
from pdpsim.gui.panels.insight.chosen import ChosenPanel, fill, offer
from pdpsim.model.steps import Steps
from pdpsim.model.views import PlotView
from pdpsim.simulation.snapshot import Snapshot

KINDS = {"error": "Error", "right": "Per cent right", "activations": "Activations"}


class TimeCoursePanel(ChosenPanel[TimeCourse]):
    id = "plot"
    title = "Time course"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.kind = self.add_chooser("What to plot", self._choose_kind)
        self.by = self.add_chooser("Average by", self._choose_average)
        self.units = self.add_field(
            "Units or groups to follow",
            "Their names, with spaces between. With none, the most active are shown.",
            self._choose_units,
        )
        self.row.addStretch()

    def applies_to(self, snapshot: Snapshot) -> bool:
        return bool(plot_kinds(snapshot.run))

    def basis(self, snapshot: Snapshot) -> object:
        run = snapshot.run
        if has_cycles(run):
            return snapshot
        return basis_of_results(snapshot), run.epoch, row_picked(run), snapshot.document.views

    def question(self, snapshot: Snapshot) -> Steps[TimeCourse]:
        return following(snapshot.document)

    def show_answer(self, answer: TimeCourse) -> None:
        self.view.show_figure(time_course_figure(answer))

    def refresh(self, snapshot: Snapshot) -> None:
        view, run = chosen_plot(snapshot.document), snapshot.run
        offer(self.kind, {kind: KINDS[kind] for kind in plot_kinds(run)}, view.show)
        offer(self.by, {"": "step by step"} | {t: f"by {t}" for t in averages(run)}, view.by)
        fill(self.units, " ".join(map(quote, view.units)))
        self.kind.setVisible(self.kind.count() > 1)
        self.by.setVisible(view.show != "activations" and self.by.count() > 1)
        self.units.setVisible(view.show == "activations")
        super().refresh(snapshot)

    def _choose_kind(self, show: str) -> None:
        by = None if show == "activations" else self.by.currentData() or None
        self._send(plot_view(self.controller.snapshot.run, show, by=by))

    def _choose_average(self, by: str) -> None:
        self._send(PlotView(self.kind.currentData(), by=by))

    def _choose_units(self, text: str) -> None:
        self._send(PlotView("activations", tuple(w.removesuffix(",") for w in split(text))))

    def _send(self, view: PlotView) -> None:
        self.controller.send(commands.plot(view))
