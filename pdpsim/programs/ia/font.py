"""The font, and what each character of a display does to the feature detectors.

The letters are those of Rumelhart and Siple (1974), "Process of recognizing tachistoscopically
presented words", Psychological Review 81.
"""

from collections.abc import Iterable
from string import ascii_lowercase as ALPHABET

import numpy as np

from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, quoted

__all__ = ["ALPHABET"]

POSITIONS, LETTERS, STROKES = 4, 26, 14
ABSENT, PRESENT = range(2)
"""Each stroke has two detectors. With both off, it cannot be seen whether the stroke is there."""
RANDOM, GIVEN, MASK, BLANK = "?", '"', "#", "_"

# fmt: off
ENDS = (
    (0, 2, 0, 1), (0, 1, 0, 0), (0, 0, 2, 0), (2, 0, 2, 1), (2, 1, 2, 2), (2, 2, 0, 2),
    (1, 1, 0, 1), (1, 1, 1, 0), (1, 1, 2, 1), (1, 1, 1, 2),
    (1, 1, 0, 0), (1, 1, 2, 0), (1, 1, 2, 2), (1, 1, 0, 2),
)
"""Each stroke's two ends, across and down in a box of side 2: the rim, the cross, the diagonals."""

_FONT = {
    "a": "11111010100000", "b": "00111101110000", "c": "11100100000000", "d": "00111101010000",
    "e": "11100110000000", "f": "11100010000000", "g": "11101100100000", "h": "11011010100000",
    "i": "00100101010000", "j": "10011100000000", "k": "11000010000110", "l": "11000100000000",
    "m": "11011000001100", "n": "11011000001010", "o": "11111100000000", "p": "11110010100000",
    "q": "11111100000010", "r": "11110010100010", "s": "01101110100000", "t": "00100001010000",
    "u": "11011100000000", "v": "11000000000101", "w": "11011000000011", "x": "00000000001111",
    "y": "00000000011100", "z": "00100100000101",
}
# fmt: on


def _detectors(present: Iterable[int], absent: Iterable[int], strength: float = 1.0) -> Floats:
    values = np.zeros((2, STROKES))
    values[PRESENT, list(present)] = values[ABSENT, list(absent)] = strength
    return values


def _letter(digits: str) -> Floats:
    present = np.array([digit == "1" for digit in digits])
    return np.array([~present, present], float)


DETECTORS = {letter: _letter(digits) for letter, digits in _FONT.items()} | {
    BLANK: _detectors([], []),
    ".": _detectors([], range(STROKES), 0.2),
    MASK: _detectors([*range(6), *range(10, 14)], range(6, 10)),
    "*": _detectors([0, 1, 6, 12], [4, 5, 9, 10, 13]),  # What K and R have in common.
    RANDOM: _detectors([], []),
    GIVEN: _detectors([], []),
}
"""By character: the absent detectors, then the present ones."""

AGREES = np.array([DETECTORS[letter].ravel() > 0 for letter in ALPHABET])
"""For each letter, which of a position's detectors speak for it."""


def checked_display(text: str) -> str:
    if len(text.lower()) != POSITIONS or not set(text.lower()) <= set(DETECTORS):
        raise PdpError(
            "expected four characters, each a letter from A to Z, _ (nothing), # (a mask), "
            f"* (K or R), ? (random strokes) or . (a faint blank), found {quoted(text)}"
        )
    return text.lower()


def given_detectors(absent: str, present: str) -> Floats:
    """From two words with a digit for each stroke."""
    for word in absent, present:
        if len(word) != STROKES or not set(word) <= {"0", "1"}:
            raise PdpError(f"expected {STROKES} digits, each 0 or 1, found {quoted(word)}")
    return np.array([list(map(float, word)) for word in (absent, present)])
