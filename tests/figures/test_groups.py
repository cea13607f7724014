from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

import pdpsim
from pdpsim.figures.diagram import is_drawn_as_groups
from pdpsim.figures.export import to_image
from pdpsim.figures.group_diagram import GroupDiagram
from pdpsim.figures.network import network_diagram
from pdpsim.figures.parts import Part
from pdpsim.figures.projection import ProjectionWeights
from pdpsim.figures.theme import LIGHT
from pdpsim.figures.weights import WeightMatrix
from pdpsim.model.projections import Projection
from pdpsim.simulation.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("qapp")
FIRST = Projection("hidden", "input")


def made(commands):
    pdpsim.command(sim := pdpsim.Simulation(), commands)
    return sim


@pytest.mark.parametrize("name", ["xor", "parity", "encoder", "adder4x1x1x3"])
def test_small_networks_are_drawn_unit_by_unit(name):
    assert not is_drawn_as_groups(pdpsim.example(name).network)


@pytest.mark.parametrize(
    "commands",
    [
        "example digits",
        "build 24 6 12 6 24 skip",
        "example xor add group extra 1",
        "example xor add context hidden add context output add connection hidden hidden",
    ],
)
def test_every_unit_and_arrow_can_be_pointed_at(commands):
    figure = network_diagram(Snapshot.of(sim := made(commands)))
    to_image(figure, QSize(20, 20))
    to_image(figure, QSize(480, 320))
    for unit in range(sim.network.n_units):
        part = Part("activation", unit)
        assert figure.part_at(figure.rect_of(part).center()) == part
    frames = [box.frame for box in figure.layout.boxes.values()]
    assert not any(a.intersects(b) for a, b in combinations(frames, 2))
    for arrow in figure.layout.arrows:
        assert not all(any(f.contains(*point) for f in frames) for point in arrow.points.tolist())


@pytest.mark.parametrize("rows", [1, 2, 4])
def test_a_projection_has_its_senders_shape_and_a_scale_that_no_large_weight_moves(rows, folder):
    sim = made(f"build 12 3 1\nset shape input {rows} {12 // rows}\nset weight out1 h1 90")
    sim.set_weight("h2", 3, -1.9)
    figure = ProjectionWeights(Snapshot.of(sim), FIRST)
    to_image(figure)
    assert figure.scale == 2 and list(figure.table().rows)[1][4] == -1.9
    first, last = (figure.rect_of(Part("weight", 13, sender)) for sender in (0, 11))
    assert (last.y() - first.y()) / first.height() == pytest.approx(rows - 1)
    assert figure.part_at(last.center()) == Part("weight", 13, 11)
    pdpsim.command(sim, "save figure projection hidden input first.svg")
    assert "weights to hidden from input" in (folder / "first.svg").read_text()


@pytest.mark.parametrize("lesion", ["units hidden .5", "connections hidden input .5"])
@pytest.mark.parametrize(
    "make", [network_diagram, GroupDiagram, WeightMatrix, lambda s: ProjectionWeights(s, FIRST)]
)
def test_damage_shows_until_it_is_healed(make, lesion):
    def looks_damaged():
        image = to_image(make(Snapshot.of(sim)))
        return QColor(LIGHT.error).rgb() in np.frombuffer(image.constBits(), np.uint32)

    sim = made(f"example xor lesion {lesion}")
    assert looks_damaged()
    sim.heal()
    assert not looks_damaged()
