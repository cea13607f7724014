"""Templates, the screen and the log."""

from pathlib import Path

import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.simulation.screen import fields

LOOKS = {"units.loo": "2 2\n2 .\n0 1", "weights.loo": "1 2\n3,1 2,0"}


def showing(template, commands=""):
    """A linear 2×2 associator that has just been shown the inputs 1 and -1."""
    for name, text in {**LOOKS, "t.tem": template}.items():
        Path(name).write_text(text)
    sim = pdpsim.Simulation("pa")
    sim.new_network([2, 2])
    sim.set_patterns([[1, -1], [0, 1]], [[1, 0], [0, 1]], ["first", "second"])
    sim.name_units(["ab", "cd", "ef", "gh"])
    for receiver, sender, value in (2, 0, 0.5), (2, 1, -0.25), (3, 0, 0.019), (3, 1, 1.25):
        sim.set_weight(receiver, sender, value)
    pdpsim.command(sim, f"set linear 1\nset dlevel 2\ntest first\nget template t.tem\n{commands}")
    return sim


@pytest.mark.parametrize(
    ("item", "drawn"),
    [
        ("label 1 0 1 h 3", [" ite"]),
        ("label 1 0 1 v 2", [" i", " t"]),
        ("variable 1 0 0 cpname 3 1", ["fir"]),
        ("variable 1 0 0 cpname -7 1", ["  first"]),
        ("variable 1 0 0 pss 5 100", ["  157"]),
        ("variable 1 0 0 nepochs 2 1", ["**"]),
        ("variable 3 0 0 nepochs 3 1", []),
        ("floatvar 1 0 0 lrate 8 10", [" 20.0000"]),
        ("floatvar 1 0 0 pss 4 1", ["1.57"]),
        ("vector 1 0 0 output h 5 100 0 9", ["   75 -123"]),
        ("vector 1 0 0 output v 3 100 0 2", [" 75", "abc"]),
        ("vector 1 0 0 output h 4 1000 1 1", ["XXXX"]),
        ("vector 1 0 0 output h 3 0.5 0 2", ["  0  0"]),
        ("vector 1 0 0 uname h 4 1 2 2", [" ef  gh"]),
        ("vector 1 0 0 uname h 4 -1e100 2 2", ["ef  gh"]),
        ("matrix 1 0 0 weight h 4 100 1 3 0 4", ["", "  50 -25", "   1 125"]),
        ("matrix 1 0 0 weight v 4 100 2 2 0 2", ["  50   1", " -25 125"]),
        ("matrix 1 0 0 ipattern h 3 1 0 9 0 2", ["  1 -1", "  0  1"]),
        ("label_array 1 0 0 pname h 3 0 2", ["fir", "sec"]),
        ("label_array 1 0 0 uname v 2 1 3", ["ceg", "dfh"]),
        ("look 1 0 0 activation 3 10 4 units.loo", ["  7", " 10 -10"]),
        ("look 1 0 0 weight 3 100 5 weights.loo", ["125   50"]),
        ("label_look 1 0 0 uname h 2 3 units.loo", ["ef", "ab cd"]),
        ("label_look 1 0 0 uname v 2 3 units.loo", ["e", "f", "", "ac", "bd"]),
    ],
)
def test_every_kind_of_item_is_drawn_as_specified(folder, item, drawn):
    assert showing(f"item {item}").screen_text().rstrip().splitlines() == drawn


def test_the_layout_starts_at_row_5_and_numbers_its_places(folder):
    items = "x label 0 $ 1 h 1\ny label 0 $ n h 1\nz label 0 $ 0 h 1"
    rows = showing(f"define: layout\nA $ $\n $ B\nend\n{items}").screen_text().splitlines()
    assert len(rows) == 23 and rows[4:8] == ["", "A z x", " y B", ""]


def test_with_standout_a_negative_number_is_its_magnitude_in_reverse(folder):
    sim = showing("o vector 1 0 0 output h 3 100 0 2")
    drawn = fields(sim.document.template, sim.run, standout=True)
    assert [(field.text, field.reverse) for field in drawn] == [(" 75", False), ("123", True)]


def test_display_options_clear_and_saved_screens(folder):
    commands = "disp opt x digits 6\ndisp opt x scale 10\nsave screen s\nclear\nsave screen s"
    sim = showing("x vector 1 0 0 output h 3 100 0 2", commands)
    assert (folder / "s").read_text() == "     7   -12" + "\n" * 46
    assert pdpsim.command(sim, "disp opt x level 9\ndisp x") == "     7   -12"


def test_the_log_holds_unscaled_values_of_the_levels_asked_for(folder):
    items = [
        "a variable 0 0 0 nepochs 3 1",
        "b variable 1 0 0 cpname 2 1",
        "c label 1 0 0 h 1",
        "d variable 1 0 0 nepochs 1 5",
        "e floatvar 1 0 0 lrate 5 10",
        "f matrix 2 0 0 weight v 4 100 2 2 0 2",
        "g look 2 0 0 activation 3 10 4 units.loo",
        "h variable 3 0 0 tss 3 1",
    ]
    commands = "log l\ndisp state\nset slevel 1\ndisp state\nset slevel 9\ndisp state\nlog -\nreset"
    showing("\n".join(items), commands)
    assert (folder / "l").read_text().splitlines() == [
        " first 500 20.000",
        " first 500 20.000  0.500 -0.250  0.019  1.250  0.750  1.000 -1.000",
    ]


@pytest.mark.parametrize(
    ("setup", "command", "lines"),
    [
        ("set stepsize nepochs", "strain", 1),
        ("set stepsize epoch", "strain", 3),
        ("set stepsize pattern", "strain", 6),
        ("set stepsize cycle", "strain", 12),
        ("set stepsize cycle\nset lflag 0", "strain", 6),
        ("set stepsize nepochs", "tall", 2),
        ("", "reset newstart test #0 #0", 3),
        ("set rule bp\nset stepsize cycle", "strain", 6),
        ("set rule bp\nset stepsize update", "strain", 6),
        ("set rule bp\nset stepsize ncycles", "strain", 6),
        ("set rule bp\nset cascade 1\nset ncycles 4\nset stepsize cycle", "strain", 30),
        ("set rule bp\nset cascade 1\nset ncycles 4\nset stepsize ncycles", "strain", 6),
        ("set rule bp\nset cascade 1\nset ncycles 4", "test 0", 6),
        ("set rule bp", "test 0", 1),
        ("build 2 1 2\nget template t.tem\nset rule chir\nset stepsize cycle", "tall", 2),
    ],
)
def test_the_log_gains_a_line_at_each_update(folder, setup, command, lines):
    setup = f"set lrate 0.1\nset nepochs 3\nset slevel 1\n{setup}"
    showing("e variable 1 0 0 epochno 3 1", f"{setup}\nlog l\n{command}")
    assert len((folder / "l").read_text().splitlines()) == lines


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("vector 1 0 0 activation h 3 1 4 1", "asks for activation 4, but .* the last is 3"),
        ("matrix 1 0 0 weight h 3 1 0 1 7 1", "asks for weight 0,7"),
        ("look 1 0 0 output 3 1 1 units.loo", "asks for output 2"),
        ("look 1 0 0 weight 3 1 1 units.loo", "shows a vector, but weight is a matrix"),
        ("look 1 0 0 output 3 1 1 gone.loo", "gone.loo: there is no such file"),
        ("variable 1 0 0 colour 3 1", "found 'colour'"),
        ("variable 1 $ 0 tss 3 1", "there is no place 0"),
        ("variable 1 0 0 tss 3", "expected a scale, but the file ends"),
    ],
)
def test_a_faulty_template_is_refused_with_its_line(folder, item, message):
    with pytest.raises(PdpError, match=f"t.tem, line 2: .*{message}"):
        showing(f"fine label 0 0 0 h 4\nitem {item}")
