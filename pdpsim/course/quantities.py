"""The numbers that a lesson can read from the model, and the goals that it can set on them."""

import inspect
import math
import operator
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.clusters import finding_winners
from pdpsim.analysis.completion import cue_of
from pdpsim.analysis.experiments.summary import Summary
from pdpsim.commands.experiments import latest
from pdpsim.commands.table import split
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.measures import Score
from pdpsim.model.patterns import TRAINING
from pdpsim.model.steps import finish
from pdpsim.model.values import listing, look_up, to_integer, to_number
from pdpsim.programs.base.run import Results
from pdpsim.simulation import Simulation
from pdpsim.simulation.snapshot import Snapshot

Quantity = float | str
_SIGNS: dict[str, tuple[str, Callable[[float, float], bool]]] = {
    "=": ("", lambda value, goal: abs(value - goal) < 1e-9),
    "<": ("below ", operator.lt),
    ">": ("above ", operator.gt),
    "<=": ("at most ", operator.le),
    ">=": ("at least ", operator.ge),
}
_SIDE = r'("[^"]*"|[^<>=]*[^<>=\s])'
"""Of a comparison. A name in quotes may have a sign in it, as "alpha w->l" does."""


class Comparison(NamedTuple):
    quantity: str
    sign: str
    value: str


def comparisons_in(condition: str) -> list[Comparison]:
    found = [
        re.fullmatch(rf"\s*{_SIDE}\s*(<=|>=|<|>|=)\s*{_SIDE}\s*", part)
        for part in re.split(r"\s+and\s+", condition)
    ]
    if not all(found):
        raise PdpError(
            f"expected a goal such as `wrong = 0` or `tss < .1`, found {quoted(condition)}"
        )
    return [Comparison(*match.groups()) for match in found if match]


_WORDS: dict[str, tuple[str, ...]] = {
    "epoch": ("the epoch",),
    "cycle": ("the cycle",),
    "patterns": ("the number of patterns", "in {}"),
    "right": ("the number right", "in {}"),
    "wrong": ("the number wrong", "in {}"),
    "percent": ("the per cent right", "in {}"),
    "tss": ("tss", "for {}"),
    "error": ("the error", "for {}"),
    "measure": (),
    "weight": ("the weight", "to {}", "from {}"),
    "bias": ("the bias", "of {}"),
    "activation": ("the activation", "of {}", "for {}"),
    "net": ("the net input", "of {}"),
    "delta": ("the delta", "of {}"),
    "winner": ("the most active unit", "in {}", "for {}"),
    "solved": ("the per cent solved", "in condition {}"),
    "median": ("the median number of epochs", "in condition {}"),
    "input": ("the input", "to {}"),
    "clusters": ("the number of clusters",),
    "cosine": ("the likeness", "to {}"),
    "changed": ("the number of changes", "from {}"),
}
"""Each quantity in words, with a phrase for each of its arguments."""


class Quantities:
    """Each name in `_WORDS` is a method, and the words after it in a lesson are its arguments."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._network = simulation, simulation.need_network().network

    def read(self, text: str) -> Quantity:
        name, *words = split(text) or [""]
        program = self._simulation.program
        if name in _WORDS:
            method: Callable[..., Quantity] = getattr(self, name)
            arguments = inspect.signature(method).parameters.values()
            if not sum(a.default is a.empty for a in arguments) <= len(words) <= len(arguments):
                usage = (a.name if a.default is a.empty else f"[{a.name}]" for a in arguments)
                raise PdpError(f"expected {name} {' '.join(usage).upper()}, found {quoted(text)}")
            return method(*words)
        if name in program.variables and program.variables[name].shape == "scalar" and not words:
            value: Quantity = self._simulation[name]
            return value
        known = listing([*_WORDS, "a setting's name"], "or", most=30)
        raise PdpError(f"expected {known}, found {quoted(text)}")

    def spell(self, text: str) -> str:
        """`tss | 2` asks for two decimals."""
        quantity, _, places = text.partition("|")
        value = self.read(quantity)
        if isinstance(value, str) or not math.isfinite(value):
            return value if isinstance(value, str) else "∞" if value == value else "–"
        if places:
            decimals = to_integer(places.strip(), "a number of decimals", 0, 10)
            spelled = f"{value:z,.{decimals}f}"
        else:
            decimals = 4 if abs(value) < 0.1 else 3 if abs(value) < 10 else 1
            spelled = f"{value:z,.{decimals}f}".rstrip("0").rstrip(".")
        return spelled.replace("-", "−")

    def shortfall(self, condition: str) -> str:
        """The first part of a goal that does not hold, in words; nothing if the goal is met."""
        for quantity, sign, word in comparisons_in(condition):
            words, compare = _SIGNS[sign]
            if isinstance(value := self.read(quantity), str):
                holds = sign == "=" and [value] == split(word)
            else:
                holds = compare(value, to_number(word))
            if not holds:
                aim = re.sub(r"^(-?)\.", r"\g<1>0.", word).replace("-", "−")
                now = f"{self._in_words(quantity)} is {self.spell(quantity)}"
                return f"{now}, and should be {words}{aim}"
        return ""

    def _in_words(self, quantity: str) -> str:
        program, (name, *arguments) = self._simulation.program, split(quantity)
        if name == "measure":
            return program.measure.name
        if name not in _WORDS:
            return program.parameters[name].label if name in program.parameters else name
        first, *phrases = _WORDS[name]
        return " ".join([first, *map(str.format, phrases, arguments)])

    # The quantities.

    def epoch(self) -> float:
        return self._simulation.epoch

    cycle = epoch

    def patterns(self, set: str = TRAINING) -> float:
        return len(look_up(set, self._simulation.patterns.sets, "a set of patterns"))

    def right(self, set: str = TRAINING) -> float:
        return self._score(set).right

    def wrong(self, set: str = TRAINING) -> float:
        return self._score(set).patterns - self._score(set).right

    def percent(self, set: str = TRAINING) -> float:
        """Only all and none are 100 and 0."""
        share = self._score(set).share
        return 100 * share if share in (0, 1) else min(99, max(1, round(100 * share)))

    def tss(self, set: str = TRAINING) -> float:
        return self._score(set).tss

    def error(self, pattern: str) -> float:
        return float(self._results.pss[self._simulation.patterns.row(pattern)])

    def measure(self) -> float:
        return self._simulation.program.measured(self._simulation.run)

    def weight(self, receiver: str, sender: str) -> float:
        document = self._simulation.document
        return float(document.run.weights[document.place(receiver, sender)])

    def bias(self, unit: str) -> float:
        return float(self._simulation.biases[self._network.unit(unit)])

    def activation(self, unit: str, pattern: str = "") -> float:
        return float(self._activations(pattern)[self._network.unit(unit)])

    def net(self, unit: str) -> float:
        return float(self._snapshot.shown.arrays.net[self._network.unit(unit)])

    def delta(self, unit: str) -> float:
        return float(self._snapshot.shown.arrays.delta[self._network.unit(unit)])

    def winner(self, group: str, pattern: str = "") -> str:
        """The name of the group's most active unit."""
        units = look_up(group, self._network.parts, "a group")
        return self._network.labels[units[int(np.argmax(self._activations(pattern)[units]))]]

    def solved(self, condition: str = "1") -> float:
        """Per cent of the latest experiment's runs."""
        return 100 * self._summary(condition).success.value

    def median(self, condition: str = "1") -> float:
        return self._summary(condition).median_epochs.value

    def input(self, unit: str) -> float:
        """From outside. A unit that can take none has 0."""
        external, number = self._simulation.run.arrays.external, self._network.unit(unit)
        return float(external[number]) if number < len(external) else 0.0

    def clusters(self) -> float:
        """How many outputs win a pattern."""
        return len(np.unique(finish(finding_winners(self._simulation.need_patterns()))))

    def cosine(self, pattern: str) -> float:
        """Between the pattern and the units that take it, as the window shows them now."""
        wanted = self._inputs(pattern)
        now = self._activations("")[: len(wanted)]
        lengths = float(np.linalg.norm(wanted) * np.linalg.norm(now))
        return float(wanted @ now) / lengths if lengths else 0.0

    def changed(self, pattern: str) -> float:
        """In how many units the input on view differs from the pattern."""
        return int(np.count_nonzero(self._inputs(pattern) != cue_of(self._simulation.run)))

    def _inputs(self, pattern: str) -> Floats:
        row = self._simulation.patterns.row(pattern)
        return np.asarray(self._simulation.run.encoded.inputs[row])

    @cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot.of(self._simulation)

    @cached_property
    def _scores(self) -> dict[str, Score]:
        return self._simulation.score()

    def _score(self, name: str) -> Score:
        if not self._scores:
            raise PdpError("a score needs patterns with targets, and there are none")
        return look_up(name, self._scores, "a set of patterns")

    @cached_property
    def _results(self) -> Results:
        """Of all the patterns, since in a sequence each depends on those before."""
        return self._simulation.need_patterns().evaluate()

    def _activations(self, pattern: str) -> Floats:
        if pattern:
            return np.asarray(self._results.activations[self._simulation.patterns.row(pattern)])
        return self._snapshot.shown.arrays.activation

    def _summary(self, condition: str) -> Summary:
        """Conditions are numbered from 1."""
        if (experiment := latest.get(self._simulation)) is None:
            raise PdpError("expected an ensemble to have been run before this number")
        summaries = experiment.summaries
        return summaries[to_integer(condition, "a condition's number", 1, len(summaries)) - 1]
