"""Opening and saving from the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from pdpsim.commands import Shell
from pdpsim.commands.opening import LESSON, SUFFIXES
from pdpsim.formats import table
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.answers import open_answers
from pdpsim.gui.dialogs.spreadsheet import TABLES, open_spreadsheet
from pdpsim.gui.shell.recovery import Recovery
from pdpsim.gui.widgets.exporting import TABLE_KINDS
from pdpsim.gui.widgets.prompts import ask, choose_files, choose_save_path, suggested_path

MOST_RECENT = 10
PARTS: dict[commands.Savable, dict[str, str]] = {
    "network": {"net": "Network"},
    "patterns": {"pat": "Patterns", **TABLE_KINDS},
    "weights": {"wts": "Weights"},
}


class Files(QObject):
    def __init__(
        self, window: QWidget, controller: Controller, settings: QSettings, folder: Path
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._settings = window, controller, settings
        self.recovery = Recovery(controller, folder)

    def choose_and_open(self) -> None:
        endings = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*SUFFIXES, LESSON))
        kinds = f"Projects, lessons, 1988 files and spreadsheets ({endings})"
        choose_files(self._window, "Open", self._controller.folder, kinds, self.open)

    def open(self, paths: Sequence[Path]) -> None:
        """Files of any kind, lessons included."""
        if len(paths) in (1, 2) and all(
            path.suffix.lower() in table.READ_SUFFIXES for path in paths
        ):
            self._controller.stop()
            self._remember(paths[0].absolute())
            open_spreadsheet(self._controller, self._window, *paths)
            return
        command = commands.open_files(paths)
        self._controller.stop_and_send(command, then=partial(self._opened, paths[0].absolute()))

    def choose_and_predict(self) -> None:
        def answer(paths: list[Path]) -> None:
            open_answers(self._controller, self._window, paths[0].absolute())

        choose_files(self._window, "Answer new rows", self._controller.folder, TABLES, answer)

    def choose_and_build_memory(self) -> None:
        def build(paths: list[Path]) -> None:
            self._controller.stop_and_send(commands.build_memory(paths[0].absolute()))

        title = "A table with a row for each individual: its name, then its properties"
        choose_files(self._window, title, self._controller.folder, TABLES, build)

    def choose_and_load_words(self) -> None:
        def load(paths: list[Path]) -> None:
            self._controller.stop_and_send(commands.load_words(paths[0].absolute()))

        title, kinds = "A list with a four-letter word on each line", "*.lis *.LIS *.txt *.TXT"
        choose_files(self._window, title, self._controller.folder, f"Word lists ({kinds})", load)

    def _opened(self, path: Path) -> None:
        self._remember(path)
        if path.suffix.lower() == ".tem":
            self._controller.show_panel("template")

    def recent(self) -> list[Path]:
        return [Path(name) for name in str(self._settings.value("recent", "")).splitlines()]

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent()]))[:MOST_RECENT]
        self._settings.setValue("recent", "\n".join(map(str, paths)))

    def save(self, then: Callable[[], object] | None = None) -> None:
        if file := self._controller.snapshot.document.file:
            self._save_project(file, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        save, kinds = partial(self._save_project, then=then), {"pdp": "pdpsim project"}
        choose_save_path(
            self._window, "Save project", suggested_path(self._controller), kinds, save
        )

    def _save_project(self, path: Path, then: Callable[[], object] | None) -> None:
        def saved() -> None:
            self._remember(path)
            if not self._controller.snapshot.document.notebook.summary:  # Else the command said so.
                self._controller.tell("done", f"Saved {path.name}.")
            if then:
                then()

        self._controller.save("project", path, saved)

    def save_part(self, part: commands.Savable) -> None:
        def save(path: Path) -> None:
            saved = partial(self._controller.tell, "done", f"Saved {path.name}.")
            self._controller.save(part, path, saved)

        choose_save_path(
            self._window, f"Save {part}", suggested_path(self._controller), PARTS[part], save
        )

    def recover(self, path: Path) -> None:
        """Open a recovery copy as unsaved work, so that Save asks where it should go."""

        def load(shell: Shell) -> str:
            simulation = shell.simulation
            simulation.recover_project(path)
            return "Your work is back. Save it to keep it."

        self._controller.call(load, partial(self._controller.tell, "output"))

    def offer_recovery(self) -> None:
        if path := self.recovery.rescue():
            text = "pdpsim did not close properly last time. Bring back your unsaved work?"
            ask(
                self._window,
                text,
                ["Bring it back"],
                lambda yes: self.recover(path) if yes else None,
            )
