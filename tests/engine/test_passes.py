"""The tuned loops, against plain NumPy, on shapes that need strips of every width."""

import math
import re
from itertools import pairwise
from pathlib import Path

import numba
import numpy as np
import pytest

from pdpsim.engine import points
from pdpsim.engine.arrays import arrays_in
from pdpsim.engine.functions import compiled as for_a_kernel
from pdpsim.engine.lanes import Count, Total, those, vectorised
from pdpsim.engine.products import BATCH
from pdpsim.engine.vectors import dot
from pdpsim.model import activations
from pdpsim.model.activations import NET_LIMIT
from pdpsim.simulation import Simulation

RULES = Path(__file__).resolve().parents[2] / "docs" / "rules.md"
SHAPES = [(2, 2, 1), (3, 1, 2), (8, 16, 4), (15, 7, 6, 3), (31, 70, 5)]
PATTERNS = 2 * BATCH + 5


def built(rule, shape, *, skip=False, **settings):
    simulation, random = Simulation(rule), np.random.default_rng(sum(shape))
    simulation.new_network(shape, skip=skip)
    inputs, targets = (random.random((PATTERNS, width)) for width in (shape[0], shape[-1]))
    if rule == "chir":
        simulation.set_patterns(inputs.round(), targets.round())
    else:
        simulation.set_patterns(2 * inputs - 1, targets)
    simulation.set(**settings)
    return simulation


def plain_backprop(simulation, shape, epochs):
    """The weights as [receiver, sender], with the biases as a last column."""
    run, network = simulation.run, simulation.network
    units = range(network.n_units)
    weights = np.column_stack([simulation.weights, simulation.biases])
    rates = np.column_stack([network.matrix(run.rates, units, units), run.rates[network.n_slots :]])
    layers = [slice(*ends) for ends in pairwise(np.cumsum(shape))]
    patterns = list(zip(run.patterns.inputs, run.patterns.targets, strict=True))
    change, by_epoch = np.zeros_like(weights), run.settings["lgrain"] == "epoch"
    exec(re.findall(r"```python\n(.*?)```", RULES.read_text("utf-8"), re.DOTALL)[0], manual := {})
    for _ in range(epochs):
        manual["backprop_epoch"](
            weights, change, layers, patterns, rates, run.settings["momentum"], by_epoch
        )
    return weights


def test_the_logistic_is_right_to_fourteen_digits_and_clips():
    logistic = for_a_kernel(activations.logistic)
    compiled = numba.njit(lambda net: logistic(net))
    for net in np.linspace(-NET_LIMIT, NET_LIMIT, 2001):
        assert compiled(net) == pytest.approx(1 / (1 + math.exp(-net)), rel=2e-14, abs=0)
    assert compiled(0.0) == 0.5
    assert compiled(math.inf) == compiled(NET_LIMIT)
    assert compiled(-1e300) == compiled(-NET_LIMIT)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("lgrain", ["pattern", "epoch"])
@pytest.mark.parametrize("irregular", [False, True])
def test_backprop_agrees_with_plain_numpy(shape, lgrain, irregular):
    simulation = built("bp", shape, skip=irregular, lgrain=lgrain, lrate=0.02)
    if irregular:  # The rows of a block then differ in their rates.
        simulation.freeze(simulation.network.n_units - 1, 1)
        simulation.set_rate(shape[0], 0, 0.1)
    expected = plain_backprop(simulation, shape, 3)
    simulation.train(3)
    found = np.column_stack([simulation.weights, simulation.biases])
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("rule", "shape", "settings"),
    [
        *(("bp", shape, {"lgrain": grain}) for shape in SHAPES for grain in ("pattern", "epoch")),
        ("bp", (15, 7, 3), {"lgrain": "epoch", "cascade": True, "ncycles": 2, "follow": True}),
        ("pa", (15, 7), {"noise": 0.1, "lrate": 0.05}),
        ("chir", (7, 70, 2), {"integer": False}),
    ],
)
def test_where_training_stops_makes_no_difference_to_any_bit(rule, shape, settings):
    start = built(rule, shape, shuffle=True, ecrit=0, **settings).run
    flat_out = start.copy()
    flat_out.train(3)
    assert not np.array_equal(flat_out.weights, start.weights)
    budgets = [{"budget": budget} for budget in (1, 3, BATCH, BATCH + 1, PATTERNS)]
    pauses = [{"pause": pause} for pause in (points.CYCLE, points.PATTERN, points.EPOCH)]
    for stops in budgets + pauses:
        run = start.copy()
        while run.epochs_done < flat_out.epochs_done:
            run.train(flat_out.epochs_done - run.epochs_done, **stops)
            saved = tuple(run.program.saved.values())
            for name, array in arrays_in(run.state):  # What is not saved must not matter.
                if not any(path.startswith(name) for path in saved):
                    array[:] = 1
        assert run.weights.tobytes() == flat_out.weights.tobytes(), stops


def test_the_sums_hold_every_pattern_so_far_when_training_stops_within_an_epoch():
    start = built("bp", (15, 7, 3), lgrain="epoch").run
    stepped, expected = start.copy(), np.zeros(start.network.n_slots)
    receivers, senders = start.network.ends()
    for _ in range(BATCH + 3):
        stepped.train(1, budget=1)
        expected += stepped.arrays.delta[receivers] * stepped.arrays.activation[senders]
    start.train(1, budget=BATCH + 3)
    np.testing.assert_allclose(
        start.state.gradients.wed[: len(expected)], expected, rtol=0, atol=1e-14
    )


@pytest.mark.parametrize("lgrain", ["pattern", "epoch"])
def test_hidden_units_that_start_alike_stay_exactly_alike(lgrain):
    simulation = built("bp", (15, 7, 3), lgrain=lgrain, wrange=0)
    simulation.reset()
    simulation.train(20)
    weights, hidden = simulation.weights, list(simulation.network.hidden)
    assert weights[hidden[0]].any()
    assert np.all(weights[hidden] == weights[hidden[0]])
    assert np.all(weights[:, hidden] == weights[:, hidden[:1]])


@vectorised
def _mark_positive(values, start, marks) -> Count:
    count = Total(0)
    for k in those(start, values.size, lambda k: values[k] > 0):
        count += 1
        marks[k] = count.lanes
    return count.lanes


def test_tanh_is_right_to_fourteen_digits():
    tanh = for_a_kernel(np.tanh)
    compiled = numba.njit(lambda net: tanh(net))
    for net in [*np.linspace(-25, 25, 2001), 1e300]:
        assert compiled(net) == pytest.approx(math.tanh(net), rel=0, abs=1e-14)


def test_those_visits_in_order_just_the_indices_that_pass():
    compiled = numba.njit(boundscheck=True)(lambda v, s, m: _mark_positive(v, s, m))
    random = np.random.default_rng(0)
    for size in (3, 4, 10, 66, 67, 68, 200):
        for values in random.normal(size=size), np.ones(size):
            marks, passing = np.zeros(size), (values > 0) & (np.arange(size) >= 3)
            assert compiled(values, 3, marks) == passing.sum()
            assert np.array_equal(marks, passing * np.cumsum(passing))


def test_strips_cover_any_length_and_obey_numbas_bounds_check():
    compiled = numba.njit(boundscheck=True)(lambda left, right: dot(left, right))
    for size in range(20):
        assert compiled(np.arange(size) + 1.0, np.ones(size)) == size * (size + 1) / 2
    with pytest.raises(IndexError):
        compiled(np.ones(4), np.ones(3))
