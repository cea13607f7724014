"""The Examples menu, with the examples under their topics."""

from functools import partial
from itertools import groupby

from pdpsim.commands.examples import examples
from pdpsim.gui.bridge import commands
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, menu_text


def add_examples_menu(window: MainWindow) -> None:
    menu = window.menuBar().addMenu("E&xamples")
    menu.setToolTipsVisible(True)
    for topic, members in groupby(examples().values(), lambda example: example.topic):
        menu.addSeparator()
        # A disabled entry serves as the heading, since not every style shows a section's text.
        menu.addAction(menu_text(topic)).setEnabled(False)
        for example in members:
            opener = partial(window.controller.stop_and_send, commands.example(example.name))
            menu.addAction(action(menu, menu_text(example.title), opener, help_text=example.about))
