"""pdpsim, a classroom simulator of connectionist networks.

>>> import pdpsim
>>> sim = pdpsim.example("xor")
>>> sim.train().solved
True
"""

from pdpsim.analysis.experiments import ensemble, sweep, tally
from pdpsim.analysis.insight import describe, diagnose, explain, similarity, time_course, verdict
from pdpsim.analysis.marks import marks
from pdpsim.analysis.studies import run_study
from pdpsim.api import allow_any_printing, command, example, open
from pdpsim.model.errors import DivergedError, PdpError, UnsuitableError
from pdpsim.simulation import Simulation

allow_any_printing()

__all__ = [
    "DivergedError",
    "PdpError",
    "Simulation",
    "UnsuitableError",
    "command",
    "describe",
    "diagnose",
    "ensemble",
    "example",
    "explain",
    "marks",
    "open",
    "run_study",
    "similarity",
    "sweep",
    "tally",
    "time_course",
    "verdict",
]
