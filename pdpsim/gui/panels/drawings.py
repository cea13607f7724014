"""The panels that are just one drawing in which weights can be set."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from pdpsim.figures.diagram import is_drawn_as_groups, network_diagram
from pdpsim.figures.figure import Figure, Notice
from pdpsim.figures.pictures import Pictures, has_pictures
from pdpsim.figures.screen import TemplateScreen
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.network_view import NetworkView
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import IconButton
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.simulation.snapshot import Snapshot


class _Drawing(Panel):
    needs_kernel = False
    view_type = PartView

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = self.view_type(controller)
        self.column.addWidget(self.view)

    def figure(self, snapshot: Snapshot) -> Figure:
        raise NotImplementedError

    def refresh(self, snapshot: Snapshot) -> None:
        self.view.show_figure(self.figure(snapshot))

    def export_actions(self) -> list[QAction]:
        return self.view.export_actions()


class NetworkPanel(_Drawing):
    id = "network"
    title = "Network"
    corner = "top right"
    view_type = NetworkView
    view: NetworkView

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.add_button = IconButton(controller, "plus", "Add a group")
        self.add_button.setText("Group")
        self.add_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.add_button.clicked.connect(self.view.add_group)
        self.tools = [self.add_button]

    def figure(self, snapshot: Snapshot) -> Figure:
        has_units = snapshot.network.n_units > 0
        self.add_button.setVisible(has_units and is_drawn_as_groups(snapshot.network))
        return network_diagram(snapshot, self.controller.selected) if has_units else Notice("")


class TemplatePanel(_Drawing):
    id = "template"
    title = "Template"
    corner = "top left"

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.document.template is not None

    def figure(self, snapshot: Snapshot) -> Figure:
        return TemplateScreen(snapshot)


class PicturesPanel(_Drawing):
    id = "pictures"
    title = "Pictures"
    corner = "top left"
    comes_forward = True

    def applies_to(self, snapshot: Snapshot) -> bool:
        return has_pictures(snapshot.network)

    def figure(self, snapshot: Snapshot) -> Figure:
        return Pictures(snapshot)
