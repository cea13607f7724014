"""One quarter of the window: some panels as tabs, with the front one's tools beside them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from pdpsim.gui.controller import Controller
from pdpsim.gui.figure_view import pop_up
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.wheel import TabWidget
from pdpsim.gui.widgets import IconButton, action


class Area(TabWidget):
    def __init__(self, controller: Controller, panels: list[Panel]) -> None:
        super().__init__()
        self._controller, self.panels = controller, panels
        self.export_button = IconButton(controller, "export", "Copy or save this panel")
        self.export_button.clicked.connect(self._offer_exports)
        self.enlarge_button = IconButton(controller, "enlarge", "Fill the window with this panel")
        self.enlarge_button.setCheckable(True)
        corner, self._tools = QWidget(), []
        corner.setObjectName("tools")
        row = _tight_row(corner)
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

    def _show_tools(self) -> None:
        for k, holder in enumerate(self._tools):
            holder.setVisible(k == self.currentIndex())

    def _show_tabs(self) -> None:
        for k, panel in enumerate(self.panels):
            suits = panel.suits(self._controller.snapshot)
            if suits != self.isTabVisible(k):
                if k == self.currentIndex() and not suits:
                    self.setCurrentIndex(0)
                self.setTabVisible(k, suits)
                if suits and panel.comes_forward:
                    self.setCurrentIndex(k)

    def _offer_exports(self) -> None:
        button, actions = self.export_button, self.panels[self.currentIndex()].export_actions()
        if not actions:
            actions = [action(self, "Nothing here to export", lambda: None)]
            actions[0].setEnabled(False)
        pop_up(self, button.mapToGlobal(button.rect().bottomLeft()), actions)


def _tight_row(widget: QWidget) -> QHBoxLayout:
    row = QHBoxLayout(widget)
    row.setContentsMargins(0, 0, 0, 1)
    row.setSpacing(2)
    return row
