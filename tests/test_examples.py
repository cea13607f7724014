import numpy as np
import pytest

import pdpsim
from pdpsim.commands.companions import network_of
from pdpsim.commands.examples import data_folder, examples


def test_every_startup_file_is_in_the_menu():
    startups = [path for path in data_folder("nets").glob("*.str") if network_of(path)]
    assert {path.stem for path in startups} == set(examples())


@pytest.mark.parametrize("name", examples())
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
