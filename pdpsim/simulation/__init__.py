"""The state of a simulation, and every way of changing it."""

from pdpsim.simulation.representations import Representations
from pdpsim.simulation.storage import Storage
from pdpsim.simulation.training import Training


class Simulation(Training, Storage, Representations):
    """A network, its patterns and a learning rule.

    A click, a typed command and a Python call all come to these methods. One that fails raises
    `PdpError` and changes nothing; one that changes something can be undone.
    """
