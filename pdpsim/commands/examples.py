"""The examples that come with pdpsim."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from pdpsim.formats.files import read_text

FIRST_EXAMPLE = "xor"


class Example(NamedTuple):
    name: str
    title: str
    about: str
    startup: Path


def data_folder(name: str) -> Path:
    """A folder such as nets/, which is inside the package once installed, else beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def examples() -> dict[str, Example]:
    """In the order of nets/index.txt. Each start-up file opens with a title and a description."""
    found = {}
    for name in read_text(data_folder("nets") / "index.txt").split():
        startup = data_folder("nets") / f"{name}.str"
        title, *about = (s[1:].strip() for s in read_text(startup).split("\n") if s.startswith("#"))
        found[name] = Example(name, title, " ".join(about), startup)
    return found
