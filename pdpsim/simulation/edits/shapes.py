"""Saying which groups are pictures."""

from dataclasses import replace

from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import full_name, to_integer
from pdpsim.simulation.document import Document


def set_shape(document: Document, group: str, shape: tuple[int, int] | None) -> Document:
    """Have a group drawn as a picture of (rows, columns), filled row by row. None clears that.

    A column of classes can have a shape of its own.
    """
    network = document.need_network().network
    name = full_name(group, network.parts, "a group")
    size, old = len(network.parts[name]), network.group_of(network.parts[name].start)
    if shape is not None:
        rows, columns = shape
        shape = (
            to_integer(rows, "a number of rows", 1),
            to_integer(columns, "a number of columns", 1),
        )
        if (pixels := shape[0] * shape[1]) != size:
            raise PdpError(
                f"{name} has {counted(size, 'unit')}, but {rows} rows of {columns} make {pixels:,}"
            )
    if size == old.size:
        new = replace(old, shape=shape)
    else:
        shapes = {**dict(old.column_shapes), name: shape}
        new = replace(old, column_shapes=tuple((t, s) for t, s in shapes.items() if s))
    if new == old:
        return document
    run = replace(document.run.copy(), network=network.with_group(old, new))
    return document.edited("set shape", run)
