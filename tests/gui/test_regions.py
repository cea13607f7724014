import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from pdpsim.gui.dialogs.building import GenerateDialog

LEFT = Qt.MouseButton.LeftButton


def pixel(panel, x, y):
    panel.view.grab()
    scales = panel.view.figure.scales
    return QPoint(*(round(float(s.pixels(v))) for s, v in zip(scales, (x, y), strict=True)))


def click_at(student, x, y):
    panel = student.window.panels["regions"]
    student.click(panel.view, pos=pixel(panel, x, y))


def editing(student):
    panel = student.window.panels["regions"]
    student.click(panel.edit_button)
    student.settle()
    return panel


def test_regions_come_forward_for_each_model_with_two_inputs(student):
    panels = student.window.panels
    assert panels["regions"].isVisible() and panels["weights"].isVisible()
    student.command("show Network")
    student.command("example blobs")
    assert panels["regions"].isVisible()
    student.command("show Network")
    student.command('show "Hidden units"')  # It has none, but released lessons ask for its line.
    assert panels["regions"].isVisible()
    student.command("example encoder")
    assert panels["network"].isVisible()


def test_a_stray_click_presents_a_pattern_and_changes_none(student):
    patterns = student.snapshot.patterns
    click_at(student, 0.5, 0.5)
    click_at(student, 1, 1)
    student.qtbot.keyClick(student.window.panels["regions"].view, Qt.Key.Key_Delete)
    student.settle()
    assert student.snapshot.patterns is patterns
    assert patterns.names[student.run.pattern] == "both"


def test_placing_moving_and_removing_are_one_undo_step_each(student):
    panel, qtbot = editing(student), student.qtbot
    qtbot.keyClick(panel.kind, Qt.Key.Key_Down)
    click_at(student, 0.5, 0.25)
    student.settle()
    placed = student.snapshot.patterns
    assert [*placed.inputs[4], *placed.targets[4]] == pytest.approx([0.5, 0.25, 1], abs=0.015)
    limits = panel.view.figure.regions.limits

    qtbot.mousePress(panel.view, LEFT, pos=pixel(panel, 0.5, 0.25))
    for x in 0.7, 0.9, 1.1:
        qtbot.mouseMove(panel.view, pixel(panel, x, 0.5))
        student.settle()
    qtbot.mouseRelease(panel.view, LEFT, pos=pixel(panel, 1.1, 0.5))
    student.settle()
    assert student.snapshot.patterns.inputs[4] == pytest.approx([1.1, 0.5], abs=0.015)
    assert np.array_equal(panel.view.figure.regions.limits, limits)
    assert student.transcript.count("> fill") == 1

    qtbot.keyClick(panel.view, Qt.Key.Key_Delete)
    student.settle()
    at = pixel(panel, 0, 0)
    QApplication.sendEvent(panel.view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    student.settle()
    assert student.snapshot.patterns.names == ("second", "first", "both")
    for _ in range(3):
        student.menu("Edit", "Undo")
    assert student.snapshot.patterns is placed


def test_an_empty_plane_takes_points_of_three_classes_also_in_training(student):
    student.command("example plane")
    student.command("build 2 3")
    panel = student.window.panels["regions"]
    places = [(-0.7, -0.7), (0.7, -0.7), (0, 0.7)]
    for k, place in enumerate(places):
        click_at(student, *place)
        student.wait_for(lambda k=k: len(student.snapshot.patterns) == k + 1)
        student.qtbot.keyClick(panel.kind, Qt.Key.Key_Down)
        if not k:
            student.press("train", settle=False)
            student.wait_for(lambda: student.run.epoch)
    assert np.array_equal(student.snapshot.patterns.targets, np.eye(3))
    student.wait_for(lambda: panel.view.figure.regions.right.all())
    student.click(panel.clear_button)
    student.settle()
    assert not len(student.snapshot.patterns) and panel.bar.isVisible()


def test_patterns_that_come_from_elsewhere_end_the_placing(student):
    student.command("example plane")
    student.menu("Build", "Generate")
    dialog = student.shown(GenerateDialog)
    dialog.kind.setCurrentText("spiral")
    dialog.accept()
    student.settle()
    click_at(student, -1, 1)
    student.settle()
    assert len(student.snapshot.patterns) == 200


def test_a_table_is_drawn_and_edited_in_its_own_units(student, folder):
    rows = [f"{150 + 2 * k},{50 + 7 * k % 40},{'tall' if k > 9 else 'short'}" for k in range(20)]
    (folder / "people.csv").write_text("\n".join(["height,mass,size", *rows]))
    student.command(f"import {folder / 'people.csv'} inputs=1-2 targets=3 hidden=0")
    student.command("set weight 2 0 4 set weight 2 1 0 set bias 2 -2")
    panel = editing(student)
    chart = panel.view.figure
    assert (chart.x.label, chart.y.label) == ("height", "mass")
    assert chart.series[0].x == pytest.approx([169, 169])  # Halfway from 150 to 188.
    assert {row[3] for row in chart.table().rows} == {"short", "tall"}
    click_at(student, 185, 51)
    student.settle()
    _, height, mass, size, _ = list(panel.view.figure.table().rows)[-1]
    assert [height, mass] == pytest.approx([185, 51], abs=0.4)
    assert size == panel.kind.currentText()


def test_the_ground_and_the_wrong_points_are_those_of_a_hand_sum(student):
    student.command("example blobs")
    student.command("set weight class x 3 set weight class y -1 set bias class .5")
    regions, patterns = student.window.panels["regions"].view.figure.regions, student.run.patterns
    is_on = patterns.inputs @ [3, -1] + 0.5 > 0
    assert np.array_equal(regions.right, is_on == patterns.targets[:, 0])
    corner = 1.1 - 1.1 / 96  # The middle of the top right cell.
    assert regions.ground[0, -1, 1] == pytest.approx(1 / (1 + np.exp(-2 * corner - 0.5)))
