"""Each output's weights, and the patterns that it wins."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QToolButton

from pdpsim.analysis.clusters import finding_winners
from pdpsim.figures.clusters import Clusters
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import BackgroundPanel
from pdpsim.gui.widgets.basics import tooltip, with_properties
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.model.steps import Steps
from pdpsim.simulation.snapshot import Snapshot


class ClustersView(PartView):
    """Weights are set as anywhere else, and a click on a pattern presents it."""

    def _pattern_at(self, point: QPointF) -> int | None:
        figure, patterns = self.painted, self.controller.snapshot.patterns
        if isinstance(figure, Clusters) and figure.snapshot.patterns is patterns:
            return figure.pattern_at(point)
        return None

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        if (row := self._pattern_at(point)) is None:
            return super().read(point)
        return [Reading(self.controller.snapshot.patterns.names[row])], "Click to present it."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._pattern_at(event.position())
        if row is None or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self.controller.send(commands.view(self.controller.snapshot.patterns, row))


class ClustersPanel(BackgroundPanel[Clusters]):
    id = "clusters"
    title = "Clusters"
    corner = "top left"
    comes_forward = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = ClustersView(controller)
        self.column.addWidget(self.view)
        meaning = "Train from many seeds, and count how often each division comes."
        self.tally = with_properties(QToolButton(), text="Many runs", toolTip=tooltip(meaning))
        self.tools = [self.tally]

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.competes and snapshot.network.n_units > 0

    def question(self, snapshot: Snapshot) -> Steps[Clusters]:
        return Clusters(snapshot, (yield from finding_winners(snapshot.run)))

    def show_answer(self, answer: Clusters) -> None:
        self.view.show_figure(answer)
