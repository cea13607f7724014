"""The programs. A new one is a module here and an entry in `PROGRAMS`."""

from pdpsim.model.values import look_up
from pdpsim.programs.aa.program import AutoAssociator
from pdpsim.programs.base.program import Program
from pdpsim.programs.bp.program import Backprop
from pdpsim.programs.chir.program import Chir
from pdpsim.programs.cl.program import Competition
from pdpsim.programs.cs.program import ConstraintSatisfaction
from pdpsim.programs.ia.program import Reading
from pdpsim.programs.iac.program import InteractiveActivation
from pdpsim.programs.pa.program import Associator

_BUILT_IN: list[Program] = [
    Associator(),
    Backprop(),
    Chir(),
    InteractiveActivation(),
    ConstraintSatisfaction(),
    Competition(),
    AutoAssociator(),
    Reading(),
]
PROGRAMS = {program.name: program for program in _BUILT_IN}


def program_named(name: str) -> Program:
    return look_up(name, PROGRAMS, "a learning rule")


def all_variable_names() -> list[str]:
    """Of every program, since a template stays loaded when the program is switched."""
    return list(dict.fromkeys(name for program in PROGRAMS.values() for name in program.variables))
