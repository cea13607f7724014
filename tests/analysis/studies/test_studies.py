"""Rates, never single seeds, since rounding differs between machines.

The expected values come from an independent prototype. Each margin is some three standard errors.
"""

import re

import pytest

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.experiments.summary import Estimate
from pdpsim.analysis.studies import STUDIES, chir_problems, run_study
from pdpsim.analysis.studies.study import against_sample, differences
from pdpsim.model.report import Sheet


def runs_of(study, label, runs, **settings):
    condition = next(c for c in STUDIES[study].conditions() if c.label == label)
    condition.model.run.settings.update(settings)
    return Experiment([condition], runs).run()[0]


def sheet(report, title):
    return next(p for p in report.parts if isinstance(p, Sheet) and p.title.startswith(title))


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_reports_from_one_run_and_from_none(name):
    study = STUDIES[name]
    experiment = study.planned(runs=1)
    assert study.report(experiment).parts == [study.question, f"Method: {study.method}"]
    assert len({condition.label for condition in experiment.conditions}) == experiment.total
    for condition in experiment.conditions:
        epochs = 1 if name == "words" else 40
        condition.model.run.settings.update(nepochs=epochs, ecrit=99 * (name == "roles"))
    report = study.report(experiment.run())
    sheets = [part for part in report.parts if isinstance(part, Sheet)]
    assert sheets
    assert all(len(row) == len(table.header) for table in sheets for row in table.rows)
    assert not re.search(r"\bnan\b", str(report))
    assert report.markdown(lambda plot: "x.svg").count("](x.svg)") == len(report.plots)


@pytest.mark.parametrize(
    ("study", "label", "runs", "tau"),
    [
        ("parity", "parity N=3, CHIR", 1000, 4.2),
        ("parity", "parity N=5, CHIR", 1000, 8.8),
        ("parity-symmetry", "parity+symmetry N=4, CHIR", 1000, 26),
    ],
)
def test_chir_takes_the_expected_time(study, label, runs, tau):
    summary = runs_of(study, label, runs)
    assert summary.tau.value == pytest.approx(tau, rel=0.15)
    assert summary.success.value > 0.94


@pytest.mark.parametrize(
    ("study", "label", "median"),
    [
        ("contiguity", "contiguity H=4, CHIR", 87),
        ("symmetry", "symmetry N=6, CHIR", 128),
        ("layers", "parity 6×12×6×1, CHIR", 74),
    ],
)
def test_other_forms_of_chir_take_the_expected_time(study, label, median):
    assert runs_of(study, label, 200).median_epochs.value == pytest.approx(median, rel=0.3)


def test_the_variant_needs_a_tenth_of_the_sweeps_on_parity_7():
    problem = chir_problems.PARITY[7]
    paper, ours = Experiment([problem.by_chir(), problem.by_variant()], 100).run().summaries
    assert ours.median_epochs.value * 10 <= paper.median_epochs.value
    assert ours.success.value == 1


def test_the_smallest_adder_learns_only_with_free_biases():
    clamped, free = (
        runs_of("adder", f"{biases}, lrate 0.2, lgrain pattern", runs, nepochs=3000)
        for biases, runs in (("clamped", 50), ("free", 150))
    )
    assert not clamped.solved
    assert free.success.value == pytest.approx(0.25, abs=0.11)


def test_a_spare_unit_helps():
    summary = runs_of("spare-unit", "free, lrate 0.2, lgrain pattern", 150, nepochs=3000)
    assert summary.success.value == pytest.approx(0.6, abs=0.12)
    assert summary.median_solved_epochs.value == pytest.approx(610, rel=0.3)
    assert summary.roles["anti-carry into fours"] / summary.roles.total() == pytest.approx(
        0.34, abs=0.08
    )
    assert summary.commutative.value == pytest.approx(0.58, abs=0.16)


def test_random_targets_are_learned_more_often_than_half_the_sums():
    half = runs_of("half", "subset 8", 150, nepochs=2000)
    random = runs_of("random-targets", "random targets, then 2+2=4", 150, nepochs=2000)
    assert half.success.value == pytest.approx(0.31, abs=0.12)
    assert half.held_out.value < 0.2
    assert len(random.first_phases) / random.runs == pytest.approx(0.58, abs=0.13)


@pytest.mark.parametrize(("biases", "epochs"), [("free", 225), ("clamped as set", 311)])
def test_hand_set_weights_lead_to_a_solution(biases, epochs):
    (trial,) = runs_of("adder", f"by hand, scaled by 0.6, {biases}", 5).trials
    assert trial.epochs == pytest.approx(epochs, abs=1)


def test_hand_set_units_are_seen_to_be_the_carries():
    (trial,) = runs_of("adder", "by hand, as set", 1).trials
    assert (trial.roles, trial.commutative) == (("carry, ones to twos", "carry into fours"), True)


def test_the_associator_adds_but_cannot_carry():
    report = run_study("associator")
    probes = sheet(report, "Probes").rows
    assert [right == ours for _, right, _, ours in probes] == [True] * 4 + [False]
    assert probes[-1][-1].split() == ["0", "10", "10"]
    assert "below 10.30" in str(report).replace("\n", " ")


def test_differences_are_put_in_words():
    pairs = {3: (Estimate(6, 5, 7), 3), 4: (Estimate(4, 3, 5), 4), 5: (Estimate(1, 1, 2), 10)}
    assert differences("tau", pairs) == (
        "Our tau is higher at N = 3 (2.0 times the paper's); lower at N = 5 (0.1 times the "
        "paper's); within our sampling error of the paper's at N = 4."
    )
    quarter = Estimate(0.26, 0.23, 0.29)
    assert against_sample(quarter, 1, 10) == "compatible"
    assert against_sample(quarter, 0, 20) == "differs"
