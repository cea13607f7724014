"""Reasons why no amount of training can succeed."""

from collections.abc import Iterator

import numpy as np

from pdpsim.analysis.diagnose.solvability import MOST_VALUES, inseparable, residuals, with_bias
from pdpsim.model.arrays import Bools, Floats, Ints
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import listing, readable
from pdpsim.model.wiring import depths
from pdpsim.programs.base.findings import Case, Finding
from pdpsim.programs.base.program import KEEP_TABLE
from pdpsim.simulation.edits.table import table_of

MOST_LARGE_CHECKS = 20
"""With more units than this to check, the set must be smaller in proportion."""
_REWIRE = "Free the bias or the fixed weights, or add the missing connections."


def finding_obstacles(case: Case) -> Steps[list[Finding]]:
    found = list(_out_of_range(case))
    if case.run.has_memory:  # Equal inputs may then rightly have different targets.
        return found
    groups = _contradictory_groups(case)
    if groups:
        found.append(_contradiction(case, groups))
    if case.is_learned:
        return found
    network = case.run.network
    direct = [
        output
        for output, unit in enumerate(network.outputs)
        if np.all(network.senders(unit) < network.n_inputs)
    ]
    keeps_table = case.run.table and case.run.settings[KEEP_TABLE]
    checks = len(network.receivers) if keeps_table else len(direct)
    if checks and case.inputs.size * max(1, checks / MOST_LARGE_CHECKS) > MOST_VALUES:
        detail = "This set is too large to check whether a single layer of weights can learn it."
        return [*found, Finding("unchecked", "One check was left out.", detail)]
    if case.is_linear:
        found += yield from _fitting(case, direct, _least_tss(case, groups))
    elif case.function and case.function.is_bounded:
        usable = np.ones(len(case.inputs), bool)
        usable[[position for group in groups for position in group]] = False
        found += yield from _separating(case, direct, usable, case.function.rest)
    if keeps_table:
        found += yield from _checking_table(case)
    return found


def _out_of_range(case: Case) -> Iterator[Finding]:
    if case.function is None:
        return
    targets, low, high = case.results.targets, case.function.low, case.function.high
    if len(beyond := np.flatnonzero(np.any((targets > high) | (targets < low), axis=1))):
        yield Finding(
            "out of range",
            "Some targets are out of reach.",
            f"These outputs stay between {low:g} and {high:g}, but more or less is asked for in "
            f"{case.names(beyond)}.",
            "Scale the targets into that range, or use the pattern associator's linear outputs.",
            case.rows(beyond),
        )
    is_shared = (
        case.function.is_normalised and sum(g.is_output for g in case.run.network.groups) < 2
    )
    if is_shared and len(several := np.flatnonzero((targets > 0.5).sum(axis=1) > 1)):
        yield Finding(
            "out of range",
            "Some patterns need several outputs on, which softmax cannot give.",
            f"Softmax outputs add up to 1, but more is asked for in {case.names(several)}.",
            "Make the outputs logistic.",
            case.rows(several),
        )


def _contradictory_groups(case: Case) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for position, inputs in enumerate(case.inputs):
        groups.setdefault((inputs + 0.0).tobytes(), []).append(position)  # -0 becomes 0.

    def differ(targets: Floats) -> bool:
        return bool(np.any(np.fmax.reduce(targets) > np.fmin.reduce(targets)))

    return [g for g in groups.values() if len(g) > 1 and differ(case.results.targets[g])]


def _least_tss(case: Case, groups: list[list[int]]) -> float:
    """What is left when each group gets the best single answer."""
    total, off = 0.0, case.run.program.off
    for group in groups:
        targets = np.ma.masked_invalid(case.results.targets[group])
        is_two_valued = case.function and case.function.is_two_valued
        answers = (off, 1.0) if is_two_valued else (targets.mean(axis=0),)
        costs = [(((targets - a) / (1 - off)) ** 2).sum(axis=0).filled(0) for a in answers]
        total += float(np.min(costs, axis=0).sum())
    return total


def _contradiction(case: Case, groups: list[list[int]]) -> Finding:
    others = listing([f"({case.names(group)})" for group in groups[1:]], most=4)
    return Finding(
        "contradiction",
        f"{case.names(groups[0])} have the same inputs but different targets.",
        f"{f'So do {others}. ' if others else ''}The network cannot tell them apart, so the "
        f"tested tss cannot stay below {readable(_least_tss(case, groups))}.",
        "Correct or remove one of them, or add an input on which they differ.",
        case.rows(position for group in groups for position in group),
    )


def _own_wiring(case: Case, output: int) -> tuple[Floats, Floats]:
    """The inputs whose weights can learn, and what the others add to the net input."""
    network, unit = case.run.network, case.run.network.outputs[output]
    places = np.append(network.places_to(unit), network.n_slots + unit)
    inputs, learns = with_bias(case.inputs[:, network.senders(unit)]), network.learns[places]
    return inputs[:, learns], inputs[:, ~learns] @ case.run.weights[places[~learns]]


def _fitting(case: Case, outputs: list[int], contradicted: float) -> Steps[list[Finding]]:
    own, best = np.zeros(len(case.inputs)), 0.0
    for output in outputs:
        targets = case.results.targets[:, output]
        inputs, offsets = _own_wiring(case, output)
        own += residuals(inputs, targets - offsets) ** 2
        best += float(np.sum(residuals(with_bias(case.inputs), targets) ** 2))
        yield Tick()
    least = float(own.sum())
    if least <= max(case.goal, contradicted * (1 + 1e-6)):
        return []
    worst = case.worst(own)
    detail = f"The best weights leave a tss of {readable(least)}, mostly on {case.names(worst)}."
    if least > best * (1 + 1e-6):
        detail += f" With every weight and bias free it would be {readable(best)}."
    if best <= max(case.goal, contradicted * (1 + 1e-6)):
        headline = "These connections cannot learn this set."
        return [Finding("wiring", headline, detail, _REWIRE, case.rows(worst))]
    headline = "No linear network can learn this set exactly."
    advice = "The targets are not weighted sums of the inputs. Try hidden units and backprop."
    return [Finding("not linear", headline, detail, advice, case.rows(worst))]


def _separating(case: Case, outputs: list[int], usable: Bools, rest: float) -> Steps[list[Finding]]:
    found: dict[str, list[tuple[str, Ints]]] = {"inseparable": [], "wiring": []}
    for output in outputs:
        targets = case.results.targets[:, output]
        rows = np.flatnonzero(usable & (np.abs(targets - case.middle) > 0))
        on = targets[rows] > case.middle
        ties = (rest - case.middle) * (targets[rows] - case.middle) > 0
        inputs, offsets = _own_wiring(case, output)
        if len(stuck := inseparable(inputs[rows], on, offsets[rows], ties)):
            yield Tick()
            always = inseparable(with_bias(case.inputs[rows]), on)
            kind, stuck = ("inseparable", always) if len(always) else ("wiring", stuck)
            found[kind].append((case.output_name(output), rows[stuck]))
        yield Tick()
    words = {
        "inseparable": (
            "No network without hidden units can learn this set.",
            "No weights from the inputs alone",
            "The set is not linearly separable. Put hidden units before that output, and use "
            "backprop or CHIR.",
        ),
        "wiring": (
            "These connections cannot learn this set.",
            "No values of its free weights",
            _REWIRE,
        ),
    }
    return [_conflict(case, kind, *words[kind], stuck) for kind, stuck in found.items() if stuck]


def _conflict(
    case: Case, kind: str, headline: str, subject: str, advice: str, stuck: list[tuple[str, Ints]]
) -> Finding:
    (name, rows), others = stuck[0], listing([name for name, _ in stuck[1:]], most=6)
    detail = f"{subject} make {name} right on {case.names(rows)}{' at once' * (len(rows) > 1)}."
    if others:
        detail += f" There is such a conflict for {others} too."
    return Finding(kind, headline, detail, advice, case.rows(rows))


def _checking_table(case: Case) -> Steps[list[Finding]]:
    """Each layer of a table that is kept must be separable from the layer before."""
    run, depth, stuck = case.run, depths(case.run.network), []
    table = table_of(run).entries[run.patterns.training_rows]
    states = np.hstack([case.inputs, table, case.results.targets])
    for unit in run.network.receivers:
        below = with_bias(states[:, depth == depth[unit] - 1])
        if len(rows := inseparable(below, states[:, unit] > 0)):
            stuck.append((run.network.labels[unit], rows))
        yield Tick()
    headline = "The perceptron rule cannot learn this table."
    advice = "Change the table for one of those patterns, or switch off Keep my table."
    return [_conflict(case, "table", headline, "No weights", advice, stuck)] if stuck else []
