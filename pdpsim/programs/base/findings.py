"""What a diagnosis is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdpsim.model.activations import Activation
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.curve import Curve
from pdpsim.model.table import Table
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Results, Run

CLOSE = 0.1
"""An output this near its target is not worth a warning."""


class Finding(NamedTuple):
    kind: str
    """A word for programs, such as "plateau"."""
    headline: str
    detail: str
    advice: str = ""
    """Empty when nothing is wrong."""
    patterns: tuple[int, ...] = ()


class Diagnosis(NamedTuple):
    findings: list[Finding]

    @property
    def kinds(self) -> list[str]:
        return [finding.kind for finding in self.findings]

    def __str__(self) -> str:
        return "\n\n".join(
            "\n  ".join(filter(None, [f.headline, f.detail, f.advice])) for f in self.findings
        )

    def table(self) -> Table:
        rows = [[f.headline, f.detail, f.advice] for f in self.findings]
        return Table(["finding", "detail", "advice"], rows)


@dataclass(frozen=True, eq=False)
class Case:
    """A run under examination. Its arrays have a row for each training pattern."""

    run: Run
    curve: Curve
    results: Results

    @cached_property
    def inputs(self) -> Floats:
        return self.run.encoded.inputs[self.run.patterns.training_rows]

    @cached_property
    def errors(self) -> Floats:
        return np.nan_to_num(self.results.targets - self.results.outputs)

    @cached_property
    def function(self) -> Activation | None:
        """That of the outputs, if it is known and they all have the same."""
        run = self.run
        groups = (group for group in run.network.groups if group.is_output)
        first, *others = (run.program.activation_of(group, run.settings) for group in groups)
        return first if all(other is first for other in others) else None

    @property
    def is_linear(self) -> bool:
        return bool(self.function and self.function.is_linear)

    @property
    def middle(self) -> float:
        return self.run.middle_of(self.run.network.n_units - 1)

    @property
    def goal(self) -> float:
        return self.run.goal or 0.0

    @property
    def is_learned(self) -> bool:
        if self.goal:
            return self.results.tss < self.goal
        return bool(np.abs(self.errors).max() <= CLOSE * self.scale)

    @property
    def scale(self) -> float:
        """The size of the targets, if they are small numbers for a linear unit."""
        largest = np.nan_to_num(np.abs(self.results.targets)).max()
        return float(largest) if self.is_linear and 0 < largest < 1 else 1.0

    def output_name(self, output: int) -> str:
        return self.run.network.output_labels[output]

    def rows(self, positions: Ints | Iterable[int]) -> tuple[int, ...]:
        """The patterns' numbers in the whole set."""
        return tuple(self.run.patterns.training_rows[list(positions)].tolist())

    def names(self, positions: Ints | Iterable[int]) -> str:
        return listing([self.run.patterns.names[row] for row in self.rows(positions)], most=8)

    def worst(self, errors: Floats) -> Ints:
        """The fewest patterns that hold nine tenths of these errors, worst first."""
        order = np.argsort(-errors, kind="stable")
        return order[: np.searchsorted(np.cumsum(errors[order]), 0.9 * errors.sum()) + 1]
