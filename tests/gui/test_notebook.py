from dataclasses import replace

import openpyxl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit

import pdpsim
from pdpsim.analysis.experiments import report_of
from pdpsim.gui.experiments.report_view import PlotView, ReportView
from pdpsim.gui.notebook.window import NotebookWindow
from pdpsim.model.notebook import Result
from tests.notebooks import fill, pages_of


def notebook_of(student):
    return student.snapshot.document.notebook


def in_worker(student, do):
    student.controller.call(lambda shell: do(shell.simulation), lambda _: None)
    student.settle()


def pin(student, panel_id):
    panel = student.panel(panel_id)
    student.click(next(a for a in student.window.areas if panel in a.panels).export_button)
    student.popup("Pin to notebook")
    student.settle()
    return student.shown(NotebookWindow)


def test_pin_caption_save_and_report(student, folder):
    student.menu("View", "Theme", "Dark")
    student.command("train 4")
    window = pin(student, "weights")
    (card,) = window.cards.values()
    assert window.focusWidget() is card.caption and not card.picture.pixmap().isNull()
    student.qtbot.keyClicks(card.caption, "Still <small>")
    student.command("train 4")
    (kept,) = notebook_of(student).pins
    assert kept.caption == "Still <small>" and "Epoch: 4" in kept.method
    assert QImage.fromData(kept.picture).pixelColor(1, 1).name() == "#ffffff"

    student.click(window.report_button)
    box = student.shown(QInputDialog)
    student.type(box.findChild(QLineEdit), "Ada")
    student.choose_file(folder / "report.pdf")
    assert window.name.text() == "Ada" and window.status.text() == "Saved report.pdf (1 page)."
    student.click(window.save_button)
    student.choose_file(folder / "mine.pdp")
    assert student.message == "Saved mine.pdp, with Ada's 1 figure."
    assert not student.window.isWindowModified()
    student.menu("View", "Theme", "Light")
    assert "Still <small>" in pages_of(folder / "report.pdf")[0]


def test_a_full_notebook_opens_at_the_newest_pin(student):
    for _ in range(9):
        student.command("pin curve")
    window = pin(student, "weights")
    student.wait_for(lambda: len(window.cards) == 10)
    last = list(window.cards.values())[-1]
    student.wait_for(lambda: not last.caption.visibleRegion().isEmpty())
    assert last.heading.text() == "Figure 10. Weights" and window.focusWidget() is last.caption


def test_removing_asks_first_and_renumbers(student):
    pin(student, "weights")
    window = pin(student, "network")
    first, second = window.cards.values()
    student.click(first.remove_button)
    student.answer("Cancel")
    student.settle()
    assert len(notebook_of(student).pins) == 2
    student.click(first.remove_button)
    student.answer("Remove it")
    student.settle()
    assert list(window.cards.values()) == [second]
    assert second.heading.text().startswith("Figure 1. Network")


def test_a_result_is_viewed_pinned_with_its_own_seeds_and_removed(student):
    result = Result(report_of(pdpsim.ensemble(pdpsim.example("xor"), 4, seed=50)), ("Four runs",))
    in_worker(student, lambda sim: sim.editor.write(lambda n: replace(n, results=(result,))))
    student.menu("File", "Notebook")
    window = student.shown(NotebookWindow)
    (card,) = window.cards.values()
    student.click(card.view_button)
    plot = card.findChild(ReportView).findChild(PlotView)
    next(a for a in plot.export_actions() if a.text() == "Pin to notebook").trigger()
    student.settle()
    assert notebook_of(student).pins[0].method == (result.report.caption,)
    assert "seeds 50 to 53" in result.report.caption
    student.click(card.remove_button)
    student.answer("Remove it")
    student.settle()
    assert notebook_of(student).summary == "the notebook's 1 figure"


def test_an_emptied_notebook_can_be_recovered_as_unsaved_work(student):
    in_worker(student, fill)
    student.menu("File", "Notebook")
    window = student.shown(NotebookWindow)
    texts = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    assert {"2 of 3 steps done", "Explain: Why?", "No line divides them"} <= set(texts)
    student.qtbot.keyClicks(window.name, " King")
    student.settle()
    assert notebook_of(student).student == window.name.text() == "Ada King"
    student.click(window.empty_button)
    student.answer("Empty the notebook")
    student.settle()
    assert not (window.cards or window.name.text() or notebook_of(student).summary)
    assert window.hint.isVisible() and student.snapshot.network.n_units == 5
    student.wait_for(student.window.files.recovery.set_aside)
    student.window.files.recover(student.window.files.recovery.set_aside()[0])
    student.settle()
    assert window.name.text() == "Ada King" and notebook_of(student).unsaved


def test_a_teacher_marks_a_folder_from_the_menu(student, folder):
    (folder / "class").mkdir()
    for name in "Ada", "Bo", "Cy":
        fill(pdpsim.example("xor"), name).save_project(folder / "class" / f"{name}.pdp")
    student.menu("File", "Mark a class")
    student.choose_file(folder / "class")
    student.choose_file(folder / "marks.xlsx")
    assert student.message == "Saved marks.xlsx, with 3 rows."
    names = [cell.value for cell in openpyxl.load_workbook(folder / "marks.xlsx").active["B"]]
    assert names == ["name", "Ada", "Bo", "Cy"]
    assert not notebook_of(student).summary
    student.window.open([folder / "class" / "Bo.pdp"])
    student.settle()
    assert student.message == "Opened Bo.pdp, with Bo's 2 answers and 2 finished steps."


def test_an_answer_typed_in_a_lesson_is_reported_and_can_be_emptied_out(student, folder):
    (folder / "own.md").write_text("# Own\n## A\n> Start: `example xor`\n\n> Explain: Why?")
    student.window.open([folder / "own.md"])
    student.settle()
    box = student.window.sidebar.lesson.cards[-1].box
    box.setFocus()
    student.qtbot.keyClicks(box, "because")
    student.menu("File", "Notebook")
    student.command("save report r")
    window = student.shown(NotebookWindow)
    assert "because" in [label.text() for label in window.findChildren(QLabel)]
    student.click(window.empty_button)
    student.answer("Empty the notebook")
    student.settle()
    assert student.window.sidebar.lesson is None and not notebook_of(student).summary
    assert "Explain: Why? because" in pages_of(folder / "r.pdf")[0]


def test_a_kept_experiments_runs_can_be_saved_after_reopening(student, folder):
    pdpsim.command(pdpsim.example("xor"), "ensemble 3\nsave project kept")
    student.command("open kept.pdp")
    student.menu("File", "Notebook")
    (card,) = student.shown(NotebookWindow).cards.values()
    student._choose(card.runs_button.menu(), ["Save table"], settle=True)
    student.choose_file(folder / "runs.xlsx")
    seeds = [cell.value for cell in openpyxl.load_workbook(folder / "runs.xlsx").active["B"]]
    assert seeds == ["seed", 1, 2, 3]
