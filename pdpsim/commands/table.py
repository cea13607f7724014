"""The table of commands, and how words find their way through it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pdpsim.formats.words import Words
from pdpsim.model.values import full_name, listing
from pdpsim.programs.base.program import Program

Handler = Callable[..., Any]
"""Takes the shell and the arguments. One that may take long returns `Steps`."""
H = TypeVar("H", bound=Handler)

_ALIASES = {"exam": "set"}
# The second kind of quotes is a word processor's.
_WORD = re.compile(r'"((?:[^"]++|"")*+)"(?!\S)|“([^“”]*+)”(?!\S)|(\S+)')


class Quoted(str):
    """A word that was in quotes, and so cannot start a comment."""


@dataclass(frozen=True)
class Command:
    path: tuple[str, ...]
    """Its menus, then its name."""
    usage: str
    """Its arguments. [X] may be left out, and X... takes the rest of the line. After a bar come
    words that the handler reads for itself."""
    meaning: str
    handler: Handler
    classic: bool = False
    """Whether the 1988 programs had it. Their abbreviations win over newer names."""
    listed: bool = True
    choices: Collection[str] = ()
    """What completion offers for its first argument."""
    journaled: bool = True
    programs: Collection[str] = ()
    """For a command of some 1988 programs alone: their names. It takes the place of a namesake."""

    @property
    def synopsis(self) -> str:
        return " ".join([*self.path, *self.usage.replace("| ", "").split()])


_COMMANDS: list[Command] = []
_MAKERS: list[Callable[[Program], Iterable[Command]]] = []


def command(
    name: str,
    usage: str = "",
    *,
    classic: bool = False,
    choices: Collection[str] = (),
    journaled: bool = True,
    programs: Collection[str] = (),
) -> Callable[[H], H]:
    """Enter a function in the table. Its docstring is its help."""

    def enter(handler: H) -> H:
        meaning = " ".join((handler.__doc__ or "").split())
        path = tuple(name.split())
        _COMMANDS.append(
            Command(path, usage, meaning, handler, classic, True, choices, journaled, programs)
        )
        return handler

    return enter


def commands_from_program(maker: Callable[[Program], Iterable[Command]]) -> None:
    """Enter commands that depend on the rule in use."""
    _MAKERS.append(maker)


@cache
def commands_for(program: Program) -> tuple[Command, ...]:
    made = (made for maker in _MAKERS for made in maker(program))
    general = (c for c in _COMMANDS if not c.programs)
    own = (c for c in _COMMANDS if program.name in c.programs)
    return tuple({c.path: c for c in (*general, *made, *own)}.values())


def narrow(commands: Sequence[Command], depth: int, word: str) -> list[Command]:
    """Those of a menu's commands that its next word names."""
    commands = [c for c in commands if len(c.path) > depth]
    names = list(dict.fromkeys(c.path[depth] for c in commands))
    classic = list(dict.fromkeys(c.path[depth] for c in commands if c.classic))
    menus = [c.path[depth] for c in commands if len(c.path) > depth + 1 and c.classic]
    if depth == 0:
        names, classic, menus = ([*some, *_ALIASES] for some in (names, classic, menus))
    word = word.lower().removesuffix("/")
    if word not in names:
        if any(name.startswith(word) for name in classic):
            names = classic
        elif not any(name.startswith(word) for name in names):
            word = next((menu for menu in menus if word.startswith(menu)), word)
    what = f"a word after '{' '.join(commands[0].path[:depth])}'" if depth else "a command"
    name = full_name(word, names, what)
    return [c for c in commands if c.path[depth] == _ALIASES.get(name, name)]


def resolve(program: Program, words: Words) -> Command:
    """Read a command's name. A menu that is also a command takes any word that is not in it."""
    commands, depth = list(commands_for(program)), 0
    while True:
        own = next((c for c in commands if len(c.path) == depth), None)
        if own:
            word = (words.peek() or "").lower() if len(commands) > 1 else ""
            below = [c.path[depth] for c in commands if c is not own]
            if not word or not any(n.startswith(word) or word.startswith(n) for n in below):
                return own
        names = listing(list(dict.fromkeys(c.path[depth] for c in commands if c is not own)), "or")
        commands = narrow(commands, depth, words.take(names))
        depth += 1


def split(line: str) -> list[str]:
    """Words, of which one in double quotes may hold spaces."""
    return [
        plain or Quoted(curly or straight.replace('""', '"'))
        for straight, curly, plain in _WORD.findall(line)
    ]


def quote(word: object) -> str:
    """Spell a word so that `split` gives it back."""
    text = " ".join(str(word).splitlines())
    return text if re.fullmatch(r'(?!#$)[^\s"“]+', text) else '"' + text.replace('"', '""') + '"'
