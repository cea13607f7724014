"""Equations with numbers in them, and how they read as text."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.table import Row, Table
from pdpsim.model.values import readable

MOST_TERMS = 16


class Term(NamedTuple):
    label: str
    factors: tuple[float, ...]

    @property
    def value(self) -> float:
        return math.prod(self.factors)

    @property
    def product(self) -> str:
        """Its factors, written out; empty if there is only one."""
        shown = (f"({figures(f)})" if f < 0 else figures(f) for f in self.factors)
        return " × ".join(shown) if len(self.factors) > 1 else ""


class Equation(NamedTuple):
    name: str
    formula: str
    terms: Sequence[Term]
    value: float
    """What the engine produced. The terms add up to it, unless there is a `function`."""
    function: str = ""
    """What the sum of the terms goes through, such as "logistic"."""

    @property
    def total(self) -> float:
        return math.fsum(term.value for term in self.terms)

    def lines(self) -> Iterator[tuple[str, str, str, str]]:
        """A sum as on paper: operator, amount, factors and meaning. The last line is the answer."""
        for k, term in enumerate(self.terms):
            yield "+" if k else "", figures(term.value), term.product, term.label
        working = f"{self.function}({figures(self.total)})" if self.function else ""
        yield "→" if self.function else "=", figures(self.value), working, self.name


class Explanation(NamedTuple):
    title: str
    equations: Sequence[Equation]
    """The value that was asked for comes first, then those that it is made from."""
    notes: Sequence[str]

    def __str__(self) -> str:
        text = [self.title, *self.notes]
        for equation in self.equations:
            lines = list(equation.lines())
            wide, wider = (max(len(line[k]) for line in lines) for k in (1, 2))
            text += ["", f"{equation.name} = {equation.formula}"]
            text += [f"  {o:1} {a:>{wide}}   {f:{wider}}   {m}" for o, a, f, m in lines]
        return "\n".join(text)

    def table(self) -> Table:
        rows: list[Row] = []
        for equation in self.equations:
            rows += [[equation.name, t.label, t.product, t.value] for t in equation.terms]
            rows.append([equation.name, "result", equation.function, equation.value])
        return Table(["equation", "term", "factors", "value"], rows)


def figures(value: float) -> str:
    return readable(value, 5, tiny="≈0")


def term(label: str, *factors: float) -> Term:
    return Term(label, tuple(map(float, factors)))


def products(labels: Sequence[str], left: Floats, right: Floats) -> list[Term]:
    """A term for each label. Of very many, the smallest are gathered into one."""
    values = left * right
    order = np.argsort(-np.abs(values), kind="stable")
    shown, rest = np.split(order, [MOST_TERMS - 1 if len(order) > MOST_TERMS else MOST_TERMS])
    terms = [term(labels[k], left[k], right[k]) for k in np.sort(shown)]
    if len(rest):
        terms.append(term(f"the {len(rest):,} smaller terms", values[rest].sum()))
    return terms
