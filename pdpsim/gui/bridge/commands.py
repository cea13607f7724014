"""Every command line that the window sends is built here.

The window changes the simulation only through the command language, so each click can be echoed in
the console, kept in the journal and repeated in a lesson. To send a new command, add a function
that gives its words to `_line`, and an example of it to tests/gui/test_commands.py.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NewType

from pdpsim.analysis.hidden.items import NO_COLOUR
from pdpsim.analysis.time_course import EACH_STEP
from pdpsim.commands import quote
from pdpsim.commands.spreadsheets import import_command
from pdpsim.figures.parts import Part
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import Sheet
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Value, spelled
from pdpsim.model.patterns import PatternSet
from pdpsim.model.projections import Piece, Projection
from pdpsim.model.values import exact, locate
from pdpsim.model.views import PlotView, SimilarityView

CommandLine = NewType("CommandLine", str)
"""The controller takes only this, so mypy rejects a command that was put together elsewhere."""

Savable = Literal["project", "network", "patterns", "weights"]

_MOST_NAMED_PATTERNS = 20
"""More patterns than this are given by number, since each name has to be looked up."""


def verbatim(text: str) -> CommandLine:
    """Commands that a person wrote: in the console, in a lesson's link, or to start pdpsim."""
    return CommandLine(text)


def together(lines: Iterable[CommandLine]) -> CommandLine:
    """Several commands, to be sent as one undo step."""
    return CommandLine("\n".join(lines))


# Files.


def example(name: str) -> CommandLine:
    return _line("example", name)


def open_files(paths: Iterable[Path]) -> CommandLine:
    return _line("open", *(path.absolute() for path in paths))


def import_sheet(
    source: Path | str,
    sheet: Sheet,
    choices: Choices,
    hidden: int | None,
    header: bool | None,
    targets_file: Path | None = None,
    as_test: bool = False,
) -> CommandLine:
    """`source` is a spreadsheet's file, or pasted text."""
    return CommandLine(
        import_command(source, sheet, choices, hidden, header, targets_file, as_test)
    )


def save(what: Savable, path: Path) -> CommandLine:
    return _line("save", what, path)


def predict(path: Path, new_path: Path) -> CommandLine:
    return _line("predict", path, new_path)


def save_figure(figure_id: str, path: Path) -> CommandLine:
    return _line("save figure", figure_id, path)


def save_table(table_id: str, path: Path) -> CommandLine:
    return _line("save table", table_id, path)


# Training, testing and going back.


def train(epochs: int) -> CommandLine:
    return _line("train", epochs)


def train_one_run(*, shuffle: bool) -> CommandLine:
    """As many epochs as the `nepochs` parameter allows."""
    return _line("ptrain" if shuffle else "strain")


def settle() -> CommandLine:
    return _line("cycle")


def step(size: str) -> CommandLine:
    return _line("step", size)


def test_all() -> CommandLine:
    return _line("tall")


def view(patterns: PatternSet, row: int) -> CommandLine:
    return _line("view", _name_or_number(patterns.names, row))


def probe(inputs: Iterable[str]) -> CommandLine:
    return _line("probe", *inputs)


def set_input(network: Network, unit: int, value: str) -> CommandLine:
    return _line("give input", _name_or_number(network.labels, unit), value)


def reset() -> CommandLine:
    return _line("reset")


def new_start() -> CommandLine:
    return _line("newstart")


def rewind(epoch: int) -> CommandLine:
    return _line("rewind", epoch)


def undo() -> CommandLine:
    return _line("undo")


def redo() -> CommandLine:
    return _line("redo")


def ensemble(runs: int, levels: Iterable[str]) -> CommandLine:
    """`levels` are such as `lrate=.1,.5`."""
    return _line("ensemble", runs, *levels)


def replay(seed: int, condition: str, study: str | None) -> CommandLine:
    """Without a study, the run is one of the latest experiment's."""
    return _line("replay", seed, condition, *([study] if study else []))


# Settings.


def set_rule(name: str) -> CommandLine:
    return _line("set rule", name)


def set_output_biases(state: str) -> CommandLine:
    return _line("set mode biases", state)


def set_parameter(parameter: Parameter, value: Value, *, then_reset: bool = False) -> CommandLine:
    line = _line("set", *parameter.menu.split(), *parameter.name.split(), spelled(value))
    return _on_one_line(line, reset()) if then_reset else line


# The network.


def build(sizes: Iterable[int], *, skip: bool, chain: bool) -> CommandLine:
    return _line("build", *sizes, *["skip"] * skip, *["chain"] * chain)


def add_group(name: str, size: int) -> CommandLine:
    return _line("add group", name, size)


def add_context(group: str) -> CommandLine:
    return _line("add context", group)


def rename_group(group: str, name: str) -> CommandLine:
    return _line("rename", group, name)


def resize_group(group: str, size: int) -> CommandLine:
    return _line("resize", group, size)


def order_classes(column: str, classes: Iterable[str]) -> CommandLine:
    return _line("order classes", column, *classes)


def remove_piece(network: Network, piece: Piece) -> CommandLine:
    if isinstance(piece, str):
        return _line("remove group", piece)
    return remove_connection(network, piece)


def randomize(network: Network, projection: Projection, seed: int) -> CommandLine:
    return _line("random weights", *_units_of(network, projection), seed)


def lesion(network: Network, kind: str, piece: Piece, amount: float, seed: int) -> CommandLine:
    """`kind` is units, connections or noise."""
    return _line("lesion", kind, *_units_of(network, piece), exact(amount), seed)


def heal() -> CommandLine:
    return _line("heal")


def set_activation(group: str, function: str) -> CommandLine:
    return _line("set group", group, function)


def set_shape(group: str, shape: tuple[int, int] | None) -> CommandLine:
    return _line("set shape", group, *(shape or ["none"]))


def add_hidden() -> CommandLine:
    return _line("add hidden")


def remove_hidden(network: Network, unit: int) -> CommandLine:
    return _line("remove hidden", _name_or_number(network.labels, unit))


def rename_unit(network: Network, unit: int, name: str) -> CommandLine:
    return _line("set config uname", _name_or_number(network.labels, unit), name)


def add_connection(network: Network, part: Part | Projection) -> CommandLine:
    return _line("add connection", *_units_of(network, part))


def remove_connection(network: Network, part: Part | Projection) -> CommandLine:
    return _line("remove connection", *_units_of(network, part))


def set_weight(network: Network, part: Part, value: str) -> CommandLine:
    """Set a weight or a bias. A connection that is absent is added first."""
    line = _line("set", part.kind, *_units_of(network, part), value)
    is_absent = part.place(network) is None
    return _on_one_line(add_connection(network, part), line) if is_absent else line


def freeze(network: Network, part: Part | Projection) -> CommandLine:
    return _line("freeze", "bias" if part.sender is None else "weight", *_units_of(network, part))


def unfreeze(network: Network, part: Part | Projection) -> CommandLine:
    return _line("unfreeze", "bias" if part.sender is None else "weight", *_units_of(network, part))


# The patterns.


def generate(kind: str, size: int) -> CommandLine:
    return _line("generate", kind, size)


def add_pattern(name: str) -> CommandLine:
    return _line("add pattern", name)


def remove_patterns(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return _line("remove patterns", *_patterns_in(patterns, rows))


def rename_pattern(patterns: PatternSet, row: int, name: str) -> CommandLine:
    return _line("set env pname", _name_or_number(patterns.names, row), name)


def fill(row: int, column: int, width: int, cells: Iterable[str]) -> CommandLine:
    """Fill a block of the pattern table row by row, from its top left cell."""
    return _line("fill", row, column, width, *cells)


def hold_out(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return _line("hold out", *_patterns_in(patterns, rows))


def hold_in(patterns: PatternSet, rows: Sequence[int]) -> CommandLine:
    return _line("hold in", *_patterns_in(patterns, rows))


def hold_test() -> CommandLine:
    return _line("hold test")


def hold_in_all() -> CommandLine:
    return _line("hold in")


def random_subset(count: int, seed: int) -> CommandLine:
    return _line("random subset", count, seed)


def random_targets(seed: int) -> CommandLine:
    return _line("random targets", seed)


def negatives(side: str, meaning: str) -> CommandLine:
    """Say what negative numbers mean among the inputs, or among the targets."""
    return _line("negatives", side, meaning)


# Labels, sequences, stages, text and sweeps.


def label(patterns: PatternSet, rows: Sequence[int], title: str, text: str) -> CommandLine:
    return _line("label", title, text, *_patterns_in(patterns, rows))


def frequency(patterns: PatternSet, rows: Sequence[int], times: str) -> CommandLine:
    return _line("frequency", times, *_patterns_in(patterns, rows))


def sequence(patterns: PatternSet, rows: Sequence[int], starts: bool) -> CommandLine:
    return _line("sequence start" if starts else "sequence join", *_patterns_in(patterns, rows))


def stage(sets: Iterable[str]) -> CommandLine:
    return _line("stage", *sets)


def use_text(
    source: Path | str, by: str, sequences: str, hidden: int, context: bool
) -> CommandLine:
    """`source` is a file, or the text itself."""
    choices = [f"by={by}", f"sequences={sequences}", f"hidden={hidden}"]
    choices += ["context=0"] * (not context)
    if isinstance(source, Path):
        return _line("get corpus", source, *choices)
    return _line("text", r"\n".join(source.replace("\\", " ").split("\n")), *choices)


def sweep(kind: str, where: Iterable[str], choices: Iterable[str]) -> CommandLine:
    return _line(f"sweep {kind}", *where, *choices)


# The figures that the document remembers.


def similarity(view: SimilarityView, *, keeps_colour: bool = True) -> CommandLine:
    """Without `keeps_colour`, the command finds a label that suits the items."""
    choices = {
        "by": view.by,
        "colour": (view.colour or NO_COLOUR) if keeps_colour else "",
        "epochs": ",".join(map(str, view.epochs)),
        "show": view.show,
        "trails": "1" * view.trails,
    }
    return _line("similarity", view.group, *(f"{k}={v}" for k, v in choices.items() if v))


def plot(view: PlotView) -> CommandLine:
    if view.show == "activations":
        return _line("plot", view.show, *view.units)
    return _line("plot", view.show, f"by={view.by or EACH_STEP}")


# CHIR's table of internal representations.


def keep_table(on: bool) -> CommandLine:
    return _line("set mode keeptable", int(on))


def edit_table(
    network: Network, patterns: PatternSet, row: int, unit: int, state: int
) -> CommandLine:
    cell = _name_or_number(patterns.names, row), _name_or_number(network.labels, unit)
    return _line("edit inrep", *cell, state)


def supply_table(rows: Iterable[Iterable[int]]) -> CommandLine:
    return _line("supply inrep", *(state for row in rows for state in row))


def load_table(path: Path) -> CommandLine:
    return _line("get inrep", path)


def _line(command: str, *arguments: str | int | Path) -> CommandLine:
    """Arguments are quoted here, so callers give names and paths just as they are."""
    return CommandLine(" ".join([command, *map(quote, arguments)]))


def _on_one_line(*lines: CommandLine) -> CommandLine:
    return CommandLine(" ".join(lines))


def _units_of(network: Network, part: Part | Piece) -> list[str]:
    """The receiver and the sender of a weight or a projection; or a bias's unit; or a group."""
    if not isinstance(part, Part):
        # A unit with a group's very name would be taken instead, but not in other capitals.
        names = [part] if isinstance(part, str) else part
        return [name.swapcase() if name in network.labels else name for name in names]
    units = [part.unit] if part.sender is None else [part.unit, part.sender]
    return [_name_or_number(network.labels, unit) for unit in units]


def _patterns_in(patterns: PatternSet, rows: Sequence[int]) -> list[str]:
    if len(rows) > _MOST_NAMED_PATTERNS:
        return [str(row) for row in rows]
    return [_name_or_number(patterns.names, row) for row in rows]


def _name_or_number(names: tuple[str, ...], index: int) -> str:
    """A unit or a pattern goes by its name, unless a command would take that for something else."""
    name = names[index]
    try:
        is_clear = name and name[0] not in "#?" and name.upper() != "E"
        return name if is_clear and locate(name, names, "") == index else str(index)
    except PdpError:
        return str(index)
