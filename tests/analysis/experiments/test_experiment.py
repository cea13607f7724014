import csv
import math

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, Simulation
from pdpsim.analysis.experiments import (
    Experiment,
    conditions_of,
    ensemble,
    parse_levels,
    planned,
    report_of,
    save_runs,
)
from pdpsim.analysis.experiments.factors import settings_of
from pdpsim.model.steps import finish


def model(name, **settings):
    simulation = pdpsim.example(name)
    simulation.set(**settings)
    return simulation


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("xor", {}),
        ("adder4x1x1x1x3", {"shuffle": True, "nepochs": 9000}),
        ("parity", {}),
        ("parity", {"imax": 1}),
        ("parity", {"variant": "minimal"}),
        ("adder4x3", {"noise": 0.1, "shuffle": True}),
    ],
)
def test_a_member_is_the_run_that_a_user_gets_from_that_seed(name, settings):
    simulation = model(name, **settings)
    simulation.train(3)  # What went before must not matter.
    for trial in ensemble(simulation, 4, seed=11)[0].trials:
        train = "ptrain" if simulation["shuffle"] else "strain"
        said = pdpsim.command(simulation, f"set seed {trial.seed}\nreset\n{train}")
        assert (trial.epochs, trial.tss) == (simulation.epoch, simulation.tss)
        assert trial.solved == said.startswith("Solved")


def test_results_do_not_depend_on_the_number_of_cores():
    simulation, vary = model("adder4x1x1x1x3", nepochs=500), {"subset": ["all", 9]}
    one, five = (ensemble(simulation, 15, vary, jobs=jobs) for jobs in (1, 5))
    assert [s.trials for s in one.summaries] == [s.trials for s in five.summaries]
    assert [trial.seed for trial in five["subset 9"].trials] == list(range(1, 16))


def test_the_model_is_left_alone_and_later_training_does_not_reach_the_experiment():
    simulation = model("xor")
    document, weights = simulation.document, simulation.run.weights.copy()
    experiment = planned(simulation, 1, {"start": "present", "lrate": [0.1, 0.3]})
    assert simulation.document is document
    simulation.run.train(50)
    assert np.array_equal(experiment.conditions[0].started(5).weights, weights)


def test_a_stopped_experiment_is_a_smaller_one_and_can_go_on():
    simulation = model("adder4x1x1x1x3")
    experiment = planned(simulation, 400)
    steps = experiment.running(3)
    for _ in steps:  # However quick the machine, this does not step past the end.
        if experiment.done >= 3:
            break
    steps.close()
    assert not experiment.wait()
    assert experiment.done >= 3
    whole, part = ensemble(simulation, 400)[0].trials, experiment[0].trials
    assert part == whole[: len(part)]
    assert experiment.run()[0].trials == whole


def test_stop_ends_a_run_that_would_never_end():
    experiment = planned(model("xor", ecrit=0, nepochs=10**12), 4)
    experiment.start()
    experiment.stop()
    assert not experiment.wait()
    assert experiment.done == 0


def test_a_fault_in_a_thread_reaches_the_caller():
    experiment = planned(model("xor"), 4)
    del experiment.conditions[0].model.run.settings["nepochs"]
    with pytest.raises(KeyError):
        experiment.run()


def test_divergence_is_a_failed_run():
    experiment = ensemble(model("adder4x3", lrate=2, nepochs=5000), 2)
    assert {(t.ending, t.tss) for t in experiment[0].trials} == {("diverged", math.inf)}
    assert "∞" in str(report_of(experiment))


@pytest.mark.parametrize(
    "vary",
    [
        {"hidden": 4, "biases": "clamped"},
        {"subset": 8, "targets": "random", "add": "2+2", "keep": "0+0/3+3"},
        {"start": "present", "shuffle": 1},
    ],
)
def test_every_run_can_be_replayed_and_undone(vary):
    experiment = ensemble(model("adder4x1x1x1x3", nepochs=1000), 6, vary)
    simulation = model("parity")
    before = simulation.document
    for trial in experiment[0].trials:
        outcome = finish(experiment.conditions[0].replaying(simulation, trial.seed))
        assert (outcome.solved, outcome.epoch, outcome.tss) == (
            trial.solved,
            trial.epochs,
            trial.tss,
        )
    while simulation.program.name != "chir":
        simulation.undo()
    assert simulation.run is before.run


@pytest.mark.parametrize(
    ("vary", "line"),
    [({"subset": 9}, "random subset 9"), ({"targets": "random"}, "random targets")],
)
def test_a_draw_is_the_one_that_the_command_makes(vary, line):
    simulation = model("adder4x1x1x3")
    drawn = conditions_of(simulation, vary)[0].started(7).patterns
    pdpsim.command(simulation, f"set seed 7\n{line}")
    assert np.array_equal(drawn.held_out, simulation.patterns.held_out)
    assert np.array_equal(drawn.targets, simulation.patterns.targets)


def test_kept_and_added_patterns_have_their_own_targets():
    simulation = model("adder4x1x1x3")
    vary = {"subset": 8, "targets": "random", "add": "2+2", "keep": "3+3"}
    condition = conditions_of(simulation, vary)[0]
    draws = [condition.started(seed).patterns for seed in range(10)]
    for first in draws:
        second = condition.with_added(first)
        assert len(first.training_rows) == 8
        assert 15 in first.training_rows
        assert {*second.training_rows} - {*first.training_rows} == {10}
        assert second.targets[[10, 15]].tolist() == [[1, 0, 0], [1, 1, 0]]
    assert len({draw.targets.tobytes() for draw in draws}) == 10


def test_held_out_accuracy_needs_every_output_of_a_pattern_right():
    simulation = model("adder4x3", ecrit=1e-8, nepochs=1000)
    simulation.add_pattern("34+21", [3, 4, 2, 1], [0, 5, 5])
    simulation.add_pattern("5+5", [0, 5, 0, 5], [0, 1, 0])
    simulation.hold_out(["34+21", "5+5"])
    assert ensemble(simulation, 2)[0].held_out.value == 0.5


def test_a_parameter_applies_only_to_the_rules_that_have_it():
    vary = parse_levels(["rule=bp,chir", "lrate=.2,.50", "variant=paper,min", "hidden=3"])
    conditions = conditions_of(model("xor"), vary)
    assert [condition.label for condition in conditions] == [
        "rule bp, lrate 0.2",
        "rule bp, lrate 0.5",
        "rule chir, variant paper",
        "rule chir, variant minimal (ours)",
    ]
    assert {settings_of(condition)["network"] for condition in conditions} == {"2×3×1"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("lrate", "NAME=A,B"),
        ("lrate=.1,", "NAME=A,B"),
        ("lrate=1 lrate=2", "twice"),
        ("lrate=1 lra=2", "once"),
        ("speed=1", "something to set or vary"),
        ("i12=3", "no part in Backprop"),
        ("momentum=.5,7", "from 0 to 1"),
        ("hidden=9999", "hidden units"),
        ("rule=chir", "only from the layer before"),
        ("subset=17", "from 1 to 16"),
        ("subset=16 add=2+2", "from 1 to 15"),
        ("add=2+2 keep=2+2", "both kept and added"),
        ("add=9+9", "a pattern"),
        ("lrate=1,2,3,4,5,6,7,8,9 wrange=1,2,3,4,5,6,7,8", "limit of 64"),
    ],
)
def test_bad_levels_are_refused(words, message):
    with pytest.raises(PdpError, match=message):
        conditions_of(model("adder4x1x1x3"), parse_levels(words.split()))


def test_bad_sizes_are_refused():
    conditions = conditions_of(model("xor"))
    for runs, seed in (0, 1), (10**9, 1), (5, -1), (5, 2**53):
        with pytest.raises(PdpError):
            Experiment(conditions, runs, seed)
    with pytest.raises(PdpError, match="jobs"):
        Experiment(conditions, 1).run(0)
    with pytest.raises(PdpError, match="no network"):
        ensemble(Simulation(), 5)


def test_a_goal_that_cannot_be_met_is_pointed_out():
    assert "error goal is 0" in str(report_of(ensemble(model("xor", ecrit=0, nepochs=5), 1)))
    assert "error goal is 0" not in str(report_of(ensemble(model("parity", ecrit=0), 1)))


def test_the_spreadsheet_has_each_run_with_its_settings(tmp_path):
    simulation = model("xor")
    simulation.edit_patterns([(3, 0, "=1+1")])
    experiment = ensemble(simulation, 3, {"lrate": [0.3, 0.6], "add": "=1+1"}, seed=5)
    save_runs(experiment, tmp_path / "runs.csv")
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["lrate"], r["seed"]) for r in rows] == [
        (v, s) for v in ("0.3", "0.6") for s in "567"
    ]
    assert [float(r["tss"]) for r in rows[3:]] == [trial.tss for trial in experiment[1].trials]
    assert (rows[0]["momentum"], rows[0]["add"]) == ("0.9", "'=1+1")
