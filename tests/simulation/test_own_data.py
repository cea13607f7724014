"""Tables as people bring them are read rightly, learned, and remembered by the model."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError


@pytest.fixture(autouse=True)
def tables(folder):
    shutil.copytree(
        Path(__file__).parents[1] / "tables",
        folder,
        dirs_exist_ok=True,
        copy_function=shutil.copyfile,
    )


def after(commands, sim=None):
    pdpsim.command(sim := sim or pdpsim.Simulation(), commands)
    return sim


# fmt: off
READINGS = {
    "shells.csv": (150, 4, 3), "stones.csv": (12, 3, 2), "teas.csv": (12, 3, 3),
    "marks.csv": (12, 9, 3), "pets.csv": (6, 3, 3), "seeds.csv": (12, 2, 2), "bare.csv": (12, 2, 2),
    "both.csv": (12, 1, 2), "missing-na.csv": (3, 2, 2), "missing-query.csv": (3, 2, 1),
    "missing-blank.csv": (3, 2, 1), "vans.csv": (5, 3, 2), "ages.csv": (7, 3, 2),
    "quoted.csv": (3, 2, 2), "comments.csv": (4, 2, 1), "codes.csv": (12, 4, 2),
    "beans.data": (4, 2, 2), "or.txt": (4, 2, 1), "pairs.tsv": (3, 3, 2), "rent.csv": (4, 2, 1),
}
# fmt: on


@pytest.mark.parametrize("file", READINGS)
def test_each_way_in_reads_a_table_alike(file):
    for way in "open", "import", "get patterns", "example xor\nopen", "open fruit.csv\nopen":
        patterns = after(f"{way} {file}").patterns
        assert (len(patterns), *patterns.widths) == READINGS[file], way


@pytest.mark.parametrize(
    "way",
    ["open split-targets.csv split-inputs.csv", "import split-inputs.csv with=split-targets.csv"],
)
def test_inputs_and_targets_can_come_in_two_files(way):
    patterns = after(way).patterns
    assert patterns.targets[:, 0].tolist() == patterns.inputs.min(axis=1).tolist() == [0, 0, 0, 1]


def test_weak_evidence_stops_a_command():
    Path("t.csv").write_text("rooms,area,cost\n1,30,5\n2,41,9\n1,52,7\n2,63,12")
    with pytest.raises(PdpError, match=r"could be rooms or cost.* targets="):
        after("open t.csv")
    assert after("import t.csv targets=cost").network.output_labels == ("cost",)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("t.arff", "% about\n@relation t\n@attribute a numeric\n@data\n1", "ARFF"),
        ("t.data", "distributed\n2\n0 0\n1 1", "tlearn"),
        ("t.data", "2 2 1\n0 0\n0\n1 1\n1", "FANN"),
        ("t.ex", "I: 0 0 T: 0;\nI: 0 1 T: 1;", "LENS"),
    ],
)
def test_another_programs_file_is_named(name, text, kind):
    Path(name).write_text(text)
    for way in "open", "import", "get patterns":
        with pytest.raises(PdpError, match=f"{kind} file.* It reads"):
            after(f"{way} {name}", pdpsim.example("xor"))


def test_a_new_model_has_nothing_of_the_last_exercise():
    sim = after("example xor\nset rule chir\nset seed 9\nopen shells.csv\nhold test\ntrain")
    assert (sim.program.name, sim["lrate"], sim["shuffle"], sim["seed"]) == ("bp", 0.1, True, 1)
    patterns = sim.patterns
    assert patterns.targets[patterns.test_rows].sum(axis=0).tolist() == [10, 10, 10]
    trained = patterns.inputs[patterns.training_rows]
    assert (trained.min(axis=0) == 0).all() and (trained.max(axis=0) == 1).all()
    assert sim.evaluate().right[patterns.test_rows].mean() > 0.9


@pytest.mark.parametrize("off", [0, -1])
def test_xor_is_learned_at_the_first_try(off):
    Path("t.csv").write_text("0,0,0\n0,1,1\n1,0,1\n1,1,0".replace("0", str(off)))
    for seed in range(1, 6):
        sim = after(f"open t.csv\nset seed {seed}\nreset")
        assert sim.train().solved and sim.evaluate().right.all()


def test_a_second_table_is_matched_by_title_and_changes_no_meaning():
    sim = after("open fruit.csv\ntrain\nsave project fruit")
    encoding, sim = sim.network.encoding, pdpsim.open("fruit.pdp")
    assert sim.predict("fruit-unlabelled.csv").column() == ["banana", "apple"]
    assert sim.predict("fruit-reordered.csv").column("right") == [1, 1, 1]
    for way in "get patterns fruit-reordered.csv", "import fruit-fewer-classes.csv scale=range":
        assert after(way, sim).evaluate().right.all() and sim.network.encoding == encoding
    with pytest.raises(PdpError, match="'blue' in colour; 'berry' in fruit"):
        after("open fruit-new-class.csv", sim)
    with pytest.raises(PdpError, match="predict answers it"):
        after("open fruit-unlabelled.csv", sim)
    for words in "yellow 3", "size=3 colour=yellow", "0 0 1 3":
        assert "Predicted: banana" in pdpsim.command(sim, f"probe {words}")
    assert after("build 4 2 3", sim).network.encoding == encoding
    assert after("build 4 2 2", sim).network.encoding is None


def test_commands_take_a_columns_own_units():
    sim = after(
        "open rent.csv\ntrain\nadd pattern new 4 30 750\nfill 0 2 1 95\npredict rent.csv a.csv"
    )
    assert [*sim.patterns.inputs[4], *sim.patterns.targets[4]] == pytest.approx([1, 0, 0.5])
    assert sim.patterns.inputs[0, 1] == 1
    assert pdpsim.command(sim, "set env tpattern new 0") == "tpattern = 750"
    answers = np.loadtxt("a.csv", delimiter=",", skiprows=1)
    assert answers[:, 3] == pytest.approx([400, 650, 800, 1100], abs=25)
    sim = after("open heights.csv\nview 2\nprobe 100")
    assert sim["patno"] == 0


def test_the_columns_are_forgotten_only_for_other_patterns():
    sim = after("open rent.csv\nsave patterns t.pat\nget patterns t.pat")
    assert sim.network.encoding.is_scaled
    assert after("generate xor", sim).network.encoding is None


def test_labels_frequencies_and_sequences_are_saved_and_read_back():
    Path("t.csv").write_text(
        "item,size,kind,often,story,can,hue\n"
        "oak,10,plant,3,a,0,red\nowl,2,beast,1,a,1,tan\noak,30,plant,2,b,0,tan\nowl,4,beast,1,a,1,red"
    )
    sim = after("import t.csv targets=can,hue labels=kind frequency=often sequence=story")
    assert sim.patterns.starts.tolist() == [True, False, True, True]
    assert sim.patterns.frequency.tolist() == [3, 1, 2, 1] and sim.patterns.widths == (3, 3)
    assert "labels, frequencies, sequences" in pdpsim.command(sim, "save patterns s.pat")
    before = after("save patterns s.csv", sim).patterns
    for again in pdpsim.open("s.csv").patterns, after("get patterns s.csv", sim).patterns:
        for part in "inputs", "targets", "frequency", "starts":
            assert np.array_equal(getattr(again, part), getattr(before, part))
        assert again.labels["kind"].tolist() == ["plant", "beast"] * 2


@pytest.mark.parametrize(
    ("titles", "count", "shape"),
    [("", 64, (8, 8)), ("", 16, None), ("pixel{}", 16, (4, 4)), ("question{}", 64, None)],
)
def test_inputs_are_a_picture_only_on_evidence(titles, count, shape):
    random = np.random.default_rng(1)
    pixels = random.integers(0, 256, (30, count)) * random.integers(0, 2, (30, count))
    header = ",".join(["label", *map(titles.format, range(count))]) * bool(titles)
    np.savetxt("t.csv", np.c_[np.arange(30) % 10, pixels], "%d", ",", header=header, comments="")
    sim = pdpsim.open("t.csv")
    assert (sim.network.groups[0].shape, sim.patterns.widths) == (shape, (count, 10))
    assert not shape or np.allclose(sim.patterns.inputs, pixels / pixels.max())


def test_a_first_column_of_text_is_doubted_when_the_last_is_the_only_count(folder):
    rows = (
        f"{'MFI'[k % 3]},{k / 7:.2f},{k / 9:.2f},{k / 3:.2f},{4 + k * k % 19}" for k in range(40)
    )
    (folder / "snails.csv").write_text("\n".join(["sex,length,width,weight,rings", *rows]))
    with pytest.raises(pdpsim.PdpError, match="sex or rings"):
        pdpsim.open("snails.csv")


@pytest.mark.parametrize("off, on", [("no", "yes"), ("0", "1"), ("-1", "1"), ("FALSE", "TRUE")])
def test_an_on_off_target_is_answered_as_its_class(off, on):
    Path("buys.csv").write_text(f"age,buys\n20,{off}\n25,{off}\n31,{off}\n60,{on}\n72,{on}")
    after("open buys.csv\ntrain\nsave project buys.pdp")
    sim = after("open buys.pdp\nsave table confusion counts.csv")
    assert sim.network.n_outputs == 1
    assert sim.predict("buys.csv").column() == [off, off, off, on, on]
    assert pdpsim.command(sim, "probe 70").endswith(f"Predicted: {on}")
    counts = Path("counts.csv").read_text().split()[-2:]
    assert counts == [f"training,{off},3,0", f"training,{on},0,2"]
    after("save patterns again.csv", sim)
    assert after("open again.csv").run.judge.classes == (off, on)
    assert 0.5 < after("set mode judge near", sim).predict("buys.csv").column()[-1] < 1


ATTRIBUTES = """item,relation,grow,fly,bark,red
oak,can,1,0,0,0
oak,has,0,0,1,0
robin,can,1,1,0,0
robin,has,0,0,0,1
"""


def test_attributes_that_follow_from_the_text_columns_are_the_targets():
    Path("facts.csv").write_text(ATTRIBUTES)
    sim = after("open facts.csv\ntrain")
    assert sim.network.output_labels == ("grow", "fly", "bark", "red")
    assert sim.predict("facts.csv").column("predicted fly") == ["0", "0", "1", "0"]


@pytest.mark.parametrize("values, is_frequency", [("0 1 0 1", True), (".2 3 7.5 1", False)])
def test_a_frequency_among_on_off_columns_is_no_input(values, is_frequency):
    rows = zip([5, 1, 2, 9], values.split(), [0, 0, 1, 1], strict=True)
    text = "".join(f"{often},{value},{on},{on},{1 - on}\n" for often, value, on in rows)
    Path("verbs.csv").write_text(f"Frequency,in1,in2,out1,out2\n{text}")
    patterns = after("open verbs.csv").patterns
    assert patterns.frequency.tolist() == ([5, 1, 2, 9] if is_frequency else [1] * 4)
    assert patterns.widths == (3 - is_frequency, 2)


@pytest.mark.parametrize(
    "edit", ["rename hidden code", "order classes item robin", "order classes relation has"]
)
def test_similarity_at_an_earlier_epoch_outlives_edits_that_change_no_weight(edit):
    Path("facts.csv").write_text(ATTRIBUTES)
    sim = after("open facts.csv\ntrain 20\nsimilarity hidden epochs=10\nsave table distances a.csv")
    after(f"{edit}\nsave table distances b.csv", sim)
    before, now = (np.genfromtxt(file, delimiter=",")[1:, 1:] for file in ("a.csv", "b.csv"))
    assert np.allclose(before, now)


def test_attributes_before_the_text_columns_are_asked_about():
    lines = (",".join(reversed(line.split(","))) for line in ATTRIBUTES.split())
    Path("facts.csv").write_text("\n".join(lines))
    with pytest.raises(PdpError, match="which column is the target"):
        after("open facts.csv")


def test_a_scale_that_comes_too_late_is_not_ignored_in_silence():
    sim = after("import shells.csv scale=none\ntrain 5")
    assert "hidden=N" in pdpsim.command(sim, "diagnose")
    assert "was not used" in pdpsim.command(sim, "import shells.csv scale=range")
    assert after("import shells.csv hidden=4", sim).patterns.inputs.max() == 1
