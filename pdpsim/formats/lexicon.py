"""Word lists (.lis): a four-letter word on each line, and after it its frequency term."""

import re
from pathlib import Path

from pdpsim.formats.files import read_text
from pdpsim.model.errors import PdpError, blame, quoted
from pdpsim.model.values import to_number


def is_word(text: str) -> bool:
    return bool(re.fullmatch("[a-z]{4}", text))


def read_lexicon(path: Path) -> dict[str, float]:
    """A term that is left out is 0. A line that starts with # is a comment."""
    lexicon: dict[str, float] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        word, *rest = line.lower().split()
        with blame(path, number):
            if not is_word(word):
                raise PdpError(f"expected a word of four letters from a to z, found {quoted(word)}")
            if word in lexicon:
                raise PdpError(f"{quoted(word)} is in the list twice")
            lexicon[word] = to_number(" ".join(rest) or 0, "a frequency term")
            if abs(lexicon[word]) > 1:
                raise PdpError(
                    "expected a frequency term from -1 to 1 (0 is usual for the commonest word, "
                    f"and -1 for the rarest), found {quoted(rest[0])}"
                )
    if not lexicon:
        raise PdpError("expected a list of four-letter words, but there are none", path)
    return lexicon
