import numpy as np
import pytest

from pdpsim.figures.clusters import Clusters
from pdpsim.figures.completion import CompletionFigure
from pdpsim.gui.dialogs.spreadsheet import open_spreadsheet


def painted(student, panel, kind):
    student.wait_for(lambda: panel.is_current and isinstance(panel.view.figure, kind))
    panel.view.repaint()
    return panel.view.figure


def test_clusters_follow_training_and_a_click_presents_a_pattern(open_window):
    student = open_window("example clusters")
    panel = student.window.panels["clusters"]
    assert panel.isVisible()
    student.flat_out()
    student.press("train")
    figure = painted(student, panel, Clusters)
    assert sorted(np.bincount(figure.winners)) == [10, 10, 10]
    student.click(panel.view, pos=figure.pattern_boxes[4].center().toPoint())
    student.settle()
    assert student.run.pattern == 4
    student.click(panel.tally)
    student.wait_for(lambda: "100 runs ended in" in student.transcript)


def test_a_cue_that_is_damaged_by_clicking_is_completed(open_window):
    student = open_window("example completion")
    panel = student.window.panels["completion"]
    assert panel.isVisible()
    student.flat_out()
    student.press("train")
    student.command("view E")
    figure, letter = painted(student, panel, CompletionFigure), student.run.patterns.inputs[1]
    for unit in 0, 7:  # With no wait between them.
        student.click(panel.view, pos=figure.cue_cell(unit).center().toPoint())
    student.click(panel.blank)
    student.click(panel.view, pos=figure.cue_cell(30).center().toPoint())
    student.settle()
    cue = letter.copy()
    cue[[0, 7, 30]] *= [-1, -1, 0]
    assert np.array_equal(student.run.arrays.external, cue)
    student.wait_for(lambda: panel.is_current and panel.view.figure.frame == 25)
    assert np.array_equal(np.sign(panel.answer.activations[-1]), letter)
    assert panel.answer.nearest(-1)[0] == 1


@pytest.mark.parametrize("start", ["example clusters", "example completion"])
def test_every_panel_can_be_shown(open_window, start):
    student = open_window(start)
    for command in "train 2", "remove patterns 0", "build 4 2", "add pattern a 1 0 1 1 0 0", "undo":
        student.command(command)
        for name, panel in student.window.panels.items():
            if panel.applies_to(student.snapshot):
                student.panel(name).repaint()
                student.wait_for(lambda panel=panel: getattr(panel, "is_current", True))
    assert "went wrong" not in student.transcript


def test_a_spreadsheet_opens_with_no_question_about_targets(open_window, folder):
    (folder / "pets.csv").write_text("name,fur,flies\nhen,0,1\ncat,1,0\nbat,1,1\n")
    student = open_window("example clusters")
    open_spreadsheet(student.controller, student.window, folder / "pets.csv")
    student.wait_for(lambda: student.run.patterns.names == ("hen", "cat", "bat"))
    assert student.run.program.competes
