"""The Similarity and Time course panels, in the real window."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView


def answer_of(student, panel_id):
    panel = student.window.panels[panel_id]
    student.wait_for(lambda: panel.is_current)
    panel.grab()
    return panel.answer


def test_xor_has_neither_panel(student):
    for panel_id in "similarity", "plot":
        assert not student.window.panels[panel_id].applies_to(student.snapshot)


def test_choices_are_undone_and_a_project_opens_on_its_figure(student):
    student.command("build 4 3 1")
    student.command("generate parity 4 train 30")
    panel = student.panel("similarity")
    student.qtbot.keyClick(panel.kind, Qt.Key.Key_Down)
    student.settle()
    student.type(panel.epochs, "5, 20")
    student.click(panel.trails)
    student.settle()
    found = answer_of(student, "similarity")
    assert (found.view.show, [frame.epoch for frame in found.frames]) == ("map", [5, 20])
    assert found.trail[0].epoch == 0
    for chart in panel.view.figure.charts:
        assert panel.view.read(chart.plot.center())[0]
    student.command("undo")
    assert not panel.trails.isChecked()
    student.command("save project p.pdp")
    student.command("example xor")
    assert not panel.isVisible()
    student.command("open p.pdp")
    assert panel.isVisible()
    assert np.array_equal(answer_of(student, "similarity").distances, found.distances)


def test_a_clicked_step_has_its_true_context(student):
    student.command("build 3 3 1")
    student.command("generate parity 3 add context hidden train 5")
    student.command("plot activations hidden")
    table = student.panel("patterns").findChild(QTableView)
    expected = student.run.evaluate().activations
    for row in 5, 2, 2:
        student.click(table.viewport(), pos=table.visualRect(table.model().index(row, 1)).center())
        student.settle()
        assert np.allclose(student.snapshot.shown.arrays.activation, expected[row])
        course = answer_of(student, "plot")
        assert course.now == row + 1
        assert np.allclose(course.lines[0][1], expected[:, student.run.network.hidden[0]])


def test_the_hidden_units_panel_gives_a_tree_for_a_network_with_memory(student):
    student.command("build 3 3 1")
    student.command("generate parity 3 add context hidden")
    page = student.panel("hidden").page
    assert answer_of(student, "hidden").study.similarity
    assert "No short rules" in page.toPlainText()
