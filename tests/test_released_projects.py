"""Projects that released versions saved. They are never written again: they must go on opening."""

import json
from pathlib import Path

import pytest

import pdpsim
from pdpsim.formats.pdp import VERSION

FOLDER = Path(__file__).parent / "projects"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
EXPECTED |= json.loads((FOLDER / "expected-2.json").read_text("utf-8"))
"""For each, its epoch, and its state after three more epochs in the version that saved it.
Of a large network, only the first names and weights are listed."""


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_project_opens_whole_and_goes_on_as_it_would_have(name):
    sim, expected = pdpsim.open(FOLDER / f"{name}.pdp"), EXPECTED[name]
    assert sim.epoch == expected["epoch"]
    assert list(sim.network.labels)[: len(expected["names"])] == expected["names"]
    assert list(sim.journal) == expected["journal"]
    assert "tss" in sim.screen_text() or not name.startswith("format1")
    sim.train(3)
    assert sim.curve == pytest.approx(expected["curve"])
    assert sim.run.weights[: len(expected["weights"])] == pytest.approx(expected["weights"])


def test_every_released_format_has_its_samples():
    for version in range(1, VERSION + 1):
        assert any(name.startswith(f"format{version}-") for name in EXPECTED)


def test_a_released_notebook_opens_whole_and_its_run_can_be_rewound():
    sim = pdpsim.open(FOLDER / "format2-lesson.pdp")
    notebook = sim.document.notebook
    (work,), (pin,) = notebook.lessons, notebook.pins
    assert (notebook.student, work.steps_done, pin.caption) == ("Zoë", 3, "Set by hand")
    assert work.steps[0].answers[0].first == "I think so" and work.steps[1].goals[0].how == "shown"
    assert notebook.results[0].report.title == "XOR: 3 runs, seeds 1 to 3"
    assert notebook.bookmark.step == "A way out"
    sim.rewind(0)
    assert sim.weights[4, 2:4].tolist() == [10, -10] and sim["lrate"] == 0.5
