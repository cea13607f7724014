"""One quarter of the window: some panels as tabs, with the front one's tools beside them."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import IconButton, action, pop_up, with_properties
from pdpsim.gui.widgets.wheel import TabWidget
from pdpsim.model.views import Views

_TAB_PADDING = 19
"""On both sides of a title together, as the style sheet has it."""


class Area(TabWidget):
    """A title is never cut short. Tabs that do not fit are in the menu under More."""

    panel_chosen = Signal(Panel)
    """From that menu."""
    came_forward = Signal()
    """The model has asked for one of these panels."""

    def __init__(self, controller: Controller, panels: list[Panel]) -> None:
        super().__init__()
        self._controller, self.panels = controller, list(panels)
        self._views: Views | None = None
        self._suited = list(panels)
        self._elsewhere: list[Panel] = []
        self.more_button = with_properties(QToolButton(), text="More ▾", toolTip="Other panels")
        self.more_button.clicked.connect(self._offer_more)
        self._model: object = None
        self.export_button = IconButton(controller, "export", "Copy or save this panel")
        self.export_button.clicked.connect(self._offer_exports)
        self.enlarge_button = IconButton(controller, "enlarge", "Fill the window with this panel")
        self.enlarge_button.setCheckable(True)
        corner, self._tools = QWidget(), []
        corner.setObjectName("tools")
        row = self._tool_row = _tight_row(corner)
        row.addWidget(self.more_button)
        for panel in panels:
            self.addTab(panel, panel.title)
            if not panel.focusProxy():  # So that F1 knows which panel was clicked last.
                panel.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            self._tools.append(holder := QWidget())
            row.addWidget(holder)
            tools = _tight_row(holder)
            for tool in panel.tools:
                tools.addWidget(tool)
        row.addWidget(self.export_button)
        row.addWidget(self.enlarge_button)
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)
        self.tabBar().setDrawBase(False)
        self.setUsesScrollButtons(False)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.currentChanged.connect(self._show_tools)
        self._show_tools()

    def take_over(self, panel: Panel, other: "Area") -> None:
        """Move a panel here from another area."""
        k = other.panels.index(panel)
        holder = other._tools.pop(k)
        del other.panels[k]
        other._suited = [each for each in other._suited if each is not panel]
        other.removeTab(k)
        self.panels.append(panel)
        self._tools.append(holder)
        self._tool_row.insertWidget(1, holder)
        self.addTab(panel, panel.title)
        self._views = None  # It may be the one that the new model wants in front.
        for area in self, other:
            area.follow()
            area._show_tools()

    @property
    def front(self) -> Panel:
        return self.panels[self.currentIndex()]

    def bring_forward(self, panel: Panel) -> None:
        self.setTabVisible(self.panels.index(panel), True)
        self.setCurrentWidget(panel)

    def show_first(self) -> None:
        self.bring_forward((self._suited or self.panels)[0])

    def offer(self, panels: list[Panel]) -> None:
        """Add panels of areas that are out of view to the menu."""
        self._elsewhere = panels
        self._fit_tabs()

    def follow(self) -> None:
        snapshot, before = self._controller.snapshot, self._suited
        if snapshot.document.identity is not self._model:
            self._model, before = snapshot.document.identity, []
        self._suited = [panel for panel in self.panels if panel.applies_to(snapshot)]
        for k, panel in enumerate(self.panels):
            if (title := panel.title_for(snapshot)) != self.tabText(k):
                self.setTabText(k, title)
        if self._suited and self.front not in self._suited:
            self.show_first()
        wanted = [p for p in self._suited if p.comes_forward and p not in before]
        # A figure comes forward when it is chosen, and when a model that has one is opened.
        if (views := snapshot.document.views) is not self._views:
            self._views = views
            wanted += [panel for panel in self._suited if panel.id == views.front]
        if wanted:
            self.bring_forward(wanted[-1])
            self.came_forward.emit()
        self._fit_tabs()

    def minimumSizeHint(self) -> QSize:
        """Room for the front tab and its tools. The other tabs make way."""
        width = self._tab_width(self.front) + self._tools_width() + self._more_width()
        return QSize(
            max(width, self.front.minimumSizeHint().width()), 8 * self._controller.theme.em
        )

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_tabs()
        return super().event(event)

    def _show_tools(self) -> None:
        for k, holder in enumerate(self._tools):
            holder.setVisible(k == self.currentIndex())
        self.updateGeometry()

    def _tab_width(self, panel: Panel) -> int:
        title = self.tabText(self.panels.index(panel))
        return self.tabBar().fontMetrics().horizontalAdvance(title) + _TAB_PADDING

    def _tools_width(self) -> int:
        tools = self._tools[self.currentIndex()], self.export_button, self.enlarge_button
        return sum(max(0, tool.sizeHint().width()) + 2 for tool in tools)

    def _more_width(self) -> int:
        has_more = len(self._suited) > 1 or self._elsewhere
        return self.more_button.sizeHint().width() + 2 if has_more else 0

    def _fit_tabs(self) -> None:
        shown, room = list(self._suited), self.width() - self._tools_width()
        if self._elsewhere or sum(map(self._tab_width, shown)) > room:
            for panel in reversed(self._suited):
                is_over = sum(map(self._tab_width, shown)) > room - self._more_width()
                if is_over and panel is not self.front:
                    shown.remove(panel)
        for k, panel in enumerate(self.panels):
            if self.isTabVisible(k) != (panel in shown):
                self.setTabVisible(k, panel in shown)
        self.more_button.setVisible(bool(self._elsewhere) or shown != self._suited)

    def _offer_more(self) -> None:
        snapshot, button = self._controller.snapshot, self.more_button
        own = [panel for k, panel in enumerate(self.panels) if not self.isTabVisible(k)]
        groups = (
            [
                action(self, panel.title_for(snapshot), partial(self.panel_chosen.emit, panel))
                for panel in panels
                if panel.applies_to(snapshot)
            ]
            for panels in (own, self._elsewhere)
        )
        pop_up(self, button.mapToGlobal(button.rect().bottomLeft()), *groups)

    def _offer_exports(self) -> None:
        button, actions = self.export_button, self.front.export_actions()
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
