import re
from datetime import datetime
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF, Qt, QUrl
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QWidget

from pdpsim.figures.parts import Part
from pdpsim.formats.bundled import data_folder
from pdpsim.gui.dialogs.building import NewNetworkDialog
from pdpsim.gui.experiments.windows import ExperimentWindow
from pdpsim.gui.panels.registry import PANELS
from pdpsim.gui.shell import help as helping
from pdpsim.gui.shell.recovery import described
from pdpsim.gui.widgets.part_view import PartView
from pdpsim.programs import PROGRAMS


def family(kind):
    return {kind.__name__}.union(*map(family, kind.__subclasses__()))


def test_every_topic_of_help_is_in_the_manual():
    assert set(helping.PANEL_TOPICS) == {panel.id for panel in PANELS}
    assert set(helping.PROGRAM_TOPICS) == set(PROGRAMS)
    assert set(helping.WIDGET_TOPICS) <= family(QWidget) | family(QDialog)
    tables = helping.PANEL_TOPICS, helping.PROGRAM_TOPICS, helping.WIDGET_TOPICS
    for page, heading in [helping.FIRST_TOPIC, *(t for table in tables for t in table.values())]:
        text = (data_folder("docs") / f"{page}.md").read_text("utf-8")
        assert re.search(f"^#+ {re.escape(heading)}", text, re.MULTILINE), (page, heading)


def test_every_link_to_a_section_opens_the_manual_there(student):
    manual, followed = student.window.help.manual, 0
    for page in (page for part in helping.manual_pages().values() for page in part):
        for name, anchor in re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", page.read_text("utf-8")):
            manual.open_at(page)
            manual.anchorClicked.emit(QUrl(f"{name}#{anchor}"))
            words = re.findall(r"\w+", manual.textCursor().block().text().lower().replace("'", ""))
            assert (manual.path.name, words) == (name or page.name, anchor.split("-")), page.name
            assert 0 <= manual.cursorRect().top() < manual.height()
            followed += 1
    assert followed > 20


def activate(student, window):
    window.activateWindow()
    student.wait_for(window.isActiveWindow)


def help_from(student, window):
    activate(student, window)
    student.qtbot.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_F1)
    manual = student.shown(helping.Manual)
    found = manual.path.stem, manual.textCursor().block().text()
    assert 0 <= manual.cursorRect().top() < manual.height()
    manual.close()
    return found


def test_f1_follows_what_is_in_use(student):
    window = student.window
    assert help_from(student, window) == ("getting-started", "A first ten minutes")
    bar = window.areas[2].tabBar()
    student.click(
        bar, pos=bar.tabRect(window.areas[2].indexOf(window.panels["diagnosis"])).center()
    )
    assert help_from(student, window) == ("understanding", "Diagnosis")
    activate(student, window)
    window.settings_form.fields["lrate"].setFocus()
    assert help_from(student, window) == ("rules", "Backprop (bp)")
    student.menu("Build", "New network")
    dialog = student.shown(NewNetworkDialog)
    assert "1 hidden layer" in dialog.summary.text()
    assert dialog.form.labelForField(dialog.hidden).text() == "&Hidden units"
    assert help_from(student, dialog) == ("building", "Building networks")
    dialog.reject()

    activate(student, window)
    student.menu("View", "Console")
    prompt = window.panels["console"].prompt
    student.qtbot.keyClick(prompt, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    assert help_from(student, student.shown(ExperimentWindow)) == ("experiments", "In the window")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2027-03-02 09.05.59.123 XOR", "XOR, today at 09:05"),
        ("2027-03-01 23.59.00.000 Parity  6×12×1", "Parity 6×12×1, yesterday at 23:59"),
        ("2027-01-04 14.00.00.000 ", "Untitled, 4 January at 14:00"),
        ("2026-12-24 14.00.00.000 XOR", "XOR, 24 December 2026 at 14:00"),
        ("my own", "my own"),
    ],
)
def test_recovered_work_has_a_readable_time(name, text):
    assert described(Path(f"{name}.pdp"), datetime(2027, 3, 2, 10)) == text


def test_file_exports_what_is_in_view(student, folder):
    for name in "first.csv", "again.csv":
        student.menu("File", "Export", "Patterns", "Save table")
        student.choose_file(folder / name)
        assert len((folder / name).read_text().splitlines()) == 5


def view_of(student, panel):
    view = student.panel(panel).findChild(PartView)
    view.repaint()
    return view


@pytest.mark.parametrize("panel", ["weights", "network"])
def test_a_double_click_on_a_unit_or_its_name_renames_it(student, panel):
    for name, is_on_name in ("either", False), ("any", True):
        view, old = view_of(student, panel), student.snapshot.network.labels[2]
        box = view.rect_of(Part("activation", 2))
        point = QPointF(box.center().x(), box.top() - 8) if is_on_name else box.center()
        if is_on_name and panel == "weights":
            point = QPointF(
                view.rect_of(Part("weight", 4, 2)).center().x(), view.figure.grid.y() - 36
            )
        student.qtbot.mouseDClick(view, Qt.MouseButton.LeftButton, pos=point.toPoint())
        dialog = student.shown(QInputDialog)
        assert dialog.labelText() == f"A new name for {old}:"
        dialog.setTextValue(name)
        dialog.accept()
        student.settle()
        assert student.snapshot.network.labels[2] == name


def test_delete_removes_a_connection_and_a_loop_is_pointed_out(student):
    view, undo = view_of(student, "weights"), student.window.message_bar.undo_button
    student.click(view, pos=view.rect_of(Part("weight", 2, 0)).center().toPoint())
    for _ in range(2):
        student.qtbot.keyClick(view, Qt.Key.Key_Delete)
        student.settle()
        assert Part("weight", 2, 0).place(student.snapshot.network) is None
        assert student.message == "Removed the weight to h1 from a." and undo.isVisible()

    student.click(view, pos=view.rect_of(Part("weight", 2, 3)).center().toPoint())
    student.qtbot.keyClick(view, Qt.Key.Key_2)
    student.qtbot.keyClick(view.field, Qt.Key.Key_Return)
    student.settle()
    assert student.snapshot.network.is_recurrent and "makes a loop" in student.message
    assert undo.isVisible()
    student.click(undo)
    student.settle()
    assert not student.snapshot.network.is_recurrent
