"""A still copy of a simulation, which figures and panels read while training goes on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pdpsim.model.measures import Score
from pdpsim.model.steps import finish
from pdpsim.programs.base.in_view import is_shown_in_turn, refreshed
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document, HasDocument
from pdpsim.simulation.scoring import sampled_scores, scoring
from pdpsim.simulation.simulation import Simulation

QUICK_WORK = 4_000_000
"""Weights times patterns that can be tested between two frames."""


@dataclass(frozen=True, eq=False)
class Snapshot(HasDocument):
    document: Document
    compiled: bool = True
    """Whether the program's kernel can be called without waiting for the compiler."""
    undo_label: str = ""
    redo_label: str = ""
    screen_is_clear: bool = False

    @classmethod
    def of(cls, simulation: Simulation, *, compiled: bool = True, in_passing: bool = False) -> Self:
        """A snapshot taken `in_passing`, as training goes on, saves time by not copying the
        momentum and the gradient sums, so those may be a little newer than its weights.
        """
        sharing = simulation.program.per_place if in_passing else ()
        past, future = simulation.editor.history.past, simulation.editor.history.future
        return cls(
            replace(simulation.document, run=simulation.run.copy(sharing)),
            compiled,
            past[-1].label if past else "",
            future[-1].label if future else "",
            simulation.screen_log.is_cleared,
        )

    @cached_property
    def shown(self) -> Run:
        """The run with activations that agree with its present weights, so that sums add up.

        Where presenting the inputs again would give another answer, the engine's own stands.
        """
        run = self.run
        can_repeat = run.edited or is_shown_in_turn(run) or run.program.rests_on_inputs_alone(run)
        is_possible = self.compiled and run.network.n_units and run.program.learns
        return refreshed(run) if is_possible and can_repeat else run

    @cached_property
    def scores(self) -> Mapping[str, Score] | None:
        """Of the present weights; None if that would take long to find."""
        if (found := sampled_scores(self.document)) is not None:
            return found
        return finish(scoring(self.run)) if self.compiled and self.is_quick else None

    @property
    def is_quick(self) -> bool:
        """Whether every pattern can be tested between two frames."""
        return len(self.patterns) * self.run.work_per_pattern <= QUICK_WORK
