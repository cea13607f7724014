"""The four areas of panels. Where there is no room for all, the latest that were asked for show."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.panel import Corner, Panel
from pdpsim.gui.shell.area import Area
from pdpsim.programs.base.program import Program

LEAST_EM_FOR_FOUR = 56
"""Any narrower, and two panels side by side are too small to read."""
_MOST_TABS = 4
_USUAL_SHARES = {"rows": (5500, 4500), "top": (5700, 4300), "bottom": (5700, 4300)}


class Quarters(QSplitter):
    def __init__(self, controller: Controller, panels: list[Panel]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._controller, self._panels = controller, panels
        self._corners = {
            corner: Area(controller, [panel for panel in panels if panel.corner == corner])
            for corner in get_args(Corner)
        }
        self.areas = list(self._corners.values())
        self._rows = QSplitter(), QSplitter()
        self._splitters = dict(zip(_USUAL_SHARES, (self, *self._rows), strict=True))
        for splitter in self._splitters.values():
            splitter.setHandleWidth(8)
            splitter.setChildrenCollapsible(False)
        for row in self._rows:
            self.addWidget(row)
        # Its panels must never push the window off the screen.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._program: Program | None = None
        self._wanted = self.areas[::3]
        """Those that show in a narrow window, the latest last."""
        self._asked_together: set[Area] = set()
        controller.changed.connect(self._follow)
        for k, area in enumerate(self.areas):
            self._rows[k // 2].addWidget(area)
            area.enlarge_button.toggled.connect(self._arrange)
            area.panel_chosen.connect(partial(self._show_in_place_of, area))
            area.came_forward.connect(partial(self._want, area))
            controller.changed.connect(area.follow)
        controller.theme_changed.connect(self._arrange)

    def area_of(self, panel: Panel) -> Area:
        return next(area for area in self.areas if panel in area.panels)

    def show_panel(self, panel: Panel) -> None:
        chosen = self.area_of(panel)
        for area in self.areas:
            if area is not chosen:
                area.enlarge_button.setChecked(False)
        chosen.bring_forward(panel)
        self._asked_together.add(chosen)
        QTimer.singleShot(0, self, self._asked_together.clear)
        self._want(chosen)

    def restore(self) -> None:
        for area in self.areas:
            area.enlarge_button.setChecked(False)
            area.show_first()
        self._want_the_usual()
        for name, splitter in self._splitters.items():
            splitter.setSizes(_USUAL_SHARES[name])

    def load(self, preferences: QSettings) -> None:
        for name, splitter in self._splitters.items():
            if isinstance(state := preferences.value(f"split/{name}"), QByteArray):
                splitter.restoreState(state)
        self._arrange()

    def save(self, preferences: QSettings) -> None:
        for area in self.areas:
            area.enlarge_button.setChecked(False)
        for name, splitter in self._splitters.items():
            preferences.setValue(f"split/{name}", splitter.saveState())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _want(self, area: Area) -> None:
        """Two show, or three if they were asked for at once, as by one step of a lesson."""
        count = 3 if len(self._asked_together) > 2 else 2
        if area in self._wanted:  # Nothing has to make way.
            count = max(count, len(self._wanted))
        self._wanted = [*(other for other in self._wanted if other is not area), area][-count:]
        self._arrange()

    def _want_the_usual(self) -> None:
        is_drawn = self._controller.snapshot.program.is_wired_by_hand
        main = self._corners["top right" if is_drawn else "top left"]
        self._wanted = [main, self._corners["bottom right"]]
        self._arrange()

    def _show_in_place_of(self, old: Area, panel: Panel) -> None:
        if (new := self.area_of(panel)) not in self._wanted and old in self._wanted:
            self._wanted[self._wanted.index(old)] = new
        self._controller.show_panel(panel.id)

    def _arrange(self) -> None:
        is_narrow = self.width() < LEAST_EM_FOR_FOUR * self._controller.theme.em
        enlarged = [area for area in self.areas if area.enlarge_button.isChecked()]
        shown = enlarged or (self._wanted if is_narrow else self.areas)
        away = [panel for area in self.areas if area not in shown for panel in area.panels]
        for area in self.areas:
            area.setVisible(area in shown)
            area.offer([] if enlarged else away)
        for row in self._rows:
            row.setVisible(any(area.parent() is row for area in shown))
            is_stacked = len(shown) == 2
            row.setOrientation(Qt.Orientation.Vertical if is_stacked else Qt.Orientation.Horizontal)

    def _follow(self) -> None:
        self._fill_empty_area()
        if (program := self._controller.snapshot.program) is not self._program:
            old, self._program = self._program, program
            if not (old and old.takes_targets and program.takes_targets):
                self._want_the_usual()

    def _fill_empty_area(self) -> None:
        """The time course moves to an empty area or, where its own is full, beside the network."""
        snapshot, spare = self._controller.snapshot, next(p for p in self._panels if p.id == "plot")
        used = [p.corner for p in self._panels if p is not spare and p.applies_to(snapshot)]
        is_full = used.count(spare.corner) >= _MOST_TABS and used.count("top right") == 1
        usual = "top right" if is_full else spare.corner
        wanted = self._corners[next((c for c in self._corners if c not in used), usual)]
        if spare not in wanted.panels:
            wanted.take_over(spare, self.area_of(spare))
            self._arrange()
