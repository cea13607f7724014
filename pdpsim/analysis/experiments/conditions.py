"""A condition: a model, and how each seed's run of it is set up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pdpsim.analysis.experiments.stages import Stage
from pdpsim.analysis.experiments.wording import worded
from pdpsim.analysis.hidden.roles import Responses
from pdpsim.model import generators
from pdpsim.model.arrays import Bools
from pdpsim.model.errors import PdpError
from pdpsim.model.patterns import TRAINING, PatternSet
from pdpsim.model.steps import Steps
from pdpsim.model.values import choose
from pdpsim.programs.base.run import Run
from pdpsim.simulation import Simulation, changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.runner import Outcome

_MOST_DESCRIBED_UNITS = 400
_MOST_EXAMINED_VALUES = 100_000


@dataclass(frozen=True, eq=False)
class Condition:
    """With none of the options, a run is `set seed N`, `reset` and training."""

    label: str
    model: Document
    subset: int | None = None
    """Each run trains on this many patterns, drawn afresh, and holds out the rest."""
    random_targets: bool = False
    """Each run draws targets of its own, except for the patterns in `kept` and `added`."""
    kept: tuple[int, ...] = ()
    """Patterns that are in every subset."""
    added: tuple[int, ...] = ()
    """Patterns that join in a second phase, once the others have been learned."""
    stages: tuple[Stage, ...] = ()
    """What each run trains on in turn, in place of `nepochs` of the model's own stage."""
    present_weights: bool = False
    """Each run starts from the model's weights as they stand."""
    most_runs: int | None = None
    """For a condition that is slow, or whose runs are all alike."""
    tallies_roles: bool = True
    examine: Callable[[Run], Any] | None = None
    """A study's own measure of each trained run."""

    @property
    def title(self) -> str:
        """Its label in the window's words. Commands take either, and saved runs have the label."""
        return worded(self.label, self.model.program)

    def __post_init__(self) -> None:
        patterns = self.model.run.patterns
        for row in sorted({*self.kept} & {*self.added})[:1]:
            raise PdpError(f"pattern {patterns.names[row]} cannot be both kept and added later")
        if self.stages and (self.added or self.subset is not None):
            raise PdpError("stages choose the patterns, so they cannot go with subset or add")
        least, most = max(1, len(self.kept)), len(patterns) - len(self.added)
        if self.subset is not None and not least <= self.subset <= most:
            raise PdpError(
                f"a subset needs from {least:,} to {most:,} patterns here, not {self.subset:,}"
            )
        if not len(self._patterns(0).training_rows):
            raise PdpError("the first phase would have no patterns to train on")

    @property
    def holds_out(self) -> bool:
        """Whether a run ends with patterns that it has never trained on."""
        return bool(self.with_added(self._patterns(0)).held_out.any())

    @property
    def differs_by_seed_alone(self) -> bool:
        """Whether all runs train on the model's own patterns, and are tested only at the end."""
        has_own_patterns = self.subset is not None or self.random_targets or self.kept
        return not (has_own_patterns or self.added or self.stages or self.followed_sets)

    @cached_property
    def schedule(self) -> tuple[Stage, ...]:
        """A run with no stages is one long stage."""
        run = self.model.run
        return self.stages or (Stage(run.patterns.stage, int(run.settings["nepochs"])),)

    @cached_property
    def followed_sets(self) -> tuple[str, ...]:
        """Those that get curves. A model with one set gets none, since testing takes time."""
        given = self.model.run.patterns
        if not self.model.program.takes_targets:  # Without targets there is no score.
            return ()
        if self.added or not (self.stages or given.labelled_sets or len(given.test_rows)):
            return ()
        # From stage to stage "training" would mean other patterns.
        is_moving = any(stage.sets for stage in self.stages)
        return tuple(name for name in self._patterns(0).sets if name != TRAINING or not is_moving)

    @cached_property
    def examined_runs(self) -> float:
        """Among how many of the first runs the hidden units are given roles.

        An adder's carries are quick to check. Describing any other unit can take longer than
        training it, so a sample has to do.
        """
        run = self.model.run
        hidden, values = run.network.n_hidden, len(run.patterns) * run.network.n_units
        if not (self.tallies_roles and hidden and values <= _MOST_EXAMINED_VALUES):
            return 0
        is_adder = not self.random_targets and Responses.of(run).carries
        return math.inf if is_adder else _MOST_DESCRIBED_UNITS // hidden

    def started(self, seed: int) -> Run:
        """The run of this seed at epoch 0."""
        run = self.model.run.restarted(seed)
        if self.present_weights:
            run.weights[:] = self.model.run.weights
        patterns = self._patterns(seed)
        if self.stages:
            patterns = replace(patterns, stage=self.stages[0].sets)
        return run if patterns is run.patterns else changes.with_patterns(run, patterns)

    def with_added(self, patterns: PatternSet) -> PatternSet:
        """The patterns of the second phase, given those of the first."""
        return replace(patterns, held_out=patterns.held_out & ~self._is_added)

    def replaying(self, simulation: Simulation, seed: int) -> Steps[Outcome]:
        """Put this seed's run in the place of what the simulation holds, and train it."""
        model = replace(self.model, run=self.started(seed), journal=Journal())
        simulation.open_document(model, f"replay seed {seed}")
        first, *later = self.schedule
        branch = simulation.document.branch
        outcome = yield from simulation.runner.training(first.epochs)
        for stage in later:
            if branch is simulation.document.branch:  # Else the user has put the run away.
                simulation.set_stage(stage.sets)
                outcome = yield from simulation.runner.training(stage.epochs)
        if self.added and outcome.solved:
            simulation.use_patterns(self.with_added(simulation.patterns), "add patterns")
            outcome = yield from simulation.runner.training()
        return outcome

    @cached_property
    def _is_added(self) -> Bools:
        return np.isin(np.arange(len(self.model.run.patterns)), self.added)

    def _patterns(self, seed: int) -> PatternSet:
        given = self.model.run.patterns
        if self.subset is None and not (self.random_targets or self.kept or self.added):
            return given
        random = generators.pattern_random(seed)
        held_out, targets = given.held_out | self._is_added, given.targets
        held_out[list(self.kept)] = False
        free = np.delete(np.arange(len(given)), [*self.kept, *self.added])
        if self.subset is not None:
            held_out[free] = True
            if count := self.subset - len(self.kept):
                drawn = generators.with_random_subset(given.taking(free), count, random)
                held_out[free] = drawn.held_out
        if self.random_targets:
            targets = targets.copy()
            targets[free] = generators.with_random_targets(given, random).targets[free]
        return replace(given, held_out=held_out, targets=targets)


def find_condition(name: str, conditions: Sequence[Condition]) -> int:
    """By its title, or by its label or the start of that."""
    titles, labels = [c.title for c in conditions], [c.label for c in conditions]
    return titles.index(name) if name in titles else choose(name, labels, "a condition")
