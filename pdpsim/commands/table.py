"""The table of commands, and how words find their way through it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pdpsim.formats.words import Words
from pdpsim.model.errors import PdpError
from pdpsim.model.values import full_name, listing
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program

Handler = Callable[..., Any]
"""Takes the shell and the arguments. One that may take long returns `Steps`."""
H = TypeVar("H", bound=Handler)

_ALIASES = {"exam": "set"}
# fmt: off
_FOR_LEARNERS = tuple(f"{name} " for name in (
    "strain", "ptrain", "tall", "probe", "predict", "score", "diagnose", "describe", "symmetry",
    "inrep", "edit inrep", "supply inrep", "get inrep", "add hidden", "remove hidden",
    "add context", "freeze", "unfreeze", "hold", "negatives", "random targets", "random subset",
    "order classes", "set mode biases", "set group", "set config epsilon", "set config bepsilon",
    "set env tpattern", "set env npatterns", "ensemble", "sweep", "save damage", "save averages",
    "frequency", "sequence", "stage",
))
"""Commands, and whole menus, that mean nothing to a network that only settles."""
# fmt: on
# The second kind of quotes is a word processor's.
_WORD = re.compile(r'"((?:[^"]++|"")*+)"(?!\S)|“([^“”]*+)”(?!\S)|(\S+)')


class Quoted(str):
    """A word that was in quotes, and so cannot start a comment."""


class Argument(NamedTuple):
    name: str
    """What help and messages call it, such as EPOCHS."""
    kind: str
    """How it is read and completed: int, number, file, newfile, unit and so on."""
    is_optional: bool
    takes_rest: bool


def arguments_of(usage: str) -> list[Argument]:
    """Each is NAME:kind, or just NAME where that says the kind too, as FILE and UNIT do."""
    found = []
    for word in usage.replace("|", "").split():
        name, _, kind = word.strip("[].").partition(":")
        found.append(Argument(name, kind or name.lower(), word.startswith("["), "..." in word))
    return found


@dataclass(frozen=True)
class Command:
    path: tuple[str, ...]
    """Its menus, then its name."""
    usage: str
    """Its arguments, such as `GROUP SHARE:number [SEED:int]`. [NAME] may be left out, and NAME...
    takes the rest of the line. After a bar come words that the handler reads for itself."""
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
    is_refused: bool = False

    @property
    def synopsis(self) -> str:
        return " ".join([*self.path, *re.sub(r"\||:\w+", "", self.usage).split()])


_COMMANDS: list[Command] = []
_MAKERS: list[Callable[[Program], Iterable[Command]]] = []


def command(
    name: str,
    usage: str = "",
    *,
    classic: bool = False,
    listed: bool = True,
    choices: Collection[str] = (),
    journaled: bool = True,
    programs: Collection[str] = (),
) -> Callable[[H], H]:
    """Enter a function in the table. Its docstring is its help."""

    def enter(handler: H) -> H:
        meaning = " ".join((handler.__doc__ or "").split())
        path = tuple(name.split())
        _COMMANDS.append(
            Command(path, usage, meaning, handler, classic, listed, choices, journaled, programs)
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
    offered = (*(_if_meant(c, program) for c in (*general, *made)), *own)
    return tuple({c.path: c for c in offered}.values())


def _if_meant(found: Command, program: Program) -> Command:
    """A command that means nothing to a program is not listed, and only says so."""
    name = " ".join(found.path)
    if found.path[0] == "set" and found.path[-1] in program.unused:
        return replace(found, listed=False)
    if program.learns or not f"{name} ".startswith(_FOR_LEARNERS):
        return found
    reason = f"{name} is for networks that learn, and {program.title} does not learn from patterns"

    def refuse(shell: object) -> None:
        raise PdpError(f"{reason}: give it input, and cycle")

    return Command(found.path, "", f"{reason}.", refuse, listed=False, is_refused=True)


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
            # One that is complete as it stands, such as `clear`, leaves the next line alone.
            may_go_on = len(commands) > 1 and (own.usage or words.more_on_line)
            word = (words.peek() or "").lower() if may_go_on else ""
            below = [c.path[depth] for c in commands if c is not own]
            if not word or not any(n.startswith(word) or word.startswith(n) for n in below):
                return own
        names = listing(list(dict.fromkeys(c.path[depth] for c in commands if c is not own)), "or")
        word = words.take(names)
        _refuse_if_foreign(program, (*commands[0].path[:depth], word.lower()))
        commands = narrow(commands, depth, word)
        depth += 1


def _refuse_if_foreign(program: Program, path: tuple[str, ...]) -> None:
    """Say whose command it is, which helps more than a list of this program's own."""
    owners = [name for c in _COMMANDS if c.path[: len(path)] == path for name in c.programs]
    if owners and not any(c.path[: len(path)] == path for c in commands_for(program)):
        titles = [f"{PROGRAMS[name].title} ({name})" for name in dict.fromkeys(owners)]
        raise PdpError(
            f"{' '.join(path)} is for {listing(titles, 'or')}, and this model is {program.title}"
        )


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
