"""Text as a stream of words that remembers which line it is on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from pdpsim.formats.files import find
from pdpsim.model.errors import PdpError
from pdpsim.model.values import to_integer, to_number

_NUMBERS = msgspec.json.Decoder(list[float])


def quick_numbers(text: str, count: int) -> list[float] | None:
    """The numbers between commas, if there are `count` and they are written in the usual way.

    Reading them as JSON is several times as fast as float().
    """
    for spelled in _spellings(f"[{text}]"):
        with suppress(msgspec.MsgspecError, UnicodeError):
            numbers = _NUMBERS.decode(spelled)
            return numbers if len(numbers) == count else None
    return None


def _spellings(text: str) -> Iterator[str]:
    yield text
    yield text.replace("[.", "[0.").replace(",.", ",0.").replace("-.", "-0.")  # JSON has no .5


class Words:
    def __init__(
        self,
        lines: Iterable[str],
        file: Path | None = None,
        split: Callable[[str], list[str]] = str.split,
        first_line: int = 1,
    ) -> None:
        self.file = file
        self.line = 0
        """The line of the word that was looked at last."""
        self._lines = enumerate(lines, first_line)
        self._split = split
        self._ahead: deque[str] = deque()
        self._empty_lines = 0  # Between the last word that was taken and the next.
        self.taken: list[str] | None = None
        """If it is a list, each word that is taken is added to it."""

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Attribute errors to the line that has been reached."""
        try:
            yield
        except PdpError as error:
            if error.file is None:
                error.file, error.line = self.file, self.line
            raise

    def peek(self) -> str | None:
        while not self._ahead:
            if not self._read_line():
                return None
        return self._ahead[0]

    def _read_line(self) -> bool:
        """False if there is none left."""
        number, text = next(self._lines, (0, None))
        if text is None:
            return False
        if words := self._split(text):
            self.line, self._ahead = number, deque(words)
        else:
            self._empty_lines += 1
        return True

    def take(self, what: str) -> str:
        if self.peek() is None:
            ends = "the file ends" if self.file else "nothing follows"
            raise PdpError(f"expected {what}, but {ends}")
        if self.taken is not None:
            self.taken.append(self._ahead[0])
        self._empty_lines = 0
        return self._ahead.popleft()

    def accept(self, keyword: str) -> bool:
        """Take the next word if it is this one, in any letter case."""
        word = self.peek()
        found = word is not None and word.lower() == keyword
        if found:
            self.take(keyword)
        return found

    def until_end(self, what: str) -> Iterator[str]:
        """The words up to `end`."""
        while not self.accept("end"):
            yield self.take(f"{what} or 'end'")

    def listed(self, what: str) -> Iterator[str]:
        """The words up to `end` or, as in 1988, an empty line. The end of a file is one too."""
        while True:
            is_over = not (self._ahead or self._empty_lines or self._read_line())
            if self._empty_lines or (is_over and self.file):
                self._empty_lines = max(0, self._empty_lines - 1)
                if self.taken is not None:  # So that the journal's entry stands on one line.
                    self.taken.append("end")
                return
            if self.accept("end"):
                return
            yield self.take(f"{what} or 'end'")

    def number(self, what: str) -> float:
        return to_number(self.take(what), what)

    def integer(self, what: str, low: int = 0, high: int = 2**53) -> int:
        return to_integer(self.take(what), what, low, high)

    def file_in(self, folder: Path, what: str) -> Path:
        """The existing file that the next word names."""
        name = self.take(what)
        try:
            return find(folder, name)
        except PdpError as error:  # The fault is on this line, not in the missing file.
            raise PdpError(str(error)) from error

    @property
    def more_on_line(self) -> bool:
        return bool(self._ahead)

    def skip_line(self) -> None:
        self._ahead.clear()
