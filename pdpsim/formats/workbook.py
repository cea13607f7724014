"""The cells of an Excel workbook (.xlsx), as text."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pdpsim.formats.cells import Row, guarded
from pdpsim.formats.files import read_bytes
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import MAX_FILE_BYTES, MAX_PATTERNS, check_limit
from pdpsim.model.values import choose


@contextmanager
def opened(path: Path, *, formulas: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook  # Slow to load, and seldom needed.

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_limit(unpacked, MAX_FILE_BYTES, "unpacked bytes")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
            yield load_workbook(data, read_only=True, data_only=not formulas, keep_links=False)
    except (PdpError, MemoryError):
        raise
    except Exception as error:  # openpyxl reports damage with any kind of exception.
        raise PdpError(f"this is not an Excel workbook, or it is damaged: {error}") from error


def page_of(book: Any, name: str | None) -> Any:
    """The sheet with this name, or else the first visible one that holds a table of numbers."""
    pages = book.worksheets
    if name is not None:
        return pages[choose(name, [page.title for page in pages], "a sheet")]

    def holds_numbers(page: Any) -> bool:
        rows = (cells for _, cells in islice(page_rows(page), 40))
        return sum(len(cells) > 1 and any(c[-1:].isdigit() for c in cells) for cells in rows) > 1

    return max(pages, key=lambda page: (page.sheet_state == "visible", holds_numbers(page)))


def page_rows(page: Any, blanks: list[tuple[int, int]] | None = None) -> Iterator[Row]:
    """The rows that are not empty. A formula gives the value that it had when it was saved.

    `blanks` gathers the row and column of each cell that is in the file but has no value.
    """
    page.reset_dimensions()  # Many programs state the size wrongly.
    for line, row in enumerate(page.iter_rows(), 1):
        check_limit(line, MAX_PATTERNS, "rows")
        if blanks is not None:
            blanks += (
                (cell.row, cell.column)
                for cell in row
                if cell.value is None and cell.data_type == "n" and hasattr(cell, "row")
            )
        cells = [_text(cell.value) for cell in row]
        if any(map(str.strip, cells)):
            yield line, cells


def check_formulas(path: Path, page_name: str, blanks: Collection[tuple[int, int]]) -> None:
    """A program that writes a formula seldom works it out, and the cell then looks empty."""
    with opened(path, formulas=True) as book:
        page = book[page_name]
        page.reset_dimensions()
        for cell in chain.from_iterable(page.iter_rows()):
            if cell.data_type == "f" and (cell.row, cell.column) in blanks:
                raise PdpError(
                    f"the formula in cell {cell.coordinate} has no saved value. Open the workbook "
                    "in a spreadsheet program and save it again, which works the formulas out",
                    path,
                    cell.row,
                )


def _text(value: object) -> str:
    """As a CSV file would have it. Here, a leading apostrophe is part of the text."""
    text = "" if value is None else str(value)
    return guarded(text) if text.startswith("'") else text
