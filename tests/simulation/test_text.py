"""Patterns from text."""

import pytest

import pdpsim
from pdpsim import PdpError, command


def pairs(sim):
    (given,), (wanted,) = sim.network.encoding.inputs, sim.network.encoding.targets
    units = zip(sim.patterns.inputs.argmax(1), sim.patterns.targets.argmax(1), strict=True)
    return [f"{given.classes[a]}>{wanted.classes[b]}" for a, b in units]


def test_a_stream_of_letters_has_a_context_and_keeps_its_order(folder):
    sim = pdpsim.Simulation()
    command(sim, 'text "Ba, dii!"')
    assert pairs(sim) == ["b>a", "a>d", "d>i", "i>i"]
    assert sim.patterns.labels["letter"].tolist() == [*"badi"]
    assert sim.run.has_memory
    assert not sim["shuffle"]
    assert sim.journal == ["text ..."]
    command(sim, "probe b")
    sim.save_project(folder / "t.pdp")
    assert pairs(pdpsim.open(folder / "t.pdp")) == pairs(sim)


@pytest.mark.parametrize("sequences", ["lines", "sentences"])
def test_each_sequence_ends_by_predicting_its_end(sequences, folder):
    (folder / "pets.txt").write_text("Cats don't bark.\n\nDogs bark.\n")
    sim = pdpsim.Simulation("pa")
    command(sim, f'get corpus "{folder}/pets.txt" by=word sequences={sequences} hidden=3')
    assert pairs(sim) == ["cats>don't", "don't>bark", "bark>(end)", "dogs>bark", "bark>(end)"]
    assert sim.patterns.starts.tolist() == [True, False, False, True, False]


def test_only_a_context_can_count_the_vowels():
    right = []
    for context in 0, 1:
        sim = pdpsim.Simulation()
        command(sim, f'text "{"ba dii guuu " * 30}" context={context}\ntrain')
        right.append(sim.score()["u"].share)
    assert right[0] < 0.7 < 0.95 < right[1]


@pytest.mark.parametrize("words", ['""', "aaa", "ab by=page", "ab hidden=0", "two words"])
def test_bad_text_changes_nothing(words):
    sim = pdpsim.example("xor")
    before = sim.document
    with pytest.raises(PdpError):
        command(sim, f"text {words}")
    assert sim.document is before
