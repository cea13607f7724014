"""Finds lessons."""

import re
from pathlib import Path

from pdpsim.formats.bundled import data_folder
from pdpsim.formats.files import read_text


def lessons() -> dict[Path, str]:
    """Those that come with pdpsim, and their titles."""
    return {path: _title_of(path) for path in sorted(data_folder("lessons").glob("*.md"))}


def lesson_after(path: Path) -> Path | None:
    """In a folder of lessons whose names start with numbers, the next by number."""
    numbered = {
        (int(digits[0]), other.name): other
        for other in path.parent.glob("*.md")
        if (digits := re.match(r"\d+", other.name))
    }
    course = [numbered[key] for key in sorted(numbered)]
    return course[course.index(path) + 1] if path in course[:-1] else None


def lesson_file(file_name: str, project: Path | None) -> Path | None:
    """Where the lesson that a project was saved in is now: beside it, or among pdpsim's own."""
    folders = [*([project.parent] if project else []), data_folder("lessons")]
    places = (folder / Path(file_name).name for folder in folders)
    return next((path for path in places if path.is_file()), None)


def _title_of(path: Path) -> str:
    heading = re.search(r"^# +(.+)", read_text(path), re.MULTILINE)
    return heading[1].strip() if heading else path.stem
