"""How a command line is put together, and how it names units and patterns."""

from collections.abc import Iterable
from pathlib import Path
from typing import NewType

from pdpsim.commands import quote
from pdpsim.model.errors import PdpError
from pdpsim.model.values import locate

CommandLine = NewType("CommandLine", str)
"""The controller takes only this, so mypy rejects a command that was put together elsewhere."""


def verbatim(text: str) -> CommandLine:
    """Commands that a person wrote: in the console, in a lesson's link, or to start pdpsim."""
    return CommandLine(text)


def together(lines: Iterable[CommandLine]) -> CommandLine:
    """Several commands, to be sent as one undo step."""
    return CommandLine("\n".join(lines))


def line_of(command: str, *arguments: str | int | Path) -> CommandLine:
    """Arguments are quoted here, so callers give names and paths just as they are."""
    return CommandLine(" ".join([command, *map(quote, arguments)]))


def on_one_line(*lines: CommandLine) -> CommandLine:
    return CommandLine(" ".join(lines))


def name_or_number(names: tuple[str, ...], index: int) -> str:
    """A unit or a pattern goes by its name, unless a command would take that for something else."""
    name = names[index]
    try:
        is_clear = name and name[0] not in "#?" and name.upper() != "E"
        return name if is_clear and locate(name, names, "") == index else str(index)
    except PdpError:
        return str(index)
