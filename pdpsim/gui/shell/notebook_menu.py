"""The File menu's entries for handing work in and for marking it."""

from functools import cache, partial

from PySide6.QtWidgets import QMenu

from pdpsim.gui.notebook.handing_in import make_report, mark_class
from pdpsim.gui.notebook.window import NotebookWindow
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, bring_forward


def add_notebook_entries(window: MainWindow, menu: QMenu) -> None:
    controller = window.controller

    @cache
    def notebook() -> NotebookWindow:
        made = NotebookWindow(window, controller, window.files.save)
        made.about_to_empty.connect(window.sidebar.close_lesson)  # Its boxes hold answers too.
        return made

    controller.pinned.connect(lambda: notebook().show_newest_pin())
    menu.addAction(action(menu, "Note&book", lambda: bring_forward(notebook()), "Ctrl+B"))
    menu.addAction(action(menu, "&Make a report…", partial(make_report, window, controller)))
    menu.addAction(
        action(menu, "Mar&k a class's projects…", partial(mark_class, window, controller))
    )
    menu.addSeparator()
