"""Lessons in the real window."""

import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

import pdpsim
from pdpsim.course.catalogue import lessons
from pdpsim.course.lesson import Fields, Question, Start, Try
from pdpsim.gui.bridge.panel_ids import panel_in_link
from pdpsim.gui.lesson.cards import COVERED, Card
from pdpsim.model.speed import FLAT_OUT

RELEASED = Path(__file__).parents[1] / "lessons"


def open_lesson(student, path):
    student.window.open([path])
    student.settle()
    return student.window.sidebar.lesson


def own_lesson(student, folder, text):
    (folder / "own.md").write_text(text, "utf-8")
    return open_lesson(student, folder / "own.md")


def on_view(view):
    return " ".join(card.words.toPlainText() for card in view.cards if isinstance(card, Card))


def press(student, button):
    assert button.isVisible() and button.isEnabled()
    student.click(button)
    student.settle()


def answer(student, view, text):
    card = view.cards[-1]
    card.box.setFocus()
    student.qtbot.keyClicks(card.box, text)
    press(student, card.button)


def choose_step(student, view, step):
    view.steps.setCurrentIndex(step)
    view.steps.activated.emit(step)
    student.settle()


def links(view):
    """The words that each link on view is in, and where it starts in them."""
    found = []
    for words in (card.words for card in view.cards if isinstance(card, Card)):
        block, seen = words.document().begin(), set()
        while block.isValid():
            for span in block.textFormats():
                if (target := span.format.anchorHref()).startswith("do:") and target not in seen:
                    seen.add(target)
                    found.append((words, block.position() + span.start))
            block = block.next()
    return found


def follow(student, link, settle=True):
    words, position = link
    cursor = QTextCursor(words.document())
    cursor.setPosition(position + 1)
    student.click(words.viewport(), pos=words.cursorRect(cursor).center() - QPoint(3, 0))
    if settle:
        student.settle()


def flat_out_always(student, monkeypatch):
    """Whatever speed the lesson asks for."""
    monkeypatch.setattr(student.controller.worker, "speed_for", lambda document: FLAT_OUT)


def play_step(student, view):
    def check(part):
        assert not student.window.message_bar.shows_error, student.message
        assert not view.notice.isVisible()
        for name in part.action.panels if isinstance(part, Start | Try) and part.action else ():
            assert student.window.panels[panel_in_link(name)].isVisible(), name

    check(view.progress.parts[0])
    while part := view.progress.waiting:
        if isinstance(part, Question):
            answer(student, view, "so")
        else:
            press(student, view.cards[-1].button)
        check(part)
        assert view.progress.waiting is not part
    assert COVERED not in on_view(view) and "{{" not in on_view(view)
    for part, card in zip(view.progress.parts, view.cards, strict=True):
        if isinstance(part, Fields):
            assert set(card.fields) == set(part.names) - {"rule", "biases", "stage"}
    return on_view(view)


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_plays_in_order_and_then_out_of_order(student, path, monkeypatch):
    flat_out_always(student, monkeypatch)
    view, texts = open_lesson(student, path), []
    count = len(view.lesson.steps)
    for step in range(count):
        texts.append(play_step(student, view))
        for k in range(len(links(view))):  # They move as numbers are uncovered.
            follow(student, links(view)[k])
            assert not student.window.message_bar.shows_error, student.message
        if step + 1 < count:
            press(student, view.next_button)
    assert view.progress.lesson_work.steps_done == count
    student.command("example encoder")
    view = open_lesson(student, path)  # Afresh, so that it has to make each model again.
    choose_step(student, view, count - 1)
    press(student, view.again_button)
    assert play_step(student, view) == texts[-1]


def test_the_first_launch_points_to_lesson_1_once(open_window):
    student = open_window()
    press(student, student.window.sidebar.start_button)
    assert student.window.sidebar.lesson.lesson.title == "One unit by hand"
    assert student.snapshot.program.name == "pa"
    assert not open_window().window.sidebar.welcome.isVisible()


def test_setting_and_by_hand_is_noticed(student):
    student.menu("Lessons", "1 ")
    view = student.window.sidebar.lesson
    choose_step(student, view, 1)
    student.command("set weight out a 2 set weight out b 3")
    student.settle()
    assert "Many other" not in on_view(view)
    assert view.cards[-1].shortfall.text() == "Not yet: the number wrong is 2, and should be 0."
    student.command("set bias out -4")
    student.settle()
    assert "met the goal" in student.message
    assert "The weights are 2 and 3, and the bias is −4." in on_view(view)
    assert not view.cards[-1].model_answer.isVisible()
    answer(student, view, "<b>two</b>")
    assert view.cards[-1].model_answer.isVisible() and view.next_button.hasFocus()
    assert view.progress.work.answers[0].first == "<b>two</b>"


def test_another_model_is_pointed_out_and_the_steps_own_comes_back(student):
    view = open_lesson(student, next(iter(lessons())))
    student.command("example encoder")
    assert view.notice.isVisible()
    press(student, view.bring_button)
    assert student.snapshot.network.n_units == 3 and not view.notice.isVisible()


def test_next_lesson_follows_the_last_step(student):
    view = open_lesson(student, next(iter(lessons())))
    choose_step(student, view, len(view.lesson.steps) - 1)
    assert view.next_button.text() == "Next lesson"
    press(student, view.next_button)
    assert student.window.sidebar.lesson.lesson.path == list(lessons())[1]


def test_a_half_typed_answer_is_saved_and_the_project_opens_at_its_step(open_window, folder):
    student = open_window()
    view = own_lesson(student, folder, "# T\n## A\n## B\n> Start: `example xor`\n\n> Explain: Why?")
    press(student, view.next_button)
    student.command("set bias h1 3")
    view.cards[-1].box.setFocus()
    student.qtbot.keyClicks(view.cards[-1].box, "becau")
    student.menu("File", "Save project", settle=False)
    student.choose_file(folder / "mine.pdp")
    later = open_window("open mine.pdp")
    later.settle()
    view = later.window.sidebar.lesson
    assert view.step == 1 and view.cards[-1].box.toPlainText() == "becau"
    assert later.run.weights[later.snapshot.document.place("h1")] == 3
    assert not view.notice.isVisible() and not later.window.isWindowModified()


def test_a_setting_that_a_step_speaks_of_is_in_the_lesson(student, folder):
    view = own_lesson(student, folder, "> Start: `example xor`\n> Settings: `lrate wrange`")
    form = view.cards[-1]
    assert list(form.fields) == ["lrate", "wrange"] and form.fields["wrange"].isVisible()
    assert not form.rule_box.isVisible()
    student.type(form.fields["lrate"], "0.25")
    assert student.run.settings["lrate"] == 0.25


def test_a_released_lesson_makes_its_own_model_before_it_uncovers_a_number(student):
    view = open_lesson(student, RELEASED / "2-hebb-and-delta.md")
    assert student.snapshot.document.title == "XOR" and "0.25" not in on_view(view)
    follow(student, links(view)[1])
    assert "The first weight is 0.25." in on_view(view) and COVERED in on_view(view)
    assert student.run.weights[student.snapshot.document.place(4, 0)] == 0.25


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.md")), ids=lambda path: path.stem)
def test_a_released_lesson_plays_through(student, path, monkeypatch):
    flat_out_always(student, monkeypatch)
    view = open_lesson(student, path)
    for step in range(len(view.lesson.steps)):
        choose_step(student, view, step)
        for k in range(len(links(view))):  # They move as numbers are uncovered.
            follow(student, links(view)[k])
            assert not student.window.message_bar.shows_error, student.message
        assert COVERED not in on_view(view) and view.progress.work.is_done


def test_a_teachers_own_lesson_finds_its_files_and_cannot_write_any(student, folder):
    (place := folder / "week 1").mkdir()
    (place / "mine.pat").write_text("only 1 1 1\n")
    text = (
        "# Mine\n\n[load](<do: get patterns mine.pat>) and [save](<do: reset; save weights w.wts>)"
    )
    load, save = links(own_lesson(student, place, text))
    follow(student, load)
    assert student.snapshot.patterns.names == ("only",)
    follow(student, save)
    assert "may not write" in student.message
    assert not list(folder.rglob("*.wts"))
    student.qtbot.mouseClick(student.window.sidebar.close_button, Qt.MouseButton.LeftButton)
    assert student.window.settings_form.isVisible()


def test_links_clicked_while_the_worker_is_busy_all_run_in_turn(student, folder):
    text = "[one](<do: train 30>) **111** [two](<do: set bias h1 4; train 12>) **222**"
    view, gate = own_lesson(student, folder, text), threading.Event()
    student.controller.call(lambda shell: gate.wait(), lambda _: None)  # As the compiler does.
    for link in links(view):
        follow(student, link, settle=False)
    before = on_view(view)
    gate.set()
    student.settle()
    alone = pdpsim.example("xor")
    pdpsim.command(alone, "train 30\nset bias h1 4\ntrain 12")
    assert np.array_equal(student.run.weights, alone.run.weights)
    assert before.count(COVERED) == 2 and on_view(view) == "one 111 two 222"


def test_a_link_that_fails_or_is_skipped_reveals_nothing(student, folder):
    text = "[a](<do: train 1>) **1** [b](<do: get weights none.wts>) **2** [c](<do: tall>) **3**"
    view = own_lesson(student, folder, text)
    for link in links(view)[1:]:
        follow(student, link)
    assert on_view(view) == f"a {COVERED} b {COVERED} c 3"


def test_quit_ends_only_the_link_or_the_file_that_it_is_in(student, folder):
    (folder / "end.str").write_text("quit y")
    student.command("do end.str")
    follow(student, links(own_lesson(student, folder, "[go](<do: quit; train 3>)"))[0])
    assert student.window.isVisible() and student.run.epoch == 0


def test_an_experiment_opens_beside_the_lesson_that_reads_its_result(student, folder):
    text = (
        "> Start: `example xor`\n> Try: `ensemble 4 nepochs=1,5000`\n\n{{solved 1}}, {{solved 2}}"
    )
    view = own_lesson(student, folder, text)
    press(student, view.cards[-1].button)
    window, alone = student.window.experiments.experiment, pdpsim.example("xor")
    alone.set(nepochs=5000)
    solved = len(pdpsim.ensemble(alone, 4)[0].solved)
    assert on_view(view).endswith(f"0, {25 * solved}") and solved
    assert (
        window.isVisible()
        and window.geometry().left() > view.mapToGlobal(view.rect().topRight()).x()
    )


def test_a_lesson_can_be_named_on_the_command_line(open_window, folder):
    (folder / "week 1.md").write_text("> Start: `example encoder`")
    student = open_window('open "week 1.md"')
    student.wait_for(lambda: student.snapshot.network.n_inputs == 8)
    assert student.window.sidebar.lesson.isVisible()


def test_the_page_scrolls_to_what_has_just_appeared(student, folder):
    long = "Words and more words. " * 90
    text = f"> Start: `example xor`\n\n{long}\n\n> Predict: So?\n"
    text += "> Settings: `lrate`\n> Try: `tall` Go."
    view = own_lesson(student, folder, text)
    assert view.scroll_area.verticalScrollBar().value() == 0
    answer(student, view, "so")
    student.wait_for(lambda: not view.cards[-1].button.visibleRegion().isEmpty())


def test_a_project_and_a_lesson_that_are_dropped_together_both_open(student, folder):
    pdpsim.command(pdpsim.example("encoder"), "save project mine.pdp")
    (folder / "own.md").write_text("[go](<do: train 3>)")
    gate = threading.Event()
    student.controller.call(lambda shell: gate.wait(), lambda _: None)
    student.window.open([folder / "mine.pdp", folder / "own.md"])
    gate.set()
    student.settle()
    assert student.snapshot.network.n_inputs == 8
    student.wait_for(lambda: student.window.sidebar.lesson)


def test_a_step_whose_start_was_stopped_says_so_and_can_be_set_up(student, folder):
    view = own_lesson(student, folder, "## A\n## B\n> Start: `example encoder`\n\nWords.")
    gate = threading.Event()
    student.controller.call(lambda shell: gate.wait(), lambda _: None)
    student.click(view.next_button)
    student.controller.stop()
    gate.set()
    student.settle()
    student.wait_for(view.notice.isVisible)
    press(student, view.bring_button)
    assert on_view(view) == "Words." and not view.notice.isVisible()
    assert student.snapshot.network.n_inputs == 8
