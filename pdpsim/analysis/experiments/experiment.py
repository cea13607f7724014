"""Runs every condition on the same seeds, on all cores."""

import math
import os
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Self

from pdpsim.analysis.experiments.averages import Average, averaged
from pdpsim.analysis.experiments.batches import BATCH, can_be_packed, run_batch
from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.factors import Levels, conditions_of
from pdpsim.analysis.experiments.stages import tested_epochs
from pdpsim.analysis.experiments.summary import Summary
from pdpsim.analysis.experiments.trial import Halted, Trial
from pdpsim.model.errors import PdpError
from pdpsim.model.limits import check_limit
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.values import Key, choose, to_integer
from pdpsim.simulation import Simulation

MAX_RUNS = 200_000
MAX_JOBS = 256
MAX_SEED = 2**53
_SECONDS_PER_STEP = 0.02


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(MAX_JOBS, len(allowed(0)) if allowed else os.cpu_count() or 1)


class Experiment:
    """A run depends on its condition and its seed alone, so the number of cores changes nothing.

    Results come in by unbroken stretches of seeds. Otherwise quick runs would be counted before
    slow ones, and an experiment that was stopped would look too successful.
    """

    def __init__(self, conditions: Sequence[Condition], runs: int, seed: int = 1) -> None:
        runs = to_integer(runs, "a number of runs", 1, MAX_RUNS)
        self.conditions = tuple(conditions)
        self.first_seed = to_integer(seed, "a first seed", 0, MAX_SEED - runs)
        self.planned = [min(runs, condition.most_runs or runs) for condition in conditions]
        check_limit(self.total, MAX_RUNS, "runs")
        self._trials: list[list[Trial]] = [[] for _ in conditions]
        self._early: dict[tuple[int, int], Trial] = {}
        self._summaries = [Summary(()) for _ in conditions]
        self._lock, self._stop = threading.Lock(), threading.Event()
        # One for each thread. A `join` that Ctrl-C cuts short takes its thread to have ended.
        self._ends: list[threading.Event] = []
        self._fault: Exception | None = None

    @property
    def total(self) -> int:
        return sum(self.planned)

    @property
    def done(self) -> int:
        return sum(map(len, self._trials))

    @property
    def is_running(self) -> bool:
        return not all(ended.is_set() for ended in self._ends)

    @property
    def summaries(self) -> list[Summary]:
        """One for each condition, of the runs so far."""
        with self._lock:
            self._summaries = [
                old if old.runs == len(trials) else Summary(tuple(trials))
                for old, trials in zip(self._summaries, self._trials, strict=True)
            ]
            return self._summaries

    def __getitem__(self, condition: Key) -> Summary:
        """The results of a condition, by its label or its index."""
        return self.summaries[self._index(condition)]

    def curves(self, condition: Key = 0) -> dict[str, Average]:
        """Each set's scores by epoch, averaged over the runs. Empty for a model of one set."""
        chosen, epochs = self.conditions[self._index(condition)], [0]
        for stage in chosen.schedule:
            epochs += [epochs[-1] + epoch for epoch in tested_epochs(stage.epochs)]
        courses = [trial.course for trial in self[condition].trials if trial.course is not None]
        return averaged(epochs, chosen.followed_sets, courses)

    def _index(self, condition: Key) -> int:
        if isinstance(condition, str):
            return choose(condition, [c.label for c in self.conditions], "a condition")
        return condition

    def run(self, jobs: int | None = None) -> Self:
        finish(self.running(jobs))
        return self

    def running(self, jobs: int | None = None) -> Steps[None]:
        try:
            self.start(jobs)
            while self.wait(_SECONDS_PER_STEP):
                yield Tick()
        finally:
            self.stop()
            self.wait()  # So that no run comes in afterwards.

    def start(self, jobs: int | None = None) -> None:
        """Begin in the background, or go on after a stop."""
        jobs = usable_cores() if jobs is None else to_integer(jobs, "a number of jobs", 1, MAX_JOBS)
        self.stop()
        self.wait()
        self._stop.clear()
        self._early.clear()
        self._ends.clear()
        queue = self._waiting(jobs)
        for _ in range(min(jobs, self.total)):
            ended = threading.Event()
            threading.Thread(target=self._work, args=[queue, ended], name="experiment").start()
            self._ends.append(ended)

    def stop(self) -> None:
        """Ask the runs under way to end, which takes them a moment."""
        self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, or for this long. Gives whether the experiment is still running."""
        deadline = time.monotonic() + (seconds or 0)
        for ended in self._ends:
            ended.wait(None if seconds is None else max(0, deadline - time.monotonic()))
        is_running = self.is_running
        if self._fault and not is_running:
            fault, self._fault = self._fault, None
            raise fault
        return is_running

    def _waiting(self, jobs: int) -> Iterator[tuple[int, range]]:
        """Each batch's condition and runs, in an order that fills all conditions evenly."""
        batches = []
        for index, condition in enumerate(self.conditions):
            left = range(len(self._trials[index]), self.planned[index])
            is_packed = left and can_be_packed(condition, len(left))
            size = min(BATCH, math.ceil(len(left) / jobs)) if is_packed else 1
            batches += [(index, left[k : k + size]) for k in range(0, len(left), size)]
        yield from sorted(batches, key=lambda batch: batch[1].start / self.planned[batch[0]])

    def _halted(self) -> bool:
        return self._stop.is_set() or not threading.main_thread().is_alive()

    def _work(self, queue: Iterator[tuple[int, range]], ended: threading.Event) -> None:
        try:
            while True:
                with self._lock:
                    index, numbers = next(queue)
                condition = self.conditions[index]
                for number, trial in run_batch(condition, self.first_seed, numbers, self._halted):
                    self._take_in(index, number, trial)
        except (StopIteration, Halted):
            pass
        except Exception as fault:  # It is raised again in whoever waits.
            self._fault = fault
            self.stop()
        finally:
            ended.set()

    def _take_in(self, index: int, number: int, trial: Trial) -> None:
        with self._lock:
            self._early[index, number], trials = trial, self._trials[index]
            while (index, len(trials)) in self._early:
                trials.append(self._early.pop((index, len(trials))))


def planned(
    simulation: Simulation, runs: int, vary: Levels | None = None, seed: int | None = None
) -> Experiment:
    """An experiment on the model as it stands. The seeds start at the model's own, or at `seed`."""
    if simulation.program.competes:
        raise PdpError(
            "these runs have no goal to reach: to count where they end, use partitions 100"
        )
    first = simulation.run.settings["seed"] if seed is None else seed
    return Experiment(conditions_of(simulation, vary), runs, first)


def ensemble(
    simulation: Simulation,
    runs: int,
    vary: Levels | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
) -> Experiment:
    """Train many seeds of a model: `ensemble(sim, 1000, {"biases": ["clamped", "free"]})`."""
    return planned(simulation, runs, vary, seed).run(jobs)
