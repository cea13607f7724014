"""Similarity, against sums done the plain way."""

import csv
from itertools import product

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.hidden.geometry import distances_between, plane_of, tree_of
from pdpsim.analysis.hidden.items import chosen_view, epoch_words
from pdpsim.analysis.hidden.similarity import comparing
from pdpsim.figures.export import to_image
from pdpsim.figures.registry import FIGURES
from pdpsim.model.steps import finish
from pdpsim.simulation.snapshot import Snapshot

KINDS = {"pine": "plant", "oak": "plant", "robin": "animal", "salmon": "animal"}


@pytest.fixture
def sim(folder):
    rows = [
        f"{item},{relation},{kind},{int(kind == 'plant')},{(k + r) % 2}"
        for (k, (item, kind)), (r, relation) in product(
            enumerate(KINDS.items()), enumerate(["is", "can", "has"])
        )
    ]
    (folder / "things.csv").write_text("\n".join(["item,relation,kind,grows,odd", *rows]))
    made = pdpsim.Simulation()
    pdpsim.command(made, "import things.csv inputs=1-2 labels=kind targets=4-5 hidden=5")
    made.set(ecrit=0)
    return made


def item_means(sim):
    return sim.evaluate().activations[:, sim.network.hidden].reshape(4, 3, 5).mean(axis=1)


def test_the_tree_joins_at_mean_distances():
    tree = tree_of(distances_between(np.array([[0.0], [10], [1], [14]])))
    assert [join.height for join in tree.joins] == [1, 4, (10 + 14 + 9 + 13) / 4]
    assert tree.bracketed("abcd") == "((a, c), (b, d))"


def test_the_map_holds_the_two_largest_variances():
    values = np.random.default_rng(1).normal(size=(30, 5)) * [1, 4, 2, 1, 3]
    variances = np.linalg.eigvalsh(np.cov(values.T))[::-1]
    plane = plane_of(values)
    assert np.allclose(np.cov(plane.place(values).T), np.diag(variances[:2]))
    assert np.allclose(plane.shares, variances[:2] / variances.sum())


def test_the_map_keeps_its_orientation_when_the_components_change_places():
    wide = np.array([[1.01, 0], [-1.01, 0], [0, 1], [0, -1]])
    before, tall = plane_of(wide).place(wide), wide * [1, 1.02]
    assert np.abs(plane_of(tall).place(tall) - before).max() > 0.9
    assert np.abs(plane_of(tall, before).place(tall) - before).max() < 0.03


def test_the_table_is_square_and_euclidean(sim, folder):
    pdpsim.command(sim, "train 20\nsimilarity hidden by=item\nsave table distances d.csv")
    header, *rows = csv.reader((folder / "d.csv").read_text("utf-8-sig").splitlines())
    assert header[1:] == [row[0] for row in rows] == list(KINDS)
    means = item_means(sim)
    expected = np.sqrt(((means[:, None] - means) ** 2).sum(axis=2))
    assert np.allclose(np.array([row[1:] for row in rows], float), expected)


def test_earlier_epochs_are_exact_through_changes_and_in_a_project(sim):
    expected = []
    for rate in 0.5, 0.1, 0.3:
        sim.set(lrate=rate)
        sim.train(7)
        expected.append(item_means(sim))
        sim.train(3)
    pdpsim.command(sim, "similarity hidden by=item epochs=7,17,27\nsave project p.pdp")
    opened = pdpsim.open("p.pdp")
    assert opened.document.views == sim.document.views
    for each in sim, opened:
        frames = finish(comparing(each.document)).frames
        assert np.allclose([frame.activations for frame in frames], expected, 0, 1e-15)
    others = [str(pdpsim.similarity(each, "hidden", epochs=[0, 8])) for each in (sim, opened)]
    assert others[0] == others[1] and "not kept" not in others[0]
    opened.reset()
    assert [f.epoch for f in finish(comparing(opened.document)).frames] == [0]


def test_a_past_that_was_trained_over_is_not_used_again(sim):
    pdpsim.command(sim, "train 20\nsimilarity hidden by=item epochs=15")
    before = finish(comparing(sim.document))
    pdpsim.command(sim, "rewind 5\nset param lrate 2\ntrain 10")
    expected = item_means(sim)
    sim.train(5)
    assert np.allclose(finish(comparing(sim.document, before=before)).activations, expected)


def test_the_present_stands_in_for_the_next_epoch(sim):
    sim.train(12)
    places = pdpsim.similarity(sim, "hidden", epochs=[5, 20, 30]).places
    assert [place.heading for place in places] == ["epoch 5", "epoch 12 of 20", "epoch 30"]
    assert places[2].frame is None


def test_the_choice_is_undone_and_outlives_its_group(sim):
    pdpsim.command(sim, "similarity hid by=item")
    assert sim.document.views.similarity.colour == "kind"
    sim.rename_group("hidden", "middle")
    assert chosen_view(sim.document).group == "middle"
    sim.undo()
    sim.undo()
    assert sim.document.views.similarity is None
    pdpsim.command(sim, "similarity item\nbuild 2 2 1")
    assert sim.document.views.similarity is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nothing", "expected a group"),
        ("hidden by=size", "expected a label"),
        ("hidden item", "expected by="),
        ("hidden epochs=-1", "an epoch"),
        ("hidden epochs=1,2,3,4,5,6,7", "up to 6"),
    ],
)
def test_a_bad_choice_changes_nothing(sim, words, message):
    with pytest.raises(pdpsim.PdpError, match=message):
        pdpsim.command(sim, f"similarity {words}")
    assert sim.document.views.similarity is None


def test_a_thousands_comma_is_not_a_second_epoch():
    assert epoch_words("0,100,400, 3,000") == ["0", "100", "400", "3000"]


def test_a_large_set_is_sampled_and_says_so():
    sim = pdpsim.Simulation()
    said = pdpsim.command(sim, "build 10 3 1\ngenerate parity 10\nsimilarity hidden")
    assert "a random 500 of the 1,024" in said
    assert pdpsim.similarity(sim, "hidden").distances.shape == (500, 500)


def test_describe_gives_the_tree_where_formulas_say_nothing(sim):
    assert "pine is" in (said := pdpsim.command(sim, "describe"))
    assert "h1:" not in said
    assert "h1:" in pdpsim.command(pdpsim.example("xor"), "describe")


@pytest.mark.parametrize("figure", ["tree", "map", "distances"])
@pytest.mark.parametrize("choice", ["hidden epochs=0,3,9,50 trails=1", "output by=kind", "item"])
def test_each_figure_is_saved(sim, folder, qapp, figure, choice):
    pdpsim.command(sim, f"train 5\nsimilarity {choice}\nsave figure {figure} f.svg")
    assert "plant" in (folder / "f.svg").read_text("utf-8")


@pytest.mark.parametrize("show", ["tree", "map", "distances"])
def test_epochs_side_by_side_are_drawn_to_one_scale(sim, qapp, show):
    pdpsim.command(sim, "train 60\nsimilarity hidden by=item epochs=0,30,60")
    to_image(figure := FIGURES[show](Snapshot.of(sim)))
    lengths = [[s.pixels(1) - s.pixels(0) for s in chart.scales] for chart in figure.charts]
    assert np.allclose(lengths, lengths[0])


def test_an_export_has_room_for_every_name(folder, qapp):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "build 7 3 1\ngenerate parity 7\nsimilarity hidden\nsave figure tree t.svg")
    text = (folder / "t.svg").read_text("utf-8")
    assert all(f">{name}<" in text for name in sim.patterns.names)
