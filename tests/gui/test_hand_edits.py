import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from pdpsim.figures.parts import Part

A_TO_H1 = Part("weight", 2, 0)
XOR_BIAS = Part("bias", 4)
Key = Qt.Key


def spot(student, part, panel_id="weights"):
    view = student.panel(panel_id).view
    view.repaint()
    return view, view.rect_of(part).center().toPoint()


def type_into(student, part, text, panel_id="weights", settle=True):
    view, point = spot(student, part, panel_id)
    student.click(view, pos=point)
    student.qtbot.keyClick(view, text[0])
    student.qtbot.keyClicks(view.field, text[1:])
    student.qtbot.keyClick(view.field, Key.Key_Return)
    if settle:
        student.settle()


def turn_wheel(view, point, notches):
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(QPointF(point), QPointF(), QPoint(), QPoint(0, 120 * notches), *none, False)
    QApplication.sendEvent(view, event)


def right_click(student, part):
    view, point = spot(student, part)
    student.qtbot.mouseClick(view, Qt.MouseButton.RightButton, pos=point)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(view, QContextMenuEvent(reason, point, view.mapToGlobal(point)))


@pytest.mark.parametrize("panel_id", ["weights", "network", "template"])
@pytest.mark.parametrize("part", [A_TO_H1, XOR_BIAS])
def test_typing_sets_a_weight_wherever_it_is_shown(student, panel_id, part):
    type_into(student, part, "-2,5", panel_id)
    assert part.value(student.run) == -2.5


def test_every_display_follows_an_edit_at_once(student):
    student.command("test both")
    for part, value in (A_TO_H1, "2"), (Part("weight", 2, 1), "-.5"), (Part("bias", 2), "1"):
        type_into(student, part, value)
    assert "> set weight h1 a 2" in student.transcript
    activation = 1 / (1 + math.exp(-2.5))
    assert Part("net", 2).value(student.snapshot.shown) == 2.5
    patterns = student.panel("patterns")
    patterns.refresh(student.snapshot)
    assert patterns.model.value(3, 6) == pytest.approx(activation)
    on_screen = {(f.variable, f.at): f.text for f in student.panel("template").view.figure.fields()}
    assert int(on_screen["activation", (2,)]) == 92
    tss = student.run.evaluate().tss
    assert student.window.message_bar.readings.values["tss"] == f"{tss:.4f}"


def test_a_drag_is_one_undo_step(student):
    before = A_TO_H1.value(student.run)
    view, point = spot(student, A_TO_H1)
    student.qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=point)
    for rise in range(10, 101, 10):
        student.qtbot.mouseMove(view, point - QPoint(0, rise))
        student.settle()
    student.qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=point - QPoint(0, 100))
    student.settle()
    assert A_TO_H1.value(student.run) == pytest.approx(before + 0.5, abs=0.011)
    assert student.transcript.count("set weight") == 1
    student.menu("Edit", "Undo")
    assert A_TO_H1.value(student.run) == before
    assert not student.snapshot.undo_label


def test_the_wheel_steps_a_weight(student):
    type_into(student, A_TO_H1, "0")
    view, point = spot(student, A_TO_H1)
    for notches in 1, 1, 1, -1:
        turn_wheel(view, point, notches)
    student.settle()
    assert A_TO_H1.value(student.run) == pytest.approx(0.2)


def test_a_weight_frozen_and_set_during_training_stays(student):
    student.command("set ecrit 0")
    student.press("train", settle=False)
    student.wait_for(lambda: student.run.epoch > 3)
    view, point = spot(student, A_TO_H1)
    student.click(view, pos=point)
    student.qtbot.keyClick(view, "f")
    type_into(student, A_TO_H1, "3", settle=False)
    student.wait_for(lambda: A_TO_H1.value(student.run) == 3)
    epoch, weights = student.run.epoch, student.run.weights.copy()
    student.wait_for(lambda: student.run.epoch > epoch + 10)
    assert A_TO_H1.value(student.run) == 3
    assert student.run.weights[1] != weights[1]


def test_clamped_output_biases_stay_at_0_and_then_where_they_are_set(student):
    buttons = student.window.settings_form.bias_buttons
    student.flat_out()
    student.click(buttons["clamped"])
    student.press("train")
    assert XOR_BIAS.value(student.run) == 0
    assert (buttons["clamped"].isChecked(), buttons["free"].isChecked()) == (True, False)
    type_into(student, XOR_BIAS, "-1.5")
    student.click(buttons["clamped"])
    student.press("new")
    student.press("train")
    assert XOR_BIAS.value(student.run) == -1.5
    student.click(buttons["free"])
    student.press("epoch")
    assert XOR_BIAS.value(student.run) != -1.5


def test_inputs_toggle_and_take_any_number(student):
    view, point = spot(student, Part("activation", 1))
    student.click(view, pos=point)
    student.settle()
    assert student.snapshot.patterns.names[student.run.pattern] == "second"
    type_into(student, Part("activation", 0), "0.25")
    weights = student.run.weights
    assert student.run.pattern is None
    assert student.snapshot.shown.arrays.net[2] == pytest.approx(
        0.25 * weights[0] + weights[1] + Part("bias", 2).value(student.run)
    )
    assert math.isnan(Part("target", 4).value(student.snapshot.shown))


def test_a_word_for_a_weight_is_refused_and_escape_cancels(student):
    before = student.run.weights.copy()
    type_into(student, A_TO_H1, "1x")
    assert "expected a number" in student.message.lower()
    view = student.panel("weights").view
    student.qtbot.keyClick(view, "7")
    student.qtbot.keyClick(view.field, Key.Key_Escape)
    student.settle()
    assert np.array_equal(student.run.weights, before)


def test_the_keyboard_alone_reaches_and_sets_a_bias(student):
    student.menu("View", "Weights")
    view = student.panel("weights").view
    assert student.window.focusWidget() is view
    for key in [Key.Key_Down] * 3 + [Key.Key_Right] * 4 + [Key.Key_Return]:
        student.qtbot.keyClick(view, key)
    student.type(view.field, "4")
    assert XOR_BIAS.value(student.run) == 4


def test_tab_goes_on_to_the_next_weight_as_in_a_spreadsheet(student):
    view, point = spot(student, A_TO_H1)
    student.click(view, pos=point)
    for digit, key in ("1", Key.Key_Tab), ("2", Key.Key_Down), ("3", Key.Key_Return):
        student.qtbot.keyClick(view, digit)
        student.qtbot.keyClick(view.field, key)
    student.settle()
    assert student.run.weights[[0, 1, 3]].tolist() == [1, 2, 3]


def test_the_weight_table_reads_aloud_and_edits(student):
    student.command("set weight h1 b 1.25 freeze weight h1 b")
    panel = student.panel("weight-table")
    spoken = Qt.ItemDataRole.AccessibleTextRole
    assert panel.model.index(0, 1).data(spoken) == "weight to h1 from b: 1.2500, fixed"
    assert panel.model.index(0, 3).data(spoken) == "weight to h1 from h2: no connection"
    panel.table.edit(panel.model.index(2, 4))
    student.type(panel.table.findChild(QLineEdit), "0.75")
    assert XOR_BIAS.value(student.run) == 0.75


def test_the_weight_table_marks_what_is_cut(student):
    student.command("lesion connections hidden input 1")
    model = student.panel("weight-table").model
    assert model.index(0, 1).data() == "cut" != model.index(2, 2).data()


def test_connections_and_units_are_changed_where_they_are_drawn(student):
    skip = Part("weight", 4, 0)
    type_into(student, skip, "1.5")
    assert skip.value(student.run) == 1.5
    right_click(student, A_TO_H1)
    student.popup("Remove this connection")
    assert student.snapshot.network.senders(2).tolist() == [1]
    right_click(student, Part("activation", 3))
    student.popup("Rename")
    student.type(student.shown(QInputDialog).findChild(QLineEdit), "<b>either & or")
    assert student.snapshot.network.labels[3] == "<b>either & or"
    right_click(student, Part("activation", 3))
    student.popup("Remove <b>either")
    assert student.snapshot.network.labels == ("a", "b", "h1", "xor")


def test_zooming_reaches_any_weight_of_a_large_network(student):
    student.command("build 300 200 10")
    panel, far = student.panel("weights"), Part("weight", 499, 287)
    student.controller.select(far)
    while panel.zoom_in.isEnabled():
        student.click(panel.zoom_in)
    type_into(student, far, "9")
    assert far.value(student.run) == 9


def test_a_scaled_input_is_described_in_the_tables_own_units_too(student, folder):
    (folder / "t.csv").write_text("size,age,kind\n10,3,a\n30,9,b\n20,5,a\n15,4,b\n")
    student.command("import t.csv targets=kind")
    student.command("view 2")
    student.controller.select(Part("activation", 0))
    assert "0.5 (20 in the table)" in student.message
