"""Other activation functions, cross-entropy, weight decay and contexts, against plain sums."""

import numpy as np
import pytest

import pdpsim

PLAIN = {
    "logistic": lambda net: 1 / (1 + np.exp(-net)),
    "tanh": np.tanh,
    "relu": lambda net: np.maximum(net, 0),
    "linear": lambda net: net,
    "softmax": lambda net: np.exp(net) / np.exp(net).sum(axis=-1, keepdims=True),
}
CASES = [(hidden, "logistic", "squares") for hidden in PLAIN]
CASES += [("tanh", output, "squares") for output in PLAIN]
CASES += [("relu", output, "entropy") for output in ("logistic", "tanh", "softmax")]


def built(hidden, output, loss, **settings):
    sim, random = pdpsim.Simulation(), np.random.default_rng(0)
    sim.new_network([5, 11, 7], skip=True)
    sim.set_patterns(random.normal(size=(6, 5)), random.random((6, 7)))
    sim.set_activation("hidden", hidden)
    sim.set_activation("output", output)
    sim.disconnect("out2", "in1")  # The outputs are then more than one block.
    sim.disconnect("out2", "in2")
    sim.set(loss=loss, **settings)
    return sim


def plain_loss(sim, flat, hidden, output, loss, wdecay):
    units = range(sim.network.n_units)
    weights, biases = sim.network.matrix(flat, units, units), flat[sim.network.n_slots :]
    x, t = sim.patterns.inputs, sim.patterns.targets
    h = PLAIN[hidden](x @ weights[5:16, :5].T + biases[5:16])
    a = PLAIN[output](np.hstack([x, h]) @ weights[16:, :16].T + biases[16:])
    penalty = wdecay / 2 * np.sum(weights**2)
    if loss == "squares":
        return np.sum((t - a) ** 2) / 2 + penalty
    if output == "softmax":
        return -np.sum(t * np.log(a)) + penalty
    t, a = ((t + 1) / 2, (a + 1) / 2) if output == "tanh" else (t, a)
    return -np.sum(t * np.log(a) + (1 - t) * np.log(1 - a)) + penalty


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("wdecay", [0, 0.3])
def test_the_change_is_minus_the_slope_of_the_loss(case, wdecay):
    sim = built(*case, lgrain="epoch", momentum=0, lrate=1, wdecay=wdecay)
    start, slopes = sim.run.weights.copy(), np.zeros(sim.network.size)
    for place in np.flatnonzero(sim.network.learns):
        step = 1e-6 * (np.arange(len(start)) == place)
        up, down = (plain_loss(sim, start + s, *case, wdecay) for s in (step, -step))
        slopes[place] = (up - down) / 2e-6
    sim.train(1)
    assert sim.run.weights - start == pytest.approx(-slopes, abs=2e-7)


def test_one_pattern_learns_alike_at_either_grain():
    sims = [built("relu", "softmax", "entropy", wdecay=0.1, lgrain=g) for g in ("pattern", "epoch")]
    for sim in sims:
        sim.hold_out(range(1, 6))
        sim.train(4)
    assert sims[0].weights == pytest.approx(sims[1].weights, abs=1e-12)


@pytest.mark.parametrize("case", CASES)
def test_the_arithmetic_adds_up(case):
    sim = built(*case, wdecay=0.1, lrate=0.01)
    sim.train(2)
    asked = [(kind, unit) for kind in ("activation", "delta") for unit in ("h2", "out2")]
    for question in *asked, ("weight", "out2", "h2"), ("bias", "h2"):
        for equation in pdpsim.explain(sim, *question).equations:
            through = PLAIN.get(equation.function, float)
            assert through(equation.total) == pytest.approx(equation.value, abs=1e-12)


def test_softmax_survives_huge_net_inputs():
    sim = built("tanh", "softmax", "entropy")
    sim.set_bias("out3", 5000)
    assert sim.test(0) == pytest.approx(np.eye(7)[2])


def test_choices_that_make_no_sense_are_refused():
    with pytest.raises(pdpsim.UnsuitableError, match="not for linear"):
        built("tanh", "linear", "entropy")
    with pytest.raises(pdpsim.UnsuitableError, match="has one"):
        pdpsim.example("xor").set_activation("output", "softmax")


def test_the_diagnosis_finds_dead_relus():
    sim = built("relu", "logistic", "squares")
    assert "dead" not in pdpsim.diagnose(sim).kinds
    sim.set_bias("h3", -50)
    assert "For h3," in str(pdpsim.diagnose(sim))


@pytest.mark.parametrize("source", ["hidden", "output"])
def test_a_context_holds_the_pattern_before_and_is_cleared_at_a_start(source):
    sim, random = pdpsim.Simulation(), np.random.default_rng(1)
    sim.new_network([2, 5, 3])
    sim.set_patterns(random.random((6, 2)), random.random((6, 3)))
    sim.add_context(source)
    sim.set_starts([0, 4])
    sim.train(3, shuffle=True)
    parts, weights, expected = sim.network.parts, sim.weights, []
    for row, inputs in enumerate(sim.patterns.inputs):
        a = np.zeros(sim.network.n_units) if row in (0, 4) else expected[-1].copy()
        a[parts["context"]] = a[parts[source]] + 0.5 * (source == "output") * a[parts["context"]]
        a[:2] = inputs
        for units in parts["hidden"], parts["output"]:
            a[units] = PLAIN["logistic"](weights[units] @ a + sim.biases[units])
        expected.append(a)
    assert weights[parts["hidden"]][:, parts["context"]].all()
    assert sim.evaluate().activations == pytest.approx(np.array(expected))
    assert sim.view(2) == pytest.approx(expected[2][-3:])
    (equation,) = pdpsim.explain(sim, "activation", "c2").equations
    assert equation.total == pytest.approx(equation.value) == expected[2][3]
