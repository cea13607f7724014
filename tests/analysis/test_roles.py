from itertools import product

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.hidden.roles import OBSCURE, Responses
from pdpsim.analysis.studies.adders import hand_set_adder

BITS = np.array(list(product((0.0, 1.0), repeat=4)))
A, B, C, D = BITS.T > 0
TARGET = np.arange(16) % 3 == 0


def responses(*units):
    hidden = np.where(np.column_stack(units), 0.8, 0.3)
    return Responses(BITS, hidden, TARGET[:, None] * 1.0, "abcd", ["out"])


@pytest.mark.parametrize(
    ("on", "text"),
    [
        (A & ~A, "always off"),
        (B, "a copy of b"),
        (~B, "NOT b"),
        (A & C, "a AND c"),
        (~(A & C), "NOT (a AND c)"),
        (B | D, "b OR d"),
        (~(B | D), "NOT (b OR d)"),
        (A & ~D, "a AND (NOT d)"),
        (~A | B | C, "(NOT a) OR b OR c"),
        (C ^ D, "c XOR d"),
        (C == D, "NOT (c XOR d)"),
        (A ^ B ^ C ^ D, "an odd number of inputs are on"),
        (BITS.sum(axis=1) < 3, "2 or fewer inputs are on"),
        (A * 1 + ~B + C + ~D >= 3, "3 or more of (a, NOT b, c, NOT d)"),
        (TARGET, "a copy of the target of out"),
        (~TARGET, "NOT the target of out"),
    ],
)
def test_exact_descriptions(on, text):
    found = responses(on).describe(0)
    assert (found.text, found.exceptions, found.is_plain) == (text, (), True)


def test_exceptions_are_named_and_spoil_a_role():
    on = C ^ D
    on[4] = True
    found = responses(on, A & B)
    assert found.describe(0).sentence([f"p{k}" for k in range(16)]) == "c XOR d, except for p4"
    assert found.roles() == (OBSCURE, "AND")
    assert found.commutative() is None


def test_a_formula_is_found_among_many_inputs():
    inputs = np.random.default_rng(0).integers(0, 2, (300, 40)) * 1.0
    hidden = inputs[:, [31]] * (1 - inputs[:, [7]])
    noise = np.random.default_rng(1).random((300, 1))
    names = [f"x{k}" for k in range(40)]
    found = Responses(inputs, np.hstack([hidden, noise]), inputs[:, :1], names, ["out"])
    assert found.describe(0).text == "(NOT x7) AND x31"
    assert not found.describe(1).is_plain


def test_the_hand_set_adder_carries_and_its_negation_does_not():
    carrying = Responses.of(hand_set_adder(1).run)
    assert carrying.roles() == ("carry, ones to twos", "carry into fours")
    assert carrying.commutative()
    negated = hand_set_adder(-1)
    negated.set_weight("h2", "h1", 10)
    negated.set_bias("h2", 5)
    assert Responses.of(negated.run).roles() == (
        "anti-carry, ones to twos",
        "anti-carry into fours",
    )


def test_a_lopsided_weight_breaks_commutativity():
    adder = hand_set_adder(1)
    adder.set_weight("h1", "a1", 20)
    found = Responses.of(adder.run)
    symmetry = found.symmetry()
    assert (symmetry.title, len(symmetry.pairs)) == ("a+b against b+a", 6)
    assert symmetry.pairs[0].tolist() == [1, 4]  # 0+1 and 1+0
    assert symmetry.differences[0, 0] == pytest.approx(np.tanh(2.5))
    assert found.commutative() is False


def test_units_of_plus_and_minus_one():
    simulation = pdpsim.example("xor")
    simulation.use_rule("chir")
    for sender, value in ("a", 1), ("b", 1), (None, -1):
        simulation.set_weight("h1", sender, value)
    assert Responses.of(simulation.run).describe(0).text == "a AND b"


def test_the_commands_describe_and_check_symmetry():
    adder = hand_set_adder(1)
    assert pdpsim.command(adder, "describe").split("\n") == [
        "h1: carry, ones to twos",
        "h2: carry into fours",
        "Symmetry, a+b against b+a: holds. In 6 pairs, no unit differs by more than 0.00.",
    ]
    assert "  1+1  0.99\n" in pdpsim.command(adder, "describe h1")
    assert "fails in" in pdpsim.command(adder, "symmetry mirror")
    with pytest.raises(pdpsim.PdpError, match="not a hidden unit"):
        pdpsim.command(adder, "describe ones")
