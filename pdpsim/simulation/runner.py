"""Training, settling and rewinding, as long jobs."""

from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from pdpsim.engine import points
from pdpsim.model.errors import DivergedError, PdpError
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import Key, full_name, listing, to_integer
from pdpsim.programs.base.run import UNBOUNDED, Run
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation import changes
from pdpsim.simulation.scoring import scoring
from pdpsim.simulation.watched import Watched

SECONDS_PER_MARK = 0.05
MARK_SECONDS_PER_WEIGHT = 2e-6
"""A large network is marked less often, so that copying it takes only a hundredth of the time."""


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


def standing(run: Run) -> str:
    """Such as "Cycle 20: goodness 6.4000."."""
    program = run.program
    time = f"{program.axis.capitalize()} {run.epoch:,}"
    return f"{time}: {program.measure.name} {program.measured(run):.4f}."


class Runner(Watched):
    pace: int = UNBOUNDED
    """The most patterns that training presents between two yields."""
    _unmarked_seconds = 0.0

    def training(self, epochs: int | None = None, *, shuffle: bool | None = None) -> Steps[Outcome]:
        """For a program that settles, `epochs` counts cycles."""
        usual = self.run.settings[self.program.run_length]
        epochs = usual if epochs is None else to_integer(epochs, f"{self.program.axis}s")
        self._begin_training("training" if self.program.learns else "settling", shuffle)
        return (yield from self._running(epochs))

    def stepping(self, size: str | None = None) -> Steps[Outcome]:
        steps = self.program.steps
        size = full_name(size or steps[0], steps, f"a step of {self.program.title}")
        self._begin_training(f"step {size}", None)
        return (
            yield from self._advancing(
                self.run.epochs_done + 1 if size == self.program.axis else UNBOUNDED,
                patterns=1 if size in ("pattern", "update") else UNBOUNDED,
                stop_at=points.STAGE if size == "stage" else points.SOLVED,
                paced=False,
            )
        )

    def settling_on(self, pattern: Key) -> Steps[Outcome]:
        """Start from rest, with a pattern as the input from outside."""
        row, old = self.document.need_network().patterns.row(pattern), self.run
        run = old.restarted()
        run.arrays.external[:], run.arrays.stats["patno"] = old.encoded.inputs[row], row
        run.arrays.clock["random"] = old.arrays.clock["random"]  # As in 1988, chance goes on.
        self.program.begin(run)
        timeline = self.document.timeline.afresh()
        self._editor.commit(
            self.document.edited("settling", run, timeline=timeline, branch=object())
        )
        return (yield from self._running(run.settings[self.program.run_length]))

    def _running(self, epochs: int) -> Steps[Outcome]:
        outcome = yield from self._advancing(self.run.epochs_done + epochs)
        size = self.run.settings["stepsize"]
        if size == "nepochs" or not (self.program.learns or size in ("update", "cycle")):
            self._log.update(self.document)
        return outcome

    def _need_work(self) -> Run:
        return (
            self.document.need_patterns() if self.program.learns else self.document.need_network()
        )

    def _begin_training(self, label: str, shuffle: bool | None) -> None:
        run, on_timeline = self._need_work().copy(), self.document.on_timeline
        shuffles = run.settings["shuffle"] if shuffle is None else shuffle
        if shuffles and run.has_memory and not run.patterns.has_sequences:
            self._editor.remarks.append(
                "This network remembers the patterns before, so shuffling breaks up its sequences."
            )
        if shuffle is not None and shuffle != run.settings["shuffle"]:
            run.settings, on_timeline = {**run.settings, "shuffle": bool(shuffle)}, False
        timeline = self.document.timeline.until(run.epochs_done)
        self._editor.commit(
            self.document.edited(label, run, timeline=timeline, on_timeline=on_timeline)
        )

    def _advancing(
        self,
        last_epoch: int,
        *,
        patterns: int = UNBOUNDED,
        stop_at: int = points.SOLVED,
        paced: bool = True,
    ) -> Steps[Outcome]:
        branch, time_slice, point = self.document.branch, TimeSlice(self.run), points.BUDGET
        last_pattern = self.run.presented + patterns
        try:
            # An edit between two yields replaces self.run, so it is looked up afresh each time.
            while self.run.epochs_done < last_epoch and branch is self.document.branch:
                run, before = self._need_work(), self.run.presented
                pause = self._pause()
                left = last_pattern - before
                if left <= 0 and not run.awaits_end_of_pass:
                    break
                if not self.document.on_timeline:
                    yield from self._taking_up_changes()
                    continue
                budget = max(1, min(time_slice.budget, left, self.pace if paced else UNBOUNDED))
                point, ended = yield from self._advancing_once(
                    last_epoch, budget, min(pause, stop_at, points.BUDGET), time_slice
                )
                updated = ended if pause == points.EPOCH else point == pause < points.EPOCH
                if updated:
                    self._log.note_update(self.document)
                if point >= points.SOLVED or point == stop_at:
                    break
                if self.run.epochs_done < last_epoch and (left > 1 or point < points.PATTERN):
                    wait = updated and run.settings["single"] and paced
                    yield Tick(run.presented - before if paced else 0, wait)
        finally:
            self._log.end_updates()
        return self._outcome(point, is_interrupted=branch is not self.document.branch)

    def _taking_up_changes(self) -> Steps[None]:
        """Before training a run that is new or has been edited: test it, and keep a copy."""
        run = self.run
        scores = {} if run.mid_epoch else (yield from scoring(run))
        if run is self.run:  # Else it was edited again meanwhile.
            timeline = self.document.timeline.until(run.epochs_done)
            timeline = timeline.with_traits(changes.traits_of(run), run.epochs_done)
            timeline = timeline.sampled(run, scores, is_first=True) if scores else timeline
            timeline = timeline.marked(run, self._editor.history_bytes // 4, follows_change=True)
            self._unmarked_seconds = 0.0
            self._editor.update(timeline=timeline, on_timeline=True)

    def _advancing_once(
        self, last_epoch: int, budget: int, pause: int, time_slice: TimeSlice
    ) -> Steps[tuple[int, bool]]:
        """One call of the kernel. Gives the point that it reached, and whether an epoch ended."""
        run, before = self.run, self.run.presented
        timeline = self.document.timeline.until(run.epochs_done)
        interval = max(SECONDS_PER_MARK, MARK_SECONDS_PER_WEIGHT * run.network.size)
        if self._unmarked_seconds > interval:
            timeline = timeline.marked(run, self._editor.history_bytes // 4, follows_change=False)
            self._unmarked_seconds = 0.0
        stop = min(last_epoch, timeline.next_sample())
        time_slice.start()
        point, curve = run.train(stop - run.epochs_done, budget=budget, pause=pause)
        self._unmarked_seconds += time_slice.stop(run.presented - before)
        timeline = replace(timeline, curve=timeline.curve.extended(curve))
        self._editor.update(timeline=timeline, unsaved=True)
        is_due = run.epochs_done == stop or point >= points.SOLVED
        if len(curve) and is_due and not run.mid_epoch:
            scores = yield from scoring(run)
            if self.document.timeline is timeline:  # Else the run has been put back meanwhile.
                self._editor.update(timeline=timeline.sampled(run, scores))
        return point, bool(len(curve))

    def _outcome(self, point: int, *, is_interrupted: bool) -> Outcome:
        run, epoch, program = self.run, self.run.epoch, self.program
        value = program.measured(run)
        if point == points.DIVERGED:
            if why := program.runaway(run):
                raise DivergedError(f"training stopped in epoch {epoch:,} because {why}")
            raise DivergedError(
                f"training stopped in epoch {epoch:,} because the weights were growing without "
                "limit. Lower the learning rate or scale the inputs down, then reset. "
                "The diagnosis says how far"
            )
        if is_interrupted:
            ending = Ending.INTERRUPTED
            message = f"{'Training' if program.learns else 'Settling'} stopped."
        elif point == points.SOLVED:
            ending = Ending.SOLVED
            message = f"Solved at epoch {epoch:,}: {program.verdict(run)}."
        elif point == points.GAVE_UP:
            ending = Ending.GAVE_UP
            message = f"Not solved: the limit on cycles was reached at epoch {epoch:,}."
        else:
            ending = Ending.RAN_ALL_EPOCHS
            message = standing(run)
        return Outcome(ending, epoch, value, message)

    def rewinding(self, epoch: int) -> Steps[None]:
        present, timeline = self.document.need_network(), self.document.timeline
        if not timeline.marks:
            raise PdpError(
                "the earlier epochs were not saved in this project: reset and train again"
                if timeline.curve.length
                else "there is no training to rewind yet"
            )
        if not self.document.on_timeline and present.epochs_done == timeline.curve.end:
            # An edit made after the last epoch is found again on coming back to the end.
            timeline = timeline.marked(
                present, self._editor.history_bytes // 4, follows_change=True
            )
        epoch = to_integer(epoch, "an epoch", timeline.first_epoch, timeline.curve.end)
        branch = self.document.branch
        run = yield from timeline.recalling(epoch)
        if branch is self.document.branch:
            time = f"{self.program.axis} {epoch:,}"
            parts = {"timeline": timeline, "branch": object()}
            self._editor.commit(self.document.edited(f"rewind to {time}", run, **parts))
            if changed := changes.differences(present, run):
                self._editor.remarks.append(f"Also back as at {time}: {listing(changed)}.")
