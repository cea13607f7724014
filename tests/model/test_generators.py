import re

import pytest

from pdpsim.model.generators import generate


def clumps(bits):
    return len(re.findall("1+", bits))


@pytest.mark.parametrize(
    ("kind", "count", "truth"),
    [
        ("and", 64, lambda bits: ["0" not in bits]),
        ("or", 64, lambda bits: ["1" in bits]),
        ("nand", 64, lambda bits: ["0" in bits]),
        ("nor", 64, lambda bits: ["1" not in bits]),
        ("xor", 64, lambda bits: [bits.count("1") % 2]),
        ("majority", 64, lambda bits: [bits.count("1") > 3]),
        ("parity", 64, lambda bits: [bits.count("1") % 2 == 0]),
        ("symmetry", 64, lambda bits: [bits == bits[::-1]]),
        ("parity+symmetry", 64, lambda bits: [bits.count("1") % 2 == 0, bits == bits[::-1]]),
        ("contiguity", 42, lambda bits: [{2: 1, 3: 0}[clumps(bits)]]),
        ("encoder", 6, lambda bits: list(map(int, bits))),
    ],
)
def test_six_input_sets(kind, count, truth):
    patterns = generate(kind, 6).patterns
    rows = ["".join(str(int(bit)) for bit in row) for row in patterns.inputs]
    assert len(rows) == len(set(rows)) == count
    assert patterns.targets.tolist() == [truth(bits) for bits in rows]


def test_pattern_m_has_input_j_on_when_bit_j_of_m_is_set():
    assert generate("parity", 4).patterns.inputs[11].tolist() == [1, 1, 0, 1]


@pytest.mark.parametrize(("kind", "base"), [("addition", 2), ("decimal", 10)])
def test_sums(kind, base):
    def number(digits):
        return int("".join(str(int(digit)) for digit in digits), base)

    made = generate(kind, 2)
    patterns = made.patterns
    assert len(set(patterns.names)) == base**4 and made.output_names[-1] == "ones"
    for name, given, wanted in zip(patterns.names, patterns.inputs, patterns.targets, strict=True):
        a, b = number(given[:2]), number(given[2:])
        assert (name, number(wanted)) == (f"{a}+{b}", a + b)
