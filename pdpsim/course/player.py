"""Carries out a lesson's actions, on the model that its text speaks of."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from pdpsim.commands.shell import Host, QuitRequest, Shell
from pdpsim.course.lesson import Action, Goal, Lesson, Question, Start, Try
from pdpsim.course.progress import Progress
from pdpsim.course.quantities import Quantities
from pdpsim.formats.bundled import data_folder
from pdpsim.model.errors import DivergedError, PdpError, blame
from pdpsim.model.notebook import Bookmark, GoalOutcome, LessonPlace, StepWork
from pdpsim.model.steps import Steps, Tick
from pdpsim.programs.base.run import UNBOUNDED, Run
from pdpsim.simulation import Simulation
from pdpsim.simulation.document import Document

_EXPERIMENTS = ("ensemble", "study", "sweep", "tally", "partitions")
"""They leave the model as it is, so it can be made again without them."""
PUT_BACK = "The model was put back as this step needs it. Undo brings yours back."


class GoalCheck(NamedTuple):
    is_met: bool
    shortfall: str = ""


class LessonShell(Shell):
    """Finds files beside the lesson, and writes none, since a student cannot see what it does."""

    introduces_examples = False  # That would give away what the student is asked to predict.
    opens_notebooks = False

    def __init__(self, simulation: Simulation, host: Host, lesson: Path) -> None:
        super().__init__(simulation, host)
        self.folder = lesson.parent
        self.also_look_in = [data_folder("nets"), data_folder("patterns")]
        self.is_quiet = False

    def say(self, text: str) -> None:
        if not self.is_quiet:
            super().say(text)

    def writable(self, name: str, *, is_own: bool = False) -> Path:
        raise PdpError("a lesson may not write files: use the File menu or the console")


class Player:
    """Each method that gives `Steps` is one undo step, and changes nothing if it fails."""

    def __init__(self, lesson: Lesson, simulation: Simulation, host: Host) -> None:
        self.lesson, self._simulation, self._host = lesson, simulation, host
        self._editor = simulation.editor
        self._after: dict[int, Document] = {}
        """The model as each action left it. It spares a replay, and keeps a student's solution."""

    def progress(self, step: int) -> Progress:
        return Progress(self.lesson, step, self._simulation.document.notebook)

    def opening(self, step: int, *, afresh: bool = False) -> Steps[None]:
        """Go to a step. One that was begun before leaves the model as the student has it."""
        bookmark = Bookmark(self.lesson.title, self.lesson.steps[step].title)
        self._editor.write(lambda notebook: replace(notebook, bookmark=bookmark))
        progress = self.progress(step)
        start = progress.parts[0]
        assert isinstance(start, Start)
        if afresh or not progress.reached:
            numbers = (
                (yield from self._carrying_out(start.action, is_quiet=True)) if start.action else {}
            )
            self._note(step, replace(self.progress(step).work, passed=1), numbers)
        elif progress.is_about(self._simulation.document.lesson_place):
            self._show_panels(progress.actions_done)

    def trying(self, step: int, part: Try | Goal) -> Steps[None]:
        """Carry out a Try, or show how a goal is met."""
        if (progress := self.progress(step)).waiting is part:  # Else it was pressed twice.
            numbers = yield from self._carrying_out(part.action)
            if numbers is not None:
                self._pass(step, progress.reached, numbers, "shown")

    def check_goal(self, step: int) -> GoalCheck:
        """If the student has met the goal that was waiting, the step goes on."""
        progress = self.progress(step)
        goal, place = progress.waiting, self._simulation.document.lesson_place
        # While the lesson itself is at work, whatever happens is not the student's doing.
        if not (isinstance(goal, Goal) and progress.is_about(place)) or self._editor.is_in_a_step:
            return GoalCheck(False)
        with blame(self.lesson.path, goal.line):
            if shortfall := Quantities(self._simulation).shortfall(goal.condition):
                return GoalCheck(False, shortfall)
        numbers = self._numbers_after(goal.action)
        self._arrive(goal.action)
        self._pass(step, progress.reached, numbers, "met")
        return GoalCheck(True)

    def answer(self, step: int, question: Question, text: str, *, goes_on: bool = False) -> None:
        progress = self.progress(step)
        old = progress.answer_to(question)
        new = replace(old, text=text, first=text if goes_on and old.first is None else old.first)
        answers = {answer.question: answer for answer in (*progress.work.answers, new)}
        self._note(step, replace(progress.work, answers=tuple(answers.values())))

    def following(self, step: int, number: int) -> Steps[None]:
        """A link works on the model as the student has it, if that is the lesson's model."""
        link, lesson, before = self.lesson.actions[number], self.lesson, self._simulation.document
        progress, place = self.progress(step), before.lesson_place
        route = progress.route if lesson.is_guided else lesson.route_to(number)
        is_there = (
            place
            and place.lesson == lesson.title
            and (
                progress.is_about(place)
                if lesson.is_guided
                else lesson.route_to(place.action + 1)[:1] == route[:1]
            )
        )
        with self._simulation.as_one_step("lesson step"):
            if route and not (is_there or link.opens_model):
                yield from self._restoring(route)
            place = self._simulation.document.lesson_place
            if not (yield from self._running(link)):
                return
            self._keep_file(before)
        if lesson.is_guided:
            self._editor.update(lesson_place=place)
        elif route or link.opens_model:
            self._editor.update(lesson_place=LessonPlace(lesson.title, number))
        if not lesson.is_guided:
            work = replace(self.progress(step).work, passed=2)
            self._note(step, work, self._numbers_after(link))

    def bringing_back(self, step: int) -> Steps[None]:
        progress, before = self.progress(step), self._simulation.document
        with self._simulation.as_one_step("lesson step"):
            yield from self._restoring(progress.route)
            self._keep_file(before)
        self._show_panels(progress.actions_done)

    def _carrying_out(
        self, action: Action, *, is_quiet: bool = False
    ) -> Steps[dict[str, str] | None]:
        """On the model as the action before left it, so that the words after it are true.

        Gives the numbers in those words, or None if the student cut it short.
        """
        before = self._simulation.document
        route = [] if action.opens_model else self.lesson.route_to(action.number)
        with self._simulation.as_one_step("lesson step"):
            yield from self._restoring(route)
            now = self._simulation.document
            is_students = before.unsaved or before.lesson_place == now.lesson_place
            if route and is_students and not _are_alike(before.run, now.run):
                self._host.say(PUT_BACK)
            if not (yield from self._running(action, is_quiet=is_quiet)):
                return None
            numbers = self._numbers_after(action)
            self._keep_file(before)
            if route or action.opens_model:
                self._simulation.mark_unchanged()  # The lesson can make it again.
                self._arrive(action)
        return numbers

    def _restoring(self, route: list[Action]) -> Steps[None]:
        if route and self._is_own_solution(route[-1]):
            self._arrive(route[-1])
        known = [k for k, action in enumerate(route) if action.number in self._after]
        if known:
            kept = self._after[route[known[-1]].number]
            self._editor.commit(_copy(kept))
            self._editor.update(lesson_place=kept.lesson_place)
        for action in route[known[-1] + 1 if known else 0 :]:
            commands = tuple(c for c in action.commands if c.split()[0] not in _EXPERIMENTS)
            yield from self._running(action._replace(commands=commands, panels=()), is_quiet=True)
            self._simulation.mark_unchanged()
            self._arrive(action)

    def _is_own_solution(self, action: Action) -> bool:
        """Whether the open model meets this action's goal, as when it was saved just after."""
        place = self._simulation.document.lesson_place
        if action.number in self._after or place != (self.lesson.title, action.number):
            return False
        for part in (part for step in self.lesson.steps for part in step.parts):
            if isinstance(part, Goal) and part.action == action:
                with suppress(PdpError):  # A unit that the goal names may have been removed.
                    return not Quantities(self._simulation).shortfall(part.condition)
        return False

    def _running(self, action: Action, *, is_quiet: bool = False) -> Steps[bool]:
        """Gives False if the student cut it short, as by a reset in the middle of its training.

        What is done quietly is not there to be watched, so it also goes flat out.
        """
        shell = LessonShell(self._simulation, self._host, self.lesson.path)
        shell.is_quiet, is_in_view = is_quiet, False
        ticks = shell.running("\n".join(action.commands))
        with blame(self.lesson.path, action.line), suppress(QuitRequest), closing(ticks):
            try:
                for tick in ticks:
                    if is_quiet:
                        yield Tick()
                        self._simulation.runner.pace = UNBOUNDED
                        continue
                    if tick.trained and not is_in_view:  # So that it is seen to happen.
                        is_in_view = True
                        self._show_panels([action])
                    branch = self._simulation.document.branch
                    yield tick
                    if branch is not self._simulation.document.branch:
                        return False
            except DivergedError as error:  # A lesson may mean to show just that.
                shell.say(error.message)
        self._show_panels([action])
        return True

    def _show_panels(self, actions: Iterable[Action]) -> None:
        # Version 0.1 passed over a panel that it did not know, and its lessons still work.
        errors = [] if self.lesson.is_guided else [PdpError]
        for action in actions:
            for panel in action.panels:
                with blame(self.lesson.path, action.line), suppress(*errors):
                    self._host.show_panel(panel, None)

    def _keep_file(self, before: Document) -> None:
        """A lesson's models are all saved in the student's one project, and in no other file."""
        is_same_model = before.identity is self._simulation.document.identity
        self._editor.update(file=before.file if before.lesson_place or is_same_model else None)

    def _arrive(self, action: Action) -> None:
        self._editor.update(lesson_place=LessonPlace(self.lesson.title, action.number))
        self._after = {n: kept for n, kept in self._after.items() if n < action.number}
        if self.lesson.is_guided:
            self._after[action.number] = _copy(self._simulation.document)

    def _numbers_after(self, action: Action) -> dict[str, str]:
        numbers = [number for number in self.lesson.numbers if number.after == action.number]
        found = {number.key: number.source for number in numbers}
        if live := [number for number in numbers if number.is_live]:
            with blame(self.lesson.path, live[0].line):
                quantities = Quantities(self._simulation)
            for number in live:
                with blame(self.lesson.path, number.line):
                    found[number.key] = quantities.spell(number.source)
        return found

    def _pass(
        self, step: int, k: int, numbers: dict[str, str], how: Literal["met", "shown"]
    ) -> None:
        progress = self.progress(step)
        work, part = replace(progress.work, passed=k + 1), progress.parts[k]
        if isinstance(part, Goal) and all(old.goal != part.name for old in work.goals):
            work = replace(work, goals=(*work.goals, GoalOutcome(part.name, how)))
        self._note(step, work, numbers)

    def _note(self, step: int, work: StepWork, numbers: dict[str, str] | None = None) -> None:
        self._editor.write(lambda _: self.progress(step).with_work(work, numbers))


def _copy(document: Document) -> Document:
    return replace(document, run=document.run.copy(), branch=object(), last_edit="lesson step")


def _are_alike(one: Run, other: Run) -> bool:
    return (
        (one.settings, one.presented) == (other.settings, other.presented)
        and np.array_equal(one.weights, other.weights)
        and np.array_equal(one.patterns.targets, other.patterns.targets)
        # Where nothing is learned, the inputs that the student gave are their work.
        and (one.program.learns or np.array_equal(one.arrays.external, other.arrays.external))
    )
