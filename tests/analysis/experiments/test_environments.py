"""Stages, averaged curves and sweeps, against the same work done by hand with commands."""

import csv

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, command
from pdpsim.analysis.experiments import curve_plot, sweep
from pdpsim.cli import main

SET_UP = "generate parity 3\nlabel era early 0 1 2\nlabel era late 3 4 5 6 7\nset mode shuffle 1\n"
SHAPES = ["build 3 4 1", "build 3 4 3 1", "build 3 4 1\nadd context hidden", "set rule chir"]


def labelled(shape="build 3 4 1"):
    sim = pdpsim.Simulation()
    command(sim, SET_UP + shape)
    return sim


@pytest.mark.parametrize("shape", SHAPES)
def test_stages_are_what_the_commands_give_and_replay_repeats_them(shape):
    sim = labelled(shape)
    command(sim, "ensemble 3 seed=5 stages=early:30/all:50")
    experiment = pdpsim.commands.experiments.latest[sim]
    errors = []
    for trial in experiment[0].trials:
        by_hand = labelled(shape)
        by_hand.reset(trial.seed)
        command(by_hand, "stage early\ntrain 30")
        errors.append([by_hand.score()["late"].tss / 5])
        command(by_hand, "stage all\ntrain 50")
        errors[-1].append(by_hand.score()["late"].tss / 5)
        command(sim, f"replay {trial.seed}")
        assert np.array_equal(sim.weights, by_hand.weights)
        assert (trial.epochs, trial.right) == (sim.epoch, sim.score()["training"].share)
    late = experiment.curves()["late"]
    at = np.searchsorted(late.x, [30, 80])
    mean, reach = np.mean(errors, axis=0), 1.959964 * np.std(errors, axis=0, ddof=1) / 3**0.5
    assert late.error.mean[at] == pytest.approx(mean)
    assert late.error.high[at] == pytest.approx(mean + reach)
    assert curve_plot(experiment).marks == {30: "train on all"}


def test_only_models_with_sets_get_curves():
    sim = pdpsim.example("xor")
    assert pdpsim.ensemble(sim, 2).curves() == {}
    sim.hold_out([0])
    assert list(pdpsim.ensemble(sim, 2).curves()) == ["training", "test"]


@pytest.mark.parametrize("shape", SHAPES[1:3])
def test_hidden_units_can_be_varied_in_any_shape(shape):
    experiment = pdpsim.ensemble(labelled(shape), 2, {"hidden": [5, 8], "nepochs": 5})
    assert [c.model.run.network.n_hidden for c in experiment.conditions] == [5, 8]
    assert experiment.done == 4


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("stages=early", "such as early:100"),
        ("stages=never:5", "a set of labelled patterns"),
        ("stages=early:0", "1 or more"),
        ("stages=early:5 subset=3", "cannot go with"),
    ],
)
def test_bad_stages_are_refused(words, complaint):
    with pytest.raises(PdpError, match=complaint):
        command(labelled(), f"ensemble 2 {words}")


def test_the_command_line_saves_the_averages(folder):
    labelled().save_project(folder / "m.pdp")
    options = ["--runs", "2", "--vary", "stages=early:2/late:1", "--averages", f"{folder}/a.csv"]
    assert main(["ensemble", "bp", f"{folder}/m.pdp", *options]) == 0
    rows = list(csv.DictReader((folder / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["epoch"] for row in rows if row["set"] == "late"] == ["0", "1", "2", "3"]


@pytest.mark.parametrize(
    "what", ["units hidden", "connections hidden input", "noise output hidden"]
)
def test_a_sweep_averages_the_lesion_commands_and_leaves_the_model_alone(what, folder):
    sim = labelled()
    sim.train(300)
    document, weights = sim.document, sim.weights
    found = sweep(sim, *what.split(), amounts=[0.5, 0], lesions=4, seed=7).curves["late"]
    assert sim.document is document
    assert np.array_equal(sim.weights, weights)
    assert found.right.mean[0] == pytest.approx(100 * sim.score()["late"].share)
    errors = []
    for seed in range(7, 11):
        command(sim, f"lesion {what} .5 {seed}")
        errors.append(sim.score()["late"].tss / 5)
        sim.heal()
    assert found.error.mean[1] == pytest.approx(np.mean(errors))
    for name in "ab":
        command(sim, f'sweep {what} lesions=3\nsave damage "{folder}/{name}.csv"')
    assert (folder / "a.csv").read_text() == (folder / "b.csv").read_text()
