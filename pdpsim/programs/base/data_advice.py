"""Faults of the data that hinder any rule which follows an error in small steps."""

from collections.abc import Iterator

import numpy as np

from pdpsim.model.values import readable
from pdpsim.programs.base.findings import Case, Finding

LARGE_INPUT = 5
FEWEST_SORTED_ROWS = 20


def unscaled_inputs(case: Case) -> Iterator[Finding]:
    run = case.run
    function = run.activation_of(run.network.receivers.start)
    largest = np.maximum(case.inputs.max(axis=0), -case.inputs.min(axis=0) * (not run.has_memory))
    if function and largest.max() > LARGE_INPUT:
        effect = "saturate the units that they feed" if function.is_bounded else "make huge steps"
        yield Finding(
            "unscaled",
            "The inputs are not scaled.",
            f"{run.network.labels[int(largest.argmax())]} reaches {readable(largest.max())}. "
            f"Inputs so large {effect}, and drown out the smaller ones.",
            "Open the table again and build a new network for it, with its columns scaled (in a "
            "command, import it with hidden=N).",
        )


def sorted_rows(case: Case) -> Iterator[Finding]:
    """For a rule that changes the weights after each pattern."""
    run, targets = case.run, np.nan_to_num(case.results.targets)
    if run.settings["shuffle"] or run.has_memory or len(targets) < FEWEST_SORTED_ROWS:
        return
    # In a random order, neighbours would differ by twice the variance.
    if np.mean(np.diff(targets, axis=0) ** 2) < 0.4 * targets.var(axis=0).mean():
        yield Finding(
            "sorted",
            "The patterns are sorted by their targets.",
            "Each epoch ends on a long stretch of like patterns, so the network leans toward "
            "their answer and forgets the others.",
            "Switch on Shuffle patterns.",
        )
