"""The base class of the panels.

A new one also needs a `PanelId`, a place in `PANELS`, and a topic in `shell/help.py`.
"""

import time
from functools import cached_property
from typing import ClassVar, Literal

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from pdpsim.gui.bridge.controller import FRAME_MS, Controller
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.widgets.basics import plain_label
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.simulation.snapshot import Snapshot

Corner = Literal["top left", "top right", "bottom left", "bottom right"]
NO_NETWORK = "There is no network yet. Open one, pick an example, or choose Build ▸ New network."


QUICK_SECONDS = 0.03
"""A panel that is drawn within this time is drawn in every frame."""


class Panel(QWidget):
    """One tab of the window. It reads snapshots, and changes things only by sending commands."""

    id: ClassVar[PanelId]
    """How menus, lessons and other code refer to it."""
    title: ClassVar[str]
    """The text on its tab and in the View menu. Nothing else depends on it."""
    corner: ClassVar[Corner]
    """The area of the window that has its tab."""
    needs_kernel: ClassVar[bool] = True
    """Whether `refresh` must wait until the rule's kernel is compiled."""
    comes_forward: ClassVar[bool] = False
    """Whether it comes to the front when a model that it suits is opened."""
    companion: ClassVar[PanelId | None] = None
    """Another panel that is shown whenever this one is asked for."""
    seconds_between: ClassVar[float] = 0.0
    """The least time between two refreshes during training."""
    share_of_time: ClassVar[float] = 0.07
    """During training, a panel that is too slow for every frame takes this share of the time."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.tools: list[QWidget] = []
        """Small controls, which are shown beside the tabs while this panel is in front."""
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.setAccessibleName(self.title)
        self._views: list[QWidget] = []
        self._next_refresh = 0.0
        self.shown_epoch = 0
        self.lag_note = plain_label(role="muted")
        """Says which epoch is on show, once training has got ahead of this panel."""
        self.lag_note.setParent(self)
        self.lag_note.setAutoFillBackground(True)
        self.lag_note.hide()
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self.follow)
        controller.changed.connect(self.follow)
        controller.activity_changed.connect(self.follow)  # The end of training shows at once.

    def refresh(self, snapshot: Snapshot) -> None:
        """Show this snapshot. Called only while the panel is on view."""

    def applies_to(self, snapshot: Snapshot) -> bool:
        """Whether the panel has a tab at all for this model."""
        return True

    def title_for(self, snapshot: Snapshot) -> str:
        """For a panel that shows different things for different models."""
        return self.title

    @cached_property
    def figure_view(self) -> FigureView | None:
        return self.findChild(FigureView)

    def export_actions(self) -> list[QAction]:
        return self.figure_view.export_actions() if self.figure_view else []

    def follow(self) -> None:
        """Refresh now if the panel is on view, or later if that would slow training down."""
        snapshot, now = self.controller.snapshot, time.perf_counter()
        if not self.isVisible() or (self.needs_kernel and not snapshot.compiled):
            return
        if self.controller.activity is Activity.TRAINING and now < self._next_refresh:
            self._later.start(int((self._next_refresh - now) * 1000) + 2 * FRAME_MS)
        elif self.applies_to(snapshot):
            self._later.stop()
            began = time.thread_time()
            self.refresh(snapshot)
            self.shown_epoch = self.epoch_shown_for(snapshot)
            self._views = self._views or [
                w for w in self.findChildren(QWidget) if hasattr(w, "paint_seconds")
            ]
            spent = (
                time.thread_time()
                - began
                + sum(getattr(w, "paint_seconds", 0) for w in self._views)
            )
            rest = spent / self.share_of_time if spent > QUICK_SECONDS else 0
            self._next_refresh = now + max(self.seconds_between, rest)
        self._note_lag()

    def epoch_shown_for(self, snapshot: Snapshot) -> int:
        """Just after `refresh`."""
        return snapshot.run.epoch

    def _note_lag(self) -> None:
        """Once up, the note stays until training ends, so that it does not flicker."""
        snapshot, note = self.controller.snapshot, self.lag_note
        lags = self.shown_epoch != snapshot.run.epoch or not note.isHidden()
        note.setVisible(lags and self.controller.activity is Activity.TRAINING)
        if not note.isHidden():
            note.setText(f" at {snapshot.program.axis} {self.shown_epoch:,} ")
            if self.column.indexOf(note) < 0:  # In the figure's corner, clear of any controls.
                note.adjustSize()
                top = self.figure_view.y() if self.figure_view else 0
                note.move(self.width() - note.width() - 2, top + 1)
                note.raise_()

    def showEvent(self, event: QShowEvent) -> None:
        self._next_refresh = 0.0
        self.follow()
