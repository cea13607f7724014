"""The weight matrix, with zoom for large networks; or the weights of one projection."""

import math
from itertools import chain, repeat
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollBar, QToolButton, QWidget

from pdpsim.figures.figure import Notice
from pdpsim.figures.marks import Style
from pdpsim.figures.parts import Part
from pdpsim.figures.projection import ProjectionWeights
from pdpsim.figures.weights import Viewport, WeightMatrix, whole_matrix
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.group_menus import Entries, projection_entries
from pdpsim.gui.panels.panel import NO_NETWORK, Panel
from pdpsim.gui.widgets.basics import IconButton, with_properties
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.gui.widgets.wheel import ComboBox, WheelSteps
from pdpsim.model.projections import Projection
from pdpsim.simulation.snapshot import Snapshot

FEWEST_IN_VIEW = 8


class ProjectionBar(QWidget):
    """Above one projection's weights: the way back, and what can be done with it."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._shown = controller, object()
        self._entries: Entries = {}
        self.back = with_properties(QToolButton(), text="‹ All weights", objectName="choice")
        self.back.clicked.connect(lambda: controller.pick(None))
        self.buttons: list[QToolButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(6, 4, 6, 0)
        self._row.addWidget(self.back)
        self._row.addStretch()

    def offer(self, projection: Projection) -> None:
        snapshot = self._controller.snapshot
        if (wanted := (projection, snapshot.network, snapshot.program)) == self._shown:
            return
        self._shown, self._entries = wanted, projection_entries(self, self._controller, projection)
        while len(self.buttons) < len(self._entries):
            self.buttons.append(button := QToolButton())
            button.clicked.connect(lambda _=False, b=button: self._entries[b.text()]())
            self._row.addWidget(button)
        for button, text in zip(self.buttons, chain(self._entries, repeat("")), strict=False):
            button.setText(text)
            button.setVisible(bool(text))


class WeightsPanel(Panel):
    id = "weights"
    title = "Weights"
    corner = "top left"
    needs_kernel = False
    share_of_time = 0.5

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = PartView(controller)
        self.view.setAccessibleDescription("The Weight table tab has the same numbers as a table.")
        self.marks = with_properties(
            ComboBox(), toolTip="How weights are drawn", accessibleName="Weight marks"
        )
        self.marks.addItems(["Squares", "Heat map", "Numbers"])
        self.marks.currentIndexChanged.connect(self.follow)
        self.zoom_in = IconButton(controller, "plus", "Zoom in")
        self.zoom_out = IconButton(controller, "minus", "Zoom out")
        self.zoom_in.clicked.connect(lambda: self._zoom_by(1))
        self.zoom_out.clicked.connect(lambda: self._zoom_by(-1))
        self.tools = [self.zoom_out, self.zoom_in, self.marks]
        self._bars = QScrollBar(Qt.Orientation.Vertical), QScrollBar(Qt.Orientation.Horizontal)
        self._zoom = 0
        self._zooming, *self._panning = (WheelSteps() for _ in range(3))
        self._followed: Part | None = None
        self._whole: Viewport | None = None
        grid = QGridLayout()
        grid.addWidget(self.view, 0, 0)
        for bar, place in zip(self._bars, [(0, 1), (1, 0)], strict=True):
            bar.valueChanged.connect(self.follow)
            grid.addWidget(bar, *place)
        self.projection_bar = ProjectionBar(controller)
        self.column.addWidget(self.projection_bar)
        self.column.addLayout(grid)
        self.projection_bar.hide()

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.has_weights

    def refresh(self, snapshot: Snapshot) -> None:
        picked = self.controller.picked
        self.projection_bar.setVisible(isinstance(picked, Projection))
        if not snapshot.network.n_units:
            self._viewport(Viewport(range(0), range(0)))
            self.view.show_figure(Notice(NO_NETWORK))
            return
        style: Style = get_args(Style)[self.marks.currentIndex()]
        if isinstance(picked, Projection):
            self._viewport(Viewport(range(0), range(0)))
            self.projection_bar.offer(picked)
            self.view.show_figure(ProjectionWeights(snapshot, picked, style))
            return
        viewport = self._viewport(whole_matrix(snapshot.network))
        self.view.show_figure(WeightMatrix(snapshot, style, viewport, self.controller.selected))

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if steps := self._zooming.take(delta.y()):
                self._zoom_by(1 if steps > 0 else -1)
            return
        for bar, pan, turn in zip(self._bars, self._panning, (delta.y(), delta.x()), strict=True):
            bar.setValue(bar.value() - pan.take(turn, max(1, bar.pageStep() / 8)))

    def _zoom_by(self, steps: int) -> None:
        if steps < 0 or self.zoom_in.isEnabled():
            self._zoom, self._followed = max(0, self._zoom + steps), None
            self.follow()

    def _viewport(self, whole: Viewport) -> Viewport:
        """Set the scroll bars, keep a new selection in view, and give what is in view."""
        if whole != self._whole:
            self._whole, self._zoom = whole, 0
        selected, spans = self.controller.selected, []
        wanted = (
            (selected.unit, selected.sender)
            if selected and selected != self._followed
            else (None, None)
        )
        self._followed = selected
        for units, bar, unit in zip(whole, self._bars, wanted, strict=True):
            count = min(len(units), max(FEWEST_IN_VIEW, math.ceil(len(units) / 2**self._zoom)))
            bar.blockSignals(True)
            bar.setRange(0, len(units) - count)
            bar.setPageStep(count)
            if unit is not None and unit in units:
                at = unit - units.start
                bar.setValue(min(at, max(bar.value(), at - count + 1)))
            bar.blockSignals(False)
            bar.setVisible(count < len(units))
            spans.append(units[bar.value() : bar.value() + count])
        is_large = max(map(len, whole)) > FEWEST_IN_VIEW + 4
        for button in self.zoom_in, self.zoom_out:
            button.setVisible(is_large)
        self.zoom_in.setEnabled(is_large and max(map(len, spans)) > FEWEST_IN_VIEW)
        self.zoom_out.setEnabled(self._zoom > 0)
        return Viewport(*spans)
