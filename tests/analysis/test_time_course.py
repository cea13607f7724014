"""Plots by step and by cycle, against sums done the plain way."""

import numpy as np
import pytest

import pdpsim

WORDS = ["ba", "dii", "guuu"] * 6


def letters(folder, choices=""):
    text, numbers = "".join(WORDS), [k for k, word in enumerate(WORDS) for _ in word]
    rows = map("{},{},w{}".format, text, text[1:] + "b", numbers)
    (folder / "l.csv").write_text("\n".join(["letter,next,word", *rows]))
    sim = pdpsim.Simulation()
    pdpsim.command(sim, f"import l.csv inputs=letter targets=next hidden=4 {choices}")
    pdpsim.command(sim, "add context hidden\ntrain 5")
    return sim


def test_error_along_a_stream_follows_the_clicked_row(folder):
    sim = letters(folder)
    pss, course = sim.evaluate().pss, pdpsim.time_course(sim, "error")
    assert course.names[:9] == list("badiiguuu")
    assert np.array_equal(course.lines[0][1], pss[:40])
    sim.view(50)
    course = pdpsim.time_course(sim, "error")
    assert (course.now, course.times[-1]) == (51, 54)
    assert np.array_equal(course.lines[0][1], pss[14:])
    with pytest.raises(pdpsim.PdpError, match="one stream"):
        pdpsim.time_course(sim, "error", by="position")


def test_error_and_right_are_averaged_by_position(folder):
    sim = letters(folder, "sequence=word")
    positions, results = np.array([k for word in WORDS for k in range(len(word))]), sim.evaluate()
    for show, values in ("error", results.pss), ("right", 100 * results.right):
        ((_, line),) = pdpsim.time_course(sim, show, by="position").lines
        assert np.allclose(line, [values[positions == k].mean() for k in range(4)])


def test_activations_are_of_the_clicked_sequence(folder):
    sim = letters(folder, "sequence=word")
    sim.view(6)
    course = pdpsim.time_course(sim, "activations", "h2")
    assert (course.names, course.now) == (list("guuu"), 2)
    assert np.allclose(course.lines[0][1], sim.evaluate().activations[5:9, sim.network.unit("h2")])


def test_a_cascade_approaches_its_net_input_geometrically():
    sim = pdpsim.example("xor")
    sim.train()
    sim.set(cascade=True, ncycles=30, crate=0.1)
    outputs = sim.test(1)
    lines, unit = dict(pdpsim.time_course(sim, "activations").lines), sim.network.unit("h1")
    drive = sim.weights[unit, :2] @ sim.patterns.inputs[1]
    net = sim.biases[unit] + drive * (1 - 0.9 ** np.arange(31))
    assert np.allclose(lines["h1"], 1 / (1 + np.exp(-net)))
    assert lines["xor"][-1] == outputs[0]


def test_the_plot_is_kept_and_exported(folder, qapp):
    sim = letters(folder)
    pdpsim.command(sim, "plot right by=letter\nsave project p.pdp")
    pdpsim.command(pdpsim.open("p.pdp"), "save table plot p.csv\nsave figure plot p.svg")
    assert len((folder / "p.csv").read_text("utf-8").splitlines()) == 1 + 6
    assert "per cent right by letter" in (folder / "p.svg").read_text("utf-8")


def test_a_network_without_time_says_what_it_needs():
    with pytest.raises(pdpsim.PdpError, match="cascade"):
        pdpsim.command(pdpsim.example("xor"), "plot activations")
