import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from pdpsim.figures.parts import Part
from pdpsim.model.steps import Tick
from pdpsim.programs.base.equations import figures


def answered(student, panel_id):
    panel = student.panel(panel_id)
    student.settle()
    student.wait_for(lambda: panel.is_current)
    return panel


def test_arithmetic_follows_the_selection_and_foretells_a_step(student):
    assert "Select a weight" in answered(student, "arithmetic").page.toPlainText()
    student.command("train 3")
    weights = student.panel("weights").view
    student.click(weights, pos=weights.figure.rect_of(Part("net", 2)).center().toPoint())
    panel = answered(student, "arithmetic")
    net = student.run.weights[[0, 1, student.run.network.n_slots + 2]].sum()  # Both inputs are 1.
    assert panel.answer.equations[0].value == pytest.approx(net)
    assert figures(net) in panel.page.toPlainText()

    student.controller.select(Part("weight", 4, 2))
    student.click(answered(student, "arithmetic").next_step)
    foretold = answered(student, "arithmetic").answer.equations[1].value
    assert foretold != Part("weight", 4, 2).value(student.run)
    student.command("step pattern")
    assert foretold == Part("weight", 4, 2).value(student.run)


def test_diagnosis_names_patterns_as_plain_text(student):
    student.command("add pattern <b>odd 1 1 1")
    text = answered(student, "diagnosis").page.toPlainText()
    assert "both and <b>odd have the same inputs" in text and "below 0.5" in text
    student.command("undo")
    assert answered(student, "diagnosis").answer.kinds == ["untrained"]


def test_a_question_that_never_ends_holds_up_nothing(student, monkeypatch):
    dropped = threading.Event()

    def endless(document):
        try:
            while not dropped.wait(0.002):
                yield Tick()
        finally:
            dropped.set()

    monkeypatch.setattr("pdpsim.gui.panels.insight.diagnosis.diagnosing", endless)
    panel = student.panel("diagnosis")
    student.wait_for(lambda: "Working" in panel.page.toPlainText())
    monkeypatch.undo()
    student.command("train 2")
    assert "two errors" in answered(student, "diagnosis").answer.kinds
    student.wait_for(dropped.is_set)


def test_hidden_units_in_three_views(student):
    student.command("set weight h1 a 9 set weight h1 b 9 set bias h1 -4.5")
    student.command("set weight h2 a 9 set weight h2 b 9 set bias h2 -13.5")
    student.command("set weight xor h1 9 set weight xor h2 -9 set bias xor -4.5")
    panel = answered(student, "hidden")
    assert panel.page.toPlainText().startswith("h1: a OR b\nh2: a AND b")
    regions = student.window.panels["regions"].view
    picture, chart = regions.grab().toImage(), regions.figure
    assert [[s.label, *np.round(s.x + s.y, 9)] for s in chart.series] == [
        ["h1", 0.5, 0.5],
        ["h2", 1.5, 1.5],
    ]
    for x, y, is_on in (0.1, -0.1, False), (0.7, 0.3, True), (1.1, 0.9, False):
        at = QPoint(*(int(s.pixels(v)) for s, v in zip(chart.scales, (x, y), strict=True)))
        colour = picture.pixelColor(at)
        assert (colour.red() > colour.blue()) == is_on

    expected = 1 / (1 + np.exp(-(np.array([[0], [9], [9], [18]]) - [4.5, 13.5])))
    header, rows = answered(student, "hidden").view.figure.table()
    assert header == ["pattern", "h1", "h2"]
    assert np.allclose([row[1:] for row in rows], expected)
    student.qtbot.keyClick(panel.kind, Qt.Key.Key_Down)
    plane = answered(student, "hidden").view.figure.plane
    assert np.allclose(plane.points, expected) and plane.lines == [(4, 9, -9, -4.5)]


def test_the_figures_export(student, folder):
    student.command("set weight h2 a 9 set bias h2 -4")
    for name in "hidden", "space", "regions":
        student.command(f"save figure {name} {folder / name}.svg")
        assert ">h2<" in (folder / f"{name}.svg").read_text()


def test_stepping_and_editing_the_table(student):
    assert not student.window.panels["inrep"].applies_to(student.snapshot)
    student.command("example parity")
    for _ in range(3):
        student.click(answered(student, "inrep").steps["stage"])
    panel = answered(student, "inrep")
    assert "next is LEARN12" in panel.stage.text()
    model, table = panel.model, student.run.state.table
    marked = [c for c in np.ndindex(table.shape) if model.index(*c).data().endswith("*≠")]
    assert marked and marked == list(zip(*np.nonzero(student.run.state.flipped), strict=True))

    panel.table.setFocus()
    panel.table.setCurrentIndex(model.index(1, 2))
    student.qtbot.keyClick(panel.table, Qt.Key.Key_Space)
    answered(student, "inrep")
    assert np.argwhere(student.run.state.table != table).tolist() == [[1, 2]]
    assert model.index(1, 2).data().endswith("≠") and "edit inrep p100000 h3" in student.transcript
    student.click(panel.steps["pattern"])
    answered(student, "inrep")
    assert model.headerData(0, Qt.Orientation.Vertical) == "▸ p000000"


def test_a_pasted_table_is_learned(student):
    student.command("set rule chir")
    panel = answered(student, "inrep")
    panel.table.setFocus()
    QGuiApplication.clipboard().setText("h1\th2\n0\t0\n1\t0\n1\t0\n1\t1\n")
    student.qtbot.keyClick(panel.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert answered(student, "inrep").keep.isChecked()
    student.command("strain")
    state = answered(student, "inrep").answer
    assert state.actual.tolist() == [[-1, -1], [1, -1], [1, -1], [1, 1]]
    assert state.network_works.all() and not state.disagrees.any()
