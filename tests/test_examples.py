import numpy as np
import pytest

import pdpsim
from pdpsim.commands.examples import data_folder, examples


def test_every_startup_file_is_in_the_menu():
    assert {path.stem for path in data_folder("nets").glob("*.str")} == set(examples())


@pytest.mark.parametrize("name", examples())
def test_example_learns_its_patterns_at_the_first_try(name):
    sim = pdpsim.example(name)
    sim.train()
    results = sim.evaluate()
    assert np.abs(results.outputs - results.targets).max() < 0.25
    assert "tss" in sim.screen_text()


def test_decimal_adder_generalises_but_cannot_carry():
    sim = pdpsim.example("adder4x3")
    sim.train()
    assert sim.probe([3, 4, 2, 1]) == pytest.approx([0, 5, 5], abs=1e-6)
    assert sim.probe([5, 5, 5, 5]) == pytest.approx([0, 10, 10], abs=1e-6)
