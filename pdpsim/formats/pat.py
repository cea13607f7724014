"""Pattern files (.pat): for each pattern a name, the inputs and the targets."""

from array import array
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdpsim.formats.files import read_text
from pdpsim.formats.foreign import refuse_foreign
from pdpsim.formats.words import quick_numbers
from pdpsim.model.errors import PdpError, blame, counted, quoted
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.negatives import judge
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet, check_pattern_count
from pdpsim.model.values import exact, listing, to_name, to_pattern_value


class PatternFile(NamedTuple):
    patterns: PatternSet
    lines: list[int]
    """The line on which each pattern starts."""


class _Entry(NamedTuple):
    words: list[str]
    line: int
    last_line: int
    starts_line: bool


def read_patterns(path: Path, network: Network, n_targets: int) -> PatternFile:
    n_inputs = network.n_inputs
    text = read_text(path)
    refuse_foreign(text, path)
    lines, width = text.split("\n"), n_inputs + n_targets
    parts = [
        "a name",
        counted(n_inputs, "input"),
        *[counted(n_targets, "target")] * (n_targets > 0),
    ]
    needs = f"this network needs {listing(parts)} for each pattern"
    names, starts, values = list[str](), list[int](), array("d")
    entry = _Entry([], 0, 0, True)
    try:
        for entry in _entries(lines, 1 + width):
            name, words = entry.words[0], entry.words[1:]
            check_pattern_count(len(names) + 1, width)
            _check_name(entry, names, needs)
            try:
                values.fromlist(_values(words))
            except PdpError:
                _find_fault(entry, lines, path, needs)
            if len(words) < width:
                raise PdpError(f"{quoted(name)} has only {counted(len(words), 'value')}; {needs}")
            names.append(name)
            starts.append(entry.line)
    except PdpError:
        with blame(path, entry.line):
            raise
    if not names:
        raise PdpError(f"expected patterns, but the file is empty; {needs}", path, 1)
    table = np.frombuffer(values).reshape(len(names), width)
    for row, column in np.argwhere(~(np.abs(table) <= MAX_MAGNITUDE))[:1]:
        with blame(path, starts[row]):
            to_pattern_value(table[row, column], f"a value in {quoted(names[row])}")
    patterns = PatternSet.of(table[:, :n_inputs], table[:, n_inputs:], names)
    negatives = judge(patterns.inputs, patterns.targets, network.n_units)
    return PatternFile(replace(patterns, negatives=negatives), starts)


def _entries(lines: list[str], size: int) -> Iterator[_Entry]:
    """The file's words, `size` at a time. The last entry may be short."""
    held: list[str] = []
    start = last = 0
    starts_line = True
    for number, line in enumerate(lines, 1):
        if not (words := line.split()):
            continue
        if not held:
            start, starts_line = number, True
        held += words
        last, whole = number, len(held) - len(held) % size
        for at in range(0, whole, size):
            yield _Entry(held[at : at + size], start, number, starts_line)
            start, starts_line = number, False
        del held[:whole]
    if held:
        yield _Entry(held, start, last, starts_line)


def _is_value(word: str) -> bool:
    try:
        to_pattern_value(word)
    except PdpError:
        return False
    return True


def _check_name(entry: _Entry, earlier: list[str], needs: str) -> None:
    """A number can be a name, but more often it shows that the widths do not fit the network."""
    name = entry.words[0]
    on_own_line = entry.starts_line and entry.line == entry.last_line
    if not on_own_line and _is_value(name):
        after = f" after {quoted(earlier[-1])}" if earlier else ""
        raise PdpError(f"expected a pattern's name{after}, found the value {name}; {needs}")


_known_value = lru_cache(maxsize=65_536)(to_pattern_value)


def _values(words: list[str]) -> list[float]:
    return quick_numbers(",".join(words), len(words)) or list(map(_known_value, words))


def _find_fault(entry: _Entry, lines: list[str], path: Path, needs: str) -> None:
    for count, word in enumerate(entry.words[1:]):
        try:
            to_pattern_value(word, "a value")
        except PdpError as error:
            span = range(entry.line, entry.last_line + 1)
            line = next(number for number in span if word in lines[number - 1].split())
            where = f"after {counted(count, 'value')} of {quoted(entry.words[0])}"
            raise PdpError(f"{where}, {error.message}; {needs}", path, line) from None


def patterns_text(patterns: PatternSet) -> str:
    """One line for each pattern. A name is one word there, so its spaces become underscores."""
    rows = zip(patterns.names, patterns.inputs.tolist(), patterns.targets.tolist(), strict=True)
    return "".join(
        f"{to_name(name).replace(' ', '_') or '_'}  {' '.join(map(exact, inputs))}  "
        f"{' '.join(map(exact, targets))}\n"
        for name, inputs, targets in rows
    )
