"""Where many runs of a network that settles come to rest."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.experiments.factors import MAX_CONDITIONS, Levels, level_lists, parameters_of
from pdpsim.analysis.experiments.spelling import amount, rate
from pdpsim.analysis.experiments.summary import Estimate, share
from pdpsim.analysis.experiments.wording import worded
from pdpsim.formats.table import write_table
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import check_limit
from pdpsim.model.parameters import Value, spelled
from pdpsim.model.report import Line, Part, Plot, Report, Sheet
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Row, Table
from pdpsim.model.values import listing, to_integer
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.programs.cs.annealing import ANNEALING, Schedule
from pdpsim.simulation import Simulation, changes
from pdpsim.simulation.document import Document

COOLING = "cooling"
"""A factor that stretches the annealing schedule, and the run with it, to so many cycles."""
MOST_RUNS = 100_000
MOST_STATES = 8
ON = 0.5


class End(NamedTuple):
    seed: int
    state: tuple[int, ...]
    """The units that are on."""
    measure: float


@dataclass(eq=False)
class Ends:
    """The runs under one condition."""

    label: str
    values: dict[str, Value]
    start: Run
    ends: list[End] = field(default_factory=list)

    @property
    def title(self) -> str:
        return worded(self.label, self.start.program)

    def states(self) -> dict[tuple[int, ...], list[float]]:
        """Each final state, the commonest first, with the measure of every run that ended in it."""
        found: dict[tuple[int, ...], list[float]] = {}
        for end in self.ends:
            found.setdefault(end.state, []).append(end.measure)
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    def reaching(self, states: Iterable[tuple[int, ...]]) -> Estimate:
        """The share of the runs that ended in one of these."""
        wanted = set(states)
        return share(sum(end.state in wanted for end in self.ends), len(self.ends))


class Tally:
    """Each run starts from rest with the model's present input, and has a seed of its own."""

    def __init__(
        self, document: Document, runs: int, levels: Levels | None = None, seed: int | None = None
    ) -> None:
        run, self.title = document.need_network(), document.title
        if not can_tally(run.program):
            raise PdpError(
                f"a tally is for networks that settle by chance, not {run.program.title}"
            )
        first = run.settings["seed"] if seed is None else to_integer(seed, "a first seed")
        self.seeds = range(first, first + to_integer(runs, "a number of runs", 1, MOST_RUNS))
        self.conditions = _conditions(run, levels or {})

    @property
    def total(self) -> int:
        return len(self.seeds) * len(self.conditions)

    @property
    def done(self) -> int:
        return sum(len(condition.ends) for condition in self.conditions)

    def running(self) -> Steps[None]:
        """The conditions take turns, so that a tally that is stopped still compares them."""
        slices = {condition: TimeSlice(condition.start) for condition in self.conditions}
        for seed, condition in itertools.product(self.seeds, self.conditions):
            run = condition.start.restarted(seed)
            yield from slices[condition].training(run, run.settings["ncycles"])
            state = tuple(np.flatnonzero(run.arrays.activation > ON).tolist())
            condition.ends.append(End(seed, state, run.program.measured(run)))
            yield Tick()

    def best_states(self, condition: Ends) -> tuple[float, list[tuple[int, ...]]]:
        """The highest measure of any state that a run ended in, and the states that have it.

        States are judged with their units fully on or off, so a run need not have quite settled.
        """
        met = dict.fromkeys(end.state for each in self.conditions for end in each.ends)
        worth = {state: condition.start.program.worth(condition.start, state) for state in met}
        top = max(worth.values(), default=math.nan)
        return top, [state for state in met if math.isclose(worth[state], top, abs_tol=1e-9)]

    def best(self, condition: Ends) -> Estimate:
        """The share of a condition's runs that ended in one of the best states."""
        return condition.reaching(self.best_states(condition)[1])

    def report(self) -> Report:
        measure = self.conditions[0].start.program.measure.name
        caption = f"Seeds {self.seeds[0]:,} to {self.seeds[-1]:,}."
        if self.done < self.total:
            caption += f" Stopped after {self.done:,} of {counted(self.total, 'run')}."
        best, rows = [], []
        for condition in self.conditions:
            top, states = self.best_states(condition)
            best.append(condition.reaching(states))
            mean = _mean([end.measure for end in condition.ends])
            rows.append(
                [condition.title, f"{len(condition.ends):,}", rate(best[-1]), amount(top), mean]
            )
        header = ["Condition", "Runs", "Ended in a best state", f"Its {measure}", f"Mean {measure}"]
        parts: list[Part] = [
            f"{caption} Each run starts from rest with the present input. A unit above {ON:g} "
            f"counts as on. A best state has the highest {measure} of all that these runs ended "
            "in; a better one may exist that none found. In brackets are 95% intervals.",
            Sheet("Where the runs ended", header, rows),
            *self._plots(best),
            *(_states_sheet(condition, measure) for condition in self.conditions),
        ]
        return Report(f"{self.title or 'This model'}: {counted(self.done, 'run')}", parts, caption)

    def _plots(self, best: Sequence[Estimate]) -> list[Plot]:
        """Against the first factor that takes several numbers, with a line for each of the rest."""
        table = [condition.values for condition in self.conditions]
        varied = [name for name in table[0] if len({values[name] for values in table}) > 1]
        name = next((n for n in varied if type(table[0][n]) in (int, float)), None)
        if name is None:
            return []
        points: dict[str, list[tuple[float, ...]]] = {}
        for values, found in zip(table, best, strict=True):
            label = _label(values, [other for other in varied if other != name])
            points.setdefault(label, []).append((float(values[name]), *(100 * x for x in found)))
        lines = []
        program = self.conditions[0].start.program
        for colour, (label, rows) in enumerate(points.items()):
            x, y, low, high = np.array(sorted(rows)).T
            lines.append(Line(worded(label, program), x, y, colour, band=(low, high)))
        x_label = "cooling time (cycles)" if name == COOLING else program.parameters[name].phrase
        is_whole = isinstance(table[0][name], int)
        return [
            Plot(
                "Runs that ended in a best state",
                x_label,
                "% of runs",
                lines,
                top=100,
                whole_x=is_whole,
            )
        ]

    def save(self, file: str | Path) -> None:
        write_table(file, *self.table())

    def table(self) -> Table:
        """A row for each run."""
        first = self.conditions[0]
        labels = first.start.network.labels
        rows: Iterable[Row] = (
            [
                c.label,
                *map(spelled, c.values.values()),
                e.seed,
                e.measure,
                " ".join(labels[u] for u in e.state),
            ]
            for c in self.conditions
            for e in c.ends
        )
        header = ["condition", *first.values, "seed", first.start.program.measure.name, "units on"]
        return Table(header, rows)


def can_tally(program: Program) -> bool:
    return ANNEALING.name in program.parameters


def tally(
    simulation: Simulation, runs: int, *, seed: int | None = None, **levels: Value | Sequence[Value]
) -> Tally:
    """Let a network settle many times: `tally(sim, 500, cooling=[20, 200])`. It is left alone."""
    made = Tally(simulation.document, runs, levels, seed)
    finish(made.running())
    return made


def _conditions(run: Run, levels: Levels) -> list[Ends]:
    parameters, table = parameters_of(run.program), dict[str, list[Value]]()
    for name, values in level_lists(levels, [*parameters, COOLING]).items():
        parse = parameters[name].parse if name != COOLING else _cooling_time
        table[name] = list(dict.fromkeys(map(parse, values)))
    check_limit(math.prod(map(len, table.values())), MAX_CONDITIONS, "conditions")
    conditions, varied = [], [name for name, values in table.items() if len(values) > 1]
    for combination in itertools.product(*table.values()):
        chosen, settings = dict(zip(table, combination, strict=True)), run.settings
        for name, value in chosen.items():
            settings = settings if name == COOLING else parameters[name].write(settings, value)
        if cooling := int(chosen.get(COOLING, 0)):
            if not run.program.has_temperature(settings):
                raise PdpError("schema units have no temperature to cool: add response=boltzmann")
            schedule = Schedule.parse(settings[ANNEALING.name])
            length = cooling + max(0, settings["ncycles"] - int(schedule.cycles[-1]))
            settings = {
                **settings,
                ANNEALING.name: schedule.stretched(cooling),
                "ncycles": chosen.get("ncycles", length),
            }
        conditions.append(
            Ends(_label(chosen, varied), chosen, changes.with_settings(run, settings))
        )
    return conditions


def _cooling_time(value: Value) -> Value:
    return to_integer(value, "a cooling time in cycles", 1, 10**9)


def _label(values: dict[str, Value], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {spelled(values[name])}" for name in names) or "this model"


def _mean(values: Sequence[float]) -> str:
    return f"{np.mean(values):.2f}" if values else ""


def _states_sheet(condition: Ends, measure: str) -> Sheet:
    states, labels = list(condition.states().items()), condition.start.network.labels
    named = [
        (listing([labels[u] for u in state], most=16) or "none", found)
        for state, found in states[:MOST_STATES]
    ]
    if rest := states[MOST_STATES:]:
        named.append((counted(len(rest), "other state"), [x for _, found in rest for x in found]))
    rows = [
        [rate(share(len(found), len(condition.ends))), _mean(found), name] for name, found in named
    ]
    return Sheet(
        f"Final states: {condition.title}",
        ["Runs", measure.capitalize(), "Units that are on"],
        rows,
    )
