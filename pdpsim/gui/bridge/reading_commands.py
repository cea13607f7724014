"""The command lines that the Reading panel sends."""

from collections.abc import Iterable

from pdpsim.gui.bridge.commands import CommandLine, _line
from pdpsim.programs.ia.readout import Choice


def trial(fields: Iterable[tuple[int | str, str]]) -> CommandLine:
    return _line("trial", *(word for field in fields for word in field), "end")


def force_choice(choice: Choice | None) -> CommandLine:
    return _line("fcspec", *(choice or "-"))


def rub(position: int, stroke: int, *, out: bool) -> CommandLine:
    return _line("rub out" if out else "rub in", position, stroke)
