"""A command shows its experiment in a window, and the project keeps what it found."""

import pytest
from PySide6.QtCore import Qt

import pdpsim
from pdpsim.commands.experiments import latest
from pdpsim.gui.experiments.damage import SweepDialog
from pdpsim.gui.experiments.partitions import PartitionsDialog
from pdpsim.gui.experiments.tally import TallyDialog
from pdpsim.gui.experiments.windows import ExperimentWindow, StudyWindow
from tests.gui.test_experiments import double_click

FORMS = [
    ("xor", "ensemble 3 nepochs=40", ExperimentWindow),
    (
        "xor",
        "ensemble 2 seed=4 hid=2,3 biases=cl,free nepochs=5,9 lrate=.1 mom=0",
        ExperimentWindow,
    ),
    ("xor", "sweep units h1 lesions=3", SweepDialog),
    ("xor", "sweep noise output hidden amounts=0,.5 lesions=4 seed=8", SweepDialog),
    ("necker-cube", "tally 5 response=boltzmann cool=2,9 seed=3", TallyDialog),
    ("clusters", "partitions 4", PartitionsDialog),
]


def results(student):
    return student.snapshot.document.notebook.results


def wait_for_report(student, window):
    student.wait_for(lambda: not window.task.is_running)
    student.wait_for(lambda: str(window.report_view.report) == str(window.task.report()))
    student.wait_for(lambda: getattr(window, "progress", window).status.text().startswith("Done"))
    student.settle()


@pytest.mark.parametrize(("example", "line", "kind"), FORMS)
def test_a_command_shows_in_its_window_and_f5_does_the_same(student, example, line, kind):
    student.command(f"example {example}\n{line}")
    window = student.shown(kind)
    wait_for_report(student, window)
    assert student.transcript.splitlines()[-1].startswith("Done: ")
    assert window.report_view.report.title not in student.transcript
    assert window.export_button.isEnabled()
    first = window.task
    window.activateWindow()
    student.wait_for(window.isActiveWindow)
    student.qtbot.keyClick(window, Qt.Key.Key_F5)
    student.wait_for(lambda: window.task is not first)
    wait_for_report(student, window)
    assert list(window.task.table().rows) == list(first.table().rows)
    student.wait_for(lambda: results(student)[-1].method == window.task.method)
    assert len(results(student)) == 1


def test_a_study_is_kept_when_it_is_asked_for_and_not_when_it_is_looked_at(student):
    student.menu("Studies", "    The 4×3 associator")
    window = student.shown(StudyWindow)
    wait_for_report(student, window)
    assert not results(student) and not student.window.isWindowModified()
    student.command("study associator")
    assert window.task.job is latest[student.controller.worker.shell.simulation]
    assert [result.method[0] for result in results(student)] == ["Command: study associator quick"]
    wait_for_report(student, window)
    assert double_click(student, window, 0).epochs == student.run.epoch


@pytest.mark.parametrize("where", ["its window", "the main window"])
def test_a_stopped_experiment_ends_the_command_and_is_kept(student, where):
    student.command("ensemble 200000\nset bias h1 42", settle=False)
    window = student.shown(ExperimentWindow)
    student.wait_for(lambda: window.runs_view.model.rowCount())
    if where == "its window":
        student.click(window.progress.button)
        student.wait_for(lambda: "experiment was stopped after" in student.transcript)
    else:
        student.controller.stop()
    student.settle()
    student.wait_for(lambda: window.progress.button.text() == "Go on")
    (kept,) = results(student)
    assert (kept.runs, kept.is_complete) == (window.task.job.done, False)
    assert 42 not in student.run.weights

    student.click(window.progress.button)
    student.wait_for(lambda: window.task.job.done > kept.runs)
    window.close()
    student.wait_for(lambda: results(student)[0].runs > kept.runs)
    assert len(results(student)) == 1


def test_closing_asks_once_and_saves_even_an_experiment_under_way(student, folder):
    student.command("sweep units hidden lesions=2")
    student.menu("Experiment", "Run many")
    window = student.shown(ExperimentWindow)
    student.type(window.form.runs, "200000")
    student.click(window.run_button)
    student.wait_for(lambda: window.runs_view.model.rowCount())
    student.window.close()
    student.answer("Save")
    student.choose_file(folder / "work.pdp")
    student.wait_for(lambda: not student.window.isVisible())
    sweep, runs = pdpsim.open("work.pdp").document.notebook.results
    assert (sweep.runs, sweep.is_complete, runs.is_complete) == (2, True, False)
