"""Projects that released versions saved. They are never written again: they must go on opening."""

import json
from pathlib import Path

import pytest

import pdpsim
from pdpsim.formats.pdp import VERSION

FOLDER = Path(__file__).parent / "projects"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
"""For each, its epoch, and its state after three more epochs in the version that saved it."""


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_project_opens_whole_and_goes_on_as_it_would_have(name):
    sim, expected = pdpsim.open(FOLDER / f"{name}.pdp"), EXPECTED[name]
    assert sim.epoch == expected["epoch"]
    assert (list(sim.network.labels), list(sim.journal)) == (expected["names"], expected["journal"])
    assert "tss" in sim.screen_text()
    sim.train(3)
    assert sim.curve == pytest.approx(expected["curve"])
    assert sim.run.weights == pytest.approx(expected["weights"])


def test_every_released_format_has_its_samples():
    for version in range(1, VERSION):
        assert any(name.startswith(f"format{version}-") for name in EXPECTED)
