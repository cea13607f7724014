"""Which patterns the present weights get wrong, and which classes they take for which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.judging import Judge
from pdpsim.model.patterns import TEST
from pdpsim.model.steps import Steps, finish
from pdpsim.model.table import Row, Table
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.snapshot import Snapshot

TIE = "(tie)"
MOST_CLASSES = 200


def classes_of(run: Run) -> tuple[str, ...]:
    """Empty for a model whose targets are not classes."""
    return run.judge.classes if run.program.takes_targets and run.network.n_units else ()


def chosen_classes(judge: Judge, values: Floats) -> Ints:
    """Like `judge.class_of`, but a row with no single largest value gets `len(classes)`."""
    among = judge.support(values)
    is_clear = (among == np.fmax.reduce(among, axis=1)[:, None]).sum(axis=1) == 1
    return np.where(is_clear, judge.class_of(values), len(judge.classes))


@dataclass(frozen=True, eq=False)
class Answers:
    """What the network makes of one set of patterns."""

    run: Run
    set_name: str
    rows: Ints
    results: Results

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return classes_of(self.run)

    @cached_property
    def wanted(self) -> Ints:
        return chosen_classes(self.run.judge, self.results.targets)

    @cached_property
    def predicted(self) -> Ints:
        return chosen_classes(self.run.judge, self.results.outputs)

    @cached_property
    def mistakes(self) -> Ints:
        """Indices into `rows`, with the largest error first."""
        wrong = np.flatnonzero(~self.results.right)
        return wrong[np.argsort(-self.results.pss[wrong], kind="stable")]

    @cached_property
    def counts(self) -> Ints:
        """By target and predicted class. Ties have a last column, if there are any.

        A pattern whose target is no class is left out.
        """
        size = len(self.classes) + 1
        cells = np.bincount(self.wanted * size + self.predicted, minlength=size**2)
        counts = cells.reshape(size, size)[:-1]
        return counts if counts[:, -1].any() else counts[:, :-1]

    def class_name(self, index: int) -> str:
        return self.classes[index] if index < len(self.classes) else TIE

    def rows_in(self, wanted: int, predicted: int) -> Ints:
        """The patterns that one cell counts."""
        return self.rows.compress((self.wanted == wanted) & (self.predicted == predicted))


def answering(run: Run, set_name: str | None = None) -> Steps[Answers]:
    """By default, of the test set if there is one, and else of the training set."""
    if not (sets := run.patterns.sets):
        raise PdpError("there are no patterns yet")
    name = set_name if set_name in sets else TEST if TEST in sets else next(iter(sets))
    results = yield from evaluating(run, sets[name], every_unit=False)
    return Answers(run, name, sets[name], results)


def has_confusion(run: Run) -> bool:
    return 0 < len(classes_of(run)) <= MOST_CLASSES


def confusion_of(run: Run, set_name: str | None = None) -> Answers:
    if not has_confusion(run):
        raise PdpError(
            f"a confusion matrix needs targets that are classes, and at most {MOST_CLASSES} of them"
        )
    return finish(answering(run, set_name))


def counts_table(*sets: Answers) -> Table:
    """A row for each set and target class, and a column for each predicted class."""
    width = max(answers.counts.shape[1] for answers in sets)
    rows: list[Row] = [
        [answers.set_name, name, *[*counts, 0][:width]]
        for answers in sets
        for name, counts in zip(answers.classes, answers.counts.tolist(), strict=True)
    ]
    predicted = (f"predicted {sets[0].class_name(k)}" for k in range(width))
    return Table(["set", "target", *predicted], rows)


def confusion_table(snapshot: Snapshot) -> Table:
    names: list[str | None] = [*snapshot.patterns.sets] or [None]
    return counts_table(*(confusion_of(snapshot.run, name) for name in names))
