"""The errors that users see. Any other exception is a fault in pdpsim."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pdpsim.model.arrays import Ints


class PdpError(Exception):
    """Something that the user can put right, with the file and line where they are known."""

    def __init__(self, message: str, file: Path | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.message
        line = f", line {self.line}" if self.line else ""
        return f"{self.file.name}{line}: {self.message}"


class UnsuitableError(PdpError):
    """The learning rule cannot work on this wiring or these patterns."""

    def __init__(self, message: str, pattern: int | None = None) -> None:
        super().__init__(message)
        self.pattern = pattern

    def line_among(self, lines: Sequence[int] | Ints) -> int | None:
        """The line of the pattern at fault, if one is, given the line of each pattern."""
        return None if self.pattern is None else int(lines[self.pattern])


class DivergedError(PdpError):
    """Training was stopped because the numbers grew without limit."""


@contextmanager
def blame(file: Path | None, line: int | None = None) -> Iterator[None]:
    """Attribute errors that do not yet name a file to this one."""
    try:
        yield
    except PdpError as error:
        if error.file is None:
            error.file, error.line = file, line
        raise


def quoted(word: str) -> str:
    """A user's word as a message shows it: in quotes, and cut if it is long."""
    return f"'{word}'" if len(word) <= 40 else f"'{word[:37]}...'"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
