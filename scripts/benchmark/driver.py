"""Uses the real window, and notes when its weights are drawn."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject
from PySide6.QtWidgets import QApplication

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.shell.app import start
from pdpsim.gui.widgets.figure_view import FigureView

PATIENCE_SECONDS = 120


def application() -> QCoreApplication:
    return QApplication.instance() or QApplication(["pdpsim"])


class Driver(QObject):
    def __init__(self, home: Path) -> None:
        self.application = application()
        super().__init__()
        self.frames = 0
        self.snapshots = self.drawn = 0
        """How many snapshots the window has taken in, and how many it had at the last frame."""
        self.longest_stall = 0.0
        """The longest that the window has been deaf to events, since this was set to 0."""
        self._errors: list[str] = []
        self.window = start(home)
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.controller = self.window.controller
        self.controller.message_posted.connect(self._on_message)
        self.controller.changed.connect(self._count_snapshot)
        for view in self.window.panels["weights"].findChildren(FigureView):
            view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.frames, self.drawn = self.frames + 1, self.snapshots
        return False

    def wait_for(self, condition: Callable[[], object]) -> None:
        """It sleeps between events, as the window does. The window's own timer wakes it."""
        deadline = time.perf_counter() + PATIENCE_SECONDS
        while not condition():
            began = time.perf_counter()
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.longest_stall = max(self.longest_stall, time.perf_counter() - began)
            if self._errors or began > deadline:
                raise RuntimeError(self._errors or "the window did not answer")
        self.application.processEvents()  # Whatever has changed is drawn.

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.wait_for(lambda: time.perf_counter() >= end)

    def settle(self) -> None:
        self.wait_for(lambda: self.controller.is_idle)

    def do(self, command: str) -> None:
        """As if it were typed in the console."""
        self.controller.send(commands.verbatim(command), may_be_long=True)
        self.settle()

    def press_train(self) -> None:
        """The same button stops."""
        self.window.toolbar.button("train").click()

    def go_flat_out(self) -> None:
        slider = self.window.toolbar.speed
        slider.setValue(slider.maximum())

    def close(self) -> None:
        self.window.close_without_asking()

    def _count_snapshot(self) -> None:
        self.snapshots += 1

    def _on_message(self, message: Message) -> None:
        if message.kind in ("error", "fault"):
            self._errors.append(message.text)
