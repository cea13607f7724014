"""A run: everything that decides what training does next, and the calls into the kernel."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Generic, NamedTuple, Self

import numpy as np

from pdpsim.engine.arrays import CLOCK, STATS, Arrays, Job, aligned, arrays_in, mapped
from pdpsim.engine.points import BUDGET, DIVERGED, EPOCH, PATTERN, SOLVED
from pdpsim.model.activations import Activation
from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.errors import PdpError, UnsuitableError
from pdpsim.model.judging import Judge, TargetKinds
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import Network, Status
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base import evaluation
from pdpsim.programs.base.program import Config, Encoded, Program, Representations, State
from pdpsim.programs.base.seeding import random_streams, starting_weights
from pdpsim.programs.base.several import sped_up

UNBOUNDED = 2**62


class Advance(NamedTuple):
    point: int
    """Where the kernel stopped: one of the points in `engine.points`."""
    curve: Floats
    """The tss of each epoch that ended."""


class Results(NamedTuple):
    """What the network does with some patterns, a row for each."""

    activations: Floats
    outputs: Floats
    targets: Floats
    """As the program reads them; NaN where it does not care."""
    pss: Floats
    right: Bools

    @property
    def tss(self) -> float:
        return float(self.pss.sum())


def configured(program: Program, network: Network, settings: Settings) -> Any:
    """The program's config; None while there is no network. Raises UnsuitableError."""
    if not network.n_units:
        return None
    program.check_groups(network)
    return program.configure(network, settings)


def encoded_for(
    program: Program, network: Network, patterns: PatternSet, settings: Settings
) -> Encoded:
    """Raises UnsuitableError."""
    if program.takes_targets and network.n_units and not patterns.has_targets:
        raise UnsuitableError(f"{program.title} learns from targets, and these patterns have none")
    encoded = program.encode(network, patterns, settings)
    targets = encoded.without_dont_cares(encoded.targets)
    return encoded._replace(kinds=TargetKinds.of(targets))


@dataclass(eq=False)
class Run(Generic[Config, State]):
    """What is in `arrays` and `state` changes in place. All else is shared between copies."""

    program: Program[Config, State]
    network: Network
    patterns: PatternSet
    settings: Settings
    config: Config
    encoded: Encoded
    arrays: Arrays
    state: State
    test_random: int = 0
    """Tests draw from a stream of their own, so that they do not change the course of training."""
    edited: bool = True
    """Whether weights or settings have changed by hand since the activations were worked out."""
    repatterned: bool = False
    """Whether the patterns have changed since then."""
    tested_from: Floats | None = None
    """With memory, the activations that a single test went on from, if that came last."""

    @classmethod
    def start(
        cls, program: Program, network: Network, patterns: PatternSet, settings: Settings
    ) -> Self:
        """Raises UnsuitableError if the program cannot work on the network or the patterns."""
        config = configured(program, network, settings)
        encoded = encoded_for(program, network, patterns, settings)
        run = cls._begun(program, network, patterns, settings, config, encoded)
        if network.n_units:
            program.begin(run)
        return run

    @classmethod
    def _begun(
        cls,
        program: Program,
        network: Network,
        patterns: PatternSet,
        settings: Settings,
        config: Any,
        encoded: Encoded,
    ) -> Self:
        activation, net, error, delta = (np.zeros(network.n_units) for _ in range(4))
        arrays = Arrays(
            weights=aligned(starting_weights(program, network, settings)),
            activation=activation,
            net=net,
            error=error,
            delta=delta,
            target=np.zeros(network.n_outputs),
            external=np.zeros(network.n_inputs),
            stats=np.array([(-1, 0, 0)], STATS),
            clock=np.zeros(1, CLOCK),
            order=patterns.epoch.rows.copy(),
            pattern_error=np.zeros(len(patterns)),
        )
        streams = random_streams(settings["seed"])
        arrays.clock["random"] = streams[0]
        state = program.new_state(network, patterns)
        run = cls(program, network, patterns, settings, config, encoded, arrays, state)
        run.test_random = int(streams[1])
        run.restart_search()
        return run

    def restarted(self, seed: int | None = None) -> Self:
        """The run at epoch 0. Weights that are frozen, clamped or never learned stay."""
        settings = self.settings if seed is None else {**self.settings, "seed": seed}
        parts = self.program, self.network, self.patterns, settings, self.config, self.encoded
        run = self._begun(*parts)
        run.keep_held(self)
        self.program.carry_over(self, run, np.arange(self.network.n_units))
        if self.network.n_units:
            self.program.begin(run)
        return run

    def keep_held(self, other: "Run") -> None:
        is_held = (self.network.status == Status.HELD) | (not self.program.learns)
        np.copyto(self.weights, other.weights, where=is_held)

    def restart_search(self) -> None:
        """Drop the rest of an epoch that is under way."""
        clock = self.arrays.clock
        clock["epoch"] = self.epochs_done
        clock["open"] = clock["position"] = clock["phase"] = 0
        if self.network.n_units:
            self.program.restart_search(self)

    def copy(self, sharing: Collection[str] = ()) -> Self:
        """A run that can change without touching this one, but for the arrays named."""

        def copied(name: str, array: Array) -> Array:
            return array if name in sharing else aligned(array)

        return replace(self, arrays=mapped(self.arrays, copied), state=mapped(self.state, copied))

    def scratch(self) -> Self:
        """A cheap copy to test on. It must not learn."""
        return self.copy({"weights", "order", *self.program.per_place, *self.program.per_pattern})

    def with_network(self, network: Network) -> Self:
        """A copy, for a network with the same slots."""
        config = configured(self.program, network, self.settings)
        return replace(self.copy(), network=network, config=config, edited=True)

    @property
    def weights(self) -> Floats:
        return self.arrays.weights

    @property
    def changing_arrays(self) -> list[Array]:
        return [*self.arrays, *(array for _, array in arrays_in(self.state))]

    @property
    def per_place_state(self) -> list[Array]:
        return [attrgetter(name)(self.state) for name in self.program.per_place]

    @property
    def rates(self) -> Floats:
        return self.program.rates(self.network, self.settings)

    @property
    def table(self) -> Representations | None:
        return self.program.table(self) if self.network.n_hidden else None

    def activation_of(self, unit: int) -> Activation | None:
        """How a unit responds, if its program can say."""
        group = self.network.group_of(unit)
        return self.program.activation_of(group, self.settings) if group.receives else None

    def middle_of(self, unit: int) -> float:
        """Above this activation, a unit counts as on."""
        function = self.activation_of(unit)
        return function.middle if function else (self.program.off + 1) / 2

    @property
    def kernel_key(self) -> object:
        """The same for runs that one compiling serves."""
        return self.program.name, *(array.dtype for _, array in arrays_in(self.config))

    def compile(self, *, several_at_once: bool = False) -> None:
        """Have the kernel ready, which takes some seconds the first time."""
        job = self._job(self.arrays.order, self.encoded, 0)
        job = sped_up(self, job, may_compile=True) if several_at_once else job
        self.program.kernel(self.config, self.state, self.arrays, job)

    @property
    def work_per_pattern(self) -> int:
        """Roughly what one presentation costs, in weights. Each has an overhead of about 100."""
        return (self.network.size + 100) * self.program.cycles_per_pattern(self.settings)

    @property
    def epoch_length(self) -> int:
        return self.program.epoch_length(self)

    @property
    def epoch(self) -> int:
        """Of a program that settles, the cycle."""
        return int(self.arrays.clock["epoch"][0])

    @property
    def mid_epoch(self) -> bool:
        clock = self.arrays.clock[0]
        return bool(clock["open"] and not (clock["interlude"] and self.settings["lflag"]))

    @property
    def awaits_end_of_pass(self) -> bool:
        """Whether a pause came between the last pattern and the learning that ends the epoch."""
        clock = self.arrays.clock[0]
        return bool(clock["open"] and clock["position"] == self.epoch_length)

    @property
    def epochs_done(self) -> int:
        return self.epoch - self.mid_epoch

    @property
    def goal(self) -> float | None:
        """The tss below which training stops; None for a program that has its own test."""
        return None if "ecrit" in self.program.unused else float(self.settings["ecrit"])

    @property
    def has_external_input(self) -> bool:
        """Whether a pattern is input from outside to units that also hear from each other."""
        return self.network.receivers.start < self.network.n_inputs

    @property
    def has_memory(self) -> bool:
        """Whether the response to a pattern depends on the patterns before it."""
        if self.has_external_input:  # Each pattern starts from rest.
            return False
        has_loops = self.network.is_recurrent or bool(self.network.contexts)
        return self.program.learns and (self.encoded.copy_backs or has_loops)

    @property
    def is_fresh(self) -> bool:
        """Whether nothing has been presented yet."""
        return not self.presented and self.pattern is None and not self.arrays.activation.any()

    @property
    def presented(self) -> int:
        return int(self.arrays.clock["presented"][0])

    @property
    def pattern(self) -> int | None:
        """The pattern that was presented last, if it is one of the set."""
        row = int(self.arrays.stats["patno"][0])
        return row if 0 <= row < len(self.patterns) else None

    def training_job(self, epochs: int, budget: int = UNBOUNDED, pause: int = BUDGET) -> Job:
        settings, length, (rows, edges) = self.settings, self.epoch_length, self.patterns.epoch
        return self._job(rows, self.encoded, min(epochs, budget // max(1, length) + 1))._replace(
            edges=edges,
            length=length,
            learn=settings["lflag"],
            shuffle=settings["shuffle"],
            ecrit=settings["ecrit"],
            pause=pause,
            budget=budget,
            first_error=self.network.receivers.start if settings["lflag"] and pause > EPOCH else 0,
        )

    def train(self, epochs: int, *, budget: int = UNBOUNDED, pause: int = BUDGET) -> Advance:
        """Go on until `epochs` more have ended, `budget` patterns are presented, or a pause."""
        done, job = self.epochs_done, sped_up(self, self.training_job(epochs, budget, pause))
        before = self.weights.copy()
        point = self.program.kernel(self.config, self.state, self.arrays, job)
        self.edited, self.repatterned, self.tested_from = False, False, None
        if self.has_diverged:
            self.weights[:], point = before, DIVERGED
        if point == DIVERGED:
            for array in self.changing_arrays:
                if array.dtype == np.float64:
                    array[~np.isfinite(array)] = 0
        if point == SOLVED and not self.passes_its_test():
            point = EPOCH if pause <= EPOCH else BUDGET
        return Advance(point, job.curve[: self.epochs_done - done])

    @property
    def has_diverged(self) -> bool:
        return not -MAX_MAGNITUDE <= self.weights.min() <= self.weights.max() <= MAX_MAGNITUDE

    def passes_its_test(self) -> bool:
        """An epoch's tss can be below the goal by luck, or because the weights moved during it."""
        return self.goal is None or self.noise_free_tss() < self.goal

    def as_learner(self) -> Self:
        """For what only makes sense of a program that goes through patterns."""
        if not self.program.learns:
            raise PdpError(f"{self.program.title} has no outputs to test: give it input, and cycle")
        return self

    def begin_test(self, patterns: Ints | Encoded) -> "Test":
        """A pass that shows in the activations but learns nothing.

        It is over some rows of the pattern set, or over patterns from elsewhere.
        """
        if isinstance(patterns, Encoded):
            rows, encoded = np.arange(len(patterns.inputs)), patterns
            errors = np.zeros(len(rows))
        else:
            rows, encoded, errors = patterns, self.encoded, self.arrays.pattern_error
        if self.arrays.clock["phase"][0]:  # The test would overwrite a half-presented pattern.
            self.train(1, budget=1, pause=PATTERN)
        is_single = self.has_memory and len(rows) == 1
        self.tested_from = self.arrays.activation.copy() if is_single else None
        clock = np.zeros(1, CLOCK)
        clock["random"] = self.test_random
        arrays = self.arrays._replace(clock=clock, order=rows, pattern_error=errors)
        return Test(self, self.config, arrays, self._job(rows, encoded, 1))

    def current_pattern(self) -> Encoded:
        """The inputs and targets that the units have now, as a pattern."""
        inputs = self.arrays.activation[: self.network.n_inputs]
        inputs = self.arrays.external if self.has_external_input else inputs
        return Encoded(
            inputs[None].copy(), self.encoded.without_dont_cares(self.arrays.target[None])
        )

    @property
    def judge(self) -> Judge:
        kinds = self.encoded.kinds or TargetKinds.of(self.encoded.targets)
        return Judge.of(self.network, kinds, self.settings["judge"], self.settings["tolerance"])

    def evaluate(self, rows: Ints | None = None) -> Results:
        """Test some patterns (by default, all) on a copy, with no part left to chance."""
        self.as_learner()
        rows = np.arange(len(self.patterns)) if rows is None else rows
        activations = np.zeros((len(rows), self.network.n_units))
        pss = evaluation.tested(self, rows, self.program.without_chance(self.config), activations)
        targets = self.encoded.without_dont_cares(self.encoded.targets[rows])
        outputs = activations[:, self.network.outputs.start :]
        return Results(activations, outputs, targets, pss, self.judge.right(outputs, targets))

    def noise_free_tss(self) -> float:
        """Of the training patterns, when chance plays no part at all."""
        config = self.program.without_chance(self.config)
        return float(evaluation.tested(self, self.patterns.training_rows, config).sum())

    def _job(self, rows: Ints, encoded: Encoded, epochs: int) -> Job:
        has_starts = encoded is self.encoded and self.patterns.has_sequences and self.has_memory
        return Job(
            inputs=np.ascontiguousarray(encoded.inputs),
            targets=np.ascontiguousarray(encoded.targets),
            copy_backs=encoded.copy_backs,
            dont_cares=encoded.dont_cares,
            rows=rows,
            edges=rows[:0],
            starts=self.patterns.starts if has_starts else self.patterns.starts[:0],
            length=len(rows),
            learn=False,
            shuffle=False,
            ecrit=0.0,
            pause=BUDGET,
            budget=UNBOUNDED,
            curve=np.empty(epochs),
            activations=evaluation.NO_ROWS,
            first_error=0,
        )


@dataclass
class Test:
    """A test under way. It has its own clock, so training later goes on where it stopped."""

    run: Run
    config: Any
    arrays: Arrays
    job: Job

    def advance(self, *, budget: int = UNBOUNDED, pause: int = BUDGET) -> int:
        run = self.run
        job = self.job._replace(budget=budget, pause=pause)
        point = run.program.kernel(self.config, run.state, self.arrays, job)
        run.test_random = int(self.arrays.clock["random"][0])
        run.edited = run.repatterned = False
        return point

    @property
    def done(self) -> bool:
        return bool(self.arrays.clock["presented"][0] == len(self.arrays.order))
