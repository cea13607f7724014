"""A sweep: the score against the amount of damage, over many random lesions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pdpsim.analysis.experiments.averages import COLUMNS, MEASURES, Average, averaged, rows_of
from pdpsim.analysis.experiments.spelling import rate
from pdpsim.analysis.experiments.summary import Estimate
from pdpsim.analysis.experiments.trial import measures_of
from pdpsim.formats.table import write_table
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import check_limit
from pdpsim.model.report import Plot, Report, Sheet
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Table
from pdpsim.model.values import full_name, to_integer
from pdpsim.programs.base import damage
from pdpsim.programs.base.run import Run
from pdpsim.simulation import Simulation
from pdpsim.simulation.changes import random_for
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.damage import to_deviation, to_share
from pdpsim.simulation.edits.groups import places_of
from pdpsim.simulation.scoring import scoring

KINDS = {
    "units": "share of the units silenced",
    "connections": "share of the connections cut",
    "noise": "standard deviation of the noise",
}
"""With what an amount of each is."""
USUAL_LESIONS, MAX_LESIONS, MAX_AMOUNTS = 50, 2000, 101
_STEPS = 10


class Sweep:
    """It works on a copy. Each lesion is what the `lesion` command does with one of the seeds."""

    def __init__(
        self,
        document: Document,
        kind: str,
        where: Sequence[str],
        amounts: Sequence[float] | None = None,
        lesions: int = USUAL_LESIONS,
        seed: int | None = None,
    ) -> None:
        run = self._run = document.need_network().copy()
        if not (run.program.takes_targets and len(run.patterns)):
            raise PdpError("a sweep needs patterns with targets to score, and there are none")
        self.kind, self.title = full_name(kind, KINDS, "a kind of damage"), document.title
        if len(where) != (1 if self.kind == "units" else 2):
            raise PdpError("units are those of one group; the others need a receiver and a sender")
        if self.kind == "units":
            self._units, self.where = run.network.units_named(where[0]), where[0]
        else:
            self._places = places_of(document, where[0], where[1])
            self.where = f"{where[1]} → {where[0]}"
        check = to_deviation if self.kind == "noise" else to_share
        self.amounts = sorted({*map(check, self._usual_amounts() if amounts is None else amounts)})
        if not self.amounts:
            raise PdpError("a sweep needs at least one amount")
        check_limit(len(self.amounts), MAX_AMOUNTS, "amounts")
        self.lesions = to_integer(lesions, "a number of lesions", 2, MAX_LESIONS)
        self.seed = to_integer(run.settings["seed"] if seed is None else seed, "a seed")
        self._courses: list[Floats] = []

    @property
    def total(self) -> int:
        return self.lesions

    @property
    def done(self) -> int:
        """How many of the seeds have been tried at every amount."""
        return len(self._courses)

    @property
    def curves(self) -> dict[str, Average]:
        """By set, of the lesions so far."""
        return averaged(self.amounts, list(self._run.patterns.sets), self._courses[:])

    def running(self) -> Steps[None]:
        sets = list(self._run.patterns.sets)
        for seed in range(self.seed + self.done, self.seed + self.lesions):
            course = []
            for size in self.amounts:
                course.append(measures_of((yield from scoring(self._damaged(size, seed))), sets))
                yield Tick()
            self._courses.append(np.array(course))

    def plot(self, measure: str = "right") -> Plot:
        """Of "right" or "error"."""
        curves, label = self.curves.items(), MEASURES[measure]
        lines = [average.line(measure, name, k) for k, (name, average) in enumerate(curves)]
        title = f"{label.capitalize()} after damage to {self.where}"
        plot = Plot(title, KINDS[self.kind], label, lines, whole_x=False)
        return replace(plot, top=100) if measure == "right" else plot

    def table(self) -> Table:
        return Table(["set", KINDS[self.kind], "lesions", *COLUMNS], rows_of(self.curves))

    def save(self, path: str | Path) -> None:
        write_table(path, *self.table())

    def report(self) -> Report:
        curves = self.curves
        bands = [(np.column_stack(average.right) / 100).tolist() for average in curves.values()]
        rows = [
            [f"{size:.3g}", *(rate(Estimate(*band[k])) for band in bands)]
            for k, size in enumerate(self.amounts)
        ]
        sheet = Sheet("Per cent right, with 95% intervals", ["amount", *curves], rows)
        lesions = f"{counted(self.done, 'random lesion')} of each size, from seed {self.seed}"
        title = f"{self.title or 'Damage'} at epoch {self._run.epoch:,}: {lesions}"
        caption = f"{title}. Bands are 95% intervals for the mean."
        return Report(title, [*map(self.plot, MEASURES), sheet], caption)

    def _damaged(self, size: float, seed: int) -> Run:
        run, random = self._run, random_for(self._run, seed)
        if self.kind == "units":
            return damage.silenced(run, self._units, size, random)
        harm = damage.cut if self.kind == "connections" else damage.disturbed
        return harm(run, self._places, size, random)

    def _usual_amounts(self) -> list[float]:
        """From none to all, one by one if there are few. Noise goes to twice a typical weight."""
        if self.kind == "noise":
            typical = np.sqrt(np.mean(self._run.weights[self._places] ** 2))
            most = float(f"{2 * typical:.1g}") or 1
            return [float(f"{most * k / _STEPS:.3g}") for k in range(_STEPS + 1)]
        steps = min(_STEPS, len(self._units if self.kind == "units" else self._places))
        return [k / steps for k in range(steps + 1)]


def sweep(
    simulation: Simulation,
    kind: str,
    *where: str,
    amounts: Sequence[float] | None = None,
    lesions: int = USUAL_LESIONS,
    seed: int | None = None,
) -> Sweep:
    """Score many random lesions of each size, and leave the model alone: `sweep(sim, "units",
    "hidden")`, or `sweep(sim, "connections", "output", "hidden")`, or the same with "noise"."""
    made = Sweep(simulation.document, kind, where, amounts, lesions, seed)
    finish(made.running())
    return made
