"""The window's command lines for labels, frequencies, sequences, stages, text and sweeps."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pdpsim.gui.bridge.commands import CommandLine, _line, _patterns_in
from pdpsim.model.patterns import PatternSet


def label(patterns: PatternSet, rows: Sequence[int], title: str, text: str) -> CommandLine:
    return _line("label", title, text, *_patterns_in(patterns, rows))


def frequency(patterns: PatternSet, rows: Sequence[int], times: str) -> CommandLine:
    return _line("frequency", times, *_patterns_in(patterns, rows))


def sequence(patterns: PatternSet, rows: Sequence[int], *, starts: bool) -> CommandLine:
    return _line("sequence start" if starts else "sequence join", *_patterns_in(patterns, rows))


def stage(sets: Iterable[str]) -> CommandLine:
    return _line("stage", *sets)


def use_text(
    source: Path | str, by: str, sequences: str, hidden: int, context: bool
) -> CommandLine:
    """`source` is a file, or the text itself."""
    choices = [f"by={by}", f"sequences={sequences}", f"hidden={hidden}"]
    choices += ["context=0"] * (not context)
    if isinstance(source, Path):
        return _line("get text", source, *choices)
    return _line("text", r"\n".join(source.replace("\\", " ").split("\n")), *choices)


def sweep(kind: str, where: Iterable[str], choices: Iterable[str]) -> CommandLine:
    return _line(f"sweep {kind}", *where, *choices)
