"""The samples in docs/architecture.md, in every place that the page promises."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent

import pdpsim
from pdpsim.commands.guide import completions
from pdpsim.figures.parts import Part
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.projections import Projection
from pdpsim.programs import PROGRAMS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "architecture.md"


@pytest.fixture(scope="module", autouse=True)
def plugs(tmp_path_factory):
    for k, text in enumerate(
        re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    ):
        source = tmp_path_factory.mktemp("plug") / f"plug{k}.py"
        source.write_text(text, "utf-8")
        runpy.run_path(str(source), run_name="__main__")
    yield
    del PROGRAMS["instar"], PROGRAMS["relax"], ACTIVATIONS["softsign"]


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
    assert opened.run.state.lessons[0] == 8 * 3


def test_completion_offers_it(folder):
    assert completions(trained().run, folder, "set rule in") == ["instar"]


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
    assert student.panel("diagnosis").answer.kinds[-1] == "two errors"
    assert student.panel("regions").view.figure.regions.ground.shape == (96, 96, 2)


def test_every_part_is_described(student):
    student.command("build 2 1")
    student.command("set rule instar")
    for kind in "bias", "net", "activation", "target", "delta":
        student.controller.select(part := Part(kind, 2))
        assert student.message.lower().startswith(part.name(student.run))


def relaxing():
    sim = pdpsim.Simulation("relax")
    pdpsim.command(sim, "build 3\nset weight u2 u1 2")
    pdpsim.command(sim, "set weight u1 u2 -1 give input u1 1")
    return sim


def test_a_network_settles_as_its_equation_says_and_keeps_its_weights_through_a_reset(folder):
    sim, expected = relaxing(), np.zeros(3)
    for _ in range(7):
        expected += 0.2 * (np.tanh(sim.weights @ expected + [1, 0, 0]) - expected)
    sim.train(3)
    sim.save_project("relax.pdp")
    opened = pdpsim.open("relax.pdp")
    opened.train(4)
    assert opened["activation"] == pytest.approx(expected) and opened["cycleno"] == 7
    sim.train(20)
    sim.rewind(7)
    assert np.array_equal(sim["activation"], opened["activation"])
    sim.reset()
    assert not sim["activation"].any() and sim.weights[1, 0] == 2 and sim["extinput"][0] == 1


def test_patterns_with_no_targets_are_inputs_to_settle_on(folder):
    sim = relaxing()
    (folder / "cues.pat").write_text("left 1 0 0\nright 0 0 -1\n")
    sim.load_patterns("cues.pat")
    assert sim.test("right") == pytest.approx([0, 0, np.tanh(-1)], abs=1e-4)


@pytest.mark.parametrize(
    "line", ["diagnose", "tall", "probe 1 0 0", "add hidden", "set rule bp", "ensemble 2", "inrep"]
)
def test_what_needs_learning_is_refused_in_words(line):
    with pytest.raises(pdpsim.PdpError):
        pdpsim.command(relaxing(), line)


def test_the_window_shows_only_what_means_something_for_settling(student):
    student.command("start relax")
    student.command("build 3")
    student.command("set weight u2 u1 2 add pattern cue 0 0 1")
    view, toolbar = student.panel("weights").view, student.window.toolbar
    view.repaint()
    student.click(view, pos=view.rect_of(Part("input", 0)).center().toPoint())
    student.settle()
    student.press("cycle")
    assert student.run.arrays.activation == pytest.approx([0.2 * np.tanh(1), 0, 0])
    student.press("train")
    assert student.message.startswith("Cycle 51: agreement")
    shown = [entry.text() for entry in toolbar.entries.values() if entry.isVisible()]
    assert shown == ["Settle", "Step cycle", "Reset", "New start"]
    panels = {id_ for id_, p in student.window.panels.items() if p.applies_to(student.snapshot)}
    assert panels == {"weights", "weight-table", "plot", "network", "patterns", "console", "curve"}
    for panel_id in panels:
        assert not student.panel(panel_id).grab().isNull()
    assert "ecrit" not in student.window.settings_form.fields


@pytest.mark.parametrize(
    ("name", "f"), [("tanh", np.tanh), ("softsign", lambda x: x / (1 + abs(x)))]
)
def test_a_group_takes_another_function_from_the_window(student, name, f):
    view = student.panel("weights").view
    student.controller.select(Part("net", 2))
    view.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    student.popup("Function of hidden", name)
    student.press("epoch")
    arrays = student.snapshot.shown.arrays
    assert arrays.activation[2:4] == pytest.approx(f(arrays.net[2:4]))
    student.controller.select(Part("activation", 2))
    panel = student.panel("arithmetic")
    student.wait_for(lambda: panel.is_current)
    assert ACTIVATIONS[name].formula in panel.page.toPlainText()


def test_each_way_between_two_pools_can_be_chosen(student):
    student.command("start relax")
    student.command("build 3 4")
    panel = student.panel("network")
    student.qtbot.keyClick(panel.chooser, "g")
    view = panel.view
    view.grab()
    for projection in Projection("pool1", "pool2"), Projection("pool2", "pool1"):
        student.click(view, pos=QPoint(*map(round, view.groups.points_of(projection)[-4])))
        assert student.panel("weights").view.figure.projection == projection
    student.menu("Build", "Groups", "pool1", "Remove group")
    assert student.snapshot.network.n_units == 4 and student.controller.picked is None


def test_the_plot_of_a_network_that_settles_shows_every_cycle_and_the_rewind_position(student):
    sim = pdpsim.Simulation("relax")
    pdpsim.command(sim, "build 8\ngive input u7 1\nsave project relax.pdp")
    student.command("open relax.pdp")
    for command in "cycle", "rewind 10", "plot activations":
        student.command(command)
    panel = student.window.panels["plot"]
    student.wait_for(lambda: panel.is_current)
    assert (panel.answer.now, len(panel.answer.lines)) == (10, 6)
    assert np.allclose(dict(panel.answer.lines)["u7"], np.tanh(1) * (1 - 0.8 ** np.arange(51)))
