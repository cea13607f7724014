"""Work out which files belong together, and which rule a start-up file is for."""

import itertools
import string
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pdpsim.commands.table import commands_for, resolve, split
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
    for first, second, name in _triples(words):
        if _abbreviates(first, "get") and _abbreviates(second, "network"):
            with suppress(PdpError):
                return find(startup.parent, name)
            return startup.parent / name
    return None


def template_for(startup: Path) -> Path | None:
    """Its namesake, or else that of its network: LIN.STR loads 8X8.NET, and so uses 8X8.TEM."""
    network = network_of(startup)
    return beside(startup, ".tem") or (beside(network, ".tem") if network else _borrowed(startup))


def _borrowed(startup: Path) -> Path | None:
    """The template of the likest start-up file that gives the same sizes: BSB8.STR uses LH8.TEM."""
    words, shared = _words(startup), {}
    sizes = _declared_sizes(words)
    for other in sorted(startup.parent.glob("*.[sS][tT][rR]")) if sizes else []:
        with suppress(PdpError):
            if (template := beside(other, ".tem")) and _declared_sizes(_words(other)) == sizes:
                shared[template] = len({*words} & {*_words(other)})
    return max(shared, key=shared.__getitem__, default=None)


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
    for first, second, name in _triples(words):
        if (first.lower(), second.lower()) == ("set", "rule") and name.lower() in PROGRAMS:
            return [name.lower()]
    misfits = {name: _command_misfits(program, words) for name, program in PROGRAMS.items()}
    if template:
        shown = {item.variable for item in tem.read_template(template, all_variable_names()).items}
        for name, program in PROGRAMS.items():
            misfits[name] += len(shown - {"", *program.variables})
    path, sizes = network_of(startup), _declared_sizes(words)
    for name, program in PROGRAMS.items():
        is_unfit = not _can_read(program, path) if path else sizes and not _builds(program, sizes)
        misfits[name] += len(words) * bool(is_unfit)
    best = [name for name in PROGRAMS if misfits[name] == min(misfits.values())]
    # A file that could be for a 1988 program is taken to be.
    return [name for name in best if PROGRAMS[name].classic] or best


def begins_afresh(startup: Path, template: Path | None) -> bool:
    """Whether it makes a network as a 1988 program did, rather than work on the present one."""
    if network_of(startup):
        return True
    sizes = _declared_sizes(_words(startup))
    able = {name for name, p in PROGRAMS.items() if not p.has_weights or _builds(p, sizes)}
    return bool(able) and able.issuperset(likely_rules(startup, template))


def rule_for_network(path: Path) -> str | None:
    """What a namesake start-up file says of a network file that does not say so itself."""
    with suppress(PdpError):
        if (startup := beside(path, ".str")) and network_of(startup) == path:
            rules = likely_rules(startup, template_for(startup))
            return rules[0] if len(rules) == 1 else None
    return None


def _can_read(program: Program, path: Path) -> bool:
    try:
        read = net.read_network(path, pooled=None)
    except PdpError:  # A faulty network is reported when the start-up file loads it.
        return program.reads_network_files
    try:
        configured(program, program.grouped(read.network, read.n_inputs), program.defaults())
    except PdpError:
        return False
    return program.reads_network_files


def _builds(program: Program, sizes: dict[str, int]) -> bool:
    """Whether these sizes are all that it needs for a network."""
    try:
        return program.network_without_file(sizes) is not None
    except PdpError:  # Reported when the start-up file gives them.
        return True


def _declared_sizes(words: list[str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for menu, word, value in _triples(words):
        if _abbreviates(menu[:6], "config") and value.isdecimal():
            sizes |= {name: int(value[:9]) for name in net.SIZES if _abbreviates(word, name)}
    return sizes


def _command_misfits(program: Program, words: list[str]) -> int:
    count, names = 0, {c.path[0] for p in PROGRAMS.values() for c in commands_for(p) if c.classic}
    for k, word in enumerate(words):
        if word.lower() in names:
            try:
                count += resolve(program, Words(words[k : k + 4])).is_refused
            except PdpError:
                count += 1
        is_pair = word.lower() == "test" and "".join(words[k + 1 : k + 2]).startswith(("#", "?"))
        count += is_pair and not program.tests_pairs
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


def _triples(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)


def _abbreviates(word: str, name: str) -> bool:
    return bool(word) and name.startswith(word.lower().removesuffix("/"))
