"""What a lesson is made of: steps, and in each step the parts that appear one after another."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_OPENS_A_MODEL = re.compile(r"(example|start)\s|open\s.*\.(pdp|str|tem)\b", re.IGNORECASE)


class Action(NamedTuple):
    """Commands that the lesson carries out. They are numbered through the whole lesson."""

    number: int
    commands: tuple[str, ...]
    panels: tuple[str, ...]
    """Those to bring to the front."""
    line: int
    is_aside: bool = False
    """Whether the student may leave it out, so that nothing later depends on it."""

    @property
    def opens_model(self) -> bool:
        return any(map(_OPENS_A_MODEL.match, self.commands))


class Number(NamedTuple):
    """A gap in the text, which is filled once an action has been carried out."""

    after: int
    source: str
    """The quantity to read from the model or, if it is not live, the number itself."""
    is_live: bool
    line: int

    @property
    def key(self) -> str:
        return f"{self.after}: {self.source}"


Text = tuple[str | Number, ...]
"""HTML, with gaps. A link that runs an action leads to `do:` and the action's number."""


@dataclass(frozen=True)
class Prose:
    text: Text


@dataclass(frozen=True)
class Start:
    """Sets the model up as the step opens. Every step begins with one, which may do nothing."""

    action: Action | None


@dataclass(frozen=True)
class Try:
    text: Text
    action: Action


@dataclass(frozen=True)
class Goal:
    text: Text
    name: str
    """The text in plain words, for the notebook."""
    condition: str
    action: Action
    """One way to meet it."""
    line: int


@dataclass(frozen=True)
class Question:
    text: Text
    name: str
    kind: str
    model_answer: Text = ()


@dataclass(frozen=True)
class Fields:
    """Some of the model's settings, shown in the lesson itself."""

    names: tuple[str, ...]


Part = Prose | Start | Try | Goal | Question | Fields


class Step(NamedTuple):
    title: str
    parts: tuple[Part, ...]
    actions: range
    """The numbers of its own."""


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    steps: tuple[Step, ...]
    actions: tuple[Action, ...]
    numbers: tuple[Number, ...]
    is_guided: bool
    """Whether it sets up its own steps. If not, it is text with links."""

    @cached_property
    def edition(self) -> int:
        """The same for as long as only its words change."""
        parts = [[type(part).__name__ for part in step.parts] for step in self.steps]
        made_of = parts, [a.commands for a in self.actions], [n.key for n in self.numbers]
        return zlib.crc32(repr(made_of).encode())

    def route_to(self, number: int) -> list[Action]:
        """The actions that lead to the model as it is before this one, from the last to open a
        model. There are none if the lesson works on whatever is open."""
        route = [action for action in self.actions[:number] if not action.is_aside]
        openers = [k for k, action in enumerate(route) if action.opens_model]
        return route[openers[-1] :] if openers else []
