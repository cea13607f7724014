import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError


def after(commands):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, commands)
    return sim


def senders(sim):
    return [sim.network.senders(unit).tolist() for unit in sim.network.receivers]


@pytest.mark.parametrize(
    ("commands", "wanted"),
    [
        ("build 2 2 1", [[0, 1], [0, 1], [2, 3]]),
        ("build 2 1 1 1 skip", [[0, 1], [0, 1, 2], [0, 1, 2, 3]]),
        ("build 2 2 2 chain", [[0, 1], [0, 1, 2], [2, 3], [2, 3]]),
        ("build 2 1\nadd hidden", [[0, 1], [0, 1, 2]]),
        ("build 2 1 1\nadd hidden", [[0, 1], [0, 1], [2, 3]]),
        ("build 1 1 1 1 skip\nadd hidden", [[0], [0, 1], [0, 1, 2], [0, 1, 2, 3]]),
        ("build 2 3 1\nremove hidden h2", [[0, 1], [0, 1], [2, 3]]),
        (
            "build 2 2 1\nadd connection out1 in1\nremove connection h1 in2",
            [[0], [0, 1], [0, 2, 3]],
        ),
    ],
)
def test_wiring(commands, wanted):
    assert senders(after(commands)) == wanted


def test_rewiring_keeps_what_was_learned():
    sim = pdpsim.example("xor")
    sim.train(50)
    outputs, momentum = sim.evaluate().outputs, sim["dweight"][2, 1]
    sim.add_hidden_unit()
    sim.connect("xor", "a")
    assert not np.allclose(sim.evaluate().outputs, outputs)
    sim.remove_hidden_unit("h3")
    assert sim.evaluate().outputs == pytest.approx(outputs)
    assert (sim.epoch, sim["dweight"][2, 1], sim.network.labels[-1]) == (50, momentum, "xor")


def test_a_removed_connection_stays_at_0():
    sim = pdpsim.example("xor")
    sim.train(5)
    sim.disconnect("h1", "a")
    for act in sim.train, sim.reset:
        act()
        assert sim.weights[2, 0] == 0


def test_copy_backs_follow_their_unit_through_rewiring():
    sim = after("build 2 2 1\nadd pattern a\nset env ipattern a 0 -4\nset env ipattern a 1 -3")
    sim.add_hidden_unit()
    sim.remove_hidden_unit("h1")
    assert sim.patterns.inputs.tolist() == [[-4, -2]]
    with pytest.raises(PdpError, match="copy back from h1"):
        sim.remove_hidden_unit("h1")
    sim.new_network([2, 1])
    assert (len(sim.patterns), sim.program.name) == (0, "bp")


def test_a_pattern_added_to_a_trained_network_keeps_weights_and_epoch():
    sim = pdpsim.example("xor")
    sim.train(20)
    weights = sim.weights
    sim.add_pattern("half", [0.5, 0.5], [1])
    assert np.array_equal(sim.weights, weights) and sim.epoch == 20
    presented = sim.run.presented
    sim.train(1)
    assert sim.run.presented == presented + 5


def test_held_out_patterns_are_tested_but_never_trained_on():
    held, removed = pdpsim.example("xor"), pdpsim.example("xor")
    held.hold_out([1])
    removed.remove_patterns([1])
    for sim in held, removed:
        sim.train(30, shuffle=True)
    assert np.array_equal(held.weights, removed.weights)
    test_tss = (1 - held.test(1)[0]) ** 2
    assert held.document.timeline.samples[-1].scores["test"].values["tss"] == pytest.approx(
        test_tss
    )
    held.hold_out([0, 2, 3])
    with pytest.raises(PdpError, match="every pattern is held out"):
        held.train()


def test_random_sets_follow_their_seed():
    sets = [
        after(f"generate parity 6\nrandom targets {n}\nrandom subset 20 {n}") for n in (1, 1, 2)
    ]
    targets = [sim.patterns.targets.ravel().tolist() for sim in sets]
    rows = [sim.patterns.training_rows.tolist() for sim in sets]
    assert targets[0] == targets[1] != targets[2] and set(targets[0]) == {0, 1}
    assert rows[0] == rows[1] != rows[2] and len(rows[0]) == 20


def test_a_generated_encoder_has_its_bottleneck():
    assert after("generate encoder 8").network.n_hidden == 3


def test_filling_grows_the_table_and_a_bad_cell_changes_nothing():
    sim = after('build 2 1\nfill 1 0 4 "two words" 1 + 0.5')
    assert sim.patterns.names == ("p0", "two words")
    assert sim.patterns.targets.tolist() == [[0], [0.5]]
    with pytest.raises(PdpError, match="found 'x'"):
        pdpsim.command(sim, "fill 0 1 2 7 x")
    assert sim.patterns.inputs.tolist() == [[0, 0], [1, 1]]


def test_setting_the_epoch_count_in_mid_epoch_starts_a_fresh_epoch():
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "step\nset state epochno 0\ntrain 2")
    assert (sim.epoch, sim.run.presented) == (2, 9)


@pytest.mark.parametrize(
    "command",
    ["build 20000 1", "build 5000 4000 1", "generate parity 40", "fill 9000000 1 1 1", "build 2"],
)
def test_what_is_too_large_or_small_is_refused(command):
    sim = pdpsim.example("xor")
    before = sim.document
    with pytest.raises(PdpError, match=r"limit|expected"):
        pdpsim.command(sim, command)
    assert sim.document is before


@pytest.mark.parametrize(("value", "kept"), [(-5.5, 2), (-5, 0)])
def test_only_a_copy_back_from_a_unit_that_is_gone_drops_the_patterns(folder, value, kept):
    (folder / "two.pat").write_text(f"a {value} 0 1\nb 0 1 -1\n")
    assert len(after("build 2 4 1\nget patterns two.pat\nbuild 2 1").patterns) == kept
