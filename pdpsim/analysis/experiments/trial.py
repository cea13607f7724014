"""One run of an experiment, trained without history, and what is measured at its end."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pdpsim.analysis.curves import mean_error, per_cent_right
from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.stages import Stage, tested_epochs
from pdpsim.analysis.hidden.roles import Responses
from pdpsim.engine import points
from pdpsim.model.arrays import Floats
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.model.steps import finish
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation import changes
from pdpsim.simulation.scoring import Scores, scoring

SOLVED, UNFINISHED, DIVERGED = "solved", "ran all epochs", "diverged"
_ENDINGS = {points.SOLVED: SOLVED, points.GAVE_UP: "gave up", points.DIVERGED: DIVERGED}
MOST_AVERAGED = 1000
"""The curves are of the first runs. More would take memory and change nothing to be seen."""
_SLICES_PER_CALL = 10
"""Makes a call of the kernel last about 20 ms. No clock is read, so no result depends on speed."""


class Trial(NamedTuple):
    seed: int
    ending: str
    """solved, gave up, diverged or ran all epochs."""
    epochs: int
    tss: float
    """Of the last epoch; infinite after divergence."""
    first_phase: int | None = None
    """The epoch at which patterns were added, if it came to that."""
    right: float = 0.0
    """The share of the training patterns that are right at the end; none after divergence."""
    held_out: float | None = None
    """The same for the held-out patterns, if there are any."""
    roles: tuple[str, ...] = ()
    """Of each hidden unit, in a solved run that was examined."""
    commutative: bool | None = None
    course: Floats | None = None
    """For each test, what `measures_of` gave. Only a condition that follows sets has it."""
    examined: Any = None
    """What the condition's `examine` gave."""

    @property
    def solved(self) -> bool:
        return self.ending == SOLVED


class Halted(Exception):
    """The experiment was stopped while this run was under way."""


def run_trial(condition: Condition, seed: int, number: int, halted: Callable[[], bool]) -> Trial:
    """`number` counts the condition's runs from 0."""
    run, first_phase = condition.started(seed), None
    sets = condition.followed_sets if number < MOST_AVERAGED else ()
    run, ending, course = _through_stages(run, condition.schedule, sets, halted)
    if condition.added and ending == SOLVED:
        first_phase = run.epoch
        run = changes.with_patterns(run, condition.with_added(run.patterns))
        ending = _train(run, run.settings["nepochs"], halted)
    return _measured(condition, run, number, ending)._replace(
        first_phase=first_phase, course=course
    )


def continued(condition: Condition, run: Run, number: int, halted: Callable[[], bool]) -> Trial:
    """The same for a run that has been trained elsewhere, up to the end of some epoch."""
    is_solved = run.program.measured(run) < run.settings["ecrit"] and run.passes_its_test()
    left = condition.schedule[0].epochs - run.epochs_done
    return _measured(condition, run, number, SOLVED if is_solved else _train(run, left, halted))


def _measured(condition: Condition, run: Run, number: int, ending: str) -> Trial:
    seed = run.settings["seed"]
    if ending == DIVERGED:
        held_out = 0.0 if len(run.patterns.test_rows) else None
        return Trial(seed, ending, run.epoch, math.inf, held_out=held_out)
    tss, scores = run.program.measured(run), finish(scoring(run))
    held_out = scores[TEST].share if TEST in scores else None
    right = scores[TRAINING].share if scores else 0.0
    trial = Trial(seed, ending, run.epoch, tss, right=right, held_out=held_out)
    if condition.examine:
        trial = trial._replace(examined=condition.examine(run))
    if trial.solved and number < condition.examined_runs:
        responses = Responses.of(run)
        return trial._replace(roles=responses.roles(), commutative=responses.commutative())
    return trial


def measures_of(scores: Scores, sets: Sequence[str]) -> list[tuple[float, float]]:
    """Each set's per cent right and mean error."""
    return [(per_cent_right(scores[name]), mean_error(scores[name])) for name in sets]


def _through_stages(
    run: Run, stages: Sequence[Stage], sets: Sequence[str], halted: Callable[[], bool]
) -> tuple[Run, str, Floats | None]:
    """A stage that ends early keeps its last scores, so that every run has the same tests."""

    def tested() -> list[tuple[float, float]]:
        if ending == DIVERGED:
            return [(0.0, math.nan)] * len(sets)
        return measures_of(finish(scoring(run)), sets) if sets else []

    ending = UNFINISHED
    course = [tested()]
    for stage in stages:
        if ending != DIVERGED:
            ending = UNFINISHED
            if stage.sets != run.patterns.stage:
                run = changes.with_patterns(run, replace(run.patterns, stage=stage.sets))
        start = run.epochs_done
        for epoch in tested_epochs(stage.epochs) if sets else [stage.epochs]:
            if ending == UNFINISHED:
                ending = _train(run, start + epoch - run.epochs_done, halted)
                course.append(tested())
            else:
                course.append(course[-1])
    return run, ending, np.array(course) if sets else None


def _train(run: Run, epochs: int, halted: Callable[[], bool]) -> str:
    last, budget = run.epochs_done + epochs, _SLICES_PER_CALL * TimeSlice(run).budget
    while left := last - run.epochs_done:
        if halted():
            raise Halted
        if ending := _ENDINGS.get(run.train(left, budget=budget).point):
            return ending
    return UNFINISHED
