import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor

import pdpsim
from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.diagram_layout import lay_out
from pdpsim.figures.export import to_image
from pdpsim.figures.figure import number
from pdpsim.figures.parts import Part
from pdpsim.figures.pictures import Pictures
from pdpsim.figures.registry import FIGURES
from pdpsim.figures.theme import LIGHT
from pdpsim.figures.weights import WeightMatrix
from pdpsim.simulation.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(figure, box=None):
    """The colours of a figure, or of one part of it."""
    image = to_image(figure)
    if box is not None:
        box, scale = box(), image.devicePixelRatio()
        image = image.copy(*(round(side * scale) for side in box.getRect()))
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def area(colours, name):
    return int(np.sum(colours == QColor(name).rgb()))


def cell(sim, part, style="squares"):
    figure = WeightMatrix(Snapshot.of(sim), style)
    return pixels(figure, lambda: figure.rect_of(part))


def test_a_squares_area_shows_the_weight_and_its_shape_the_sign():
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "set weight h1 a 8 set weight h1 b 2 set weight h2 a -8")
    large, small, negative = (cell(sim, Part("weight", *ends)) for ends in [(2, 0), (2, 1), (3, 0)])
    ratio = area(large, LIGHT.positive) / area(small, LIGHT.positive)
    assert ratio == pytest.approx((8 / (8 + 5)) / (2 / (2 + 5)), rel=0.1)  # 5 fills half a tile.
    assert area(negative, LIGHT.positive) == 0
    assert 0.5 < area(negative, LIGHT.negative) / area(large, LIGHT.positive) < 0.8  # It is hollow.


@pytest.mark.parametrize("style", ["squares", "heat", "numbers"])
def test_zero_fixed_and_absent_weights_look_different(style):
    sim, part = pdpsim.example("xor"), Part("weight", 2, 0)
    looks = []
    for command in "set weight h1 a 0", "freeze weight h1 a", "remove connection h1 a":
        pdpsim.command(sim, command)
        looks.append(cell(sim, part, style))
    zero, fixed, absent = looks
    assert area(fixed, LIGHT.ink) > area(zero, LIGHT.ink) + 100
    assert area(zero, LIGHT.tile) > zero.size / 2
    assert area(absent, LIGHT.paper) == absent.size


def test_a_picture_puts_each_weight_at_its_pixel():
    sim = pdpsim.Simulation("pa")
    sim.new_network([25, 1])
    sim.set_weight("out1", 7, -100_000)
    with pytest.raises(pdpsim.PdpError, match="set shape"):
        Pictures(Snapshot.of(sim))
    pdpsim.command(sim, "set shape input 5 5")
    figure = Pictures(Snapshot.of(sim))
    colours = pixels(figure, lambda: figure.rect_of(Part("weight", 25, 7)))
    assert area(colours, LIGHT.negative) > 0.95 * colours.size
    first, eighth = (figure.rect_of(Part("weight", 25, k)) for k in (0, 7))
    offset = (eighth.topLeft() - first.topLeft()) / first.width()
    assert (offset.x(), offset.y()) == pytest.approx((2, 1))


@pytest.mark.parametrize("name", ["adder4x1x1x3", "adder4x1x1x1x3"])
def test_skip_links_keep_clear_of_the_units_that_they_pass(name):
    layout = lay_out(pdpsim.example(name).network, 380, 280, 13)
    assert len(layout.links) >= 27
    for link in layout.links:
        others = [
            c for unit, c in layout.centres.items() if unit not in (link.sender, link.receiver)
        ]
        assert np.linalg.norm(link.points[:, None] - others, axis=2).min() > layout.radius


def test_a_spike_in_a_dense_curve_is_drawn_at_its_place():
    y = np.ones(30_000)
    y[20_000] = 9
    chart = Chart([Series(np.arange(30_000), y)], Axis(low=0, high=30_000), Axis(low=0, high=10))
    is_line = pixels(chart) == LIGHT.series_colour(0).rgb()
    row = np.flatnonzero(is_line.any(axis=1))[0]
    top = QPointF(np.flatnonzero(is_line[row]).mean(), row) / 3
    assert chart.scales[0].value(top.x()) == pytest.approx(20_000, abs=100)
    assert chart.scales[1].value(top.y()) == pytest.approx(9, abs=0.1)


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.001, "0.00"), (-0.5, "−0.50"), (12.345, "12.3"), (-123.4, "−123"), (2.5e30, "2e30")],
)
def test_numbers_are_short(value, text):
    assert number(value) == text


@pytest.mark.parametrize("size", [QSize(1, 1), QSize(90, 50), QSize(300, 700)], ids=str)
@pytest.mark.parametrize(
    "commands",
    [
        "example digits set weight 64 0 1e100",
        "example parity train 2",
        "start pa\nbuild 1 1",
        "example xor add connection h1 xor add connection h2 h2 train 3",
        "example xor remove hidden h1 remove hidden h2 hold out 0 1 2 3",
    ],
)
def test_every_figure_is_drawn_or_refused_at_any_size(commands, size):
    sim, drawn = pdpsim.Simulation(), 0
    pdpsim.command(sim, commands)
    for figure_id, make in FIGURES.items():
        try:
            figure = make(Snapshot.of(sim))
        except pdpsim.PdpError:
            continue
        assert figure.id == figure_id
        drawn += to_image(figure, size).size() == size * 3
    assert drawn >= 5


def test_figures_are_saved_under_batch_with_no_display(folder):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    commands = "example xor strain save figure weights a.png save figure network a.svg\n"
    commands += "save figure curve a.pdf save figure curve a.gif\n"
    done = subprocess.run(
        [sys.executable, "-m", "pdpsim", "bp", "--batch"],
        input=commands,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "a.gif: expected a name that ends in .png, .svg or .pdf" in done.stderr
    starts = [(folder / name).read_bytes()[:4] for name in ("a.png", "a.svg", "a.pdf")]
    assert starts == [b"\x89PNG", b"<?xm", b"%PDF"]
