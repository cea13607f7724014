"""Experiments' results in the notebook, and in a project file."""

import csv

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, command
from pdpsim.formats.table import write_table
from pdpsim.model.notebook import Notebook, Result
from pdpsim.model.report import Report
from pdpsim.model.table import Table
from pdpsim.simulation import results
from tests.simulation.test_project import altered, setting


def kept(sim):
    return sim.document.notebook.results


def rows_in(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("example", "line", "saving"),
    [
        ("xor", "ensemble 4 hidden=2,3", "save runs"),
        ("xor", "study associator quick", "save runs"),
        ("xor", "sweep units hidden lesions=3", "save damage"),
        ("necker-cube", "tally 6 istr=.1,2", "save tally"),
        ("clusters", "partitions 3", "partitions 3"),
    ],
)
def test_a_project_keeps_the_report_its_plots_and_its_runs(folder, example, line, saving):
    sim = pdpsim.example(example)
    command(sim, f"{line}\n{saving} direct.csv\nsave project m.pdp")
    (before,), (after,) = kept(sim), kept(pdpsim.open("m.pdp"))
    assert after.method == before.method and after.method[0] == f"Command: {line}"
    assert str(after.report) == str(before.report)
    for ours, theirs in zip(after.report.plots, before.report.plots, strict=True):
        assert vars(ours) | {"lines": 0} == vars(theirs) | {"lines": 0}
        np.testing.assert_equal(ours.lines, theirs.lines)
    write_table("kept.csv", *after.table)
    assert rows_in(folder / "kept.csv") == rows_in(folder / "direct.csv")


def test_only_the_same_experiment_replaces_another():
    sim = pdpsim.example("xor")
    command(sim, "ensemble 2\ntrain 5\nensemble 2\nundo")
    assert len(kept(sim)) == 1
    for bias in 9, 9, -9:
        command(sim, f"set bias xor {bias}\nsweep units hidden lesions=2")
    command(sim, "example encoder\nensemble 2 nepochs=3")
    assert len(kept(sim)) == 4


def test_a_stopped_experiment_does_not_replace_more_of_itself():
    notebook = Notebook()
    for runs, expected in (3, 3), (9, 9), (5, 9):
        result = Result(Report(f"{runs} runs", []), ("same",), None, runs, runs == 9)
        notebook, _ = results.with_result(notebook, result, Table(["seed"], [[1]]))
        assert [each.runs for each in notebook.results] == [expected]


def test_what_there_is_no_room_for_is_said(monkeypatch):
    monkeypatch.setattr(results, "MAX_CELLS", 5)
    monkeypatch.setattr(results, "MAX_RESULTS", 2)
    notebook, remarks = Notebook(), []
    for name in "abc":
        table = Table(["seed"], [[1], [2], [3]])
        notebook, remark = results.with_result(notebook, Result(Report(name, []), ()), table)
        remarks.append(remark)
    assert [(r.report.title, bool(r.table)) for r in notebook.results] == [("a", 1), ("b", 0)]
    assert not remarks[0] and "too large" in remarks[1] and "not kept" in remarks[2]


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (("rows", 0), [1]),
        (("parts", 2, "rows", 0), ["x"]),
        (("parts", 0, "lines", 0, "points"), 10**12),
        (("parts", 0, "lines", 0, "colour"), -1),
        (("parts", 0, "kind"), "pie"),
    ],
)
def test_a_damaged_result_is_refused(folder, keys, value):
    command(pdpsim.example("xor"), "sweep units hidden lesions=2\nsave project m.pdp")
    altered(*setting("notebook", "results", 0, *keys, to=value))
    with pytest.raises(PdpError, match="damaged"):
        pdpsim.open("bad.pdp")
