import csv
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QMessageBox

import pdpsim
from pdpsim.commands.examples import data_folder
from pdpsim.figures.theme import LIGHT


@pytest.fixture
def exercise(folder):
    """A folder like one that a teacher hands out."""
    (place := folder / "año uno").mkdir()
    shutil.copy(data_folder("nets") / "encoder.net", place / "CODE.NET")
    shutil.copy(data_folder("nets") / "encoder.tem", place / "CODE.TEM")
    shutil.copy(data_folder("patterns") / "encoder.pat", place / "CODE.PAT")
    (place / "CODE.STR").write_text("get network code.net\nget patterns code.pat\n")
    return place


def export(student, panel_id, entry):
    panel = student.panel(panel_id)
    student.click(next(a for a in student.window.areas if panel in a.panels).export_button)
    student.popup(entry)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Older Qt has no other constructor.
def test_files_open_by_menu_by_recent_files_and_by_dropping(student, exercise):
    student.menu("File", "Open…")
    student.choose_file(exercise / "CODE.TEM")
    assert len(student.snapshot.patterns) == 8
    assert student.window.panels["template"].isVisible()
    student.menu("Examples", "XOR")
    student.menu("File", "Open recent", "CODE.TEM")
    assert len(student.snapshot.patterns) == 8
    student.menu("Examples", "XOR")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(exercise / "CODE.STR")])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(student.window, QDragEnterEvent(QPoint(9, 9), *how))
    QApplication.sendEvent(student.window, QDropEvent(QPointF(9, 9), *how))
    student.settle()
    assert student.snapshot.document.template.name.upper() == "CODE.TEM"


def test_a_bad_file_is_named_with_its_line_and_changes_nothing(student, exercise):
    student.press("epoch")
    weights = student.run.weights.copy()
    (exercise / "CODE.PAT").write_text("a 1 0 0 0 0 0 0 0  1 0 0 0 0 0 0 0\nb 0 oops\n")
    student.window.open([exercise / "CODE.STR"])
    student.settle()
    assert student.message.lower().startswith("code.pat, line 2:")
    assert np.array_equal(student.run.weights, weights)
    assert (student.run.epoch, student.snapshot.document.title) == (1, "XOR")


def test_it_asks_which_rule_only_when_it_cannot_tell(student, folder):
    shutil.copy(data_folder("nets") / "adder4x3.net", folder / "a.net")
    (folder / "a.str").write_text("get network a.net\n")
    student.window.open([folder / "a.str"])
    student.answer("Pattern associator")
    student.settle()
    assert student.run.program.name == "pa"


def test_a_startup_file_asks_before_replacing_and_stays_in_its_folder(student, exercise):
    (exercise / "mine.wts").write_text("precious")
    for name, answer in ("mine.wts", "Cancel"), ("../out.wts", None), ("mine.wts", "Change it"):
        assert (exercise / "mine.wts").read_text() == "precious"
        (exercise / "CODE.STR").write_text(f"get network code.net\nsave weights {name}\nquit y\n")
        student.window.open([exercise / "CODE.STR"])
        if answer:
            student.answer(answer)
        student.settle()
    assert not (exercise.parent / "out.wts").exists()
    assert len(np.loadtxt(exercise / "mine.wts")) == 48 + 19
    assert student.window.isVisible()


def test_closing_asks_and_the_saved_project_resumes_exactly(open_window, folder):
    student = open_window()
    student.command("set mode shuffle 1 train 9 step pattern")
    student.window.close()
    student.answer("Cancel")
    assert student.window.isVisible()
    student.window.close()
    student.answer("Save")
    student.choose_file(folder / "homework")
    student.wait_for(lambda: not student.window.isVisible())

    student = open_window("open homework.pdp")
    assert not student.window.isWindowModified()
    student.command("journal")
    assert "set mode shuffle 1\ntrain 9\nstep pattern" in student.transcript
    student.flat_out()
    student.press("train")
    alone = pdpsim.example("xor")
    alone.train(shuffle=True)
    assert np.array_equal(student.run.weights, alone.run.weights)
    assert np.array_equal(student.snapshot.document.timeline.curve.low, alone.curve)
    student.menu("File", "Save project")
    assert student.window.close()
    assert pdpsim.open("homework.pdp").epoch == alone.epoch


CRASH = """
import os, sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from pdpsim.gui.shell.app import start
application = QApplication()
window = start(Path(sys.argv[1]), "example xor set weight h1 a 4.25")
window.files.recovery.timer.setInterval(20)
while not list(Path(sys.argv[1]).glob("recovery/live/*.pdp")):
    application.processEvents()
    time.sleep(0.01)
os._exit(9)
"""


def test_work_survives_a_crash(open_window, folder):
    assert (
        subprocess.run([sys.executable, "-c", CRASH, folder / "home"], timeout=120).returncode == 9
    )
    student = open_window()
    student.answer("Bring it back")
    student.settle()
    assert student.run.weights[0] == 4.25
    assert student.window.isWindowModified()
    assert student.snapshot.document.file is None


def test_a_second_window_leaves_the_firsts_recovery_copy_alone(open_window, folder):
    first = open_window("example xor set weight h1 a 4.25")
    first.window.files.recovery.timer.setInterval(20)
    first.wait_for(lambda: list(folder.glob("home/recovery/live/*.pdp")))
    assert not open_window().window.findChildren(QMessageBox)


def test_unsaved_work_that_an_example_replaced_can_be_recovered_later(open_window):
    student = open_window()
    student.command("set weight h1 a 4.25")
    student.menu("Examples", "Encoder")
    assert student.window.close()
    student = open_window()
    student.menu("File", "Recover earlier work", "XOR, ")
    assert student.run.weights[0] == 4.25


def test_an_unwritable_home_is_reported_and_saving_still_works(open_window, folder):
    (folder / "blocked").write_text("a file, where a folder should be")
    student = open_window("example xor set weight h1 a 4.25", home="blocked/home")
    student.window.files.recovery.timer.setInterval(20)
    student.wait_for(lambda: student.window.message_bar.shows_error)
    assert student.message.startswith("Save your work yourself")
    student.command("save project a.pdp")
    assert pdpsim.open("a.pdp").run.weights[0] == 4.25


def test_the_layout_is_remembered(open_window):
    student = open_window()
    splitter = student.window.areas[0].parent().parent()
    splitter.setSizes([200, 400])
    QApplication.processEvents()
    heights = splitter.sizes()
    student.window.close()
    remembered = open_window().window.areas[0].parent().parent().sizes()
    assert remembered[0] / remembered[1] == pytest.approx(heights[0] / heights[1], rel=0.1)
    assert remembered[0] < remembered[1]


def test_a_fault_is_shown_and_the_work_can_still_be_saved(student, folder, caplog):
    def faulty(shell):
        yield 1 / 0

    student.controller.submit(faulty)
    student.settle()
    assert "ZeroDivisionError" in student.message
    assert "ZeroDivisionError" in caplog.text
    student.window.panels["console"].transcript.clear()
    student.command("save project a.pdp")
    assert pdpsim.open(folder / "a.pdp").network.n_units == 5


def test_closing_and_opening_in_mid_training_are_clean(student):
    student.flat_out()
    for leave in lambda: student.menu("Examples", "Encoder"), student.window.close_without_asking:
        student.command("set ecrit 0 train 1000000000", settle=False)
        student.wait_for(lambda: student.run.epoch > 1000)
        leave()
    assert student.snapshot.network.n_inputs == 8
    assert not student.controller.worker.thread.is_alive()


@pytest.mark.parametrize("panel_id", ["weights", "network", "curve", "template"])
def test_every_figure_exports(student, folder, panel_id):
    student.command('set config uname h1 "<i>&" train 3')
    for name in "f.png", "f.svg", "f.pdf":
        export(student, panel_id, "Save figure")
        student.choose_file(folder / name)
    echoed = re.findall(r"^> (save figure \w+) ", student.transcript, re.MULTILINE)
    student.command(f"{echoed[-1]} again.svg")
    assert (folder / "again.svg").exists()
    export(student, panel_id, "Copy figure")
    picture = QImage(str(folder / "f.png"))
    assert picture.size() == QGuiApplication.clipboard().image().size()
    pixels = np.frombuffer(picture.constBits(), np.uint32)
    wanted = {"curve": LIGHT.accent, "template": LIGHT.ink}.get(panel_id, LIGHT.negative)
    assert np.any(pixels == QColor(wanted).rgb())
    words = "".join(ET.parse(folder / "f.svg").getroot().itertext())
    assert ("epoch" if panel_id == "curve" else "<i>&") in words
    assert b"/Font" in (folder / "f.pdf").read_bytes()


def test_every_table_exports_its_numbers(student, folder):
    student.command("set env pname 0 =1+1 set weight h2 b 1.5 train 3")
    student.click(student.panel("curve").chooser)
    student.popup("Running tss")
    tables = {}
    for panel_id in "weight-table", "patterns", "curve":
        export(student, panel_id, "Save table")
        student.choose_file(path := folder / f"{panel_id}.csv")
        tables[panel_id] = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert float(tables["weight-table"][1]["from b"]) == student.run.weights[3]
    assert tables["weight-table"][2]["from a"] == ""
    assert tables["patterns"][0]["pattern"] == "'=1+1"
    assert sum(float(row["pss"]) for row in tables["patterns"]) == pytest.approx(
        student.snapshot.scores["training"].tss
    )
    assert float(tables["curve"][2]["tss"]) == student.run.arrays.stats["tss"][0]


def test_a_new_network_is_never_saved_over_the_last_project(student, exercise):
    for command in f'open "{exercise}/CODE.NET"', "build 3 1", "generate parity 5":
        student.command("save project homework")
        assert student.snapshot.document.file.name == "homework.pdp"
        student.command(command)
        assert student.snapshot.document.file is None


def test_work_is_set_aside_even_when_the_same_example_replaces_it(student):
    student.command("set weight h1 a 4.25")
    student.command("example xor set mode biases clamped")
    student.wait_for(student.window.files.recovery.set_aside)
    assert pdpsim.open(student.window.files.recovery.set_aside()[0]).run.weights[0] == 4.25


def test_closing_asks_about_a_value_that_is_still_being_typed(student):
    field = student.window.settings_form.fields["lrate"]
    field.setFocus()
    student.qtbot.keyClicks(field, "1")
    assert not student.window.close()
    student.answer("Cancel")


def test_a_call_in_the_1988_style_brings_the_namesake_patterns(open_window, exercise):
    (exercise / "CODE.STR").write_text("get network code.net\n")
    student = open_window(f'start bp "{exercise}/code.tem" "{exercise}/code.str"')
    assert len(student.snapshot.patterns) == 8
    assert student.snapshot.document.template.name.upper() == "CODE.TEM"
    assert not student.window.isWindowModified()


def test_the_slider_works_after_reopening_or_says_why_not(student):
    start = student.run.weights.copy()
    student.flat_out()
    student.command("train 9\nsave project m.pdp\nexample encoder\nopen m.pdp")
    panel = student.panel("curve")
    student.qtbot.keyClick(panel.timeline, Qt.Key.Key_Home)
    student.settle()
    assert np.array_equal(student.run.weights, start) and not panel.reach.isVisible()
    student.window.open([Path(__file__).parents[1] / "projects" / "format1-bp.pdp"])
    student.settle()
    panel = student.panel("curve")
    assert panel.reach.isVisible() and panel.reach.text().startswith("Not kept before epoch")
