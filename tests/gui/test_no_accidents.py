"""A slip of the hand, or a click too soon, loses nothing."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QSlider, QSpinBox, QTabBar

import pdpsim
from pdpsim.figures.parts import Part
from pdpsim.gui.experiments.windows import ExperimentWindow
from tests.gui.test_hand_edits import A_TO_H1, spot, type_into

Phase, Modifier = Qt.ScrollPhase, Qt.KeyboardModifier


def scroll(widget, angle, at=None, phase=Phase.NoScrollPhase, keys=Modifier.NoModifier):
    at = QPointF(at or widget.rect().center())
    event = QWheelEvent(at, at, QPoint(), QPoint(0, angle), Qt.MouseButton.NoButton, keys, phase, 0)
    QApplication.sendEvent(widget, event)


def test_scrolling_over_any_control_changes_nothing(student):
    student.command("train 20")
    student.menu("Experiment", "Run many")
    lab, before = student.shown(ExperimentWindow), student.transcript
    lab.run_button.setFocus()
    for window in student.window, lab:
        for kind, read in [
            *((kind, kind.currentIndex) for kind in (QComboBox, QTabBar)),
            *((kind, kind.value) for kind in (QSlider, QSpinBox)),
        ]:
            for control in window.findChildren(kind):
                value = read(control)
                for angle in -120, 120:
                    scroll(control, angle)
                    assert read(control) == value, control.accessibleName()
    student.settle()
    assert (student.run.epoch, student.transcript) == (20, before)


def test_only_whole_notches_on_the_selected_weight_change_it(student):
    view, point = spot(student, A_TO_H1)
    start = A_TO_H1.value(student.run)

    def after(*angles, **how):
        for angle in angles:
            scroll(view, angle, point, **how)
        student.settle()
        return A_TO_H1.value(student.run)

    assert after(120) == start
    student.click(view, pos=point)
    assert after(*[2] * 59, phase=Phase.ScrollUpdate) == start
    nudged = after(2, phase=Phase.ScrollUpdate)
    assert nudged == pytest.approx(start + 0.1, abs=0.011)
    assert after(600, phase=Phase.ScrollMomentum) == nudged


def test_small_moves_add_up_to_one_step_of_zoom_and_to_panning(student):
    student.command("build 64 64 64")
    panel = student.panel("weights")
    for _ in range(12):
        scroll(panel, 10, keys=Modifier.ControlModifier)
    assert len(panel.view.figure.rows) == 64
    for _ in range(120):
        scroll(panel, -1)
    assert panel.view.figure.rows.start == 64 + 8


def test_a_rule_switch_says_what_it_discards_and_offers_undo(student):
    button = student.window.message_bar.undo_button
    student.command("train 20")
    assert not button.isVisible()
    student.qtbot.keyClick(student.window.settings_form.rule_box, Qt.Key.Key_Down)
    student.settle()
    assert "Undo brings back the 20 epochs" in student.message and button.isVisible()
    student.click(button)
    student.settle()
    assert (student.run.program.name, student.run.epoch, button.isVisible()) == ("bp", 20, False)


def test_a_refused_value_leaves_no_new_connection(student):
    blank = Part("weight", 4, 0)
    type_into(student, blank, "1.2.3")
    assert student.window.message_bar.shows_error
    assert blank.place(student.snapshot.network) is None
    assert not student.window.isWindowModified()


def test_a_second_window_asks_before_saving_over_the_firsts_work(open_window, folder):
    pdpsim.example("xor").save_project("both.pdp")
    first, second = open_window("open both.pdp"), open_window("open both.pdp")
    for student, epochs in (first, 3), (second, 5):
        student.command(f"train {epochs}")
    first.menu("File", "Save project")
    for answer, epoch in ("Cancel", 3), ("Replace it", 5):
        second.menu("File", "Save project", settle=False)
        second.answer(answer)
        second.settle()
        assert pdpsim.open("both.pdp").epoch == epoch


def test_replay_puts_unsaved_work_aside(student):
    student.flat_out()
    student.command("ensemble 1 nepochs=5")
    student.command("set bias h1 42 replay 1")
    recovery = student.window.files.recovery
    student.wait_for(recovery.set_aside)
    assert pdpsim.open(recovery.set_aside()[0]).biases[2] == 42


def test_a_row_of_a_network_with_a_loop_shows_one_output_everywhere(student):
    student.command("add connection h1 xor set weight h1 xor 5 train 3")
    table = student.panel("patterns").table
    for row in 2, 2, 0, 3:
        student.click(table.viewport(), pos=table.visualRect(table.model().index(row, 0)).center())
        student.settle()
        assert student.snapshot.shown.arrays.activation[4] == table.model().value(row, 4)
        assert student.snapshot.shown.pattern == row
