"""A study of the hidden units, and of the table that CHIR keeps for them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.roles import (
    REARRANGEMENTS,
    TOLERANCE,
    Description,
    Responses,
    Symmetry,
)
from pdpsim.analysis.tables import Table, activations_table
from pdpsim.analysis.units import evaluating
from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.simulation.representations import need_table, stage_of
from pdpsim.simulation.run import Results, Run
from pdpsim.simulation.training import Steps, Tick

MOST_PATTERNS, MOST_ACTIVATIONS = 10_000, 4_000_000
"""Of a larger set, only the first patterns are studied."""


def _first_rows(run: Run) -> Ints:
    return np.arange(min(len(run.patterns), MOST_PATTERNS, MOST_ACTIVATIONS // run.network.n_units))


@dataclass(frozen=True, eq=False)
class HiddenUnits:
    run: Run
    results: Results
    responses: Responses
    descriptions: list[Description]
    symmetries: dict[str, Symmetry]

    @property
    def labels(self) -> list[str]:
        return list(self.run.network.hidden_labels)

    @property
    def activations(self) -> Floats:
        return self.responses.hidden

    @property
    def caveat(self) -> str:
        count, total = len(self.activations), len(self.run.patterns)
        return f"From the first {count:,} of the {total:,} patterns." if count < total else ""

    def sentence(self, index: int) -> str:
        """What one hidden unit does, with a warning if on and off are hardly different."""
        text = self.descriptions[index].sentence(self.run.patterns.names)
        low, high = self.activations[:, index].min(), self.activations[:, index].max()
        is_faint = high - low < 0.3 and abs((low + high) / 2 - self.responses.middle) < 0.3
        return f"{text} (faintly: it stays within {low:.2f} to {high:.2f})" if is_faint else text

    def verdict(self, name: str) -> str:
        """Whether a symmetry holds, and where it fails most."""
        symmetry, names = self.symmetries[name], self.run.patterns.names
        title = f"Symmetry, {symmetry.title}:"
        if not len(symmetry.pairs):
            return f"{title} no two patterns are related in that way."
        differences = symmetry.differences
        pairs = counted(len(differences), "pair")
        if symmetry.holds:
            return (
                f"{title} holds. In {pairs}, no unit differs by more than {differences.max():.2f}."
            )
        pair, unit = np.unravel_index(differences.argmax(), differences.shape)
        broken, rows = np.sum(differences.max(axis=1) >= TOLERANCE), symmetry.pairs[pair]
        values = (f"{self.activations[row, unit]:.2f} for {names[row]}" for row in rows)
        worst = f"{self.labels[unit]} is {' but '.join(values)}"
        return f"{title} fails in {broken:,} of {pairs}. At worst, {worst}."

    def verdicts(self) -> list[str]:
        """Of the symmetries that the targets have. With two inputs, swap and mirror are one."""
        targets, found = self.results.targets, dict[bytes, str]()
        for name, symmetry in self.symmetries.items():
            one, other = targets[symmetry.pairs.T]
            is_sum = name == "swap" and self.responses.carries
            if len(one) and (is_sum or np.array_equal(one, other, equal_nan=True)):
                found.setdefault(symmetry.pairs.tobytes(), name)
        return [self.verdict(name) for name in found.values()]

    def table(self) -> Table:
        return activations_table(self.run, self.activations)

    def __str__(self) -> str:
        lines = [f"{label}: {self.sentence(k)}" for k, label in enumerate(self.labels)]
        return "\n".join(filter(None, [*lines, *self.verdicts(), self.caveat]))


def studying_hidden_units(run: Run) -> Steps[HiddenUnits]:
    if not run.network.n_hidden or not len(run.patterns):
        raise PdpError("this needs a network with hidden units, and some patterns")
    run = run.copy()
    results = yield from evaluating(run, _first_rows(run))
    responses, descriptions = Responses.of(run, results), []
    for index in range(run.network.n_hidden):
        descriptions.append(responses.describe(index))
        yield Tick()
    symmetries = {name: responses.symmetry(name) for name in REARRANGEMENTS}
    return HiddenUnits(run, results, responses, descriptions, symmetries)


STAGE_MEANINGS = {
    "SETINREP": "copy the network's hidden states into the table",
    "LEARN23": "teach the outputs to answer from the table",
    "INREP": "flip entries of the rows that still give a wrong output",
    "LEARN12": "teach the hidden units to produce the table",
}


class TableState(NamedTuple):
    """CHIR's table beside what the network really does."""

    run: Run
    actual: Floats
    """The network's own hidden states."""
    row_works: Bools
    """Whether the outputs are right when they are fed each row of the table."""
    network_works: Bools

    @property
    def entries(self) -> Array:
        return np.asarray(self.run.own.table[: len(self.actual)])

    @property
    def flipped(self) -> Bools:
        return np.asarray(self.run.own.flipped[: len(self.actual)])

    @property
    def disagrees(self) -> Bools:
        return np.not_equal(self.entries, self.actual)

    @property
    def stage(self) -> str:
        """What training does next."""
        name, cycle = stage_of(self.run), self.run.own.tally["cycleno"][0] + 1
        is_idle = self.run.settings["keeptable"] and name.endswith("INREP")
        meaning = "nothing, since your table is kept" if is_idle else STAGE_MEANINGS[name]
        return f"Cycle {cycle}, next is {name}: {meaning}."

    def __str__(self) -> str:
        header, _ = activations_table(self.run, self.entries)
        lines = [[*header, ""]]
        marks = np.char.add(np.where(self.flipped, "*", ""), np.where(self.disagrees, "!", ""))
        for row, name in enumerate(self.run.patterns.names[: min(len(marks), 256)]):
            cells = [f"{e:+d}{m}" for e, m in zip(self.entries[row], marks[row], strict=True)]
            lines.append([name, *cells, "" if self.row_works[row] else "gives a wrong output"])
        widths = [max(4, *map(len, column)) for column in zip(*lines, strict=True)]
        text = [" ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        if (more := len(self.run.patterns) - len(lines) + 1) > 0:
            text.append(f"and {more:,} more, which `save table inrep` includes")
        return "\n".join([self.stage, *text, "* flipped by INREP   ! the network disagrees"])


def comparing_table(run: Run) -> Steps[TableState]:
    run = need_table(run).copy()
    network, edges, top = run.network, run.plan.edges, run.plan.top
    results = yield from evaluating(run, _first_rows(run))
    last = range(edges[top - 1], edges[top])
    entries = run.own.table[: len(results.pss), last.start - network.n_inputs :]
    weights = network.matrix(run.weights, network.outputs, last)
    fields = entries @ weights.T + run.weights[network.output_biases]
    works = np.all((fields >= 0) == (results.targets > 0), axis=1)
    return TableState(run, Responses.of(run, results).hidden, works, results.pss == 0)
