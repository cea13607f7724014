import numpy as np
import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.analysis.hidden.representations import comparing_table
from pdpsim.analysis.insight import describe, diagnose
from pdpsim.model.steps import finish

OR_AND = [[-1, -1], [1, -1], [1, -1], [1, 1]]


@pytest.fixture
def chir():
    simulation = pdpsim.example("xor")
    simulation.use_rule("chir")
    return simulation


def test_the_perceptron_rule_learns_a_supplied_table(chir):
    pdpsim.command(chir, "supply inrep 0 0  1 0  + -  1 1")
    assert chir.train().solved
    assert chir.representations.tolist() == chir.evaluate().activations[:, 2:4].tolist() == OR_AND
    assert [d.text for d in describe(chir).descriptions] == ["a OR b", "a AND b"]
    chir.undo()
    chir.undo()
    assert not chir["keeptable"] and chir.representations.tolist() != OR_AND


def test_a_table_that_cannot_be_learned_is_diagnosed(chir):
    chir.supply_representations([[0, 0], [1, 0], [1, 0], [0, 0]])
    assert "No weights make h1 right" in diagnose(chir).findings[0].detail
    assert not chir.train(200).solved


def test_flips_are_marked_and_the_network_disagrees_with_them():
    simulation = pdpsim.example("parity")
    simulation.step("stage")
    stored = simulation.representations
    assert not finish(comparing_table(simulation.run)).disagrees.any()
    simulation.step("stage")
    before = finish(comparing_table(simulation.run))
    assert np.array_equal(before.row_works, before.network_works)
    simulation.step("stage")
    state = finish(comparing_table(simulation.run))
    changed = stored != simulation.representations
    assert changed.any() and "LEARN12" in state.stage
    assert np.array_equal(state.flipped, changed) and np.array_equal(state.disagrees, changed)
    assert state.row_works.sum() > before.row_works.sum()
    assert pdpsim.command(simulation, "inrep").count("*!") == changed.sum()


def test_an_edit_warns_when_it_is_about_to_be_lost(chir):
    assert "write over" in pdpsim.command(chir, "edit inrep 2 h2 0")
    assert chir.representations.tolist() == [[1, 1], [1, 1], [1, -1], [1, 1]]
    chir.undo()
    assert chir.representations.min() == 1


def test_a_saved_table_loads_again(chir, folder):
    from pdpsim.analysis.tables import TABLES
    from pdpsim.formats.table import write_table
    from pdpsim.simulation.snapshot import Snapshot

    chir.supply_representations(OR_AND)
    write_table("table.csv", *TABLES["inrep"](Snapshot.of(chir)))
    chir.undo()
    pdpsim.command(chir, "get inrep table.csv")
    assert chir.representations.tolist() == OR_AND


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1\n1 2\n", "t.txt, line 2: a state is 1 for on"),
        ("1 1\n\n1\n", "line 3: expected 2 states"),
        ("1 1\n1 1\n", "t.txt: the table needs 4 rows of 2 states"),
        ("other 1 1\n", "line 1: expected the row of"),
        ("", "the table needs 4 rows"),
    ],
)
def test_a_bad_file_changes_nothing(chir, folder, text, message):
    (folder / "t.txt").write_text(text)
    document = chir.document
    with pytest.raises(PdpError, match=message):
        chir.load_representations("t.txt")
    assert chir.document is document


def test_other_rules_have_no_table():
    with pytest.raises(PdpError, match="only CHIR"):
        pdpsim.command(pdpsim.example("xor"), "inrep")


def test_a_table_is_found_in_any_letter_case_as_other_files_are(chir, folder):
    (folder / "TABLE.TXT").write_text("\n".join(f"{a} {b}" for a, b in OR_AND))
    chir.load_representations("table.txt")
    assert chir.representations.tolist() == OR_AND
