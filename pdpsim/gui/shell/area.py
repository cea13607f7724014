"""One quarter of the window: some panels as tabs, with the front one's tools beside them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import IconButton, action, pop_up
from pdpsim.gui.widgets.wheel import TabWidget
from pdpsim.model.views import Views


class Area(TabWidget):
    def __init__(self, controller: Controller, panels: list[Panel]) -> None:
        super().__init__()
        self._controller, self.panels = controller, list(panels)
        self._views: Views | None = None
        self._model: object = None
        self.export_button = IconButton(controller, "export", "Copy or save this panel")
        self.export_button.clicked.connect(self._offer_exports)
        self.enlarge_button = IconButton(controller, "enlarge", "Fill the window with this panel")
        self.enlarge_button.setCheckable(True)
        corner, self._tools = QWidget(), []
        corner.setObjectName("tools")
        row = self._tool_row = _tight_row(corner)
        for panel in panels:
            self.addTab(panel, panel.title)
            self._tools.append(holder := QWidget())
            row.addWidget(holder)
            tools = _tight_row(holder)
            for tool in panel.tools:
                tools.addWidget(tool)
        row.addWidget(self.export_button)
        row.addWidget(self.enlarge_button)
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)
        self.tabBar().setDrawBase(False)
        self.setUsesScrollButtons(False)  # A shortened title is easier to find than a hidden one.
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.currentChanged.connect(self._show_tools)
        controller.changed.connect(self._show_tabs)
        self._show_tools()

    def take_over(self, panel: Panel, other: "Area") -> None:
        """Move a panel here from another area."""
        k = other.panels.index(panel)
        holder = other._tools.pop(k)
        del other.panels[k]
        other.removeTab(k)
        self.panels.append(panel)
        self._tools.append(holder)
        self._tool_row.insertWidget(0, holder)
        self.addTab(panel, panel.title)
        self._views = None  # It may be the one that the new model wants in front.
        for area in self, other:
            area._show_tabs()
            area._show_tools()

    def show_first(self) -> None:
        self.setCurrentIndex(next(filter(self.isTabVisible, range(self.count())), 0))

    def _show_tools(self) -> None:
        for k, holder in enumerate(self._tools):
            holder.setVisible(k == self.currentIndex())

    def _show_tabs(self) -> None:
        suits = [panel.applies_to(self._controller.snapshot) for panel in self.panels]
        model = self._controller.snapshot.document.identity
        is_new, self._model = model is not self._model, model
        arrivals = [
            k for k, fits in enumerate(suits) if fits and (is_new or not self.isTabVisible(k))
        ]
        for k in arrivals:
            self.setTabVisible(k, True)
        if any(suits) and not suits[self.currentIndex()]:
            self.setCurrentIndex(suits.index(True))
        for k, panel in enumerate(self.panels):
            if (title := panel.title_for(self._controller.snapshot)) != self.tabText(k):
                self.setTabText(k, title)
            if not suits[k] and self.isTabVisible(k):
                self.setTabVisible(k, False)
            elif k in arrivals and panel.comes_forward:
                self.setCurrentIndex(k)
        self._show_chosen()

    def _show_chosen(self) -> None:
        """A figure comes forward when it is chosen, and when a model that has one is opened."""
        views = self._controller.snapshot.document.views
        if views is not self._views:
            self._views = views
            for k, panel in enumerate(self.panels):
                if panel.id == views.front and self.isTabVisible(k):
                    self.setCurrentIndex(k)

    def _offer_exports(self) -> None:
        button, actions = self.export_button, self.panels[self.currentIndex()].export_actions()
        if not actions:
            actions = [action(self, "Nothing here to export", lambda: None)]
            actions[0].setEnabled(False)
        pop_up(self, button.mapToGlobal(button.rect().bottomLeft()), actions)


def _tight_row(widget: QWidget) -> QHBoxLayout:
    row = QHBoxLayout(widget)
    # The corner is no taller than the tabs, so any margin would cut the top off a combo box.
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(2)
    return row
