"""What hidden units do: plain descriptions, the carry roles of an adder, and symmetries.

A unit is on when its activation is above the middle of its range. Held-out patterns count too.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple, Self

import numpy as np

from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.errors import counted
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Results, Run

OBSCURE = "neither"
"""The role of a unit that fits no description exactly; in an adder, of one that is no carry."""
TOLERANCE = 0.1
"""Two activations that differ by this much break a symmetry."""
MOST_COMBINED = 8
"""Formulas are tried over this many inputs: those that go most closely with the unit."""


class Formula(NamedTuple):
    """Something that is true of some patterns. Each pair has its own words, then its negation's."""

    truth: Bools
    texts: tuple[str, str]
    roles: tuple[str, str]


class Description(NamedTuple):
    text: str
    """Such as "a1 AND b1"."""
    role: str
    """Its kind, such as "AND" or "anti-carry into fours"."""
    exceptions: tuple[int, ...]
    """The patterns for which it is wrong."""
    is_plain: bool
    """Whether it is exact, or at least explains half of what "always on" or "off" leaves."""

    def sentence(self, pattern_names: Sequence[str]) -> str:
        if not self.is_plain:
            misses = counted(len(self.exceptions), "exception")
            return f"no plain description (the nearest is {self.text}, with {misses})"
        names = listing([pattern_names[row] for row in self.exceptions], most=8)
        return f"{self.text}, except for {names}" if names else self.text


class Symmetry(NamedTuple):
    """How the hidden units differ between patterns with the same inputs in another order."""

    title: str
    pairs: Ints
    """Two patterns in each row."""
    differences: Floats
    """For each pair and each hidden unit."""

    @property
    def holds(self) -> bool:
        return bool(np.all(self.differences < TOLERANCE))


def _swapped(count: int) -> Ints:
    return np.roll(np.arange(count), 0 if count % 2 else count // 2)


REARRANGEMENTS: dict[str, tuple[str, Callable[[int], Ints]]] = {
    "swap": ("the two halves of the input swapped", _swapped),
    "mirror": ("the input read backward", lambda count: np.arange(count)[::-1]),
}


@dataclass(frozen=True, eq=False)
class Responses:
    """The hidden units' activations, with a row for each pattern."""

    inputs: Floats
    hidden: Floats
    targets: Floats
    input_names: Sequence[str]
    output_names: Sequence[str]
    middle: float = 0.5
    """Between off and on, in the patterns."""
    hidden_middle: Floats | float = 0.5

    @classmethod
    def of(cls, run: Run, results: Results | None = None) -> Self:
        network, results = run.network, results or run.evaluate()
        edges = [network.n_inputs, network.hidden.start, network.hidden.stop]
        inputs, _, hidden, _ = np.split(results.activations, edges, axis=1)
        middles = [run.middle_of(units.start) for g, units in network.spans.items() if g.is_hidden]
        sizes = [group.size for group in network.groups if group.is_hidden]
        names = network.input_labels, network.output_labels
        return cls(
            inputs,
            hidden,
            results.targets,
            *names,
            (run.program.off + 1) / 2,
            np.repeat(middles, sizes),
        )

    @cached_property
    def on(self) -> Bools:
        return np.asfortranarray(self.hidden > self.hidden_middle)  # It is read a unit at a time.

    @cached_property
    def carries(self) -> list[Formula]:
        """One for each column of a binary adder; none unless most of the patterns are such sums."""
        places = self.targets.shape[1] - 1
        if self.inputs.shape[1] != 2 * places or places > 30:
            return []
        a, b = (_number(half > self.middle) for half in np.split(self.inputs, 2, axis=1))
        if 2 * np.sum(a + b == _number(self.targets > self.middle)) <= len(a):
            return []
        carries = []
        for place in range(1, places + 1):
            size = 2**place
            column = {2: "twos", 4: "fours", 8: "eights"}.get(size, f"{size}s")
            name = "carry, ones to twos" if place == 1 else f"carry into {column}"
            names = name, f"anti-{name}"
            carries.append(Formula(a % size + b % size >= size, names, names))
        return carries

    def describe(self, index: int) -> Description:
        """Of one hidden unit: the formula with the fewest exceptions, and of those the simplest."""
        on = self.on[:, index]
        leaning = ((on - on.mean()) @ self._input_on)[self._bits]
        closest = np.argsort(-np.abs(leaning), kind="stable")[:MOST_COMBINED]
        bits = self._bits[closest]
        votes = self._votes(bits, leaning[closest] >= 0)
        return _best(
            on, [*self._general, *self._combinations(np.sort(bits)), *self._counts, *votes]
        )

    def roles(self) -> tuple[str, ...]:
        """For tallies: what each hidden unit does on every single pattern, or else OBSCURE."""
        found = (
            _best(on, self.carries) if self.carries else self.describe(index)
            for index, on in enumerate(self.on.T)
        )
        return tuple(OBSCURE if best.exceptions else best.role for best in found)

    def symmetry(self, name: str = "swap") -> Symmetry:
        title, arrange = REARRANGEMENTS[name]
        rows = {inputs.tobytes(): row for row, inputs in enumerate(self.inputs)}
        partners = (rows.get(i.tobytes(), -1) for i in self.inputs[:, arrange(len(self.inputs.T))])
        pairs = np.array([p for p in enumerate(partners) if p[0] < p[1]], np.int64).reshape(-1, 2)
        pairs = pairs[np.any(self.inputs[pairs[:, 0]] != self.inputs[pairs[:, 1]], axis=1)]
        title = "a+b against b+a" if self.carries and name == "swap" else title
        return Symmetry(title, pairs, np.abs(self.hidden[pairs[:, 0]] - self.hidden[pairs[:, 1]]))

    def commutative(self) -> bool | None:
        """Whether a+b and b+a give the same hidden activations; None if this is no adder."""
        return self.symmetry().holds if self.carries and self.hidden.size else None

    @cached_property
    def _bits(self) -> Ints:
        """The inputs that are only ever on or off."""
        return np.flatnonzero(np.all(np.isin(self.inputs, (-1, 0, 1)), axis=0))

    @cached_property
    def _input_on(self) -> Bools:
        return np.asfortranarray(self.inputs > 0)  # Formulas read it by columns.

    @cached_property
    def _general(self) -> list[Formula]:
        constant = "always on", "always off"
        formulas = [Formula(np.ones(len(self.inputs), bool), constant, constant), *self.carries]
        for k in self._bits:
            formulas.append(_copy(self._input_on[:, k], self.input_names[k], "an input"))
        for name, target in zip(self.output_names, self.targets.T, strict=True):
            formulas.append(_copy(target > self.middle, f"the target of {name}", "a target"))
        return formulas

    @cached_property
    def _counts(self) -> list[Formula]:
        if not 2 < len(self._bits) == self.inputs.shape[1]:
            return []
        count, roles = self._input_on.sum(axis=1), ("a count of inputs",) * 2
        parity = "an odd number of inputs are on", "an even number of inputs are on"
        formulas = [Formula(count % 2 == 1, parity, ("XOR", "XNOR"))]
        for least in np.unique(count)[1:]:
            few = f"{least - 1} or fewer inputs are on" if least > 1 else "no input is on"
            texts = f"{least} or more inputs are on", few
            formulas.append(Formula(count >= least, texts, roles))
        return formulas

    def _votes(self, bits: Ints, wanted: Bools) -> Iterator[Formula]:
        """What a threshold unit with weights of one size does, on ever more of these inputs."""
        agrees, role = self._input_on[:, bits] == wanted, "a vote of inputs"
        names = [
            f"{'' if w else 'NOT '}{self.input_names[b]}" for b, w in zip(bits, wanted, strict=True)
        ]
        for size in range(3, len(bits) + 1):
            count, voters = agrees[:, :size].sum(axis=1), np.argsort(bits[:size])
            among = f"({', '.join(names[k] for k in voters)})"
            for least in range(1, size + 1):
                few = f"{least - 1} or fewer" if least > 1 else "none"
                texts = f"{least} or more of {among}", f"{few} of {among}"
                yield Formula(count >= least, texts, (role, role))

    def _combinations(self, bits: Ints) -> Iterator[Formula]:
        inputs, names = self._input_on, self.input_names
        for size in 2, 3:
            for units in combinations(bits, size):
                columns, named = inputs.T[list(units)], [names[unit] for unit in units]
                for wanted in product((True, False), repeat=size):
                    truth = np.all(columns == np.array(wanted)[:, None], axis=0)
                    yield _conjunction(truth, named, wanted)
                xor = " XOR ".join(named)
                yield Formula(
                    np.logical_xor.reduce(columns), (xor, f"NOT ({xor})"), ("XOR", "XNOR")
                )


def _number(bits: Bools) -> Ints:
    return np.asarray(bits @ 2 ** np.arange(bits.shape[1])[::-1])


def _copy(truth: Bools, name: str, kind: str) -> Formula:
    return Formula(truth, (f"a copy of {name}", f"NOT {name}"), (f"copy of {kind}", f"NOT {kind}"))


def _conjunction(truth: Bools, names: list[str], wanted: tuple[bool, ...]) -> Formula:
    both, either = " AND ".join(names), " OR ".join(names)
    if all(wanted):
        return Formula(truth, (both, f"NOT ({both})"), ("AND", "NAND"))
    if not any(wanted):
        return Formula(truth, (f"NOT ({either})", either), ("NOR", "OR"))
    signed = list(zip(names, wanted, strict=True))
    both = " AND ".join(name if on else f"(NOT {name})" for name, on in signed)
    either = " OR ".join(f"(NOT {name})" if on else name for name, on in signed)
    return Formula(truth, (both, either), ("AND NOT", "OR NOT"))


def _best(on: Bools, formulas: list[Formula]) -> Description:
    misses = np.array([np.count_nonzero(formula.truth != on) for formula in formulas])
    which, negated = divmod(int(np.column_stack([misses, len(on) - misses]).argmin()), 2)
    truth, texts, roles = formulas[which]
    exceptions = np.flatnonzero((truth != on) != bool(negated))
    is_plain = 2 * len(exceptions) <= min(on.sum(), (~on).sum())
    return Description(texts[negated], roles[negated], tuple(exceptions.tolist()), bool(is_plain))
