import numpy as np
import pytest

import pdpsim
from pdpsim.figures.export import to_image
from pdpsim.figures.parts import Part
from pdpsim.figures.pictures import Pictures
from pdpsim.figures.projection import ProjectionWeights
from pdpsim.figures.registry import FIGURES
from pdpsim.figures.weights import WeightMatrix
from pdpsim.model.projections import Projection
from pdpsim.simulation.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("qapp")

DISPLAYS = {
    "squares": WeightMatrix,
    "heat": lambda snapshot: WeightMatrix(snapshot, "heat"),
    "network": FIGURES["network"],
    "pictures": Pictures,
    "projection": lambda snapshot: ProjectionWeights(snapshot, Projection("hidden", "input")),
}


def colour_of_weight(sim, display):
    """How much orange there is in the mark of the weight to h1 from the first input."""
    figure = DISPLAYS[display](Snapshot.of(sim))
    image = to_image(figure)
    box = figure.rect_of(Part("weight", sim.network.unit("h1"), 0))
    image = image.copy(*(round(side * image.devicePixelRatio()) for side in box.getRect()))
    blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).T.astype(int)
    return (red - blue).clip(0).sum()


@pytest.mark.parametrize("display", DISPLAYS)
def test_a_mark_grows_with_its_own_weight_and_with_no_other(display):
    sim = pdpsim.example("xor")
    if display == "pictures":
        sim.set_shape("input", (1, 2))
    sizes = []
    for weight in 1.4, 7.4, 20:
        sim.set_weight("h1", 0, weight)
        sizes.append(colour_of_weight(sim, display))
    assert 1.5 * sizes[0] < sizes[1] < sizes[2]
    sim.set_bias("xor", 300)
    sim.set_weight("h2", 1, -300)
    assert colour_of_weight(sim, display) == sizes[2]
