import numpy as np
import pytest

import pdpsim

TABLE = "size,item,kind\n0,pine,tree\n1,rose,flower\n1,oak,tree\n0,carp,fish\n"


@pytest.fixture
def sim(folder):
    (folder / "living.csv").write_text(TABLE)
    made = pdpsim.Simulation()
    pdpsim.command(made, "import living.csv inputs=1-2 targets=3 hidden=3")
    return made


@pytest.mark.parametrize("extra", ["", "add context output"])
def test_training_goes_on_as_it_would_have(sim, extra):
    def by_name():
        order = np.argsort(sim.network.output_labels)
        return sim.evaluate().outputs[:, order]

    pdpsim.command(sim, f"{extra}\ntrain 5\ntrain 5")
    later = by_name()
    sim.undo()
    now = by_name()
    pdpsim.command(sim, "order classes item\norder classes kind tree")
    assert sim.network.encoding.inputs[1].classes == ("pine", "rose", "oak", "carp")
    assert sim.network.output_labels == ("tree", "fish", "flower")
    assert np.array_equal(sim.patterns.inputs[:, 1:], np.eye(4))
    assert by_name() == pytest.approx(now)
    sim.train(5)
    assert by_name() == pytest.approx(later)


def test_the_order_and_a_columns_shape_are_saved(sim):
    pdpsim.command(sim, "order classes item rose pine\nset shape item 2 2")
    sim.save_project("living.pdp")
    network = pdpsim.open("living.pdp").network
    assert network.encoding.inputs[1].classes == ("rose", "pine", "carp", "oak")
    assert network.shape_of("item") == (2, 2) and network.shape_of("input") is None


@pytest.mark.parametrize(
    ("words", "message"),
    [("size", "a column of classes"), ("item elm", "a class of item"), ("item oak oak", "once")],
)
def test_a_wrong_order_is_refused(sim, words, message):
    with pytest.raises(pdpsim.PdpError, match=message):
        pdpsim.command(sim, f"order classes {words}")
