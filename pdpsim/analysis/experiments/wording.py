"""Settings as a report words them."""

import re
from contextlib import suppress

from pdpsim.model.errors import PdpError
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program


def worded(settings: str, program: Program) -> str:
    """A text such as "lrate 0.2, rule bp" in the window's words: "learning rate 0.2, Backprop"."""

    def reword(part: str) -> str:
        name, _, value = part.partition(" ")
        if name == "rule" and value in PROGRAMS:
            return PROGRAMS[value].title
        owner = next((p for p in (program, *PROGRAMS.values()) if name in p.parameters), None)
        if owner is None or not re.fullmatch(r"\S+( \(ours\))?", value):
            return part
        parameter = owner.parameters[name]
        with suppress(PdpError):
            if not parameter.choices:
                return parameter.worded(parameter.parse(value))
        return parameter.worded(value) if parameter.choices else part

    return ", ".join(map(reword, settings.split(", ")))
