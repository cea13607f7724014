"""The base class of the panels. A new one also needs a `PanelId` and a place in `PANELS`."""

import time
from typing import ClassVar, Literal

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from pdpsim.gui.bridge.controller import FRAME_MS, Controller
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.bridge.worker import Activity
from pdpsim.simulation.snapshot import Snapshot

Corner = Literal["top left", "top right", "bottom left", "bottom right"]
NO_NETWORK = "There is no network yet. Open one, pick an example, or choose Build ▸ New network."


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
    seconds_between: ClassVar[float] = 0.0
    """The least time between two refreshes during training."""
    share_of_time: ClassVar[float] = 0.07
    """During training, a panel that would take more than this is refreshed less often."""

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

    def export_actions(self) -> list[QAction]:
        return []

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
            self._views = self._views or [
                w for w in self.findChildren(QWidget) if hasattr(w, "paint_seconds")
            ]
            spent = (
                time.thread_time()
                - began
                + sum(getattr(w, "paint_seconds", 0) for w in self._views)
            )
            self._next_refresh = now + max(self.seconds_between, spent / self.share_of_time)

    def showEvent(self, event: QShowEvent) -> None:
        self._next_refresh = 0.0
        self.follow()
