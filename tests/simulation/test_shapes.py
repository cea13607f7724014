import pytest

import pdpsim


def shapes(sim):
    return [group.shape for group in sim.network.groups]


def test_a_shape_is_saved_and_lasts_while_its_group_keeps_its_size(folder):
    sim = pdpsim.example("digits")
    pdpsim.command(sim, "set shape hidden 3 4\nsave project a.pdp\nexample xor\nopen a.pdp")
    assert shapes(sim) == [(8, 8), (3, 4), None]
    for change in "add hidden", "remove hidden h1", "set shape hidden none":
        pdpsim.command(sim, change)
        assert shapes(sim) == [(8, 8), None, None]
        pdpsim.command(sim, "undo")
        assert shapes(sim) == [(8, 8), (3, 4), None]


@pytest.mark.parametrize("words", ["input 7 9", "input -8 -8", "input 8", "input a b", "eye 8 8"])
def test_a_shape_that_does_not_fit_is_refused(words):
    sim = pdpsim.example("digits")
    with pytest.raises(pdpsim.PdpError):
        pdpsim.command(sim, f"set shape {words}")
    assert shapes(sim) == [(8, 8), None, None]
