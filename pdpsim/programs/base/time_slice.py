"""How much work to ask of a kernel in one call, so that Stop and edits never wait long."""

import time

import numpy as np

from pdpsim.engine.points import DIVERGED
from pdpsim.model.arrays import Ints
from pdpsim.model.steps import Steps, Tick
from pdpsim.programs.base.evaluation import STRETCH
from pdpsim.programs.base.run import Results, Run

SECONDS_PER_CALL = 0.015
CALL_SECONDS_PER_WEIGHT = 3e-8
FIRST_GUESSES_PER_TEST = 24
"""A first guess at a budget is cautious, and a test is quicker than training."""


class TimeSlice:
    """`budget` is a number of patterns. It starts as a guess, and follows the calls' real times."""

    def __init__(self, run: Run) -> None:
        self.budget = max(1, 2_000_000 // run.work_per_pattern)
        # Each call copies and checks the weights, which must not outweigh the training.
        self._seconds = max(SECONDS_PER_CALL, CALL_SECONDS_PER_WEIGHT * run.network.size)
        self._started = time.perf_counter()

    def start(self) -> None:
        self._started = time.perf_counter()

    def stop(self, presented: int) -> float:
        seconds = time.perf_counter() - self._started
        if presented >= self.budget:
            self.budget = max(1, int(self.budget * min(4, self._seconds / max(seconds, 1e-9))))
        return seconds

    def training(self, run: Run, last_epoch: int) -> Steps[None]:
        """Train up to the end of this epoch, past any goal. Only divergence ends it sooner."""
        while run.epochs_done < last_epoch:
            before = run.presented
            self.start()
            if run.train(last_epoch - run.epochs_done, budget=self.budget).point == DIVERGED:
                return
            self.stop(run.presented - before)
            if run.epochs_done < last_epoch:
                yield Tick()


def evaluating(run: Run, rows: Ints, *, every_unit: bool = True) -> Steps[Results]:
    """`run.evaluate` in bounded steps. To save memory, it can keep the outputs alone."""
    size, parts = TimeSlice(run).budget * FIRST_GUESSES_PER_TEST, []
    size = size // STRETCH * STRETCH or size  # So that no stretch is gone through twice.
    if len(rows) <= size:
        return run.evaluate(rows)
    run = run.scratch()  # Its activations and its chance stay as they are between the steps.
    for start in range(0, len(rows), size):
        part = run.evaluate(rows[start : start + size])
        if not every_unit:
            outputs = part.outputs.copy()
            part = part._replace(activations=outputs, outputs=outputs)
        parts.append(part)
        if start + size < len(rows):
            yield Tick()
    return Results(*map(np.concatenate, zip(*parts, strict=True)))
