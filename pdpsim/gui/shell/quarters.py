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

LEAST_EM_FOR_FOUR, LEAST_EM_FOR_THREE = 56, 46
"""Widths. With less, two panels side by side are too small to read."""
LEAST_EM_FOR_TWO = 35
"""The window's height. With less, a second panel shows only if both were asked for at once."""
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
        self._wanted = list(self.areas)
        """The latest last."""
        self._asking: set[Area] = set()
        self._asked = 1
        """How many were last asked for at once, as by one step of a lesson."""
        controller.changed.connect(self._follow)
        for k, area in enumerate(self.areas):
            self._rows[k // 2].addWidget(area)
            area.enlarge_button.toggled.connect(self._arrange)
            area.panel_chosen.connect(partial(self._show_in_place_of, area))
            area.came_forward.connect(partial(self._want, area))
        controller.theme_changed.connect(self._arrange)

    def area_of(self, panel: Panel) -> Area:
        return next(area for area in self.areas if panel in area.panels)

    def show_panel(self, panel: Panel) -> None:
        chosen = self.area_of(panel)
        for area in self.areas:
            if area is not chosen:
                area.enlarge_button.setChecked(False)
        chosen.bring_forward(panel)
        if len(self._asking | {chosen}) > 1 or not chosen.isVisible():
            self._asked = len(self._asking | {chosen})
        self._asking.add(chosen)
        QTimer.singleShot(0, self, self._asking.clear)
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
        self._wanted.remove(area)
        self._wanted.append(area)
        self._arrange()

    def _want_the_usual(self) -> None:
        is_drawn = self._controller.snapshot.program.is_wired_by_hand
        self._asked = 1
        self._want(self._corners["bottom right"])
        self._want(self._corners["top right" if is_drawn else "top left"])

    def _show_in_place_of(self, old: Area, panel: Panel) -> None:
        wanted, new = self._wanted, self.area_of(panel)
        first, second = wanted.index(old), wanted.index(new)
        wanted[first], wanted[second] = new, old
        self._arrange()
        self._controller.show_panel(panel.id)

    def _count(self) -> int:
        """How many areas show."""
        em = self._controller.theme.em
        if self.width() >= LEAST_EM_FOR_FOUR * em:
            return 4
        least = 2 if self.window().height() >= LEAST_EM_FOR_TWO * em else 1
        return min(max(self._asked, least), 3 if self.width() >= LEAST_EM_FOR_THREE * em else 2)

    def _arrange(self) -> None:
        enlarged = [area for area in self.areas if area.enlarge_button.isChecked()]
        shown = enlarged or self._wanted[-self._count() :]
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
        old, self._program = self._program, self._controller.snapshot.program
        is_other_kind = old is not self._program and not (
            old and old.takes_targets and self._program.takes_targets
        )
        if is_other_kind:
            self._want_the_usual()
        for area in self.areas:
            area.follow()
        if is_other_kind and self._program.is_wired_by_hand:  # Its input is given by clicking.
            self._want(self._corners["top right"])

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
