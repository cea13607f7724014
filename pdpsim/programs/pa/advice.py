"""What keeps the pattern associator from learning."""

from collections.abc import Iterator

import numpy as np

from pdpsim.model.values import readable
from pdpsim.programs.base.findings import Case, Finding


def divergence(case: Case) -> Iterator[Finding]:
    """Only linear outputs have an error that can grow without limit."""
    if not case.is_linear or not case.run.presented:
        return
    recent, tss = case.curve.high[-4:], case.results.tss
    silent = float(np.nansum(case.results.targets**2))  # The tss of outputs that are all 0.
    is_rising = len(recent) == 4 and np.all(recent[1:] > recent[:-1]) and recent[-1] > 2 * silent
    if not is_rising and tss <= 100 * max(silent, case.curve.low[:1].sum()):
        return
    lengths = np.sum(case.inputs**2, axis=1) + case.run.network.learns[-1]
    longest = int(lengths.argmax())
    detail = f"The tss has grown to {readable(tss)}."
    if case.run.settings["hebb"]:
        detail += " The Hebb rule never looks at the error, so the weights grow with every epoch."
        advice = "Reset, and train for fewer epochs or use the delta rule."
    else:
        detail += f" Each step overshoots; pattern {case.names([longest])} has the largest inputs."
        safe = readable(1 / max(lengths[longest], 1e-9), 2)
        advice = f"Set the learning rate below {safe}, then reset."
    yield Finding("divergence", "Training is diverging.", detail, advice, case.rows([longest]))
