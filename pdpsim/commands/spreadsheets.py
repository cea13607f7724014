"""Commands that take patterns from a spreadsheet, with every choice that its preview offers."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import get_args

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command, quote
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import Sheet, paired, parse_sheet, read_sheet
from pdpsim.formats.table import READ_SUFFIXES, write_table
from pdpsim.model.encoding import Scale
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.steps import Steps
from pdpsim.model.values import choose, full_name, to_integer, to_number
from pdpsim.simulation.predicting import predicting

_COLUMN_KEYS = (
    "inputs",
    "targets",
    "name",
    "heldout",
    "classes",
    "labels",
    "frequency",
    "sequence",
)
_KEYS = (*_COLUMN_KEYS, "scale", "hidden", "header", "sheet", "with", "test", "as")
_ADDED_KEYS = ("sequence", "test")
_SCALES: tuple[Scale, ...] = get_args(Scale)
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t"}


@command("import", "FILE [CHOICE...]")
def import_(shell: Shell, file: Path, words: list[str]) -> None:
    """Load patterns from a spreadsheet, as in `import iris.csv inputs=1-4 targets=species
    hidden=3`. pdpsim works out whatever you leave unsaid. These choices take columns, by title or
    counted from 1: inputs=, targets=, classes= (one unit for each class), name=, labels=,
    frequency=, sequence= and heldout=. with=FILE takes the targets from a second file. scale= is
    auto, none, range or standard. test=0.2 holds out a test set, and as=test adds all the rows as
    one. hidden=3 builds a new network with 3 hidden units. header=0 or 1 and sheet=NAME say where
    the table is."""
    said = _said(words)
    _use(shell, read_sheet(file, header=_header(said), page=said.get("sheet")), said)


@command("predict", "TABLE:file ANSWERS:newfile")
def predict(shell: Shell, file: Path, new_file: Path) -> Steps[None]:
    """Have the model answer each row of TABLE, which need not have targets. The rows and their
    answers are saved in the file ANSWERS. The model does not change."""
    if file.resolve() == new_file.resolve():
        raise PdpError("the answers need a file of their own, so that the table stays as it is")
    found = yield from predicting(shell.simulation.need_network(), read_sheet(file))
    write_table(new_file, found.header, found.rows)
    shell.say(f"{found.summary} Saved {new_file.name}.")


@command("paste", "TEXT [CHOICE...]")
def paste(shell: Shell, text: str, words: list[str]) -> None:
    r"""Like `import`, for a table given in quotes, with \n between rows and \t or a comma between
    cells."""
    said, meanings = _said(words), {escape: plain for plain, escape in _ESCAPES.items()}
    text = re.sub(r"\\[\\nt]", lambda match: meanings[match[0]], text)
    _use(shell, parse_sheet(text, header=_header(said)), said)


def import_command(
    source: Path | str,
    sheet: Sheet,
    choices: Choices,
    hidden: int | None,
    header: bool | None,
    targets_file: Path | None = None,
    as_test: bool = False,
) -> str:
    """The command that makes these choices for a file, or for pasted text."""
    said = {
        "sheet": sheet.page if len(sheet.pages) > 1 else None,
        "header": None if header is None else int(header),
        "with": targets_file,
        **{use.replace(" ", ""): k + 1 for use, k in choices.singles.items()},
        "inputs": _spans(choices.inputs),
        "targets": _spans(choices.targets),
        "classes": _spans(sorted(choices.classes)) or None,
        "labels": _spans(choices.labels) or None,
        "scale": None if choices.scale == "auto" else choices.scale,
        "test": choices.test_share or None,
        "as": "test" if as_test else None,
        "hidden": hidden,
    }
    words = [f"{key}={value}" for key, value in said.items() if value is not None]
    return " ".join(map(quote, [*import_words(source), *words]))


def import_words(source: Path | str) -> list[str]:
    """How the command that reads a file, or pasted text, begins."""
    if isinstance(source, Path):
        return ["import", str(source)]
    return ["paste", "\n".join(source.splitlines()).translate(str.maketrans(_ESCAPES))]


def _spans(columns: Sequence[int]) -> str:
    """Such as 1-4,6."""
    runs = groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
    numbers = ([str(column + 1) for _, column in run] for _, run in runs)
    return ",".join("-".join(dict.fromkeys([run[0], run[-1]])) for run in numbers)


def _said(words: list[str]) -> dict[str, str]:
    said = {}
    for word in words:
        key, _, value = word.partition("=")
        if not value:
            raise PdpError(f"expected a choice such as inputs=1-4, found {quoted(word)}")
        # An abbreviation such as t= goes on meaning what it did before these keys came.
        older = [name for name in _KEYS if name not in _ADDED_KEYS and name.startswith(key.lower())]
        said[full_name(key, older or _KEYS, "a choice")] = value
    return said


def _header(said: dict[str, str]) -> bool | None:
    return bool(to_integer(said["header"], "header", 0, 1)) if "header" in said else None


def _use(shell: Shell, sheet: Sheet, said: dict[str, str]) -> None:
    if said.get("targets", "").lower().endswith(READ_SUFFIXES):
        said["with"] = said.pop("targets")
    if "with" in said:
        sheet = paired(sheet, read_sheet(shell.existing(said["with"])))

    def several(key: str) -> tuple[int, ...]:
        parts = said[key].split(",") if key in said else []
        return tuple(column for part in parts for column in _columns(sheet, part))

    def single(key: str) -> int | None:
        if len(columns := several(key)) > 1:
            raise PdpError(f"{key}= takes only one column")
        return columns[0] if columns else None

    choices = Choices(
        inputs=several("inputs"),
        targets=several("targets"),
        name=single("name"),
        held_out=single("heldout"),
        classes=frozenset(several("classes")),
        scale=full_name(said.get("scale", "auto"), _SCALES, "a scale"),
        labels=several("labels"),
        frequency=single("frequency"),
        sequence=single("sequence"),
        test_share=to_number(said.get("test", 0), "a share"),
    )
    hidden = to_integer(said["hidden"], "a number of hidden units") if "hidden" in said else None
    if "as" in said:
        full_name(said["as"], ["test"], "a set")
        shell.simulation.add_test_sheet(sheet, choices)
    else:
        shell.simulation.use_sheet(sheet, choices, hidden)


def _columns(sheet: Sheet, word: str) -> range:
    if numbers := re.fullmatch(r"(\d+)(?:-(\d+))?", word):
        first = to_integer(numbers[1], "a column", 1, len(sheet.columns))
        last = to_integer(numbers[2] or first, "a column", first, len(sheet.columns))
        return range(first - 1, last)
    titles = [column.title or str(k + 1) for k, column in enumerate(sheet.columns)]
    if word not in titles and {*(ends := word.split("-"))} <= {*titles} and len(ends) == 2:
        return _columns(sheet, "-".join(str(titles.index(end) + 1) for end in ends))
    found = choose(word, titles, "a column")
    return range(found, found + 1)
