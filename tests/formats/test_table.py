import csv

import numpy as np
import openpyxl
import pytest

from pdpsim import PdpError
from pdpsim.formats.table import parse_table, table_text, write_table

HEADER = ["name", "é", "=sum"]
ROWS = [["=1+1", 0.1 + 0.2, np.int64(-3)], ["-x", None, np.True_], ['a,"b"', np.nan, -0.5]]


@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ","), (".TSV", "\t")])
def test_text_tables_are_marked_as_utf8_and_hold_no_formula(tmp_path, suffix, delimiter):
    path = tmp_path / f"table{suffix}"
    write_table(path, HEADER, ROWS)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfname")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=delimiter)) == [
            ["name", "é", "'=sum"],
            ["'=1+1", "0.30000000000000004", "-3"],
            ["'-x", "", "1"],
            ['a,"b"', "", "-0.5"],
        ]


def test_a_workbook_keeps_text_as_text_and_numbers_exactly(tmp_path):
    write_table(tmp_path / "table.xlsx", HEADER, ROWS)
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").active
    assert list(sheet.values) == [
        ("name", "é", "=sum"),
        ("=1+1", 0.1 + 0.2, -3),
        ("-x", None, 1),
        ('a,"b"', None, -0.5),
    ]
    assert sheet["A2"].data_type == "s"


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_a_failed_export_leaves_the_old_file(tmp_path, name):
    def rows():
        yield [1]
        raise PdpError("stopped")

    (tmp_path / name).write_text("old")
    with pytest.raises(PdpError, match="stopped"):
        write_table(tmp_path / name, ["a"], rows())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_the_clipboard_round_trip_keeps_names():
    rows = [["=a", "1"], ["'=b", "-2"], ["two words", "0.5"], ["'tis", "+"]]
    assert table_text(rows).startswith("'=a\t1\n")
    assert parse_table(table_text(rows)) == rows


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("0,5\r\n1,25\r\n", [["0.5"], ["1.25"]]),
        ("a,b\t0,5\n\n\t1", [["a,b", "0.5"], ["", "1"]]),
        ("pattern 1", [["pattern 1"]]),
        ("p00 0  1 1\np01 1 0 1", [["p00", "0", "1", "1"], ["p01", "1", "0", "1"]]),
        ("0,1,1\n1,0,1", [["0", "1", "1"], ["1", "0", "1"]]),
        ("0,5;1", [["0.5", "1"]]),
        ("", []),
    ],
)
def test_pasted_text_is_divided_as_it_was_meant(text, cells):
    assert parse_table(text) == cells
