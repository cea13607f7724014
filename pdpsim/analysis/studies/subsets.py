"""The last part of the addition paper: training on some of the sums, or on random targets."""

import numpy as np

from pdpsim.analysis.experiments import Condition, Experiment, Summary, conditions_of
from pdpsim.analysis.experiments.results import labelled, success_plot, summary_sheet, tss_plot
from pdpsim.analysis.experiments.spelling import amount, percent, ranged, rate
from pdpsim.analysis.experiments.summary import Estimate, median, share
from pdpsim.analysis.studies.adders import METHOD, SOURCE, adder
from pdpsim.analysis.studies.study import Claim, Study, against, against_sample, claims, holds
from pdpsim.model.report import Part
from pdpsim.simulation import Simulation

_NETWORK = f"The network is 4×1×1×1×3 with free output biases. {METHOD}, with learning rate 0.2."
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
            ("none of 20 runs learned", f"{rate(success)} learn", against_sample(success, 0, 20)),
            (
                "so few sums do not teach addition",
                f"{', '.join(map(percent, right))} of the other sums right; chance is "
                f"{_CHANCE:.1%}",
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
        return f"{what}: median epoch {amount(theirs.value)}", ranged(ours), against(ours, theirs)

    return [
        claims(
            (
                f"random targets: {learned} of {_PUBLISHED_RUNS} runs learn them",
                rate(first),
                against_sample(first, learned, _PUBLISHED_RUNS),
            ),
            timing("random targets", median(summary.first_phases), _PUBLISHED_FIRST),
            (
                f"then 2+2=4: {relearned} of those {learned} learn it",
                rate(second),
                against_sample(second, relearned, learned),
            ),
            timing("then 2+2=4", summary.median_solved_epochs, _PUBLISHED_SECOND),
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
        "The twos output cannot be both 1 and 0, and the best compromise, 0.5, costs 0.25 on each "
        "pattern. Learning after each pattern keeps pulling it to and fro, so we count a tss below "
        f"{_NEAR_FLOOR} as reaching the floor. The plot includes the runs that never learned the "
        "first set.",
        tss_plot(labelled(experiment)),
    ]


STUDIES = (
    Study(
        "half",
        "Half the patterns",
        SOURCE,
        f"Trained on 8, 9 or 10 of the 16 sums, does the adder work out the rest? {_NETWORK}",
        lambda: conditions_of(adder(3), {"subset": [8, 9, 10]}),
        _half,
        quick=200,
        full=1000,
    ),
    Study(
        "random-targets",
        "Random targets, then 2+2=4",
        SOURCE,
        "Eight of the sums are given random answers. Once those are learned, 2+2=4 is added, and "
        f"the epochs are counted on. {_NETWORK}",
        _random_conditions,
        _random,
        quick=300,
        full=1000,
    ),
    Study(
        "contradiction",
        "The contradicting pattern",
        SOURCE,
        "The network learns that 2+2=6, among seven sums with random answers. Then 2+2=4 is added "
        f"beside it. {_NETWORK}",
        _contradiction_conditions,
        _contradiction,
        quick=300,
        full=1000,
    ),
)
