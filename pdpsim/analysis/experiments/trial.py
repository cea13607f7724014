"""One run of an experiment, trained without history, and what is measured at its end."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.hidden.roles import Responses
from pdpsim.engine import points
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.model.steps import finish
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation import changes
from pdpsim.simulation.scoring import scoring

_ENDINGS = {points.SOLVED: "solved", points.GAVE_UP: "gave up", points.DIVERGED: "diverged"}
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

    @property
    def solved(self) -> bool:
        return self.ending == "solved"


class Halted(Exception):
    """The experiment was stopped while this run was under way."""


def run_trial(condition: Condition, seed: int, number: int, halted: Callable[[], bool]) -> Trial:
    """`number` counts the condition's runs from 0."""
    run, first_phase = condition.started(seed), None
    ending = _train(run, halted)
    if condition.added and ending == "solved":
        first_phase = run.epoch
        run = changes.with_patterns(run, condition.with_added(run.patterns))
        ending = _train(run, halted)
    if ending == "diverged":
        held_out = 0.0 if len(run.patterns.test_rows) else None
        return Trial(seed, ending, run.epoch, math.inf, first_phase, 0.0, held_out)
    tss, scores = run.program.measured(run), finish(scoring(run))
    held_out = scores[TEST].share if TEST in scores else None
    trial = Trial(seed, ending, run.epoch, tss, first_phase, scores[TRAINING].share, held_out)
    if trial.solved and number < condition.examined_runs:
        responses = Responses.of(run)
        return trial._replace(roles=responses.roles(), commutative=responses.commutative())
    return trial


def _train(run: Run, halted: Callable[[], bool]) -> str:
    last, budget = (
        run.epochs_done + run.settings["nepochs"],
        _SLICES_PER_CALL * TimeSlice(run).budget,
    )
    while left := last - run.epochs_done:
        if halted():
            raise Halted
        if ending := _ENDINGS.get(run.train(left, budget=budget).point):
            return ending
    return "ran all epochs"
