"""Where a student stands in one step of a lesson, as their notebook has it."""

from dataclasses import dataclass, replace
from functools import cached_property

from pdpsim.course.lesson import (
    Action,
    Fields,
    Goal,
    Lesson,
    Part,
    Prose,
    Question,
    Start,
    Step,
    Try,
)
from pdpsim.model.notebook import Answer, LessonPlace, LessonWork, Notebook, StepWork


@dataclass(frozen=True)
class Progress:
    lesson: Lesson
    index: int
    notebook: Notebook

    @cached_property
    def lesson_work(self) -> LessonWork:
        """With the lesson's steps as they are now. Answers to steps that have gone are kept."""
        lesson = self.lesson
        old = self.notebook.lesson(lesson.title) or LessonWork(lesson.title, ())
        if old.edition != lesson.edition:  # The answers stay, but each step is set up anew.
            afresh = tuple(replace(work, passed=0) for work in old.steps)
            old = replace(old, steps=afresh, numbers={}, edition=lesson.edition)
        known = {work.title: work for work in old.steps}
        steps = [known.pop(step.title, _blank(step)) for step in lesson.steps]
        steps += [work for work in known.values() if any(a.text for a in work.answers)]
        return replace(old, steps=tuple(steps), file_name=lesson.path.name)

    @property
    def work(self) -> StepWork:
        return self.lesson_work.steps[self.index]

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.lesson.steps[self.index].parts

    @cached_property
    def reached(self) -> int:
        """The first part that waits for the student. Nothing after it is shown yet."""
        waiting = (k for k, part in enumerate(self.parts) if self._waits(k, part))
        return next(waiting, len(self.parts))

    @property
    def waiting(self) -> Part | None:
        return self.parts[self.reached] if self.reached < len(self.parts) else None

    def _waits(self, k: int, part: Part) -> bool:
        if isinstance(part, Question):
            return self.answer_to(part).first is None
        return not isinstance(part, Prose | Fields) and k >= self.work.passed

    def answer_to(self, question: Question) -> Answer:
        found = (answer for answer in self.work.answers if answer.question == question.name)
        return next(found, Answer(question.kind, question.name))

    @property
    def actions_done(self) -> list[Action]:
        parts = self.parts[: self.reached]
        return [p.action for p in parts if isinstance(p, Start | Try | Goal) and p.action]

    @property
    def route(self) -> list[Action]:
        """The actions that make the model which the text now speaks of."""
        done = self.actions_done
        return self.lesson.route_to(done[-1].number + 1) if done else []

    def is_about(self, place: LessonPlace | None) -> bool:
        """Whether the text speaks of the model that has this place."""
        route = self.route
        return not route or place == (self.lesson.title, route[-1].number)

    def with_work(self, work: StepWork, numbers: dict[str, str] | None = None) -> Notebook:
        """The notebook, with this as the step's work. Only going on through it needs no saving."""
        moved = replace(self, notebook=self._entered(work, numbers or {}))
        questions = [part for part in self.parts if isinstance(part, Question)]
        is_done = moved.waiting is None and all(moved.answer_to(q).text.strip() for q in questions)
        if not self.lesson.is_guided and self.lesson.steps[self.index].actions:
            is_done = is_done and work.passed > 1  # Its start, and at least one link.
        work = replace(work, is_done=is_done or self.work.is_done)
        is_news = (work.answers, work.goals) != (self.work.answers, self.work.goals)
        return replace(moved._entered(work, {}), unsaved=self.notebook.unsaved or is_news)

    def _entered(self, work: StepWork, numbers: dict[str, str]) -> Notebook:
        whole = self.lesson_work
        steps = (*whole.steps[: self.index], work, *whole.steps[self.index + 1 :])
        return self.notebook.with_lesson(
            replace(whole, steps=steps, numbers=whole.numbers | numbers)
        )


def _blank(step: Step) -> StepWork:
    """With its questions, so that a report shows those that were left out."""
    questions = (part for part in step.parts if isinstance(part, Question))
    return StepWork(step.title, tuple(Answer(q.kind, q.name) for q in questions))
