"""The last part of the addition paper: training on some of the sums, or on random targets."""

import numpy as np

from pdpsim.analysis.experiments import Condition, Experiment, Summary, conditions_of
from pdpsim.analysis.experiments.results import labelled, success_plot, summary_sheet, tss_plot
from pdpsim.analysis.experiments.spelling import amount, percent, ranged, rate
from pdpsim.analysis.experiments.summary import Estimate, median, share
from pdpsim.analysis.studies.adders import METHOD, SOURCE, adder
from pdpsim.analysis.studies.study import Claim, Study, against, against_sample, claims, holds
from pdpsim.model.report import Part
from pdpsim.model.values import listing
from pdpsim.simulation import Simulation

_NETWORK = (
    "The network is the adder with three hidden units (4×1×1×1×3), and its output biases are free "
    f"to learn. {METHOD} The learning rate is 0.2."
)
_CHANCE = 1 / 8
_NEAR_FLOOR = 0.6

# The paper's table for its set "b": the epoch at which each successful run met the goal.
_PUBLISHED_RUNS = 13
_PUBLISHED_FIRST = 227, 294, 364, 298, 343, 277, 323, 261, 243, 255, 211
_PUBLISHED_SECOND = 315, 413, 603, 855, 733, 556, 516, 390, 975


def _half(experiment: Experiment) -> list[Part]:
    summaries = experiment.summaries
    success = share(sum(len(s.solved) for s in summaries), sum(s.runs for s in summaries))
    right = [Summary(s.solved).held_out.value for s in summaries]
    return [
        summary_sheet(experiment),
        claims(
            (
                "none of 20 runs learned even the sums that it was given",
                f"{rate(success)} learn them",
                against_sample(success, 0, 20),
            ),
            (
                "so few sums do not teach addition",
                f"after 8, 9 and 10 sums, those that learn get {listing([*map(percent, right)])} "
                f"of the others right; chance is {_CHANCE:.1%}",
                holds(not any(value > 0.5 for value in right)),
            ),
        ),
        "The paper used just two sets of sums, which are lost, and each of our runs draws its own. "
        "Two hard sets could explain its 20 failures.",
        tss_plot(labelled(experiment)),
    ]


def _with_last(*patterns: tuple[str, list[int]]) -> Simulation:
    """The adder's patterns with these answers to 2+2 at the end, as if added to the file."""
    simulation = adder(3)
    simulation.remove_patterns(["2+2"])
    for name, targets in patterns:
        simulation.add_pattern(name, [1, 0, 1, 0], targets)
    return simulation


def _random_conditions() -> list[Condition]:
    levels = {"subset": "8", "targets": "random", "add": "2+2=4"}
    return conditions_of(_with_last(("2+2=4", [1, 0, 0])), levels, "random targets, then 2+2=4")


def _random(experiment: Experiment) -> list[Part]:
    summary = experiment[0]
    first = share(len(summary.first_phases), summary.runs)
    second = share(len(summary.solved), len(summary.first_phases))
    learned, relearned = len(_PUBLISHED_FIRST), len(_PUBLISHED_SECOND)

    def timing(what: str, ours: Estimate, published: tuple[int, ...]) -> Claim:
        theirs = median(published)
        return (
            f"the median run learns {what} by epoch {amount(theirs.value)}",
            ranged(ours),
            against(ours, theirs),
        )

    return [
        claims(
            (
                f"{learned} of {_PUBLISHED_RUNS} runs learn the random targets",
                rate(first),
                against_sample(first, learned, _PUBLISHED_RUNS),
            ),
            timing("them", median(summary.first_phases), _PUBLISHED_FIRST),
            (
                f"{relearned} of those {learned} then learn 2+2=4",
                rate(second),
                against_sample(second, relearned, learned),
            ),
            timing("that", summary.median_solved_epochs, _PUBLISHED_SECOND),
        ),
        "The paper's runs seem to have had eight or nine patterns from one random set, which is "
        "lost. Each of ours draws its own, so ours include harder and easier sets. The plot counts "
        "a run as solved when it has learned 2+2=4 too.",
        success_plot(labelled(experiment)),
    ]


def _contradiction_conditions() -> list[Condition]:
    model = _with_last(("2+2=6", [1, 1, 0]), ("2+2=4", [1, 0, 0]))
    levels = {"subset": "8", "targets": "random", "keep": "2+2=6", "add": "2+2=4"}
    return conditions_of(model, levels, "2+2=6, then 2+2=4")


def _contradiction(experiment: Experiment) -> list[Part]:
    summary = experiment[0]
    ends = np.array([trial.tss for trial in summary.trials if trial.first_phase is not None])
    first = share(len(ends), summary.runs)
    floor = share(int(np.sum(ends < _NEAR_FLOOR)), len(ends))
    lowest = ends.min() if len(ends) else np.nan
    return [
        claims(
            ("3 of 6 runs learn the first set", rate(first), against_sample(first, 3, 6)),
            ("2 of those 3 then reach tss 0.5", rate(floor), against_sample(floor, 2, 3)),
            (
                "no run can do better",
                f"the lowest tss is {amount(lowest)}",
                holds(not lowest < 0.5),
            ),
        ),
        "The twos output cannot be both 1 and 0. Its best compromise is 0.5, which leaves an error "
        "of 0.25 on each of the two patterns, and so a tss of 0.5. Learning after each pattern "
        f"keeps pulling it to and fro, so we count any tss below {_NEAR_FLOOR} as reaching 0.5. "
        "The plot includes the runs that never learned the first set.",
        tss_plot(labelled(experiment)),
    ]


STUDIES = (
    Study(
        "half",
        "Half the patterns",
        SOURCE,
        "If the adder is trained on only 8, 9 or 10 of the 16 sums, does it work out the rest?",
        f"Each run draws its sums at random, and is tested on the others. {_NETWORK}",
        lambda: conditions_of(adder(3), {"subset": [8, 9, 10]}),
        _half,
        quick=200,
        full=1000,
    ),
    Study(
        "random-targets",
        "Random targets, then 2+2=4",
        SOURCE,
        "Can the adder's network memorise random answers to eight sums, and then learn that "
        "2+2=4 as well?",
        "Once the random answers are learned, 2+2=4 joins the patterns, and the count of epochs "
        f"goes on. {_NETWORK}",
        _random_conditions,
        _random,
        quick=300,
        full=1000,
    ),
    Study(
        "contradiction",
        "The contradicting pattern",
        SOURCE,
        "What does a network do with a contradiction? It first learns that 2+2=6, and is then "
        "also taught that 2+2=4.",
        "The first set is 2+2=6 and seven sums with random answers. Once it is learned, 2+2=4 "
        f"joins it. {_NETWORK}",
        _contradiction_conditions,
        _contradiction,
        quick=300,
        full=1000,
    ),
)
