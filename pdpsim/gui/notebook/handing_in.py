"""Making a report, and a spreadsheet of a class's projects, from the window."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from pdpsim.analysis.marks import USUAL_NAME, check_target, handed_in, marking
from pdpsim.commands import Shell
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.exporting import TABLE_KINDS
from pdpsim.gui.widgets.prompts import ask_for_text, choose_folder, choose_save_path
from pdpsim.model.errors import counted
from pdpsim.model.steps import Steps
from pdpsim.model.values import to_name


def make_report(parent: QWidget, controller: Controller) -> None:
    """Ask for the student's name if there is none, and then for the file's."""

    def choose(name: str) -> None:
        stem = "-".join([*re.findall(r"\w+", name.lower())[:6], "report"])
        save = partial(controller.save, "report")
        choose_save_path(parent, "Make a report", controller.folder / stem, {"pdf": "PDF"}, save)

    def sign(typed: str) -> None:
        name = to_name(typed)
        controller.write_notebook(lambda notebook: notebook.signed(name), partial(choose, name))

    def begin(name: str) -> None:
        if name:
            choose(name)
        else:
            question = "Your name, as it should stand on the report:"
            ask_for_text(parent, "Make a report", question, sign)

    # The worker is asked, since the name may have been typed a moment ago.
    controller.call(lambda shell: shell.simulation.document.notebook.student, begin)


def mark_class(parent: QWidget, controller: Controller) -> None:
    def mark(folder: Path, count: int, path: Path) -> None:
        def job(shell: Shell) -> Steps[None]:
            check_target(path, overwrite=True)  # The file dialog has asked.
            shell.say((yield from marking(folder)).save(path))

        controller.tell("output", f"Reading {counted(count, 'project')}…")
        controller.submit(job)

    def choose_file(folder: Path, found: list[Path]) -> None:
        kinds = {suffix: TABLE_KINDS[suffix] for suffix in ("xlsx", "csv")}
        then = partial(mark, folder, sum(not path.is_dir() for path in found))
        choose_save_path(parent, "Save the marks", folder / Path(USUAL_NAME).stem, kinds, then)

    def look_in(folder: Path) -> None:
        controller.call(lambda shell: handed_in(folder), partial(choose_file, folder))

    choose_folder(parent, "The folder with the class's projects", controller.folder, look_in)
