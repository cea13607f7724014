"""A number keeps its meaning on its way into and out of a file, or the user is told."""

import pytest

import pdpsim
from pdpsim import PdpError


def with_file(folder, name, text, rule="bp"):
    (folder / name).write_text(text)
    sim = pdpsim.Simulation(rule)
    sim.new_network([2, 1])
    sim.load_patterns(name)
    sim.remarks.clear()
    return sim


def as_presented(sim, row=0):
    """The inputs, and whether the target counts."""
    sim.test(row)
    return sim["activation"][:2].tolist(), sim["pss"] > 0


def test_minus_one_is_a_code_in_a_pat_file_and_a_value_in_a_spreadsheet(folder):
    assert as_presented(with_file(folder, "t.pat", "a 0.5 -1 -1")) == ([0.5, 0], False)
    assert as_presented(with_file(folder, "t.csv", "a,0.5,-1,-1")) == ([0.5, -1], True)
    assert as_presented(with_file(folder, "t.csv", "a,1,-1,-1")) == ([1, -1], True)


@pytest.mark.parametrize(
    "edit", ["fill 0 1 3 0.5 -1 -1", "remove patterns a\nadd pattern b .5 -1 -1"]
)
def test_a_typed_minus_one_is_a_value(folder, edit):
    sim = with_file(folder, "t.pat", "a 0 1 1")
    pdpsim.command(sim, edit)
    assert as_presented(sim) == ([0.5, -1], True)


def test_editing_a_set_of_plus_and_minus_ones_does_not_make_copy_backs(folder):
    sim = with_file(folder, "t.pat", "a + - -")
    assert "now written as 0" in pdpsim.command(sim, "add pattern b 0 1 1")
    assert as_presented(sim) == ([1, 0], True)


@pytest.mark.parametrize(
    ("source", "text", "target"),
    [
        ("t.csv", "a,0.5,-1,1", "s.pat"),
        ("t.csv", "a,0.5,-99,1", "s.pat"),
        ("t.csv", "a,0,1,-0.5", "s.pat"),
        ("t.pat", "a 0.5 -1 1", "s.csv"),
        ("t.pat", "a 0 1 -1", "s.xlsx"),
    ],
)
def test_a_save_that_would_gain_or_lose_codes_is_refused(folder, source, text, target):
    with pytest.raises(PdpError, match=r"not saved.*copy-backs and don't-cares"):
        with_file(folder, source, text).save_patterns(target)
    assert not (folder / target).exists()


@pytest.mark.parametrize(
    ("rule", "source", "text", "target", "said"),
    [
        ("pa", "t.csv", "a,0.5,-1,1", "s.pat", "backprop reads negative numbers as copy-backs"),
        ("bp", "t.csv", "a,1,-1,1", "s.pat", "backprop reads each -1 as 0"),
        ("bp", "t.pat", "a 1 -1 1", "s.csv", "backprop reads each -1 as 0"),
        ("bp", "t.csv", "name,x,y,z,held out\na,0,1,1,1", "s.pat", "cannot mark the 1 held-out"),
        ("bp", "t.csv", "a,-0.5,1,1", "s.pat", ""),
        ("bp", "t.pat", "a -0.5 1 1", "s.csv", ""),
        ("bp", "t.pat", "a 0.5 -1 1", "s.pat", ""),
        ("pa", "t.pat", "a 0.5 -1 1", "s.csv", ""),
    ],
)
def test_other_saves_say_what_could_change(folder, rule, source, text, target, said):
    sim = with_file(folder, source, text, rule)
    told = pdpsim.command(sim, f"save patterns {target}")
    assert said in told and bool(told) == bool(said)
    inputs = sim.patterns.inputs.tolist()
    sim.load_patterns(target)
    assert sim.patterns.inputs.tolist() == inputs


def test_columns_that_bear_the_names_of_the_units_may_come_in_any_order(folder):
    sim = with_file(folder, "t.csv", "x,y,z\n1,2,3")
    assert sim.network.labels == ("x", "y", "z")
    (folder / "u.csv").write_text("z,y,x\n6,5,4")
    sim.load_patterns("u.csv")
    assert (sim.patterns.inputs.tolist(), sim.network.labels) == ([[4, 5]], ("x", "y", "z"))


def test_untitled_columns_are_divided_as_the_network_is(folder):
    (folder / "t.csv").write_text("1,2,3,4\n5,6,7,8")
    sim = pdpsim.Simulation()
    sim.new_network([1, 3])
    sim.load_patterns("t.csv")
    assert sim.patterns.targets.tolist() == [[2, 3, 4], [6, 7, 8]]


@pytest.mark.parametrize(
    ("text", "has"),
    [("1,2,3,4,5,6", "5 inputs and 1 target"), ("a,out1,out2\n1,2,3", "1 input and 2 targets")],
)
def test_a_sheet_for_another_network_is_refused_even_if_the_totals_agree(folder, text, has):
    with pytest.raises(PdpError, match=f"t.csv, line 1: the patterns have {has}, but .* 2 inputs"):
        with_file(folder, "t.csv", text)


def test_a_value_that_the_rule_cannot_use_is_named_with_its_line(folder):
    (folder / "t.csv").write_text("a,b,c\n0,0,0\n\n1,0.5,1")
    sim = pdpsim.example("xor")
    sim.use_rule("chir")
    with pytest.raises(PdpError, match=r"t.csv, line 4: CHIR.* holds 0.5"):
        sim.load_patterns("t.csv")
