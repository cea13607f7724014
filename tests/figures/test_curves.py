import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor

import pdpsim
from pdpsim.analysis.hidden.similarity import comparing
from pdpsim.analysis.tables import TABLES
from pdpsim.figures.chart import Axis, Chart, Scale, Series
from pdpsim.figures.curve import CURVES, most_telling
from pdpsim.figures.export import save_figure, to_image
from pdpsim.figures.registry import FIGURES
from pdpsim.figures.similarity import similarity_figure
from pdpsim.figures.theme import LIGHT
from pdpsim.model.steps import finish
from pdpsim.simulation.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("qapp")


def after(commands):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, commands)
    return Snapshot.of(sim)


def place(chart, x, y):
    return QPointF(float(chart.scales[0].pixels(x)), float(chart.scales[1].pixels(y)))


def svg_text(chart, size=(420, 220)):
    save_figure(chart, Path("chart.svg"), QSize(*size))
    return Path("chart.svg").read_text("utf-8")


def test_the_first_curve_shows_hebb_overshoot():
    snapshot = after(
        "start pa\nbuild 2 1\nadd pattern a 1 1 1\nadd pattern b 1 -1 -1\n"
        "set mode biases clamped set mode response linear set mode hebb 1\n"
        "set param lrate .5 train 1\ntrain 1"
    )
    (line,) = CURVES[most_telling(snapshot)](snapshot).series
    # The outputs are 0, then the targets, and then twice the targets.
    assert (line.x.tolist(), line.y.tolist()) == ([0, 1, 2], [1, 0, 1])


def test_an_untrained_network_has_its_first_point():
    snapshot = after("example xor")
    (line,) = CURVES["mean"](snapshot).series
    assert line.x.tolist() == [0]
    assert line.y[0] == pytest.approx(snapshot.run.evaluate().pss.mean())
    assert most_telling(after("example digits")) == "right"


def test_changes_are_marked_and_earlier_runs_say_what_differed():
    snapshot = after(
        "example xor set param lrate .3 train 5\nreset set param lrate .2 train 3\n"
        "set param lrate .1 train 2"
    )
    for name in "right", "mean", "curve":
        chart = CURVES[name](snapshot)
        assert [s.label for s in chart.series] == ["earlier: learning rate 0.3", "this run"]
        assert chart.x_marks == {3: "learning rate 0.1"}


def test_the_tables_have_each_sets_tested_measures():
    snapshot = after("example xor hold out 3\ntrain 2")
    results = snapshot.run.evaluate()
    header, rows = TABLES["curve"](snapshot)
    first, last = (dict(zip(header, row, strict=True)) for row in rows)
    assert (header[:3], first["epoch"]) == (["epoch", "tss", "test set tss"], 1)
    assert last["test set tss"] == last["test mean pss"] == pytest.approx(results.pss[3])
    assert last["training mean pss"] == pytest.approx(results.pss[:3].mean())
    assert last["training per cent right"] == pytest.approx(100 * results.right[:3].mean())
    tested = [row[:3] for row in TABLES["tested"](snapshot)[1]]
    assert tested == [[e, *s] for e in range(3) for s in (("training", 3), ("test", 1))]


@pytest.mark.parametrize(
    ("axis", "low", "high", "labels"),
    [
        (Axis(), -0.3, 0.3, "−0.2 0 0.2"),
        (Axis(whole=True), 0.9, 2.1, "1 2"),
        (Axis(), 0, 3000, "0 1,000 2,000 3,000"),
        (Axis(log=True), 0.001, 1, "0.001 0.01 0.1 1"),
        (Axis(log=True), 0.31, 0.37, "0.32 0.34 0.36"),
    ],
)
def test_ticks_are_round(axis, low, high, labels):
    ticks = Scale(axis, low, high, 0, 300).ticks(LIGHT, upright=False)
    assert list(ticks.values()) == labels.split()


def test_a_band_is_shaded_between_its_ends_and_read_with_its_line():
    x, y = np.arange(3.0), np.full(3, 5.0)
    chart = Chart([Series(x, y, "a", band=(y - 2, y + 1))], Axis("n"), Axis(low=0, high=10))
    image = to_image(chart)
    shades = [image.pixelColor((3 * place(chart, 0.7, y)).toPoint()) for y in (2.7, 3.3, 5.7, 6.3)]
    assert [shade != QColor(LIGHT.paper) for shade in shades] == [False, True, True, False]
    assert [r.text for r in chart.read(place(chart, 1.2, 9))] == ["n 1", "a: 5 (3 to 6)"]


def test_a_map_names_its_points(folder):
    trail = Series(np.array([2.0, 0, 1]), np.array([0.0, 1, 3]), names=["cat", "dog", "<b>"])
    chart = Chart([trail], Axis("x"), Axis("y"))
    text = svg_text(chart)
    assert all(name in text for name in ("cat", "dog", "&lt;b&gt;"))
    assert [r.text for r in chart.read(place(chart, 0.3, 0.9))] == ["dog", "x 0", "y 1"]


def test_crowded_marks_keep_the_newest_label_and_a_long_y_label_is_whole(folder):
    marks = {50 + k: f"change {k}" for k in range(5)}
    line = Series(np.array([0, 100]), np.array([0, 1]))
    chart = Chart([line], y=Axis("pss (one pattern's error)"), x_marks=marks)
    text = svg_text(chart, (420, 130))
    assert [label for label in marks.values() if label in text] == ["change 4"]
    assert "error)" in text
    assert chart.read(place(chart, 50, 0.5))[-1].text == "change 0, at 50"


def test_a_chart_is_the_same_from_another_thread():
    chart, images = CURVES["mean"](after("example xor train 70"), log=True), []
    thread = threading.Thread(target=lambda: images.append(to_image(chart)))
    thread.start()
    thread.join()
    assert images == [to_image(chart)]


def test_a_set_has_one_colour_on_the_curve_and_in_the_tree():
    snapshot = after("example semantic\ntrain 2")
    tree = similarity_figure(finish(comparing(snapshot.document)))
    on_curve = {line.label: line.colour for line in CURVES["right"](snapshot).series}
    in_tree = {dots.label: dots.colour for dots in tree.series}
    assert len(in_tree) == 4 and in_tree.items() <= on_curve.items()


def test_an_earlier_run_that_ran_away_does_not_flatten_the_present_one():
    sim = pdpsim.example("adder4x3")
    pdpsim.command(sim, "set lrate 3\ntrain 1\nreset\nset lrate .01\ntrain 6")
    chart = FIGURES["mean"](Snapshot.of(sim))
    earlier, present = (np.nanmax(series.y) for series in chart.series[:2])
    assert earlier > 100 * present and present <= chart.whole_ranges()[1][1] < 2 * present


def test_an_axis_that_has_been_squeezed_to_nothing_still_gives_ticks(qapp):
    with np.errstate(all="ignore"):
        assert len(Scale(Axis(), 2.0, 2.0).ticks(LIGHT, upright=True)) <= 1
