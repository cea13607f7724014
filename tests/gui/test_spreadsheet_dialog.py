from pathlib import Path

import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialogButtonBox

from pdpsim.figures.parts import Part
from pdpsim.formats import sheet
from pdpsim.formats.files import read_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.dialogs.answers import AnswersDialog, open_answers
from pdpsim.gui.dialogs.spreadsheet import SpreadsheetDialog, open_pasted, open_spreadsheet
from pdpsim.gui.widgets.part_edits import set_command

TABLES = Path(__file__).parents[1] / "tables"
PETS = "who;length;width;size;kind\n<b>A</b>;1,5;10;2;cat\nB;3,5;30;1;dog\nC;2,5;50;1;cat\n"


@pytest.fixture
def preview(student, folder):
    def opener(text=PETS, name="pets.csv"):
        if name is None:
            open_pasted(student.controller, student.window, text)
        else:
            if text:
                (folder / name).write_text(text)
            open_spreadsheet(student.controller, student.window, folder / name)
        return student.shown(SpreadsheetDialog)

    return opener


def select(student, dialog, first, last=None):
    header = dialog.table.horizontalHeader()
    for column, key in (first, "NoModifier"), (last, "ShiftModifier"):
        if column is not None:
            where = QPoint(header.sectionViewportPosition(column) + 20, 5)
            student.click(header.viewport(), stateKey=Qt.KeyboardModifier[key], pos=where)


def tick(student, box):
    student.click(box, pos=QPoint(8, box.height() // 2))
    student.settle()


def ok(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


def uses(dialog):
    titles = (
        dialog.model.headerData(k, Qt.Orientation.Horizontal)
        for k in range(dialog.model.columnCount())
    )
    return [title.split("\n")[1] for title in titles]


def test_the_guess_is_shown_and_accepting_it_builds_a_network(student, preview):
    dialog = preview()
    assert uses(dialog) == ["NAME", "INPUT", "INPUT", "INPUT", "TARGET classes"]
    assert dialog.build.isChecked() and not dialog.build.isEnabled()
    assert "3×6×2" in dialog.summary.text() and "To be learned: kind" in dialog.summary.text()
    student.click(ok(dialog))
    student.settle()
    patterns = student.snapshot.patterns
    assert (patterns.names[0], patterns.inputs[0].tolist()) == ("<b>A</b>", [0, 0, 1])
    assert student.snapshot.network.labels[-2:] == ("cat", "dog")


def test_every_choice_takes_effect_and_is_echoed(student, preview):
    dialog = preview()
    select(student, dialog, 3, 4)
    student.click(dialog.use_buttons["left out"])
    assert not ok(dialog).isEnabled() and "one of targets" in dialog.summary.text()
    select(student, dialog, 3)
    student.click(dialog.use_buttons["target"])
    tick(student, dialog.classes)
    for _ in range(2):
        student.qtbot.keyClick(dialog.scale, Qt.Key.Key_Down)
    student.qtbot.keyClick(dialog.hidden, Qt.Key.Key_Down)
    assert uses(dialog) == ["NAME", "INPUT", "INPUT", "TARGET classes", "LEFT OUT"]
    student.click(ok(dialog))
    student.settle()
    assert "name=1 inputs=2-3 targets=4 classes=4 scale=range hidden=3" in student.transcript
    assert student.snapshot.patterns.inputs.tolist() == [[0, 0], [1, 0.5], [0.5, 1]]
    assert student.snapshot.patterns.targets.tolist() == [[0, 1], [1, 0], [1, 0]]
    assert student.snapshot.network.n_hidden == 3


def test_pasted_patterns_that_fit_leave_the_network_alone(student, preview):
    weights = student.run.weights.tolist()
    dialog = preview("10\t20\t30\r\n-1\t0\t1\r\n1\t-1\t0\r\n", name=None)
    assert not dialog.header.isChecked() and dialog.build.isChecked()  # 30 would need scaling.
    tick(student, dialog.header)
    student.wait_for(dialog.header.isChecked)
    student.click(ok(dialog))
    student.settle()
    assert student.run.encoded.inputs.tolist() == [[-1, 0], [1, -1]]
    assert not student.run.encoded.copy_backs and student.snapshot.network.labels[0] == "10"
    assert student.run.weights.tolist() == weights


def test_a_faulty_cell_is_named_and_its_column_can_be_left_out(student, preview):
    dialog = preview("a,b,c\n0,0,0\n1,oops,1\n1,1,0")
    assert not ok(dialog).isEnabled()
    assert "line 3: expected a number in column 2 (b), found 'oops'" in dialog.summary.text()
    select(student, dialog, 1)
    student.click(dialog.use_buttons["left out"])
    assert ok(dialog).isEnabled()
    names = student.snapshot.patterns.names
    student.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    student.settle()
    assert student.snapshot.patterns.names == names


def test_another_sheet_of_a_workbook_can_be_chosen(student, preview):
    book = openpyxl.Workbook()
    for page, value in (book.active, 0.25), (book.create_sheet("Second try"), 0.75):
        for row in [value, 0, 1], [1, 1, 0]:
            page.append(row)
    book.save("two.xlsx")
    dialog = preview("", "two.xlsx")
    student.qtbot.keyClick(dialog.page, Qt.Key.Key_Down)
    student.wait_for(lambda: dialog.page.currentText() == "Second try")
    student.click(ok(dialog))
    student.settle()
    assert student.snapshot.patterns.inputs[0, 0] == 0.75


def test_what_is_no_table_gets_a_message_and_no_dialog(student):
    open_pasted(student.controller, student.window, "hello")
    student.settle()
    assert "expected a table" in student.message
    assert not student.window.findChildren(SpreadsheetDialog)


def test_a_target_in_doubt_is_asked_for(student, preview):
    dialog = preview("area,town,cost\n30,Ayr,5\n41,Ely,9\n52,Ayr,7\n63,Ely,12")
    assert not ok(dialog).isEnabled()
    assert [button.text() for button in dialog.candidates] == ["cost", "town"]
    student.click(dialog.candidates[0])
    assert uses(dialog) == ["INPUT", "INPUT classes", "TARGET"] and ok(dialog).isEnabled()
    assert not dialog.candidates[0].isVisible()


def test_two_files_are_paired(student):
    student.window.files.open([TABLES / "split-targets.csv", TABLES / "split-inputs.csv"])
    student.click(ok(student.shown(SpreadsheetDialog)))
    student.settle()
    assert student.snapshot.patterns.targets.tolist() == [[0], [0], [0], [1]]


def test_from_a_table_to_a_test_set_and_answers(student, preview, folder):
    dialog = preview((TABLES / "fruit.csv").read_text())
    tick(student, dialog.hold)
    student.click(ok(dialog))
    student.settle()
    assert len(student.snapshot.patterns.test_rows) == 1
    dialog = preview((TABLES / "fruit-reordered.csv").read_text(), "more.csv")
    tick(student, dialog.as_test)
    student.click(ok(dialog))
    student.controller.send(commands.train(500))
    student.settle()
    assert len(student.snapshot.patterns.test_rows) == 4
    open_answers(student.controller, student.window, TABLES / "fruit-unlabelled.csv")
    answers = student.shown(AnswersDialog)
    assert answers.table.model().index(0, 0).data() == "banana"
    answers.save(folder / "answers.csv")
    student.settle()
    assert (folder / "answers.csv").read_text().split()[1:] == ["3,yellow,banana", "1,red,apple"]


def test_a_value_given_to_a_scaled_input_is_its_activation(student, preview):
    student.click(ok(preview((TABLES / "rent.csv").read_text())))
    student.settle()
    assert set_command(student.controller, Part("activation", 1), "1") == "probe 1 95"


def test_a_large_table_is_converted_aside_and_gets_a_test_set(student, preview):
    rows = (",".join([str(k % 3), *(str(k * j % 101) for j in range(1, 257))]) for k in range(250))
    dialog = preview("\n".join(rows))
    student.wait_for(ok(dialog).isEnabled)
    assert "250 patterns, 50 of them held out" in dialog.summary.text()
    student.click(ok(dialog))
    student.settle()
    assert student.snapshot.network.groups[0].shape == (16, 16)


@pytest.mark.parametrize(("added", "readings", "patterns"), [("", 1, 3), ("D;4;9;1;dog\n", 2, 4)])
def test_a_previewed_file_is_read_again_only_if_it_has_changed(
    student, preview, folder, monkeypatch, added, readings, patterns
):
    read = []
    monkeypatch.setattr(sheet, "read_text", lambda path: read.append(path) or read_text(path))
    button = ok(preview())
    if added:
        (folder / "pets.csv").write_text(PETS + added)
    student.click(button)
    student.settle()
    assert (len(read), len(student.run.patterns)) == (readings, patterns)
