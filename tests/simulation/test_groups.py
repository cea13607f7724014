"""Building with groups, damage, and training in stages."""

import numpy as np
import pytest

import pdpsim
from pdpsim.model.projections import projections_of


def model(commands=""):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, f"build 8 6 8\ngenerate encoder 8\n{commands}")
    return sim


def test_a_group_that_feeds_another_is_put_before_it():
    sim = model("add group code 3 add connection code input add connection hidden code")
    sim.disconnect("hidden", "input")
    assert [group.name for group in sim.network.groups] == ["input", "code", "hidden", "output"]
    assert projections_of(sim.network) == [
        ("code", "input"),
        ("hidden", "code"),
        ("output", "hidden"),
    ]
    assert not sim.run.has_memory and sim.train(2000) and sim.score()["training"].right == 8


def test_resizing_keeps_the_weights_and_the_context_follows():
    sim = model("add context hidden train 5")
    before = sim.weights[14:20, :8]
    sim.resize_group("hidden", 9)
    assert [group.size for group in sim.network.groups] == [8, 9, 9, 8]
    assert np.array_equal(sim.weights[17:23, :8], before)
    assert sim.weights[17:26, :17].all() and sim.weights[26:, 17:26].all() and sim.biases[17:].all()
    sim.rename_group("hidden", "state")
    sim.remove_group("state")
    assert [group.name for group in sim.network.groups] == ["input", "output"]


def test_a_projection_can_be_frozen_and_drawn_again():
    sim = model("freeze weight hidden input")
    start = sim.weights
    sim.train(5)
    assert (
        np.array_equal(sim.weights[8:14], start[8:14]) and (sim.weights != start)[14:, 8:14].all()
    )
    trained = sim.weights
    sim.randomize("output", "hidden", 5)
    assert (
        np.array_equal(sim.weights[8:14], start[8:14]) and (sim.weights != trained)[14:, 8:14].all()
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("add group hidden 2", "already a group"),
        ("add connection input hidden", "cannot receive"),
        ("add connection hidden input", "there already"),
        ("remove connection output input", "no connection to output from input"),
        ("resize output 3", "follows from the patterns"),
        ("add context input", "is not one"),
        ("add context hidden set rule chir", "cannot use a context"),
        ("add context hidden save network a.net", "cannot hold a context"),
        ("lesion units hidden 50", "from 0 to 1"),
        ("lesion units hidden 0.5\nadd hidden", "heal it"),
    ],
)
def test_mistakes_are_named(line, words, folder):
    with pytest.raises(pdpsim.PdpError, match=words):
        model(line)


def test_lesions_damage_their_share_and_heal_exactly(folder):
    sim, whole = model("train 300"), model("train 300")
    sim.lesion_units("hidden", 0.5)
    assert np.sum(~sim.evaluate().activations[:, 8:14].any(axis=0)) == 3
    assert sim.score()["training"].tss > whole.score()["training"].tss + 1
    sim.heal()
    sim.lesion_connections("hidden", "input", 0.25)
    sim.lesion_connections("hidden", "input", 0.25)
    assert np.sum(sim.weights[8:14, :8] == 0) == 24
    sim.lesion_noise("output", "hidden", 2)
    assert np.std((sim.weights - whole.weights)[14:, 8:14]) == pytest.approx(2, rel=0.3)
    sim.lesion_units("output", 0.25)
    sim.save_project("hurt.pdp")
    opened = pdpsim.open("hurt.pdp")
    assert np.array_equal(opened.evaluate().outputs, sim.evaluate().outputs)
    opened.heal()
    opened.train(5)
    whole.train(5)
    assert np.array_equal(opened.run.weights, whole.run.weights)


def test_what_is_cut_stays_cut_in_training_and_a_reset_heals():
    sim = model("lesion connections hidden input 0.5\ntrain 20")
    assert np.sum(sim.weights[8:14, :8] == 0) == 24
    sim.reset()
    assert np.array_equal(sim.weights, model().weights) and sim.network.lesion is None


def test_a_stage_trains_on_its_sets_alone_and_scores_them_all():
    sim = model("label half first 0 1 2 3\nlabel half second 4 5 6 7\nstage first")
    alone = model("remove patterns 4 5 6 7")
    sim.train(20)
    alone.train(20)
    assert np.array_equal(sim.weights, alone.weights)
    assert {name: s.patterns for name, s in sim.score().items()} == {
        "training": 4,
        "first": 4,
        "second": 4,
    }
    pdpsim.command(sim, "stage all\nfrequency 3 second")
    assert np.bincount(sim.patterns.epoch.rows).tolist() == [1] * 4 + [3] * 4


def test_a_renamed_group_stays_in_its_figures():
    sim = model(
        "add context hidden\nsimilarity output\nplot activations output\nrename output said"
    )
    views = sim.document.views
    assert (views.similarity.group, views.plot.units) == ("said", ("said",))


@pytest.mark.parametrize("edit", ["unfreeze weight", "random weights"])
def test_only_healing_brings_back_what_was_cut(edit):
    sim = model(f"train 5\nlesion connections output hidden .5\n{edit} output hidden\ntrain 5")
    assert np.count_nonzero(sim.weights[14:, 8:14]) == 24
    pdpsim.command(sim, "heal")
    assert np.count_nonzero(sim.weights[14:, 8:14]) == 48


@pytest.mark.parametrize("kind", ["connections", "noise"])
def test_what_is_frozen_while_damaged_stays_frozen(kind):
    before = model("train 5").weights[14:, 8:14]
    sim = model(
        f"train 5\nlesion {kind} output hidden .5\nfreeze weight output hidden\nheal train 5"
    )
    assert np.array_equal(sim.weights[14:, 8:14], before)


def test_the_verdict_and_the_diagnosis_tell_of_damage():
    sim = model("set group hidden relu\nlesion units hidden 1")
    assert pdpsim.command(sim, "train 5").endswith("The network is damaged.")
    diagnosis = pdpsim.command(sim, "diagnose")
    assert diagnosis.startswith("The network is damaged.") and "silenced 6 units" in diagnosis
    assert "never come on" not in diagnosis and "exactly alike" not in diagnosis


def test_softmax_cannot_turn_two_outputs_on():
    sim = model("set group output softmax\nset env tpattern 0 1 1")
    assert "Impossible: some patterns need several outputs on" in pdpsim.command(sim, "train 20")


def test_what_a_stage_has_not_taught_is_no_overfitting():
    sim = model("label list early 0 1 2\nhold out 6 7\nstage early")
    assert pdpsim.command(sim, "train 300").endswith("Learned.")


@pytest.mark.parametrize("edit", ['label list "" early', "remove patterns 0 1"])
def test_a_stage_ends_with_its_set(edit):
    sim = model(f"label list early 0 1\nstage early\n{edit}")
    assert "early" not in pdpsim.command(sim, "train 1")
