"""The learning curve, and the timeline under it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from pdpsim.figures.curve import learning_curve, pattern_errors
from pdpsim.figures.figure import Notice
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import plain_label, tooltip, with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.wheel import Slider
from pdpsim.simulation.snapshot import Snapshot
from pdpsim.simulation.timeline import MAX_TRACED_PATTERNS

_SLIDER_LIMIT = 1_000_000_000


class CurvePanel(Panel):
    id = "curve"
    title = "Learning curve"
    corner = "bottom right"
    needs_kernel = False
    share_of_time = 0.15

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = FigureView(controller)
        self.by_pattern = self._toggle("By pattern", "A curve for each pattern's error.")
        self.log = self._toggle("Log", "A logarithmic scale, to see small errors.")
        self.tools = [self.by_pattern, self.log]
        self.timeline = with_properties(
            Slider(Qt.Orientation.Horizontal), accessibleName="Timeline"
        )
        self.timeline.setToolTip(
            tooltip("Drag back to any epoch. You can change things there and train on.")
        )
        self.timeline.sliderPressed.connect(self._begin_rewind)
        self.timeline.valueChanged.connect(self._rewind)
        self.timeline.sliderReleased.connect(self._rewind)
        self._gesture = object()
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(8, 0, 18, 4)
        layout.addWidget(plain_label("Rewind", "muted"))
        layout.addWidget(self.timeline)
        self.column.addWidget(self.view)
        self.column.addWidget(row)

    def refresh(self, snapshot: Snapshot) -> None:
        timeline, log = snapshot.document.timeline, self.log.isChecked()
        for toggle in self.tools:
            toggle.setVisible(snapshot.program.takes_targets)
        if not snapshot.program.takes_targets:
            self.view.show_figure(learning_curve(snapshot))
        elif not self.by_pattern.isChecked():
            self.view.show_figure(learning_curve(snapshot, log=log))
        elif len(snapshot.patterns) > MAX_TRACED_PATTERNS:
            text = f"Curves by pattern are kept for up to {MAX_TRACED_PATTERNS:,} patterns."
            self.view.show_figure(Notice(text))
        else:
            self.view.show_figure(pattern_errors(snapshot, log=log))
        if not self.timeline.isSliderDown():
            first, last = (
                min(e, _SLIDER_LIMIT) for e in (timeline.first_epoch, timeline.curve.end)
            )
            self.timeline.blockSignals(True)
            self.timeline.setRange(min(first, last), last)
            self.timeline.setPageStep(max(1, (last - first) // 10))
            self.timeline.setValue(min(snapshot.run.epochs_done, last))
            self.timeline.blockSignals(False)
            self.timeline.setEnabled(first < last)

    def export_actions(self) -> list[QAction]:
        return self.view.export_actions()

    def _toggle(self, text: str, meaning: str) -> QToolButton:
        button = with_properties(QToolButton(), text=text, checkable=True, toolTip=meaning)
        button.toggled.connect(self.follow)
        return button

    def _begin_rewind(self) -> None:
        self._gesture = object()

    def _rewind(self) -> None:
        if self.controller.activity in (Activity.TRAINING, Activity.WAITING):
            self.controller.stop()
        command = commands.rewind(self.timeline.value())
        send = self.controller.send_draft if self.timeline.isSliderDown() else self.controller.send
        send(command, gesture=self._gesture)
