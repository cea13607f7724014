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
_FOUR_SETTINGS = (
    "We try four settings: a learning rate of 0.2 or 0.5, with the weights changed after each "
    "pattern or once an epoch. The output biases are either clamped at 0 or free to learn."
)
_FIRST_SETTING = "at learning rate 0.2, by pattern"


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
    return Sheet(
        "Share of runs solved; and the median epochs that those took",
        ["Output biases", *_COLUMNS],
        rows,
    )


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
        f"with free biases, {_span(rates)} of runs learn, depending on the settings",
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
                "with the output biases clamped, it never learned",
                f"{solved:,} of {runs:,} runs learn",
                holds(not solved),
            ),
            (
                "with them clamped, it always ended at a tss of 1",
                f"{_span(stuck)} of runs end there",
                holds(any(estimate.high == 1 for estimate in stuck)),
            ),
            (
                "with them free, one run in ten learned",
                f"{percent(free[0].success.value)} learn {_FIRST_SETTING}",
                against_sample(free[0].success, 1, 10),
            ),
            (
                "with only h2 feeding the fours output, it learned once and often failed",
                f"{_span([s.success for s in pruned])} of runs learn",
                holds(pruned[0].success.value < 0.5 and any(s.solved for s in pruned)),
            ),
            (
                "weights set by hand lead to a solution",
                f"free biases: {hand_free.ending}; biases clamped at 0: {hand_zero.ending}",
                holds(hand_free.solved),
            ),
            _settings_claim(free),
        ),
        "The carry units that we set by hand are both off for 0+0. With the output biases at 0, "
        f"every output is then 0.5, which is wrong. The plots show the runs {_FIRST_SETTING}.",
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
                f"{percent(clamped[0].success.value)} and {percent(free[0].success.value)} of "
                f"runs learn {_FIRST_SETTING}",
                holds(bool(clamped[0].solved and free[0].solved)),
            ),
            (
                "it occasionally sticks at tss 1",
                f"{_span(stuck)} of runs do",
                "more often" if np.median([s.value for s in stuck]) > 0.25 else "holds",
            ),
            _settings_claim(free),
        ),
        "We take 'occasionally' to mean at most one run in four. A tss of 1 means that one bit of "
        f"one answer is wholly wrong. The plots show the runs {_FIRST_SETTING}.",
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
                f"{percent(anti)} of units are anti-carries, and {percent(carry)} are carries",
                holds(anti > carry),
            ),
            (
                "some units do become carries",
                f"{percent(carry)} do",
                "holds" if carry else "not seen",
            ),
            (
                "many have exceptions, or are obscure",
                f"{percent(obscure)} have no exact role",
                holds(obscure > 0.25),
            ),
            (
                "a clamped network was commutative",
                f"{rate(clamped)} of clamped networks are commutative",
                against_sample(clamped, 1, 1),
            ),
            (
                "a free network was not",
                f"{rate(free)} of free networks are commutative",
                against_sample(free, 0, 1),
            ),
        ),
    ]


STUDIES = (
    Study(
        "adder",
        "The 4×1×1×3 adder",
        SOURCE,
        "Can backprop find the smallest network that adds two 2-bit numbers? Two hidden units "
        "are just enough: one for each carry.",
        f"{METHOD} The paper does not give its settings here. {_FOUR_SETTINGS}",
        _smallest_conditions,
        _smallest,
        quick=60,
        full=1000,
    ),
    Study(
        "spare-unit",
        "The 4×1×1×1×3 adder",
        SOURCE,
        "Does a third, spare hidden unit keep the adder from getting stuck in a local minimum?",
        f"{METHOD} {_FOUR_SETTINGS}",
        lambda: [c for how in (_CLAMPED, _FREE) for c in _at_each_setting(adder(3), how, how)],
        _spare,
        quick=100,
        full=1000,
    ),
    Study(
        "roles",
        "Hidden-unit roles and commutativity",
        SOURCE,
        "What do the hidden units of a working adder do? They might signal a carry, or its "
        "absence (an anti-carry). And do they treat a+b and b+a alike, which makes the network "
        "commutative?",
        "A unit has a role if it is above 0.5 exactly when the role says so, on all 16 sums. A "
        "run is commutative if no hidden activation differs by 0.1 between a+b and b+a. "
        f"{METHOD} The learning rate is 0.2, and the output biases are either clamped at 0 or "
        "free to learn.",
        _roles_conditions,
        _roles,
        quick=300,
        full=1000,
    ),
)
