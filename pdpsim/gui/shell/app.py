"""Starts the window."""

import logging
import os
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

import platformdirs
from PySide6.QtCore import QEvent, QProcess, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from pdpsim.commands import Shell
from pdpsim.commands.examples import FIRST_EXAMPLE
from pdpsim.commands.preparing import needs_preparing
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.worker import LOG_FILE, fault_message
from pdpsim.gui.shell.menus import add_menus
from pdpsim.gui.shell.window import MainWindow
from pdpsim.model.steps import Steps


class Application(QApplication):
    file_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        """A Mac passes on a file that is double-clicked or dropped on the icon in this way."""
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit([Path(event.file())])
            return True
        return super().event(event)


def run(first_command: str | None) -> int:
    application = Application(sys.argv)  # All of them, or a Mac would open those files twice.
    application.setApplicationName("pdpsim")
    window = start(platformdirs.user_data_path("pdpsim"), first_command)
    application.setWindowIcon(window.windowIcon())  # For the manual too.
    report_faults(window)
    application.file_opened.connect(window.files.open)
    # In a process of its own, the compiler cannot hold up the window.
    preparer = QProcess()
    if needs_preparing():
        is_app = getattr(sys, "frozen", False)  # The self-contained app is its own executable.
        preparer.start(sys.executable, ["prepare"] if is_app else ["-m", "pdpsim", "prepare"])
    status = application.exec()
    preparer.kill()
    preparer.waitForFinished()
    if threading.active_count() > 1:  # The compiler cannot be stopped, and need not be waited for.
        logging.shutdown()
        os._exit(status)
    return status


def start(home: Path, first_command: str | None = None) -> MainWindow:
    """Show the window, on what the command opens or else on an example."""
    # Training and drawing share Python's global lock. Switching often keeps both responsive.
    sys.setswitchinterval(0.0005)
    window = MainWindow(home)
    add_menus(window)

    def begin(shell: Shell) -> Steps[None]:
        yield from shell.running(first_command or commands.example(FIRST_EXAMPLE))
        shell.simulation.editor.history.past.clear()  # Undo must not lead to an empty window.

    window.controller.submit(begin)
    window.show()
    window.files.offer_recovery()
    return window


def report_faults(window: MainWindow) -> None:
    """An unexpected exception is logged and shown, and the window carries on."""
    log = logging.getLogger("pdpsim")
    log.addHandler(logging.StreamHandler())
    with suppress(OSError):
        LOG_FILE.parent.mkdir(parents=True, exist_ok=True)
        log.addHandler(RotatingFileHandler(LOG_FILE, "a", 1_000_000, 1, "utf-8"))

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        log.error("Unexpected exception", exc_info=(kind, error, trace))
        window.controller.worker.outbox.append(fault_message(error))

    sys.excepthook = report
