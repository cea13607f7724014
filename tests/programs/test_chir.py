import numpy as np
import pytest

import pdpsim
from pdpsim.engine.points import SOLVED


def chir(sizes, kind, **settings):
    sim = pdpsim.Simulation("chir")
    sim.new_network(sizes)
    sim.generate(kind, sizes[0])
    sim.set(nepochs=100_000, **settings)
    return sim


def is_solution(sim):
    """By a forward pass that shares nothing with the kernel."""
    weights, biases, patterns = sim.weights, sim.biases, sim.patterns
    states = np.zeros((len(patterns), len(biases)))
    states[:, : sim.network.n_inputs] = 2 * patterns.inputs - 1
    for unit in sim.network.receivers:
        states[:, unit] = np.where(states @ weights[unit] + biases[unit] >= 0, 1, -1)
    return np.array_equal(states[:, sim.network.outputs], 2 * patterns.targets - 1)


@pytest.mark.parametrize(
    ("sizes", "kind", "settings"),
    [
        ([6, 12, 1], "parity", {}),
        ([4, 8, 2], "parity+symmetry", {"i23": 8}),
        ([6, 2, 1], "symmetry", {"integer": False, "shuffle": True, "i12": 10, "i23": 5}),
        ([6, 5, 1], "contiguity", {"integer": False, "shuffle": True, "i12": 20, "i23": 5}),
        ([6, 12, 6, 1], "parity", {"shuffle": True}),
        ([6, 12, 1], "parity", {"variant": "minimal"}),
    ],
)
def test_a_run_that_ends_solved_is_a_solution(sizes, kind, settings):
    sim = chir(sizes, kind, **settings)
    for seed in range(8):
        sim.reset(seed)
        assert not is_solution(sim)
        assert sim.train().solved and is_solution(sim)


@pytest.mark.parametrize(
    ("sizes", "kind", "limits", "tau"),
    [
        ([3, 6, 1], "parity", (8, 4, 10), 4.2),
        ([4, 8, 1], "parity", (9, 3, 20), 4.9),
        ([5, 10, 1], "parity", (12, 4, 40), 8.8),
        ([4, 8, 2], "parity+symmetry", (12, 8, 40), 26),
    ],
)
def test_learning_time_agrees_with_a_separate_implementation(sizes, kind, limits, tau):
    """tau is the inverse of the mean rate, with a failure as a rate of 0."""
    start = chir(sizes, kind, **dict(zip(("i12", "i23", "imax"), limits, strict=True))).run
    rates = []
    for seed in range(1000):
        run = start.restarted(seed)
        rates.append((run.train(1000).point == SOLVED) / run.epoch)
    assert 1 / np.mean(rates) == pytest.approx(tau, rel=0.15)


def test_integer_weights_stay_whole_and_real_ones_step_by_fifths():
    for integer, step in (True, 1), (False, 0.2):
        sim = chir([4, 8, 1], "parity", integer=integer)
        start = sim.weights
        sim.train(10)
        steps = (sim.weights - start) / step
        assert steps.any() and steps == pytest.approx(steps.round())


@pytest.mark.parametrize("variant", ["paper", "minimal"])
def test_fixed_and_absent_weights_are_respected(variant):
    sim = chir([4, 8, 1], "parity", variant=variant)
    sim.disconnect("h1", "in2")
    sim.disconnect("out1", "h3")
    sim.set_weight("h2", "in1", 3)
    sim.freeze("h2", "in1")
    assert sim.train().solved and is_solution(sim)
    assert [sim.weights[4, 1], sim.weights[12, 6], sim.weights[5, 0]] == [0, 0, 3]


def test_it_gives_up_after_imax_cycles():
    sim = chir([4, 1, 1], "parity", imax=7)
    outcome = sim.train()
    assert not outcome.solved and sim["cycleno"] == 7
    assert outcome.epoch == 7 * (12 + 4)


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        ("build 2 1", "has none"),
        ("build 2 2 1 skip", "out1 hears from in1"),
        ("build 2 2 1\nadd connection h1 h1", "h1 hears from h1"),
        ("build 2 2 1\nadd pattern half 0.5 1 1", "half holds 0.5"),
    ],
)
def test_what_does_not_suit_it_is_refused(commands, reason):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, commands)
    with pytest.raises(pdpsim.UnsuitableError, match=reason):
        sim.use_rule("chir")
    assert sim.program.name == "bp"
