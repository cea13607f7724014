import json
import zipfile

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.formats import pdp
from tests.formats.samples import fingerprint, opened


@pytest.fixture
def saved(folder):
    sim = opened(folder)
    pdpsim.command(sim, "set conf eps out h1 0.7\nhold out 2\ntrain 5\nreset\ntrain 3\nstep")
    sim.save_project("m.pdp")
    return sim


def altered(name, change):
    with zipfile.ZipFile("m.pdp") as old, zipfile.ZipFile("bad.pdp", "w") as new:
        for member in old.namelist():
            data = old.read(member)
            new.writestr(member, change(data) if member == name else data)


def setting(*keys, to):
    def change(data):
        node = header = json.loads(data)
        for key in keys[:-1]:
            node = node[key]
        node[keys[-1]] = to
        return json.dumps(header)

    return "project.json", change


def filling(name, value, dtype):
    return name, lambda data: np.full_like(np.frombuffer(data, dtype), value).tobytes()


def test_a_project_keeps_everything(saved):
    again = pdpsim.open("m.pdp")
    assert fingerprint(again) == fingerprint(saved)
    assert again.document.template == saved.document.template
    assert list(again.journal) == list(saved.journal) != []
    assert [run.curve.end for run in again.document.timeline.earlier] == [5]
    assert not again.document.unsaved
    for sim in saved, again:  # With copy-backs, so the activations must have come back too.
        sim.train(5)
    assert fingerprint(again) == fingerprint(saved)
    tested = [[s.scores for s in sim.document.timeline.samples] for sim in (saved, again)]
    assert tested[0] == tested[1] and len(tested[0]) == 9


def test_the_layout_is_as_the_manual_says(saved):
    with zipfile.ZipFile("m.pdp") as archive:
        header = json.loads(archive.read("project.json"))
        weights = np.frombuffer(archive.read("run/weights"), "<f8")
    assert (header["format"], header["version"], header["rule"]) == ("pdpsim project", 2, "bp")
    assert weights[-5:].tolist() == saved.biases.tolist()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (setting("version", to=3), "from a newer pdpsim"),
        (setting("format", to="other"), "not marked as a project"),
        (setting("numbers", "position", to=99), "position is impossible"),
        (setting("numbers", "in-interlude", to=1), "position is impossible"),
        (setting("network", "groups", 0, "size", to=9), "groups are impossible"),
        (setting("settings", "bp", "lrate", to=-1), "Learning rate must be"),
        (setting("template", "rows", to=10**9), "template is faulty"),
        (filling("network/first", 4, "<i8"), "outside the network"),
        (filling("network/letter", 200, "u1"), "constraint is unknown"),
        (filling("run/order", 7, "<i8"), "position is impossible"),
        (filling("run/weights", np.nan, "<f8"), "not a finite number"),
        (filling("patterns/inputs", -9, "<f8"), "copies back from unit 9"),
        (("run/weights", lambda data: data[8:]), "wrong size"),
        (("project.json", lambda data: data[:-9]), "damaged"),
    ],
)
def test_a_damaged_project_is_refused(saved, damage, message):
    before = saved.document
    altered(*damage)
    with pytest.raises(PdpError, match=f"bad.pdp: .*{message}"):
        saved.load_project("bad.pdp")
    assert saved.document is before


def test_a_run_that_counts_on_from_the_highest_epoch_can_be_opened_again(saved):
    pdpsim.command(saved, f"set state epochno {2**53}\ntrain 2\nsave project m.pdp")
    assert pdpsim.open("m.pdp").epoch == 2**53 + 2


def test_a_cut_off_project_is_refused(saved, folder):
    (folder / "bad.pdp").write_bytes((folder / "m.pdp").read_bytes()[:-200])
    with pytest.raises(PdpError, match="not a pdpsim project, or it is damaged"):
        saved.load_project("bad.pdp")


def test_an_oversized_project_is_neither_read_nor_written(saved, folder, monkeypatch):
    data = (folder / "m.pdp").read_bytes()
    monkeypatch.setattr(pdp, "MAX_PROJECT_BYTES", 1000)
    saved.train(1)
    for act in saved.load_project, saved.save_project:
        with pytest.raises(PdpError, match="unpacked bytes are more than"):
            act("m.pdp")
    assert (folder / "m.pdp").read_bytes() == data


def test_undoing_the_opening_of_a_project_brings_back_the_journal(folder):
    sim = pdpsim.example("xor")
    for line in "save project first", "train 3", "get project first", "undo":
        pdpsim.command(sim, line)
    assert "train 3" in sim.journal
