"""Damaging a network, and healing it. A lesion is drawn from the run's seed, or from `seed`."""

from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import Key, exact, to_number
from pdpsim.programs.base import damage
from pdpsim.programs.base.run import Run
from pdpsim.simulation.changes import random_for
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.groups import places_of


def lesion_units(document: Document, group: Key, share: float, seed: int | None = None) -> Document:
    """Silence a share, from 0 to 1, of a group's units."""
    old = document.need_network()
    run = damage.silenced(
        old, old.network.units_named(group), to_share(share), random_for(old, seed)
    )
    count = int(run.network.silenced.sum() - old.network.silenced.sum())
    return document.edited("lesion", run).saying(f"Silenced {counted(count, 'unit')}.")


def lesion_connections(
    document: Document, receiver: Key, sender: Key, share: float, seed: int | None = None
) -> Document:
    """Cut a share, from 0 to 1, of a projection."""
    old, places = document.run, places_of(document, receiver, sender)
    run = damage.cut(old, places, to_share(share), random_for(old, seed))
    count = counted(_damaged(run) - _damaged(old), "connection")
    return document.edited("lesion", run).saying(f"Cut {count} of the {len(places):,}.")


def lesion_noise(
    document: Document, receiver: Key, sender: Key, deviation: float, seed: int | None = None
) -> Document:
    """Add normal noise with this standard deviation to a projection's weights."""
    places, random = places_of(document, receiver, sender), random_for(document.run, seed)
    return document.edited(
        "lesion", damage.disturbed(document.run, places, to_deviation(deviation), random)
    )


def heal(document: Document) -> Document:
    """Put every damaged weight back exactly as it was."""
    if document.need_network().network.lesion is None:
        return document
    return document.edited("heal", damage.healed(document.run))


def to_share(value: float) -> float:
    if not 0 <= (share := to_number(value, "a share")) <= 1:
        raise PdpError(f"a share is from 0 to 1, such as 0.25 for a quarter, not {exact(share)}")
    return share


def to_deviation(value: float) -> float:
    if not 0 <= (deviation := to_number(value, "a standard deviation")) <= 1e6:
        raise PdpError(f"a standard deviation is from 0 to 1,000,000, not {exact(deviation)}")
    return deviation


def _damaged(run: Run) -> int:
    """How many weights are held at 0."""
    return int((~run.network.learns & run.network.present & (run.weights == 0)).sum())
