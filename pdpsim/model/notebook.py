"""A student's notebook: their name, what they did in lessons, and what they chose to keep.

It belongs to the project and not to one model. So it stays when another model is opened, and Undo
leaves it alone.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from pdpsim.model.errors import counted
from pdpsim.model.limits import MAX_PINS, check_limit
from pdpsim.model.report import Report
from pdpsim.model.table import Table
from pdpsim.model.values import listing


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
    edition: int = 0
    """Changes when the lesson's commands or parts do, and the numbers no longer belong to it."""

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


@dataclass(frozen=True)
class Pin:
    """A figure as it was when it was pinned."""

    title: str
    picture: bytes = field(repr=False)
    """A PNG file."""
    method: tuple[str, ...]
    caption: str = ""
    identity: object = field(default_factory=object, compare=False)
    """The same whatever its caption."""


@dataclass(frozen=True, eq=False)
class Notebook:
    student: str = ""
    lessons: tuple[LessonWork, ...] = ()
    bookmark: Bookmark | None = None
    """The step that is open."""
    results: tuple[Result, ...] = ()
    pins: tuple[Pin, ...] = ()
    unsaved: bool = False
    """Whether it holds work that no file has."""
    identity: object = field(default_factory=object)
    """The same whatever is written in it; another for each project that is opened."""

    @property
    def summary(self) -> str:
        """What it holds, such as "Ada's 5 answers and 2 figures". Empty if it holds nothing."""
        steps = [step for work in self.lessons for step in work.steps]
        counts = {
            "answer": sum(bool(a.text.strip() or a.first) for s in steps for a in s.answers),
            "finished step": sum(step.is_done for step in steps),
            "figure": len(self.pins),
            "experiment result": len(self.results),
        }
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        if not parts and self.lessons:
            parts = [f"place in {counted(len(self.lessons), 'lesson')}"]
        if not parts:
            return self.student and f"{self.student}'s name"
        owner = self.student or "the notebook"
        return f"{owner}'s {listing(parts)}"

    def signed(self, student: str) -> Self:
        return self if student == self.student else replace(self, student=student, unsaved=True)

    def with_pin(self, pin: Pin) -> Self:
        check_limit(len(self.pins) + 1, MAX_PINS, "pinned figures")
        return replace(self, pins=(*self.pins, pin), unsaved=True)

    def with_caption(self, pin: Pin, caption: str) -> Self:
        pins = (replace(p, caption=caption) if p.identity is pin.identity else p for p in self.pins)
        return replace(self, pins=tuple(pins), unsaved=True)

    def without(self, kept: Pin | Result) -> Self:
        identity = kept.identity if isinstance(kept, Pin) else None
        pins = tuple(pin for pin in self.pins if pin.identity is not identity)
        results = tuple(result for result in self.results if result is not kept)
        return replace(self, pins=pins, results=results, unsaved=True)

    def emptied(self) -> Self:
        """It keeps its identity, or Undo would bring back an earlier state of it."""
        return type(self)(unsaved=True, identity=self.identity)

    def lesson(self, title: str) -> LessonWork | None:
        return next((work for work in self.lessons if work.title == title), None)

    def with_lesson(self, work: LessonWork) -> Self:
        lessons = {each.title: each for each in (*self.lessons, work)}
        return replace(self, lessons=tuple(lessons.values()), unsaved=True)
