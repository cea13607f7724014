"""The cells of an Excel workbook (.xlsx), as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from pdpsim.formats.cells import Row, guarded
from pdpsim.formats.files import read_bytes
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import MAX_FILE_BYTES, MAX_PATTERNS, check_limit
from pdpsim.model.values import choose


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook  # Slow to load, and seldom needed.

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_limit(unpacked, MAX_FILE_BYTES, "unpacked bytes")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
            yield load_workbook(data, read_only=True, data_only=True, keep_links=False)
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


def page_rows(page: Any) -> Iterator[Row]:
    """The rows that are not empty. A formula gives the value that it had when it was saved."""
    page.reset_dimensions()  # Many programs state the size wrongly.
    for line, values in enumerate(page.iter_rows(values_only=True), 1):
        check_limit(line, MAX_PATTERNS, "rows")
        cells = [_text(value) for value in values]
        if any(map(str.strip, cells)):
            yield line, cells


def _text(value: object) -> str:
    """As a CSV file would have it. Here, a leading apostrophe is part of the text."""
    text = "" if value is None else str(value)
    return guarded(text) if text.startswith("'") else text
