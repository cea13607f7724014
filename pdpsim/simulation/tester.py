"""Presenting patterns without learning, as long jobs. A test is no undo step."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.engine import points
from pdpsim.formats.matching import encoding_of
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.encoding import to_activations
from pdpsim.model.errors import DivergedError, PdpError, counted
from pdpsim.model.patterns import PatternSet, number_table
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import Key
from pdpsim.programs.base.in_view import refreshed
from pdpsim.programs.base.program import Encoded
from pdpsim.programs.base.run import Test
from pdpsim.programs.base.time_slice import TimeSlice
from pdpsim.simulation.watched import Watched


class Tester(Watched):
    def testing_all(self) -> Steps[float]:
        test = self._begin_test(self.document.need_patterns().patterns.training_rows)
        yield from self._testing(test, min(self._pause(), points.PATTERN))
        return self.program.measured(self.run)

    def testing(self, pattern: Key) -> Steps[Floats]:
        row = self.document.need_network().as_learner().patterns.row(pattern)
        return (yield from self._testing_one(self._begin_test(np.array([row])), row))

    def viewing(self, pattern: Key) -> Steps[Floats]:
        if not self.document.need_network().as_learner().has_memory:
            return (yield from self.testing(pattern))
        # What the network remembers stays as it is, so that training goes on undisturbed.
        run = replace(self.run.copy(), tested_from=None, edited=True)
        run.arrays.stats["patno"] = run.patterns.row(pattern)
        self._editor.update(run=run)
        return refreshed(run).arrays.activation[run.network.outputs.start :]

    def probing(self, inputs: ArrayLike, targets: ArrayLike | None = None) -> Steps[Floats]:
        """The numbers are in their columns' own units. Without targets, those of a pattern with
        the same inputs are used, if there is one."""
        run = self.document.need_network().as_learner()
        given = np.zeros(run.patterns.widths[1]) if targets is None else targets
        encoding = encoding_of(run.network)
        probe = PatternSet.of(
            to_activations(encoding.inputs, number_table(inputs, "inputs").reshape(1, -1)),
            to_activations(encoding.targets, number_table(given, "targets").reshape(1, -1)),
            ["typed"],
        )
        if (count := probe.widths[0]) != run.network.n_inputs:
            raise PdpError(f"expected {counted(run.network.n_inputs, 'input')}, found {count}")
        probe.check_widths(*run.patterns.widths)
        encoded, row = run.program.encode(run.network, probe, run.settings), -1
        if targets is None:
            same = np.flatnonzero(np.all(run.encoded.inputs == encoded.inputs, axis=1))
            row = int(same[0]) if len(same) else -1
            known = run.encoded.targets[[row]] if row >= 0 else encoded.targets * np.nan
            encoded = Encoded(encoded.inputs, known, dont_cares=run.encoded.dont_cares)
        test = self._begin_test(encoded)
        return (yield from self._testing_one(test, row))

    def testing_pair(
        self,
        inputs: Floats,
        targets: Floats,
        row: int = -1,
        noisy: tuple[bool, bool] = (False, False),
    ) -> Steps[Floats]:
        """The associator's test: its pss is added to the tss, and it has noise only if asked."""
        run = self.document.need_network().as_learner()
        pair = PatternSet.of([inputs], [targets])
        pair.check_widths(*run.patterns.widths)
        random = np.random.default_rng(run.test_random)
        for values, is_noisy in zip((pair.inputs, pair.targets), noisy, strict=True):
            values += (
                is_noisy * run.program.noise(run.settings) * random.uniform(-1, 1, values.shape)
            )
        test = self._begin_test(Encoded(pair.inputs, pair.targets))
        test.arrays.clock[["open", "sum", "random"]] = (
            1,
            self.program.measured(self.run),
            random.integers(2**63),
        )
        return (yield from self._testing_one(test, row, pause=points.BUDGET))

    def trying(
        self,
        inputs: Floats,
        row: int | None = None,
        *,
        noisy: bool = False,
        wanted: Floats | None = None,
    ) -> Steps[Floats]:
        """One trial of units that take external input. `row` is the pattern that it stands for.

        The measures compare the response with the input, or with `wanted` where that is not NaN.
        """
        if not self.document.need_network().as_learner().has_external_input:
            raise PdpError(f"{self.program.title} does not complete patterns; try probe")
        targets = np.zeros(0) if wanted is None else wanted
        test = self._begin_test(Encoded(inputs[None].copy(), targets[None]))
        return (yield from self._testing_one(test, -1 if row is None else row, noisy=noisy))

    def completing(self, pattern: Key, first: Key, last: Key) -> Steps[Floats]:
        """Blank a stretch of a pattern, and measure the response of those units alone."""
        run = self.document.need_network()
        row, start, end = run.patterns.row(pattern), run.network.unit(first), run.network.unit(last)
        if end < start:
            raise PdpError(f"the last unit to blank ({end}) comes before the first ({start})")
        whole = run.encoded.inputs[row]
        is_blank = np.isin(np.arange(len(whole)), range(start, end + 1))
        cue, wanted = np.where(is_blank, 0.0, whole), np.where(is_blank, whole, np.nan)
        return (yield from self.trying(cue, row, wanted=wanted))

    def cycling(self) -> Steps[Floats]:
        """More cycles of a cascade, on the pattern that stands."""
        run = self.document.need_network().as_learner()
        if (phase := run.program.resume_phase(run)) is None:
            raise PdpError("cycle goes on with a cascade, so it needs: set mode cascade 1")
        row = -1 if run.pattern is None else run.pattern
        test = self._begin_test(run.current_pattern())
        test.arrays.clock[["open", "phase"]] = 1, phase
        return (yield from self._testing_one(test, row))

    def _begin_test(self, patterns: Ints | Encoded) -> Test:
        """The run that the history holds must not change with it."""
        run = self.run.copy()
        test = run.begin_test(patterns)
        on_timeline = self.document.on_timeline and not run.has_memory
        self._editor.update(run=run, on_timeline=on_timeline)
        return test

    def _testing_one(
        self, test: Test, row: int, pause: int | None = None, *, noisy: bool = False
    ) -> Steps[Floats]:
        run = test.run
        test.config = run.config if noisy else run.program.without_noise(run.config)
        if run.has_external_input:  # As in 1988, such a trial is logged as it is in training.
            pause = self._pause()
            yield from self._testing(test, pause if pause <= points.PATTERN else points.BUDGET, row)
            self._log.update(self.document)
            return run.arrays.activation.copy()
        if pause is None:
            pause = self._pause()
            if self._log.is_taking(self.document) and run.program.resume_phase(run) is not None:
                pause = points.CYCLE
        yield from self._testing(test, pause if pause < points.PATTERN else points.BUDGET, row)
        self._log.update(self.document)
        return run.arrays.activation[run.network.outputs.start :].copy()

    def _testing(self, test: Test, pause: int, row: int | None = None) -> Steps[None]:
        run, time_slice = test.run, TimeSlice(test.run)
        watched = self._is_watched
        try:
            while not test.done and run is self.run:
                time_slice.start()
                point = test.advance(
                    budget=time_slice.budget, pause=pause if watched else points.BUDGET
                )
                time_slice.stop(time_slice.budget if point == points.BUDGET else 0)
                if row is not None:
                    run.arrays.stats["patno"] = row
                if point == points.DIVERGED:
                    raise DivergedError(run.program.runaway(run))
                if updated := point == pause < points.BUDGET:
                    self._log.note_update(self.document)
                if not test.done:
                    yield Tick(wait=updated and run.settings["single"])
        finally:
            self._log.end_updates()
