"""Making and changing patterns."""

from collections.abc import Iterable, Sequence

from pdpsim.gui.bridge.commands.lines import (
    CommandLine,
    line_of,
    name_or_number,
)
from pdpsim.model.patterns import PatternSet

_MOST_NAMED_PATTERNS = 20
"""More patterns than this are given by number, since each name has to be looked up."""


def generate(kind: str, size: int) -> CommandLine:
    return line_of("generate", kind, size)


def add_pattern(name: str) -> CommandLine:
    return line_of("add pattern", name)


def add_point(name: str, values: Iterable[float]) -> CommandLine:
    """Its inputs and then its targets, in their columns' own units."""
    return line_of("add pattern", name, *(f"{value:.12g}" for value in values))


def move_point(row: int, x: float, y: float) -> CommandLine:
    return fill(row, 1, 2, (f"{value:.12g}" for value in (x, y)))


def remove_patterns(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return line_of("remove patterns", *_patterns_in(patterns, rows))


def rename_pattern(patterns: PatternSet, row: int, name: str) -> CommandLine:
    return line_of("set env pname", name_or_number(patterns.names, row), name)


def fill(row: int, column: int, width: int, cells: Iterable[str]) -> CommandLine:
    """Fill a block of the pattern table row by row, from its top left cell."""
    return line_of("fill", row, column, width, *cells)


def hold_out(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return line_of("hold out", *_patterns_in(patterns, rows))


def hold_in(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return line_of("hold in", *_patterns_in(patterns, rows))


def hold_test() -> CommandLine:
    return line_of("hold test")


def hold_in_all() -> CommandLine:
    return line_of("hold in")


def random_subset(count: int, seed: int) -> CommandLine:
    return line_of("random subset", count, seed)


def random_targets(seed: int) -> CommandLine:
    return line_of("random targets", seed)


def negatives(side: str, meaning: str) -> CommandLine:
    """Say what negative numbers mean among the inputs, or among the targets."""
    return line_of("negatives", side, meaning)


def label(patterns: PatternSet, rows: Sequence[int], title: str, text: str) -> CommandLine:
    return line_of("label", title, text, *_patterns_in(patterns, rows))


def frequency(patterns: PatternSet, rows: Sequence[int], times: str) -> CommandLine:
    return line_of("frequency", times, *_patterns_in(patterns, rows))


def sequence(patterns: PatternSet, rows: Sequence[int], starts: bool) -> CommandLine:
    return line_of("sequence start" if starts else "sequence join", *_patterns_in(patterns, rows))


def stage(sets: Iterable[str]) -> CommandLine:
    return line_of("stage", *sets)


def _patterns_in(patterns: PatternSet, rows: Sequence[int]) -> list[str]:
    if len(rows) > _MOST_NAMED_PATTERNS:
        return [str(row) for row in rows]
    return [name_or_number(patterns.names, row) for row in rows]


def random_patterns(count: int, chance: float) -> CommandLine:
    return line_of("get rpatterns", count, f"{chance:g}")
