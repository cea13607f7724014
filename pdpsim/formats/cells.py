"""A spreadsheet's cells as text: how lines divide into them, and which of them are numbers."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from pdpsim.model.errors import PdpError
from pdpsim.model.values import to_name, to_number

Row = tuple[int, Sequence[str]]
"""A line's number, and its cells."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_COMMA_NUMBER = re.compile(r"\W?\d*(\.\d{3})*,\d+([eE][+-]?\d+)?\s?%?")
_MAYBE_THOUSANDS = re.compile(r"\W?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"(\W?[1-9]\d{0,2}(?:([,\s'’])\d{3})(?:\2\d{3})*)(\.\d*)?")
_WIDE_MARKS = str.maketrans("．，－＋％", ".,-+%")  # As East Asian keyboards type them.
_SWAPPED_MARKS = str.maketrans(",.", ".,")


def guarded(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


@lru_cache(maxsize=4096)
def cell_text(cell: str) -> str:
    """A cell as a name: on one line, and without the mark that `guarded` gave it."""
    text = to_name(cell)
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def delimiter_of(lines: Sequence[str]) -> str:
    """The mark that divides the most rows into the same number of cells. The first wins a tie."""
    sample = list(islice(filter(str.strip, lines), 40))

    def agreement(mark: str) -> int:
        widths = Counter[int]()
        with suppress(PdpError):
            widths.update(len(cells) for _, cells in rows_of(sample, mark) if len(cells) > 1)
        return max(widths.values(), default=0)

    # A title has spaces too, so they count for less.
    return max("\t;,| ", key=lambda mark: agreement(mark) / (2 if mark == " " else 1))


def rows_of(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not empty."""
    rows: Iterable[Row]
    if any('"' in line for line in lines):
        rows = _quoted_rows(lines, delimiter)
    else:  # Twice as fast as the csv module.
        rows = enumerate((line.split(delimiter.strip(" ") or None) for line in lines), 1)
    return (row for row in rows if any(map(str.strip, row[1])))


def _quoted_rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    texts = (f"{line.strip(' ')}\n" for line in lines)
    reader, line = csv.reader(texts, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise PdpError(f'a cell is too long: is a closing " missing on line {line}?') from error


def has_decimal_commas(cells: Iterable[str], delimiter: str) -> bool:
    """1,234 could be either, so it counts only between semicolons, which go with decimal commas."""
    return any(
        _COMMA_NUMBER.fullmatch(cell) and (delimiter == ";" or not _MAYBE_THOUSANDS.fullmatch(cell))
        for cell in map(str.strip, cells)
    )


@lru_cache(maxsize=65_536)
def cell_number(cell: str, decimal_comma: bool) -> float:
    """NaN for a cell that is not a number, or that could be two different ones."""
    text = cell_text(cell).translate(_WIDE_MARKS).lower().removeprefix("'")
    if text in _TRUTHS:
        return _TRUTHS[text]
    text, is_percent = text.removesuffix("%").strip(), text.endswith("%")
    if _MAYBE_THOUSANDS.fullmatch(text) and ("." if decimal_comma else ",") in text:
        return math.nan
    if decimal_comma and ("," in text or text.count(".") > 1):
        text = text.translate(_SWAPPED_MARKS)
    if grouped := _GROUPED.fullmatch(text):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    try:
        return to_number(text) / (100 if is_percent else 1)
    except PdpError:
        return math.nan
