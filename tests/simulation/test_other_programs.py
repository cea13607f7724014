"""iac, cs, cl, aa and ia with the commands, files and projects that all the programs share."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest

import pdpsim
from pdpsim import PdpError, command

pytestmark = pytest.mark.usefixtures("folder")


def made(text):
    sim = pdpsim.Simulation()
    command(sim, text)
    return sim


def test_new_is_still_short_for_newstart():
    sim = made("example xor\nset seed 4\nnew\nreset\nne\nn")
    assert (sim.program.name, sim["seed"]) == ("bp", 7)


def test_clear_leaves_the_next_line_alone():
    sim = made("start iac\nbuild 2\nclear\ninput y 1 .5 end")
    assert sim["extinput"].tolist() == [0, 0.5]


def test_an_empty_line_closes_a_list():
    sim = made("start cs\nbuild 3\nget unames a\nb\n\ninput y b 1\n\nget annealing 2\n\nstep")
    assert (sim["uname"].tolist()[:2], sim["extinput"].tolist()) == (["a", "b"], [0, 1, 0])
    assert "get unames a b end" in sim.journal
    Path("last.str").write_text("input y a 2\n\n")
    command(sim, "do last.str")
    assert sim["extinput"].tolist() == [2, 0, 0]

    sim = made("new reader\ntrial 1 work\n\nget dlist work\n\n\no\n\n\nk\n\ncycle")
    shown = [sim[name].tolist() for name in ("dwp", "dlp0", "dlp1", "dlp2", "dlp3")]
    assert shown == [["work"], [], ["o"], [], ["k"]]
    assert made("start aa\nbuild 3\ntest E + -\n\ncycle")["extinput"].tolist() == [1, -1, 0]


def test_backprops_names_may_have_empty_lines_among_them():
    assert made("build 2 1\nget unames a\n\nb c end")["uname"].tolist() == ["a", "b", "c"]


def test_typed_values_are_not_taken_for_a_pattern_called_e():
    sim = made("start aa\nbuild 2\nadd pattern E 1 1\ntest E - end")
    assert sim["extinput"].tolist() == [-1, 0]
    command(sim, "test E")
    assert sim["extinput"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("start", "line", "message"),
    [
        ("example xor", "input y a 1 end", r"input is for .*\(iac\) or .*\(cs\)"),
        ("example animals", "get annealing 2 end", r"get annealing is for .*\(cs\)"),
        ("example clusters", "trial 1 work end", r"trial is for .*\(ia\)"),
        ("example xor", "save table activations a.csv", "save table results"),
        ("example xor", "set rule cs", "type: start cs"),
        ("start aa\nbuild 2\nadd pattern a", "save figure regions r.svg", "an output"),
        ("new reader", "save network r.net", "A project does"),
        ("new reader", "rename words others", "its own features"),
        ("new reader", "add group extra 2", "its own features"),
        ("new reader", "set bias V3 1", "its own features"),
    ],
)
def test_what_is_for_another_program_is_refused_and_changes_nothing(start, line, message):
    sim = made(start)
    before = sim.document
    with pytest.raises(PdpError, match=message):
        command(sim, line)
    assert sim.document is before


def test_a_bias_that_does_nothing_is_remarked_on():
    assert "plays no part" in command(made("start iac\nbuild 2"), "set bias 0 1")


def test_the_inputs_stay_when_the_rule_changes():
    sim = made("start iac\nbuild 2\ngive input 1 .5\nset rule cs")
    assert sim["extinput"].tolist() == [0, 0.5]


def test_with_no_network_the_reader_brings_its_own():
    assert made("set rule ia\ntrial 1 work end")["trial"].tolist() == [" 1 WORK"]


@pytest.mark.parametrize("name", ["animals", "necker-cube", "completion"])
def test_a_saved_network_opens_with_its_own_program(name):
    sim = made(f"example {name}\ntrain 2\nsave network n.net\nsave weights n.wts")
    opened, loaded = pdpsim.open("n.net", "n.wts"), pdpsim.Simulation(sim.program.name)
    command(loaded, "get network n.net\nget weights n.wts")
    for again in opened, loaded:
        assert again.program is sim.program
        assert np.array_equal(again.weights, sim.weights)


def test_a_saved_harmony_network_keeps_its_features():
    made("start cs\nbuild 3 2\nset mode harmony 1\nsave network h.net")
    assert [group.size for group in pdpsim.open("h.net").network.groups] == [3, 2]


@pytest.mark.parametrize("program", ["iac", "cs"])
@pytest.mark.parametrize("verb", ["get patterns", "open"])
def test_saved_patterns_read_back_into_a_network_that_settles(program, verb):
    sim = made(f"start {program}\nbuild 3\nadd pattern p 1 0 -.5\nadd pattern q 0 20 1")
    command(sim, f"save patterns p.csv\nremove patterns p\nset weight 0 1 2\n{verb} p.csv")
    assert sim.patterns.inputs.tolist() == [[1, 0, -0.5], [0, 20, 1]]
    assert (sim.program.name, sim.patterns.names, sim.weights[0, 1]) == (program, ("p", "q"), 2)


def test_a_network_from_a_table_can_be_resized_and_reopened():
    Path("t.csv").write_text("name,a,b,c\np,1,0,1\nq,0,1,1\n")
    made("start aa\nopen t.csv\nresize pool 2\nsave project p")
    assert pdpsim.open("p.pdp").patterns.inputs.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "word,frequency\ncave,-0.25\nword,\n",
        '"Word";"Frequency term"\n"CAVE";"-0,25"\n;\n"word";0\n',
        "cave\t-0,25\t\nword\n",
        None,
    ],
)
def test_a_word_list_may_come_from_a_spreadsheet(text):
    path = Path("w.csv" if text else "w.xlsx")
    if text:
        path.write_text(text)
    else:
        book = openpyxl.Workbook()
        for row in ("word", "frequency"), ("cave", -0.25), ("word",):
            book.active.append(row)
        book.save(path)
    sim = made(f"new reader\nget words {path}")
    assert sim.network.groups[-1].size == 2
    assert (sim["uname"][-2:].tolist(), sim["bias"][-2:].tolist()) == (["cave", "word"], [-0.25, 0])


def test_a_memory_has_one_unit_for_each_property_however_it_is_spelled():
    Path("t.csv").write_text(
        "name,kind,legs,tame\nRex,dog,4.0,yes\nFido,Dog.,4,Yes\nJo,caf\u00e9,2,no\nAl,cafe\u0301,,no",
        "utf-8",
    )
    names = made("build memory t.csv")["uname"].tolist()
    assert names[4:-4] == ["dog", "caf\u00e9", "legs:4", "legs:2", "yes", "no"]


def test_a_slip_among_zeros_and_ones_is_not_made_a_class():
    Path("t.csv").write_text("name,a,b\np,1,0\nq,#DIV/0!,1\nr,0,1\ns,1,1\n")
    with pytest.raises(PdpError, match=r"line 3.*#DIV/0!"):
        made("start cl\nopen t.csv")


@pytest.mark.parametrize("start", ["aa\nbuild 2", "cl\nbuild 2 2"])
def test_a_short_weight_file_is_not_asked_for_biases(start):
    Path("w.wts").write_text("1 2 3")
    with pytest.raises(PdpError, match=r"needs 4 \(4 for weights\)"):
        made(f"start {start}\nget weights w.wts")


def test_get_patterns_never_replaces_the_network():
    Path("t.csv").write_text("name,a,b\np,1,0\nq,0,1\n")
    sim = made("example clusters\ntrain 2")
    with pytest.raises(PdpError, match=r"not for this network's 36 inputs.*import"):
        command(sim, "get patterns t.csv")
    command(sim, "import t.csv")
    assert sim.network.n_inputs == 2


def test_weights_read_back_when_a_network_has_brought_sigmas():
    Path("s.net").write_text("definitions: nunits 2 end network: .a a. end sigmas: .. end")
    sim = made("start aa\nget network s.net\nset weight 0 1 3\nsave weights w.wts\nreset")
    sim.load_weights("w.wts")
    assert sim.weights[0, 1] == 3


def test_an_experiment_without_targets_takes_held_out_patterns():
    sim = made("example completion\nhold out 0")
    command(sim, "ensemble 2 nepochs=2\nsave runs r.csv")
    assert len(Path("r.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize("line", ["set rule aa", "build 3"])
def test_weights_that_were_set_by_hand_do_not_go_without_a_word(line):
    sim = made("example animals")
    assert command(sim, "reset") == ""
    assert "Undo brings back the weights" in command(sim, line)


def test_damage_to_a_memory_lasts_through_a_reset():
    whole = made("example animals").weights
    sim = made("example animals\nlesion units instances 1\nreset\ncycle")
    assert dict(zip(sim["uname"], sim["activation"], strict=True))["bird"] < 0  # Not recalled.
    command(sim, "heal\nreset\ncycle")
    assert np.array_equal(sim.weights, whole)
    assert dict(zip(sim["uname"], sim["activation"], strict=True))["bird"] > 0.3
