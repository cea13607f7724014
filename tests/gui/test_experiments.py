import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import pdpsim
from pdpsim.analysis.experiments import ensemble
from pdpsim.gui.experiments.windows import ExperimentWindow, StudyWindow


@pytest.fixture
def lab(student):
    """The Experiment window, on XOR."""
    student.menu("Experiment", "Run many")
    window = student.shown(ExperimentWindow)
    student.type(window.form.runs, "6")
    return window


def choose(student, box, text):
    """From the keyboard, as a combo box tells only of what a user does."""
    wanted = box.findText(text)
    assert wanted >= 0, text
    while box.currentIndex() != wanted:
        key = Qt.Key.Key_Down if box.currentIndex() < wanted else Qt.Key.Key_Up
        student.qtbot.keyClick(box, key)


def run(student, window, *, wait=True):
    before = window.progress.experiment
    student.click(window.run_button)
    student.wait_for(lambda: window.progress.experiment is not before)
    if wait:
        student.wait_for(lambda: not window.progress.is_running)
    return window.progress.experiment


def double_click(student, window, row):
    window.tabs.setCurrentWidget(window.runs_view)
    table = window.runs_view.table
    where = table.visualRect(table.model().index(row, 0)).center()
    student.flat_out()
    student.click(table.viewport(), pos=where)
    student.qtbot.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=where)
    student.settle()
    return window.runs_view.model.entries[row].trial


def export(student, window, group, entry, path):
    window.export_menu.aboutToShow.emit()
    student._choose(window.export_menu, [group, entry], settle=True)
    student.choose_file(path)


def test_the_window_gives_what_python_gives_and_leaves_the_model_alone(student, lab):
    document = student.controller.worker.shell.simulation.document
    choose(student, lab.form.comparisons[0].subject, "Hidden units")
    student.type(lab.form.comparisons[0].typed, "2, 4")
    choose(student, lab.form.comparisons[1].subject, "Output biases")
    experiment = run(student, lab)
    vary = {"hidden": [2, 4], "biases": ["clamped", "free"]}
    expected = ensemble(pdpsim.example("xor"), 6, vary, seed=1)
    assert [s.trials for s in experiment.summaries] == [s.trials for s in expected.summaries]
    assert lab.runs_view.model.rowCount() == 24
    assert lab.progress.status.text() == "Done: 24 runs."
    assert "hidden=2,4 biases=clamped,free" in student.transcript
    assert student.controller.worker.shell.simulation.run is document.run


def test_a_double_click_replays_the_run_under_the_pointer(student, lab):
    choose(student, lab.form.comparisons[0].subject, "Learning rule")
    ticks = lab.form.comparisons[0].ticks
    assert [name for name, tick in ticks.items() if tick.isChecked()] == ["bp", "chir"]
    run(student, lab)
    choose(student, lab.runs_view.conditions, "rule chir")
    lab.runs_view.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    student.command("example encoder")  # The replay does not depend on what is open by then.
    trial = double_click(student, lab, 1)
    assert (student.run.program.name, student.run.settings["seed"]) == ("chir", 5)
    assert student.run.epoch == trial.epochs
    assert 'replay 5 "rule chir"' in student.transcript


def test_the_options_for_each_run(student, lab):
    student.command("example adder4x1x1x1x3")
    assert lab.form.fields["nepochs"].text() == "3000"
    for name in "subset", "targets", "add":
        student.qtbot.keyClick(lab.form.ticks[name], Qt.Key.Key_Space)
    choose(student, lab.form.added, "2+2")
    (condition,) = run(student, lab).conditions
    assert (condition.subset, condition.random_targets, condition.added) == (8, True, (10,))


def test_a_model_with_no_error_goal_is_given_one(student, lab):
    student.command("set ecrit 0")
    assert run(student, lab).conditions[0].model.run.settings["ecrit"] > 0


@pytest.mark.parametrize(("typed", "message"), [("<b>x", "'<b>x'"), ("", "at least one value")])
def test_a_bad_value_is_explained_in_the_window(student, lab, typed, message):
    choose(student, lab.form.comparisons[0].subject, "Momentum")
    lab.form.comparisons[0].typed.setText(typed)
    student.click(lab.run_button)
    student.wait_for(lambda: message in lab.progress.status.text())
    assert lab.progress.experiment is None


def test_results_fill_in_and_stop_keeps_them(student, lab):
    student.type(lab.form.runs, "200000")
    experiment = run(student, lab, wait=False)
    student.wait_for(lambda: lab.runs_view.model.rowCount())
    student.click(lab.progress.button)
    student.wait_for(lambda: not lab.progress.is_running)
    done = experiment.done
    assert lab.progress.status.text().startswith(f"Stopped after {done:,} of")
    assert lab.runs_view.model.rowCount() == done
    student.click(lab.progress.button)
    student.wait_for(lambda: experiment.done > done)


@pytest.mark.parametrize("closed", ["this window", "the main window"])
def test_closing_ends_runs_that_would_never_end(student, lab, closed):
    student.type(lab.form.fields["nepochs"], "1e12")
    student.type(lab.form.fields["ecrit"], "0")
    experiment = run(student, lab, wait=False)
    assert experiment.is_running
    (lab.close if closed == "this window" else student.window.close_without_asking)()
    assert not lab.isVisible()
    student.wait_for(lambda: not experiment.is_running)


def test_exports_carry_the_seeds_and_settings(student, lab, folder):
    run(student, lab)
    export(student, lab, "Every run", "Save table", folder / "runs.csv")
    rows = list(csv.DictReader((folder / "runs.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["seed"], row["momentum"]) for row in rows] == [(s, "0.9") for s in "123456"]
    export(student, lab, "Success", "Save figure", folder / "success.svg")
    assert "seeds 1 to 6" in (folder / "success.svg").read_text("utf-8")


def test_names_in_the_results_stay_text(student, lab):
    student.command('set env pname 3 "<i>x"')
    choose(student, lab.form.comparisons[0].subject, "Patterns added later")
    run(student, lab)
    tables = [v.text() for v in lab.report_view.exportable() if isinstance(v, QLabel)]
    assert "&lt;i&gt;x" in tables[0]
    assert not any("<i>" in table for table in tables)


def test_one_click_reruns_a_study(student):
    student.menu("Studies", "    The 4×3 associator")
    window = student.shown(StudyWindow)
    student.wait_for(lambda: not window.progress.is_running)
    assert "55+55" in window.report_view.exportable()[0].text()
    trial = double_click(student, window, 0)
    assert (student.run.program.name, student.run.epoch) == ("pa", trial.epochs)
