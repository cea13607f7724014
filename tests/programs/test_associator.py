from random import Random

import numpy as np
import pytest

import pdpsim
from tests.programs.reference import Associator, Wiring, logistic, weights_at


def single_unit(**settings):
    """One input, one output, and 4,000 times the same pattern."""
    sim = pdpsim.Simulation("pa")
    sim.new_network([1, 1])
    sim.set_patterns(np.ones(4000), np.zeros(4000))
    sim.set(**settings)
    return sim


@pytest.mark.parametrize("seed", range(30))
def test_training_matches_the_reference_on_random_wirings(tmp_path, seed):
    random = Random(seed)
    wiring = Wiring.random(random, "rrraAR.pz", hidden=(0, 0))
    patterns = [
        tuple(
            [random.uniform(-1, 1) for _ in range(n)] for n in (wiring.n_inputs, wiring.n_outputs)
        )
        for _ in range(4)
    ]
    response = ["linear", "threshold", "sigmoid"][seed % 3]
    settings = {"lrate": 0.1, "response": response, "temp": 0.7, "hebb": seed % 2}
    sim = wiring.simulation(tmp_path, "pa")
    sim.set_patterns(*zip(*patterns, strict=True))
    sim.set(**settings)
    reference = Associator(wiring, sim, **settings)
    curve = [reference.epoch(patterns) for _ in range(5)]
    sim.train(5)
    assert sim.document.timeline.curve.low == pytest.approx(curve)
    assert weights_at(sim, reference.places) == pytest.approx(reference.weight)
    for name in "ndp", "nvl", "vcor":
        assert sim[name] == pytest.approx(getattr(reference, name))


@pytest.mark.parametrize("net", [-30, 0, 10])
def test_a_stochastic_output_is_on_with_the_logistic_probability(net):
    sim = single_unit()
    sim.set_weight(1, 0, net)
    assert sim.test_all() / 4000 == pytest.approx(logistic(net / 15), abs=0.025)


def test_noise_is_uniform_and_independent_on_inputs_and_targets():
    sim = single_unit(linear=True, noise=0.6, lflag=False)
    assert sim.test_all() / 4000 == pytest.approx(0.6**2 / 3, rel=0.06)  # The target's alone.
    sim.set_weight(1, 0, 1)
    sim.set_bias(1, -1)
    assert sim.train(1).tss / 4000 == pytest.approx(2 * 0.6**2 / 3, rel=0.06)


def test_the_first_mode_that_is_on_decides_the_output():
    sim = single_unit(linear=True, lt=True, cs=True, temp=2)
    sim.set_weight(1, 0, 3)
    outputs = []
    for mode in "linear", "lt", "cs":
        outputs.append(sim.test(0)[0])
        sim.set(**{mode: False})
    assert outputs == pytest.approx([3, 1, logistic(1.5)])


def test_a_test_of_a_pair_adds_to_tss_and_names_the_last_pattern():
    sim = pdpsim.Simulation("pa")
    sim.new_network([2, 1])
    sim.set_patterns([[1, 0], [0, 1]], [2, 3], ["a", "b"])
    pdpsim.command(sim, "set mode linear 1\nset weight 2 0 0.5\ntest #a #b")
    assert (sim["pss"], sim["cpname"]) == (6.25, "b")
    pdpsim.command(sim, "test E + - end E . end")
    assert (sim["pss"], sim.tss, sim["cpname"]) == (0.25, 6.5, "")


def test_divergence_stops_with_advice_and_finite_weights(tmp_path):
    sim = single_unit(linear=True, lrate=50)
    sim.set_weight(1, 0, 1)
    with pytest.raises(pdpsim.DivergedError, match="Lower the learning rate"):
        sim.train()
    assert np.isfinite(sim.run.weights).all() and np.abs(sim.run.weights).max() > 0
    sim.save_project(tmp_path / "diverged.pdp")
    assert np.array_equal(pdpsim.open(tmp_path / "diverged.pdp").weights, sim.weights)


def test_hidden_units_are_refused():
    with pytest.raises(pdpsim.UnsuitableError, match="2 hidden units"):
        pdpsim.example("xor").use_rule("pa")
