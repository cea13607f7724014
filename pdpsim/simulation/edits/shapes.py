"""Saying which groups are pictures."""

from dataclasses import replace

from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import to_integer
from pdpsim.simulation.document import Document


def set_shape(document: Document, group: str, shape: tuple[int, int] | None) -> Document:
    """Have a group drawn as a picture of (rows, columns), filled row by row. None clears that."""
    network = document.need_network().network
    old = network.group(group)
    if shape is not None:
        rows, columns = shape
        shape = (
            to_integer(rows, "a number of rows", 1),
            to_integer(columns, "a number of columns", 1),
        )
    new = replace(old, shape=shape)
    if not new.shape_fits:
        raise PdpError(
            f"{old.name} has {counted(old.size, 'unit')}, but {rows} rows of {columns} "
            f"make {rows * columns:,}"
        )
    if new == old:
        return document
    run = replace(document.run.copy(), network=network.with_group(old, new))
    return document.edited("set shape", run)
