"""Several patterns or seeds at once must give the very bits that one at a time does."""

from dataclasses import replace

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.experiments import planned
from pdpsim.analysis.experiments.batches import run_batch
from pdpsim.analysis.experiments.trial import run_trial
from pdpsim.commands.examples import examples
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.pack import Pack
from pdpsim.programs.base.several import sped_up


@pytest.fixture(autouse=True)
def on_any_processor(monkeypatch):
    monkeypatch.setattr("pdpsim.programs.base.several.HAS_WIDE_REGISTERS", True)


def model(shape, count, commands=""):
    sim, random = pdpsim.Simulation(), np.random.default_rng(count)
    sim.new_network(shape)
    sim.set_patterns(
        random.random((count, shape[0])), np.eye(shape[-1])[np.arange(count) % shape[-1]]
    )
    pdpsim.command(sim, f"set lrate .05\n{commands}")
    return sim


MODELS = [
    ((2, 2, 2), 9, ""),
    ((13, 7, 3), 37, "set shuffle 1"),
    ((9, 17, 5, 6), 50, "freeze weight hidden1 input"),
    ((5, 11, 3), 33, "set group hidden tanh set group output softmax set mode loss entropy"),
    ((5, 11, 3), 24, "set group hidden relu set param wdecay .01 lesion units hidden .3"),
]


@pytest.mark.parametrize(("shape", "count", "commands"), MODELS)
@pytest.mark.parametrize("budget", [7, 21, 1000])
def test_several_patterns_at_once(shape, count, commands, budget):
    alone = model(shape, count, f"set mode lgrain epoch\n{commands}").run
    together = alone.copy()
    for run in alone, together:
        while run.presented < 4 * count:
            job = run.training_job(4 - run.epochs_done, budget)
            if run is together:
                job = sped_up(run, job, may_compile=True)
            assert (job.spare is not None) == (run is together)
            run.program.kernel(run.config, run.state, run.arrays, job)
    for mine, theirs in zip(alone.arrays, together.arrays, strict=True):
        assert np.array_equal(mine, theirs)
    assert np.array_equal(alone.state.gradients.dweight, together.state.gradients.dweight)


def test_a_large_test_agrees_with_testing_each_pattern():
    run = model((40, 30, 5), 203).run
    run.compile(several_at_once=True)
    whole = run.evaluate()
    for row in range(0, 203, 13):
        single = run.evaluate(np.array([row]))
        assert np.array_equal(whole.activations[row], single.activations[0])
        assert whole.pss[row] == single.pss[0]


@pytest.mark.parametrize(("shape", "count", "commands"), MODELS)
def test_seeds_side_by_side(shape, count, commands):
    like = model(shape, count, commands).run
    pack, ended = Pack(like, range(1, 12), 4), []
    while pack.has_waiting or pack.seeds:
        for stopped in pack.train(count):
            ended.append(stopped.seed)
            alone = like.restarted(stopped.seed)
            alone.train(4)
            assert np.array_equal(pack.run_of(stopped.seed).weights, alone.weights)
            assert (stopped.epoch, stopped.tss) == (4, alone.program.measured(alone))
            assert stopped.tested_tss == alone.noise_free_tss()
            assert np.array_equal(stopped.right, alone.evaluate().right)
            pack.remove(stopped.seed)
        if len(pack.seeds) == 8 and not ended:  # So that the next joins at another time.
            ended.append(pack.seeds[2])
            pack.remove(pack.seeds[2])
    assert sorted(ended) == list(range(1, 12))


@pytest.mark.parametrize(
    ("commands", "endings"),
    [
        ("set nepochs 330", {"solved", "ran all epochs"}),
        ("set weight h1 a 2 freeze weight h1 a set nepochs 200", {"ran all epochs"}),
        ("set shuffle 1 set lrate 3 set ecrit .3 set nepochs 200", {"solved", "ran all epochs"}),
        ("set group hidden linear set group output linear set lrate .6", {"diverged"}),
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"tallies_roles": False, "present_weights": True}, {"tallies_roles": False}]
)
def test_a_batch_of_runs_ends_as_each_does_alone(commands, endings, options):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, commands)
    condition = replace(planned(sim, 1).conditions[0], **options)
    batch = dict(run_batch(condition, 5, range(30), lambda: False))
    assert batch == {n: run_trial(condition, 5 + n, n, lambda: False) for n in range(30)}
    assert "present_weights" in options or endings <= {trial.ending for trial in batch.values()}


def test_preparing_reaches_every_program():
    assert {pdpsim.example(name).program.name for name in examples()} == set(PROGRAMS)
