"""The menu bar, which `app.start` adds to the main window."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from pdpsim.analysis.experiments.tallies import can_tally
from pdpsim.analysis.studies import by_source
from pdpsim.commands.lessons import manual_pages
from pdpsim.course.catalogue import lessons
from pdpsim.formats.files import read_text, write_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.panel_ids import PanelId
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
from pdpsim.gui.dialogs.spreadsheet import open_pasted
from pdpsim.gui.dialogs.text import TextDialog
from pdpsim.gui.shell.appearance import SCHEMES
from pdpsim.gui.shell.examples_menu import add_examples_menu
from pdpsim.gui.shell.files import PARTS
from pdpsim.gui.shell.notebook_menu import add_notebook_entries
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, menu_text
from pdpsim.gui.widgets.part_edits import rename_unit
from pdpsim.gui.widgets.prompts import choose_files, choose_save_path
from pdpsim.gui.widgets.reader import Manual
from pdpsim.model.projections import Piece, drawn_parts, projections_of
from pdpsim.programs.base.program import Program

Keys = QKeySequence.StandardKey
PANEL_KEYS: tuple[PanelId, ...] = (
    *("weight-table", "weights", "network", "patterns", "curve"),
    *("console", "template", "arithmetic", "diagnosis", "hidden"),
)
"""Ctrl+0 to Ctrl+9."""
UNTIL_SOLVED = 1_000_000_000
"""A number of epochs that is never reached."""
_COMPARISONS = {
    "biases": "Compare clamped and free &output biases…",
    "hidden": "Compare numbers of &hidden units…",
    "rule": "Compare learning &rules…",
}


def add_menus(window: MainWindow) -> None:
    _file_menu(window)
    _edit_menu(window)
    add_examples_menu(window)
    _lessons_menu(window)
    _build_menu(window)
    _train_menu(window)
    _experiment_menus(window)
    _view_menu(window)
    _help_menu(window)


def _show_when(window: MainWindow, suits: Callable[[Program], bool], *entries: QAction) -> None:
    """These entries are there only for the programs that they mean something for."""

    def follow() -> None:
        is_shown = suits(window.controller.snapshot.program)
        for entry in entries:
            entry.setVisible(is_shown)

    window.controller.changed.connect(follow)
    follow()


def _has_goal(program: Program) -> bool:
    return program.takes_targets or program.uses("ecrit")


def _file_menu(window: MainWindow) -> None:
    menu, files = window.menuBar().addMenu("&File"), window.files
    menu.addAction(action(menu, "&Open…", files.choose_and_open, Keys.Open))
    recent, earlier = menu.addMenu("Open &recent"), menu.addMenu("Recover &earlier work")

    predict = action(menu, "Answer new ro&ws…", files.choose_and_predict, "Ctrl+Shift+O")
    menu.addAction(predict)

    _show_when(window, lambda program: program.takes_targets, predict)

    def offer_answers() -> None:
        predict.setEnabled(bool(window.controller.snapshot.network.n_units))

    window.controller.changed.connect(offer_answers)
    offer_answers()

    def list_files() -> None:
        for submenu in recent, earlier:
            submenu.clear()
        for path in files.recent():
            text = menu_text(f"{path.name}  ({path.parent.name})")
            recent.addAction(action(recent, text, partial(files.open, [path])))
        for path in files.recovery.set_aside():
            earlier.addAction(action(earlier, menu_text(path.stem), partial(files.recover, path)))
        for submenu in recent, earlier:
            submenu.setEnabled(not submenu.isEmpty())

    menu.aboutToShow.connect(list_files)
    menu.addSeparator()
    menu.addAction(action(menu, "&Save project", files.save, Keys.Save))
    menu.addAction(action(menu, "Save project &as…", files.save_as, "Ctrl+Shift+S"))
    menu.addSeparator()
    saves = {part: action(menu, f"Save &{part}…", partial(files.save_part, part)) for part in PARTS}
    menu.addActions(list(saves.values()))
    _show_when(window, lambda program: program.has_weights, saves["network"], saves["weights"])
    _show_when(window, lambda program: program.takes_patterns, saves["patterns"])
    menu.addSeparator()
    add_notebook_entries(window, menu)
    menu.addAction(action(menu, "&Quit", window.close, "Ctrl+Q"))


def _edit_menu(window: MainWindow) -> None:
    menu, controller = window.menuBar().addMenu("&Edit"), window.controller
    undo = action(menu, "&Undo", partial(controller.stop_and_send, commands.undo()), Keys.Undo)
    redo = action(menu, "&Redo", partial(controller.stop_and_send, commands.redo()))
    redo.setShortcuts(Keys.Redo)
    menu.addActions([undo, redo])

    def paste() -> None:
        open_pasted(controller, window, QGuiApplication.clipboard().text())

    menu.addSeparator()
    menu.addAction(table := action(menu, "&Paste a table as the patterns…", paste, "Ctrl+Shift+V"))
    _show_when(window, lambda program: program.takes_patterns, table)

    def name_steps() -> None:
        snapshot = controller.snapshot
        for entry, verb, label in (
            (undo, "&Undo", snapshot.undo_label),
            (redo, "&Redo", snapshot.redo_label),
        ):
            entry.setText(f"{verb} {menu_text(label)}".strip())
            entry.setEnabled(bool(label))

    controller.changed.connect(name_steps)
    name_steps()


def _lessons_menu(window: MainWindow) -> None:
    menu, sidebar, controller = (
        window.menuBar().addMenu("&Lessons"),
        window.sidebar,
        window.controller,
    )
    for k, (path, title) in enumerate(lessons().items(), 1):
        menu.addAction(
            action(
                menu, f"{'&' * (k < 10)}{k}  {menu_text(title)}", partial(sidebar.open_lesson, path)
            )
        )

    def open_own() -> None:
        kinds = "Lessons (*.md *.txt)"
        choose_files(
            window, "Open a lesson", controller.folder, kinds, lambda p: sidebar.open_lesson(p[0])
        )

    def write_copy(lesson: Path, copy: Path) -> None:
        with controller.reporting(f"Saved {copy.name}. Change it in any text editor."):
            write_text(copy, read_text(lesson) + "\n")

    def save_copy() -> None:
        if sidebar.lesson:
            lesson = sidebar.lesson.lesson.path
            suggestion, save = controller.folder / lesson.stem, partial(write_copy, lesson)
            choose_save_path(window, "Save a copy", suggestion, {"md": "Lesson"}, save)

    menu.addSeparator()
    menu.addAction(action(menu, "&Open your own lesson…", open_own))
    menu.addAction(copy := action(menu, "&Save a copy of this lesson…", save_copy))
    menu.aboutToShow.connect(lambda: copy.setEnabled(sidebar.lesson is not None))


def _help_menu(window: MainWindow) -> None:
    menu, manual = window.menuBar().addMenu("&Help"), Manual(window.controller, window)

    def show(page: Path) -> None:
        if manual.read(page):
            manual.show()
            manual.raise_()

    for k, (page, title) in enumerate(manual_pages().items()):
        menu.addAction(action(menu, title, partial(show, page), None if k else Keys.HelpContents))
    about = f"pdpsim {version('pdpsim')}\nA classroom simulator of connectionist networks."
    menu.addSeparator()
    menu.addAction(
        action(menu, "&About pdpsim", lambda: QMessageBox.about(window, "pdpsim", about))
    )


def _build_menu(window: MainWindow) -> None:
    menu, controller = window.menuBar().addMenu("&Build"), window.controller
    send = controller.send
    menu.addAction(
        action(menu, "&New network…", lambda: NewNetworkDialog(window, controller).open(), Keys.New)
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
    _show_when(window, lambda p: p.takes_targets, add, remove.menuAction())
    _show_when(window, lambda p: p.takes_targets, generate, text, on_patterns[0])
    _show_when(window, takes_random_patterns, random)
    _show_when(window, lambda p: p.reads_words, words)
    _show_when(window, lambda p: p.learns, *on_patterns[1:])
    _show_when(window, lambda p: p.is_wired_by_hand, add_unit)
    _show_when(window, takes_new_groups, add_group)
    submenus = (submenu.menuAction() for submenu in (rename, groups, projections))
    _show_when(window, lambda p: p.has_weights, heal, *submenus)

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
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    menu.setEnabled(bool(pieces))
    for piece in pieces:
        fill_menu(menu.addMenu(menu_text(str(piece))), window, window.controller, piece)


def _list_units(menu: QMenu, window: MainWindow, units: range, do: Callable[[int], object]) -> None:
    menu.clear()
    menu.setEnabled(bool(units))
    for unit in units[:60]:  # The others are reached by a right click where they are drawn.
        label = menu_text(window.controller.snapshot.network.labels[unit])
        menu.addAction(action(menu, label, partial(do, unit)))


def _train_menu(window: MainWindow) -> None:
    menu, controller, speed = (
        window.menuBar().addMenu("&Train"),
        window.controller,
        window.toolbar.speed,
    )
    first, *others = window.toolbar.entries.values()

    def until_solved() -> None:
        controller.stop()
        controller.train(commands.train(UNTIL_SOLVED))

    solve = action(menu, "Train &until solved", until_solved, "Shift+F5")
    menu.addActions([first, solve, *others])
    _show_when(window, _has_goal, solve)

    def name_menu() -> None:
        verb = controller.snapshot.program.verb
        key = max(0, verb.lower().find("t"))  # So that Alt+T opens both Train and Settle.
        menu.setTitle(f"{verb[:key]}&{verb[key:]}")

    controller.changed.connect(name_menu)
    menu.addSeparator()
    menu.addAction(action(menu, "&Faster", lambda: speed.setValue(speed.value() + 1), "Ctrl+."))
    menu.addAction(action(menu, "S&lower", lambda: speed.setValue(speed.value() - 1), "Ctrl+,"))


def _experiment_menus(window: MainWindow) -> None:
    windows = window.experiments
    menu = window.menuBar().addMenu("Ex&periment")
    menu.addAction(seeds := action(menu, "Run &many seeds…", windows.open_experiment, "Ctrl+E"))
    menu.addSeparator()
    for factor, text in _COMPARISONS.items():
        menu.addAction(action(menu, text, partial(windows.open_experiment, factor)))
    menu.addSeparator()
    menu.addAction(action(menu, "Sweep the &damage…", windows.open_sweep))
    _show_when(window, lambda program: program.takes_targets, *menu.actions()[1:])
    _show_when(window, _has_goal, seeds)
    menu.addAction(tally := action(menu, "&Tally where runs end…", windows.open_tally, "Ctrl+T"))
    _show_when(window, can_tally, tally)
    menu.addAction(count := action(menu, "&Count the ways it clusters…", windows.open_partitions))
    _show_when(window, lambda program: program.competes, count)
    _show_when(window, lambda p: _has_goal(p) or can_tally(p) or p.competes, menu.menuAction())

    menu = window.menuBar().addMenu("&Studies")
    menu.setToolTipsVisible(True)
    for source, studies in by_source().items():
        menu.addSeparator()
        # A disabled entry serves as the heading, since not every style shows a section's text.
        menu.addAction(menu_text(source)).setEnabled(False)
        for study in studies:
            opener = partial(windows.open_study, study)
            menu.addAction(action(menu, f"    {menu_text(study.title)}", opener, None, study.about))


def _view_menu(window: MainWindow) -> None:
    menu, appearance = window.menuBar().addMenu("&View"), window.appearance
    entries = {}
    for panel in window.panels.values():
        key = f"Ctrl+{PANEL_KEYS.index(panel.id)}" if panel.id in PANEL_KEYS else None
        show = partial(window.show_panel, panel.id, focus=True)
        entries[panel] = action(menu, panel.title, show, key)
        menu.addAction(entries[panel])
    menu.addSeparator()
    settings = action(menu, "&Side column", window.toggle_sidebar, "Ctrl+Shift+E")
    projector = action(menu, "&Projector mode", appearance.toggle_projector, "Ctrl+Shift+P")
    menu.addActions([settings, projector])
    themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
    for scheme in SCHEMES:
        entry = group.addAction(
            action(themes, scheme.title(), partial(appearance.choose_scheme, scheme))
        )
        entry.setCheckable(True)
        entry.setChecked(scheme == appearance.scheme)
        themes.addAction(entry)
    menu.addAction(action(menu, "&Restore the layout", window.restore_layout))

    def tick() -> None:
        for entry, is_on in (
            (settings, window.sidebar.isVisible()),
            (projector, appearance.is_projector),
        ):
            entry.setCheckable(True)
            entry.setChecked(is_on)

    def enable_panels() -> None:
        for panel, entry in entries.items():
            snapshot = window.controller.snapshot
            entry.setEnabled(panel.applies_to(snapshot))
            entry.setVisible(panel.applies_to(snapshot))
            entry.setText(panel.title_for(snapshot))

    menu.aboutToShow.connect(tick)
    window.controller.changed.connect(enable_panels)
    enable_panels()
