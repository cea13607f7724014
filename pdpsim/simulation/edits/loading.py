"""Taking a network, weights or patterns from a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pdpsim.formats import files, net, pat, table, wts
from pdpsim.formats.choices import Choices
from pdpsim.formats.foreign import refuse_foreign
from pdpsim.formats.sheet import read_sheet
from pdpsim.model.errors import PdpError, UnsuitableError, blame
from pdpsim.model.network import Network
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import full_name
from pdpsim.programs import PROGRAMS, program_named
from pdpsim.programs.base.damage import healed
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run
from pdpsim.simulation import changes, screen
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.importing import use_sheet, with_sheet
from pdpsim.simulation.edits.patterns import use_other_patterns
from pdpsim.simulation.edits.starting import (
    how_negatives_are_read,
    no_patterns,
    patterns_for,
    started,
    started_by_any_program,
    with_new_network,
)

File = str | Path


def load_network(document: Document, file: File) -> Document:
    """Load a network for the present rule. The template stays, and patterns that fit."""
    path, program = files.existing(file), document.program
    read = _read_network(document, path, pooled=program.has_pools)
    network = program.grouped(read.network, read.n_inputs)
    start = partial(started, document, program)
    return _with_network_file(document, path, read._replace(network=network), start)


def open_network(document: Document, file: File, rule: str | None = None) -> Document:
    """Load a network as a new model: with no template, and with a rule that suits it."""
    path = files.existing(file)
    read = _read_network(document, path, pooled=None)
    parts: dict[str, Any] = {"title": path.stem, "template": None}
    start: Callable[[Network, PatternSet], Run] = partial(started_by_any_program, document)
    if not read.network.n_outputs:
        if read.network.sigmas:
            read.definitions.append(net.Definition("harmony", "1", 1))
        program = _program_for_pools(read, program_named(rule) if rule else document.program)
        read = read._replace(network=program.grouped(read.network, read.n_inputs))
        start, parts["is_rule_chosen"] = partial(started, document, program), True
    return _with_network_file(document, path, read, start, **parts)


def _program_for_pools(read: net.NetworkFile, preferred: Program) -> Program:
    """The first of those that know the most of the file's definitions."""
    able = [p for p in (preferred, *PROGRAMS.values()) if p.has_pools and p.has_weights]
    able.sort(key=lambda p: p.learns)  # The 1988 aa had no network files.
    return max(able, key=lambda p: sum(d.name.lower() in p.parameters for d in read.definitions))


def _read_network(document: Document, path: Path, *, pooled: bool | None) -> net.NetworkFile:
    refuse_foreign(files.read_text(path), path)
    return net.read_network(path, document.declared_sizes, pooled=pooled)


def _with_network_file(
    document: Document,
    path: Path,
    read: net.NetworkFile,
    start: Callable[[Network, PatternSet], Run],
    **parts: Any,
) -> Document:
    network, definitions, frozen, _ = read
    with blame(path):
        patterns = patterns_for(document, network)
        try:
            run = start(network, patterns)
        except UnsuitableError as error:
            if error.pattern is None:
                raise
            run = start(network, PatternSet.empty(*patterns.widths))
    settings = run.settings
    for name, value, line in definitions:
        with blame(path, line):
            settings = _defined(run, settings, name, value)
    if settings != run.settings:
        run = changes.with_settings(run, settings).restarted()
    run.program.take_network_file(run)
    run.weights[list(frozen)] = list(frozen.values())
    template = document.template
    if template and not document.network.n_units:
        screen.check_fit(template, run)
    return with_new_network(
        document, "open network", run, **{"title": document.title or path.stem, **parts}
    )


def load_weights(document: Document, file: File) -> Document:
    path, run = files.existing(file), healed(document.need_network())
    with blame(path):
        run = changes.with_loaded_weights(run, wts.read_weights(path, run.network))
        if sigmas := wts.read_sigmas(path, run.network):
            run = run.with_network(replace(run.network, sigmas=sigmas))
    if run.program.is_unsupervised:  # Loading weights starts such a run again.
        new = run.restarted()
        new.weights[:], new.arrays.external[:] = run.weights, run.arrays.external
        new.arrays.stats["patno"], new.repatterned = run.arrays.stats["patno"], True
        return document.edited(
            "open weights", new, timeline=document.timeline.afresh(), branch=object()
        )
    return document.edited("open weights", run)


def load_patterns(document: Document, file: File) -> Document:
    """Load a .pat file or a spreadsheet. With no network yet, a spreadsheet gets one."""
    path = files.existing(file)
    if not is_table(document, path):
        return _with_pattern_file(document, path)
    if document.network.n_units:
        return with_sheet(document, read_sheet(path), Choices())
    return use_sheet(document, read_sheet(path))


def is_table(document: Document, path: Path) -> bool:
    """With an ending such as .txt, a file is a table unless it reads as a .pat file would."""
    if path.suffix.lower() in table.SUFFIXES or path.suffix.lower() not in table.READ_SUFFIXES:
        return path.suffix.lower() in table.SUFFIXES
    try:
        pat.read_patterns(path, document.need_network().network, document.patterns.widths[1])
    except PdpError:
        return True
    return False


def _with_pattern_file(document: Document, path: Path) -> Document:
    if not document.network.n_units:
        refuse_foreign(files.read_text(path), path)
    network = document.need_network().network
    n_targets = no_patterns(document.program, network).widths[1]
    patterns, lines = pat.read_patterns(path, network, n_targets)
    try:
        new = use_other_patterns(document, patterns, "open patterns")
    except UnsuitableError as error:
        with blame(path, error.line_among(lines)):
            raise
    return new.saying(how_negatives_are_read(new.run))


def _defined(run: Run, settings: Settings, name: str, value: str) -> Settings:
    """Apply one of a network file's definitions. Those for another program are passed over."""
    known = {
        name: p
        for program in (*PROGRAMS.values(), run.program)
        for name, p in program.parameters.items()
    }
    own = [n for n in (*run.program.parameters, "maxpatterns") if n.startswith(name.lower())]
    names = own or [*known, "maxpatterns"]
    name = full_name(name, names, "nunits, ninputs, noutputs or a parameter")
    return known[name].write(settings, value) if name in run.program.parameters else settings
