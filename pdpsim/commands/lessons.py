"""Lessons: Markdown files whose links run commands.

A link such as `[Train](<do: reset; strain; show Diagnosis>)` has commands with semicolons between
them. `show PANEL` brings one of the window's panels to the front.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pdpsim.commands.shell import Host, QuitRequest, Shell
from pdpsim.formats.bundled import data_folder
from pdpsim.formats.files import read_text
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.simulation import Simulation

SCHEME = "do:"


class Link(NamedTuple):
    commands: list[str]
    panels: list[str]


def lessons() -> dict[Path, str]:
    """The lessons that come with pdpsim, and their titles."""
    return {path: title_of(path) for path in sorted(data_folder("lessons").glob("*.md"))}


def manual_pages() -> dict[Path, str]:
    """In the order of the manual's contents page."""
    folder = data_folder("docs")
    listed = re.findall(r"\[(.+?)\]\(([\w-]+\.md)\)", read_text(folder / "README.md"))
    return {folder / name: title for title, name in listed}


def title_of(path: Path) -> str:
    heading = re.search(r"^# +(.+)", read_text(path), re.MULTILINE)
    return heading[1].strip() if heading else path.stem


def parse_link(target: str) -> Link:
    steps = [step.strip() for step in target.removeprefix(SCHEME).split(";") if step.strip()]
    panels = [step.removeprefix("show ").strip() for step in steps if step.startswith("show ")]
    return Link([step for step in steps if not step.startswith("show ")], panels)


class LessonShell(Shell):
    """Finds files beside the lesson, and writes none, since a link does not show what it does."""

    introduces_examples = False  # That would give away what the student is asked to predict.

    def __init__(self, simulation: Simulation, host: Host, lesson: Path) -> None:
        super().__init__(simulation, host)
        self.folder = lesson.parent
        self.also_look_in = [data_folder("nets"), data_folder("patterns")]

    def running(self, text: str) -> Steps[None]:
        """A link is one undo step, and `quit` ends only the link."""
        with self.simulation.as_one_step("lesson step"), suppress(QuitRequest):
            yield from super().running(text)

    def writable(self, name: str, *, is_own: bool = False) -> Path:
        raise PdpError("a lesson's link may not write files: use the File menu or the console")
