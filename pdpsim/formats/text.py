"""Ordinary text as patterns, in which each letter or word has the next one as its target."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from pdpsim.model.encoding import EncodedColumn, Encoding
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_CLASSES, check_limit
from pdpsim.model.patterns import PatternSet, check_pattern_count
from pdpsim.model.values import full_name

END = "(end)"
"""The target of a sequence's last pattern."""
_LETTER = r"[^\W_]"
ITEMS = {"letter": _LETTER, "word": rf"{_LETTER}+(?:['-]{_LETTER}+)*"}
"""What a pattern can stand for, and how to find each in a text."""
SEQUENCES = {"none": r"\Z", "lines": r"[\r\n]", "sentences": r"[.!?…]+(?!\w)|[。！？]"}
"""What a sequence can be, and what ends one."""


@dataclass(frozen=True)
class Text:
    item: str
    """A name in `ITEMS`."""
    sequences: list[list[str]]
    is_stream: bool
    classes: tuple[str, ...]
    """In the order in which they first come."""

    @property
    def count(self) -> int:
        """Of the patterns. The last item of a stream has nothing to predict."""
        return sum(map(len, self.sequences)) - self.is_stream

    @property
    def encoding(self) -> Encoding:
        targets = self.classes if self.is_stream else (*self.classes, END)
        following = EncodedColumn(f"next {self.item}", targets, place=1)
        return Encoding((EncodedColumn(self.item, self.classes),), (following,), table_width=2)

    def patterns(self) -> PatternSet:
        items = [*chain(*self.sequences)][: self.count]
        ending = [] if self.is_stream else [END]
        following = chain(*(sequence[1:] + ending for sequence in self.sequences))
        units = {name: unit for unit, name in enumerate((*self.classes, END))}
        inputs, targets = (
            np.eye(width)[[units[item] for item in side]]
            for width, side in zip(self.encoding.widths, (items, following), strict=True)
        )
        names = [f"{item}_{row}" for row, item in enumerate(items)]
        starts = np.zeros(len(items), bool)
        starts[np.cumsum([0, *map(len, self.sequences[:-1])])] = not self.is_stream
        patterns = PatternSet.of(inputs, targets, names)
        return replace(patterns, starts=starts, labels={self.item: np.array(items)})

    def __str__(self) -> str:
        parts = "one stream" if self.is_stream else counted(len(self.sequences), "sequence")
        different = counted(len(self.classes), f"different {self.item}")
        return f"{counted(self.count, 'pattern')} in {parts}, with {different}"


def parse_text(text: str, by: str = "letter", sequences: str = "none") -> Text:
    """Capitals count as small letters. Spaces and punctuation are left out."""
    item = full_name(by.removesuffix("s"), ITEMS, "what to predict")
    sequences = full_name(sequences, SEQUENCES, "what makes a sequence")
    text = unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")
    pieces = (re.findall(ITEMS[item], piece) for piece in re.split(SEQUENCES[sequences], text))
    found = [piece for piece in pieces if piece]
    classes = tuple(dict.fromkeys(chain(*found)))
    if len(classes) < 2:
        raise PdpError(f"the text needs at least two different {item}s")
    check_limit(len(classes), MAX_CLASSES, f"different {item}s")
    parsed = Text(item, found, sequences == "none", classes)
    check_pattern_count(parsed.count, sum(parsed.encoding.widths))
    return parsed
