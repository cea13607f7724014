"""What keeps backprop from learning."""

from collections.abc import Iterator

import numpy as np

from pdpsim.model.activations import LOGISTIC, RELU
from pdpsim.model.errors import counted
from pdpsim.model.projections import projections_of
from pdpsim.model.values import listing, readable
from pdpsim.programs.base.findings import Case, Finding

MOST_PATTERNS = 5000
"""Of a larger set, an evenly spaced sample is searched for dead units."""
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
    for unit in (unit for unit in network.hidden if not network.silenced[unit]):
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
    if not (function and np.isfinite(function.high - function.low)):
        return
    if case.run.settings["loss"] == "entropy":  # That takes no notice of the slope.
        return
    half, middle = (function.high - function.low) / 2, function.middle
    stuck = (np.abs(outputs - middle) > (1 - 2 * SATURATED) * half) & (np.abs(case.errors) > half)
    stuck &= np.abs(case.results.targets - middle) <= half
    if not stuck.any():
        return
    row, output = np.unravel_index(np.abs(case.errors * stuck).argmax(), stuck.shape)
    a, rows = outputs[row, output], np.flatnonzero(stuck.any(axis=1))
    own = LOGISTIC if function.is_normalised else function  # Against its own net input, the same.
    detail = (
        f"It gives {a:.4f} where the target is {case.results.targets[row, output]:g}. Its slope "
        f"there, {own.slope_formula}, is only {readable(own.slope(a), 2)}, so the error hardly "
        "moves the weights. "
    )
    if stuck.sum() > 1:
        detail += f"{stuck.sum():,} outputs are stuck like this, on {case.names(rows)}. "
    yield Finding(
        "saturated",
        f"{case.output_name(int(output))} is saturated on the wrong side for "
        f"{case.names([int(row)])}.",
        f"{detail}That makes {readable(np.sum(case.errors[stuck] ** 2), 3)} of the tss of "
        f"{readable(case.results.tss, 3)}.",
        "Try a new start, a lower learning rate or momentum, a highest target of 0.9, or "
        "cross-entropy as the error measure.",
        case.rows(rows),
    )


def dead_units(case: Case) -> Iterator[Finding]:
    """A ReLU that no pattern turns on has no slope anywhere, so it never learns again."""
    run, network = case.run, case.run.network
    spans = [units for group, units in network.spans.items() if group.activation == RELU.name]
    if not spans:
        return
    rows = run.patterns.training_rows
    highest = run.evaluate(rows[:: 1 + len(rows) // MOST_PATTERNS]).activations.max(axis=0)
    relus = [unit for units in spans for unit in units if not network.silenced[unit]]
    if dead := [network.labels[unit] for unit in relus if highest[unit] <= 0]:
        yield Finding(
            "dead",
            f"{len(dead):,} of the {counted(len(relus), 'ReLU unit')} never come on.",
            f"For {listing(dead, most=6)}, the net input is 0 or less on every pattern. The slope "
            "is then 0, so no error reaches the weights.",
            "Try a new start with a lower learning rate or momentum, or more units.",
        )


def unconnected(case: Case) -> Iterator[Finding]:
    """A group that was added and never joined up."""
    network = case.run.network
    found = projections_of(network)
    for group in (group for group in network.groups if group.is_hidden):
        hears = any(receiver == group.name != sender for receiver, sender in found)
        sends = any(sender == group.name != receiver for receiver, sender in found)
        if not (hears and (sends or group in network.contexts.values())):
            lack = "sends to" if hears else "hears from"
            headline = f"The group {group.name} {lack} no other group."
            yield Finding(
                "unconnected", headline, "So it does nothing.", "Connect it, or remove it."
            )
