"""The parts of a network that can be pointed at, in any figure."""

from abc import abstractmethod
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from pdpsim.figures.figure import Figure, round_up
from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.network import Network
from pdpsim.model.projections import Piece
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run

Kind = Literal["weight", "bias", "input", "net", "activation", "target", "delta"]


class Part(NamedTuple):
    kind: Kind
    unit: int
    """For a weight, its receiver."""
    sender: int | None = None

    def place(self, network: Network) -> int | None:
        """Where it is among the weights, if it is a bias or a connection that exists."""
        if self.kind == "bias":
            return network.n_slots + self.unit
        place = network.place(self.unit, self.sender) if self.kind == "weight" else None
        return place if place is not None and network.present[place] else None

    def is_input(self, network: Network) -> bool:
        return self.kind in ("activation", "input") and self.unit < network.n_inputs

    def is_in(self, network: Network) -> bool:
        firsts = {"activation": 0, "target": network.outputs.start}
        lowest = firsts.get(self.kind, network.receivers.start)
        return lowest <= self.unit < network.n_units and (self.sender or 0) < network.n_units

    def belongs_to(self, network: Network, piece: Piece) -> bool:
        if isinstance(piece, str):
            return self.sender is None and self.unit in network.parts[piece]
        receivers, senders = (network.parts[end] for end in piece)
        return self.unit in receivers and self.sender is not None and self.sender in senders

    def value(self, run: Run) -> float:
        """NaN for a connection that is absent and for a target that does not count."""
        if self.kind in ("weight", "bias"):
            place = self.place(run.network)
            return np.nan if place is None else float(run.weights[place])
        return float(unit_values(run, self.kind)[self.unit])

    def name(self, run: Run) -> str:
        labels = run.network.labels
        if self.sender is not None:
            return f"weight to {labels[self.unit]} from {labels[self.sender]}"
        what = {"net": "net input", "delta": run.program.signal}.get(self.kind, self.kind)
        return f"{what} of {labels[self.unit]}"


def unit_values(run: Run, kind: Kind) -> Floats:
    """One kind of value for every unit; NaN for a unit that has none."""
    values = np.full(run.network.n_units, np.nan)
    if kind == "target":
        values[run.network.outputs.start :] = run.current_pattern().targets[0]
    elif kind == "input":
        values[: run.network.n_inputs] = run.arrays.external
    else:
        values[:] = getattr(run.arrays, run.program.signal if kind == "delta" else kind)
    return values


def row_end(program: Program) -> tuple[Kind, ...]:
    """What is shown of each receiver, after its weights."""
    if not program.learns:
        state: tuple[Kind, ...] = ("input", "net", "activation")
        return ("bias", *state) if program.has_biases else state
    if "extinput" in program.variables:
        return "input", "net", "activation", "delta"
    if not program.has_biases:
        return "net", "activation"
    taught: tuple[Kind, ...] = ("target", "delta") if program.takes_targets else ()
    return "bias", "net", "activation", *taught


class PartFigure(Figure):
    """A figure whose parts can be found again once it has been painted."""

    selected: Part | None = None
    """The part that it may pick out."""

    def neighbour(self, part: Part | None, down: int, across: int) -> Part | None:
        """Where an arrow key leads, in a figure that has an order of its own."""
        return None

    @abstractmethod
    def part_at(self, point: QPointF) -> Part | None: ...

    @abstractmethod
    def rect_of(self, part: Part) -> QRectF | None: ...


def weight_scale(run: Run) -> float:
    """The size of weight that gets half the fullest mark: see `marks.strength`.

    It never depends on the weights, so learning is seen as growth, and one edit changes one mark.
    """
    return round_up(run.program.usual_weight(run.network, run.settings))


def drag_step(run: Run) -> float:
    """How far a weight moves for one step of a drag: about a fiftieth of the largest."""
    if run.program.has_two_states and not np.any(run.weights % 1):
        return 1.0
    largest = max(float(np.abs(run.weights).max(initial=0)), min(1.0, weight_scale(run)))
    return round_up(largest, steps=(1, 2, 3, 5, 7)) / 50


def short_name(network: Network, part: str, unit: int) -> str:
    """A unit's name where its column's title is in view already: pine for item=pine."""
    return network.labels[unit].removeprefix(f"{part}=")


def cut_weights(run: Run) -> Bools:
    """For each place, whether a lesion holds it at 0."""
    is_cut = np.zeros(run.network.size, bool)
    if lesion := run.network.lesion:
        places = lesion.places
        is_cut[places] = ~run.network.learns[places] & (run.weights[places] == 0)
    return is_cut
