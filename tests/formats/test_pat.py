import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pdpsim import PdpError
from pdpsim.formats import pat, wts
from pdpsim.model import patterns, wiring
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import layered

NUMBERS = st.floats(-1e100, 1e100)


def read(folder, text, n_inputs=2, n_outputs=1):
    (folder / "t.pat").write_text(text, encoding="utf-8")
    return pat.read_patterns(folder / "t.pat", layered([n_inputs, n_outputs]), n_outputs)


def test_line_breaks_mean_nothing_and_signs_are_values(folder):
    found, lines = read(folder, "a + -\n .  b\n.5 +2\n\n1e-1 c 007 1. -0\n12 0 0 1")
    assert found.names == ("a", "b", "c", "12") and lines == [1, 2, 5, 6]
    assert found.inputs.tolist() == [[1, -1], [0.5, 2], [7, 1], [0, 0]]
    assert found.targets.ravel().tolist() == [0, 0.1, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 0 0 0\nb 0 1", "line 2: 'b' has only 2 values; this network needs a name, 2 inputs"),
        ("a 0 0 0 1 1 1 1\nb 0 0 0 1 1 1 1", "line 1: expected a pattern's name after 'a'"),
        ("a 0\nb 1\nc 0\nd 1", "line 2: after 1 value of 'a', expected a value, found 'b'"),
        ("1 0\n2 1\n3 0\n4 1", "line 1: expected a pattern's name, found the value 1"),
        ("0_0 0\n0_1 1", "line 2: .* found '0_1'"),
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0", "line 1: expected a pattern's name"),
        ("a 0 0 0\nb 0 NaN 1", "line 2: .*must be finite"),
        ("a 0 0 0\nb + inf 1", "line 2: .*must be finite"),
        ("a 0 0 1e200", "line 1: .*must be finite"),
        ("a 0 null 1", "line 1: .*found 'null'"),
        ("a 0 0,5 1", "line 1: .*decimals with a point"),
        ("SNNS pattern definition file V3.2\n", "line 1: this is an SNNS pattern file"),
        ("\n", "line 1: expected patterns, but the file is empty"),
    ],
)
def test_a_fault_is_named_with_its_line(folder, text, message):
    with pytest.raises(PdpError, match=f"t.pat, {message}"):
        read(folder, text)


def test_too_many_patterns_are_refused(folder, monkeypatch):
    assert patterns.MAX_PATTERNS >= 1_000_000
    monkeypatch.setattr(patterns, "MAX_PATTERNS", 2)
    with pytest.raises(PdpError, match="line 3: 3 patterns are more than"):
        read(folder, "a 0 0 0\n" * 9)


@given(arrays(float, (3, 3), elements=NUMBERS), st.lists(st.text(), min_size=3, max_size=3))
def test_patterns_read_back_exactly(tmp_path_factory, values, names):
    saved = PatternSet.of(values[:, :2], values[:, 2], names)
    found, _ = read(tmp_path_factory.getbasetemp(), pat.patterns_text(saved))
    assert np.array_equal(np.hstack([found.inputs, found.targets]), values)
    for name, again in zip(names, found.names, strict=True):
        assert again == name or not name.isalnum()


@given(arrays(float, 11, elements=NUMBERS))
def test_weights_read_back_exactly(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "t.wts"
    path.write_text(wts.weights_text(values))
    assert wts.read_weights(path, wiring.layered([2, 2, 1])).tobytes() == values.tobytes()


@pytest.mark.parametrize("word", ["nan", "-inf", "1e101", "0,5", "x"])
def test_a_faulty_weight_is_named_with_its_line(folder, word):
    (folder / "t.wts").write_text(f"1\n2\n{word}\n" + "0\n" * 8)
    with pytest.raises(PdpError, match=f"t.wts, line 3: expected a weight, found '{word}'"):
        wts.read_weights(folder / "t.wts", wiring.layered([2, 2, 1]))
