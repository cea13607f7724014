import math

import numpy as np
import pytest

from pdpsim.analysis.experiments.results import success_plot, tss_plot
from pdpsim.analysis.experiments.spelling import amount, percent, ranged, rate
from pdpsim.analysis.experiments.summary import Estimate, Summary, mean, median, share
from pdpsim.analysis.experiments.trial import Trial


def summary_of(*epochs):
    """None is a run that failed after 100 epochs."""
    return Summary(
        [
            Trial(
                seed, "solved" if count else "ran all epochs", count or 100, 0.0 if count else 1.0
            )
            for seed, count in enumerate(epochs)
        ]
    )


def test_failures_count_as_infinitely_long():
    summary = summary_of(10, None, 40, 20, None)
    assert summary.success.value == 0.6
    assert summary.median_epochs.value == 40
    assert summary.median_solved_epochs.value == 20
    assert summary.tau.value == pytest.approx(5 / (1 / 10 + 1 / 20 + 1 / 40))


def test_half_solved_has_no_finite_median():
    assert summary_of(10, None).median_epochs.value == math.inf
    assert summary_of(None, None).tau.value == math.inf


def test_no_runs_give_no_numbers():
    empty = summary_of()
    for estimate in empty.success, empty.median_epochs, empty.tau, empty.held_out:
        assert ranged(estimate) == "–"


@pytest.mark.parametrize(
    ("count", "total", "low", "high"),
    [(1, 10, 0.0179, 0.4042), (0, 20, 0, 0.1611), (81, 263, 0.2553, 0.3662), (29, 29, 0.8830, 1)],
)
def test_wilson_intervals(count, total, low, high):
    assert share(count, total)[1:] == pytest.approx((low, high), abs=1e-4)


def test_the_interval_of_a_median_of_100_runs_from_the_40th_to_the_61st():
    assert median(np.arange(1.0, 101)) == (50.5, 40, 61)


@pytest.mark.parametrize(("estimate", "truth"), [(median, math.log(2)), (mean, 1)])
def test_intervals_cover_the_truth_19_times_in_20(estimate, truth):
    samples = np.random.default_rng(0).exponential(size=(1000, 200))
    covered = [low <= truth <= high for _, low, high in map(estimate, samples)]
    assert 0.93 <= np.mean(covered) <= 0.98


def test_curves_rise_to_the_share_of_runs():
    results = [("a", summary_of(10, None, 40, 20))]
    line = success_plot(results).lines[0]
    assert dict(zip(line.x, line.y, strict=True)) == {10: 25, 20: 50, 40: 75, 100: 75}
    line = tss_plot(results).lines[0]
    assert dict(zip(line.x, line.y, strict=True)) == {0: 75, 1: 100}


def test_rounding_never_turns_nearly_all_into_all():
    assert [percent(v) for v in (0, 0.0001, 0.26, 0.9996, 1)] == [
        "0%",
        "0.1%",
        "26%",
        "99.9%",
        "100%",
    ]
    assert rate(Estimate(0.26, 0.234, 0.288)) == "26% (23–29)"
    assert [amount(v) for v in (4.237, 2689.4, math.inf)] == ["4.24", "2,689", "∞"]
