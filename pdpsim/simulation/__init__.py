"""The state of a simulation, and every way of changing it."""

from pdpsim.simulation.simulation import Simulation

__all__ = ["Simulation"]
