from itertools import product

import numpy as np
import pytest

import pdpsim
from pdpsim import DivergedError, Simulation
from pdpsim.analysis.diagnose.solvability import inseparable, with_bias
from pdpsim.analysis.insight import diagnose
from pdpsim.analysis.studies.adders import hand_set_adder


def finding(simulation, kind):
    diagnosis = diagnose(simulation)
    assert kind in diagnosis.kinds, str(diagnosis)
    return diagnosis.findings[diagnosis.kinds.index(kind)]


def single_layer(rule, kind, **settings):
    simulation = Simulation(rule)
    simulation.new_network([2, 1])
    simulation.generate(kind, 2)
    simulation.set(**settings)
    return simulation


def test_104_of_the_256_functions_of_three_bits_are_separable():
    corners = with_bias(np.array(list(product((0.0, 1.0), repeat=3))))
    functions = map(np.array, product((False, True), repeat=8))
    assert sum(not len(inseparable(corners, on)) for on in functions) == 104


def test_separability_does_not_depend_on_the_units_of_measurement():
    inputs = with_bias(1e6 + np.array([[0.0], [1e-4], [2e-4], [3e-4]]))
    assert not len(inseparable(inputs, np.array([False, False, True, True])))
    assert len(inseparable(inputs, np.array([False, True, True, False]))) == 3


@pytest.mark.parametrize("rule", ["pa", "bp"])
def test_xor_needs_hidden_units_and_or_does_not(rule):
    assert finding(single_layer(rule, "xor"), "inseparable").patterns == (0, 1, 2, 3)
    assert diagnose(single_layer(rule, "or")).kinds == ["untrained"]


@pytest.mark.parametrize(
    ("kind", "bias", "is_stuck"), [("or", 0, False), ("and", 0, True), ("and", -1, False)]
)
def test_a_fixed_bias_is_taken_into_account(kind, bias, is_stuck):
    simulation = single_layer("pa", kind, response="threshold")
    simulation.set_bias(2, bias)
    simulation.freeze(2)
    assert ("wiring" in diagnose(simulation).kinds) == is_stuck
    simulation.set(ecrit=0.5, lrate=0.25)
    assert simulation.train().solved != is_stuck


@pytest.mark.parametrize(("rule", "floor"), [("bp", "0.5."), ("chir", "1.")])
def test_equal_inputs_with_different_targets(rule, floor):
    simulation = pdpsim.example("xor")
    simulation.use_rule(rule)
    simulation.add_pattern("odd", [1, 1], [1])
    found = finding(simulation, "contradiction")
    assert found.patterns == (3, 4) and found.detail.endswith(f"below {floor}")
    simulation.hold_out(["odd"])
    assert "contradiction" not in diagnose(simulation).kinds


def test_mike_and_ike(handbook):
    startup = next(handbook.rglob("JETS.STR"))
    headline = finding(pdpsim.open(startup, rule="pa"), "contradiction").headline
    assert {"Mike", "Ike"} <= set(headline.split())


def test_a_carry_is_beyond_a_linear_adder_and_makes_it_diverge():
    simulation = pdpsim.example("adder4x3")
    assert diagnose(simulation).kinds == ["untrained"]
    simulation.add_pattern("55+55", [5, 5, 5, 5], [1, 1, 0])
    detail = finding(simulation, "not linear").detail
    assert "tss of 10.3," in detail and "would be 4.359" in detail
    with pytest.raises(DivergedError):
        simulation.train(10_000)
    found = finding(simulation, "divergence")
    assert found.patterns == (4,) and "below 0.01," in found.advice
    simulation.set(lrate=0.009)
    simulation.reset()
    simulation.train(500)
    assert "divergence" not in diagnose(simulation).kinds


def test_one_saturated_bit_gives_a_tss_of_one():
    simulation = hand_set_adder(2)
    assert diagnose(simulation).kinds == ["learned"]
    simulation.edit_patterns([(15, 7, "1")])
    simulation.clamp_output_biases()
    for unit in simulation.network.outputs:
        simulation.set_bias(unit, -10)
    simulation.train(200)
    found = finding(simulation, "saturated")
    assert found.headline == "ones is saturated on the wrong side for 3+3."
    assert found.detail.endswith("makes 1 of the tss of 1.")
    assert finding(simulation, "plateau").patterns == (15,)
    assert finding(simulation, "clamped").patterns == (0,)


def test_a_start_with_equal_weights_is_a_plateau_until_rewound():
    simulation = pdpsim.example("xor")
    simulation.set(wrange=0, lgrain="epoch")
    simulation.reset()
    simulation.train(100)
    assert diagnose(simulation).kinds == ["twins", "plateau", "two errors"]
    assert "stayed near 1." in finding(simulation, "plateau").detail
    simulation.rewind(10)
    assert "plateau" not in diagnose(simulation).kinds


def test_running_and_tested_tss():
    simulation = pdpsim.example("xor")
    running = simulation.train(3).tss
    headline = finding(simulation, "two errors").headline
    tested = simulation.test_all()
    assert headline == f"Running tss {running:.4g}, tested tss {tested:.4g}."
    assert abs(running - tested) > 0.01


def test_settings_and_targets_that_rule_out_learning():
    simulation = single_layer("bp", "or", lrate=0)
    simulation.edit_patterns([(3, 3, "2")])
    assert finding(simulation, "off").detail == "The learning rate is 0."
    assert finding(simulation, "out of range").patterns == (3,)


def test_a_check_that_would_take_too_long_is_owned_up_to():
    simulation = Simulation("bp")
    simulation.new_network([200, 200])
    simulation.generate("encoder", 200)
    assert diagnose(simulation).kinds == ["untrained", "unchecked"]


@pytest.mark.parametrize(("variant", "has_table"), [("paper", True), ("minimal", False)])
def test_only_a_variant_with_a_table_is_said_to_have_one(variant, has_table):
    simulation = Simulation("chir")
    pdpsim.command(simulation, f"build 2 2 1\ngenerate xor 2\nset mode variant {variant}\ntrain 1")
    assert ("the table" in finding(simulation, "two errors").detail) == has_table
