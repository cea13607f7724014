"""A spreadsheet as columns, read from CSV, TSV, xlsx or pasted text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from pdpsim.formats import workbook
from pdpsim.formats.cells import (
    Row,
    cell_number,
    cell_text,
    delimiter_of,
    has_decimal_commas,
    rows_of,
)
from pdpsim.formats.files import file_errors, read_text, stamp_of
from pdpsim.formats.foreign import refuse_foreign
from pdpsim.formats.words import quick_numbers
from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.errors import PdpError, blame, counted
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_UNITS, check_limit
from pdpsim.model.patterns import check_pattern_count

PASTED = Path("pasted text")
NAME_TITLES = ("name", "names", "pattern", "pname", "id", "#", "$name")
NO_TABLE = "expected a table with columns of inputs and of targets"
SAMPLE_ROWS = 200
"""What a column holds is judged from this many rows."""

FEW_VALUES = 12
"""A column with no more different values than this may be one of classes."""
MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"])
"""How tables say that a value is not known, in lower case."""
_END = "\0"
_MISWRITTEN = re.compile(r"[^\w'\"<>≤≥]?[\d.,]+(e[+-]?\d+)?[$€£]?|#.+|\W?inf|\W", re.IGNORECASE)
_FIGURES = re.compile(r"[\W\d]*\d[\W\d]*|\W?(nan|inf|infinity)|#.+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    packed: str
    """Its cells with _END between them: a list of strings would take ten times the memory."""
    decimal_comma: bool

    def cells(self) -> list[str]:
        return list(map(cell_text, self.packed.split(_END)))

    def head(self, rows: int) -> "Column":
        """The first rows, without a copy of the rest."""
        ends = islice(re.finditer(_END, self.packed), rows - 1, None)
        return replace(self, packed=self.packed[: next((end.start() for end in ends), None)])

    @property
    def last(self) -> str:
        return cell_text(self.packed.rpartition(_END)[2])

    @cached_property
    def sample(self) -> list[str]:
        return self.head(SAMPLE_ROWS).cells()

    @cached_property
    def known(self) -> list[str]:
        """The sample without its missing values."""
        return [cell for cell in self.sample if cell.lower() not in MISSING]

    @cached_property
    def has_figures(self) -> bool:
        counts = Counter(self.known)
        figures = (
            n for cell, n in counts.items() if _FIGURES.fullmatch(cell) or self.is_number(cell)
        )
        return 2 * sum(figures) >= len(self.known)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, even if some cells are faulty.

        A few values that recur, such as 2, 4 and 6plus, are classes instead.
        """
        if not self.has_figures or not (np.isnan(self.numbers) & ~self.missing).any():
            return self.has_figures
        counts = Counter(cell for cell in self.cells() if cell.lower() not in MISSING)
        odd = {cell: n for cell, n in counts.items() if not self.is_number(cell)}
        are_few = len(counts) <= min(FEW_VALUES, 0.75 * counts.total())
        return not are_few or any(
            _MISWRITTEN.fullmatch(cell)
            or (n == 1 and (counts.total() > 3 * len(counts) or not re.search(r"\d", cell)))
            for cell, n in odd.items()
        )

    @cached_property
    def missing(self) -> Bools:
        if self.has_figures and not np.isnan(self.numbers).any():
            return np.zeros(len(self.numbers), bool)
        return np.array([cell.lower() in MISSING for cell in self.cells()])

    @cached_property
    def values(self) -> frozenset[str | float]:
        """The different numbers or texts that it holds."""
        if self.is_numeric:
            return frozenset(np.unique(self.numbers[~np.isnan(self.numbers)]).tolist())
        return frozenset(cell.lower() for cell in self.cells()) - MISSING

    def is_number(self, cell: str) -> bool:
        return not np.isnan(cell_number(cell, self.decimal_comma))

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is not a number."""
        foreign, own = ".," if self.decimal_comma else ",."
        if foreign not in self.packed:
            text = self.packed.replace(own, ".").replace(_END, ",")
            if found := quick_numbers(text, self.packed.count(_END) + 1):
                numbers = np.fromiter(found, np.float64, len(found))
                numbers[np.abs(numbers) > MAX_MAGNITUDE] = np.nan
                return numbers
        return np.array([cell_number(c, self.decimal_comma) for c in self.packed.split(_END)])

    def below(self, rows: int, title: str) -> "Column":
        return replace(self, title=title, packed=self.packed.split(_END, rows)[-1])


@dataclass(frozen=True, eq=False)
class Sheet:
    source: Path
    columns: tuple[Column, ...]
    """Without those that are wholly empty."""
    lines: Sequence[int]
    """The line of each row below the header."""
    header_line: int | None = None
    page: str = ""
    pages: tuple[str, ...] = ()
    """In a workbook, the name of this sheet and the names of all."""
    paired: int = 0
    """How many of the last columns came from a file of targets."""

    def error(self, message: str) -> PdpError:
        """About the whole table, and so placed at its first line."""
        return PdpError(message, self.source, self.header_line or self.lines[0])

    def heading(self, column: int) -> str:
        return self.columns[column].title or f"column {column + 1}"

    def label(self, column: int) -> str:
        title = self.columns[column].title
        return f"column {column + 1}" + (f" ({title[:40]})" if title else "")


def paired(inputs: Sheet, targets: Sheet) -> Sheet:
    """Two tables side by side, row for row."""
    if len(inputs.lines) != len(targets.lines):
        raise PdpError(
            f"it has {counted(len(targets.lines), 'row')} of targets, but {inputs.source.name} has "
            f"{counted(len(inputs.lines), 'row')} of inputs",
            targets.source,
        )
    return replace(inputs, columns=inputs.columns + targets.columns, paired=len(targets.columns))


_previewed = WeakValueDictionary[object, Sheet]()


def preview_sheet(path: Path, *, header: bool | None = None, page: str | None = None) -> Sheet:
    """Like `read_sheet`, which need not read the same file again while this sheet is kept."""
    key = path, stamp_of(path), header, page
    sheet = _previewed[key] = read_sheet(path, header=header, page=page)
    return sheet


def read_sheet(path: Path, *, header: bool | None = None, page: str | None = None) -> Sheet:
    """Unless `header` says whether the first row names the columns, that is worked out."""
    if sheet := _previewed.get((path, stamp_of(path), header, page)):
        return sheet
    if path.suffix.lower() != ".xlsx":
        return parse_sheet(read_text(path), path, header=header)
    with file_errors(path, "read"), workbook.opened(path) as book:
        found, blanks = workbook.page_of(book, page), list[tuple[int, int]]()
        try:
            sheet = _sheet(workbook.page_rows(found, blanks), path, "", header)
        finally:  # Missing values may also be why there was no table.
            if blanks:
                workbook.check_formulas(path, found.title, set(blanks))
        return replace(sheet, page=found.title, pages=tuple(p.title for p in book.worksheets))


def parse_sheet(text: str, source: Path = PASTED, *, header: bool | None = None) -> Sheet:
    if source is PASTED:
        text = "\n".join(text.replace(_END, "").splitlines())
    refuse_foreign(text, source)
    lines = text.split("\n")
    with blame(source):
        delimiter = delimiter_of([line for line in lines if not line.startswith("#")] or lines)
        return _sheet(rows_of(_uncommented(lines, delimiter), delimiter), source, delimiter, header)


def _uncommented(lines: list[str], delimiter: str) -> list[str]:
    """A line that starts with # is a comment, unless it has the cells of a row: #1 is a name."""

    def width(line: str) -> int:
        return next((len(cells) for _, cells in rows_of([line], delimiter)), 0)

    usual = next((width(line) for line in reversed(lines) if line.strip() and line[0] != "#"), 0)
    may_be_row = usual > 1 and delimiter != " "
    return [
        "" if line[:1] == "#" and usual and not (may_be_row and width(line) == usual) else line
        for line in lines
    ]


def _sheet(rows: Iterator[Row], source: Path, delimiter: str, header: bool | None) -> Sheet:
    lines, packed = _packed(rows)
    with_commas = (
        cell
        for text in packed
        if "," in text and text.partition(_END)[0].lower() not in NAME_TITLES
        for cell in text.split(_END)
    )
    decimal_comma = has_decimal_commas(with_commas, delimiter)
    columns = [Column("", text, decimal_comma) for text in packed if text.strip(" \t\xa0\0")]
    if not columns:
        raise PdpError(NO_TABLE, source, 1)
    if header is None and _counts_the_rows([column.head(1) for column in columns], len(lines) - 1):
        columns, lines, header = [column.below(1, "") for column in columns], lines[1:], False
    heads = [column.head(SAMPLE_ROWS) for column in columns]
    top = _header_row(heads, header)
    if top is None:
        return Sheet(source, tuple(columns), lines)
    if top + 1 == len(lines):
        problem = "expected rows of patterns below the header" if len(columns) > 1 else NO_TABLE
        raise PdpError(problem, source, lines[top])
    titled = (c.below(top + 1, head.sample[top]) for c, head in zip(columns, heads, strict=True))
    kept = tuple(column for column in titled if column.title or column.packed.strip(" \0"))
    return Sheet(source, kept, lines[top + 1 :], lines[top])


def _counts_the_rows(firsts: list[Column], count: int) -> bool:
    """Some tables start with a line that gives their size, and is no row of theirs."""
    cells = [column.sample[0] for column in firsts]
    is_row = all(map(firsts[0].is_number, cells[2:]))
    return count > FEW_VALUES and cells[:2] == [str(count), str(len(cells) - 1)] and not is_row


def _packed(rows: Iterator[Row]) -> tuple[list[int], list[str]]:
    """Each row's line, and each column's cells. A short row is filled up with empty ones."""
    lines, pieces = list[int](), list[list[str]]()
    while batch := list(islice(rows, 128)):
        width = max(len(pieces), *(len(cells) for _, cells in batch))
        check_limit(width, 2 * MAX_UNITS, "columns")
        check_pattern_count(len(lines) + len(batch) - 1, width - 1)
        pieces += [[_END * (len(lines) - 1)] if lines else [] for _ in range(len(pieces), width)]
        across = zip_longest(*(cells for _, cells in batch), fillvalue="")
        for piece, cells in zip_longest(pieces, across, fillvalue=[""] * len(batch)):
            piece.append(_END.join(cells))
        lines += [line for line, _ in batch]
    return lines, [_END.join(piece) for piece in pieces]


def _header_row(columns: list[Column], header: bool | None) -> int | None:
    """The header is the first of the fullest rows at the top. Titles above it have fewer cells."""
    if header is False:
        return None
    rows = list(zip(*(column.sample[:20] for column in columns), strict=True))
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) // 2]
    # A header may leave some columns blank, but a title has only a cell or two at the left.
    least = max(min(2, usual), usual - 1)
    likely = [k for k, row in enumerate(rows) if filled[k] >= least or any(row[2:])]
    found = None
    for top in likely:
        body = [column.below(top + 1, "") for column in columns] if top + 1 < len(rows) else []
        if not _is_header(rows[top], body, columns[0]):
            break
        found = top
        if filled[top] >= usual or all(rows[top][1:]):
            break
    if found is None:
        return likely[0] if header else None
    above = (sum(map(columns[0].is_number, row)) for row in rows[:found])
    return found if header or max(above, default=0) < 2 else None


def _is_header(row: Sequence[str], body: list[Column], any_column: Column) -> bool:
    if row[0].lower() in NAME_TITLES:
        return True
    if not body:
        return not any(map(any_column.is_number, row))
    pairs = [(cell, column) for cell, column in zip(row, body, strict=True) if any(column.sample)]
    over_numbers = [
        cell for cell, column in pairs if column.has_figures and cell.lower() not in MISSING - {""}
    ]
    if not over_numbers:
        recurring = [
            (c, column) for c, column in pairs if 3 * len({*column.sample}) <= len(column.sample)
        ]
        strangers = sum(cell not in column.sample for cell, column in recurring)
        is_new = not any(cell in column.sample for cell, column in pairs)
        return is_new or strangers > max(1, len(recurring) / 2)
    numbers = [c for c in over_numbers if _FIGURES.fullmatch(c) or any_column.is_number(c)]
    # pandas titles columns 0, 1, 2 and so on, after a blank for the rows' numbers.
    is_counted = numbers == [str(k) for k in range(len(numbers))]
    has_title = any(c[:1].isalpha() and c not in column.sample for c, column in pairs[-1:])
    return not numbers or (is_counted and (not row[0] or (has_title and len(numbers) > 2)))
