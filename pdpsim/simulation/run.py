"""A run: everything that decides what training does next, and the calls into the rule's kernel."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from pdpsim.learning.arithmetic import aligned
from pdpsim.learning.passes import BUDGET, CLOCK, DIVERGED, EPOCH, PATTERN, SOLVED, STATS, Core, Job
from pdpsim.learning.rule import Encoded, Rule, State
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import Network, Status
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet

UNBOUNDED = 2**62
LEAD_IN = 1024
"""With memory, a tested pattern follows at least this many others, or its whole set."""
_NO_ROWS = np.zeros((0, 0))


class Advance(NamedTuple):
    point: int
    """Where the kernel stopped: one of the points in `learning.passes`."""
    curve: Floats
    """The tss of each epoch that ended."""


class Results(NamedTuple):
    """What the network does with some patterns, a row for each."""

    activations: Floats
    outputs: Floats
    targets: Floats
    """As the rule reads them; NaN where it does not care."""
    pss: Floats

    @property
    def tss(self) -> float:
        return float(self.pss.sum())


def starting_weights(rule: Rule, network: Network, settings: Settings) -> Floats:
    # Every place takes a draw, so that clamping one does not change the start of the others.
    draws = np.random.default_rng(settings["seed"]).random(network.size)
    random = rule.random_weights(network, settings, draws)
    weights = np.where(network.trait("random"), random, network.trait("value"))
    for places in network.links:
        weights[places] = weights[places[0]]
    return weights


@dataclass(eq=False)
class Run(State):
    """The arrays in `core` and `own` change in place. All else is shared between copies."""

    rule: Rule
    encoded: Encoded
    test_random: int = 0
    """Tests draw from a stream of their own, so that they do not change the course of training."""
    edited: bool = True
    """Whether weights or settings have changed by hand since the activations were worked out."""
    repatterned: bool = False
    """Whether the patterns have changed since then."""
    tested_from: Floats | None = None
    """With memory, the activations that a single test went on from, if that came last."""

    @classmethod
    def start(cls, rule: Rule, network: Network, patterns: PatternSet, settings: Settings) -> Self:
        """Raises UnsuitableError if the rule cannot work on the network or the patterns."""
        plan = rule.plan(network, settings) if network.n_units else None
        encoded = rule.encode(network, patterns, settings)
        return cls._begun(rule, network, patterns, settings, plan, encoded)

    @classmethod
    def _begun(
        cls,
        rule: Rule,
        network: Network,
        patterns: PatternSet,
        settings: Settings,
        plan: Any,
        encoded: Encoded,
    ) -> Self:
        activation, net, error, delta = (np.zeros(network.n_units) for _ in range(4))
        core = Core(
            weights=aligned(starting_weights(rule, network, settings)),
            activation=activation,
            net=net,
            error=error,
            delta=delta,
            target=np.zeros(network.n_outputs),
            stats=np.array([(-1, 0, 0)], STATS),
            clock=np.zeros(1, CLOCK),
            order=patterns.training_rows.copy(),
            pattern_error=np.zeros(len(patterns)),
        )
        streams = np.random.SeedSequence([settings["seed"], 1]).generate_state(2, np.uint64)
        core.clock["random"] = streams[0]
        own = rule.new_arrays(network, patterns)
        own = own._replace(**{name: aligned(getattr(own, name)) for name in rule.per_place})
        run = cls(network, patterns, settings, core, own, plan, rule, encoded, int(streams[1]))
        run.restart_search()
        return run

    def restarted(self, seed: int | None = None) -> Self:
        """The run at epoch 0. Frozen and clamped weights keep their values."""
        settings = self.settings if seed is None else {**self.settings, "seed": seed}
        run = self._begun(self.rule, self.network, self.patterns, settings, self.plan, self.encoded)
        run.keep_held(self)
        run.keep_supplied(self)
        return run

    def keep_held(self, other: "Run") -> None:
        np.copyto(self.weights, other.weights, where=self.network.status == Status.HELD)

    def keep_supplied(self, other: "Run", old_units: Ints | None = None) -> None:
        """Carry over a table that the user keeps, for the patterns and units that remain."""
        if not self.rule.keeps_per_pattern(self.settings):
            return
        network, old_rows = self.network, self.patterns.rows_in(other.patterns)
        old_units = np.arange(network.n_units) if old_units is None else old_units
        old_columns = old_units[network.hidden] - network.n_inputs
        rows, columns = np.flatnonzero(old_rows >= 0), np.flatnonzero(old_columns >= 0)
        for name in self.rule.per_pattern:
            kept = getattr(other.own, name)[np.ix_(old_rows[rows], old_columns[columns])]
            getattr(self.own, name)[np.ix_(rows, columns)] = kept

    def restart_search(self) -> None:
        """Drop the rest of an epoch that is under way."""
        clock = self.core.clock
        clock["epoch"] = self.epochs_done
        clock["open"] = clock["position"] = clock["phase"] = 0
        if self.network.n_units:
            self.rule.restart_search(self)

    def copy(self, sharing: Collection[str] = ()) -> Self:
        """A run that can change without touching this one, but for the arrays named."""

        def copied(arrays: Any) -> Any:
            named = arrays._asdict().items()
            return type(arrays)(*(a if name in sharing else aligned(a) for name, a in named))

        return replace(self, core=copied(self.core), own=copied(self.own))

    def scratch(self) -> Self:
        """A cheap copy to test on. It must not learn."""
        return self.copy({"weights", "order", *self.rule.per_place, *self.rule.per_pattern})

    @property
    def weights(self) -> Floats:
        return self.core.weights

    @property
    def epoch(self) -> int:
        return int(self.core.clock["epoch"][0])

    @property
    def mid_epoch(self) -> bool:
        clock = self.core.clock[0]
        return bool(clock["open"] and not (clock["interlude"] and self.settings["lflag"]))

    @property
    def awaits_end_of_pass(self) -> bool:
        """Whether a pause came between the last pattern and the learning that ends the epoch."""
        clock = self.core.clock[0]
        return bool(clock["open"] and clock["position"] == len(self.core.order))

    @property
    def epochs_done(self) -> int:
        return self.epoch - self.mid_epoch

    @property
    def goal(self) -> float | None:
        """The tss below which training stops; None for a rule that has its own test."""
        return None if "ecrit" in self.rule.unused else float(self.settings["ecrit"])

    @property
    def has_memory(self) -> bool:
        """Whether the response to a pattern depends on the patterns before it."""
        return self.encoded.copy_backs or self.network.is_recurrent

    @property
    def is_fresh(self) -> bool:
        """Whether nothing has been presented yet."""
        return not self.presented and self.pattern is None and not self.core.activation.any()

    @property
    def presented(self) -> int:
        return int(self.core.clock["presented"][0])

    @property
    def pattern(self) -> int | None:
        """The pattern that was presented last, if it is one of the set."""
        row = int(self.core.stats["patno"][0])
        return row if 0 <= row < len(self.patterns) else None

    def train(self, epochs: int, *, budget: int = UNBOUNDED, pause: int = BUDGET) -> Advance:
        """Go on until `epochs` more have ended, `budget` patterns are presented, or a pause."""
        settings, done = self.settings, self.epochs_done
        room = min(epochs, budget // max(1, len(self.core.order)) + 1)
        job = self._job(self.patterns.training_rows, self.encoded, room)._replace(
            learn=settings["lflag"],
            shuffle=settings["shuffle"],
            ecrit=settings["ecrit"],
            pause=pause,
            budget=budget,
        )
        before = self.weights.copy()
        point = self.rule.loop(self.plan, self.own, self.core, job)
        self.edited, self.repatterned, self.tested_from = False, False, None
        if not -MAX_MAGNITUDE <= self.weights.min() <= self.weights.max() <= MAX_MAGNITUDE:
            self.weights[:], point = before, DIVERGED
        if point == DIVERGED:
            for array in (*self.core, *self.own):
                if array.dtype == np.float64:
                    array[~np.isfinite(array)] = 0
        # An epoch's tss can be low by luck, or because the weights moved during it.
        if point == SOLVED and self.goal is not None and not self.noise_free_tss() < self.goal:
            point = EPOCH if pause <= EPOCH else BUDGET
        return Advance(point, job.curve[: self.epochs_done - done])

    def begin_test(self, rows: Ints, encoded: Encoded | None = None) -> "Test":
        """A pass over some patterns that shows in the activations but learns nothing."""
        if self.core.clock["phase"][0]:  # The test would overwrite a half-presented pattern.
            self.train(1, budget=1, pause=PATTERN)
        is_single = self.has_memory and len(rows) == 1
        self.tested_from = self.core.activation.copy() if is_single else None
        clock = np.zeros(1, CLOCK)
        clock["random"] = self.test_random
        core = self.core._replace(clock=clock, order=rows)
        if encoded is not None:
            core = core._replace(pattern_error=np.zeros(len(encoded.inputs)))
        return Test(self, self.plan, core, self._job(rows, encoded or self.encoded, 1))

    def standing(self) -> Encoded:
        """The inputs and targets that the units have now, as a pattern."""
        inputs = self.core.activation[: self.network.n_inputs]
        return Encoded(inputs[None].copy(), self.cared_for(self.core.target[None]))

    def cared_for(self, targets: Floats) -> Floats:
        """A copy of some encoded targets, with NaN for each don't-care."""
        return np.where(self.encoded.dont_cares & (targets < 0), np.nan, targets)

    @property
    def row_in_view(self) -> int | None:
        """The pattern that the panels show. Before any is presented, that is the first."""
        return 0 if self.is_fresh and len(self.patterns) else self.pattern

    @property
    def is_shown_in_turn(self) -> bool:
        """Whether the pattern in view is shown after those before it, as Patterns lists it."""
        is_tested = self.tested_from is not None and not self.edited
        return self.has_memory and self.row_in_view is not None and not is_tested

    def refreshed(self) -> Self:
        """A scratch copy in which the pattern in view has gone through the present weights."""
        run, row = self.scratch(), self.row_in_view
        run.core.clock["phase"] = 0
        if row is not None and self.is_shown_in_turn:
            run.core.activation[:] = self.context_of(row)
        elif self.tested_from is not None:
            run.core.activation[:] = self.tested_from
        if row is not None and (self.is_fresh or self.repatterned or self.is_shown_in_turn):
            test = run.begin_test(np.array([row]))
        else:
            test = run.begin_test(np.zeros(1, np.int64), self.standing())
        test.plan = self.rule.without_noise(self.plan)
        test.advance()
        run.core.stats[["patno", "tss"]] = -1 if row is None else row, self.core.stats["tss"][0]
        return run

    def evaluate(self, rows: Ints | None = None) -> Results:
        """Test some patterns (by default, all) on a copy, so that nothing here changes."""
        rows = np.arange(len(self.patterns)) if rows is None else rows
        activations = np.zeros((len(rows), self.network.n_units))
        pss = self._tested_aside(rows, self.rule.without_noise(self.plan), activations)
        targets = self.cared_for(self.encoded.targets[rows])
        outputs = activations[:, self.network.outputs.start :]
        return Results(activations, outputs, targets, pss)

    def tested_tss(self, rows: Ints) -> float:
        """Like `evaluate(rows).tss`, without the memory for every activation."""
        return float(self._tested_aside(rows, self.rule.without_noise(self.plan)).sum())

    def noise_free_tss(self) -> float:
        """Of the training patterns, when chance plays no part at all."""
        plan = self.rule.without_chance(self.plan)
        return float(self._tested_aside(self.patterns.training_rows, plan).sum())

    def context_of(self, row: int) -> Floats:
        """The activations that a network with memory has when this pattern's turn comes."""
        _, order, position = next(self._turns(np.array([row])))
        return self._after(order[: position[0]], self.plan).core.activation

    def _tested_aside(self, rows: Ints, plan: Any, activations: Floats = _NO_ROWS) -> Floats:
        """Each pattern's pss. Fills `activations`, if that has rows."""
        if not self.has_memory:
            return self._after(rows, plan, activations).core.pattern_error[rows]
        pss = np.zeros(len(rows))
        for wanted, order, positions in self._turns(rows):
            kept = np.zeros((len(order), self.network.n_units)) if len(activations) else _NO_ROWS
            pss[wanted] = self._after(order, plan, kept).core.pattern_error[rows[wanted]]
            if len(activations):
                activations[wanted] = kept[positions]
        return pss

    def _turns(self, rows: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Orders in which these patterns come after those that they follow in an epoch.

        With each order come the indices of the rows that it serves, and their positions in it.
        The first pattern follows the last. Training patterns never follow held-out ones.
        """
        patterns = self.patterns
        for held_out, epoch in (False, patterns.training_rows), (True, np.arange(len(patterns))):
            indices = np.flatnonzero(patterns.held_out[rows] == held_out)
            turns, lead_in = np.searchsorted(epoch, rows[indices]), min(LEAD_IN, len(epoch))
            for stretch in np.unique(turns // LEAD_IN):
                start, inside = stretch * LEAD_IN - lead_in, turns // LEAD_IN == stretch
                order = epoch[np.arange(start, turns[inside].max() + 1)]
                yield indices[inside], order, turns[inside] - start

    def _after(self, order: Ints, plan: Any, activations: Floats = _NO_ROWS) -> Self:
        """A scratch copy that has gone from rest through these patterns."""
        run = self.scratch()
        run.core.clock["phase"], run.core.activation[:] = 0, 0
        if len(order):
            test = run.begin_test(order)
            test.plan, test.job = plan, test.job._replace(activations=activations)
            test.advance()
        return run

    def _job(self, rows: Ints, encoded: Encoded, epochs: int) -> Job:
        return Job(
            inputs=np.ascontiguousarray(encoded.inputs),
            targets=np.ascontiguousarray(encoded.targets),
            copy_backs=encoded.copy_backs,
            dont_cares=encoded.dont_cares,
            rows=rows,
            learn=False,
            shuffle=False,
            ecrit=0.0,
            pause=BUDGET,
            budget=UNBOUNDED,
            curve=np.empty(epochs),
            activations=_NO_ROWS,
        )


@dataclass
class Test:
    """A test under way. It has its own clock, so training later goes on where it stopped."""

    run: Run
    plan: Any
    core: Core
    job: Job

    def advance(self, *, budget: int = UNBOUNDED, pause: int = BUDGET) -> int:
        run = self.run
        job = self.job._replace(budget=budget, pause=pause)
        point = run.rule.loop(self.plan, run.own, self.core, job)
        run.test_random = int(self.core.clock["random"][0])
        run.edited = run.repatterned = False
        return point

    @property
    def done(self) -> bool:
        return bool(self.core.clock["presented"][0] == len(self.core.order))
