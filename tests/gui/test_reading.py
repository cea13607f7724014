"""The Reading panel, in the real window."""

import pytest
from PySide6.QtCore import Qt

from pdpsim.programs.ia.readout import choice_of, fields_of


def until_read(student):
    student.settle()
    student.wait_for(lambda: student.run.epoch == 40 and student.controller.is_idle)
    student.panel("reading").view.repaint()


@pytest.fixture
def panel(student):
    student.command("example reading")
    student.flat_out()
    until_read(student)
    return student.window.panels["reading"]


def fronts(student):
    return [area.currentWidget().id for area in student.window.areas]


def test_every_corner_has_a_use_and_gives_it_back(student, panel):
    shown = [p.id for p in student.window.panels.values() if p.applies_to(student.snapshot)]
    assert shown == ["reading", "plot", "arithmetic", "console", "curve"]
    assert fronts(student)[:2] == ["reading", "plot"]
    student.command("example xor")
    assert fronts(student)[:2] == ["weights", "regions"]
    assert student.window.panels["plot"] in student.window.areas[0].panels


def test_three_clicks_show_word_superiority(student, panel):
    best = []
    for button in panel.samples.values():
        student.click(button)
        until_read(student)
        best.append(student.run.state.best_choice[0])
    assert best[0] > best[1] > best[2]
    assert f"MAVE {best[1]:.1%}, CAVE {best[0]:.1%}" in panel.view.figure.earlier()


def test_typing_rubbing_out_and_undo(student, panel):
    student.type(panel.display, "work")
    until_read(student)
    assert fields_of(student.run) == [(1, "WORK"), (16, "####")]
    assert choice_of(student.run) == (2, "R", "G")
    assert panel.display.selectedText() == "WORK"
    student.click(panel.view, pos=panel.view.figure.middle_of((3, 11)).toPoint())
    until_read(student)
    assert student.run.state.trial.rubbed.nonzero() == ([3], [11])
    student.type(panel.mask_onset, "20")
    until_read(student)
    assert fields_of(student.run)[1] == (20, "####") and student.run.state.trial.rubbed[3, 11]
    student.menu("Edit", "Undo")
    student.menu("Edit", "Undo")
    assert not student.run.state.trial.rubbed.any()
    assert (student.run.epoch, panel.display.text()) == (40, "WORK")


def test_what_cannot_be_shown_is_refused(student, panel):
    student.type(panel.display, "w0rk")
    assert "four characters" in student.message
    assert panel.display.text() == "CAVE"
    student.type(panel.wrong, "7")
    assert panel.wrong.text() == "G"
    student.qtbot.keyClick(panel.position, Qt.Key.Key_Home)
    until_read(student)
    assert choice_of(student.run) is None


def test_a_bar_leads_to_its_arithmetic(student, panel):
    figure = panel.view.figure
    cave = next(
        row for unit, row in figure._rows.items() if unit == student.run.network.unit("cave")
    )
    student.click(panel.view, pos=cave.center().toPoint())
    page = student.window.panels["arithmetic"].page
    student.wait_for(lambda: "net input of cave" in page.toPlainText())


def test_the_1988_start_offers_the_published_strengths(student):
    student.command("start ia")
    panel = student.panel("reading")
    assert panel.published.isVisible()
    student.click(panel.published)
    student.click(panel.samples["Word"])
    until_read(student)
    assert not panel.published.isVisible()
    assert student.run.state.best_choice[0] > 0.75


def test_a_word_list_is_loaded_from_the_menu(open_window, folder):
    (folder / "mine.txt").write_text("cave\nwave\n")
    student = open_window("new reader")
    student.menu("Build", "Load a word list")
    student.choose_file(folder / "mine.txt")
    assert student.run.network.labels[-2:] == ("cave", "wave")
    assert "eights" not in student.window.toolbar.entries["reset"].toolTip()


def test_one_word_is_typed_over_another(open_window):
    student = open_window("new reader")
    student.flat_out()
    panel = student.panel("reading")
    panel.display.setFocus()
    student.wait_for(panel.display.hasFocus)
    for word in "work", "cave", "trap":
        student.qtbot.keyClicks(panel.display, word)
        student.qtbot.keyClick(panel.display, Qt.Key.Key_Return)
        panel.follow()  # A frame may come before the model has the new word.
        student.settle()
        assert panel.view.figure.fields[0][1] == word.upper()
