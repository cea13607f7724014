"""What is reported is what the weights really do."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.experiments import report_of
from pdpsim.figures.curve import learning_curve
from pdpsim.simulation.snapshot import Snapshot

TUNES = Path(__file__).resolve().parents[2] / "patterns" / "tunes.pat"


def associator(kind):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, f"build 2 1\ngenerate {kind}\nset rule pa")
    return sim


def test_a_lucky_epoch_is_not_a_solution():
    sim = associator("xor")
    assert not sim.train().solved
    assert sim.curve.min() == 0  # There was such an epoch.
    assert pdpsim.ensemble(sim, 20)[0].success.value == 0


@pytest.mark.parametrize("seed", range(8))
def test_stochastic_outputs_are_solved_when_their_likeliest_answers_are_right(seed):
    sim = associator("and")
    sim.reset(seed)
    assert sim.train().solved
    nets = sim.patterns.inputs @ sim.weights[2, :2] + sim.biases[2]
    assert (nets > 0).tolist() == [False, False, False, True]


def saved_table(sim, name):
    pdpsim.command(sim, f"save table {name} t.csv")
    return list(csv.DictReader(Path("t.csv").read_text("utf-8-sig").splitlines()))


def test_a_pattern_has_no_training_error_while_it_is_held_out(folder):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "train 2\nhold out both\ntrain 2\nhold in\ntrain 1")
    for model in sim, (sim.save_project("t.pdp"), pdpsim.open("t.pdp"))[1]:
        assert [bool(row["both"]) for row in saved_table(model, "errors")] == [1, 1, 0, 0, 1]


def test_a_patterns_curve_follows_it_when_others_are_removed(folder):
    sim = pdpsim.example("xor")
    sim.train(2)
    before = [row["both"] for row in saved_table(sim, "errors")]
    pdpsim.command(sim, "remove patterns 0\nadd pattern new 1 0.5 1")
    after = saved_table(sim, "errors")
    assert [(row["both"], row["new"]) for row in after] == [(value, "") for value in before]


def test_two_held_out_sets_are_two_curves():
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "hold out 0\ntrain 3\nhold in\nhold out 3\ntrain 2")
    line = learning_curve(Snapshot.of(sim)).series[-1]
    drawn = [x if y == y else "break" for x, y in zip(line.x, line.y, strict=True)]
    assert (line.label, drawn) == ("test set", [0, 1, 2, 3, "break", 3, 4, 5])


def looped():
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "build 1 1\nadd pattern a 1 1\nadd pattern b 0 0\nadd pattern c -1 1")
    pdpsim.command(sim, "add connection 1 1\nset weight 1 1 -3\nset weight 1 0 2\nset bias 1 0.5")
    return sim


def test_a_network_with_a_loop_shows_each_pattern_after_those_before_it():
    sim, output, by_hand = looped(), 0.0, []
    for x in [1, 0, -1] * 2:  # The first pattern follows the last.
        by_hand.append(output := 1 / (1 + math.exp(-(2 * x - 3 * output + 0.5))))
    for row in 2, 0, 0, 1, 2:
        assert sim.view(row)[0] == pytest.approx(by_hand[3 + row])
        assert sim.evaluate().outputs[:, 0] == pytest.approx(by_hand[3:])
        explained = pdpsim.explain(sim, "activation", 1).equations[0].value
        assert explained == pytest.approx(by_hand[3 + row])


def test_viewing_a_pattern_does_not_disturb_training():
    watched, alone = looped(), looped()
    for _ in range(7):
        watched.view(0)
        watched.step()
        alone.step()
    assert np.array_equal(watched.weights, alone.weights)


def test_the_1988_test_carries_on_and_says_so():
    sim = looped()
    assert sim.test(0)[0] != sim.test(0)[0]
    assert "type: view a" in pdpsim.command(sim, "test a")


def test_a_long_sequence_gives_the_same_results_in_pieces_as_whole():
    sim = looped()
    sim.set_patterns(np.random.default_rng(0).random((2500, 1)), np.zeros(2500))
    sim.hold_out(range(2000, 2100))
    rows = np.array([2499, 3, 1024, 2050, 1023])
    assert np.array_equal(sim.run.evaluate(rows).outputs, sim.evaluate().outputs[rows])


@pytest.mark.parametrize("change", ["add connection h1 xor", "set mode cascade 1"])
def test_a_reopened_project_shows_what_it_showed(folder, change):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, f"{change}\nset bias xor 2\nsave project t")
    shown = [Snapshot.of(s).shown.arrays.activation for s in (sim, pdpsim.open("t.pdp"))]
    assert np.array_equal(*shown) and shown[0][2:].all()


def test_shuffling_from_an_earlier_model_does_not_reach_a_sequence():
    sim = pdpsim.example("digits")
    assert "Shuffling is now off" in pdpsim.command(sim, f'build 5 4 3\nget patterns "{TUNES}"')
    assert not sim["shuffle"]
    assert "breaks up its sequences" in pdpsim.command(sim, "set nepochs 1\nptrain")


def test_a_cascades_test_shows_tss_0_from_its_first_cycle(folder):
    (folder / "t.tem").write_text("t floatvar 1 6 0 tss 7 1")
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "get template t.tem\ntrain 1\nset mode cascade 1\nset ncycles 2")
    pdpsim.command(sim, "log t.log\ntest both\nlog -")
    assert [float(line) for line in Path("t.log").read_text().split()] == [
        0,
        0,
        0,
        round(sim.tss, 3),
    ]


def test_the_roles_table_says_when_it_counts_a_sample(monkeypatch):
    sim = pdpsim.example("xor")
    assert "sample" not in str(report_of(pdpsim.ensemble(sim, 6)))
    monkeypatch.setattr("pdpsim.analysis.experiments.conditions._MOST_DESCRIBED_UNITS", 2)
    experiment = pdpsim.ensemble(sim, 6)
    assert "a sample of the solved runs" in (text := str(report_of(experiment)))
    assert f"1 of {len(experiment[0].solved)}" in text
