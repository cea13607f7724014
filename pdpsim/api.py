"""The functions at the top of the `pdpsim` package."""

import codecs
import io
import sys
from pathlib import Path

from pdpsim.commands import Host, Shell, quote
from pdpsim.commands.opening import opening
from pdpsim.model.steps import finish
from pdpsim.simulation import Simulation

_PLAIN = {"−": "-", "–": "-", "∞": "inf", "×": "x", "→": "->", "←": "<-", "…": "...", "Σ": "sum"}


class _Transcript(Host):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def say(self, text: str) -> None:
        self.lines.append(text)


def open(file: str | Path, *more: str | Path, rule: str | None = None) -> Simulation:
    """Open a project, a start-up file, a template or a network, with its companions."""
    simulation = Simulation(rule or "bp")
    shell = Shell(simulation, _Transcript())
    finish(opening(shell, [shell.existing(str(name)) for name in (file, *more)], rule))
    return simulation


def example(name: str) -> Simulation:
    """One of the examples, ready to train."""
    simulation = Simulation()
    command(simulation, f"example {quote(name)}")
    return simulation


def command(simulation: Simulation, text: str) -> str:
    """Carry out commands as the console would, and give what they print."""
    transcript = _Transcript()
    Shell(simulation, transcript).run(text)
    return "\n".join(transcript.lines)


def allow_any_printing() -> None:
    """Piped on Windows, `print` refuses such as ∞ and −. From now on it spells them plainly."""

    def plainly(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        refused = error.object[error.start : error.end]
        return "".join(_PLAIN.get(letter, "?") for letter in refused), error.end

    out = sys.stdout
    if (
        isinstance(out, io.TextIOWrapper)
        and out.errors in ("strict", "surrogateescape")
        and "utf" not in out.encoding.lower()
    ):
        codecs.register_error("pdpsim", plainly)
        out.reconfigure(errors="pdpsim")
