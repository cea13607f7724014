"""A network's wiring, and how each of its weights starts and learns.

Units are numbered group by group, inputs first and outputs last. Each receiver has a *slot* for
every sender in one unbroken range. The weights themselves live outside, in one flat vector laid out
like a 1988 weight file: every slot, receiver by receiver, then a bias for each unit. A *place* is
an index into that vector.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pdpsim.model.arrays import Array, Bools, Bytes, Floats, Ints
from pdpsim.model.encoding import EncodedColumn, Encoding
from pdpsim.model.errors import PdpError
from pdpsim.model.groups import Group
from pdpsim.model.limits import MAX_UNITS, MAX_WEIGHTS, check_limit
from pdpsim.model.values import Key, listing, locate, look_up


class Status(IntEnum):
    LEARNS = 0
    FIXED = 1
    """Does not learn; a reset gives it its starting value."""
    HELD = 2
    """Frozen or clamped by the user: it neither learns nor changes at a reset."""


@dataclass(frozen=True)
class Constraint:
    """What one letter of a network file means."""

    value: float = 0.0
    random: bool = False
    sign: int = 0
    linked: bool = False


ABSENT, ZERO, RANDOM = range(3)
"""Every network's first three constraints. ABSENT is the dot: no connection."""
BASIC_CONSTRAINTS = (Constraint(), Constraint(), Constraint(random=True))


def check_sizes(n_units: int, n_inputs: int, n_outputs: int) -> None:
    check_limit(n_units, MAX_UNITS, "units")
    if n_inputs < 1 or n_outputs < 1:
        raise PdpError("a network needs at least one input and one output")
    if n_inputs + n_outputs > n_units:
        raise PdpError(f"{n_inputs} inputs and {n_outputs} outputs do not fit in {n_units} units")


@dataclass(frozen=True, eq=False)
class Lesion:
    """Damage, with all that is needed to heal it exactly."""

    units: Ints
    """Those that are silenced."""
    places: Ints
    """The weights and biases that were cut or disturbed."""
    status: Bytes
    """Each one's `Status` before."""
    values: Floats
    """A row of their weights before, and a row for each of the program's per-place arrays."""


Position = tuple[float, float]
"""Across and down a drawing, each from 0 to 100."""


@dataclass(frozen=True, eq=False)
class Network:
    """Never changed in place, so that the undo history can share it."""

    groups: tuple[Group, ...]
    first: Ints
    """Each receiver's first sender."""
    count: Ints
    """Each receiver's number of slots."""
    letter: Bytes
    """Each place's index into `constraints`."""
    status: Bytes
    """Each place's `Status`."""
    names: tuple[str, ...]
    """The names that the user gave; empty for a unit that has none."""
    constraints: tuple[Constraint, ...] = BASIC_CONSTRAINTS
    own_rates: Mapping[int, float] = field(default_factory=dict)
    """Learning rates set for single places."""
    encoding: Encoding | None = None
    """What its inputs and outputs stand for, if they were made from a table's columns."""
    lesion: Lesion | None = None
    positions: tuple[Position | None, ...] = ()
    """Where each unit is drawn, in a network with no layers. Those with none stand on a ring."""
    sigmas: tuple[float, ...] = ()
    """Each unit's strength as a knowledge atom, in harmony theory. With none, all are 1."""
    lists_biases: bool = True
    """Whether its weight files have biases even while it has none."""
    is_one_way: bool = False
    """Whether the two weights between a pair of units are always edited apart, as in 1988."""

    @classmethod
    def unconnected(cls, groups: tuple[Group, ...], first: Ints, count: Ints) -> Self:
        """A network with these slots, all absent, whose arrays the caller goes on to fill."""
        check_limit(int(count.sum()), MAX_WEIGHTS, "weights")
        size = int(count.sum()) + len(count)
        letter, status = np.full(size, ABSENT, np.uint8), np.full(size, Status.FIXED, np.uint8)
        return cls(groups, first, count, letter, status, ("",) * len(count))

    @property
    def n_units(self) -> int:
        return len(self.first)

    @cached_property
    def n_inputs(self) -> int:
        return sum(group.size for group in self.groups if group.takes_input)

    @cached_property
    def n_outputs(self) -> int:
        return sum(group.size for group in self.groups if group.is_output)

    @cached_property
    def n_hidden(self) -> int:
        return sum(group.size for group in self.groups if group.is_hidden)

    @property
    def n_slots(self) -> int:
        return self.size - self.n_units

    @property
    def size(self) -> int:
        """The length of the weight vector."""
        return len(self.letter)

    @property
    def hidden(self) -> range:
        return range(self.outputs.start - self.n_hidden, self.outputs.start)

    @property
    def outputs(self) -> range:
        return range(self.n_units - self.n_outputs, self.n_units)

    @cached_property
    def receivers(self) -> range:
        return range(sum(group.size for group in self.groups if not group.receives), self.n_units)

    @cached_property
    def spans(self) -> dict[Group, range]:
        """Each group's units."""
        stops = itertools.accumulate(group.size for group in self.groups)
        return {g: range(stop - g.size, stop) for g, stop in zip(self.groups, stops, strict=True)}

    def group(self, name: str) -> Group:
        return look_up(name, {group.name: group for group in self.groups}, "a group")

    def group_of(self, unit: int) -> Group:
        return next(group for group, units in self.spans.items() if unit < units.stop)

    @cached_property
    def parts(self) -> dict[str, range]:
        """The units of each group, and of each column of classes that shares a group."""
        found = {group.name: units for group, units in self.spans.items()}
        return found | {t: us for t, (_, us) in self.class_columns.items() if t not in found}

    @cached_property
    def class_columns(self) -> dict[str, tuple[EncodedColumn, range]]:
        """Each column of classes that has a title, with its units."""
        found: dict[str, tuple[EncodedColumn, range]] = {}
        sides = (self.encoding.inputs, self.encoding.targets) if self.encoding else ((), ())
        for columns, start in zip(sides, (0, self.outputs.start), strict=True):
            for column in columns:
                if column.classes and column.title:
                    found.setdefault(column.title, (column, range(start, start + column.width)))
                start += column.width
        return found

    def shape_of(self, part: str) -> tuple[int, int] | None:
        """The rows and columns of one of `parts`, if its units form a picture."""
        units = self.parts[part]
        group = self.group_of(units.start)
        shape = group.shape if len(units) == group.size else dict(group.column_shapes).get(part)
        return shape if shape and shape[0] > 0 and shape[0] * shape[1] == len(units) else None

    def part(self, name: str) -> range:
        return look_up(name, self.parts, "a group")

    def units_named(self, key: Key) -> range:
        """One unit, or a whole group if this is its full name and no unit's."""
        if isinstance(key, str) and key not in self.labels:
            for name, units in self.parts.items():
                if name.casefold() == key.casefold():
                    return units
        try:
            unit = self.unit(key)
        except PdpError as error:
            raise PdpError(f"{error.message}. The groups are {listing(list(self.parts))}") from None
        return range(unit, unit + 1)

    def places_between(self, receivers: range, senders: range) -> Ints:
        """Of the connections that there are to some units from others."""
        rows = np.array(receivers, np.int64)[:, None]
        along = np.array(senders, np.int64) - self.first[rows]
        places = (self.offset[rows] + along)[(along >= 0) & (along < self.count[rows])]
        return np.asarray(places[self.present[places]])

    @cached_property
    def contexts(self) -> dict[Group, Group]:
        """Each context, with the group that it copies."""
        return {group: self.group(group.copies) for group in self.groups if group.copies}

    @cached_property
    def silenced(self) -> Bools:
        return np.isin(np.arange(self.n_units), self.lesion.units if self.lesion else [])

    def with_group(self, old: Group, new: Group) -> Self:
        """For a group of the same size."""
        return replace(self, groups=tuple(new if group == old else group for group in self.groups))

    @cached_property
    def offset(self) -> Ints:
        """The place of each receiver's first slot."""
        return np.cumsum(self.count) - self.count

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A name for every unit: the user's, or else in1, h1, out1 and so on."""
        numbers = {group.prefix: itertools.count(1) for group in self.groups}
        plain = [f"{g.prefix}{next(numbers[g.prefix])}" for g in self.groups for _ in range(g.size)]
        return tuple(name or default for name, default in zip(self.names, plain, strict=True))

    @property
    def input_labels(self) -> tuple[str, ...]:
        return self.labels[: self.n_inputs]

    @property
    def hidden_labels(self) -> tuple[str, ...]:
        return self.labels[self.hidden.start : self.hidden.stop]

    @property
    def output_labels(self) -> tuple[str, ...]:
        return self.labels[self.outputs.start :]

    @cached_property
    def present(self) -> Bools:
        return np.not_equal(self.letter, ABSENT)

    @cached_property
    def learns(self) -> Bools:
        return np.equal(self.status, Status.LEARNS)

    @property
    def output_biases(self) -> Ints:
        return np.arange(self.size - self.n_outputs, self.size)

    @property
    def output_bias_state(self) -> Literal["clamped", "free", "mixed"]:
        learning = self.learns[self.output_biases]
        return "free" if learning.all() else "mixed" if learning.any() else "clamped"

    @cached_property
    def is_recurrent(self) -> bool:
        """Whether any unit hears from itself or from a later unit."""
        return any(np.any(self.senders(unit) >= unit) for unit in self.receivers)

    @cached_property
    def drawn_at(self) -> tuple[Position, ...]:
        """A position for every unit."""
        turns = (np.arange(self.n_units) + 0.5) * 2 * np.pi / self.n_units
        ring = np.round(50 + np.column_stack([40 * np.sin(turns), -50 * np.cos(turns)]), 1)
        own = self.positions or (None,) * self.n_units
        return tuple(at or (x, y) for at, (x, y) in zip(own, ring.tolist(), strict=True))

    def unit(self, key: Key) -> int:
        return locate(key, self.labels, "unit")

    def slots(self, receiver: int) -> slice:
        start = int(self.offset[receiver])
        return slice(start, start + int(self.count[receiver]))

    def senders(self, receiver: int) -> Ints:
        """The units that are really connected to this one."""
        return np.flatnonzero(self.present[self.slots(receiver)]) + int(self.first[receiver])

    def places_to(self, receiver: int) -> Ints:
        """Of its weights from those senders."""
        return np.flatnonzero(self.present[self.slots(receiver)]) + int(self.offset[receiver])

    def place(self, receiver: int, sender: int | None) -> int | None:
        """Where a weight is kept (with no sender, the bias), or None if it has no slot."""
        if sender is None:
            return self.n_slots + receiver
        along = sender - int(self.first[receiver])
        return int(self.offset[receiver]) + along if 0 <= along < self.count[receiver] else None

    def ends(self) -> tuple[Ints, Ints]:
        """The receiver and the sender of every slot."""
        receivers = np.repeat(np.arange(self.n_units), self.count)
        return receivers, np.arange(self.n_slots) + (self.first - self.offset)[receivers]

    def matrix(self, values: Array, rows: range, columns: range, fill: float = 0.0) -> Array:
        """Part of a per-place vector as [receiver, sender], with `fill` where there is no slot."""
        table = np.full((len(rows), len(columns)), fill, values.dtype)
        for row, receiver in enumerate(rows):
            first = int(self.first[receiver])
            start = max(first, columns.start)
            stop = min(first + int(self.count[receiver]), columns.stop)
            if start < stop:
                part = values[self.slots(receiver)][start - first : stop - first]
                table[row, start - columns.start : stop - columns.start] = part
        return table

    def trait(self, name: str) -> Array:
        """One field of `Constraint`, for every place."""
        by_letter: Array = np.array([getattr(constraint, name) for constraint in self.constraints])
        return by_letter[self.letter]

    @cached_property
    def links(self) -> list[Ints]:
        """The places that share each linked letter. One that the user holds has left its group."""
        letters = [k for k, constraint in enumerate(self.constraints) if constraint.linked]
        groups = (
            np.flatnonzero((self.letter == k) & (self.status != Status.HELD)) for k in letters
        )
        return [places for places in groups if len(places)]

    def rates(self, default: float | Floats) -> Floats:
        """Every place's learning rate: 0 where fixed, else its own or the default."""
        rates = np.full(self.size, default, np.float64)
        rates[list(self.own_rates)] = list(self.own_rates.values())
        return rates * self.learns

    def with_status(self, places: Ints, status: Status) -> Self:
        """Change how some places learn. Absent ones come into being."""
        letter, statuses = self.letter.copy(), self.status.copy()
        # A new weight starts as its neighbours do: at 0 in an associator, else at random.
        starts_random = status == Status.LEARNS and self.trait("random").any()
        letter[places[~self.present[places]]] = RANDOM if starts_random else ZERO
        statuses[places] = status
        return replace(self, letter=letter, status=statuses)


NO_NETWORK = Network.unconnected((), np.zeros(0, np.int64), np.zeros(0, np.int64))
