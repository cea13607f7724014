"""The auto-associator's own 1988 commands."""

from pathlib import Path

import numpy as np

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.formats.matching import encoding_of
from pdpsim.model.encoding import typed_values
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.steps import Steps
from pdpsim.model.values import to_pattern_value
from pdpsim.simulation.edits.loading import load_weights

AA = ("aa",)


@command("test", "PATTERN", classic=True, programs=AA)
def test(shell: Shell, word: str) -> Steps[None]:
    """Run one trial without learning. Give #PATTERN for a pattern as it is, ?PATTERN to flip some
    of its signs at random, L for the last input again, or E VALUE... end for values of your own
    (the rest are 0)."""
    simulation = shell.simulation
    run, tester = simulation.need_network(), simulation.tester
    is_name = word in run.patterns.names and not (shell.in_file or _values_follow(shell))
    letter = "" if is_name else word.upper()
    if letter == "L":
        yield from tester.trying(run.arrays.external.copy(), run.pattern)
    elif letter == "E":
        values = [to_pattern_value(value) for value in shell.words.listed("a value")]
        if (spare := run.network.n_units - len(values)) < 0:
            most = counted(run.network.n_units, "value")
            raise PdpError(f"expected at most {most}, found {len(values):,}")
        yield from tester.trying(np.append(values, np.zeros(spare)))
    else:
        name = (word[1:] or shell.words.take("a pattern")) if word[:1] in ("#", "?") else word
        row = run.patterns.row(name)
        yield from tester.trying(run.patterns.inputs[row], row, noisy=word.startswith("?"))
    _report(shell)


def _values_follow(shell: Shell) -> bool:
    return shell.words.more_on_line and not (shell.words.peek() or "")[:1].isalpha()


@command("ctest", "PATTERN FIRST:unit LAST:unit", classic=True, programs=AA)
def ctest(shell: Shell, pattern: str, first: str, last: str) -> Steps[None]:
    """Test completion: blank the units from FIRST to LAST, and measure how well they come back."""
    yield from shell.simulation.tester.completing(pattern, first, last)
    _report(shell)


@command("view", "PATTERN", programs=AA)
def view(shell: Shell, pattern: str) -> Steps[None]:
    """Show one pattern, as a click on its row does."""
    yield from shell.simulation.presenting(pattern)
    _report(shell)


@command("probe", "VALUE...", programs=AA)
def probe(shell: Shell, values: list[str]) -> Steps[None]:
    """Run one trial on any inputs, without learning."""
    columns = encoding_of(shell.simulation.need_network().network).inputs
    yield from shell.simulation.tester.probing(typed_values(columns, values))
    _report(shell)


def _report(shell: Shell) -> None:
    simulation = shell.simulation
    shell.say(
        f"After {counted(simulation['cycleno'], 'cycle')}, the likeness to the pattern (vcor) is "
        f"{simulation['vcor']:.3f}, and the response along it (ndp) is {simulation['ndp']:.3f}."
    )


@command("get rpatterns", "COUNT:int CHANCE:number", classic=True, programs=AA)
def get_rpatterns(shell: Shell, count: int, chance: float) -> None:
    """Make COUNT random patterns. Each value is +1 with this CHANCE (0 to 1), and otherwise -1."""
    shell.simulation.random_patterns(count, chance)


@command("get weights", "FILE", classic=True, programs=AA)
def get_weights(shell: Shell, file: Path) -> None:
    """Load weights (.wts), and count the epochs from 0 again."""
    # Unlike the other programs, the 1988 aa did not update its screen or its log here.
    shell.simulation.editor.commit(load_weights(shell.simulation.document, file))
