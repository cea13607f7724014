import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from pdpsim.analysis.clusters import PartitionCount
from pdpsim.figures.clusters import Clusters
from pdpsim.figures.completion import CompletionFigure
from pdpsim.gui.dialogs.building import RandomPatternsDialog
from pdpsim.gui.dialogs.spreadsheet import open_spreadsheet
from pdpsim.gui.experiments.partitions import PartitionsDialog
from pdpsim.model.steps import finish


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


def test_many_runs_are_counted_as_the_command_counts_them(open_window):
    student = open_window("example clusters")
    student.click(student.window.panels["clusters"].tally)
    dialog = student.shown(PartitionsDialog)
    dialog.close()
    student.menu("Experiment", "Count")
    dialog.runs.setValue(20)
    student.click(dialog.run_button)
    student.wait_for(lambda: dialog.status.text() == "Done.")
    finish((expected := PartitionCount(student.run, 20)).running())
    assert dialog.job.table() == expected.table()
    sheet = dialog.report_view.report.parts[-1]
    assert sum(int(size) for _, _, size, _ in sheet.rows) == 30 * len(expected.found.counts)
    student.command("example xor")
    student.click(dialog.run_button)
    student.wait_for(lambda: "is for competitive learning" in dialog.status.text())


@pytest.mark.parametrize("start", ["example clusters", "example completion"])
def test_nothing_is_offered_that_would_be_refused(open_window, start):
    student = open_window(start)
    model = student.panel("weight-table").model
    assert model.columnCount() == student.run.network.n_inputs
    assert not student.panel("network").add_button.isVisible()
    offered = [a.text() for a in student.window.menuBar().findChildren(QAction) if a.isVisible()]
    assert "&Generate patterns…" not in offered
    student.command("example xor")
    assert model.headerData(model.columnCount() - 1, Qt.Orientation.Horizontal) == "bias"


def test_random_patterns_are_made_from_the_menu(open_window):
    student = open_window("example completion")
    student.menu("Build", "Random patterns")
    dialog = student.shown(RandomPatternsDialog)
    dialog.chance.setValue(100)
    student.type(dialog.count, "3")
    assert student.run.program.name == "aa"
    assert np.array_equal(student.run.patterns.inputs, np.ones((3, 35)))


def test_a_completion_and_its_time_course_are_on_view_together(open_window):
    student = open_window("example completion")
    assert student.panel("plot").isVisible()
    assert student.window.panels["completion"].isVisible()
    student.command("example animals")
    assert student.window.panels["plot"].isVisible()
    assert student.window.panels["network"].isVisible()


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


def test_an_experiment_without_targets_offers_nothing_about_them(student):
    student.menu("Experiment", "Run many")
    form = student.window.experiments.experiment.form
    form.compare("biases")
    form.ticks["targets"].setChecked(True)
    student.command("example completion")
    assert not form.ticks["targets"].isVisible()
    assert form.comparisons[0].subject.findData("hidden") < 0
    assert [word.partition("=")[0] for word in form.words()] == ["seed", "nepochs", "ecrit"]
