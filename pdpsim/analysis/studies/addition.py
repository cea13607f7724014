"""Kawecki (1992), "Addition by Neural Net": can backprop find a binary adder?

The paper's seeds and weights are lost, so only rates can be compared.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdpsim.analysis.experiments import Condition, Experiment, Summary, conditions_of
from pdpsim.analysis.experiments.factors import Levels
from pdpsim.analysis.experiments.results import (
    Labelled,
    labelled,
    roles_sheet,
    success_plot,
    tss_plot,
)
from pdpsim.analysis.experiments.spelling import amount, percent, rate
from pdpsim.analysis.experiments.summary import Estimate, share
from pdpsim.analysis.hidden.roles import OBSCURE
from pdpsim.analysis.studies.adders import (
    METHOD,
    SOURCE,
    adder,
    adder_with_only_h2_to_fours,
    hand_set_adder,
)
from pdpsim.analysis.studies.study import Claim, Study, against_sample, claims, compatible, holds
from pdpsim.model.report import Part, Sheet
from pdpsim.simulation import Simulation

_SETTINGS: Levels = {"lrate": [0.2, 0.5], "lgrain": ["pattern", "epoch"]}
_COLUMNS = ["Learning rate 0.2, by pattern", "0.2, by epoch", "0.5, by pattern", "0.5, by epoch"]
_CLAMPED, _FREE, _PRUNED = "clamped", "free", "free, only h2 feeds fours"
_BY_HAND = "by hand"
_SCALE = 0.6


def _at_each_setting(model: Simulation, label: str, biases: str) -> list[Condition]:
    return conditions_of(model, {"biases": biases, **_SETTINGS}, label)


def _row(experiment: Experiment, label: str) -> list[Summary]:
    """In the order of the columns."""
    pairs = zip(experiment.conditions, experiment.summaries, strict=True)
    return [summary for c, summary in pairs if c.label.startswith(f"{label}, lrate")]


def _sheet(experiment: Experiment, labels: Sequence[str]) -> Sheet:
    def cell(summary: Summary) -> str:
        epochs = f"; {amount(summary.median_solved_epochs.value)}" if summary.solved else ""
        return rate(summary.success) + epochs

    rows = [[label, *map(cell, _row(experiment, label))] for label in labels]
    return Sheet("Runs solved; median epochs of those", ["Output biases", *_COLUMNS], rows)


def _first_column(experiment: Experiment, labels: Sequence[str]) -> Labelled:
    return [(label, _row(experiment, label)[0]) for label in labels]


def stuck_at_one(summary: Summary) -> Estimate:
    """A tss within 0.1 of 1 is one bit that is wholly wrong."""
    return share(int(np.sum(np.abs(summary.final_tss - 1) < 0.1)), summary.runs)


def _span(estimates: Sequence[Estimate]) -> str:
    values = [estimate.value for estimate in estimates]
    return " to ".join(dict.fromkeys(percent(f(values)) for f in (min, max)))


def _settings_claim(row: Sequence[Summary]) -> Claim:
    rates = [summary.success for summary in row]
    overlap = max(r.low for r in rates) <= min(r.high for r in rates)
    return (
        "the settings hardly matter",
        f"{_span(rates)} solved with free biases",
        compatible(overlap),
    )


def _hand_conditions() -> list[Condition]:
    exact, free, held, zero = (hand_set_adder(scale) for scale in (1, _SCALE, _SCALE, _SCALE))
    for unit in held.network.outputs:
        held.freeze(unit)
    zero.clamp_output_biases()
    models = {
        "as set": exact,
        f"scaled by {_SCALE}, free": free,
        f"scaled by {_SCALE}, clamped as set": held,
        f"scaled by {_SCALE}, clamped at 0": zero,
    }
    return [
        replace(conditions_of(model, {"start": "present"}, f"{_BY_HAND}, {name}")[0], most_runs=1)
        for name, model in models.items()
    ]


def _smallest_conditions() -> list[Condition]:
    return [
        *_at_each_setting(adder(2), _CLAMPED, "clamped"),
        *_at_each_setting(adder(2), _FREE, "free"),
        *_at_each_setting(adder_with_only_h2_to_fours(), _PRUNED, "free"),
        *_hand_conditions(),
    ]


def _smallest(experiment: Experiment) -> list[Part]:
    labels = _CLAMPED, _FREE, _PRUNED
    clamped, free, pruned = (_row(experiment, label) for label in labels)
    by_hand = {
        c.label.removeprefix(f"{_BY_HAND}, "): experiment[c.label].trials[0]
        for c in experiment.conditions
        if c.present_weights
    }
    rows = [[name, t.ending, f"{t.epochs:,}", amount(t.tss)] for name, t in by_hand.items()]
    _, hand_free, _, hand_zero = by_hand.values()
    solved, runs = sum(len(s.solved) for s in clamped), sum(s.runs for s in clamped)
    stuck = [stuck_at_one(summary) for summary in clamped]
    return [
        _sheet(experiment, labels),
        Sheet(
            "Carry units set by hand",
            ["Weights and output biases", "Ending", "Epochs", "tss"],
            rows,
        ),
        claims(
            (
                "clamped biases: it never learned",
                f"{solved:,} of {runs:,} solved",
                holds(not solved),
            ),
            (
                "clamped biases: it always ended at tss 1",
                f"{_span(stuck)} end there",
                holds(any(estimate.high == 1 for estimate in stuck)),
            ),
            (
                "free biases: one run in ten",
                f"{percent(free[0].success.value)} in the first column",
                against_sample(free[0].success, 1, 10),
            ),
            (
                "only h2 to fours: one success, many failures",
                f"{_span([s.success for s in pruned])} solved",
                holds(pruned[0].success.value < 0.5 and any(s.solved for s in pruned)),
            ),
            (
                "weights set by hand lead to a solution",
                f"free: {hand_free.ending}; clamped at 0: {hand_zero.ending}",
                holds(hand_free.solved),
            ),
            _settings_claim(free),
        ),
        "The plots show the first column. With the output biases at 0, the hand-set carry units "
        "are both off for 0+0, so every output is then 0.5.",
        success_plot(_first_column(experiment, labels)),
        tss_plot(_first_column(experiment, labels)),
    ]


def _spare(experiment: Experiment) -> list[Part]:
    labels = _CLAMPED, _FREE
    clamped, free = (_row(experiment, label) for label in labels)
    stuck = [stuck_at_one(summary) for summary in clamped + free]
    return [
        _sheet(experiment, labels),
        claims(
            (
                "it learns with clamped and with free biases",
                f"{percent(clamped[0].success.value)} and {percent(free[0].success.value)} in the "
                "first column",
                holds(bool(clamped[0].solved and free[0].solved)),
            ),
            (
                "it occasionally sticks at tss 1",
                f"{_span(stuck)} of runs do",
                "more often" if np.median([s.value for s in stuck]) > 0.25 else "holds",
            ),
            _settings_claim(free),
        ),
        "We take 'occasionally' to mean at most one run in four. The plots show the first column.",
        success_plot(_first_column(experiment, labels)),
        tss_plot(_first_column(experiment, labels)),
    ]


def _roles_conditions() -> list[Condition]:
    return [
        conditions_of(adder(hidden), {"biases": how}, f"4{'×1' * hidden}×3, {how}")[0]
        for hidden, how in ((2, _FREE), (3, _CLAMPED), (3, _FREE))
    ]


def _roles(experiment: Experiment) -> list[Part]:
    sheet, summaries = roles_sheet(labelled(experiment)), experiment.summaries
    if sheet is None:
        return ["No run has been solved, so there are no roles to count."]
    roles = sum((summary.roles for summary in summaries), Counter[str]())
    carry, anti, obscure = (
        sum(count for role, count in roles.items() if role.startswith(kind)) / roles.total()
        for kind in ("carry", "anti-carry", OBSCURE)
    )
    _, clamped, free = (summary.commutative for summary in summaries)
    return [
        sheet,
        claims(
            (
                "units become anti-carries more than carries",
                f"{percent(anti)} against {percent(carry)}",
                holds(anti > carry),
            ),
            ("some units do become carries", percent(carry), "holds" if carry else "not seen"),
            ("many have exceptions, or are obscure", percent(obscure), holds(obscure > 0.25)),
            (
                "a clamped network was commutative",
                f"{rate(clamped)} are",
                against_sample(clamped, 1, 1),
            ),
            ("a free network was not", f"{rate(free)} are", against_sample(free, 0, 1)),
        ),
    ]


STUDIES = (
    Study(
        "adder",
        "The 4×1×1×3 adder",
        SOURCE,
        "Two hidden units are just enough to add two 2-bit numbers: one for each carry. Does "
        f"learning find them? {METHOD}. The paper does not give its settings here, so we try four. "
        "The output biases are clamped at 0 or free.",
        _smallest_conditions,
        _smallest,
        quick=60,
        full=1000,
    ),
    Study(
        "spare-unit",
        "The 4×1×1×1×3 adder",
        SOURCE,
        f"Does a spare hidden unit keep the adder out of local minima? {METHOD}, at four settings. "
        "The output biases are clamped at 0 or free.",
        lambda: [c for how in (_CLAMPED, _FREE) for c in _at_each_setting(adder(3), how, how)],
        _spare,
        quick=100,
        full=1000,
    ),
    Study(
        "roles",
        "Hidden-unit roles and commutativity",
        SOURCE,
        "What do the hidden units of a working adder do? A unit has a role when being above 0.5 "
        "matches it on all 16 sums; an anti-carry is on when there is no carry. A run is "
        f"commutative when no hidden activation differs by 0.1 between a+b and b+a. {METHOD}, with "
        "learning rate 0.2.",
        _roles_conditions,
        _roles,
        quick=300,
        full=1000,
    ),
)
