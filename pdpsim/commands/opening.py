"""Open any of pdpsim's files by its ending, together with the files that belong to it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pdpsim.commands import companions
from pdpsim.commands.examples import examples
from pdpsim.commands.groups import projection_named
from pdpsim.commands.shell import QuitRequest, Shell
from pdpsim.commands.table import command
from pdpsim.formats import table
from pdpsim.formats.files import read_bytes
from pdpsim.formats.foreign import refuse_foreign
from pdpsim.formats.sheet import Sheet, paired, read_sheet
from pdpsim.model.errors import PdpError
from pdpsim.model.projections import has_piece
from pdpsim.model.steps import Steps
from pdpsim.model.values import listing, look_up
from pdpsim.programs import PROGRAMS
from pdpsim.simulation.edits.loading import is_table

LESSON = ".md"
PATTERN_SUFFIXES = (".pat", *table.READ_SUFFIXES)
SUFFIXES = (".pdp", ".str", ".tem", ".net", *PATTERN_SUFFIXES, ".wts")
"""In the order in which files are opened when several come together."""


@command("open", "FILE [FILE...]")
def open_command(shell: Shell, first: Path, more: list[str]) -> Steps[None]:
    """Open files of any kind. A start-up file or a template also opens the files that belong with
    it. Two tables are read as inputs and targets or, if they have the same columns, as training
    rows and test rows."""
    return opening(shell, [first, *map(shell.existing, more)])


@command("start", "RULE [TEMPLATE] [STARTUP:file]", choices=PROGRAMS)
def start(shell: Shell, program: str, template: str | None, startup: Path | None) -> Steps[None]:
    """Start with an empty model, as a 1988 program did, and read a template (or - for none) and a
    start-up file."""
    found = None if template is None or template == "-" else shell.existing(template)
    yield from starting(shell, program, found, startup)
    if startup:
        shell.folder = startup.absolute().parent
        if shell.simulation.network.n_units and not len(shell.simulation.patterns):
            _load_namesake_patterns(shell, startup)
            shell.simulation.mark_unchanged()


@command("example", "NAME", choices=examples())
def example(shell: Shell, name: str) -> Steps[None]:
    """Open one of the examples, as in `example xor`."""
    found = look_up(name, examples(), "an example")
    folder = shell.folder
    yield from opening(shell, [found.startup], title=found.title)
    shell.folder = folder  # What the user saves must not land among the examples.
    if shell.introduces_examples:
        shell.say(found.about)


@command("show", "PANEL [RECEIVER] [SENDER]", journaled=False)
def show(shell: Shell, panel: str, receiver: str | None, sender: str | None) -> None:
    """Bring a panel of the window to the front, as in `show curve`. With two groups, also select
    the connections between them, as in `show weights hidden input`. A terminal ignores this."""
    projection = None
    if receiver is not None:
        if sender is None:
            raise PdpError("expected two groups after the panel: a receiver and a sender")
        network = shell.simulation.need_network().network
        projection = projection_named(network, receiver, sender)
        if not has_piece(network, projection):
            raise PdpError("there are no connections to {} from {}".format(*projection))
    shell.host.show_panel(panel, projection)


def opening(
    shell: Shell, paths: Sequence[Path], program: str | None = None, title: str | None = None
) -> Steps[None]:
    """All of it is one undo step, and a fault in any file leaves everything as it was."""
    simulation, files = shell.simulation, dict[str, Path]()
    if lessons := [path for path in paths if path.suffix.lower() == LESSON]:
        if others := [path for path in paths if path not in lessons]:
            yield from opening(shell, others, program, title)
        shell.host.open_lesson(lessons[0])
        return
    if len(paths) == 2 and all(path.suffix.lower() in table.READ_SUFFIXES for path in paths):
        _open_two_tables(shell, paths)
        return
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            refuse_foreign(
                read_bytes(path)[:100_000].decode(errors="replace").replace("\r", ""), path
            )
            raise PdpError(f"expected a file that ends in {listing(SUFFIXES, 'or')}", path)
        kind = ".pat" if path.suffix.lower() in PATTERN_SUFFIXES else path.suffix.lower()
        if (other := files.setdefault(kind, path)) != path:
            raise PdpError(f"open either {other.name} or {path.name}, not both at once")
    startup, template = files.get(".str"), files.get(".tem")
    if template and not startup and not files.keys() & {".net", ".pdp"}:
        startup = _startup_for(shell, template)
    with simulation.as_one_step(f"open {paths[0].name}"):
        if project := files.get(".pdp"):
            simulation.load_project(project, with_notebook=shell.opens_notebooks)
        # An example, which alone has a title, does so however it builds its network.
        own = template or (companions.template_for(startup) if startup else None)
        begins_afresh = bool(startup and (title or companions.begins_afresh(startup, own)))
        if startup and begins_afresh:
            template = own
            if program is None:
                programs = companions.likely_rules(startup, template)
                program = (
                    programs[0] if len(programs) == 1 else shell.host.choose_rule(startup, programs)
                )
            yield from starting(shell, program, template, startup, title)
            template = None
        elif startup:  # It builds its own network, or works on the present one.
            with suppress(QuitRequest):
                yield from shell.doing(startup)
        if network := files.get(".net"):
            simulation.open_network(network, program or companions.rule_for_network(network))
        source = network or startup
        patterns = files.get(".pat")
        if patterns and len(files) == 1 and is_table(simulation.document, patterns):
            simulation.use_sheet(read_sheet(patterns))
        elif patterns:
            simulation.load_patterns(patterns)
        elif source and not len(simulation.patterns) and simulation.network.n_units:
            _load_namesake_patterns(shell, source)
            if network or begins_afresh:
                simulation.mark_unchanged()
        if weights := files.get(".wts"):
            simulation.load_weights(weights)
        if template:
            simulation.load_template(template)
    shell.folder = paths[0].absolute().parent


def two_tables(paths: Sequence[Path]) -> tuple[Sheet, Sheet, bool]:
    """Inputs and then targets, or else (with True) training rows and then test rows."""

    def is_second(sheet: Sheet) -> bool:
        return bool(re.search(r"target|label|output|test|(^|_)y(_|$)", sheet.source.stem.lower()))

    sheets = [read_sheet(path) for path in paths]
    first, second = sorted(sheets, key=lambda sheet: (is_second(sheet), -len(sheet.columns)))
    titles = [sorted(column.title for column in sheet.columns) for sheet in sheets]
    is_test = "test" in second.source.stem.lower() and "test" not in first.source.stem.lower()
    is_alike = any(titles[0]) or is_test or len(first.lines) != len(second.lines)
    return first, second, titles[0] == titles[1] and is_alike


def _open_two_tables(shell: Shell, paths: Sequence[Path]) -> None:
    (first, second, is_test), simulation = two_tables(paths), shell.simulation
    with simulation.as_one_step(f"open {first.source.name}"):
        simulation.use_sheet(first if is_test else paired(first, second))
        if is_test:
            simulation.add_test_sheet(second)
    shell.folder = paths[0].absolute().parent


def starting(
    shell: Shell,
    program: str,
    template: Path | None,
    startup: Path | None,
    title: str | None = None,
) -> Steps[None]:
    """Begin as a 1988 program did: with nothing but a template and a start-up file."""
    named = startup or template
    with shell.simulation.as_one_step("open"):
        shell.simulation.close(program, title or (named.stem if named else ""))
        if template:
            shell.simulation.load_template(template)
        if startup:
            with suppress(QuitRequest):
                yield from shell.starting_up(startup)
        if title:  # A table that the file imported will have put its own name there.
            shell.simulation.editor.update(title=title)
        shell.simulation.mark_unchanged()


def _startup_for(shell: Shell, template: Path) -> Path | None:
    """None for a template that is only another view of the model that is open."""
    is_nearby = shell.simulation.network.n_units and template.absolute().parent == shell.folder
    if is_nearby and not companions.beside(template, ".str"):
        return None
    return companions.startup_for(template)


def _load_namesake_patterns(shell: Shell, source: Path) -> None:
    if path := companions.beside(source, ".pat"):
        try:
            shell.simulation.load_patterns(path)
        except PdpError as error:  # Nobody asked for this file, so it does not spoil the rest.
            shell.say(f"The patterns were not loaded. {error}")
        else:
            shell.say(f"Also opened {path.name}.")
