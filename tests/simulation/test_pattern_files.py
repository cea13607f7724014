"""A number keeps its meaning on its way into and out of a file, or the user is told."""

import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.model.negatives import PLAIN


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


XOR = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]


@pytest.mark.parametrize(("off_in", "off_out"), [(0, -1), (-1, 0), (-1, -1)])
def test_plus_and_minus_ones_are_on_and_off_on_either_side(folder, off_in, off_out):
    rows = (f"p{k} {a or off_in} {b or off_in} {c or off_out}" for k, (a, b, c) in enumerate(XOR))
    (folder / "t.pat").write_text("\n".join(rows))
    signed, plain = pdpsim.example("xor"), pdpsim.example("xor")
    said = pdpsim.command(signed, "get patterns t.pat")
    assert "-1 is read as 0" in said and "type: negatives" in said
    assert signed.train() == plain.train()


@pytest.mark.parametrize(
    ("text", "inputs", "targets"),
    [
        ("a -2 0.5 1  b 1 0.5 0", "values", "values"),  # points
        ("a -2 0.5 1  b 0 -1.5 0  c 2 2 1", "values", "values"),
        ("a -1 0 1  b 0 1 0", "values", "values"),  # unit 1 is an input
        ("a 0.5 -9 1  b 0.25 -9 0", "values", "values"),  # there is no unit 9
        ("a 1 0 1  b 0 -2 0", "codes", "values"),
        ("a -0.25 -2 1  b 0.75 -2 0", "codes", "values"),  # a measurement, and its context
        ("a 1 0 -1  b 0 1 0  c 1 1 1", "values", "codes"),
        ("a 1 0 -0.5  b 0 1 0.5", "values", "values"),
        ("a 1 0 -3  b 0 1 7", "values", "values"),
    ],
)
def test_a_negative_number_is_a_code_only_where_that_makes_sense(folder, text, inputs, targets):
    assert with_file(folder, "t.pat", text).patterns.negatives == (inputs, targets)
    assert with_file(folder, "t.csv", text.replace("  ", "\n")).patterns.negatives == PLAIN


def test_the_other_reading_can_be_chosen_and_is_saved(folder):
    sim = with_file(folder, "t.pat", "a 1 -1 -1  b -1 1 1")
    assert as_presented(sim) == ([1, 0], True)
    pdpsim.command(sim, "negatives inputs values\nnegatives targets codes\nsave project t")
    assert as_presented(pdpsim.open("t.pdp")) == ([1, -1], False)


@pytest.mark.parametrize(
    "edit",
    ["random targets", "add pattern b 0.5 -2 0", "set env ipattern c 0 -2", "fill 1 1 3 0 1 0"],
)
def test_no_edit_changes_what_a_number_means(folder, edit):
    sim = with_file(folder, "t.pat", "a + - -  c - + +")
    pdpsim.command(sim, edit)
    assert as_presented(sim) == ([1, 0], True)
    assert not sim.run.has_memory


def test_removing_the_zeros_does_not_turn_a_dont_care_into_a_target(folder):
    sim = with_file(folder, "t.pat", "a 0 1 -1  b 1 1 0  c 1 0 1")
    sim.remove_patterns(["b"])
    assert as_presented(sim) == ([0, 1], False)


@pytest.mark.parametrize("edit", ["fill 0 1 3 1 -2 -1", "remove patterns a\nadd pattern b 1 -2 -1"])
def test_a_typed_negative_number_is_a_value(folder, edit):
    sim = with_file(folder, "t.pat", "a 0 1 1")
    pdpsim.command(sim, edit)
    assert as_presented(sim) == ([1, -2], True)


def test_the_1988_commands_give_a_set_its_first_codes(folder):
    sim = with_file(folder, "t.pat", "a 0 1 1  b 1 0 0")
    said = pdpsim.command(sim, "set env ipattern a 1 -2\nset env tpattern a 0 -1")
    assert "copy-backs" in said and "don't-cares" in said
    assert as_presented(sim) == ([0, 0], False)


@pytest.mark.parametrize(
    ("source", "text", "target"),
    [
        ("t.csv", "a,1,-2,1", "s.pat"),
        ("t.csv", "a,0,1,-1\nb,1,1,0", "s.pat"),
        ("t.pat", "a 1 -2 1", "s.csv"),
        ("t.pat", "a 0 1 -1  b 1 1 0", "s.xlsx"),
    ],
)
def test_a_save_that_would_gain_or_lose_codes_is_refused(folder, source, text, target):
    with pytest.raises(PdpError, match=r"not saved.*(copy-backs|don't-cares)"):
        with_file(folder, source, text).save_patterns(target)
    assert not (folder / target).exists()


@pytest.mark.parametrize(
    ("rule", "source", "text", "target", "said"),
    [
        ("pa", "t.csv", "a,1,-2,1", "s.pat", "backprop reads them as copy-backs"),
        ("bp", "t.csv", "a,1,-1,1", "s.pat", "backprop reads them as off"),
        ("bp", "t.pat", "a 1 -1 1", "s.csv", "backprop reads them as plain values"),
        ("bp", "t.csv", "name,x,y,z,held out\na,0,1,1,1", "s.pat", "cannot mark the 1 held-out"),
        ("bp", "t.csv", "a,-0.5,1,1", "s.pat", ""),
        ("bp", "t.pat", "a -0.5 1 1", "s.csv", ""),
        ("bp", "t.pat", "a 1 -2 1", "s.pat", ""),
        ("pa", "t.pat", "a 1 -2 1", "s.csv", ""),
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
