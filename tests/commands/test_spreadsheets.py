import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.commands.spreadsheets import import_command
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import parse_sheet

TEXT = "who\tlength\twidth\tsize\tkind\r\n"
TEXT += 'A\\n "x"\t1\t10\t2\tcat\r\nB\t3\t30\t1\tdog\r\nC\t2\t50\t1\tcat'


@pytest.fixture
def pets(folder):
    (folder / "my pets.tsv").write_bytes(TEXT.encode())
    return folder / "my pets.tsv"


def test_a_spreadsheet_opened_alone_gets_a_network_and_learns(pets):
    sim = pdpsim.Simulation()
    said = pdpsim.command(sim, 'import "my pets.tsv" scale=range')
    assert "Inputs: length, width and size. Targets: kind." in said and "3×6×2" in said
    sim.train()
    assert sim.evaluate().outputs.round().tolist() == [[1, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("pasted", [False, True])
def test_the_command_carries_every_choice(pets, pasted):
    choices = Choices((1, 2, 4), (3,), name=0, classes=frozenset([3, 4]), scale="range")
    command = import_command(TEXT if pasted else pets, parse_sheet(TEXT), choices, 5, True)
    assert command.endswith(
        "header=1 name=1 inputs=2-3,5 targets=4 classes=4-5 scale=range hidden=5"
    )
    sim = pdpsim.example("xor")
    pdpsim.command(sim, command)
    assert sim.patterns.names == ('A\\n "x"', "B", "C")
    assert sim.patterns.inputs.tolist() == [[0, 0, 1, 0], [1, 0.5, 0, 1], [0.5, 1, 1, 0]]
    assert sim.network.labels[-3:] == ("h5", "size=1", "size=2")
    sim.undo()
    assert sim.network.labels[-1] == "xor"


def test_columns_go_by_title_too_and_a_network_that_fits_stays(pets):
    sim = pdpsim.example("xor")
    sim.train(3)
    said = pdpsim.command(sim, 'import "my pets.tsv" inputs=wid,len targets=size')
    assert sim.patterns.inputs[0].tolist() == [10, 1] and sim.epoch == 3
    assert "Left out: who and kind." in said


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ("inputs=2-9", r"a column \(2 to 5\)"),
        ("inputs=2 targets=2", "can be used for only one thing"),
        ("name=1-2", "only one column"),
        ("colour=red", "found 'colour'"),
        ("scale", "such as inputs=1-4"),
        ("test=2", "between 0 and 1"),
    ],
)
def test_a_wrong_choice_is_refused(pets, choices, message):
    with pytest.raises(PdpError, match=message):
        pdpsim.command(pdpsim.example("xor"), f'import "my pets.tsv" {choices}')
