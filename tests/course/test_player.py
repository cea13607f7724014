"""The rules of a lesson, with no window."""

import re
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim.commands.shell import SilentHost
from pdpsim.course.catalogue import lesson_after, lessons
from pdpsim.course.lesson import Goal, Question, Try
from pdpsim.course.player import PUT_BACK, Player
from pdpsim.course.quantities import Quantities
from pdpsim.model.steps import finish
from tests.course.playing import numbers_of, play_step, player_of, text_of

TWO_STEPS = """# Mine
## First
> Start: `example xor`

> Predict: How far?

> Try: `train 7` Train.

It is at epoch {{epoch}}.

## Second
> Try: `train 5` More.

Now {{epoch}}, with [a link](<do: train 1>).
"""


def own(folder, text, sim=None):
    (folder / "own.md").write_text(text, "utf-8")
    sim = sim or pdpsim.Simulation()
    return player_of(folder / "own.md", sim), sim


def trained(commands):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, commands)
    return sim.weights


def test_a_step_stops_at_each_thing_that_the_student_has_to_do(folder):
    player, _ = own(folder, TWO_STEPS)
    finish(player.opening(0))
    question = player.progress(0).waiting
    assert isinstance(question, Question)
    player.answer(0, question, "a draft")
    assert player.progress(0).waiting is question
    player.answer(0, question, "not far", goes_on=True)
    part = player.progress(0).waiting
    assert isinstance(part, Try)
    assert "epoch ?" in text_of(player, 0)
    for _ in range(2):
        finish(player.trying(0, part))
    player.answer(0, question, "seven")
    work = player.progress(0).work
    assert "epoch 7." in text_of(player, 0) and work.is_done
    assert (work.answers[0].first, work.answers[0].text) == ("not far", "seven")


def test_a_skipped_question_leaves_the_step_undone_until_it_is_answered(folder):
    player, _ = own(folder, TWO_STEPS)
    finish(player.opening(0))
    player.answer(0, question := player.progress(0).waiting, "", goes_on=True)
    play_step(player, 0)
    assert not player.progress(0).work.is_done
    player.answer(0, question, "late")
    assert player.progress(0).work.is_done


@pytest.mark.parametrize("meddling", ["train 100", "example encoder", "set param lrate 9", "undo"])
def test_a_try_puts_back_the_model_that_its_words_speak_of(folder, meddling):
    player, sim = own(folder, TWO_STEPS)
    play_step(player, 0)
    finish(player.opening(1))
    pdpsim.command(sim, meddling)
    theirs = sim.weights
    play_step(player, 1)
    assert np.array_equal(sim.weights, trained("train 12")) and "Now 12" in text_of(player, 1)
    sim.undo()
    assert np.array_equal(sim.weights, theirs)


def test_a_link_works_on_the_students_changes_but_not_on_another_model(folder):
    player, sim = own(folder, TWO_STEPS)
    play_step(player, 1)
    link = len(player.lesson.actions) - 1
    pdpsim.command(sim, "set bias h1 3")
    finish(player.following(1, link))
    assert np.array_equal(sim.weights, trained("train 12 set bias h1 3 train 1"))
    pdpsim.command(sim, "example encoder")
    finish(player.following(1, link))
    assert np.array_equal(sim.weights, trained("train 13"))


def test_a_goal_keeps_the_students_own_solution_and_ignores_other_models():
    sim = pdpsim.Simulation()
    player = player_of(next(iter(lessons())), sim)
    finish(player.opening(1))
    assert not player.check_goal(1).is_met
    pdpsim.command(sim, "set weight out a 3 set weight out b 4 set bias out -5")
    with pytest.raises(pdpsim.PdpError), sim.as_one_step():  # A failure changes nothing.
        pdpsim.command(sim, "start pa\nbuild 2 1\ngenerate and\nnonsense")
    pdpsim.command(sim, "example xor set weight h1 a 10 train")
    assert sim.score()["training"].right == 4 and not player.check_goal(1).is_met
    while sim.program.name != "pa":
        sim.undo()
    assert player.check_goal(1).is_met
    assert "The weights are 3 and 4, and the bias is −5." in text_of(player, 1)
    assert player.progress(1).work.goals[0].how == "met"
    finish(player.opening(2))
    assert sim.weights[2, :2].tolist() == [3, 4] and sim.patterns.targets.sum() == 3


def test_answers_outlast_undo_and_come_back_with_the_project(folder):
    player, sim = own(folder, TWO_STEPS)
    finish(player.opening(0))
    assert not sim.document.has_unsaved_work
    play_step(player, 0)
    sim.undo()
    assert sim.document.has_unsaved_work and player.progress(0).work.answers[0].text
    sim.redo()
    pdpsim.command(sim, "set bias h1 3")
    sim.save_project("mine.pdp")
    again, reopened = own(folder, TWO_STEPS, pdpsim.open("mine.pdp"))
    finish(again.opening(0))
    assert reopened.biases[2] == 3 and "epoch 7." in text_of(again, 0)
    assert again.progress(0).is_about(reopened.document.lesson_place)
    play_step(again, 1)
    assert reopened.document.file == sim.document.file  # So that Save goes on saving there.


def test_a_lesson_never_takes_over_a_project_of_the_users_own(folder):
    sim = pdpsim.example("encoder")
    sim.save_project("mine.pdp")
    play_step(own(folder, TWO_STEPS, sim)[0], 0)
    assert sim.document.file is None


def test_a_project_that_a_lesson_opens_leaves_the_notebook_alone(folder):
    pdpsim.example("encoder").save_project("given.pdp")
    player, sim = own(folder, TWO_STEPS + "## Third\n> Start: `open given.pdp`")
    play_step(player, 0)
    play_step(player, 2)
    assert sim.network.n_inputs == 8 and player.progress(0).work.is_done
    assert sim.document.file is None


def test_answers_to_a_step_that_the_teacher_has_removed_are_kept(folder):
    player, sim = own(folder, TWO_STEPS)
    play_step(player, 0)
    play_step(own(folder, TWO_STEPS.replace("## First", "## Opening"), sim)[0], 0)
    steps = sim.document.notebook.lessons[0].steps
    assert [s.title for s in steps if s.answers] == ["Opening", "First"]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("> Goal: `wrong` Do it.\n> Solution: `train`", "line 4: expected a goal such as"),
        ("> Goal: `wrong = 0` Do it.", "line 4: expected a Solution:"),
        ("> Answer: Yes.", "line 4: expected Predict: just before Answer:"),
        ("> Try: `train", "line 4: expected a second `"),
        ("> Try: `fly away`", "line 4: expected a command"),
        ("> Try: `save weights w.wts`", "line 4: a lesson may not write files"),
        ("It is {{tsss}}.", "line 4: expected epoch, cycle"),
        ("It is {{weight h1}}.", "line 4: expected weight RECEIVER SENDER"),
    ],
)
def test_a_slip_is_reported_with_its_line(folder, line, error):
    with pytest.raises(pdpsim.PdpError, match=f"own.md, {error}"):
        play_step(own(folder, f"# T\n> Start: `example xor`\n\n{line}\n")[0], 0)


def test_ordinary_markdown_is_left_as_it_is(folder):
    text = "# T\n> Try: it at home.\n\n```\n## no step\n> Predict: no box\n```\n{{x}} [a][b] <i>\n"
    player, sim = own(folder, f"{text}\n## One\n\n## Two\n[b]: <do: example xor>\n")
    finish(player.opening(0))
    assert [step.title for step in player.lesson.steps] == ["One", "Two"]
    assert player.progress(0).waiting is None and "{{x}} a <i>" in text_of(player, 0)
    finish(player.following(0, 0))
    assert sim.document.title == "XOR"


def test_quantities_agree_with_sums_by_hand():
    sim = pdpsim.Simulation("pa")
    pdpsim.command(sim, "build 2 1\nget unames a b out end\ngenerate and\nset mode response linear")
    pdpsim.command(sim, "set weight out a .25 set weight out b -1 set bias out .5 test p10")
    expected = {
        "net out": "0.75",
        "activation out p01": "−0.5",
        "error p11": "1.562",
        "tss | 1": "2.6",
        "weight out b": "−1",
        "wrong": str(4 - sim.score()["training"].right),
        "winner input": "a",
    }
    assert {name: Quantities(sim).spell(name) for name in expected} == expected


def test_the_manuals_sample_lesson_plays(folder):
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    player, sim = own(folder, re.search(r"```markdown\n(.*?)```", page, re.DOTALL)[1])
    play_step(player, 0)
    assert (sim.network.n_hidden, sim.epoch) == (1, 500)
    play_step(player, 1)
    assert not Quantities(sim).shortfall("wrong = 0")


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_says_the_same_in_any_order_and_its_goals_are_real(path):
    sim = pdpsim.Simulation()
    forward, steps = player_of(path, sim), range(len(player_of(path).lesson.steps))
    assert forward.lesson.is_guided
    for step in steps:
        finish(forward.opening(step))
        while part := forward.progress(step).waiting:
            if isinstance(part, Question):
                forward.answer(step, part, "I think so", goes_on=True)
                continue
            assert not isinstance(part, Goal) or Quantities(sim).shortfall(part.condition)
            finish(forward.trying(step, part))
            assert not (isinstance(part, Goal) and Quantities(sim).shortfall(part.condition))
    backward = player_of(path, other := pdpsim.example("parity"))
    for step in reversed(steps):
        play_step(backward, step)
        assert text_of(backward, step) == text_of(forward, step)
        pdpsim.command(other, "example encoder")


def test_each_lesson_leads_to_the_next(folder):
    course = list(lessons())
    assert [lesson_after(path) for path in course] == [*course[1:], None]
    for name in "9 a", "10 b", "notes":
        (folder / f"{name}.md").touch()
    assert lesson_after(folder / "9 a.md") == folder / "10 b.md"
    assert lesson_after(folder / "notes.md") is None


def test_lesson_1_shows_what_its_words_say():
    numbers = numbers_of("one-unit")
    assert numbers["What a unit does"] == [2, -1, -0.5, 0.5, 1]
    assert (numbers["AND"][0], numbers["OR"][0], numbers["XOR"][0]) == (3, 2, 3)
    assert numbers["XOR"][3] < 4


def test_a_goal_that_is_checked_while_it_is_being_shown_is_not_the_students_own(folder):
    player, sim = own(
        folder, "> Start: `example xor`\n> Goal: `epoch > 2` Go.\n> Solution: `train 9`"
    )
    finish(player.opening(0))
    sim.runner.pace = 4
    assert not any(
        player.check_goal(0).is_met for _ in player.trying(0, player.progress(0).waiting)
    )
    assert player.progress(0).work.goals[0].how == "shown"


GOAL_THEN_TRY = """# Mine
> Start: `example xor`
> Goal: `bias h1 > 1` Raise it.
> Solution: `set bias h1 2`
> Try: `tall`

It is {{bias h1}}.
"""


@pytest.mark.parametrize(
    ("later", "shown", "is_told"), [("", 7, False), ("set bias h1 0", 2, True)]
)
def test_a_students_own_solution_outlasts_saving_and_opening(folder, later, shown, is_told):
    player, sim = own(folder, GOAL_THEN_TRY)
    finish(player.opening(0))
    pdpsim.command(sim, "set bias h1 7")
    assert player.check_goal(0).is_met
    pdpsim.command(sim, f"{later}\nsave project mine.pdp")
    again, said, host = pdpsim.Simulation(), [], SilentHost()
    host.say = said.append
    pdpsim.command(again, "open mine.pdp")
    player = Player(player.lesson, again, host)
    finish(player.trying(0, player.progress(0).waiting))
    assert f"It is {shown}." in text_of(player, 0)
    assert (PUT_BACK in said) == is_told


@pytest.mark.parametrize("command", ["reset", "example encoder"])
def test_a_try_that_the_student_cuts_short_shows_no_numbers_and_waits(folder, command):
    player, sim = own(folder, "> Start: `example xor`\n> Try: `train 60`\n\nAt {{epoch}}.")
    finish(player.opening(0))
    part, sim.runner.pace = player.progress(0).waiting, 4
    steps = player.trying(0, part)
    while sim.epoch < 3:
        next(steps)
    pdpsim.command(sim, command)
    finish(steps)
    assert sim.epoch == 0 and player.progress(0).waiting is part and "At ?." in text_of(player, 0)
    finish(player.trying(0, part))
    assert "At 60." in text_of(player, 0)


def test_a_lesson_whose_commands_were_edited_runs_again_and_keeps_its_answers(folder):
    player, sim = own(folder, TWO_STEPS)
    play_step(player, 0)
    assert own(folder, TWO_STEPS.replace("It is", "We are"), sim)[0].progress(0).waiting is None
    edited, _ = own(folder, TWO_STEPS.replace("train 7", "train 9"), sim)
    assert "epoch ?" in text_of(edited, 0) and edited.progress(0).work.answers[0].text
    play_step(edited, 0)
    assert "epoch 9." in text_of(edited, 0)
