"""What can be read off a run: responses, the display list, and the 1988 variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pdpsim.model.arrays import Array, Floats, Ints
from pdpsim.model.table import Table
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.ia.font import ALPHABET, LETTERS, POSITIONS
from pdpsim.programs.ia.kernel import FIRST_LETTER, FIRST_WORD, Config, State, right_choice

if TYPE_CHECKING:
    from pdpsim.programs.base.run import Run

    Reader = Run[Config, State]

WORDS = POSITIONS
"""The pools are numbered: the letters of each position, and then the words."""
MOST_LISTED = (15,) * POSITIONS + (30,)


class Choice(NamedTuple):
    position: int
    right: str
    wrong: str


def pool(run: Reader, number: int) -> range:
    first = FIRST_LETTER + number * LETTERS
    return range(first, run.network.n_units if number == WORDS else first + LETTERS)


def name_of(run: Reader, unit: int) -> str:
    """A word, or a letter without its position."""
    is_word = unit >= FIRST_WORD
    return run.network.labels[unit] if is_word else ALPHABET[(unit - FIRST_LETTER) % LETTERS]


def probabilities(run: Reader, number: int) -> Floats:
    """Of each response from one pool."""
    level, units = run.config.word if number == WORDS else run.config.letter, pool(run, number)
    scaled = level.oscale * run.state.average[units.start : units.stop]
    strengths = np.exp(scaled - scaled.max())
    return np.asarray(strengths / strengths.sum())


def fields_of(run: Reader) -> list[tuple[int, str]]:
    """The trial's fields, in capitals, each after its onset."""
    trial = run.state.trial
    texts = (row.tobytes().decode().upper() for row in trial.text)
    return [
        (onset, text) for onset, text in zip(trial.onsets.tolist(), texts, strict=True) if onset
    ]


def choice_of(run: Reader) -> Choice | None:
    position, right, wrong = run.state.trial.choice.tolist()
    letters = ALPHABET.upper()
    return Choice(position, letters[right], letters[wrong]) if position >= 0 else None


def chance_right(run: Reader) -> float:
    return float(right_choice(run.config, run.state)) if choice_of(run) else 0.0


def listed(run: Reader, number: int) -> Ints:
    """The units of a pool that the template shows."""
    units, trial = np.array(pool(run, number)), run.state.trial
    if trial.listed.any():
        units = units[trial.listed[units]]
        return np.asarray(units[np.argsort(trial.list_order[units], kind="stable")])
    threshold = run.settings["wthresh" if number == WORDS else "lthresh"]
    return np.asarray(units[run.arrays.activation[units] > threshold][: MOST_LISTED[number]])


def units_table(run: Reader) -> Table:
    """Every letter and every word."""
    values = run.arrays.activation.tolist(), run.state.peak.tolist()
    rows = [
        [run.network.group_of(unit).name, name_of(run, unit), *(v[unit] for v in values), chance]
        for number in range(WORDS + 1)
        for unit, chance in zip(pool(run, number), probabilities(run, number).tolist(), strict=True)
    ]
    return Table(["pool", "unit", "activation", "peak", "probability"], rows)


def _active(number: int, run: Reader) -> Floats:
    units = pool(run, number)
    values = run.arrays.activation[units.start : units.stop if run.epoch else 0]
    return np.asarray(values[values > 0])


def _of_choice(run: Reader) -> tuple[list[str], list[float], list[float]]:
    """The two letters, their activations, and the chance of choosing each."""
    if not (choice := choice_of(run)):
        return ["-", "-"], [0.0, 0.0], [0.0, 0.0]
    units, right = pool(run, choice.position).start + run.state.trial.choice[1:], chance_right(run)
    return [choice.right, choice.wrong], run.arrays.activation[units].tolist(), [right, 1 - right]


def _scalar(name: str, meaning: str, value: Callable[[Reader], object]) -> Variable:
    def view(run: Reader) -> Array:
        return np.array([value(run) if run.network.n_units else 0])

    return Variable(name, meaning, "scalar", view, settable=False)


def _list(name: str, meaning: str, values: Callable[[Reader], object]) -> Variable:
    return Variable(name, meaning, "list", lambda run: np.array(values(run)), settable=False)


def _of_pool(number: int) -> Iterator[Variable]:
    is_words = number == WORDS
    what = "words" if is_words else f"letters in position {number}"
    total, stem, end = ("words", "dw", "") if is_words else (f"lpos{number}", "dl", number)
    active, shown = partial(_active, number), partial(listed, number=number)
    yield _scalar(f"n{total}", f"How many {what} are above 0.", lambda run: len(active(run)))
    yield _scalar(
        f"a{total}", f"The summed activation of {what} above 0.", lambda run: active(run).sum()
    )
    yield _list(
        f"{stem}p{end}", f"The listed {what}.", lambda run: [name_of(run, u) for u in shown(run)]
    )
    yield _list(
        f"{stem}a{end}",
        f"The activations of the listed {what}.",
        lambda run: run.arrays.activation[shown(run)],
    )
    yield _list(
        f"{stem}r{end}",
        f"The response probabilities of the listed {what}.",
        lambda run: probabilities(run, number)[shown(run) - pool(run, number).start],
    )


# fmt: off
VARIABLES = (
    *(variable for number in range(WORDS + 1) for variable in _of_pool(number)),
    _scalar("fcpos", "The position of the forced choice.",
            lambda run: max(0, run.state.trial.choice[0])),
    _list("dfp", "The forced choice's right letter and wrong one.", lambda run: _of_choice(run)[0]),
    _list("dfa", "The activations of those two letters.", lambda run: _of_choice(run)[1]),
    _list("dfr", "The chance of choosing each of them.", lambda run: _of_choice(run)[2]),
    _scalar("fcmax", "The highest that the chance of the right choice has been since the reset.",
            lambda run: run.state.best_choice[0]),
    _list("trial", "The trial's fields, each after its onset.",
          lambda run: [f"{onset:2d} {text}" for onset, text in fields_of(run)]),
)
# fmt: on
