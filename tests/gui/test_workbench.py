import numpy as np
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

from pdpsim.gui.dialogs.building import GenerateDialog, NewNetworkDialog, SubsetDialog

Key, Flag = Qt.Key, QItemSelectionModel.SelectionFlag


def select(table, top, left, bottom, right):
    model = table.model()
    table.selectionModel().setCurrentIndex(model.index(top, left), Flag.Clear)
    block = QItemSelection(model.index(top, left), model.index(bottom, right))
    table.selectionModel().select(block, Flag.ClearAndSelect)
    table.setFocus()


def test_clicking_a_pattern_presents_it(student):
    table = student.panel("patterns").table
    student.click(table.viewport(), pos=table.visualRect(table.model().index(2, 0)).center())
    student.settle()
    assert student.run.arrays.activation[:2].tolist() == [1, 0]
    student.qtbot.keyClick(table, Key.Key_Down)
    student.settle()
    assert student.run.arrays.activation[:2].tolist() == [1, 1]


def test_patterns_are_edited_copied_and_pasted_like_a_spreadsheet(student):
    student.press("epoch")
    weights, table = student.run.weights.copy(), student.panel("patterns").table
    table.edit(table.model().index(3, 3))
    student.type(table.findChild(QLineEdit), "0,5")
    assert student.snapshot.patterns.targets[3, 0] == 0.5
    select(table, 2, 0, 3, 3)
    QTest.keySequence(table, QKeySequence.StandardKey.Copy)
    assert QGuiApplication.clipboard().text().split() == [
        "first",
        "1",
        "0",
        "1",
        "both",
        "1",
        "1",
        "0.5",
    ]
    QGuiApplication.clipboard().setText("9\t8\n7\t6,5\n")
    select(table, 3, 1, 3, 1)
    QTest.keySequence(table, QKeySequence.StandardKey.Paste)
    student.settle()
    assert student.snapshot.patterns.inputs[3:].tolist() == [[9, 8], [7, 6.5]]
    select(table, 0, 0, 1, 0)
    QTest.keySequence(table, QKeySequence.StandardKey.Delete)
    student.settle()
    assert student.snapshot.patterns.names == ("first", "both", "p4")
    assert student.run.epoch == 1
    assert np.array_equal(student.run.weights, weights)


def test_held_out_patterns_get_a_curve_of_their_own(student):
    table = student.panel("patterns").table
    select(table, 3, 0, 3, 0)
    point = table.viewport().rect().center()
    QApplication.sendEvent(
        table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    )
    student.popup("Hold out")
    student.flat_out()
    student.press("train")
    curves = {s.label: s for s in student.panel("curve").view.figure.series}
    assert curves["training"].y[-1] < 0.01
    # From the other three patterns it learns OR, which is wrong for the fourth.
    assert curves["test"].y[-1] == pytest.approx(student.run.evaluate().pss[3])
    assert curves["test"].y[-1] > 0.9


def test_curves_by_pattern_add_up_to_the_learning_curve(student):
    student.command("train 12")
    panel = student.panel("curve")
    student.click(panel.chooser)
    student.popup("Running tss")
    total = panel.view.figure.series[-1].y
    student.click(panel.chooser)
    student.popup("By pattern")
    assert {s.label for s in panel.view.figure.series} == set(student.snapshot.patterns.names)
    assert sum(s.y for s in panel.view.figure.series) == pytest.approx(total)


def test_the_adder_is_built_from_the_dialogs(student):
    student.menu("Build", "New network")
    dialog = student.shown(NewNetworkDialog)
    dialog.inputs.setValue(4)
    dialog.outputs.setValue(3)
    dialog.hidden.setText("1 one")
    assert not dialog.buttons.buttons()[0].isEnabled()
    dialog.skip.click()
    student.type(dialog.hidden, "1 1")
    assert [len(student.snapshot.network.senders(u)) for u in range(4, 9)] == [4, 5, 6, 6, 6]
    student.menu("Build", "Generate patterns")
    dialog = student.shown(GenerateDialog)
    dialog.kind.setCurrentText("addition")
    assert "fit this network" in dialog.summary.text()
    dialog.accept()
    student.settle()
    assert student.snapshot.patterns.targets[14].tolist() == [1, 0, 1]  # 3 + 2
    student.menu("Build", "Add a hidden unit")
    assert student.snapshot.network.senders(6).tolist() == [0, 1, 2, 3, 4, 5]
    student.menu("Build", "Train on a random subset")
    student.shown(SubsetDialog).accept()
    student.settle()
    assert len(student.snapshot.patterns.test_rows) == 8


def test_the_timeline_goes_back_and_an_unchanged_replay_is_exact(student):
    student.flat_out()
    student.command("set mode shuffle 1 train 40")
    at_40 = student.run.weights.copy()
    student.press("train")
    end, weights = student.run.epoch, student.run.weights.copy()
    panel = student.panel("curve")
    panel.timeline.setSliderDown(True)
    for epoch in 100, 3, 40:
        panel.timeline.setSliderPosition(epoch)
    panel.timeline.setSliderDown(False)
    student.settle()
    assert np.array_equal(student.run.weights, at_40)
    student.press("train")
    assert student.run.epoch == end
    assert np.array_equal(student.run.weights, weights)
    assert [s.label for s in panel.view.figure.series] == ["earlier run", "this run"]


def test_settings_are_sent_as_commands_and_a_refused_one_goes_back(student):
    fields = student.window.settings_form.fields
    student.type(fields["lrate"], "0,25")
    student.type(fields["nepochs"], "10,000")
    student.type(fields["momentum"], "7")
    assert "momentum must be from 0 to 1" in student.message.lower()
    assert [student.run.settings[n] for n in ("lrate", "nepochs", "momentum")] == [0.25, 10000, 0.9]
    assert fields["momentum"].text() == "0.9"


def test_the_rule_switches_only_to_one_that_suits(student):
    form = student.window.settings_form
    student.qtbot.keyClick(form.rule_box, Key.Key_Up)
    student.settle()
    assert "2 hidden units" in student.message
    assert form.rule_box.currentText() == "Backprop"
    student.qtbot.keyClick(form.rule_box, Key.Key_Down)
    student.settle()
    assert "i12" in form.fields
    assert student.window.toolbar.entries["stage"].isVisible()
    assert set(np.abs(student.run.weights[:6])) == {1}


def test_the_console_completes_recalls_and_helps(student):
    prompt = student.panel("console").prompt
    for start in "set", "pa", "mom":
        student.qtbot.keyClicks(prompt, start)
        student.qtbot.keyClick(prompt, Key.Key_Tab)
    student.command(prompt.text() + ".5")
    assert student.run.settings["momentum"] == 0.5
    student.qtbot.keyClick(prompt, Key.Key_Up)
    assert prompt.text() == "set param momentum .5"
    student.command("help ptrain")
    assert "random order" in student.transcript


def test_dark_and_projector_themes_change_the_picture_and_are_remembered(open_window):
    student = open_window()
    view = student.panel("weights").view
    assert view.grab().toImage().pixelColor(2, 2).lightness() > 240
    student.menu("View", "Theme", "Dark")
    student.menu("View", "Projector")
    assert view.grab().toImage().pixelColor(2, 2).lightness() < 50
    assert student.window.toolbar.button("train").fontInfo().pixelSize() == 18
    assert student.window.minimumSizeHint().width() <= 1366
    student.window.close()
    theme = open_window().controller.theme
    assert (theme.is_dark, theme.em) == (True, 18)


def is_qts_own(widget):
    """Such as the corner of a table, which selects all as Ctrl+A does."""
    return type(widget) is QAbstractButton or widget.objectName().startswith(("qt_", "Scroll"))


def test_every_control_can_be_reached_by_keyboard_and_has_a_name(student):
    student.click(student.window.settings_form.more_button)
    kinds = QAbstractButton | QComboBox | QLineEdit | QSlider
    checked = 0
    for panel_id in student.window.panels:
        student.panel(panel_id)
        for widget in student.window.centralWidget().findChildren(QWidget):
            if isinstance(widget, kinds) and widget.isVisible() and not is_qts_own(widget):
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget
                assert widget.accessibleName() or widget.text(), widget
                checked += 1
    assert checked > 100
    assert all(field.toolTip() for field in student.window.settings_form.fields.values())


def test_what_is_typed_but_not_entered_counts_when_a_button_is_pressed(student):
    field = student.window.settings_form.fields["lrate"]
    field.setFocus()
    field.selectAll()
    student.qtbot.keyClicks(field, "0")
    before = student.run.weights.copy()
    student.press("epoch")
    assert student.run.epoch == 1
    assert np.array_equal(student.run.weights, before)

    table = student.panel("patterns").table
    table.edit(table.model().index(3, 3))
    student.qtbot.keyClicks(table.findChild(QLineEdit), "1")
    student.press("test")
    assert student.run.arrays.target[0] == 1


def test_undo_from_a_field_undoes_the_model(student):
    field = student.window.settings_form.fields["lrate"]
    field.setFocus()
    student.type(field, "0.2")
    QTest.keySequence(field, QKeySequence.StandardKey.Undo)
    student.settle()
    assert (student.run.settings["lrate"], field.text()) == (0.5, "0.5")


def test_an_edit_sent_just_before_stop_is_still_made(student):
    student.press("train", settle=False)
    student.controller.send("set param lrate .25")
    student.press("reset")
    assert student.run.settings["lrate"] == 0.25


def test_delete_clears_cells_and_the_weights_panel_follows_the_patterns(student):
    student.command("test both")
    table = student.panel("patterns").table
    select(table, 3, 1, 3, 1)
    QTest.keySequence(table, QKeySequence.StandardKey.Delete)
    student.settle()
    assert student.snapshot.patterns.inputs[3].tolist() == [0, 1]
    assert student.snapshot.shown.arrays.activation[:2].tolist() == [0, 1]
    student.command("test neither remove patterns neither")
    shown = student.snapshot.shown
    assert shown.patterns.names[shown.pattern] == "second"
    assert (shown.arrays.activation[:2].tolist(), shown.arrays.target[0]) == ([0, 1], 1)


def test_rewinding_says_what_else_it_took_back(student):
    student.command("train 9 set param lrate .1 set mode biases clamped")
    student.command("rewind 4")
    assert student.message == "Also back as at epoch 4: learning rate 0.5 and free output biases."


@pytest.mark.parametrize("projector", [False, True])
def test_the_tools_beside_the_tabs_are_not_clipped(student, projector):
    if projector:
        student.menu("View", "Projector")
    for panel_id in "weights", "curve", "patterns", "arithmetic":
        for tool in student.panel(panel_id).tools:
            assert not tool.isVisible() or tool.visibleRegion().boundingRect() == tool.rect()
