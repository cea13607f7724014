"""Lesions. Each function gives a new run, and leaves the one that it is given alone."""

from dataclasses import replace

import numpy as np

from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Lesion, Status
from pdpsim.programs.base.run import Run

Random = np.random.Generator


def silenced(run: Run, group: range, share: float, random: Random) -> Run:
    """This share of the group's units lose their connections, and give no activation."""
    network = run.network
    if group.start in network.outputs and not run.program.can_silence_outputs:
        raise PdpError(f"the outputs of {run.program.title} cannot be silent; cut connections")
    units = np.array(group)
    chosen = _some(units[~network.silenced[units]], share * len(units), random)
    receivers, senders = network.ends()
    touches = np.isin(receivers, chosen) | np.isin(senders, chosen)
    places = np.flatnonzero(np.append(touches, np.isin(np.arange(network.n_units), chosen)))
    return _cut(run, places[network.present[places]], chosen)


def cut(run: Run, places: Ints, share: float, random: Random) -> Run:
    """This share of some connections are set to 0, and learn no more."""
    return _cut(run, _some(_intact(run, places), share * len(places), random), places[:0])


def disturbed(run: Run, places: Ints, deviation: float, random: Random) -> Run:
    """Normal noise is added to some weights. Those that were cut stay cut."""
    places = _intact(run, places)
    new = run.with_network(replace(run.network, lesion=_noted(run, places, places[:0])))
    new.weights[places] += random.normal(0, deviation, len(places))
    return new


def healed(run: Run) -> Run:
    """Every damaged weight is as it was before its damage. The others keep what they learned."""
    if (lesion := run.network.lesion) is None:
        return run
    status = run.network.status.copy()
    status[lesion.places] = lesion.status
    new = run.with_network(replace(run.network, status=status, lesion=None))
    for array, values in zip([new.weights, *new.per_place_state], lesion.values, strict=True):
        array[lesion.places] = values
    return new


def uncut(run: Run, places: Ints) -> Ints:
    """Without those that a lesion holds at 0."""
    if (lesion := run.network.lesion) is None:
        return places
    is_held = ~run.network.learns[places] & (run.weights[places] == 0)
    return places.compress(~(is_held & np.isin(places, lesion.places)))


def healing_to(run: Run, places: Ints, status: Status) -> Run:
    """Weights that are frozen or unfrozen while they are damaged stay so when they are healed."""
    if (lesion := run.network.lesion) is None:
        return run
    chosen, statuses, values = np.isin(lesion.places, places), lesion.status.copy(), lesion.values
    statuses[chosen] = status
    if status == Status.HELD:  # Else momentum would go on moving them.
        values = np.vstack([values[:1], values[1:] * ~chosen])
    lesion = replace(lesion, status=statuses, values=values)
    return run.with_network(replace(run.network, lesion=lesion))


def _intact(run: Run, places: Ints) -> Ints:
    """Without those that are held at 0."""
    return places.compress((run.network.status[places] != Status.HELD) | (run.weights[places] != 0))


def _some(candidates: Ints, count: float, random: Random) -> Ints:
    return np.sort(random.permutation(candidates)[: int(count + 0.5)])


def _cut(run: Run, places: Ints, units: Ints) -> Run:
    network = run.network.with_status(places, Status.HELD)
    new = run.with_network(replace(network, lesion=_noted(run, places, units)))
    for array in new.weights, *new.per_place_state:
        array[places] = 0
    return new


def _noted(run: Run, places: Ints, units: Ints) -> Lesion:
    """The lesion so far, with how these places stand before they are damaged too."""
    old = run.network.lesion
    places = np.setdiff1d(places, old.places) if old else places
    values = np.array([array[places] for array in (run.weights, *run.per_place_state)])
    new = Lesion(units, places, run.network.status[places], values)
    if old is None:
        return new
    fields = zip(vars(old).values(), vars(new).values(), strict=True)
    return Lesion(*(np.concatenate(pair, axis=-1) for pair in fields))
