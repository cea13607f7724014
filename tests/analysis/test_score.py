"""How many patterns are right, and what is said after a run."""

import numpy as np
import pytest

import pdpsim


def copier(targets, outputs, **settings):
    """A linear network whose outputs are these, as it just copies its inputs."""
    sim, width = pdpsim.Simulation("pa"), len(targets[0])
    sim.new_network([width, width])
    sim.set_patterns(outputs, targets)
    sim.set(response="linear", **settings)
    for k in range(width):
        sim.set_weight(width + k, k, 1)
    return sim


CLASSES = np.eye(3), [[0.3, 0.2, 0.1], [0.6, 0.7, 0.0], [0.4, 0.1, 0.4]]


@pytest.mark.parametrize(
    ("targets", "outputs", "settings", "right"),
    [
        (*CLASSES, {}, [1, 1, 0]),
        (*CLASSES, {"judge": "side"}, [0, 0, 0]),
        (*CLASSES, {"judge": "near", "tolerance": 0.65}, [0, 1, 1]),
        ([[1, 1], [0, 1], [0, 0]], [[0.6, 3], [0.5, 1], [-2, 0.49]], {}, [1, 0, 1]),
        ([[1], [-1], [-1]], [[0.1], [0.1], [-0.1]], {}, [1, 0, 1]),
        ([[0.9], [0.1]], [[0.55], [0.55]], {}, [1, 0]),
        ([[10], [20], [60]], [[14], [26], [55.5]], {}, [1, 0, 1]),
    ],
)
def test_what_counts_as_right(targets, outputs, settings, right):
    sim = copier(targets, outputs, **settings)
    assert sim.evaluate().right.tolist() == right
    score = sim.score()["training"]
    assert score.right == sum(right)
    assert score.tss == pytest.approx(np.sum((np.array(targets) - outputs) ** 2))


def test_the_tables_have_a_row_for_each_set_and_a_verdict_on_each_pattern(folder):
    sim = copier(*CLASSES)
    pdpsim.command(sim, "hold out 2\nsave table score s.csv save table results r.csv")
    score, results = (
        np.genfromtxt(name, None, delimiter=",", names=True, encoding="utf-8-sig")
        for name in ("s.csv", "r.csv")
    )
    assert score[["set", "patterns", "right"]].tolist() == [("training", 2, 2), ("test", 1, 0)]
    assert results[["right", "predicted"]].tolist() == [(1, "out1"), (1, "out2"), (0, "(tie)")]
    assert "test: 0 of 1 right" in pdpsim.command(sim, "score")


def test_the_samples_start_at_epoch_0_and_show_hebbs_overshoot():
    sim = pdpsim.Simulation("pa")
    sim.new_network([2, 1])
    sim.set_patterns([[1, 1], [1, -1]], [1, -1])
    sim.set(response="linear", hebb=True, lrate=0.5)
    sim.train(2)
    course = sim.document.timeline.course_of("training", 2)
    assert [(epoch, score.tss) for epoch, score in course] == [(0, 2), (1, 0), (2, 2)]


def test_a_change_is_noted_and_tested_before_and_after():
    sim = pdpsim.example("xor")
    sim.train(40)
    sim.hold_out([0])
    sim.set(lrate=0.1)
    sim.train(3)
    timeline = sim.document.timeline
    assert timeline.changes == ((40, "learning rate 0.1, other patterns"),)
    counts = [s.scores["training"].patterns for s in timeline.samples if s.epoch == 40]
    assert counts == [4, 3] and [s.epoch for s in timeline.samples[-3:]] == [41, 42, 43]


@pytest.mark.parametrize(
    ("commands", "kind", "words"),
    [
        ("example xor train", "learned", "4 of 4 right"),
        ("example xor set ecrit 1e-9 train 1000", "learned", "not yet below the goal"),
        ("example encoder train 20", "improving", "Still improving"),
        ("example xor set wrange 0 reset train 400", "stuck", "Stuck: the error has stopped"),
        ("example xor set lrate 0 train 5", "stuck", "Stuck: nothing can learn"),
        ("example xor build 2 1\ntrain 3", "impossible", "Impossible: no network without hidden"),
        ("example xor add pattern odd 0 0 1\ntrain 5", "impossible", "have the same inputs"),
    ],
)
def test_the_verdict_says_what_is_true(commands, kind, words):
    sim = pdpsim.Simulation()
    assert words in pdpsim.command(sim, commands.replace("xor train", "xor\ntrain"))
    assert pdpsim.verdict(sim).kind == kind


def measurements(scale=1, noise=0.0, count=90):
    """Three classes in sorted order, of which a share have been given a random class."""
    random, classes = np.random.default_rng(0), np.arange(count) * 3 // count
    inputs = random.normal(classes[:, None], 0.5, (count, 6)) * scale / 3
    classes = np.where(random.random(count) < noise, random.integers(3, size=count), classes)
    sim = pdpsim.Simulation()
    sim.new_network([6, 20, 3])
    sim.set_patterns(inputs, np.eye(3)[classes])
    return sim


def test_the_diagnosis_knows_unscaled_inputs_and_sorted_rows():
    sim = measurements(scale=100)
    sim.train(20)
    assert {"unscaled", "sorted"} <= set(pdpsim.diagnose(sim).kinds)
    sim = measurements()
    sim.train(2, shuffle=True)
    assert not {"unscaled", "sorted"} & set(pdpsim.diagnose(sim).kinds)


@pytest.mark.parametrize(("noise", "is_overfitted"), [(0.4, True), (0.0, False)])
def test_overfitting_is_found_where_noise_is_learned_by_heart(noise, is_overfitted):
    sim = measurements(noise=noise)
    sim.choose_subset(45)
    sim.set(lrate=0.1, shuffle=True)
    sim.train(2000)
    assert (pdpsim.verdict(sim).kind == "overfitting") == is_overfitted
    assert ("overfitting" in pdpsim.diagnose(sim).kinds) == is_overfitted


def test_an_experiment_scores_runs_that_meet_no_goal():
    sim = measurements()
    sim.choose_subset(60)
    sim.set(nepochs=20, shuffle=True)
    (trial,) = pdpsim.ensemble(sim, 1)[0].trials
    sim.train()
    assert not trial.solved
    assert [trial.right, trial.held_out] == [score.share for score in sim.score().values()]
