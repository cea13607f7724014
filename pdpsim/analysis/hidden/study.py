"""A study of what the hidden units do over the patterns."""

from dataclasses import dataclass, replace

import numpy as np

from pdpsim.analysis.hidden.items import is_worth_comparing, usual_view
from pdpsim.analysis.hidden.roles import (
    REARRANGEMENTS,
    TOLERANCE,
    Description,
    Responses,
    Symmetry,
)
from pdpsim.analysis.hidden.similarity import Similarity, comparing
from pdpsim.analysis.labels import input_classes
from pdpsim.analysis.tables import activations_table
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.table import Table
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.document import Document

MOST_PATTERNS, MOST_ACTIVATIONS = 10_000, 4_000_000
"""Of a larger set, only the first patterns are studied."""
NO_RULES = "No short rules describe these units. What tells is which patterns they treat alike."


def studied_rows(run: Run) -> Ints:
    return np.arange(min(len(run.patterns), MOST_PATTERNS, MOST_ACTIVATIONS // run.network.n_units))


@dataclass(frozen=True, eq=False)
class HiddenUnits:
    run: Run
    results: Results
    responses: Responses
    descriptions: list[Description]
    symmetries: dict[str, Symmetry]
    similarity: Similarity | None = None
    """Takes the place of the descriptions, where those say nothing."""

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
        found = self.descriptions[index] if self.descriptions else self.responses.describe(index)
        text = found.sentence(self.run.patterns.names)
        low, high = self.activations[:, index].min(), self.activations[:, index].max()
        middle = self.run.middle_of(self.run.network.hidden[index])
        is_faint = high - low < 0.3 and abs((low + high) / 2 - middle) < 0.3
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
        lines = (
            [f"{label}: {self.sentence(k)}" for k, label in enumerate(self.labels)]
            if not self.similarity
            else [NO_RULES, str(self.similarity)]
        )
        return "\n".join(filter(None, [*lines, *self.verdicts(), self.caveat]))


def studying_hidden_units(run: Run, *, describe: bool = True) -> Steps[HiddenUnits]:
    """Without `describe`, no descriptions are looked for, which is most of the work."""
    if not run.network.n_hidden or not len(run.patterns):
        raise PdpError("this needs a network with hidden units, and some patterns")
    run = run.copy()
    results = yield from evaluating(run, studied_rows(run))
    responses, descriptions = Responses.of(run, results), []
    for index in range(run.network.n_hidden if describe else 0):
        descriptions.append(responses.describe(index))
        yield Tick()
    symmetries = {name: responses.symmetry(name) for name in REARRANGEMENTS}
    is_obscure = 2 * sum(not d.is_plain for d in descriptions) > len(descriptions)
    similarity = None
    if is_beyond_logic(run) or (is_obscure and is_worth_comparing(run) and not responses.carries):
        similarity = yield from comparing(Document(run), replace(usual_view(run), show="tree"))
    return HiddenUnits(run, results, responses, descriptions, symmetries, similarity)


def is_beyond_logic(run: Run) -> bool:
    """Whether formulas of the inputs must miss the point: the units hear of earlier patterns too,
    or the inputs are a choice among many classes."""
    network = run.network
    titles = input_classes(network, run.patterns) if is_worth_comparing(run) else []
    # An encoder has a pattern for each input, and then "in1 OR in3" is just what a unit does.
    has_classes = any(2 < len(network.parts[title]) < len(run.patterns) for title in titles)
    return has_classes or (run.has_memory and is_worth_comparing(run))
