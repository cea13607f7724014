"""What the menus have in common."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from pdpsim.gui.shell.window import MainWindow
from pdpsim.programs.base.program import Program


def show_when(window: MainWindow, suits: Callable[[Program], bool], *entries: QAction) -> None:
    """These entries are there only for the programs that they mean something for."""

    def follow() -> None:
        is_shown = suits(window.controller.snapshot.program)
        for entry in entries:
            entry.setVisible(is_shown)

    window.controller.changed.connect(follow)
    follow()
