"""Opening, importing, saving and exporting."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pdpsim.commands.spreadsheets import import_command, import_words
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import Sheet
from pdpsim.gui.bridge.commands.lines import (
    CommandLine,
    line_of,
)

Savable = Literal["project", "network", "patterns", "weights", "report"]


def example(name: str) -> CommandLine:
    return line_of("example", name)


def open_files(paths: Iterable[Path]) -> CommandLine:
    return line_of("open", *(path.absolute() for path in paths))


def import_sheet(
    source: Path | str,
    sheet: Sheet,
    choices: Choices,
    hidden: int | None,
    header: bool | None,
    targets_file: Path | None = None,
    as_test: bool = False,
) -> CommandLine:
    """`source` is a spreadsheet's file, or pasted text."""
    return CommandLine(
        import_command(source, sheet, choices, hidden, header, targets_file, as_test)
    )


def save(what: Savable, path: Path) -> CommandLine:
    return line_of("save", what, path)


def predict(path: Path, new_path: Path) -> CommandLine:
    return line_of("predict", path, new_path)


def save_figure(figure_id: str, path: Path) -> CommandLine:
    return line_of("save figure", figure_id, path)


def save_table(table_id: str, path: Path) -> CommandLine:
    return line_of("save table", table_id, path)


def build_memory(path: Path) -> CommandLine:
    return line_of("build memory", path)


def import_inputs(table: Path | str) -> CommandLine:
    """A file or pasted text, with every choice left to be worked out."""
    return line_of(*import_words(table))


def use_text(
    source: Path | str, by: str, sequences: str, hidden: int, context: bool
) -> CommandLine:
    """`source` is a file, or the text itself."""
    choices = [f"by={by}", f"sequences={sequences}", f"hidden={hidden}"]
    choices += ["context=0"] * (not context)
    if isinstance(source, Path):
        return line_of("get corpus", source, *choices)
    return line_of("text", r"\n".join(source.replace("\\", " ").split("\n")), *choices)
