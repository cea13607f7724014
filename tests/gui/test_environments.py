"""Text, labels, stages and sweeps in the real window."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from pdpsim.analysis.experiments import sweep
from pdpsim.gui.dialogs.text import TextDialog
from pdpsim.gui.panels.patterns.environment import FrequencyDialog, LabelDialog
from pdpsim.gui.widgets.settings_form import SettingsForm


def cell(panel, line, heading):
    return panel.model.index(line, [c.heading for c in panel.model.columns].index(heading))


def from_menu(student, panel, line, title):
    panel.table.setCurrentIndex(panel.model.index(line, 0))
    student.settle()
    panel.table.customContextMenuRequested.emit(QPoint(5, 5))
    student.popup(title)


def test_a_typed_text_becomes_a_model_and_stays_out_of_the_journal(student):
    student.menu("Build", "Patterns from text")
    dialog = student.shown(TextDialog)
    dialog.text.setPlainText('He said "go\\now"\n# we go')
    for box in dialog.by, dialog.sequences:
        student.qtbot.keyClick(box, Qt.Key.Key_Down)
    assert "6 patterns in 2 sequences" in dialog.summary.text()
    dialog.accept()
    student.settle()
    assert " ".join(student.run.patterns.labels["word"]) == "he said go now we go"
    assert "said" not in " ".join(student.snapshot.document.journal)

    panel = student.panel("patterns")
    from_menu(student, panel, 2, "Start a sequence")
    assert np.flatnonzero(student.run.patterns.starts).tolist() == [0, 2, 4]
    panel.table.doubleClicked.emit(cell(panel, 4, "starts"))
    student.settle()
    assert np.flatnonzero(student.run.patterns.starts).tolist() == [0, 2]


def test_labels_frequencies_and_the_stage_are_set_by_pointing(student):
    panel = student.panel("patterns")
    stage = student.window.findChild(SettingsForm).stage_box
    assert stage.isHidden()
    from_menu(student, panel, 0, "Label these")
    student.type(student.shown(LabelDialog).text.lineEdit(), "easy")
    from_menu(student, panel, 1, "Frequency")
    student.type(student.shown(FrequencyDialog).times, "3")
    student.wait_for(lambda: "frequency" in [c.heading for c in panel.model.columns])
    for heading, text in ("kind", "hard"), ("frequency", "2"):
        panel.table.edit(cell(panel, 3, heading))
        student.type([e for e in panel.table.findChildren(QLineEdit) if e.isVisible()][-1], text)
    QGuiApplication.clipboard().setText("hard\neasy\nhard\nbeyond the end")
    panel.table.setCurrentIndex(cell(panel, 1, "kind"))
    panel.paste()
    student.settle()
    assert student.run.patterns.labels["kind"].tolist() == ["easy", "hard", "easy", "hard"]
    assert student.run.patterns.frequency.tolist() == [1, 3, 1, 2]
    student.qtbot.keyClick(stage, Qt.Key.Key_Down)
    student.settle()
    assert student.run.patterns.training_rows.tolist() == [0, 2]
    student.wait_for(lambda: "Resting" in cell(panel, 1, "name").data(Qt.ItemDataRole.ToolTipRole))
    student.command("undo")
    assert stage.currentText() == "all patterns"


def test_the_experiment_window_trains_in_stages(student):
    student.menu("Experiment", "Run many seeds")
    window = student.window.experiments.experiment
    assert window.form.ticks["stages"].isHidden()
    student.command("label kind easy 0 1")
    window.form.ticks["stages"].click()
    window.form.runs.setValue(3)
    student.click(window.run_button)
    student.wait_for(lambda: window.progress.status.text().startswith("Done"))
    plot = window.report_view.report.plots[0]
    assert plot.marks == {100: "train on all"}
    assert plot.lines[0].x[-1] == 200


def test_the_sweep_dialog_gives_what_python_does(student):
    student.flat_out()
    student.press("train")
    before = student.run.weights.copy()
    student.menu("Experiment", "Sweep the damage")
    dialog = student.window.experiments.sweep
    student.qtbot.keyClick(dialog.kind, Qt.Key.Key_Down)
    dialog.amounts.setText("0, 2")
    student.click(dialog.run_button)
    student.wait_for(lambda: "a share is from 0 to 1" in dialog.status.text())
    dialog.amounts.clear()
    student.click(dialog.run_button)
    student.wait_for(lambda: dialog.status.text() == "Done.")
    sim = student.controller.worker.shell.simulation
    same = sweep(sim, "connections", "hidden", "input", seed=1)
    assert list(dialog.job.table().rows) == list(same.table().rows)
    assert np.array_equal(student.run.weights, before)
