"""A still copy of a simulation, which figures and panels read while training goes on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pdpsim.simulation.base import Base
from pdpsim.simulation.history import Document, HasDocument
from pdpsim.simulation.run import Run

QUICK_WORK = 4_000_000
"""Weights times patterns that can be tested between two frames."""


@dataclass(frozen=True, eq=False)
class Snapshot(HasDocument):
    document: Document
    compiled: bool = True
    """Whether the rule's kernel can be called without waiting for the compiler."""
    undo_label: str = ""
    redo_label: str = ""
    screen_is_clear: bool = False

    @classmethod
    def of(cls, simulation: Base, *, compiled: bool = True, in_passing: bool = False) -> Self:
        """A snapshot taken `in_passing`, as training goes on, saves time by not copying the
        momentum and the gradient sums, so those may be a little newer than its weights.
        """
        sharing = simulation.rule.per_place if in_passing else ()
        past, future = simulation.history.past, simulation.history.future
        return cls(
            replace(simulation.document, run=simulation.run.copy(sharing)),
            compiled,
            past[-1].label if past else "",
            future[-1].label if future else "",
            simulation.screen_is_clear,
        )

    @cached_property
    def shown(self) -> Run:
        """The run with activations that agree with its present weights, so that sums add up.

        Where presenting the inputs again would give another answer, the engine's own stands.
        """
        run = self.run
        can_repeat = run.edited or run.is_shown_in_turn or run.rule.rests_on_inputs_alone(run)
        return run.refreshed() if self.compiled and run.network.n_units and can_repeat else run

    @cached_property
    def tested_tss(self) -> float | None:
        """The tss of the present weights, if that is quick to find."""
        run, rows = self.run, self.patterns.training_rows
        cycles = 1 if run.rule.resume_phase(run) is None else run.settings["ncycles"]
        is_quick = 0 < len(rows) * (run.network.size + 100) * cycles <= QUICK_WORK
        return run.tested_tss(rows) if self.compiled and is_quick else None
