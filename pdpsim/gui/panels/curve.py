"""The learning curve, and the timeline under it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from pdpsim.figures.curve import CURVES, curve_title, most_telling
from pdpsim.figures.figure import Figure, Notice
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import action, plain_label, pop_up, tooltip, with_properties
from pdpsim.gui.widgets.chart_view import ChartView
from pdpsim.gui.widgets.wheel import Slider
from pdpsim.simulation.snapshot import Snapshot
from pdpsim.simulation.timeline import MAX_TRACED_PATTERNS

_SLIDER_LIMIT = 1_000_000_000
_CHOICES = {
    "right": ("Per cent right", "How many of each set's patterns the weights got right."),
    "mean": (
        "Mean error",
        "Each set's tss divided by its number of patterns, tested from epoch 0.",
    ),
    "curve": ("Running tss", "The error added up during each epoch, while the weights changed."),
    "errors": ("By pattern", "Each pattern's share of the running tss."),
}


class CurvePanel(Panel):
    id = "curve"
    title = "Learning curve"
    corner = "bottom right"
    needs_kernel = False
    share_of_time = 0.15

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = ChartView(controller)
        self._chosen: str | None = None
        """Until the user chooses, each model gets the curve that suits it."""
        self._log = False
        self._kinds = QActionGroup(self)
        self.chooser = with_properties(QToolButton(), accessibleName="What the curve shows")
        self.chooser.clicked.connect(self._offer_choices)
        self.tools = [self.chooser]
        self.timeline = with_properties(
            Slider(Qt.Orientation.Horizontal), accessibleName="Timeline"
        )
        self.timeline.setToolTip(
            tooltip("Drag back to any point of the run. You can change things there and go on.")
        )
        self.reach = plain_label(role="muted")
        self.reach.setToolTip(
            tooltip(
                "A project from pdpsim 0.1 has no earlier epochs, and a large model or very many "
                "changes leave no room for the oldest. To see them, reset and train again."
            )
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
        layout.addWidget(self.reach)
        self.column.addWidget(self.view)
        self.column.addWidget(row)

    def title_for(self, snapshot: Snapshot) -> str:
        return curve_title(snapshot.program)

    def refresh(self, snapshot: Snapshot) -> None:
        timeline, shown = snapshot.document.timeline, self._shown(snapshot)
        title, meaning = _CHOICES[shown]
        self.chooser.setVisible(snapshot.program.takes_targets)
        self.chooser.setText(f"{title} ▾")
        self.chooser.setToolTip(tooltip(meaning))
        self.view.show_figure(self._figure(snapshot, shown))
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
            self.reach.setText(f"Not kept before {snapshot.program.axis} {first:,}")
            self.reach.setVisible(bool(timeline.curve.length) and first > timeline.curve.start + 1)

    def _shown(self, snapshot: Snapshot) -> str:
        return (snapshot.program.takes_targets and self._chosen) or most_telling(snapshot)

    def _figure(self, snapshot: Snapshot, shown: str) -> Figure:
        if shown == "errors" and len(snapshot.patterns) > MAX_TRACED_PATTERNS:
            return Notice(f"Curves by pattern are kept for up to {MAX_TRACED_PATTERNS:,} patterns.")
        is_log = self._log and snapshot.program.takes_targets and shown != "right"
        return CURVES[shown](snapshot, log=True) if is_log else CURVES[shown](snapshot)

    def _offer_choices(self) -> None:
        shown = self._shown(self.controller.snapshot)

        def entry(text: str, is_on: bool, chosen: str | None, log: bool) -> QAction:
            made = action(self, text, lambda: self._choose(chosen, log))
            made.setCheckable(True)
            made.setChecked(is_on)
            return made

        kinds = [entry(title, k == shown, k, self._log) for k, (title, _) in _CHOICES.items()]
        for kind in kinds:
            self._kinds.addAction(kind)
        log = entry("Log scale", self._log and shown != "right", self._chosen, not self._log)
        log.setEnabled(shown != "right")
        pop_up(self, self.chooser.mapToGlobal(self.chooser.rect().bottomLeft()), kinds, [log])

    def _choose(self, chosen: str | None, log: bool) -> None:
        self._chosen, self._log = chosen, log
        self.follow()

    def _begin_rewind(self) -> None:
        self._gesture = object()

    def _rewind(self) -> None:
        if self.controller.activity in (Activity.TRAINING, Activity.WAITING):
            self.controller.stop()
        command = commands.rewind(self.timeline.value())
        send = self.controller.send_draft if self.timeline.isSliderDown() else self.controller.send
        send(command, gesture=self._gesture)
