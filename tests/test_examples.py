import numpy as np
import pytest

import pdpsim
from pdpsim.commands.examples import examples
from pdpsim.commands.shell import Shell, SilentHost
from pdpsim.formats.bundled import data_folder


def test_every_startup_file_is_in_the_menu():
    startups = {path.stem for path in data_folder("nets").glob("*.str")}
    assert startups - {"carry-weights"} == set(examples())  # That one goes on top of an adder.
    assert all(example.topic and example.about for example in examples().values())


@pytest.mark.parametrize("name", examples())
def test_an_example_owes_nothing_to_the_model_before_it(name):
    alone, sim = pdpsim.example(name), pdpsim.example("xor")
    pdpsim.command(sim, f"set rule chir\nset seed 7\nexample {name}")
    assert (sim.document.title, sim.document.unsaved) == (examples()[name].title, False)
    assert sim.run.settings == alone.run.settings
    assert np.array_equal(sim.weights, alone.weights)
    sim.undo()
    assert sim.document.title == "XOR"


@pytest.mark.parametrize(
    "name",
    [
        *("xor", "encoder", "parity", "symmetry", "adder4x3", "adder4x1x1x3", "adder4x1x1x1x3"),
        "digits",
    ],
)
def test_example_learns_its_patterns_at_the_first_try(name):
    sim = pdpsim.example(name)
    sim.train()
    results = sim.evaluate()
    is_right = np.abs(results.outputs - results.targets).max(axis=1) < 0.3
    assert is_right[sim.patterns.training_rows].mean() > 0.99
    assert "tss" in sim.screen_text()


def test_decimal_adder_generalises_but_cannot_carry():
    sim = pdpsim.example("adder4x3")
    sim.train()
    assert sim.probe([3, 4, 2, 1]) == pytest.approx([0, 5, 5], abs=1e-6)
    assert sim.probe([5, 5, 5, 5]) == pytest.approx([0, 10, 10], abs=1e-6)


def test_digits_that_were_held_out_are_mostly_read_rightly():
    sim = pdpsim.example("digits")
    sim.train()
    results, unseen = sim.evaluate(), sim.patterns.test_rows
    assert len(unseen) == 300
    assert np.mean((results.outputs.argmax(1) == results.targets.argmax(1))[unseen]) > 0.88


@pytest.mark.parametrize(
    ("name", "first", "stage", "kept"),
    [("past-tense", "early irregular", "all", True), ("interference", "A-B", "A-C", False)],
)
def test_a_staged_example_does_what_its_description_says(name, first, stage, kept):
    sim = pdpsim.example(name)
    assert sim.train().solved
    assert sim.score()[first].share == 1
    sim.set_stage([stage])
    sim.train(2 if kept else 20)
    assert sim.score()[first].share <= 0.5
    sim.train()
    assert (sim.score()[first].share > 0.5) == kept


def test_the_two_families_have_one_shape_and_can_be_learned():
    sim = pdpsim.example("family-trees")
    inputs, targets = sim.patterns.inputs, sim.patterns.targets
    assert len(inputs) == 104
    assert np.array_equal(inputs[:52, :12], inputs[52:, 12:24])
    assert np.array_equal(inputs[:52, 24:], inputs[52:, 24:])
    assert np.array_equal(targets[:52, :12], targets[52:, 12:])
    sim.train()
    assert sim.score()["training"].share > 0.75


def test_a_verb_is_regular_just_if_its_past_is_its_stem_with_the_ending():
    patterns = pdpsim.example("past-tense").patterns
    is_regular = patterns.labels["kind"] == "regular"
    assert len(np.unique(patterns.inputs, axis=0)) == len(patterns) == 200
    assert np.array_equal(patterns.targets[:, -1], is_regular)
    assert np.array_equal(patterns.targets[is_regular, :-1], patterns.inputs[is_regular])
    assert np.array_equal(patterns.frequency, np.where(is_regular, 1, 5))


def test_a_terminal_ignores_show():
    assert not pdpsim.command(pdpsim.example("xor"), "show curve")


@pytest.mark.parametrize("name", examples())
def test_an_example_is_paced_to_take_about_ten_seconds(name):
    speeds, host = [], SilentHost()
    host.set_speed = speeds.append
    sim = pdpsim.Simulation()
    Shell(sim, host).run(f"example {name}")
    sim.reset()
    epochs = sim.train().epoch if len(sim.patterns) or not sim.program.learns else None
    assert speeds[-1].unit == "epoch"
    if epochs:  # An empty plane has nothing to learn yet.
        assert (7 if sim.program.learns else 4) <= epochs / speeds[-1].rate <= 15


@pytest.mark.parametrize("words", ["0", "-3", "fast", "nan", "1e9"])
def test_a_speed_that_means_nothing_is_refused(words):
    with pytest.raises(pdpsim.PdpError, match="speed"):
        pdpsim.command(pdpsim.example("xor"), f"speed {words}")


@pytest.mark.parametrize("name", ["blobs", "circle", "spiral"])
def test_a_set_of_points_is_learned_from_most_starts(name):
    sim, shares = pdpsim.example(name), []
    for _ in range(10):
        sim.train()
        shares.append(sim.score()["training"].share)
        sim.new_start()
    assert shares[0] == 1
    assert sum(share >= 0.97 for share in shares) >= 8


def test_generated_points_follow_their_seed_and_their_shape():
    def points(seed):
        sim = pdpsim.example("xor")
        pdpsim.command(sim, f"set seed {seed} generate circle 60 train 1")
        return sim.patterns.inputs, sim.patterns.targets[:, 0] == 1

    inputs, is_on = points(5)
    assert (len(inputs), is_on.sum()) == (60, 30)
    assert np.array_equal(np.hypot(*inputs.T) < 0.6, is_on)
    assert np.array_equal(inputs, points(5)[0])
    assert not np.array_equal(inputs, points(6)[0])
