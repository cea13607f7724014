"""The Examples menu, with the examples under their topics."""

from functools import partial
from itertools import groupby

from pdpsim.commands.examples import examples
from pdpsim.gui.bridge import commands
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, menu_text


def add_examples_menu(window: MainWindow) -> None:
    """Each topic is a submenu, since one list of them all would outgrow a laptop's screen."""
    menu = window.menuBar().addMenu("E&xamples")
    for topic, members in groupby(examples().values(), lambda example: example.topic):
        submenu = menu.addMenu(menu_text(topic))
        submenu.setToolTipsVisible(True)
        for example in members:
            opener = partial(window.controller.stop_and_send, commands.example(example.name))
            submenu.addAction(
                action(submenu, menu_text(example.title), opener, help_text=example.about)
            )
