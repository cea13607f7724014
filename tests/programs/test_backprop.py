from random import Random

import numpy as np
import pytest

import pdpsim
from tests.programs.reference import Backprop, Wiring, weights_at


def load_patterns(sim, folder, patterns):
    lines = (f"p{k} {' '.join(map(repr, i + t))}\n" for k, (i, t) in enumerate(patterns))
    (folder / "random.pat").write_text("".join(lines))
    sim.load_patterns(folder / "random.pat")


@pytest.mark.parametrize("seed", range(80))
def test_training_matches_the_reference_on_random_wirings(tmp_path, seed):
    random = Random(seed)
    alphabet = random.choice(["r", "rrr.R", "rrpnqvaA.", "rrkkmmK.pn"])
    wiring = Wiring.random(random, alphabet, recurrent=seed % 3 == 0)
    n_units, has_codes = len(wiring.letters), random.random() < 0.4

    def value(code):
        return random.choice([0, 1, random.random(), code if has_codes else 0.5])

    patterns = [
        (
            [
                value(random.choice([-0.5, -random.randrange(1, n_units)]))
                for _ in range(wiring.n_inputs)
            ],
            [value(-1) for _ in range(wiring.n_outputs)],
        )
        for _ in range(5)
    ]
    settings = {
        "lrate": random.uniform(0.05, 0.6),
        "momentum": random.choice([0, 0.9]),
        "lgrain": random.choice(["pattern", "epoch"]),
        "tmax": random.choice([1, 0.9]),
        "mu": random.uniform(0, 0.6),
        "cascade": random.random() < 0.25,
        "crate": 0.3,
        "ncycles": 4,
        "follow": random.random() < 0.4,
    }
    sim = wiring.simulation(tmp_path, "bp")
    load_patterns(sim, tmp_path, patterns)
    for side in "inputs", "targets":
        sim.read_negatives(side, "codes")
    sim.set(**settings)
    reference = Backprop(wiring, sim, **settings)
    learning = [place for place in reference.places if reference.rate[place]]
    for r, s in random.sample(learning, min(len(learning), seed % 4)):
        reference.rate[r, s] = random.uniform(0.01, 1)
        sim.set_rate(r, None if s < 0 else s, reference.rate[r, s])

    curve = [reference.epoch(patterns) for _ in range(6)]
    sim.train(2)
    sim.train(4)  # Momentum and activations carry over between commands.
    close = {"rel": 1e-7, "abs": 1e-9}
    assert sim.document.timeline.curve.low == pytest.approx(curve, **close)
    assert weights_at(sim, reference.places) == pytest.approx(reference.weight, **close)
    assert sim["activation"] == pytest.approx(reference.activation[:-1], **close)
    assert sim["gcor"] == pytest.approx(reference.gcor if settings["follow"] else 0, abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_a_weight_change_is_minus_half_the_slope_of_the_error(tmp_path, seed):
    wiring = Wiring.random(Random(seed), "rrrk.", hidden=(1, 4))
    sim, random = wiring.simulation(tmp_path, "bp"), np.random.default_rng(seed)
    sim.set_patterns(random.normal(size=(4, wiring.n_inputs)), random.random((4, wiring.n_outputs)))
    sim.set(lgrain="epoch", momentum=0, lrate=1)
    start, slopes = sim.run.weights.copy(), np.zeros(sim.network.size)
    (linked,) = sim.network.links or [[]]
    for place in np.flatnonzero(sim.network.learns):
        together = linked if place in linked else [place]
        for step in 1e-6, -1e-6:
            nudged = sim.run.copy()
            nudged.weights[together] += step
            results = nudged.evaluate()
            slopes[place] += np.sum((results.targets - results.outputs) ** 2) / (2 * step)
    sim.train(1)
    assert np.abs(slopes).max() > 1e-3
    assert sim.run.weights - start == pytest.approx(-slopes / 2, abs=1e-8)


def test_starting_weights_fill_their_ranges(tmp_path):
    letters = ["." * 401] * 396 + [letter * 396 + "....." for letter in "rpnk"]
    sim = Wiring(396, 4, letters, [range(0)] * 396 + [range(396)] * 4).simulation(tmp_path, "bp")
    sim.set(wrange=4)
    sim.reset()
    rows = sim.weights[396:, :396]
    assert rows[:3].min(axis=1) == pytest.approx([-2, 0, -4], abs=0.1)
    assert rows[:3].max(axis=1) == pytest.approx([2, 4, 0], abs=0.1)
    assert rows[1].min() >= 0 >= rows[2].max()
    assert len(set(rows[3])) == 1 and rows[3, 0] != 0


@pytest.mark.parametrize("lgrain", ["pattern", "epoch"])
@pytest.mark.parametrize("rule", ["bp", "chir"])
def test_clamped_biases_never_move(rule, lgrain):
    sim = pdpsim.example("encoder")
    sim.set(lgrain=lgrain)
    sim.use_rule(rule)
    sim.train(3)  # Builds up momentum.
    outputs = sim.network.outputs
    sim.clamp_output_biases()
    sim.set_bias(outputs[0], 1.5)
    for act in sim.train, sim.reset, sim.new_start, sim.train:
        act()
        assert sim.biases[outputs].tolist() == [1.5] + [0] * (len(outputs) - 1)
    sim.clamp_output_biases(False)
    sim.reset()
    start = sim.biases[outputs]
    sim.train(20)
    assert sim.output_biases == "free" and np.any(sim.biases[outputs] != start)


def test_a_weight_whose_rate_is_set_to_0_coasts_on_its_momentum_as_in_1988():
    sim = pdpsim.example("xor")
    sim.train(3)
    bias, last_change = sim.biases[4], sim["dbias"][4]
    sim.set_rate("xor", None, 0)
    sim.train(2)
    assert sim.biases[4] == pytest.approx(bias + last_change * sum(0.9**k for k in range(1, 9)))


def test_ptrain_presents_every_pattern_once_in_ever_new_orders():
    sim = pdpsim.example("xor")
    sim.set(shuffle=True)
    orders = []
    for _ in range(150):
        orders.append(tuple((sim.step("pattern"), sim["patno"])[1] for _ in range(4)))
    assert {tuple(sorted(order)) for order in orders} == {(0, 1, 2, 3)}
    assert len(set(orders)) == 24
    pdpsim.command(sim, "set nepochs 1 strain")
    assert [(sim.step("pattern"), sim["patno"])[1] for _ in range(4)] == [0, 1, 2, 3]


def test_training_stops_after_the_first_epoch_below_ecrit():
    sim = pdpsim.example("xor")
    outcome = sim.train()
    curve = sim.document.timeline.curve.low
    assert outcome.solved and outcome.epoch == len(curve)
    assert curve[-1] < sim["ecrit"] <= curve[:-1].min()


def test_without_lflag_epochs_are_counted_but_nothing_is_learned():
    sim = pdpsim.example("xor")
    start = sim.run.weights.copy()
    pdpsim.command(sim, "set lflag 0 set nepochs 3\nstrain tall")
    assert sim.epoch == 3 and np.array_equal(sim.run.weights, start)
    assert sim.tss == pytest.approx(sim.evaluate().tss)
