"""Command lines for the programs that learn without a teacher."""

from pathlib import Path

from pdpsim.gui.bridge.commands import CommandLine, _line


def partitions(runs: int) -> CommandLine:
    return _line("partitions", runs)


def import_inputs(table: Path | str) -> CommandLine:
    """A file or pasted text, with every choice left to be worked out."""
    if isinstance(table, Path):
        return _line("import", table)
    return _line("paste", table.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t"))
