"""The Build menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from pdpsim.gui.bridge import commands
from pdpsim.gui.dialogs.building import (
    GenerateDialog,
    NewNetworkDialog,
    RandomPatternsDialog,
    SubsetDialog,
    fresh_seed,
    takes_random_patterns,
)
from pdpsim.gui.dialogs.group_menus import fill_menu
from pdpsim.gui.dialogs.groups import AddGroupDialog, AddUnitDialog, takes_new_groups
from pdpsim.gui.dialogs.text import TextDialog
from pdpsim.gui.shell.entries import show_when
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, empty, menu_text
from pdpsim.gui.widgets.part_edits import rename_unit
from pdpsim.model.projections import Piece, drawn_parts, projections_of


def add_build_menu(window: MainWindow) -> None:
    menu, controller = window.menuBar().addMenu("&Build"), window.controller
    send = controller.send
    menu.addAction(
        action(
            menu,
            "&New network…",
            lambda: NewNetworkDialog(window, controller).open(),
            QKeySequence.StandardKey.New,
        )
    )
    menu.addAction(action(menu, "New memor&y from a table…", window.files.choose_and_build_memory))
    menu.addSeparator()
    add = action(menu, "&Add a hidden unit", partial(send, commands.add_hidden()))
    add_unit = action(menu, "&Add a unit…", lambda: AddUnitDialog(window, controller).open())
    menu.addActions([add, add_unit])
    remove, rename = menu.addMenu("&Remove a hidden unit"), menu.addMenu("Rena&me a unit")
    menu.addSeparator()
    add_group = action(menu, "Add a gr&oup…", lambda: AddGroupDialog(window, controller).open())
    menu.addAction(add_group)
    groups, projections = menu.addMenu("Gro&ups"), menu.addMenu("&Projections")
    menu.addAction(heal := action(menu, "H&eal", partial(send, commands.heal())))
    menu.addSeparator()
    generate = action(
        menu, "&Generate patterns…", lambda: GenerateDialog(window, controller).open(), "Ctrl+G"
    )
    text = action(menu, "Patterns from te&xt…", lambda: TextDialog(window, controller).open())
    random = action(
        menu, "Ran&dom patterns…", lambda: RandomPatternsDialog(window, controller).open()
    )
    words = action(menu, "Load a &word list…", window.files.choose_and_load_words)
    on_patterns = [
        action(
            menu, "Make the &targets random", lambda: send(commands.random_targets(fresh_seed()))
        ),
        action(menu, "&Hold out a test set", partial(send, commands.hold_test())),
        action(menu, "Train on a random &subset…", lambda: SubsetDialog(window, controller).open()),
        action(menu, "Train on a&ll patterns again", partial(send, commands.hold_in_all())),
    ]
    menu.addActions([generate, text, random, words, *on_patterns])
    show_when(window, lambda p: p.takes_targets, add, remove.menuAction())
    show_when(window, lambda p: p.takes_targets, generate, text, on_patterns[0])
    show_when(window, takes_random_patterns, random)
    show_when(window, lambda p: p.reads_words, words)
    show_when(window, lambda p: p.learns, *on_patterns[1:])
    show_when(window, lambda p: p.is_wired_by_hand, add_unit)
    show_when(window, takes_new_groups, add_group)
    submenus = (submenu.menuAction() for submenu in (rename, groups, projections))
    show_when(window, lambda p: p.has_weights, heal, *submenus)

    def fit_model() -> None:
        network, patterns = controller.snapshot.network, controller.snapshot.patterns
        for entry in add, add_unit, add_group, random:
            entry.setEnabled(bool(network.n_units))
        heal.setEnabled(network.lesion is not None)
        _list_pieces(groups, window, list(drawn_parts(network)))
        _list_pieces(projections, window, projections_of(network) if network.n_units else [])
        for entry in on_patterns:
            entry.setEnabled(bool(len(patterns)))
        on_patterns[-1].setEnabled(bool(len(patterns.test_rows)))
        _list_units(
            remove,
            window,
            network.hidden,
            lambda u: send(commands.remove_hidden(network, u)),
        )
        _list_units(
            rename, window, range(network.n_units), partial(rename_unit, window, controller)
        )

    menu.aboutToShow.connect(fit_model)


def _list_pieces(menu: QMenu, window: MainWindow, pieces: Sequence[Piece]) -> None:
    empty(menu)
    menu.setEnabled(bool(pieces))
    for piece in pieces:
        fill_menu(menu.addMenu(menu_text(str(piece))), window, window.controller, piece)


def _list_units(menu: QMenu, window: MainWindow, units: range, do: Callable[[int], object]) -> None:
    menu.clear()
    menu.setEnabled(bool(units))
    for unit in units[:60]:  # The others are reached by a right click where they are drawn.
        label = menu_text(window.controller.snapshot.network.labels[unit])
        menu.addAction(action(menu, label, partial(do, unit)))
