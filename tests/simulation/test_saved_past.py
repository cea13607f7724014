"""A project can be rewound after it is opened again."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError, command
from pdpsim.programs.base.run import Run
from pdpsim.simulation import marks_file
from pdpsim.simulation.run_file import saved_parts
from tests.simulation.test_project import altered, filling, setting

EVENTFUL = (
    "set mode shuffle 1; train 3; set lrate .1; train 2; set weight h1 a 2; step pattern; "
    "set bias h2 1; train 2; hold out 1; train 2; add hidden; train 2; lesion units hidden .4; "
    "train 2; heal; generate parity; train 2"
)
STORIES = [
    ("xor", EVENTFUL),
    ("xor", "train 9; set lrate 2; train 5; rewind 4"),
    ("xor", "set rule chir; train 2; set bias h1 3; train 2"),
    ("xor", "add context hidden; train 3; set lrate 2; train 3; step pattern"),
    ("clusters", "train 3; set lrate .3; train 3"),
    ("completion", "train 3; set lrate .01; train 3"),
    ("necker-cube", "cycle; set istr .9; cycle"),
]


def state(sim):
    arrays, numbers = saved_parts(sim.run)
    values = {name: array.tobytes() for name, array in (arrays | numbers).items()}
    return values, dict(sim.run.settings), sim.network.labels, sim.patterns.held_out.tolist()


def saved_after(example, story):
    sim = pdpsim.example(example)
    command(sim, story.replace("; ", "\n") + "\nsave project m.pdp")
    return sim


@pytest.mark.parametrize(("example", "story"), STORIES)
def test_every_epoch_comes_back_bit_for_bit_and_trains_on_alike(folder, example, story):
    sim = saved_after(example, story)
    pdpsim.open("m.pdp").save_project("twice.pdp")
    again, end = pdpsim.open("twice.pdp"), sim.document.timeline.curve.end
    assert end >= 2
    for epoch in *range(end + 1), end // 2:
        for each in sim, again:
            each.rewind(epoch)
        assert state(again) == state(sim), epoch
    for each in sim, again:
        each.train(4)
    assert state(again) == state(sim)


def test_where_a_replay_differs_the_end_is_still_what_was_saved(folder, monkeypatch):
    sim, train = saved_after("xor", "train 20"), Run.train

    def on_another_machine(run, *arguments, **named):
        run.weights[:] = np.nextafter(run.weights, 9)
        return train(run, *arguments, **named)

    monkeypatch.setattr(Run, "train", on_another_machine)
    other = pdpsim.open("m.pdp")
    command(other, "rewind 5\nsave project other.pdp")
    for each in other, pdpsim.open("other.pdp"):
        each.rewind(20)
        assert np.array_equal(each.run.weights, sim.run.weights)


def test_marks_share_their_patterns_and_networks(folder):
    saved_after("xor", "train 2; set lrate 1; train 2; hold out 1; train 2")
    with zipfile.ZipFile("m.pdp") as archive:
        names = [name for name in archive.namelist() if name.endswith(("s/inputs", "k/first"))]
    assert sorted(names) == ["network/first", "patterns/inputs"]
    again = pdpsim.open("m.pdp")
    marks = again.document.timeline.marks
    assert len(marks) >= 3 and all(m.run.patterns.inputs is again.patterns.inputs for m in marks)


def test_with_too_little_room_the_oldest_epochs_go(folder, monkeypatch):
    monkeypatch.setattr(marks_file, "SAVED_BYTES", 20_000)
    sim = saved_after("xor", "; ".join(f"set bias h1 {k}; train 2" for k in range(20)))
    again = pdpsim.open("m.pdp")
    first = again.document.timeline.first_epoch
    assert 0 < first < 38
    for each in sim, again:
        each.rewind(first + 1)
    assert state(again) == state(sim)


def test_a_project_with_no_past_says_so():
    sim = pdpsim.open(Path(__file__).parents[1] / "projects" / "format1-bp.pdp")
    with pytest.raises(PdpError, match="earlier epochs were not saved"):
        sim.rewind(0)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (setting("marks", 0, "numbers", "position", to=99), "position is impossible"),
        (setting("marks", 0, "settings", "lrate", to=-1), "Learning rate must be"),
        (setting("marks", 0, "network", to=7), "network is missing"),
        (setting("marks", 0, "network", to=0), "wrong size"),
        (setting("marks", 0, "patterns", to=7), "patterns are missing"),
        (setting("marks", 0, "patterns", "rows_of", to=7), "patterns are missing"),
        (filling("marks/0/network/first", 4, "<i8"), "outside the network"),
        (filling("marks/0/run/order", 7, "<i8"), "position is impossible"),
        (filling("marks/0/run/weights", np.nan, "<f8"), "not a finite number"),
    ],
)
def test_a_damaged_mark_is_refused(folder, damage, message):
    saved_after("xor", "train 2; add hidden; hold out 1; train 2")
    altered(*damage)
    with pytest.raises(PdpError, match=message):
        pdpsim.open("bad.pdp")


@pytest.mark.parametrize("removal", ["remove pattern secret", "get patterns xor.pat"])
def test_the_past_does_not_give_away_a_pattern_that_was_removed(folder, removal):
    sim = pdpsim.example("xor")
    pdpsim.command(sim, "save patterns xor.pat\ntrain 3\nadd pattern secret .4321 1 1\ntrain 4")
    sim.save_project("whole.pdp")
    pdpsim.command(sim, f"{removal}\ntrain 5\nsave project shared.pdp")
    with zipfile.ZipFile("shared.pdp") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"secret" not in everything.replace(b"pattern secret", b"")  # But for the journal.
    assert pdpsim.open("shared.pdp").document.timeline.first_epoch == 7
    assert pdpsim.open("whole.pdp").document.timeline.first_epoch == 0
