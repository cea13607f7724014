"""Building a network, and changing its weights."""

from collections.abc import Iterable

from pdpsim.figures.parts import Part
from pdpsim.gui.bridge.commands.lines import (
    CommandLine,
    line_of,
    name_or_number,
    on_one_line,
    together,
)
from pdpsim.model.network import Network, Position
from pdpsim.model.projections import Piece, Projection
from pdpsim.model.values import exact


def build(sizes: Iterable[int], *, skip: bool, chain: bool) -> CommandLine:
    return line_of("build", *sizes, *["skip"] * skip, *["chain"] * chain)


def add_group(name: str, size: int) -> CommandLine:
    return line_of("add group", name, size)


def add_context(group: str) -> CommandLine:
    return line_of("add context", group)


def rename_group(group: str, name: str) -> CommandLine:
    return line_of("rename", group, name)


def resize_group(group: str, size: int) -> CommandLine:
    return line_of("resize", group, size)


def order_classes(column: str, classes: Iterable[str]) -> CommandLine:
    return line_of("order classes", column, *classes)


def remove_piece(network: Network, piece: Piece) -> CommandLine:
    if isinstance(piece, str):
        return line_of("remove group", piece)
    return remove_connection(network, piece)


def randomize(network: Network, projection: Projection, seed: int) -> CommandLine:
    return line_of("random weights", *_units_of(network, projection), seed)


def lesion(network: Network, kind: str, piece: Piece, amount: float, seed: int) -> CommandLine:
    """`kind` is units, connections or noise."""
    return line_of("lesion", kind, *_units_of(network, piece), exact(amount), seed)


def heal() -> CommandLine:
    return line_of("heal")


def set_activation(group: str, function: str) -> CommandLine:
    return line_of("set group", group, function)


def set_shape(group: str, shape: tuple[int, int] | None) -> CommandLine:
    return line_of("set shape", group, *(shape or ["none"]))


def add_hidden() -> CommandLine:
    return line_of("add hidden")


def new_model(program: str, build_line: CommandLine) -> CommandLine:
    """An empty model of another kind."""
    return together([line_of("start", program), build_line])


def add_unit(name: str, group: str, position: Position | None) -> CommandLine:
    return line_of("add unit", name, group, *map(exact, position or ()))


def remove_unit(network: Network, unit: int) -> CommandLine:
    return line_of("remove unit", name_or_number(network.labels, unit))


def move_unit(network: Network, unit: int, position: Position) -> CommandLine:
    return line_of("move unit", name_or_number(network.labels, unit), *map(exact, position))


def remove_hidden(network: Network, unit: int) -> CommandLine:
    return line_of("remove hidden", name_or_number(network.labels, unit))


def rename_unit(network: Network, unit: int, name: str) -> CommandLine:
    return line_of("set config uname", name_or_number(network.labels, unit), name)


def add_connection(network: Network, part: Part | Projection) -> CommandLine:
    return line_of("add connection", *_units_of(network, part))


def remove_connection(network: Network, part: Part | Projection) -> CommandLine:
    return line_of("remove connection", *_units_of(network, part))


def set_weight(network: Network, part: Part, value: str) -> CommandLine:
    """Set a weight or a bias. A connection that is absent is added first."""
    line = line_of("set", part.kind, *_units_of(network, part), value)
    is_absent = part.place(network) is None
    return on_one_line(add_connection(network, part), line) if is_absent else line


def freeze(network: Network, part: Part | Projection) -> CommandLine:
    return line_of("freeze", "bias" if part.sender is None else "weight", *_units_of(network, part))


def unfreeze(network: Network, part: Part | Projection) -> CommandLine:
    return line_of(
        "unfreeze", "bias" if part.sender is None else "weight", *_units_of(network, part)
    )


def _units_of(network: Network, part: Part | Piece) -> list[str]:
    """The receiver and the sender of a weight or a projection; or a bias's unit; or a group."""
    if not isinstance(part, Part):
        # A unit with a group's very name would be taken instead, but not in other capitals.
        names = [part] if isinstance(part, str) else part
        return [name.swapcase() if name in network.labels else name for name in names]
    units = [part.unit] if part.sender is None else [part.unit, part.sender]
    return [name_or_number(network.labels, unit) for unit in units]
