"""The network diagram."""

from PySide6.QtGui import QAction

from pdpsim.figures.diagram import Diagram
from pdpsim.figures.figure import Notice
from pdpsim.gui.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.part_view import PartView
from pdpsim.simulation.snapshot import Snapshot


class NetworkPanel(Panel):
    title = "Network"
    corner = "top right"
    needs_kernel = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = PartView(controller)
        self.column.addWidget(self.view)

    def refresh(self, snapshot: Snapshot) -> None:
        has_network = snapshot.network.n_units
        self.view.show_figure(
            Diagram(snapshot, self.controller.selected) if has_network else Notice("")
        )

    def export_actions(self) -> list[QAction]:
        return self.view.export_actions()
