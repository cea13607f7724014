"""The menu bar, which `app.start` adds to the main window."""

from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from pdpsim.analysis.experiments.tallies import can_tally
from pdpsim.analysis.studies import by_source
from pdpsim.course.catalogue import lessons
from pdpsim.formats.files import read_text, write_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.dialogs.spreadsheet import open_pasted
from pdpsim.gui.shell.appearance import SCHEMES
from pdpsim.gui.shell.build_menu import add_build_menu
from pdpsim.gui.shell.entries import show_when
from pdpsim.gui.shell.examples_menu import add_examples_menu
from pdpsim.gui.shell.files import PARTS
from pdpsim.gui.shell.help import manual_pages
from pdpsim.gui.shell.notebook_menu import add_notebook_entries
from pdpsim.gui.shell.recovery import described
from pdpsim.gui.shell.window import MainWindow
from pdpsim.gui.widgets.basics import action, menu_text, set_submenus
from pdpsim.gui.widgets.keys import laptop_keys, speed_keys
from pdpsim.gui.widgets.prompts import choose_files, choose_save_path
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
    add_build_menu(window)
    _train_menu(window)
    _experiment_menus(window)
    _view_menu(window)
    _help_menu(window)


def _has_goal(program: Program) -> bool:
    return program.takes_targets or program.uses("ecrit")


def _file_menu(window: MainWindow) -> None:
    menu, files = window.menuBar().addMenu("&File"), window.files
    menu.addAction(action(menu, "&Open…", files.choose_and_open, Keys.Open))
    recent, earlier = menu.addMenu("Open &recent"), menu.addMenu("Recover &earlier work")

    predict = action(menu, "Answer new ro&ws…", files.choose_and_predict, "Ctrl+Shift+O")
    menu.addAction(predict)

    show_when(window, lambda program: program.takes_targets, predict)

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
            text = menu_text(described(path, datetime.now()))
            earlier.addAction(action(earlier, text, partial(files.recover, path)))
        for submenu in recent, earlier:
            submenu.setEnabled(not submenu.isEmpty())

    menu.aboutToShow.connect(list_files)
    menu.addSeparator()
    menu.addAction(action(menu, "&Save project", files.save, Keys.Save))
    menu.addAction(action(menu, "Save project &as…", files.save_as, "Ctrl+Shift+S"))
    menu.addSeparator()
    saves = {part: action(menu, f"Save &{part}…", partial(files.save_part, part)) for part in PARTS}
    menu.addActions(list(saves.values()))
    show_when(window, lambda program: program.has_weights, saves["network"], saves["weights"])
    show_when(window, lambda program: program.takes_patterns, saves["patterns"])
    export = menu.addMenu("E&xport")
    export.aboutToShow.connect(partial(_list_exports, export, window))
    menu.addSeparator()
    add_notebook_entries(window, menu)
    menu.addAction(action(menu, "&Quit", window.close, "Ctrl+Q"))


def _list_exports(menu: QMenu, window: MainWindow) -> None:
    """The figures and tables of the panels that are in view."""
    panels, snapshot = (a.front for a in window.areas if a.isVisible()), window.controller.snapshot
    exports = [(panel.title_for(snapshot), panel.export_actions()) for panel in panels]
    set_submenus(menu, [(title, entries) for title, entries in exports if entries])
    if menu.isEmpty():
        menu.addAction("Nothing in view to export").setEnabled(False)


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
    show_when(window, lambda program: program.takes_patterns, table)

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
    menu = window.menuBar().addMenu("&Help")
    menu.addAction(window.help.entry)
    menu.addSeparator()
    for k, (heading, pages) in enumerate(manual_pages().items()):
        place = menu.addMenu(heading) if k else menu  # The first steps need no looking for.
        for page, title in pages.items():
            place.addAction(action(place, title, partial(window.help.manual.open_at, page)))
    about = f"pdpsim {version('pdpsim')}\nA classroom simulator of connectionist networks."
    menu.addSeparator()
    menu.addAction(
        action(menu, "&About pdpsim", lambda: QMessageBox.about(window, "pdpsim", about))
    )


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

    solve = action(menu, "Train &until solved", until_solved, laptop_keys("Shift+F5"))
    menu.addActions([first, solve, *others])
    show_when(window, _has_goal, solve)

    def name_menu() -> None:
        verb = controller.snapshot.program.verb
        key = max(0, verb.lower().find("t"))  # So that Alt+T opens both Train and Settle.
        menu.setTitle(f"{verb[:key]}&{verb[key:]}")

    controller.changed.connect(name_menu)
    menu.addSeparator()
    menu.addAction(
        action(menu, "&Faster", lambda: speed.setValue(speed.value() + 1), speed_keys(faster=True))
    )
    menu.addAction(
        action(menu, "S&lower", lambda: speed.setValue(speed.value() - 1), speed_keys(faster=False))
    )


def _experiment_menus(window: MainWindow) -> None:
    windows = window.experiments
    menu = window.menuBar().addMenu("Ex&periment")
    menu.addAction(seeds := action(menu, "Run &many seeds…", windows.open_experiment, "Ctrl+E"))
    menu.addSeparator()
    for factor, text in _COMPARISONS.items():
        menu.addAction(action(menu, text, partial(windows.open_experiment, factor)))
    menu.addSeparator()
    menu.addAction(action(menu, "Sweep the &damage…", windows.open_sweep))
    show_when(window, lambda program: program.takes_targets, *menu.actions()[1:])
    show_when(window, _has_goal, seeds)
    menu.addAction(tally := action(menu, "&Tally where runs end…", windows.open_tally, "Ctrl+T"))
    show_when(window, can_tally, tally)
    menu.addAction(count := action(menu, "&Count the ways it clusters…", windows.open_partitions))
    show_when(window, lambda program: program.competes, count)
    show_when(window, lambda p: _has_goal(p) or can_tally(p) or p.competes, menu.menuAction())

    menu = window.menuBar().addMenu("&Studies")
    menu.setToolTipsVisible(True)
    for source, studies in by_source().items():
        menu.addSeparator()
        # A disabled entry serves as the heading, since not every style shows a section's text.
        menu.addAction(menu_text(source)).setEnabled(False)
        for study in studies:
            opener = partial(windows.open_study, study)
            menu.addAction(
                action(menu, f"    {menu_text(study.title)}", opener, None, study.question)
            )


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
