"""What only one program has: CHIR's table, and the reader's display."""

from collections.abc import Iterable
from pathlib import Path

from pdpsim.gui.bridge.commands.lines import CommandLine, line_of, name_or_number
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.ia.readout import Choice


def keep_table(on: bool) -> CommandLine:
    return line_of("set mode keeptable", int(on))


def edit_table(
    network: Network, patterns: PatternSet, row: int, unit: int, state: int
) -> CommandLine:
    cell = name_or_number(patterns.names, row), name_or_number(network.labels, unit)
    return line_of("edit inrep", *cell, state)


def supply_table(rows: Iterable[Iterable[int]]) -> CommandLine:
    return line_of("supply inrep", *(state for row in rows for state in row))


def load_table(path: Path) -> CommandLine:
    return line_of("get inrep", path)


def trial(fields: Iterable[tuple[int | str, str]]) -> CommandLine:
    return line_of("trial", *(word for field in fields for word in field), "end")


def force_choice(choice: Choice | None) -> CommandLine:
    return line_of("fcspec", *(choice or "-"))


def rub(position: int, stroke: int, *, out: bool) -> CommandLine:
    return line_of("rub out" if out else "rub in", position, stroke)


def load_words(path: Path) -> CommandLine:
    return line_of("get words", path)
