"""How the keyboard moves among the parts of a network."""

from pdpsim.figures.parts import Part, row_end
from pdpsim.figures.weights import whole_matrix
from pdpsim.model.network import Network
from pdpsim.programs.base.run import Run


def neighbour(run: Run, part: Part | None, down: int, across: int) -> Part:
    """The next part in a direction, as the matrix lays them out.

    The inputs and any contexts are its top row.
    """
    network, ends = run.network, row_end(run.program)
    rows, columns = whole_matrix(network)
    if part is None:
        return Part("weight", rows[0], 0)
    if part.unit not in rows:
        unit = min(max(part.unit + across, 0), rows.start - 1)
        return Part("weight", rows[0], unit) if down > 0 else Part("activation", unit)
    column = len(columns) + ends.index(part.kind) if part.sender is None else part.sender
    if part.unit + down < rows.start:
        return Part("activation", min(column, rows.start - 1)) if rows.start else part
    unit = min(part.unit + down, rows[-1])
    column = min(max(column + across, 0), len(columns) + len(ends) - 1)
    if column < len(columns):
        return Part("weight", unit, column)
    if (found := Part(ends[column - len(columns)], unit)).is_in(network):
        return found
    return Part("delta" if across > 0 else "activation", unit)  # A hidden unit has no target.


def next_weight(network: Network, part: Part, step: int) -> Part:
    """The next (or with -1, the previous) weight or bias that exists, in reading order."""
    for unit in range(
        part.unit, network.n_units if step > 0 else network.receivers.start - 1, step
    ):
        row = [*(Part("weight", unit, int(s)) for s in network.senders(unit)), Part("bias", unit)]
        if unit != part.unit:
            return row[0 if step > 0 else -1]
        if part in row and 0 <= row.index(part) + step < len(row):
            return row[row.index(part) + step]
    return part
