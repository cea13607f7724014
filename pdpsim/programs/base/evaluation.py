"""Testing on a copy of a run. With memory, each pattern comes after those before it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.several import sped_up

if TYPE_CHECKING:
    from pdpsim.programs.base.run import Run

STRETCH, LEAD_IN = 1024, 128
"""With memory, a tested pattern follows its whole set. A set of more than one stretch is tested a
stretch at a time, each after the patterns that lead in to it, so that any row is quick to show."""
NO_ROWS = np.zeros((0, 0))


def context_of(run: Run, row: int) -> Floats:
    """The activations that a network with memory has when this pattern's turn comes."""
    _, order, position = next(_turns(run.patterns, np.array([row])))
    return _after(run, order[: position[0]], run.config).arrays.activation


def tested(run: Run, rows: Ints, config: Any, activations: Floats = NO_ROWS) -> Floats:
    """Each pattern's pss. Fills `activations`, if that has rows."""
    if not run.has_memory:
        return _after(run, rows, config, activations).arrays.pattern_error[rows]
    pss = np.zeros(len(rows))
    for wanted, order, positions in _turns(run.patterns, rows):
        kept = np.zeros((len(order), run.network.n_units)) if len(activations) else NO_ROWS
        pss[wanted] = _after(run, order, config, kept).arrays.pattern_error[rows[wanted]]
        if len(activations):
            activations[wanted] = kept[positions]
    return pss


def _turns(patterns: PatternSet, rows: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Orders in which these patterns come after those that they follow in an epoch.

    With each order come the indices of the rows that it serves, and their positions in it.
    The first pattern follows the last. Training patterns never follow held-out ones.
    """
    for is_trained, epoch in (True, patterns.training_rows), (False, np.arange(len(patterns))):
        indices = np.flatnonzero(patterns.is_trained[rows] == is_trained)
        turns = np.searchsorted(epoch, rows[indices])
        lead_in = len(epoch) if len(epoch) <= STRETCH else LEAD_IN
        for stretch in np.unique(turns // STRETCH):
            start, inside = stretch * STRETCH - lead_in, turns // STRETCH == stretch
            order = epoch[np.arange(start, turns[inside].max() + 1)]
            yield indices[inside], order, turns[inside] - start


def _after(run: Run, order: Ints, config: Any, activations: Floats = NO_ROWS) -> Run:
    """A scratch copy that has gone from rest through these patterns."""
    run = run.scratch()
    run.arrays.clock["phase"], run.arrays.activation[:] = 0, 0
    if len(order):
        test = run.begin_test(order)
        job = test.job._replace(activations=activations, first_error=run.network.outputs.start)
        test.config, test.job = config, sped_up(run, job)
        test.advance()
    return run
