"""Sorting the patterns, the confusion matrix, the gallery and the drawing pad."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog

from pdpsim.figures.figure import Notice
from pdpsim.model.encoding import EncodedColumn, Encoding


def arc(x, y, wide, high, start, stop):
    """Degrees run anticlockwise from three o'clock."""
    angles = np.radians(np.linspace(start, stop, 14))
    return list(zip(x + wide * np.cos(angles), y - high * np.sin(angles), strict=True))


# As a mouse might draw them: strokes of (across, down), in a box of 1 by 1.
DIGITS = [
    [arc(0.5, 0.5, 0.27, 0.45, 90, 450)],
    [[(0.52, 0.05), (0.5, 0.95)]],
    [[*arc(0.48, 0.28, 0.24, 0.23, 160, -35), (0.24, 0.93), (0.8, 0.93)]],
    [arc(0.47, 0.27, 0.25, 0.22, 150, -90) + arc(0.47, 0.72, 0.29, 0.23, 90, -150)],
    [[(0.5, 0.05), (0.2, 0.63), (0.82, 0.63)], [(0.65, 0.3), (0.6, 0.95)]],
    [[(0.76, 0.06), (0.3, 0.06), (0.27, 0.46), *arc(0.47, 0.68, 0.28, 0.27, 125, -145)]],
    [arc(0.66, 0.66, 0.41, 0.61, 95, 180) + arc(0.51, 0.72, 0.26, 0.23, 180, 530)],
    [[(0.22, 0.07), (0.78, 0.07), (0.42, 0.95)]],
    [arc(0.5, 0.26, 0.22, 0.21, -90, 270) + arc(0.5, 0.71, 0.26, 0.24, 90, -270)],
    [[*arc(0.5, 0.29, 0.24, 0.24, 0, 360), *arc(0.46, 0.68, 0.28, 0.27, 0, -135)]],
]


def column(panel, heading):
    return [c.heading for c in panel.model.columns].index(heading)


def sort(student, panel, heading):
    header = panel.table.header
    x = header.sectionViewportPosition(column(panel, heading)) + 15
    student.click(header.viewport(), pos=QPoint(x, 20))
    student.wait_for(lambda: not panel.order.is_sorting)


def names(panel):
    return [panel.model.text(line, 0) for line in range(panel.model.rowCount())]


def select(panel, top, left, bottom, right):
    block = QItemSelection(panel.model.index(top, left), panel.model.index(bottom, right))
    panel.table.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def painted(student, panel_id):
    panel = student.panel(panel_id)
    student.wait_for(lambda: panel.is_current and not isinstance(panel.view.figure, Notice))
    panel.view.repaint()
    return panel


@pytest.fixture
def digits(student):
    student.flat_out()
    student.command("example digits ptrain")
    return student


def test_xor_has_ticks_and_no_more_tabs(student):
    student.flat_out()
    panel = student.panel("patterns")
    for panel_id in "confusion", "mistakes", "draw", "pictures":
        assert not student.window.panels[panel_id].applies_to(student.snapshot)
    student.command("strain")
    assert [panel.model.value(k, column(panel, "right")) for k in range(4)] == [1] * 4
    student.command("fill 0 3 1 1")
    assert [panel.model.value(k, column(panel, "right")) for k in range(4)] == [0, 1, 1, 1]


def test_every_edit_of_a_sorted_table_reaches_its_own_pattern(student):
    panel, own = student.panel("patterns"), list(student.run.patterns.names)
    sort(student, panel, "xor")
    assert names(panel) == [own[k] for k in (0, 3, 1, 2)]
    student.click(
        panel.table.viewport(), pos=panel.table.visualRect(panel.model.index(1, 0)).center()
    )
    student.settle()
    assert student.run.pattern == 3
    select(panel, 0, 1, 2, 2)
    QGuiApplication.clipboard().setText("2\t3\n4\t5\n6\t7")
    panel.paste()
    student.settle()
    panel.model.setData(panel.model.index(3, 1), "9")
    student.settle()
    assert student.run.patterns.inputs.tolist() == [[2, 3], [6, 7], [9, 0], [4, 5]]
    select(panel, 1, 1, 2, 1)
    panel.copy()
    assert [*map(float, QGuiApplication.clipboard().text().split())] == [4, 6]
    for left in 1, 0:
        select(panel, 1, left, 1, left)
        panel.table.actions()[2].trigger()
        student.settle()
        if left:
            assert student.run.patterns.inputs[:, 0].tolist() == [2, 6, 9, 0]
    assert list(student.run.patterns.names) == own[:3]
    sort(student, panel, "xor")
    assert names(panel) == [own[k] for k in (1, 2, 0)]
    sort(student, panel, "xor")
    assert names(panel) == own[:3]
    assert not panel.banner.isVisible()


def test_a_sorted_table_holds_still_in_training(student):
    student.command("example digits set ecrit 0")
    panel = student.panel("patterns")
    sort(student, panel, "pss")
    before = panel.order.rows.copy()
    assert np.all(np.diff(student.run.evaluate().pss[before]) <= 0)
    student.command("train 100000", settle=False)
    student.wait_for(lambda: panel.model.snapshot.run.epoch > 5)
    assert np.array_equal(panel.order.rows, before)


def test_cells_are_in_their_own_units_and_labels_have_columns(student):
    def describe(shell):
        run = shell.simulation.run
        length, plain = EncodedColumn("a", origin=4.3, unit=3.6), EncodedColumn("b")
        network = replace(run.network, encoding=Encoding((length, plain), (plain,)))
        labels = {"kind": np.array(["easy", "odd", "odd", "even"])}
        patterns = replace(run.patterns, labels=labels, frequency=np.array([1.0, 1, 3, 1]))
        shell.simulation.editor.update(run=replace(run, network=network, patterns=patterns))

    panel = student.panel("patterns")
    student.controller.call(describe, lambda _: None)
    student.settle()
    texts = [panel.model.text(2, column(panel, h)) for h in ("a", "kind", "frequency")]
    assert texts == ["7.9", "odd", "3"]
    panel.table.viewport().repaint()
    sort(student, panel, "kind")
    assert panel.order.rows.tolist() == [0, 3, 1, 2]


def test_a_cell_of_the_matrix_leads_to_its_patterns_and_back(digits):
    confusion, run = painted(digits, "confusion"), digits.run
    wanted, given = run.patterns.targets.argmax(axis=1), run.evaluate().outputs.argmax(axis=1)
    row = next(r for r in run.patterns.test_rows if wanted[r] != given[r])
    centre = confusion.view.figure.rect_of((wanted[row], given[row])).center()
    digits.click(confusion.view, pos=centre.toPoint())
    panel = digits.window.panels["patterns"]
    alike = run.patterns.held_out & (wanted == wanted[row]) & (given == given[row])
    expected = run.patterns.name_array[alike].tolist()
    assert panel.isVisible()
    assert names(panel) == expected
    assert panel.model.text(0, column(panel, "predicted")) == run.network.output_labels[given[row]]
    digits.command("remove patterns 0")
    assert names(panel) == expected
    digits.click(panel.back_button)
    assert len(names(panel)) == 999


def test_a_click_on_a_mistake_presents_it(digits):
    view, results = painted(digits, "mistakes").view, digits.run.evaluate()
    worst = np.argmax(results.pss * digits.run.patterns.held_out * ~results.right)
    digits.click(view, pos=QPoint(40, 60))
    digits.settle()
    assert digits.run.pattern == worst


def test_drawn_digits_are_recognised_and_leave_no_trace(digits):
    panel, qtbot, answers = digits.panel("draw"), digits.qtbot, []
    before = digits.transcript, list(digits.snapshot.document.journal)
    for strokes in DIGITS:
        digits.click(panel.clear_button)
        assert not panel.view.figure.picture.any()
        for stroke in strokes:
            box = panel.pad.box
            first, *rest = [
                (box.topLeft() + QPointF(*point) * 0.7 * box.width()).toPoint() for point in stroke
            ]
            qtbot.mousePress(panel.pad, Qt.MouseButton.LeftButton, pos=first)
            for point in rest:
                qtbot.mouseMove(panel.pad, point)
            qtbot.mouseRelease(panel.pad, Qt.MouseButton.LeftButton, pos=point)
        digits.settle()
        answers.append(panel.view.figure.answer)
        assert digits.run.arrays.activation[76:] == pytest.approx(panel.view.figure.outputs)
    assert sum(map(str.__eq__, answers, digits.run.network.output_labels)) >= 9
    assert (digits.transcript, list(digits.snapshot.document.journal)) == before
    digits.command("view 3")
    assert (panel.pad.strokes, panel.view.figure.name) == ([], "three-4")


def test_square_inputs_are_a_picture_only_on_request(student):
    student.command("build 25 2")
    assert not student.window.panels["pictures"].applies_to(student.snapshot)
    student.click(student.panel("patterns").picture_button)
    student.shown(QInputDialog).accept()
    student.settle()
    assert student.run.network.groups[0].shape == (5, 5)
    assert student.window.panels["pictures"].isVisible()
    student.click(student.panel("draw").pad)
    assert student.window.panels["draw"].view.figure.picture.any()
