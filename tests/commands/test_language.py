import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdpsim
from pdpsim import PdpError
from pdpsim.commands import quote
from pdpsim.commands.guide import completions
from pdpsim.commands.table import commands_for, resolve, split
from pdpsim.formats.words import Words
from pdpsim.programs import PROGRAMS


@pytest.mark.parametrize(
    ("rule", "typed", "meant"),
    [
        ("bp", "get pat", "get patterns"),
        ("bp", "g p", "get patterns"),
        ("bp", "GET/ Net", "get network"),
        ("bp", "set dl", "set dlevel"),
        ("bp", "set step", "set stepsize"),
        ("bp", "examine parameter lr", "set param lrate"),
        ("bp", "exam/ mode/ lg", "set mode lgrain"),
        ("bp", "set configuration eps", "set config epsilon"),
        ("bp", "set environment ipat", "set env ipattern"),
        ("bp", "display options standout", "disp opt standout"),
        ("bp", "disp st", "disp state"),
        ("bp", "st", "strain"),
        ("bp", "p", "ptrain"),
        ("bp", "res", "reset"),
        ("bp", "sa w", "save weights"),
        ("bp", "set w", "set weight"),
        ("pa", "set mode li", "set mode linear"),
        ("pa", "set param n", "set param noise"),
        ("chir", "set param i12", "set param i12"),
    ],
)
def test_prefixes_and_menus(rule, typed, meant):
    assert resolve(PROGRAMS[rule], Words([typed])).path == tuple(meant.split())


@pytest.mark.parametrize("rule", PROGRAMS.values())
def test_every_command_is_reached_by_its_full_name_and_has_help(rule):
    for command in commands_for(rule):
        assert resolve(rule, Words([" ".join(command.path)])) is command
        assert command.meaning


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("t", "'t' could be tall or test"),
        ("set param temp 1", "found 'temp'"),
        ("set param momentum 2", "Momentum must be from 0 to 1, not 2"),
        ("set nepochs 1.5", "not whole"),
        ("set weight xor a 1", "no connection to xor from a"),
        ("set state nosuch", "found 'nosuch'"),
        ("get", "but nothing follows"),
        ("get weights gone.wts", "gone.wts: there is no such file"),
        ("cycle", "needs: set mode cascade 1"),
    ],
)
def test_a_wrong_command_says_why_and_changes_nothing(typed, message):
    sim = pdpsim.example("xor")
    before = sim.document
    with pytest.raises(PdpError, match=message):
        pdpsim.command(sim, typed)
    assert sim.document is before


def test_commands_are_a_stream_and_a_value_must_be_on_the_same_line():
    sim = pdpsim.example("xor")
    said = pdpsim.command(
        sim, "set\nparam\nlrate 0.2 set weight\nh1 a 3\nset lrate\nexam weight 2 0"
    )
    assert said == "lrate = 0.2\nweight = 3"


def test_comments():
    sim = pdpsim.Simulation()
    pdpsim.command(sim, '#build 9 9\nbuild 2 1 # small\ngenerate or # easy\nfill 0 0 1 "#" # name')
    assert (sim.network.n_units, sim.patterns.names[0]) == (3, "#")


@given(st.lists(st.text('ab "“”#\t'), min_size=1))
def test_any_word_can_be_quoted(words):
    assert split(" ".join(map(quote, words))) == words


def test_a_word_processors_quotes_work_too():
    assert split("get net “my xor.net”") == ["get", "net", "my xor.net"]


def test_the_environment_and_the_state_can_be_set():
    sim = pdpsim.example("xor")
    pdpsim.command(
        sim,
        "set env pname 3 both set env ipattern both b 0.5 set env tpattern bo 0 0.25\n"
        "set env tpattern 0 xor 1 set env maxpatterns 99 set env npatterns 3\n"
        "set state activation h2 0.75 set state dweight xor h1 2 set state epochno 40",
    )
    assert sim.patterns.inputs[3].tolist() == [1, 0.5]
    assert sim.patterns.targets.ravel().tolist() == [1, 1, 1, 0.25]
    assert sim.patterns.test_rows.tolist() == [3]
    assert (sim["activation"][3], sim["dweight"][4, 2], sim.epoch) == (0.75, 2, 40)


def test_do_repeats_a_file_and_a_star_becomes_the_epoch(folder):
    (folder / "more.do").write_text("train 2\nsave weights w*.wts")
    pdpsim.command(pdpsim.example("xor"), "do more.do 3")
    assert sorted(path.name for path in folder.glob("*.wts")) == ["w2.wts", "w4.wts", "w6.wts"]


def test_a_fault_in_a_nested_file_names_its_line_and_undoes_the_whole(folder):
    (folder / "outer.do").write_text("set lrate 0.1\ntrain 3\ndo inner.do 1")
    (folder / "inner.do").write_text("\nset momentum x")
    sim = pdpsim.example("xor")
    with pytest.raises(PdpError, match=r"inner.do, line 2: expected a number for Momentum"):
        pdpsim.command(sim, "do outer.do")
    assert (sim["lrate"], sim.epoch) == (0.5, 0)


def test_arguments_have_names_in_help_and_in_errors():
    sim = pdpsim.example("xor")
    assert pdpsim.command(sim, "help fill").startswith("fill ROW COLUMN WIDTH VALUE...\n")
    with pytest.raises(PdpError, match=r"a whole number for EPOCHS \(train \[EPOCHS\]\)"):
        pdpsim.command(sim, "train 2.5")
    with pytest.raises(PdpError, match="a number for SHARE"):
        pdpsim.command(sim, "lesion units hidden half")


def test_help_and_completion(folder):
    sim = pdpsim.example("xor")
    assert "strain" in pdpsim.command(sim, "help")
    assert "Allowed: from 0 to 1." in pdpsim.command(sim, "help set param mom")
    (folder / "my net.net").touch()
    offers = {
        "set param m": ["momentum", "mu"],
        "set weight xor h": ["h1", "h2", "hidden"],
        "set mode lgrain ": ["epoch", "pattern"],
        "get net m": ['"my net.net"'],
        "nonsense ": [],
    }
    assert {line: completions(sim.run, folder, line) for line in offers} == offers
