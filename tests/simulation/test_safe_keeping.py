"""Nothing is lost in saving, and a project gives away nothing but its own model."""

import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.cli import main
from pdpsim.commands.examples import examples
from pdpsim.formats import files
from pdpsim.simulation.journal import Journal


def saved_text(sim):
    pdpsim.command(sim, "save project handout")
    with zipfile.ZipFile("handout.pdp") as archive:
        return archive.read("project.json").decode()


def test_a_project_holds_no_folders_pasted_notes_earlier_models_or_undone_work(folder):
    (private := folder / "my marks").mkdir()
    (private / "t.pat").write_text("a 0 1 1")
    sim = pdpsim.example("parity")
    pdpsim.command(sim, "set weight h1 0 77\nexample xor")
    pdpsim.command(sim, f'get patterns "{private}/t.pat" save weights "{private}/w*.wts"')
    pdpsim.command(sim, r'paste "x,y,z,notes\n0,1,1,is ill\n1,1,0,cheats" inputs=1-2 targets=3')
    pdpsim.command(sim, "train 2\nset bias h1 88\nundo")
    assert sim.journal == [
        *("example xor", "get patterns t.pat", "save weights w*.wts"),
        *("paste ... inputs=1-2 targets=3", "train 2"),
    ]
    text, secrets = saved_text(sim), ("my marks", "cheats", "notes", "h1 0 77", "h1 88")
    assert [word for word in secrets if word in text] == []


def test_the_journal_of_a_format_1_project_is_cleaned_when_it_is_saved_again():
    old = ("example parity", "set weight 6 0 77", 'open "/home/my marks/XOR.STR"')
    old += (r"get patterns C:\Users\me\t.pat", r'paste "a,is ill\nb,""x""" inputs=1', "train 2")
    assert Journal(inherited=old).plus("reset").to_save() == [
        *('open "XOR.STR"', "get patterns t.pat", "paste ... inputs=1", "train 2", "reset")
    ]


def test_work_that_was_saved_from_elsewhere_is_not_overwritten(folder):
    pdpsim.example("xor").save_project("both.pdp")
    first, second = pdpsim.open("both.pdp"), pdpsim.open("both.pdp")
    for epochs in 2, 3:
        first.train(epochs)
        first.save_project("both.pdp")
    with pytest.raises(PdpError, match="since you opened it"):
        pdpsim.command(second, "save project both")
    assert pdpsim.open("both.pdp").epoch == 5
    second.save_project("both.pdp", overwrite=True)
    assert pdpsim.open("both.pdp").epoch == 0


def test_a_network_file_keeps_any_number_of_frozen_weights(folder):
    sim = pdpsim.Simulation()
    sim.new_network([40, 2])
    for sender in [*range(40), None]:
        sim.freeze(41, sender)
    assert "only pdpsim reads" in pdpsim.command(sim, "save network t.net")
    again = pdpsim.open("t.net")
    again.new_start()
    assert np.array_equal(again.weights[41], sim.weights[41]) and again.biases[41] == sim.biases[41]
    assert np.array_equal(again.network.learns, sim.network.learns)


def test_runs_are_not_made_for_a_folder_that_cannot_be_written(folder, monkeypatch, capsys):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.touch", refuse)  # Root may write anywhere.
    monkeypatch.setattr("pdpsim.analysis.experiments.Experiment.start", None)
    assert main(["study", "adder", "--csv", "out.csv"]) == 1
    assert "out.csv: could not be saved" in capsys.readouterr().err


def test_the_report_is_printed_even_if_the_runs_cannot_be_saved(folder, monkeypatch, capsys):
    monkeypatch.setattr(os, "fsync", lambda _: os.mkdir(folder))  # noqa: PTH102
    startup = str(examples()["xor"].startup)
    assert main(["ensemble", "bp", startup, "--runs", "2", "--csv", "out.csv"]) == 1
    assert "Median epochs" in capsys.readouterr().out


def test_what_a_kill_leaves_is_swept_up_but_a_save_under_way_is_not(folder):
    code = (
        "from pathlib import Path; from pdpsim.formats.files import replacing\n"
        "with replacing(Path('a.txt')): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as other:
        other.stdout.readline()
        files.write_text(folder / "b.txt", "")
        assert len(list(folder.iterdir())) == 2
        other.kill()
    files.write_text(folder / "b.txt", "")
    assert [path.name for path in folder.iterdir()] == ["b.txt"]


def test_a_formula_with_no_saved_value_is_refused(folder):
    book = openpyxl.Workbook()
    for row in ["a", "b", "c", "sum"], [0, 1, 1, "=A2+B2"], [1, 0, 0, "=A3+B3"]:
        book.active.append(row)
    book.save("t.xlsx")
    with pytest.raises(PdpError, match=r"t.xlsx, line 2: the formula in cell D2 has no saved"):
        pdpsim.Simulation().load_patterns("t.xlsx")


def test_an_underscore_is_no_part_of_a_weight(folder):
    (folder / "t.wts").write_text("\n".join(["1_0", *["0"] * 10]))
    with pytest.raises(PdpError, match=r"t.wts, line 1: expected a weight, found '1_0'"):
        pdpsim.example("xor").load_weights("t.wts")


def test_the_weights_of_a_wide_layer_are_a_list_not_a_vast_empty_table(folder):
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "build 1 3000 1\nset weight out1 h3000 7\nsave table weights t.csv")
    lines = (folder / "t.csv").read_text("utf-8-sig").splitlines()
    assert (len(lines), lines[0], lines[-2]) == (9002, "to,from,weight", "out1,h3000,7")


def test_describing_one_unit_describes_no_other(monkeypatch):
    from pdpsim.analysis.hidden.roles import Responses

    asked, describe = [], Responses.describe
    monkeypatch.setattr(Responses, "describe", lambda s, k: asked.append(k) or describe(s, k))
    assert pdpsim.command(pdpsim.example("parity"), "describe h3").startswith("h3: ")
    assert asked == [2]
