import csv
import json
import re
import struct
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtGui import QImage

import pdpsim
from pdpsim import PdpError
from pdpsim.analysis.experiments import report_of
from pdpsim.cli import main
from pdpsim.figures.figure import Notice
from pdpsim.figures.pinning import pin_of
from pdpsim.model.notebook import Notebook, Result
from pdpsim.model.report import Report, Sheet
from tests.notebooks import fill, pages_of, poppler


@pytest.fixture
def sim(folder, qapp):
    return pdpsim.example("xor")


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["project.json"])
    change(header, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"project.json": json.dumps(header)}).items():
            archive.writestr(name, data)


def keep(sim, report):
    result = Result(report, ("Seeds: 1 to 8",))
    sim.editor.write(lambda book: replace(book, results=(result,)))


def test_a_pin_stays_as_it_was_through_training_undo_and_saving(sim):
    pdpsim.command(sim, "set seed 7\nreset\nset param lrate 0.25\ntrain 3\npin weights so far")
    (pin,) = sim.document.notebook.pins
    pdpsim.command(sim, "train 20\nundo\nundo\nexample xor\nstudent Ada  King")
    said = pdpsim.command(sim, "save project mine")
    assert said == "Saved mine.pdp, with Ada King's 1 figure."
    opened = pdpsim.open("mine.pdp").document
    assert opened.notebook.pins == (pin,) and pin.caption == "so far"
    assert {"Epoch: 3", "Seed: 7", "Learning rule: Backprop"} <= set(pin.method)
    assert any("Learning rate 0.25;" in line for line in pin.method)
    assert QImage.fromData(pin.picture).width() == 3 * 760
    assert "Ada" not in " ".join(opened.journal)


def test_the_pin_of_a_vast_figure_can_be_opened_again(sim):
    figure = Notice("wide")
    figure.least_size = 5003, 400
    sim.editor.write(lambda book: book.with_pin(pin_of(figure, ())))
    sim.save_project("p.pdp")
    assert QImage.fromData(pdpsim.open("p.pdp").document.notebook.pins[0].picture).width() == 4000


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda png: b"",
        lambda png: png[:-20],
        lambda png: png[:99] + bytes([png[99] ^ 1]) + png[100:],
        lambda png: b'<svg><image href="secret.png"/></svg>',
        lambda png: png[:8] + chunk(b"IHDR", b"\0\1\0\0" * 2 + png[24:29]) + png[33:],
        lambda png: png[:33] + chunk(b"zTXt", b"a\0\0" + zlib.compress(bytes(10**6))) + png[33:],
    ],
    ids=["empty", "cut", "changed", "svg", "vast", "packed text"],
)
def test_a_spoiled_pin_is_refused_and_changes_nothing(sim, spoil):
    pdpsim.command(sim, "pin network\nsave project p")

    def change(header, members):
        members["pins/0.png"] = spoil(members["pins/0.png"])
        header["notebook"]["pins"][0]["size"] = len(members["pins/0.png"])

    rewritten("p.pdp", change)
    before = sim.document
    with pytest.raises(PdpError, match=r"p\.pdp: this project is damaged: pinned figure 1"):
        sim.load_project("p.pdp")
    assert sim.document is before


def test_a_picture_that_cannot_be_unpacked_does_not_cost_the_report(sim):
    pdpsim.command(sim, "pin network mine")
    (pin,) = sim.document.notebook.pins
    bad = pin.picture[:33] + chunk(b"IDAT", b"nonsense") + pin.picture[-12:]
    sim.editor.write(lambda book: replace(book, pins=(replace(pin, picture=bad),)))
    assert "no name on it" in pdpsim.command(sim, "save report r")
    assert "This picture is damaged" in pages_of("r.pdf")[0]


@pytest.mark.parametrize("rule", ["bp", "chir", "iac", "cl"])
def test_a_notebook_with_no_network_is_saved_reported_and_set_aside(sim, rule):
    sim.close(rule)
    with pytest.raises(PdpError, match="nothing to report"):
        pdpsim.command(sim, "save report r")
    assert fill(sim).document.has_unsaved_work
    pdpsim.command(sim, "save project p\nsave report r")
    assert pdpsim.open("p.pdp").document.notebook.lessons == sim.document.notebook.lessons
    displaced = []
    sim.editor.on_displaced = displaced.append
    pdpsim.command(sim, "student Grace\nopen p.pdp")
    assert [document.notebook.student for document in displaced] == ["Grace"]
    assert "No line divides them" in pages_of("r.pdf")[0]


def test_undo_does_not_bring_back_an_emptied_notebook(sim):
    pdpsim.command(fill(sim), "train 1")
    sim.editor.write(Notebook.emptied)
    assert pdpsim.command(sim, "undo\nsave project p").count("Ada") == 0
    with zipfile.ZipFile("p.pdp") as archive:
        assert b"Ada" not in archive.read("project.json")


def test_the_report_has_everything(sim):
    fill(sim, "Zoë Иванова", first="It will learn", why="<b>bold</b> &amp; *stars* =1+1")
    pdpsim.command(sim, "train 10\npin curve Flat at first\ntrain 5")
    keep(sim, report_of(pdpsim.ensemble(sim, 8)))
    said = pdpsim.command(sim, "save report r.pdf")
    pages = pages_of("r.pdf")
    assert said == f"Saved r.pdf ({len(pages)} pages)."
    for number, page in enumerate(pages, 1):
        assert page.endswith(f"Zoë Иванова Page {number} of {len(pages)}")
    text, at = " ".join(pages), 0
    for expected in (
        "One unit 2 of 3 steps done.",
        "Goal met unaided: Get all four right",
        "Predict: Will it learn XOR? Before seeing the outcome It will learn",
        "Changed afterwards to It will fail",
        "<b>bold</b> &amp; *stars* =1+1",
        "3. Add a unit (not begun)",
        "Flat at first Model: XOR",
        "Epoch: 10. Score: training",
        "Experiment 1. XOR: 8 runs, seeds 1 to 8 Seeds: 1 to 8",
        "Success",
        "The model as it stands",
        "Epoch: 15",
        "Momentum 0.9",
        "Seed: 1",
    ):
        at = text.index(expected, at)
    assert "(A4)" in poppler("pdfinfo", "r.pdf")
    assert re.search(r"image +2280 +1380 ", poppler("pdfimages", "-list", "r.pdf"))


def test_long_answers_and_large_tables_lose_nothing_and_stay_on_the_page(sim):
    words = [f"w{k}" for k in range(3000)]
    fill(sim, why=" ".join(words) + "\n" + "Z" * 700)
    rows = [[f"r{r}", *(f"c{r}x{c}" for c in range(25))] for r in range(70)]
    keep(sim, Report("Wide", [Sheet("All", ["row", *(f"h{c}" for c in range(25))], rows)]))
    pdpsim.command(sim, "save report r")
    text = " ".join(pages := pages_of("r.pdf"))
    assert re.findall(r"\bw\d+", text) == words and text.count("Z") == 700
    assert sorted(re.findall(r"c\d+x\d+", text)) == sorted(c for row in rows for c in row[1:])
    assert all("row h" in page for page in pages if re.search(r"c\d+x", page))
    boxes = re.findall(r'xMax="(.+?)" yMax="(.+?)"', poppler("pdftotext", "-bbox", "r.pdf", "-"))
    assert all(float(x) < 545 and float(y) < 812 for x, y in boxes)


def test_a_report_cannot_replace_a_project(sim, folder):
    sim.save_project("p.pdp")
    with pytest.raises(PdpError, match=r"ends in \.pdf"):
        pdpsim.command(sim, "save report p.pdp")
    assert zipfile.is_zipfile("p.pdp")


@pytest.fixture
def handed_in(sim, folder):
    for name in "Ada_12", "Bo_7/more", "Cy_3", "__MACOSX":
        (folder / "class" / name).mkdir(parents=True)
    fill(sim, why="=1+1", first="It will learn").save_project("class/Ada_12/xor.pdp")
    fill(sim, "Bo", how="shown", first="").train()
    pdpsim.command(sim, "pin weights\nsave project class/Bo_7/more/XOR.PDP")
    sim.save_project("class/newer.pdp")
    rewritten("class/newer.pdp", lambda header, _: header.update(version=99))
    for name in "broken.pdp", "__MACOSX/._xor.pdp", "Cy_3/report.pdf":
        (folder / "class" / name).write_bytes(b"nonsense")
    return folder / "class"


def test_marks_has_a_row_for_everyone(handed_in, capsys):
    assert main(["marks", str(handed_in)]) == 0
    assert "with 5 rows. See the column called problem for 3" in capsys.readouterr().out
    header, *cells = openpyxl.load_workbook(handed_in / "marks.xlsx").active.rows
    assert not any(cell.data_type == "f" for row in cells for cell in row)
    rows = [{h.value: c.value for h, c in zip(header, row, strict=False)} for row in cells]
    ada, bo, broken, cy, newer = rows
    predict = "One unit, Try XOR. Predict: Will it learn XOR?"
    expected = {
        "file": ("Ada_12/xor.pdp", "Bo_7/more/XOR.PDP"),
        "name": ("Ada", "Bo"),
        "problem": (None, None),
        "One unit: steps done (of 3)": (2, 2),
        "One unit: goals met unaided": (1, 0),
        f"{predict} (before seeing the outcome)": ("It will learn", "(no answer)"),
        predict: ("It will fail", "It will fail"),
        "One unit, Try XOR. Explain: Why?": ("=1+1", "No line divides them"),
        "model": ("XOR", "XOR"),
        "training: patterns": (4, 4),
        "pinned figures": (0, 1),
    }
    assert [(k, (ada[k], bo[k])) for k in ada if k in expected] == list(expected.items())
    assert ada["training: right"] < bo["training: right"] == 4
    assert "damaged" in broken["problem"] and "newer pdpsim" in newer["problem"]
    assert cy["file"] == "Cy_3" and "no project" in cy["problem"]


def test_marks_leaves_a_teachers_file_alone(handed_in, folder, capsys):
    (mine := folder / "mine.csv").write_text("my marks")
    assert main(["marks", "class", "mine.csv"]) == 1
    assert "already there" in capsys.readouterr().err
    with pytest.raises(PdpError, match="already there"):
        pdpsim.marks("class", mine)
    assert mine.read_text() == "my marks"
    assert main(["marks", "class", "class/newer.pdp", "--overwrite"]) == 1
    assert main(["marks", "class", "mine.csv", "--overwrite"]) == 0
    ada = next(csv.DictReader(mine.read_text("utf-8-sig").splitlines()))
    assert ada["One unit, Try XOR. Explain: Why?"] == "'=1+1"
    for wrong, fault in ("nowhere", "expected a folder"), ("class/Cy_3", "no projects"):
        assert main(["marks", wrong]) == 1
        assert fault in capsys.readouterr().err


def test_threads_that_come_and_go_draw_the_same_picture(sim):
    """A new thread may get a dead one's id, but must not get its text layouts."""
    for _ in range(6):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(pdpsim.command, sim, "pin curve").result()
    assert len({pin.picture for pin in sim.document.notebook.pins}) == 1
