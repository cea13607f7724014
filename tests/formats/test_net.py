import re
from random import Random

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError
from tests.formats.samples import FILES
from tests.programs.reference import Wiring

SIZES = "definitions:\nnunits 4\nninputs 2\nnoutputs 2\nend\n"


def load(folder, text, rule="bp"):
    (folder / "t.net").write_text(text)
    sim = pdpsim.Simulation(rule)
    sim.load_network(folder / "t.net")
    return sim


def test_letters_say_how_a_weight_starts_and_whether_it_learns(folder):
    text = (
        "constraints:\na 1.5\nr 2\nend\nnetwork:\n....\n....\naA..\nrz..\nend\nbiases:\n..Za\nend"
    )
    sim = load(folder, SIZES + text)
    assert sim.weights[2:, :2].tolist() == [[1.5, 1.5], [2, 0]]
    assert sim["epsilon"][2:].tolist() == [[0.5, 0, 0, 0], [0.5, 0.5, 0, 0]]
    assert (sim.biases.tolist(), sim.output_biases) == ([0, 0, 0, 1.5], "mixed")
    assert sim.network.n_slots == 16


def test_definitions_set_parameters_and_those_of_another_rule_are_passed_over(folder):
    sizes = SIZES.replace("end", "nepochs 7 wrange 100 momentum 0.1 temp 3\nend")
    sim = load(folder, sizes + "network:\n%r 2 2 0 2\nend", "pa")
    assert (sim["nepochs"], sim["temp"]) == (7, 3)
    assert np.abs(sim.weights).max() > 1


def test_sizes_may_come_from_commands(folder):
    (folder / "t.net").write_text("network:\n%r 2 1 0 2\nend")
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "set conf nunits 3 set conf ninputs 2 set conf noutputs 1 get net t.net")
    assert sim.weights.shape == (3, 3)
    sim.close()
    with pytest.raises(PdpError, match="expected nunits"):
        sim.load_network("t.net")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("%r 4 1 2 2", "%r 4 2 2 2", "line 15: the block's receivers run from 4 to 5"),
        ("%r 4 1 2 2", "%r 4 1 5 1", "line 15: expected the block's first sender"),
        ("ra\n", "rar\n", "line 13: expected a row of 2 letters"),
        ("..rAr\nend", "..rAr", "line 18: expected 'end', but the file ends"),
        ("nunits 5", "nunits 2", "line 11: 2 inputs and 1 outputs do not fit in 2 units"),
        ("nunits 5", "nunits 99999999999", r"line 2: .*\(1 to 10,000\)"),
        ("a -0.5", "a nan", "line 8: .*'nan'"),
        ("a -0.5", "a -1e999", "line 8: .*must be finite"),
        ("lrate 0.25", "lrate 0,25", "line 5: .*decimals with a point"),
        ("lrate 0.25", "colour 3", "line 5: .*found 'colour'"),
        ("definitions:", "SNNS network definition file V1.4-3D", "line 1: this is an SNNS"),
    ],
)
def test_a_fault_is_named_with_its_line(folder, old, new, message):
    with pytest.raises(PdpError, match=f"t.net, {message}"):
        load(folder, FILES["m.net"].replace(old, new))


def test_5000_units_and_5_million_weights_are_allowed_but_not_100_million(folder):
    sizes = "definitions:\nnunits {}\nninputs 1500\nnoutputs 3500\nend\n"
    assert load(folder, sizes.format(5000) + "network:\n%r 1500 3500 0 1500\nend").weights.any()
    with pytest.raises(PdpError, match="100,000,000 weights are more than"):
        load(folder, sizes.format(10_000) + "network:\n%r 0 10000 0 10000\nend")


@pytest.mark.parametrize("seed", range(25))
def test_a_saved_network_and_its_weights_read_back_and_train_alike(folder, seed):
    random = Random(seed)
    wiring = Wiring.random(random, "rrrRpnaAkKmqvz.", recurrent=seed % 2)
    sim = wiring.simulation(folder, "bp")
    sim.add_hidden_unit()
    unit = sim.network.outputs.start
    if seed % 3:
        sim.clamp_output_biases()
        sim.set_bias(unit, random.random())
    pdpsim.command(sim, "save network s.net save weights s.wts")
    text = (folder / "s.net").read_text()
    again = load(folder, text)
    again.load_weights("s.wts")
    assert np.array_equal(again.network.count, sim.network.count)
    assert np.array_equal(again.network.present, sim.network.present)
    for each in sim, again:
        each.set_patterns(np.eye(wiring.n_inputs), np.ones((wiring.n_inputs, wiring.n_outputs)))
        each.train(3)
    assert again.run.weights == pytest.approx(sim.run.weights, abs=1e-12)

    # What the 1988 programs need: one block for each receiver, and a biases: section.
    blocks = re.findall(r"%\S? (\d+) (\d+) \d+ \d+", text)
    receivers = [r for first, n in blocks for r in range(int(first), int(first) + int(n))]
    assert len(receivers) == len(set(receivers)) > 0
    assert "biases:" in text and text.isascii()


def test_more_frozen_values_than_letters_are_saved_as_fixed(folder):
    sim = pdpsim.Simulation()
    sim.new_network([40, 1])
    for sender in range(39):
        sim.freeze(40, sender)
    sim.set_rate(40, 39, 0.1)
    said = pdpsim.command(sim, "save network s.net save weights s.wts")
    again = pdpsim.open("s.net", "s.wts")
    assert np.array_equal(again.weights, sim.weights)
    assert np.array_equal(again.network.learns, sim.network.learns)
    assert "cannot hold the learning rates" in said
