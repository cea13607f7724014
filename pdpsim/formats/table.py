"""Tables as spreadsheets keep them: CSV, TSV, xlsx and the clipboard's text.

Text stays text: whatever a spreadsheet would take for a formula is marked so that it does not.
"""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np

from pdpsim.formats.cells import (
    cell_number,
    cell_text,
    delimiter_of,
    guarded,
    has_decimal_commas,
    rows_of,
)
from pdpsim.formats.files import replacing
from pdpsim.model.errors import PdpError
from pdpsim.model.values import exact

Rows = Iterable[Iterable[object]]
"""A cell is text, a number, or None or NaN for an empty one."""

SUFFIXES = (".csv", ".tsv", ".xlsx")
READ_SUFFIXES = (*SUFFIXES, ".txt", ".data", ".dat", ".tab")
"""Tables come with these endings too, but are not saved with them."""
_XLSX_ROWS, _XLSX_COLUMNS = 1_048_576, 16_384
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_table(
    path: Path | str, header: Sequence[str], rows: Rows, *, widths: Sequence[int] = ()
) -> None:
    """Save a table whole or not at all, as TSV or xlsx if the suffix says so, and else as CSV.

    With the columns' `widths` in letters, a workbook is laid out for reading long texts.
    """
    path = Path(path)
    table = chain([header] if len(header) else [], rows)
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(file, table, widths)
        else:
            # Without a byte-order mark, Excel reads accents in the wrong code page.
            text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
            _write_text(text, table, "\t" if path.suffix.lower() == ".tsv" else ",")
            text.detach()


def table_text(rows: Rows) -> str:
    """Cells for the clipboard, with tabs between them."""
    text = io.StringIO()
    _write_text(text, rows, "\t")
    return text.getvalue().replace("\r\n", "\n")


def parse_table(text: str) -> list[list[str]]:
    """The cells of pasted text, without the empty rows. Decimal commas become points."""
    lines = text.splitlines()
    delimiter = delimiter_of(lines)
    # A spreadsheet copies a single column with no tabs, and 0,5 or "two words" is then one cell.
    if "\t" in text or not any(_is_several_cells(line, delimiter) for line in lines):
        delimiter = "\t"
    rows = [[cell_text(cell) for cell in cells] for _, cells in rows_of(lines, delimiter)]
    if not has_decimal_commas(chain.from_iterable(rows), delimiter):
        return rows
    return [[_with_point(cell) for cell in row] for row in rows]


def _is_several_cells(line: str, delimiter: str) -> bool:
    numbers = sum(math.isfinite(cell_number(part, True)) for part in line.split(delimiter))
    if delimiter == " ":
        return numbers > 1
    return delimiter in line and numbers > 0 and math.isnan(cell_number(line, True))


def _with_point(cell: str) -> str:
    number = cell_number(cell, True)
    return exact(number) if "," in cell and math.isfinite(number) else cell


def _plain(cell: object) -> tuple[str, bool]:
    """A cell's text, and whether it is a number."""
    if isinstance(cell, int | np.integer | np.bool_):
        return str(int(cell)), True
    if isinstance(cell, float | Real):
        return ("", False) if math.isnan(cell) else (exact(float(cell)), math.isfinite(cell))
    return ("" if cell is None else _CONTROL.sub(" ", str(cell))), False


def _write_text(file: TextIO, rows: Rows, delimiter: str) -> None:
    csv.writer(file, delimiter=delimiter).writerows(
        [text if is_number else guarded(text) for text, is_number in map(_plain, row)]
        for row in rows
    )


def _write_workbook(file: BinaryIO, rows: Rows, widths: Sequence[int]) -> None:
    from openpyxl import Workbook  # Slow to load, and seldom needed.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("pdpsim")
    for k, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(k)].width = width
    sheet.freeze_panes = "B2" if widths else None
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def typed(text: str, is_number: bool) -> Any:
        # Left to itself, openpyxl rounds numbers to 16 digits and takes "=1" for a formula.
        cell = WriteOnlyCell(sheet, text or None)
        cell.data_type = "n" if is_number or not text else "s"
        return cell

    try:
        for count, row in enumerate(rows, 1):
            cells = [typed(*_plain(cell)) for cell in row]
            if count > _XLSX_ROWS or len(cells) > _XLSX_COLUMNS:
                raise PdpError(
                    f"a workbook holds at most {_XLSX_ROWS:,} rows and {_XLSX_COLUMNS:,} columns: "
                    "save this table as .csv"
                )
            for cell in cells if widths else ():
                cell.alignment = wrapped
                if count == 1:
                    cell.font = bold
            sheet.append(cells)
    finally:
        book.save(file)  # This also removes openpyxl's temporary file.
