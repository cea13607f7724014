"""Which drawing of a network suits it."""

from typing import Literal

from pdpsim.figures.constraints import ConstraintDiagram
from pdpsim.figures.diagram import MOST_UNITS, Diagram, is_drawn_as_groups
from pdpsim.figures.group_diagram import GroupDiagram
from pdpsim.figures.parts import Part, PartFigure
from pdpsim.figures.pools import PoolDiagram
from pdpsim.simulation.snapshot import Snapshot

Drawing = Literal["names", "lines", "groups"]
MOST_LINED, MOST_NAMED = 48, 400
"""Units, for a drawing with lines and for one with names."""


def drawings_of(snapshot: Snapshot) -> list[Drawing]:
    """Those that there is a choice of, the best first."""
    network = snapshot.network
    if not (snapshot.program.is_wired_by_hand and 0 < network.n_units <= MOST_NAMED):
        return []
    if network.n_units > MOST_LINED:
        return ["names", "groups"]
    is_small = len(network.groups) == 1 and network.n_units <= MOST_UNITS
    first: list[Drawing] = (
        ["lines", "names"] if network.positions or is_small else ["names", "lines"]
    )
    return [*first, "groups"]


def network_diagram(
    snapshot: Snapshot, selected: Part | None = None, drawing: Drawing | None = None
) -> PartFigure:
    drawing = drawing or next(iter(drawings_of(snapshot)), None)
    if drawing == "names":
        return PoolDiagram(snapshot, selected)
    if drawing == "lines":
        return ConstraintDiagram(snapshot, selected)
    if drawing == "groups" or is_drawn_as_groups(snapshot.network):
        return GroupDiagram(snapshot)
    return Diagram(snapshot, selected)
