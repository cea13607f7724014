import pytest

import pdpsim
from pdpsim import PdpError
from tests.formats.samples import FILES, fingerprint, opened

FLAT = "definitions:\nnunits 3\nninputs 2\nnoutputs 1\nend\nnetwork:\n%r 2 1 0 2\nend"


def test_a_template_brings_its_startup_file_whatever_the_letter_case(folder):
    wanted = fingerprint(opened(folder))
    for name in FILES:
        (folder / name).rename(name.upper())
    assert fingerprint(pdpsim.open("m.tem")) == wanted


def test_a_startup_file_reads_its_own_folder_first_but_finds_what_it_has_just_saved(folder):
    (folder / "class").mkdir()
    wanted = fingerprint(opened(folder / "class"))
    (folder / "m.net").write_text(FLAT)
    assert fingerprint(pdpsim.open("class/m.str")) == wanted
    (folder / "class" / "again.str").write_text("set bias 4 7 save weights m.wts get weights m.wts")
    sim = pdpsim.open("class/m.str")
    pdpsim.command(sim, "do class/again.str")
    assert sim.biases[4] == 7


@pytest.mark.parametrize(
    ("commands", "rule"), [("set mode linear 1", "pa"), ("set param momentum 0", "bp")]
)
def test_the_rule_is_worked_out_from_the_commands(folder, commands, rule):
    (folder / "t.net").write_text(FLAT)
    (folder / "t.str").write_text(f"get network t.net\n{commands}")
    assert pdpsim.open("t.str").program.name == rule


def test_a_file_that_suits_two_rules_has_to_be_asked_about(folder):
    (folder / "t.net").write_text(FLAT)
    (folder / "t.str").write_text("get network t.net")
    with pytest.raises(PdpError, match="could be for pa or bp"):
        pdpsim.open("t.str")
    assert pdpsim.open("t.str", rule="pa").program.name == "pa"


def test_a_network_brings_its_patterns_unless_a_spreadsheet_comes_with_it(folder):
    opened(folder)
    assert pdpsim.open("m.net").patterns.names[0] == "café"
    assert pdpsim.open("m.csv", "m.net").patterns.names[0] == "Zoë"
    with pytest.raises(PdpError, match="not both"):
        pdpsim.open("m.net", "m.csv", "m.pat")


def test_a_fault_in_a_companion_leaves_the_old_model(folder):
    opened(folder)
    (folder / "m.wts").write_text("1 2 3")
    sim = pdpsim.example("encoder")
    before = sim.document
    with pytest.raises(PdpError, match=r"m.wts, line 1"):
        pdpsim.command(sim, "open m.str")
    assert sim.document is before


def test_every_handbook_startup_file_opens_with_its_rule_and_template(handbook):
    startups = sorted(handbook.glob("*/*.STR"))
    assert len(startups) > 5
    for startup in startups:
        sim = pdpsim.open(startup)
        assert sim.program.name == startup.parent.name and sim.document.template, startup
    assert pdpsim.open(handbook / "bp" / "XOR.STR").train(500).epoch == 289
