import csv
from pathlib import Path

import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.analysis.experiments import Experiment
from pdpsim.cli import main
from pdpsim.commands.examples import examples


def saved(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def test_replay_opens_the_run_that_was_saved(folder):
    simulation = pdpsim.example("xor")
    said = pdpsim.command(simulation, "ensemble 4 hidden=2,3\nsave runs r.csv\nreplay 3 2")
    row = next(r for r in saved("r.csv") if (r["seed"], r["hidden"]) == ("3", "3"))
    assert "hidden 3" in said
    assert simulation.network.n_hidden == 3
    assert (simulation.epoch, simulation.tss) == (int(row["epochs"]), float(row["tss"]))


def test_a_run_of_a_study_is_replayed_without_running_the_study():
    simulation = pdpsim.Simulation()
    said = pdpsim.command(simulation, 'replay 5 "parity N=4, CHIR" parity')
    assert said.startswith("Solved")
    assert (simulation.program.name, simulation["seed"], simulation["i12"]) == ("chir", 5, 9)


def test_study_lists_and_runs():
    simulation = pdpsim.Simulation()
    assert "parity-symmetry" in pdpsim.command(simulation, "study")
    assert "55+55" in pdpsim.command(simulation, "study assoc full")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("replay 1", "no experiment yet"),
        ("save runs r.csv", "no experiment yet"),
        ("ensemble 0", "number of runs"),
        ("ensemble 1\nreplay 1 2", "1 to 1"),
        ("study nothing", "a study"),
        ("study half huge", "quick or full"),
    ],
)
def test_mistakes_change_nothing(folder, line, message):
    simulation = pdpsim.example("xor")
    before = simulation.document
    with pytest.raises(PdpError, match=message):
        pdpsim.command(simulation, line)
    assert simulation.run is before.run and not simulation.document.unsaved


@pytest.mark.parametrize(("flags", "train"), [([], "strain"), (["--shuffle"], "ptrain")])
def test_the_command_line_runs_the_startup_file_then_each_seed(folder, capsys, flags, train):
    startup = str(examples()["xor"].startup)
    options = ["--runs", "3", "--seed", "8", "--jobs", "2", "--vary", "lrate=.4,.8"]
    assert main(["ensemble", "bp", startup, *options, "--csv", "out.csv", *flags]) == 0
    assert "6 runs, seeds 8 to 10" in capsys.readouterr().out
    simulation, rows = pdpsim.example("xor"), saved("out.csv")
    assert len(rows) == 6
    for row in rows:
        lines = f"set param lrate {row['lrate']}\nset seed {row['seed']}\nreset\n{train}"
        solved = pdpsim.command(simulation, lines).startswith("Solved")
        assert (row["solved"], int(row["epochs"])) == (str(int(solved)), simulation.epoch)


def test_the_rule_on_the_command_line_is_the_one_that_runs(folder, capsys):
    assert main(["ensemble", "chir", str(examples()["xor"].startup), "--runs", "2"]) == 0
    assert "patterns 4, CHIR" in capsys.readouterr().out


def test_a_file_that_cannot_be_saved_is_refused_before_the_work(folder, capsys):
    assert main(["study", "adder", "--full", "--csv", "nowhere/out.csv"]) == 1
    assert "out.csv: could not be saved" in capsys.readouterr().err


def test_studies_from_the_command_line(folder, capsys):
    assert main(["study"]) == 0
    assert "Kawecki" in capsys.readouterr().out
    assert main(["study", "layers", "--runs", "3", "--csv", "out.csv"]) == 0
    assert [row["network"] for row in saved("out.csv")] == ["6×12×6×1"] * 3 + ["6×4×4×1"] * 3


def test_a_plot_is_saved_with_its_seeds_and_settings(folder, qapp):
    simulation = pdpsim.example("xor")
    pdpsim.command(simulation, "ensemble 3 seed=7 lrate=.25")
    pdpsim.command(simulation, "save plot tss t.svg")
    picture = Path("t.svg").read_text("utf-8")
    assert all(words in picture for words in ("Final tss", "seeds 7 to 9", "learning rate 0.25"))


def test_ctrl_c_reports_and_saves_the_runs_so_far(folder, capsys, monkeypatch):
    wait = Experiment.wait

    def wait_then_interrupt(experiment, seconds=None):
        if seconds and experiment.done >= 3:
            raise KeyboardInterrupt
        return wait(experiment, seconds)

    monkeypatch.setattr(Experiment, "wait", wait_then_interrupt)
    startup = str(examples()["xor"].startup)
    assert main(["ensemble", "bp", startup, "--runs", "200000", "--csv", "out.csv"]) == 130
    seeds = [int(row["seed"]) for row in saved("out.csv")]
    assert seeds == list(range(seeds[0], seeds[0] + len(seeds)))
    assert f" {len(seeds):,} of 200,000 runs" in capsys.readouterr().out
