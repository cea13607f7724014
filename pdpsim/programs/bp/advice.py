"""What keeps backprop from learning."""

from collections.abc import Iterator

import numpy as np

from pdpsim.model.values import listing
from pdpsim.programs.base.findings import Case, Finding

SATURATED = 0.05
"""How near an end of its range an output is when its slope has all but gone."""


def twins(case: Case) -> Iterator[Finding]:
    """Under a gradient, hidden units with the same weights in and out stay the same for ever."""
    run, network = case.run, case.run.network
    if network.links or network.n_units > 1000:
        return
    units, groups = range(network.n_units), dict[bytes, list[str]]()
    arrays = run.weights, run.rates, run.state.gradients.dweight
    tables = [(network.matrix(a, units, units), a[network.n_slots :]) for a in arrays]
    for unit in network.hidden:
        wiring = np.hstack([np.hstack([w[unit], w[:, unit], b[unit]]) for w, b in tables]) + 0.0
        groups.setdefault(wiring.tobytes(), []).append(network.labels[unit])
    if len(twins := max(groups.values(), key=len, default=[])) > 1:
        yield Finding(
            "twins",
            f"{listing(twins, most=6)} are exactly alike.",
            "They have the same weights, so they get the same changes and act as one unit.",
            "Start from random weights (a weight range above 0), or change one weight by hand.",
        )


def saturation(case: Case) -> Iterator[Finding]:
    outputs, function = case.results.outputs, case.function
    if not (function and function.is_bounded):
        return
    half, middle = (function.high - function.low) / 2, function.middle
    stuck = (np.abs(outputs - middle) > (1 - 2 * SATURATED) * half) & (np.abs(case.errors) > half)
    stuck &= np.abs(case.results.targets - middle) <= half
    if not stuck.any():
        return
    row, output = np.unravel_index(np.abs(case.errors * stuck).argmax(), stuck.shape)
    a, rows = outputs[row, output], np.flatnonzero(stuck.any(axis=1))
    detail = (
        f"It gives {a:.4f} where the target is {case.results.targets[row, output]:g}. Its slope "
        f"there, {function.slope_formula}, is only {function.slope(a):.2g}, so the error hardly "
        "moves the weights. "
    )
    if stuck.sum() > 1:
        detail += f"{stuck.sum():,} outputs are stuck like this, on {case.names(rows)}. "
    yield Finding(
        "saturated",
        f"{case.output_name(int(output))} is saturated on the wrong side for "
        f"{case.names([int(row)])}.",
        f"{detail}That makes {np.sum(case.errors[stuck] ** 2):.3g} of the tss of "
        f"{case.results.tss:.3g}.",
        "Try a new start, a lower learning rate or momentum, or a highest target (tmax) of 0.9.",
        case.rows(rows),
    )
