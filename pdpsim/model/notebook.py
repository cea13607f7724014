"""A student's notebook: their name, what they did in lessons, and what they chose to keep.

It belongs to the project and not to one model. So it stays when another model is opened, and Undo
leaves it alone.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from pdpsim.model.report import Report
from pdpsim.model.table import Table


@dataclass(frozen=True)
class Answer:
    kind: str
    """The lesson's word for the question, such as Predict or Explain."""
    question: str
    text: str = ""
    """As it stands in its box."""
    first: str | None = None
    """As it stood when the student went on, and so before they saw the outcome. None until then."""


@dataclass(frozen=True)
class GoalOutcome:
    goal: str
    how: Literal["met", "shown"]
    """Whether the student met it, or asked to be shown."""


@dataclass(frozen=True)
class StepWork:
    title: str
    answers: tuple[Answer, ...] = ()
    goals: tuple[GoalOutcome, ...] = ()
    passed: int = 0
    """How many of the step's parts lie behind the student."""
    is_done: bool = False


@dataclass(frozen=True)
class LessonWork:
    title: str
    steps: tuple[StepWork, ...]
    """Every step of the lesson, in its order, whether or not it has been begun."""
    file_name: str = ""
    """Without its folder, which is nobody else's business."""
    numbers: dict[str, str] = field(default_factory=dict)
    """What the model's numbers were when the lesson read them."""

    @property
    def steps_done(self) -> int:
        return sum(step.is_done for step in self.steps)


class LessonPlace(NamedTuple):
    """Marks a model as one that a lesson made, by the last of its actions to be carried out."""

    lesson: str
    action: int


class Bookmark(NamedTuple):
    lesson: str
    step: str


@dataclass(frozen=True)
class Result:
    """What an experiment found."""

    report: Report
    method: tuple[str, ...]
    """The model, the command, the settings and the seeds, a line each."""
    table: Table | None = None
    """Every run, if there was room."""
    runs: int = 0
    is_complete: bool = True
    """False for an experiment that was stopped."""


@dataclass(frozen=True, eq=False)
class Notebook:
    student: str = ""
    lessons: tuple[LessonWork, ...] = ()
    bookmark: Bookmark | None = None
    """The step that is open."""
    results: tuple[Result, ...] = ()
    unsaved: bool = False
    """Whether it holds work that no file has."""
    identity: object = field(default_factory=object)
    """The same whatever is written in it; another for each project that is opened."""

    def lesson(self, title: str) -> LessonWork | None:
        return next((work for work in self.lessons if work.title == title), None)

    def with_lesson(self, work: LessonWork) -> Self:
        lessons = {each.title: each for each in (*self.lessons, work)}
        return replace(self, lessons=tuple(lessons.values()), unsaved=True)
