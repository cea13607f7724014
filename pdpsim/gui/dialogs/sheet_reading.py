"""Reading a spreadsheet for its preview, and making a first guess at its columns."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pdpsim.commands import Shell
from pdpsim.formats.choices import Choices
from pdpsim.formats.guessing import UnclearTargetError, guess
from pdpsim.formats.matching import matched
from pdpsim.formats.sheet import Sheet, paired, parse_sheet, preview_sheet, read_sheet
from pdpsim.gui.bridge.controller import Controller
from pdpsim.model.errors import PdpError
from pdpsim.simulation.edits.importing import is_for
from pdpsim.simulation.edits.unlabelled import names_the_units, use_unlabelled


class Source(NamedTuple):
    table: Path | str
    """A file, or pasted text."""
    targets: Path | None = None
    header: bool | None = None
    page: str | None = None


class Reading(NamedTuple):
    source: Source
    sheet: Sheet
    choices: Choices
    candidates: list[int]
    """The columns that could be the target, if the user has to be asked."""
    keeps_network: bool
    is_unlabelled: bool = False
    """Whether the program in use can take it just as it is, with no targets."""


def read_source(controller: Controller, source: Source, then: Callable[[Reading], None]) -> None:
    """On the worker's thread, since a large sheet takes seconds. It also reports any fault."""

    def read(shell: Shell) -> Reading:
        if isinstance(source.table, Path):
            sheet = preview_sheet(source.table, header=source.header, page=source.page)
        else:
            sheet = parse_sheet(source.table, header=source.header)
        sheet = paired(sheet, read_sheet(source.targets)) if source.targets else sheet
        run = shell.simulation.run
        if names_the_units(run, sheet) and source == Source(source.table):
            return Reading(source, sheet, Choices(), [], False, is_unlabelled=True)
        if run.program.is_unsupervised and source == Source(source.table):
            with suppress(PdpError):
                use_unlabelled(shell.simulation.document, sheet, Choices())
                return Reading(source, sheet, Choices(), [], False, is_unlabelled=True)
        with suppress(PdpError):  # The dialog shows what is wrong, and the user may mend it there.
            if is_for(run, sheet, Choices()):
                match = matched(sheet, run.network, Choices())
                choices = match.choices if match else guess(sheet, run.network)
                return Reading(source, sheet, choices, [], True)
        try:
            choices = guess(sheet)
        except UnclearTargetError as doubt:
            return Reading(source, sheet, doubt.choices, doubt.candidates, False)
        return Reading(source, sheet, choices, [], False)

    controller.call(read, then)
