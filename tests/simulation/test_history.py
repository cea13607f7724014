import gc
import re
import tracemalloc

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError
from tests.formats.samples import fingerprint, opened

CHANGES = [
    *("set weight h1 0 2", "set bias out 1", "freeze weight out h1", "set mode biases clamped"),
    *("set lrate 0.1", "set config epsilon out h2 0", "train 3", "step", "newstart", "add hidden"),
    *("remove connection h1 0", "get patterns m.csv", "hold out 0", "fill 0 1 1 7"),
    *("set config uname 0 x", "disp opt w scale 20", "generate parity 3", "set rule chir"),
    *("build 3 1", "set rule bp", "do m.str", "example xor"),
]


def test_every_change_is_one_step_that_undo_and_redo_retrace(folder):
    sim = opened(folder)
    states = [fingerprint(sim)]
    for change in CHANGES:
        pdpsim.command(sim, change)
        states.append(fingerprint(sim))
        assert states[-1] != states[-2], change
    for state in states[-2::-1]:
        sim.undo()
        assert fingerprint(sim) == state
    for state in states[1:]:
        sim.redo()
        assert fingerprint(sim) == state
    with pytest.raises(PdpError, match="nothing to redo"):
        sim.redo()


def test_a_drag_is_one_step():
    sim = pdpsim.example("xor")
    start = sim.weights[2, 0]
    for gesture, value in ("first", 1), ("first", 2), ("second", 3), ("second", 4):
        sim.editor.gesture = gesture
        sim.set_weight(2, 0, value)
    assert [(sim.undo(), sim.weights[2, 0])[1] for _ in range(2)] == [2, start]


def test_a_refused_change_does_not_stop_training(folder):
    sim = pdpsim.example("xor")
    sim.pace = 4
    steps = sim.runner.training(10)
    next(steps)
    (folder / "wide.csv").write_text("1,2,3,4\n5,6,7,8")
    with pytest.raises(PdpError):
        sim.load_patterns("wide.csv")
    list(steps)
    assert sim.epoch == 10


def test_a_rewind_replays_an_edit_and_going_on_keeps_the_old_curve():
    sim, weights = pdpsim.example("xor"), {}
    for epoch in range(1, 21):
        sim.train(1)
        if epoch == 10:
            sim.set_weight(2, 0, 3)
        weights[epoch] = sim.run.weights.copy()
    for epoch in 15, 9, 20, 10, 5:
        sim.rewind(epoch)
        assert np.array_equal(sim.run.weights, weights[epoch])
    sim.train(2)
    timeline = sim.document.timeline
    assert (timeline.curve.end, [run.curve.end for run in timeline.earlier]) == (7, [20])
    with pytest.raises(PdpError, match="0 to 7"):
        sim.rewind(8)


def test_the_history_stays_within_its_size():
    sim = pdpsim.Simulation()
    sim.new_network([100, 50, 1])  # A state takes about 200 kB.
    sim.set_patterns(np.eye(100), np.ones(100))
    sim.set(history=4)
    sim.train(1)
    tracemalloc.start()
    try:
        for k in range(60):
            sim.set_weight(100, 0, k)
            sim.edit_patterns([(0, 1, k)])
            sim.train(1)
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 2e6 < held < 4.8e6  # The present state, with its samples, comes on top.
    assert len(sim.editor.history.past) > 3


def test_unsaved_work_is_known_through_saves_and_undo(folder):
    sim = pdpsim.example("xor")
    assert not sim.document.unsaved
    sim.train(1)
    assert sim.document.unsaved
    sim.save_project("first.pdp")
    sim.train(1)
    sim.undo()
    assert not sim.document.unsaved
    sim.train(2)
    sim.save_project("second.pdp")
    sim.undo()
    assert (sim.document.unsaved, sim.document.file.name) == (True, "second.pdp")


def test_a_command_file_on_an_unsaved_network_leaves_it_unsaved(folder):
    sim = pdpsim.Simulation()
    sim.new_network([2, 1])
    (folder / "tweak.str").write_text("set lrate 0.1")
    pdpsim.command(sim, "open tweak.str")
    assert sim.document.unsaved


def test_an_edit_clears_redo():
    sim = pdpsim.example("xor")
    sim.set_weight(2, 0, 1)
    sim.undo()
    sim.set_weight(2, 1, 2)
    with pytest.raises(PdpError, match="nothing to redo"):
        sim.redo()


def edited_at_every_epoch(rounds):
    sim = pdpsim.example("xor")
    weights = [sim.run.weights.copy()]
    for k in range(rounds):
        sim.train(1)
        sim.set_weight(2, 0, k / 100)
        weights.append(sim.run.weights.copy())
    return sim, weights


def test_a_run_with_hundreds_of_edits_rewinds_to_its_start():
    sim, weights = edited_at_every_epoch(250)
    for epoch in 0, 125, 250:
        sim.rewind(epoch)
        assert np.array_equal(sim.run.weights, weights[epoch])


def test_with_too_many_marks_the_oldest_epochs_go_and_no_edit_is_skipped(monkeypatch):
    monkeypatch.setattr("pdpsim.simulation.timeline.MAX_MARKS", 10)
    sim, weights = edited_at_every_epoch(20)
    with pytest.raises(PdpError, match="11 to 20"):
        sim.rewind(10)
    for epoch in range(11, 21):
        sim.rewind(epoch)
        assert np.array_equal(sim.run.weights, weights[epoch])


@pytest.mark.parametrize("command", ["reset", "newstart", "set rule chir", "build 2 3 1"])
@pytest.mark.parametrize(("work", "lost"), [("train 7", "7 epochs"), ("set bias h1 3", "weights")])
def test_starting_again_says_what_it_discards(command, work, lost):
    sim = pdpsim.example("xor")
    assert pdpsim.command(sim, command) == ""
    sim.undo()
    pdpsim.command(sim, work)
    assert re.search(f"Undo brings back the {lost}", pdpsim.command(sim, command))


def test_a_table_that_the_user_keeps_outlives_resets_and_edits():
    sim, table = pdpsim.example("xor"), [[-1, -1], [1, -1], [1, -1], [1, 1]]
    sim.use_rule("chir")
    sim.supply_representations(table)
    sim.new_start()
    sim.hold_out([1])
    assert sim.representations.tolist() == table
    sim.remove_patterns([0])
    sim.add_hidden_unit()
    assert sim.representations[:, :2].tolist() == table[1:]
