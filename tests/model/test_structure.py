"""Groups, and patterns with labels, frequencies and sequences."""

from dataclasses import replace

import numpy as np
import pytest

import pdpsim
from pdpsim.model.epoch import repeats


def groups(sim):
    return [(group.name, group.size) for group in sim.network.groups]


def test_groups_follow_the_units_that_come_and_go(folder):
    sim = pdpsim.Simulation()
    sim.new_network([3, 2])
    sim.add_hidden_unit()
    sim.add_hidden_unit()
    assert groups(sim) == [("input", 3), ("hidden", 2), ("output", 2)]
    sim.new_network([3, 2, 1, 2])
    sim.save_network("deep.net")
    sim.remove_hidden_unit("h3")
    assert groups(sim) == [("input", 3), ("hidden1", 2), ("output", 2)]
    sim.load_network("deep.net")
    assert groups(sim) == [("input", 3), ("hidden1", 2), ("hidden2", 1), ("output", 2)]


def with_columns(count, **columns):
    sim = pdpsim.Simulation()
    sim.new_network([1, 2, 1])
    sim.set_patterns(np.arange(count) / count, np.arange(count) % 2)
    sim.use_patterns(replace(sim.patterns, **columns))
    return sim


def presented(sim, count):
    return [(sim.step("pattern"), sim["patno"])[1] for _ in range(count)]


def test_a_frequent_pattern_trains_as_if_its_row_were_repeated():
    sim, plain = with_columns(3, frequency=np.array([2.0, 0, 3])), with_columns(3)
    plain.use_patterns(plain.patterns.taking(np.array([0, 0, 2, 2, 2])))
    sim.train(5)
    plain.train(5)
    assert np.array_equal(sim.weights, plain.weights)


def test_frequencies_that_are_not_whole_are_proportions():
    assert repeats(np.array([0.5, 0.25, 0.25, 0])).tolist() == [2, 1, 1, 0]
    assert repeats(np.array([1, 1.5])).tolist() == [2, 3]
    with pytest.raises(pdpsim.PdpError, match="compress them"):
        repeats(np.array([1e-9, 1]))


def test_shuffling_keeps_each_sequence_whole():
    sim = with_columns(6, starts=np.array([1, 0, 0, 1, 1, 0], bool))
    sim.set(shuffle=True)
    orders = {"".join(map(str, presented(sim, 6))) for _ in range(60)}
    assert orders == {"012345", "012453", "301245", "345012", "450123", "453012"}
    sim.set(shuffle=False)
    assert presented(sim, 6) == [0, 1, 2, 3, 4, 5]


def test_a_network_with_loops_forgets_at_the_start_of_a_sequence():
    sim = with_columns(4, starts=np.array([1, 0, 1, 0], bool))
    sim.use_patterns(replace(sim.patterns, inputs=np.ones((4, 1))))
    sim.connect("h1", "h2")
    sim.set_weight("h1", "h2", 3)
    first, second, third, fourth = sim.evaluate().outputs[:, 0]
    assert first == third != second == fourth


def test_labels_name_sets_and_a_project_keeps_them_all(folder):
    labels = {"kind": np.array(["odd", "", "even", "odd"]), "list": np.array(["1", "1", "2", "2"])}
    sim = with_columns(
        4, labels=labels, frequency=np.array([1.0, 2, 1, 1]), starts=np.array([1, 0, 1, 0], bool)
    )
    sim.set_activation("hidden", "tanh")
    sim.hold_out([3])
    sim.save_project("all.pdp")
    opened = pdpsim.open("all.pdp")
    assert {name: rows.tolist() for name, rows in opened.patterns.sets.items()} == {
        **{"training": [0, 1, 2], "test": [3], "odd": [0, 3], "even": [2]},
        **{"list 1": [0, 1], "list 2": [2, 3]},
    }
    assert opened.network.groups == sim.network.groups
    assert np.array_equal(opened.patterns.epoch.edges, sim.patterns.epoch.edges)
