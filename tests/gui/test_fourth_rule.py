"""The sample rule of docs/architecture.md, in every place that the page promises."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim.commands.guide import completions
from pdpsim.figures.parts import Part
from pdpsim.learning import RULES

PAGE = Path(__file__).resolve().parents[2] / "docs" / "architecture.md"


@pytest.fixture(scope="module", autouse=True)
def instar(tmp_path_factory):
    source = tmp_path_factory.mktemp("rule") / "instar.py"
    source.write_text(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[0])
    runpy.run_path(str(source), run_name="__main__")
    yield
    del RULES["instar"]


def trained(commands="build 3 3\ngenerate encoder 3\ntrain 5"):
    sim = pdpsim.Simulation("instar")
    pdpsim.command(sim, commands)
    return sim


def test_a_project_goes_on_exactly(folder):
    sim = trained()
    sim.save_project("instar.pdp")
    opened = pdpsim.open("instar.pdp")
    sim.train(3)
    opened.train(3)
    assert np.array_equal(opened.weights, sim.weights)
    assert opened.run.own.lessons[0] == 8 * 3


def test_completion_offers_it(folder):
    assert completions(trained().run, folder, "set rule i") == ["instar"]


def test_an_experiment_varies_its_parameter():
    experiment = pdpsim.ensemble(trained(), 3, {"lrate": [0, 0.5], "ecrit": 0.001, "nepochs": 20})
    assert [summary.success.value for summary in experiment.summaries] == [0, 1]


def test_the_diagnosis_claims_nothing_about_how_its_units_respond():
    sim = trained("build 2 1\ngenerate xor 2\nfill 1 3 1 2")
    assert pdpsim.diagnose(sim).kinds == ["untrained"]
    sim.add_pattern("again", [0, 0], [1])
    assert pdpsim.diagnose(sim).kinds == ["contradiction"]


def test_every_panel_shows_it(student):
    student.command("build 2 1")
    student.command("generate or 2 set rule instar train 5")
    assert student.run.epoch == 5
    assert "lrate" in student.window.settings_form.fields
    for title in student.window.panels:
        panel = student.panel(title)
        if panel.isVisible():
            student.wait_for(lambda panel=panel: getattr(panel, "is_current", True))
            assert not panel.grab().isNull()
    assert student.panel("Diagnosis").answer.kinds[-1] == "two errors"
    assert student.panel("Hidden units").answer.plane.ground.shape == (96, 96)


def test_every_part_is_described(student):
    student.command("build 2 1")
    student.command("set rule instar")
    for kind in "bias", "net", "activation", "target", "delta":
        student.controller.select(part := Part(kind, 2))
        assert student.message.lower().startswith(part.name(student.run))
