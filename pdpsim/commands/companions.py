"""Work out which files belong together, and which rule a start-up file is for."""

import itertools
import string
from contextlib import suppress
from pathlib import Path

from pdpsim.commands.table import resolve, split
from pdpsim.formats import net, tem
from pdpsim.formats.files import find, read_text
from pdpsim.formats.words import Words
from pdpsim.model.errors import PdpError
from pdpsim.programs import PROGRAMS, all_variable_names
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import configured


def beside(path: Path, suffix: str) -> Path | None:
    """The file with the same name and another ending, in any letter case."""
    with suppress(PdpError):
        return find(path.parent, path.stem + suffix)
    return None


def network_of(startup: Path) -> Path | None:
    """The network file that a start-up file asks for, whether or not it exists."""
    words = _words(startup)
    for first, second, name in zip(words, words[1:], words[2:], strict=False):
        if _abbreviates(first, "get") and _abbreviates(second, "network"):
            with suppress(PdpError):
                return find(startup.parent, name)
            return startup.parent / name
    return None


def template_for(startup: Path) -> Path | None:
    """Its namesake, or else that of its network: LIN.STR loads 8X8.NET, and so uses 8X8.TEM."""
    network = network_of(startup)
    return beside(startup, ".tem") or (beside(network, ".tem") if network else None)


def startup_for(template: Path) -> Path | None:
    """Its namesake; else one that would choose it; else, for XOR2.TEM, XOR.STR."""
    if namesake := beside(template, ".str"):
        return namesake
    for path in sorted(template.parent.glob("*.[sS][tT][rR]"), reverse=True):
        with suppress(PdpError):
            if template_for(path) == template:
                return path
    stem = template.stem.rstrip(string.digits)
    return beside(template.with_stem(stem), ".str") if stem else None


def likely_rules(startup: Path, template: Path | None) -> list[str]:
    """The rules that fit the most of the commands, the template's variables and the network."""
    words = _words(startup)
    for first, second, name in zip(words, words[1:], words[2:], strict=False):
        if (first.lower(), second.lower()) == ("set", "rule") and name.lower() in PROGRAMS:
            return [name.lower()]
    misfits = {name: _command_misfits(program, words) for name, program in PROGRAMS.items()}
    if template:
        shown = {item.variable for item in tem.read_template(template, all_variable_names()).items}
        for name, program in PROGRAMS.items():
            misfits[name] += len(shown - {"", *program.variables})
    with suppress(PdpError):  # A faulty network is reported when the start-up file loads it.
        if path := network_of(startup):
            network = net.read_network(path).network
            for name, program in PROGRAMS.items():
                try:
                    configured(program, network, program.defaults())
                except PdpError:
                    misfits[name] += len(words)
    best = [name for name in PROGRAMS if misfits[name] == min(misfits.values())]
    # A file that could be for a 1988 program is taken to be.
    return [name for name in best if PROGRAMS[name].classic] or best


def _command_misfits(program: Program, words: list[str]) -> int:
    count = 0
    for k, word in enumerate(words[:-1]):
        if word.lower() == "set":
            try:
                resolve(program, Words(words[k : k + 3]))
            except PdpError:
                count += 1
        count += word.lower() == "test" and words[k + 1][:1] in "#?" and not program.tests_pairs
    return count


def _words(startup: Path, depth: int = 2) -> list[str]:
    """A file's words without its comments, then those of the files that it runs."""
    lines = read_text(startup).split("\n")
    words = [word for line in lines if not line.lstrip().startswith("#") for word in split(line)]
    called = {name for word, name in itertools.pairwise(words) if word.lower() == "do"}
    for name in sorted(called) if depth else []:
        with suppress(PdpError):
            words += _words(find(startup.parent, name), depth - 1)
    return words


def _abbreviates(word: str, name: str) -> bool:
    return bool(word) and name.startswith(word.lower().removesuffix("/"))
