import pytest

import pdpsim
from pdpsim.simulation.snapshot import Snapshot


def test_the_tested_tss_has_no_noise_in_it():
    sim = pdpsim.example("adder4x3")
    sim.set(noise=3)
    assert Snapshot.of(sim).scores["training"].tss == 2**2 + 2**2 + 2**2 + 2**2


def test_shown_activations_belong_to_the_weights_after_the_last_step():
    sim = pdpsim.example("adder4x3")
    sim.step()
    sim.step()  # 11+11 gave 0, so each weight to tens became 0.1 * 2.
    snapshot = Snapshot.of(sim)
    assert snapshot.run.arrays.activation[5] == 0
    assert snapshot.shown.arrays.activation[5] == pytest.approx(4 * 0.2)
