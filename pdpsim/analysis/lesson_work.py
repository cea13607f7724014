"""A student's work in a lesson, as lines for the notebook's window and for the report alike."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pdpsim.model.errors import counted
from pdpsim.model.notebook import Answer, LessonWork

_HOW = {"met": "Goal met unaided", "shown": "Goal shown on request"}


class Entry(NamedTuple):
    role: Literal["step", "question", "label", "answer", "note"]
    """Only an answer is in the student's own words."""
    text: str


def progress_of(work: LessonWork) -> str:
    return f"{work.steps_done} of {counted(len(work.steps), 'step')} done"


def earlier_text(answer: Answer) -> str | None:
    """What it said before the outcome was seen, if it has been changed since."""
    is_changed = answer.first is not None and answer.first.strip() != answer.text.strip()
    return answer.first if is_changed else None


def entries_of(work: LessonWork) -> Iterator[Entry]:
    for number, step in enumerate(work.steps, 1):
        is_begun = step.passed or step.goals or any(a.text or a.first for a in step.answers)
        state = "done" if step.is_done else "not finished" if is_begun else "not begun"
        yield Entry("step", f"{number}. {step.title} ({state})")
        for answer in step.answers if step.is_done or is_begun else ():
            yield Entry("question", f"{answer.kind}: {answer.question}")
            if (first := earlier_text(answer)) is not None:
                yield Entry("label", "Before seeing the outcome")
                yield _answer(first)
                yield Entry("label", "Changed afterwards to")
            yield _answer(answer.text)
        for goal in step.goals:
            yield Entry("note", f"{_HOW[goal.how]}: {goal.goal}")


def _answer(text: str) -> Entry:
    return Entry("answer", text.strip()) if text.strip() else Entry("note", "No answer.")
