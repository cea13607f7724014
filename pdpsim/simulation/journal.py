"""The commands that made one model. A project keeps them, so they must give nothing else away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

MAX_ENTRIES = 100_000
_PAGE = 256

_NEW_MODEL = re.compile(
    r"\s*(example|start|build|replay|open.*\.(pdp|str|net)|get\s+(net|proj))", re.I
)
_PASTED = re.compile(r'(\bpaste\s+)("(?:[^"]|"")*"|\S+)')
_FOLDER = re.compile(r'(?<=\s")[^"=]*[/\\]|(?<=\s)[^\s"=]*[/\\]')


@dataclass(frozen=True)
class Journal:
    """Never changed in place, so undo takes entries back. States share their full pages."""

    pages: tuple[tuple[str, ...], ...] = ()
    inherited: tuple[str, ...] = ()
    """From a project of format 1, whose entries hold folders, pasted cells and other models."""

    @classmethod
    def of(cls, entries: list[str]) -> Self:
        return cls(tuple(tuple(entries[k : k + _PAGE]) for k in range(0, len(entries), _PAGE)))

    def plus(self, entry: str) -> Self:
        if self.pages and len(self.pages[-1]) < _PAGE:
            return replace(self, pages=(*self.pages[:-1], (*self.pages[-1], entry)))
        return replace(self, pages=(*self.pages[-(MAX_ENTRIES // _PAGE) :], (entry,)))

    def __iter__(self) -> Iterator[str]:
        return (entry for page in (self.inherited, *self.pages) for entry in page)

    def to_save(self) -> list[str]:
        starts = [k for k, entry in enumerate(self.inherited) if _NEW_MODEL.match(entry)]
        own = self.inherited[max(starts, default=0) :]
        cleaned = [_FOLDER.sub("", _PASTED.sub(r"\1...", entry)) for entry in own]
        return [*cleaned, *replace(self, inherited=())]
