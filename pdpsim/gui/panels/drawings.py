"""The panels that are just one drawing in which weights can be set."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from pdpsim.figures.figure import Figure, Notice
from pdpsim.figures.group_diagram import GroupDiagram
from pdpsim.figures.network import Drawing, drawings_of, network_diagram
from pdpsim.figures.pictures import Pictures, has_pictures
from pdpsim.figures.screen import TemplateScreen
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.groups import takes_new_groups
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.panels.unit_view import UnitView
from pdpsim.gui.widgets.basics import IconButton, with_properties
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.gui.widgets.wheel import ComboBox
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


class NetworkPanel(_Drawing):
    id = "network"
    title = "Network"
    corner = "top right"
    view_type = UnitView
    view: UnitView

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.add_button = self._plus_button("Group", self.view.add_group)
        self.unit_button = self._plus_button("Unit", self.view.add_unit)
        self.clear_button = with_properties(QToolButton(), text="Clear inputs")
        self.clear_button.clicked.connect(lambda: controller.send(commands.clear_inputs()))
        self.chooser = with_properties(ComboBox(), accessibleName="How the network is drawn")
        self.chooser.activated.connect(self.follow)
        self._model: object = None
        self._drawings: set[Drawing] = set()
        self.tools = [self.clear_button, self.unit_button, self.add_button, self.chooser]

    def _plus_button(self, text: str, do: Callable[[], None]) -> IconButton:
        button = IconButton(self.controller, "plus", f"Add a {text.lower()}")
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.clicked.connect(lambda: do())
        return button

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.has_weights

    def figure(self, snapshot: Snapshot) -> Figure:
        drawings, model = drawings_of(snapshot), snapshot.document.identity
        if model is not self._model or set(drawings) != self._drawings:
            self._model, self._drawings = model, set(drawings)
            self.chooser.clear()
            for drawing in drawings:
                self.chooser.addItem(drawing.capitalize(), drawing)
        figure: Figure = Notice("")
        if snapshot.network.n_units:
            figure = network_diagram(snapshot, self.controller.selected, self.chooser.currentData())
        is_groups = isinstance(figure, GroupDiagram)
        self.chooser.setVisible(bool(drawings))
        self.add_button.setVisible(is_groups and takes_new_groups(snapshot.program))
        self.unit_button.setVisible(bool(drawings) and not is_groups)
        self.clear_button.setVisible(bool(drawings and snapshot.run.arrays.external.any()))
        return figure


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
        return has_pictures(snapshot.network) and not snapshot.program.competes

    def figure(self, snapshot: Snapshot) -> Figure:
        return Pictures(snapshot)
