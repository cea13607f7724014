"""The pattern that the panels show, and presenting it again on a copy of the run."""

import numpy as np

from pdpsim.programs.base.evaluation import context_of
from pdpsim.programs.base.run import Run, Test


def row_in_view(run: Run) -> int | None:
    """Before any pattern is presented, that is the first. None for inputs that were typed in."""
    return 0 if run.is_fresh and len(run.patterns) else run.pattern


def unpresented_row(run: Run) -> int | None:
    """The row in view, if the units have not yet had that pattern as it now is."""
    return row_in_view(run) if run.is_fresh or run.repatterned else None


def is_shown_in_turn(run: Run) -> bool:
    """Whether the pattern in view is shown after those before it, as Patterns lists it."""
    is_tested = run.tested_from is not None and not run.edited
    return run.has_memory and row_in_view(run) is not None and not is_tested


def begin_again(run: Run, copy: Run, *, from_units: bool) -> Test:
    """A test of the pattern in view, on a copy of the run.

    With `from_units` it has the inputs and targets that the units were last given, which may be
    noisy or incomplete, in place of those in the pattern set.
    """
    row = row_in_view(run)
    copy.arrays.clock["phase"] = 0
    if row is not None and is_shown_in_turn(run):
        copy.arrays.activation[:] = context_of(run, row)
    elif run.tested_from is not None:
        copy.arrays.activation[:] = run.tested_from
    if row is None or (from_units and unpresented_row(run) is None):
        return copy.begin_test(run.current_pattern())
    return copy.begin_test(np.array([row]))


def refreshed(run: Run) -> Run:
    """A scratch copy in which the pattern in view has gone through the present weights."""
    copy, row = run.scratch(), row_in_view(run)
    test = begin_again(run, copy, from_units=not is_shown_in_turn(run))
    test.config = run.program.without_noise(run.config)
    test.advance()
    copy.arrays.stats[["patno", "tss"]] = -1 if row is None else row, run.arrays.stats["tss"][0]
    return copy
