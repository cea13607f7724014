import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import pdpsim
from pdpsim import PdpError
from pdpsim.formats import workbook
from pdpsim.formats.choices import Choices
from pdpsim.formats.columns import to_patterns
from pdpsim.formats.guessing import guess
from pdpsim.formats.sheet import parse_sheet, read_sheet
from pdpsim.model.values import to_name

VALUES = [[0.5, -1, 1], [1250.25, 2, 0], [3, 0.125, 1]]


def imported(text, **given):
    sheet = parse_sheet(text)
    return to_patterns(sheet, guess(sheet, given=Choices(**{"scale": "none", **given})))


def table_of(found):
    return np.hstack([found.patterns.inputs, found.patterns.targets]).tolist()


@pytest.mark.parametrize(
    ("text", "names", "units"),
    [
        ("0.5,-1,1\n1250.25,2,0\n3,0.125,1", "p0 p1 p2", ""),
        ("a,b,c\n0.5,-1,1\n1250.25,2,0\n3,0.125,1\n", "p0 p1 p2", "abc"),
        ("x,0.5,-1,1\ny,1250.25,2,0\nz,3,0.125,1", "x y z", ""),
        ("name,a,b,c\n01,.5,-1,1\n02,1250.25,+2,0\n03,3,1.25E-1,1", "01 02 03", "abc"),
        (",a,b,c\n0,0.5,-1,1\n1,1250.25,2,0\n2,3,0.125,1", "0 1 2", "abc"),
        ("id,1,2,3\nx,0.5,-1,1\ny,1250.25,2,0\nz,3,0.125,1", "x y z", "123"),
        ("0+1,0.5,-1,1\n1+1,1250.25,2,0\n2+1,3,0.125,1", "0+1 1+1 2+1", ""),
        ("0,5;-1;1\n1250,25;2;0\n3;0,125;1", "p0 p1 p2", ""),
        ("sep=;\na;b;c\n0,5;−1;1\n1.250,25;2;0\n3;0,125;1", "p0 p1 p2", "abc"),
        ("a\tb\tc\r\n0,5\t-1\t1\r\n1\xa0250,25\t2\t0\r\n3\t0,125\t1\r\n", "p0 p1 p2", "abc"),
        ('"a","b","c"\n"0,5",-1,1\n"1250,25",2,0\n3,"0,125",1', "p0 p1 p2", "abc"),
        ('a, b, c\n50%, -1, TRUE\n"1,250.25", 2, false\n3, 12.5 %, yes', "p0 p1 p2", "abc"),
        ("a   b  c\n0.5 -1 1\n 1250.25 2 0\n3 0.125 1", "p0 p1 p2", "abc"),
        (
            "My data, 2nd try\n\n,a,b,c,\n,,,,\n,0.5,-1,1,\n,1250.25,2,0\n\n,3,0.125,1",
            "p0 p1 p2",
            "abc",
        ),
        ("Title,,\nin,,out\na,b,c\n0.5,-1,1\n1250.25,2,0\n3,0.125,1", "p0 p1 p2", "abc"),
        ("a,b,c,notes\n0.5,-1,1,\n1250.25,2,0,odd one\n3,0.125,1,", "p0 p1 p2", "abc"),
        (",,,c\nx,0.5,-1,1\ny,1250.25,2,0\nz,3,0.125,1", "x y z", "c"),
        (",in,,out\n,a,b,c\nx,0.5,-1,1\ny,1250.25,2,0\nz,3,0.125,1", "x y z", "abc"),
        ("target c,a,b\n1,0.5,-1\n0,1250.25,2\n1,3,0.125", "p0 p1 p2", "abtarget c"),
    ],
)
def test_every_usual_layout_gives_the_same_patterns(text, names, units):
    found = imported(text)
    assert table_of(found) == VALUES and found.patterns.negatives == ("values", "values")
    assert found.patterns.names == tuple(names.split())
    assert "".join(found.input_names + found.output_names) == units


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,O,0\n1,0,1\n1,1,0", "line 1: .* found 'O'"),
        ("a,b\n" + "".join(f"{k}.5,0\n" for k in range(9)) + "4x,1", "line 11: .* found '4x'"),
        ("a,b\n0,1e999\n1,1", "line 2: .* found '1e999'"),
        ("a,b\n0,1\n1,-\n1,1", "line 3: .* found '-'"),
        ("a,b\n0,1\n0,5,1\n1,1", "line 3: this row has more cells than the others"),
        ("a\tb\n1,234\t1\n5,678\t0", "line 2: .* decimals or for thousands"),
        ("a;b\n1.234;0,5\n2;0", "line 2: .* decimals or for thousands"),
        ("a,b\n$1,1\n$2,0\n$1,0", r"line 2: .* found '\$1'"),
        ("n,a,b\nx,1,0\ny,2,1\nTotal,3,1", "line 4: this row is the total"),
        ('a,b\n0,1\n"1,0\n1,1\n0,0', "line 3: "),
        ("a,b,c", "line 1: expected rows of patterns"),
        ("1\n2\n3", "line 1: expected a table"),
        ("", "line 1: expected a table"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(PdpError, match=f"pasted text, {message}"):
        imported(text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a,b,c\n0,0,0\n\n1,,1\n1,1,0", 4),
        ("a,b,c\n0,0,0\n1,0,1\n1,1", 4),
        ("x,,,1\ny,1,0,1\nz,1,1,0", 1),
        ("p,0,NaN\nq,0,1\nr,1,0", 1),
    ],
)
def test_an_incomplete_row_is_left_out_and_counted(text, line):
    found = imported(text)
    assert len(found.patterns) == 2 and line not in found.lines
    assert found.incomplete == f"1 row was left out for a missing value (line {line})."


def test_a_column_of_classes_becomes_a_unit_for_each():
    found = imported("sky,heat,kind\nsun,1,dog\nrain,2,Cat\nsun,3,cat.\nsun,4,Cat\nrain,5,éel")
    assert found.input_names == ("sky=rain", "sky=sun", "heat")
    assert found.output_names == ("Cat", "dog", "éel")
    assert table_of(found)[:3] == [[0, 1, 1, 0, 1, 0], [1, 0, 2, 1, 0, 0], [0, 1, 3, 1, 0, 0]]


def test_numbers_can_be_classes_too():
    found = imported("x,digit\n1,10\n2,9\n3,10.0", classes=frozenset([1]))
    assert found.output_names == ("digit=9", "digit=10")
    assert found.patterns.targets.tolist() == [[0, 1], [1, 0], [0, 1]]


@pytest.mark.parametrize(("scale", "wanted"), [("range", [0, 1, 2]), ("standard", [-1, 1, 3])])
def test_inputs_are_scaled_by_the_training_patterns_alone(scale, wanted):
    found = imported("a,b,c,held out\n10,7,5,\n20,7,6,0\n30,7,7,1", scale=scale)
    assert table_of(found) == [
        pytest.approx([a, 0, c]) for a, c in zip(wanted, [0.1, 0.9, 1.7], strict=True)
    ]
    assert found.patterns.held_out.tolist() == [False, False, True]


def test_a_column_that_starts_late_in_a_long_sheet_keeps_its_rows():
    sheet = parse_sheet("a,b\n" + "0,1\n" * 300 + "0,1,7\n" + "0,1\n" * 300)
    assert sheet.columns[2].cells() == [""] * 300 + ["7"] + [""] * 300


def test_a_workbook_is_read_from_the_sheet_that_holds_the_table(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    page = book.create_sheet("Data")
    for row in [["A title"], [], [None, "a", "b", "c"], *([None, *row] for row in VALUES)]:
        page.append(row)
    book.save("t.xlsx")
    sheet = read_sheet(folder / "t.xlsx")
    assert (sheet.page, sheet.pages, sheet.lines) == ("Data", ("Sheet", "Data"), [4, 5, 6])
    assert table_of(to_patterns(sheet, guess(sheet, given=Choices(scale="none")))) == VALUES
    with pytest.raises(PdpError, match="expected a table"):
        read_sheet(folder / "t.xlsx", page="Sheet")


def test_a_false_or_oversized_workbook_is_refused(folder, monkeypatch):
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("filler", bytes(100_000))
    with pytest.raises(PdpError, match=r"t.xlsx: this is not an Excel workbook"):
        read_sheet(folder / "t.xlsx")
    monkeypatch.setattr(workbook, "MAX_FILE_BYTES", 50_000)
    with pytest.raises(PdpError, match="100,000 unpacked bytes are more than"):
        read_sheet(folder / "t.xlsx")


NAMES = st.one_of(st.text(), st.text("=+-@'\",;\t 1.e")).map(to_name).filter(bool)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(
    values=arrays(float, (3, 4), elements=st.floats(-1e100, 1e100) | st.just(1.234)),
    names=st.lists(NAMES, min_size=7, max_size=7),
    held_out=st.sets(st.integers(0, 2)),
)
def test_an_export_reads_back_exactly(tmp_path_factory, suffix, values, names, held_out):
    path = tmp_path_factory.getbasetemp() / f"export{suffix}"
    sim = pdpsim.Simulation()
    sim.new_network([2, 2])
    sim.set_patterns(values[:, :2], values[:, 2:], names[:3])
    sim.name_units(names[3:])
    sim.hold_out(held_out)
    sim.save_patterns(path)
    again = pdpsim.open(path)
    assert np.array_equal(np.hstack([again.patterns.inputs, again.patterns.targets]), values)
    assert set(again.patterns.test_rows) == held_out
    labels = again.network.labels
    assert [*again.patterns.names, *labels[:2], *labels[-2:]] == names
