"""The interactive activation model, against a plain reference and its known effects."""

import itertools
import math
import string

import numpy as np
import pytest

import pdpsim
from pdpsim.commands import Shell
from pdpsim.commands.table import commands_for
from pdpsim.model.steps import finish
from pdpsim.programs.base.run import configured
from pdpsim.programs.ia.font import DETECTORS

WORDS = {"cave": -0.6, "have": 0.0, "gave": -0.3, "work": -0.1, "word": -0.2, "fork": -0.9}
LETTERS = list(itertools.product(range(4), string.ascii_lowercase))
# fmt: off
UNUSUAL = {
    "gamma l->l": 0.05, "gamma w->l": 0.03, "gamma f->l": 0.02, "thresh letter": 0.02,
    "thresh w->w": 0.05, "thresh w->l": 0.01, "max letter": 0.8, "max word": 0.9, "min word": -0.3,
    "rest word": 0.1, "rest letter": -0.05, "beta word": 0.1, "estr p1": 0.5, "fgain": 0.08,
    "orate": 0.1, "comprp": 2, "oscale letter": 7,
}
# fmt: on


@pytest.fixture
def reader():
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "new reader")
    return sim


@pytest.fixture
def small(reader, folder):
    (folder / "few.lis").write_text("".join(f"{word} {term}\n" for word, term in WORDS.items()))
    reader.load_words("few.lis")
    return reader


def reference(p, fields, cycles):
    """One connection at a time. Gives each unit's activation and running average."""
    rest = dict.fromkeys(LETTERS, p["rest letter"])
    rest |= {word: p["rest word"] + p["fgain"] * term for word, term in sorted(WORDS.items())}
    a, average, shown = dict(rest), dict(rest), "____"
    for cycle in range(1, cycles + 1):
        shown, net = fields.get(cycle, shown), dict.fromkeys(a, 0.0)
        for position, letter in LETTERS:
            unit, sent = (position, letter), max(0, a[position, letter] - p["thresh letter"])
            pairs = zip(DETECTORS[shown[position]].flat, DETECTORS[letter].flat, strict=True)
            for seen, agrees in pairs:
                weight = p["alpha f->l"] if agrees else -p["gamma f->l"]
                net[unit] += p[f"estr p{position}"] * seen * weight
            for other in set(string.ascii_lowercase) - {letter}:
                net[position, other] -= p["gamma l->l"] * sent
            for word in WORDS:
                has_it, back = word[position] == letter, max(0, a[word] - p["thresh w->l"])
                net[word] += sent * (p["alpha l->w"] if has_it else -p["gamma l->w"])
                net[unit] += back * (p["alpha w->l"] if has_it else -p["gamma w->l"])
        for word, other in itertools.permutations(WORDS, 2):
            net[word] -= p["gamma w->w"] * max(0, a[other] - p["thresh w->w"])
        for unit, old in a.items():
            level = "word" if unit in WORDS else "letter"
            low, high = p[f"min {level}"], p[f"max {level}"]
            push = net[unit] * (high - old if net[unit] > 0 else old - low)
            a[unit] = min(high, max(low, old + push - p[f"beta {level}"] * (old - rest[unit])))
            average[unit] += p["orate"] * (a[unit] - average[unit])
    return a, average


@pytest.mark.parametrize("settings", [{}, UNUSUAL])
@pytest.mark.parametrize("fields", [{1: "wor*"}, {2: "_ave", 9: "m.ve", 18: "####"}])
def test_the_kernel_agrees_with_a_plain_reference(small, settings, fields):
    small.set(**settings)
    small.force_choice(2, "v", "g")
    small.set_trial(fields)
    small.train(20)
    a, average = reference(small.run.settings, fields, 20)
    assert small["activation"][112:] == pytest.approx(list(a.values()), abs=1e-12)
    strength = {c: math.exp(small["oscale letter"] * average[p, c]) for p, c in LETTERS if p == 2}
    right = 0.5 + (strength["v"] - strength["g"]) / sum(strength.values()) / 2
    assert small["dfr"] == pytest.approx([right, 1 - right])
    assert small.curve[-1] == pytest.approx(right)
    assert small["fcmax"] == pytest.approx(max(0.5, *small.curve))


@pytest.mark.parametrize("unit", ["V3", "G3", "cave", "have", "fork"])
def test_the_arithmetic_adds_up_to_the_next_cycle(small, unit):
    small.set(**UNUSUAL)
    small.set_trial({1: "cave", 9: "####"})
    for cycles in 5, 3:  # The second time, the mask is about to appear.
        small.train(cycles)
        equations = pdpsim.explain(small, "activation", unit).equations
        assert [e.total for e in equations] == pytest.approx([e.value for e in equations])
        assert "limit" not in str(equations) or cycles == 3
        small.step()
        assert equations[0].value == small["activation"][small.network.unit(unit)]
        small.undo()


def best_choice(sim, text):
    sim.set_trial({1: text, 16: "####"})
    sim.train()
    return sim["fcmax"]


def test_a_letter_is_seen_better_in_a_word_but_only_with_feedback():
    sim = pdpsim.example("reading")
    word, pseudoword, alone, jumble = (
        best_choice(sim, t) for t in ("cave", "mave", "__v_", "xqvj")
    )
    assert word > pseudoword + 0.02 > alone + 0.04 > jumble + 0.08
    sim.set(**{"alpha w->l": 0})
    assert best_choice(sim, "cave") == best_choice(sim, "__v_")


def test_the_handbooks_words_give_the_1988_figures(reader, handbook):
    reader.load_words(handbook.parent / "more-handbook/ia/WORD.LIS")
    reader.force_choice(2, "v", "g")
    found = [best_choice(reader, text) for text in ("cave", "mave", "__v_", "xqvj")]
    assert found == pytest.approx([0.796, 0.769, 0.749, 0.686], abs=5e-4)


def test_a_word_fills_in_strokes_that_are_rubbed_out(reader):
    reader.set_trial({1: "work"})
    for stroke in 2, 3, 8, 11:  # All that tells K from R.
        reader.rub_stroke(3, stroke)
    reader.train(1)
    assert reader["dlp3"].tolist() == ["k", "r"]
    assert reader["dla3"] == pytest.approx([10 * 0.005] * 2)
    reader.train()
    assert reader["dla3"][0] > 1.5 * reader["dla3"][1]
    reader.rub_stroke(3, 11, out=False)
    reader.train()
    assert reader["dlp3"].tolist() == ["k"]


def test_chance_follows_the_seed(reader):
    reader.set(**{"fdprob f0": 0.5})
    seen = []
    for _ in range(40):
        reader.set_trial({1: "??ab"})
        reader.train(1)
        seen.append(reader["activation"][:112].reshape(4, 2, 14))
    assert np.sum(seen, axis=2).max() == 1
    assert np.mean(seen, axis=(0, 3))[:2] == pytest.approx(0.25, abs=0.06)
    reader.reset()
    reader.train(1)
    assert np.array_equal(reader["activation"][:112], seen[-1].ravel())


def test_each_field_keeps_its_own_given_strokes(reader):
    none, k, r = "0" * 14, "11000010000110", "11110010100010"
    pdpsim.command(reader, f'trial 1 "ab" {none} {k} {none} {r} 2 "___ {none} {r} end step')
    assert reader["activation"][14:28].tolist() == list(map(int, k))
    reader.step()
    assert reader["activation"][14:28].tolist() == list(map(int, r))
    assert reader["trial"].tolist() == [' 1 "AB"', ' 2 "___']


def test_the_display_list_keeps_its_order_and_gives_way_to_thresholds(small):
    pdpsim.command(small, "get dlist work cave end end end v g end end trial 1 cave end cycle")
    assert (small["dwp"].tolist(), small["dlp2"].tolist()) == (["work", "cave"], ["v", "g"])
    pdpsim.command(small, "get dlist - disp opt wthresh -1 disp opt lthresh .99")
    assert (small["dwp"].tolist(), small["dlp2"].tolist()) == (sorted(WORDS), [])
    assert "cave  0.7" in pdpsim.command(small, "print y n n")


def test_a_project_goes_on_to_the_same_bits(small):
    pdpsim.command(small, "fcspec 2 v g trial 1 cave 9 ???? end rub out 0 2 train 5")
    small.save_project("saved.pdp")
    other = pdpsim.Simulation()
    other.load_project("saved.pdp")
    for sim in small, other:
        sim.train(9)
    for ours, theirs in zip(small.run.changing_arrays, other.run.changing_arrays, strict=True):
        assert np.array_equal(ours, theirs)
    small.run.state.trial.choice[1] = 26
    small.save_project("faulty.pdp")
    with pytest.raises(pdpsim.PdpError, match="impossible"):
        other.load_project("faulty.pdp")


def test_a_word_list_beside_the_startup_file_is_read(folder):
    (folder / "WORD.LIS").write_text("CAVE\t-0.5\t\r\nhave\r\n")
    (folder / "my.str").write_text("trial 1 cave end")
    sim = pdpsim.Simulation()
    pdpsim.command(sim, "start ia - my.str")
    assert sim.network.labels[216:] == ("cave", "have")
    assert sim["activation"][216:].tolist() == [-0.025, 0]
    assert sim["alpha f->l"] == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cave\ncaves", "line 2: expected a word of four"),
        ("cave\nCAVE", "line 2: 'cave' is in the list twice"),
        ("cave 250", "line 1: expected a frequency term from -1 to 1"),
        ("# nothing", "there are none"),
    ],
)
def test_a_faulty_word_list_is_refused(reader, folder, text, message):
    (folder / "bad.lis").write_text(text)
    with pytest.raises(pdpsim.PdpError, match=message):
        reader.load_words("bad.lis")


@pytest.mark.parametrize(
    "line",
    [
        *("trial 1 caves end", "trial 1 ca5e end", "trial 0 cave end", "trial 3 cave 3 have end"),
        *('trial 1 cav" 01 10 end', "trial " + "".join(f"{k} cave " for k in range(1, 9)) + "end"),
        *("fcspec 4 v g", "fcspec 2 v v", "fcspec 2 vg g", "rub out 0 14", "give input cave 1"),
        *("get dlist zzzz end end end end end", "get dlist end " + "a " * 16 + "end end end end"),
        *("build 2 2", "add hidden", "set rule bp", "set config uname cave caves", "add pattern"),
    ],
)
def test_what_makes_no_sense_is_refused_and_changes_nothing(reader, line):
    before = reader.document
    with pytest.raises(pdpsim.PdpError):
        pdpsim.command(reader, line)
    assert reader.document is before


def test_no_command_of_another_program_breaks_the_reader(small):
    pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)  # Some commands draw.
    arguments = "", "1", "cave", "cave 1", "cave have 1", "words", "words 1", "words letters1 .5"
    for entry in commands_for(small.program):
        if entry.path[0] in ("quit", "undo", "redo", "help"):
            continue
        for words in arguments:
            sim = pdpsim.Simulation()
            sim.open_document(small.document, "open")
            try:
                finish(Shell(sim).running(f"{' '.join(entry.path)} {words}"))
            except pdpsim.PdpError:
                continue
            if sim.program.reads_words and sim.document.run is not small.run:
                configured(sim.program, sim.network, sim.run.settings)  # Else no project opens.
                sim.reset()
                assert sim.train(2).epoch == 2, (entry.path, words)
