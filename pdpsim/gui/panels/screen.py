"""The loaded template's own screen."""

from PySide6.QtGui import QAction

from pdpsim.figures.screen import TemplateScreen
from pdpsim.gui.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.part_view import PartView
from pdpsim.simulation.snapshot import Snapshot


class ScreenPanel(Panel):
    title = "Template"
    corner = "top left"
    needs_kernel = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = PartView(controller)
        self.column.addWidget(self.view)

    def suits(self, snapshot: Snapshot) -> bool:
        return snapshot.document.template is not None

    def refresh(self, snapshot: Snapshot) -> None:
        self.view.show_figure(TemplateScreen(snapshot))

    def export_actions(self) -> list[QAction]:
        return self.view.export_actions()
