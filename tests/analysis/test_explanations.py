import math

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, Simulation
from pdpsim.analysis.insight import explain

FUNCTIONS = {
    "": lambda x: x,
    "logistic": lambda x: 1 / (1 + math.exp(-x)),
    "threshold": lambda x: float(x > 0),
    "sign": lambda x: 1 if x >= 0 else -1,
}
CONSTRAINED = """definitions: nunits 5 ninputs 2 noutputs 1 end
constraints:
a random linked
b .001 positive
c -.001 negative
end
network:
.....
.....
ab...
ca...
..rR.
end
biases: ..arb end
"""
LOOPED = """definitions: nunits 5 ninputs 2 noutputs 1 end
network:
.....
.....
rrrrr
rrr..
..rrr
end
biases: ..rrr end
"""


def model(rule, sizes, kind="xor", **settings):
    simulation = Simulation(rule)
    simulation.new_network(sizes, skip=rule == "bp")
    simulation.generate(kind, sizes[0])
    simulation.set(**settings)
    return simulation


def from_text(network, patterns="p 0 0 0\nq 0 1 1\nr 1 0 1\ns 1 1 0", **settings):
    simulation = Simulation("bp")
    for name, text in ("m.net", network), ("m.pat", patterns):
        with open(name, "w") as file:  # noqa: PTH123
            file.write(text)
    simulation.load_network("m.net")
    simulation.load_patterns("m.pat")
    simulation.set(**settings)
    return simulation


MODELS = {
    "bp": lambda: model("bp", [2, 2, 1], shuffle=True, tmax=0.9),
    "bp saturated": lambda: model("bp", [2, 2, 1], wrange=80),
    "bp wide": lambda: model("bp", [2, 18, 1]),
    "bp epoch": lambda: model("bp", [2, 2, 1], lgrain="epoch"),
    "bp long epoch": lambda: model("bp", [5, 1, 1], lgrain="epoch"),
    "bp cascade": lambda: model("bp", [2, 2, 1], cascade=True, ncycles=4, crate=0.3),
    "bp one cycle": lambda: model("bp", [2, 2, 1], cascade=True, ncycles=1, follow=True),
    "bp constrained": lambda: from_text(CONSTRAINED),
    "bp constrained epoch": lambda: from_text(CONSTRAINED, lgrain="epoch"),
    "bp looped": lambda: from_text(LOOPED),
    "bp copy-back": lambda: from_text(LOOPED, "p 1 -3 1\nq -2 -1 -1\nr 0 -4 0"),
    "pa linear": lambda: model("pa", [3, 1], response="linear", lrate=0.1, noise=0.2),
    "pa hebb": lambda: model("pa", [3, 1], response="sigmoid", hebb=True, noise=0.1),
    "pa threshold": lambda: model("pa", [3, 1], response="threshold"),
    "pa stochastic": lambda: model("pa", [3, 1]),
    "chir": lambda: model("chir", [2, 2, 1], i23=1, i12=2),
    "chir real": lambda: model("chir", [2, 3, 1], integer=False, i23=1),
    "chir deep": lambda: model("chir", [2, 2, 2, 1], i23=1, imid=1),
    "chir minimal": lambda: model("chir", [3, 2, 1], variant="minimal"),
}


def adds_up(explanation):
    for equation in explanation.equations:
        if equation.function != "draw":
            worked = FUNCTIONS[equation.function](sum(math.prod(t.factors) for t in equation.terms))
            assert worked == pytest.approx(equation.value, rel=1e-9, abs=1e-13), str(explanation)
    return explanation


@pytest.mark.parametrize("name", MODELS)
def test_terms_add_up_and_foretell_training(name, folder):
    simulation, moved = MODELS[name](), set()
    network, by_epoch = simulation.network, "epoch" in name
    units = [*network.receivers[:2], network.n_units - 1]
    ends = [(u, s) for u in units for s in [*network.senders(u)[:2].tolist(), None]]
    for _ in range(24 if "chir" in name else 7):
        for unit in range(network.n_inputs):
            adds_up(explain(simulation, "activation", unit))
        for unit in units:
            adds_up(explain(simulation, "activation", unit))
            adds_up(explain(simulation, "delta", unit))
        adds_up(explain(simulation, "target", units[-1]))
        foretold, before = {}, simulation.run.weights.copy()
        for unit, sender in ends:
            part = "bias" if sender is None else "weight", unit, sender
            adds_up(explain(simulation, *part))
            coming = adds_up(explain(simulation, *part, next_step=True))
            foretold[network.place(unit, sender)] = coming.equations[1].value
        assert np.array_equal(simulation.run.weights, before)
        simulation.step("epoch" if by_epoch else "pattern")
        assert foretold == {place: simulation.run.weights[place] for place in foretold}
        moved |= {place for place in foretold if foretold[place] != before[place]}
        if by_epoch:
            simulation.step("pattern")
    assert len(moved) >= 2


def test_a_sum_done_by_hand():
    simulation = Simulation("bp")
    simulation.new_network([2, 1])
    simulation.set_patterns([[1, 0.5]], [[1]], ["only"])
    for sender, value in (0, 1), (1, -4), (None, 1):
        simulation.set_weight(2, sender, value)
    simulation.test("only")
    assert pdpsim.command(simulation, "explain net out1").split("\n")[3:] == [
        "     1                bias",
        "  +  1   1 × 1        weight × activation of in1",
        "  + −2   (−4) × 0.5   weight × activation of in2",
        "  =  0                net input of out1",
    ]
    change, new, delta, _ = explain(simulation, "weight", "out1", "in2").equations
    assert [t.factors for t in change.terms] == [(0.5, 0.125, 0.5), (0.9, 0)]
    assert (delta.value, new.value) == (0.125, -4 + 0.03125)
    simulation.step()
    assert explain(simulation, "weight", 2, 1).equations[0].terms[1].factors == (0.9, 0.03125)


def test_a_weight_that_would_change_sign_is_shown_to_stop_at_zero(folder):
    simulation = from_text(CONSTRAINED)
    simulation.test("p")
    new = explain(simulation, "bias", 4).equations[1]
    assert (new.value, new.terms[-1].label) == (0, "back to 0: it must stay positive")


def test_typed_inputs_have_arithmetic_but_teach_nothing():
    simulation = pdpsim.example("xor")
    (output,) = simulation.probe([0.3, 0.6])
    assert adds_up(explain(simulation, "activation", "xor")).equations[0].value == output
    assert "no target" in explain(simulation, "delta", "xor").notes[0]
    assert "at the next step" in explain(simulation, "bias", "xor").title


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("weight h1 h2", "connection"),
        ("weight h1", "a receiver and a sender"),
        ("target h1", "only outputs"),
        ("delta a", "has only an activation"),
        ("net h1 next", "the end of the command"),
        ("colour h1", "a kind of value"),
    ],
)
def test_what_cannot_be_explained(words, message):
    with pytest.raises(PdpError, match=message):
        pdpsim.command(pdpsim.example("xor"), f"explain {words}")
