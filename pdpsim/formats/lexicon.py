"""Word lists (.lis): a four-letter word on each line, and after it its frequency term."""

import re
from collections.abc import Iterable
from pathlib import Path

from pdpsim.formats.files import read_text
from pdpsim.formats.sheet import read_sheet
from pdpsim.model.errors import PdpError, blame, quoted
from pdpsim.model.values import to_number

_TITLES = re.compile(r"words|words?\W+(log\W*)?(freq|term)\D*")
_DECIMAL_COMMA = re.compile(r"^(\W?\d*),(?=\d+$)")


def is_word(text: str) -> bool:
    return bool(re.fullmatch("[a-z]{4}", text))


def _lines(path: Path) -> Iterable[tuple[int, str]]:
    if path.suffix.lower() != ".xlsx":
        return enumerate(read_text(path).split("\n"), 1)
    sheet = read_sheet(path, header=False)
    rows = zip(*(column.cells() for column in sheet.columns), strict=True)
    return zip(sheet.lines, map(" ".join, rows), strict=True)


def read_lexicon(path: Path) -> dict[str, float]:
    """A term that is left out is 0. A line that starts with # is a comment."""
    lexicon: dict[str, float] = {}
    for number, line in _lines(path):
        # A spreadsheet may have saved it, with marks between the cells and around them.
        text = re.sub(r"^[\s,;|]+|[\s,;|]+$", "", line.lower().replace('"', ""))
        if not text or text.startswith("#") or (not lexicon and _TITLES.fullmatch(text)):
            continue
        word, *rest = re.split(r"[\s,;|]+", text, maxsplit=1)
        with blame(path, number):
            if not is_word(word):
                raise PdpError(f"expected a word of four letters from a to z, found {quoted(word)}")
            if word in lexicon:
                raise PdpError(f"{quoted(word)} is in the list twice")
            lexicon[word] = to_number(
                _DECIMAL_COMMA.sub(r"\1.", rest[0]) if rest else 0, "a frequency term"
            )
            if abs(lexicon[word]) > 1:
                raise PdpError(
                    "expected a frequency term from -1 to 1 (0 is usual for the commonest word, "
                    f"and -1 for the rarest), found {quoted(rest[0])}"
                )
    if not lexicon:
        raise PdpError("expected a list of four-letter words, but there are none", path)
    return lexicon
