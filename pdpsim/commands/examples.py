"""The examples that come with pdpsim."""

from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pdpsim.formats.bundled import data_folder
from pdpsim.formats.files import read_text

FIRST_EXAMPLE = "xor"


class Example(NamedTuple):
    name: str
    title: str
    about: str
    startup: Path
    topic: str


@cache
def examples() -> dict[str, Example]:
    """In the order of nets/index.txt, which has a line for each topic: `TOPIC: NAME NAME ...`."""
    lines = (
        line.rpartition(":") for line in read_text(data_folder("nets") / "index.txt").split("\n")
    )
    return {name: _example(name, topic) for topic, _, names in lines for name in names.split()}


def _example(name: str, topic: str) -> Example:
    """A start-up file opens with a comment: its title, and then what to press and to watch."""
    startup = data_folder("nets") / f"{name}.str"
    comment = takewhile(lambda line: line.startswith("#"), read_text(startup).split("\n"))
    title, *about = (line[1:].strip() for line in comment)
    return Example(name, title, " ".join(about), startup, topic)
