"""Same seed, same run: however it is driven, training reaches exactly the same weights."""

from itertools import islice

import numpy as np
import pytest

import pdpsim

EPOCHS = 12
MODELS = {
    "backprop": "build 3 3 1 skip\ngenerate parity 3\nset shuffle 1",
    "by epoch": "build 3 3 1\ngenerate parity 3\nset lgrain epoch\nset follow 1\nhold out 2",
    "cascade": "build 3 3 1\ngenerate parity 3\nset cascade 1\nset ncycles 3\nset shuffle 1",
    "associator": "set rule pa\ngenerate parity 3\nset noise 0.3\nset shuffle 1\nhold out 2",
    "chir": "set rule chir\nbuild 5 4 2\ngenerate parity+symmetry 5\nset i12 3\nset shuffle 1",
    "minimal": "set rule chir\nbuild 5 2 1\ngenerate parity 5\nset variant minimal",
}


def built(model):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, MODELS[model])
    return sim


def in_pieces(sim):
    sim.train(5)


def by_patterns(sim):
    for _ in range(13):
        sim.step("pattern")
    sim.step("epoch")


def stopped_in_mid_epoch(sim):
    sim.pace = 3
    steps = sim.runner.training(EPOCHS)
    assert len(list(islice(steps, 5))) == 5
    steps.close()


def stopped_in_mid_pattern(sim):
    sim.set(single=True, stepsize="cycle")
    steps = sim.runner.training(EPOCHS)
    assert all(tick.wait for tick in islice(steps, 1))
    list(islice(steps, 10))
    steps.close()


def with_tests_between(sim):
    for drive in by_patterns, stopped_in_mid_pattern:
        drive(sim)
        sim.test_all()
        sim.test(1)
        sim.probe(np.ones(sim.network.n_inputs))
        sim.evaluate()


def undone(sim):
    sim.train(4)
    sim.train(3)
    sim.set_weight(sim.network.n_inputs, 0, 3)
    sim.train(2)
    for _ in range(3):
        sim.undo()
    sim.redo()
    assert sim.epoch == 7


def rewound(sim):
    sim.train(EPOCHS + 5)
    for epoch in 3, 9, 0, 6:
        sim.rewind(epoch)
        assert sim.epoch == epoch


def reset(sim):
    sim.train(3)
    sim.test_all()
    sim.reset()


def through_a_project(sim):
    for drive in by_patterns, stopped_in_mid_pattern:
        drive(sim)
        sim.save_project("run.pdp")
        sim.close()
        sim.load_project("run.pdp")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "drive",
    [
        *(in_pieces, by_patterns, stopped_in_mid_epoch, stopped_in_mid_pattern),
        *(with_tests_between, undone, rewound, reset, through_a_project),
    ],
)
def test_the_way_a_run_is_driven_does_not_change_it(folder, model, drive):
    straight, driven = built(model), built(model)
    assert not straight.train(EPOCHS).solved
    drive(driven)
    assert driven.run.epochs_done < EPOCHS
    driven.train(EPOCHS - driven.run.epochs_done)
    assert np.array_equal(driven.run.weights, straight.run.weights)
    assert np.array_equal(driven.document.timeline.curve.low, straight.document.timeline.curve.low)


@pytest.mark.parametrize("model", MODELS)
def test_a_new_start_is_another_run_that_a_reset_repeats(model):
    sim, ends = built(model), []
    for start in sim.reset, sim.new_start, sim.reset:
        start()
        assert sim.epoch == 0
        sim.train(3)
        ends.append(sim.run.weights.tolist())
    assert ends[0] != ends[1] == ends[2]


def test_seed_1_starts_from_the_same_weights_on_every_platform():
    sim = pdpsim.Simulation()
    sim.new_network([2, 1])
    # The first draws of PCG64 from seed 1, less a half.
    assert sim.weights[2, :2].tolist() == [0.5118216247002567 - 0.5, 0.9504636963259353 - 0.5]
