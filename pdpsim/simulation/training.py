"""Training, testing and rewinding.

Whatever may take long is a generator that does a few milliseconds of work between yields, so that
a caller can show progress, slip in an edit, or stop.
"""

import time
from collections.abc import Generator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.learning import passes
from pdpsim.learning.rule import Encoded
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import DivergedError, PdpError, counted
from pdpsim.model.patterns import PatternSet, number_table
from pdpsim.model.values import Key, choose, listing, to_integer
from pdpsim.simulation import changes
from pdpsim.simulation.base import Base
from pdpsim.simulation.run import UNBOUNDED, Results, Run, Test

T = TypeVar("T")

SECONDS_PER_CALL = 0.015
CALL_SECONDS_PER_WEIGHT = 3e-8
SECONDS_PER_MARK = 0.05
MARK_SECONDS_PER_WEIGHT = 2e-6
"""A large network is marked less often, so that copying it takes only a hundredth of the time."""
_PAUSES = {
    "update": passes.CYCLE,
    "cycle": passes.CYCLE,
    "ncycles": passes.NCYCLES,
    "pattern": passes.PATTERN,
    "epoch": passes.EPOCH,
    "nepochs": passes.BUDGET,
}


class Tick(NamedTuple):
    """What a long job says between two pieces of work."""

    trained: int = 0
    """How many patterns that piece trained on."""
    wait: bool = False
    """Whether `single` asks for a pause here."""


Steps = Generator[Tick, None, T]


class Ending(Enum):
    SOLVED = "solved"
    GAVE_UP = "gave up"
    RAN_ALL_EPOCHS = "ran all epochs"
    INTERRUPTED = "interrupted"


class Outcome(NamedTuple):
    ending: Ending
    epoch: int
    tss: float
    message: str

    @property
    def solved(self) -> bool:
        return self.ending is Ending.SOLVED


def finish(steps: Steps[T]) -> T:
    """Run a long job to its end."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Meter:
    """Sizes calls of a kernel so that each takes about SECONDS_PER_CALL."""

    def __init__(self, run: Run) -> None:
        cycles = 1 if run.rule.resume_phase(run) is None else 100
        self.budget = max(1, 2_000_000 // ((run.network.size + 100) * cycles))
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


class Training(Base):
    pace: int = UNBOUNDED
    """The most patterns that training presents between two yields."""
    _unmarked_seconds = 0.0

    def train(self, epochs: int | None = None, *, shuffle: bool | None = None) -> Outcome:
        """Train for `epochs` (by default `nepochs`), or until the run is solved."""
        return finish(self.training(epochs, shuffle=shuffle))

    def step(self, size: str = "pattern") -> Outcome:
        """Train for one pattern, epoch or (in CHIR) stage."""
        return finish(self.stepping(size))

    def test_all(self) -> float:
        """Present every training pattern without learning. Gives the tss."""
        return finish(self.testing_all())

    def test(self, pattern: Key) -> Floats:
        """Present one pattern without learning. Gives the outputs."""
        return finish(self.testing(pattern))

    def view(self, pattern: Key) -> Floats:
        """Like `test`, but a network with memory takes the pattern after those before it."""
        return finish(self.viewing(pattern))

    def probe(self, inputs: ArrayLike, targets: ArrayLike | None = None) -> Floats:
        """Present any inputs without learning. Gives the outputs."""
        return finish(self.probing(inputs, targets))

    def evaluate(self) -> Results:
        """Every pattern's activations, outputs and error. Nothing changes."""
        return self.need_network().evaluate()

    def rewind(self, epoch: int) -> None:
        """Go back, or forward again, to the end of an epoch of this run."""
        finish(self.rewinding(epoch))

    def reset(self, seed: int | None = None) -> None:
        """Start again from the same seed, or from this one."""
        run = self.need_network().restarted(
            None if seed is None else int(self.parameter("seed").parse(seed))
        )
        self._begin_again("reset" if seed is None else "new start", run)
        self.update_screen()

    def new_start(self) -> None:
        """Start again from the next seed."""
        self.reset(self.run.settings["seed"] + 1)

    def training(self, epochs: int | None = None, *, shuffle: bool | None = None) -> Steps[Outcome]:
        epochs = self.run.settings["nepochs"] if epochs is None else to_integer(epochs, "epochs")
        self._begin_training("training", shuffle)
        outcome = yield from self._advancing(self.run.epochs_done + epochs)
        if self.run.settings["stepsize"] == "nepochs":
            self.update_screen()
        return outcome

    def stepping(self, size: str) -> Steps[Outcome]:
        steps = self.rule.steps
        size = steps[choose(size, steps, f"a step of {self.rule.title}")]
        self._begin_training(f"step {size}", None)
        return (
            yield from self._advancing(
                self.run.epochs_done + 1 if size == "epoch" else UNBOUNDED,
                patterns=1 if size == "pattern" else UNBOUNDED,
                stop_at=passes.STAGE if size == "stage" else passes.SOLVED,
                paced=False,
            )
        )

    def _begin_training(self, label: str, shuffle: bool | None) -> None:
        run, on_timeline = self.need_patterns().copy(), self.document.on_timeline
        if run.has_memory and (run.settings["shuffle"] if shuffle is None else shuffle):
            self.remarks.append(
                "This network remembers the patterns before, so shuffling breaks up its sequences."
            )
        if shuffle is not None and shuffle != run.settings["shuffle"]:
            run.settings, on_timeline = {**run.settings, "shuffle": bool(shuffle)}, False
        timeline = self.document.timeline.until(run.epochs_done)
        self._commit(label, run, timeline=timeline, on_timeline=on_timeline)

    def _advancing(
        self,
        last_epoch: int,
        *,
        patterns: int = UNBOUNDED,
        stop_at: int = passes.SOLVED,
        paced: bool = True,
    ) -> Steps[Outcome]:
        era, meter, point = self._era, Meter(self.run), passes.BUDGET
        last_pattern = self.run.presented + patterns
        try:
            # An edit between two yields replaces self.run, so it is looked up afresh each time.
            while self.run.epochs_done < last_epoch and era == self._era:
                run, before = self.need_patterns(), self.run.presented
                pause = self._pause(run)
                left = last_pattern - before
                if left <= 0 and not run.awaits_end_of_pass:
                    break
                budget = max(1, min(meter.budget, left, self.pace if paced else UNBOUNDED))
                point, ended = self._advance(
                    last_epoch, budget, min(pause, stop_at, passes.BUDGET), meter
                )
                updated = ended if pause == passes.EPOCH else point == pause < passes.EPOCH
                if updated:
                    self._note_update()
                if point >= passes.SOLVED or point == stop_at:
                    break
                if self.run.epochs_done < last_epoch and (left > 1 or point < passes.PATTERN):
                    wait = updated and run.settings["single"] and paced
                    yield Tick(run.presented - before if paced else 0, wait)
        finally:
            self.screen_is_clear = False
            self._flush_log()
        return self._outcome(point, era)

    def _advance(self, last_epoch: int, budget: int, pause: int, meter: Meter) -> tuple[int, bool]:
        """One call of the kernel. Gives the point that it reached, and whether an epoch ended."""
        run, before = self.run, self.run.presented
        timeline = self.document.timeline.until(run.epochs_done)
        changed = not self.document.on_timeline
        interval = max(SECONDS_PER_MARK, MARK_SECONDS_PER_WEIGHT * run.network.size)
        if changed or self._unmarked_seconds > interval:
            timeline = timeline.marked(run, self._history_bytes // 4, follows_change=changed)
            self._unmarked_seconds = 0.0
        stop = min(last_epoch, timeline.next_sample())
        meter.start()
        point, curve = run.train(stop - run.epochs_done, budget=budget, pause=pause)
        self._unmarked_seconds += meter.stop(run.presented - before)
        if len(curve):
            timeline = replace(timeline, curve=timeline.curve.extended(curve))
            if not run.mid_epoch and (run.epochs_done == stop or point >= passes.SOLVED):
                timeline = timeline.sampled(run)
        self.document = replace(self.document, timeline=timeline, on_timeline=True, unsaved=True)
        return point, bool(len(curve))

    def _pause(self, run: Run) -> int:
        """The kernel stops for an update only when a log or a watcher is there to see it."""
        watched = self._is_logging or run.settings["single"]
        finest = passes.CYCLE if run.rule.phases > 1 else passes.PATTERN
        return max(finest, _PAUSES[run.settings["stepsize"]]) if watched else passes.BUDGET

    def _outcome(self, point: int, era: int) -> Outcome:
        run, epoch = self.run, self.epoch
        if point == passes.DIVERGED:
            raise DivergedError(
                f"training stopped in epoch {epoch:,} because the weights were growing without "
                "limit. Lower the learning rate or scale the inputs down, then reset. "
                "The diagnosis says how far"
            )
        if era != self._era:
            ending, message = Ending.INTERRUPTED, "Training stopped."
        elif point == passes.SOLVED:
            ending, message = Ending.SOLVED, f"Solved at epoch {epoch:,}: {run.rule.verdict(run)}."
        elif point == passes.GAVE_UP:
            ending = Ending.GAVE_UP
            message = f"Not solved: the limit on cycles was reached at epoch {epoch:,}."
        else:
            ending = Ending.RAN_ALL_EPOCHS
            message = f"Epoch {epoch:,}: tss {self.tss:.4f}. Train again to go on."
            if run.goal and self.tss < run.goal <= (tested := run.noise_free_tss()):
                message = (
                    f"Epoch {epoch:,}: tss {self.tss:.4f}, but a test of the weights without "
                    f"noise gives {tested:.4f}. Train again to go on."
                )
        return Outcome(ending, epoch, self.tss, message)

    def testing_all(self) -> Steps[float]:
        test = self._begin_test(self.need_patterns().patterns.training_rows)
        yield from self._testing(test, min(self._pause(self.run), passes.PATTERN))
        return self.tss

    def testing(self, pattern: Key) -> Steps[Floats]:
        row = self.need_network().patterns.row(pattern)
        return (yield from self._testing_one(self._begin_test(np.array([row])), row))

    def viewing(self, pattern: Key) -> Steps[Floats]:
        if not self.need_network().has_memory:
            return (yield from self.testing(pattern))
        # What the network remembers stays as it is, so that training goes on undisturbed.
        run = replace(self.run.copy(), tested_from=None, edited=True)
        run.core.stats["patno"] = run.patterns.row(pattern)
        self.document = replace(self.document, run=run)
        return run.refreshed().core.activation[run.network.outputs.start :]

    def probing(self, inputs: ArrayLike, targets: ArrayLike | None = None) -> Steps[Floats]:
        """Without targets, those of a pattern with the same inputs are used, if there is one."""
        run = self.need_network()
        given = np.zeros(run.network.n_outputs) if targets is None else targets
        probe = PatternSet.of(
            number_table(inputs, "inputs").reshape(1, -1),
            number_table(given, "targets").reshape(1, -1),
            ["typed"],
        )
        if (count := probe.widths[0]) != run.network.n_inputs:
            raise PdpError(f"expected {counted(run.network.n_inputs, 'input')}, found {count}")
        probe.check_widths(*run.patterns.widths)
        encoded, row = run.rule.encode(run.network, probe, run.settings), -1
        if targets is None:
            same = np.flatnonzero(np.all(run.encoded.inputs == encoded.inputs, axis=1))
            row = int(same[0]) if len(same) else -1
            known = run.encoded.targets[[row]] if row >= 0 else encoded.targets * np.nan
            encoded = Encoded(encoded.inputs, known, dont_cares=run.encoded.dont_cares)
        test = self._begin_test(np.zeros(1, np.int64), encoded)
        return (yield from self._testing_one(test, row))

    def testing_pair(
        self,
        inputs: Floats,
        targets: Floats,
        row: int = -1,
        noisy: tuple[bool, bool] = (False, False),
    ) -> Steps[Floats]:
        """The associator's test: its pss is added to the tss, and it has noise only if asked."""
        run = self.need_network()
        pair = PatternSet.of([inputs], [targets])
        pair.check_widths(*run.patterns.widths)
        random = np.random.default_rng(run.test_random)
        for values, is_noisy in zip((pair.inputs, pair.targets), noisy, strict=True):
            values += is_noisy * run.settings["noise"] * random.uniform(-1, 1, values.shape)
        test = self._begin_test(np.zeros(1, np.int64), Encoded(pair.inputs, pair.targets))
        test.core.clock[["open", "sum", "random"]] = 1, self.tss, random.integers(2**63)
        return (yield from self._testing_one(test, row, pause=passes.BUDGET))

    def cycling(self) -> Steps[Floats]:
        """More cycles of a cascade, on the pattern that stands."""
        run = self.need_network()
        if (phase := run.rule.resume_phase(run)) is None:
            raise PdpError("cycle goes on with a cascade, so it needs: set mode cascade 1")
        row = -1 if run.pattern is None else run.pattern
        test = self._begin_test(np.zeros(1, np.int64), run.standing())
        test.core.clock[["open", "phase"]] = 1, phase
        return (yield from self._testing_one(test, row))

    def _begin_test(self, rows: Ints, encoded: Encoded | None = None) -> Test:
        """A test is no undo step, but the run that the history holds must not change with it."""
        run = self.run.copy()
        test = run.begin_test(rows, encoded)
        on_timeline = self.document.on_timeline and not run.has_memory
        self.document = replace(self.document, run=run, on_timeline=on_timeline)
        return test

    def _testing_one(self, test: Test, row: int, pause: int | None = None) -> Steps[Floats]:
        run = test.run
        test.plan = run.rule.without_noise(run.plan)
        if pause is None:
            pause = self._pause(run)
            if self._is_logging and run.rule.resume_phase(run) is not None:
                pause = passes.CYCLE
        yield from self._testing(test, pause if pause < passes.PATTERN else passes.BUDGET, row)
        self.update_screen()
        return run.core.activation[run.network.outputs.start :].copy()

    def _testing(self, test: Test, pause: int, row: int | None = None) -> Steps[None]:
        run, meter = test.run, Meter(test.run)
        watched = self._is_logging or run.settings["single"]
        try:
            while not test.done and run is self.run:
                meter.start()
                point = test.advance(budget=meter.budget, pause=pause if watched else passes.BUDGET)
                meter.stop(meter.budget if point == passes.BUDGET else 0)
                if row is not None:
                    run.core.stats["patno"] = row
                if updated := point == pause < passes.BUDGET:
                    self._note_update()
                if not test.done:
                    yield Tick(wait=updated and run.settings["single"])
        finally:
            self.screen_is_clear = False
            self._flush_log()

    def rewinding(self, epoch: int) -> Steps[None]:
        present, timeline = self.need_network(), self.document.timeline
        if not timeline.marks:
            raise PdpError("there is no training to rewind yet")
        if not self.document.on_timeline and present.epochs_done == timeline.curve.end:
            # An edit made after the last epoch is found again on coming back to the end.
            timeline = timeline.marked(present, self._history_bytes // 4, follows_change=True)
        epoch = to_integer(epoch, "an epoch", timeline.first_epoch, timeline.curve.end)
        run = timeline.mark_before(epoch).copy()
        meter, era = Meter(run), self._era
        while run.epochs_done < epoch:
            meter.start()
            before = run.presented
            if run.train(epoch - run.epochs_done, budget=meter.budget).point == passes.DIVERGED:
                break
            meter.stop(run.presented - before)
            if run.epochs_done < epoch:
                yield Tick()
        if era == self._era:
            self._commit(f"rewind to epoch {epoch:,}", run, timeline=timeline)
            self._era += 1
            if changed := changes.differences(present, run):
                self.remarks.append(f"Also back as at epoch {epoch:,}: {listing(changed)}.")
