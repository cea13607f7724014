"""Competitive learning and the auto-associator, against plain references."""

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.clusters import PartitionCount
from pdpsim.analysis.completion import completing
from pdpsim.analysis.time_course import following
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import finish


def model(rule, commands, inputs=None):
    sim = pdpsim.Simulation(rule)
    pdpsim.command(sim, commands)
    if inputs is not None:
        sim.set_patterns(inputs)
    return sim


def signs(*shape):
    return np.random.default_rng(5).choice([-1.0, 1.0], shape)


def plain_trial(weights, ext, s):
    weights = weights if s["selfconnect"] else weights - np.diag(np.diag(weights))
    a = np.zeros(len(ext))
    for _ in range(s["ncycles"]):
        internal = weights @ a
        net = s["istr"] * internal + s["estr"] * ext
        a = (1 - s["decay"]) * a + (net if s["linear"] else net * np.where(net > 0, 1 - a, 1 + a))
        a = a if s["linear"] and not s["bsb"] else a.clip(-1, 1)
    return a, internal


@pytest.mark.parametrize(("n_inputs", "n_outputs"), [(3, 1), (14, 3), (37, 9)])
def test_competitive_learning_follows_its_equations(n_inputs, n_outputs):
    inputs = np.vstack([signs(12, n_inputs) > 0, np.zeros(n_inputs)])
    sim = model("cl", f"build {n_inputs} {n_outputs}", inputs)
    weights = sim.weights[n_inputs:, :n_inputs]
    assert np.allclose(weights.sum(axis=1), 1)
    distances = np.zeros(5)
    for epoch in range(5):
        for pattern in inputs[:-1][inputs[:-1].any(axis=1)]:
            winner = np.argmax(weights @ pattern)
            gap = pattern / pattern.sum() - weights[winner]
            distances[epoch] += gap @ gap
            weights[winner] += 0.2 * gap
    sim.train(5)
    assert np.allclose(sim.weights[n_inputs:, :n_inputs], weights)
    assert np.allclose(sim.curve, distances)


def test_the_first_output_wins_a_tie(folder):
    (folder / "w.wts").write_text(" 0.100-0.250\n 0.500 0.500\n 0.500 0.500\n")
    sim = model("cl", "set config ninputs 2\nset config noutputs 3\nget weights w.wts")
    assert sim.weights[2, :2].tolist() == [0.1, -0.25]
    assert sim.probe([1, 1]).tolist() == [0, 1, 0]


@pytest.mark.parametrize("response", ["dma", "linear", "bsb"])
@pytest.mark.parametrize("hebb", [False, True])
@pytest.mark.parametrize("selfconnect", [False, True])
def test_the_auto_associator_follows_its_equations(response, hebb, selfconnect):
    inputs, sim = signs(4, 11), model("aa", "build 11\nset weight u3 u3 .4")
    sim.set_patterns(inputs)
    sim.set(response=response, hebb=hebb, selfconnect=selfconnect)
    sim.set(lrate=0.02, ncycles=6, estr=0.3, istr=0.4)
    weights, learns = sim.weights, 1 - np.eye(11) * (not selfconnect)
    for ext in [*inputs] * 3:
        a, internal = plain_trial(weights, ext, sim.run.settings)
        weights += 0.02 * learns * (np.outer(ext, ext) if hebb else np.outer(ext - internal, a))
    sim.train(3)
    assert np.allclose(sim.weights, weights)
    assert np.allclose(sim.test(1), plain_trial(weights, inputs[1], sim.run.settings)[0])


def test_ctest_measures_only_the_blanked_units():
    inputs = signs(2, 9)
    sim = model("aa", "build 9", inputs)
    sim.train(10)
    pdpsim.command(sim, "ctest p1 2 4")
    cue = inputs[1] * [1, 1, 0, 0, 0, 1, 1, 1, 1]
    a, internal = plain_trial(sim.weights, cue, sim.run.settings)
    assert np.array_equal(sim["extinput"], cue)
    assert sim["ndp"] == pytest.approx(np.mean((a * inputs[1])[2:5]))
    assert sim["pss"] == pytest.approx(np.sum((inputs[1] - internal)[2:5] ** 2))
    course = finish(following(sim.document))
    assert course.times.tolist() == list(range(26))
    assert np.allclose(finish(completing(sim.run)).activations[-1], a)


def test_a_runaway_is_an_error_that_says_when():
    sim = model("aa", "build 4\nset mode response linear\nset mode selfconnect 1", [[1, -1, 1, 1]])
    sim.set(hebb=True, lrate=0.25, estr=1, istr=1, decay=1, ncycles=2)
    sim.train(1)
    sim.set(ncycles=30)
    for attempt in lambda: sim.test(0), sim.test_all, sim.train:
        with pytest.raises(PdpError, match=r"ran away.* cycle 11"):
            attempt()
    assert np.abs(sim.evaluate().activations).max() == 11


@pytest.mark.parametrize("name", ["clusters", "completion"])
def test_steps_rewinding_projects_and_weight_files_give_the_same_run(name, folder):
    whole, stepped = pdpsim.example(name), pdpsim.example(name)
    whole.train(6)
    stepped.train(4)
    stepped.rewind(2)
    stepped.step("pattern")
    stepped.test(1)
    stepped.save_project("a.pdp")
    other = pdpsim.Simulation()
    other.load_project("a.pdp")
    other.train(4)
    assert np.array_equal(other.weights, whole.weights)
    whole.save_weights("a.wts")
    stepped.load_weights("a.wts")
    assert stepped.epoch == 0
    assert np.array_equal(stepped.weights, whole.weights)


@pytest.mark.parametrize(
    ("name", "receiver"), [("clusters", "out1"), ("clusters", "out2"), ("completion", "u9")]
)
def test_the_arithmetic_adds_up(name, receiver):
    sim = pdpsim.example(name)
    sim.train(3)
    asked = [("weight", receiver, 14), ("net", receiver), ("activation", receiver)]
    for question in asked:
        equations = pdpsim.explain(sim, *question).equations
        assert equations
        assert all(e.function or e.total == pytest.approx(e.value) for e in equations)


def test_the_examples_do_what_they_say():
    sim = pdpsim.example("clusters")
    finish((job := PartitionCount(sim.run, 30)).running())
    (commonest, count), *_ = job.found.counts.most_common()
    assert commonest == tuple(tuple(range(k, 30, 3)) for k in range(3))
    assert 15 < count < 30
    sim = pdpsim.example("completion")
    sim.train()
    random = np.random.default_rng(1)
    for factor, count in (-1, 4), (0, 12):  # Flips, then blanks.
        restored = []
        for letter in [*sim.patterns.inputs] * 10:
            cue = letter.copy()
            cue[random.choice(35, count, replace=False)] *= factor
            restored.append(np.array_equal(np.sign(sim.probe(cue)), letter))
        assert np.mean(restored) > 0.9


def test_a_spreadsheet_needs_no_targets(folder):
    rows = ["name,cover,legs,flies", "hen,down,2,1", "cat,fur,4,0", "dog,fur,4,0", "owl,down,2,1"]
    (folder / "pets.csv").write_text("\n".join(rows))
    sim = model("cl", "import pets.csv\ntrain\nsave patterns again.csv")
    assert sim.network.input_labels == ("cover=down", "cover=fur", "legs=2", "legs=4", "flies")
    weights, inputs = sim.weights, sim.patterns.inputs
    sim.load_patterns("again.csv")
    assert np.array_equal(sim.weights, weights)
    assert np.array_equal(sim.patterns.inputs, inputs)
    pdpsim.command(sim, "probe fur 4 0\nbuild 5 3\nsave table results r.csv")
    assert len(sim.patterns) == 4
    assert model("aa", "import pets.csv\ntrain").network.n_units == 4


def test_random_patterns_have_the_share_that_was_asked_for():
    sim = model("aa", "build 50\nget rpatterns 40 .8")
    first = sim.patterns.inputs
    assert (first == 1).mean() == pytest.approx(0.8, abs=0.03)
    pdpsim.command(sim, "get rpatterns 40 .8")
    assert not np.array_equal(first, sim.patterns.inputs)


@pytest.mark.parametrize(
    ("rule", "commands", "message"),
    [
        ("cl", "build 2 2\nadd pattern a .9 1", "0 or 1, but in1 is 0.9 in pattern a"),
        ("cl", "build 2 2 2", "two sizes"),
        ("cl", "build 2 2\nadd hidden", "every input straight"),
        ("cl", "build 2 2\nset bias out1 1", "no biases"),
        ("cl", "build 2 2\nensemble 3", "use partitions"),
        ("aa", "build 3\nget rpatterns 2 .5\ndiagnose", "has none"),
        ("aa", "build 3\ntest E 1 1 1 1 end", "at most 3 values"),
        ("aa", "build 3\nget rpatterns 2 .5\nctest r0 2 1", "comes before"),
        ("aa", "build 3\nget rpatterns 2 1.5", "from 0 to 1"),
    ],
)
def test_refusals(rule, commands, message):
    with pytest.raises(PdpError, match=message):
        model(rule, commands)


def test_a_report_of_very_many_clusters_sums_up_the_rest():
    sim = model("cl", "build 60 200\nset nepochs 1", np.eye(60))
    finish((count := PartitionCount(sim.run, 3)).running())
    _, sheet = count.report().parts
    assert (sheet.title, len(sheet.rows)) == ("Divisions", 41)
    assert sheet.rows[-1][3].endswith("more clusters")
    assert sum(int(row[2]) for row in sheet.rows) == 60
    assert count.table().rows[0][3].count("|") == 59
