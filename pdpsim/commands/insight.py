"""Commands that explain, diagnose and describe."""

from pathlib import Path

import numpy as np

from pdpsim.analysis.diagnose.diagnosis import diagnosing
from pdpsim.analysis.explain import KINDS, explaining
from pdpsim.analysis.hidden.representations import comparing_table
from pdpsim.analysis.hidden.roles import REARRANGEMENTS
from pdpsim.analysis.hidden.study import studying_hidden_units
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.steps import Steps
from pdpsim.model.values import choose, full_name, look_up
from pdpsim.simulation.edits.table import to_state

_MOST_LISTED = 64
_KINDS = {kind: kind for kind in KINDS} | {"error": "delta"}


@command("explain", "KIND UNIT [OPTION...]", choices=_KINDS)
def explain(shell: Shell, kind: str, unit: str, words: list[str]) -> Steps[None]:
    """Show the arithmetic behind a number, for the current pattern. KIND is net, activation,
    target, delta, error, bias or weight; the last two show the change that learning would make. For
    a weight, name the receiver and then the sender. End a bias or a weight with `next` to see the
    change that training will make next."""
    kind = look_up(kind, _KINDS, "a kind of value")
    sender = words.pop(0) if kind == "weight" and words else None
    for word in words:
        choose(word, ["next"] if kind in ("weight", "bias") else [], "the end of the command")
    run = shell.simulation.need_network().copy()
    shell.say(str((yield from explaining(run, kind, unit, sender, next_step=bool(words)))))


@command("diagnose")
def diagnose(shell: Shell) -> Steps[None]:
    """Say why training is stuck, which patterns are to blame, and what to try."""
    shell.simulation.need_patterns()
    shell.say(str((yield from diagnosing(shell.simulation.document))))


@command("describe", "[UNIT]")
def describe(shell: Shell, unit: str | None) -> Steps[None]:
    """Say in plain words what the hidden units do or, where no short rule fits them, which patterns
    they treat alike. For one unit, list its activations too."""
    network = shell.simulation.need_network().network
    if unit is not None and network.unit(unit) not in network.hidden:
        raise PdpError(f"{network.labels[network.unit(unit)]} is not a hidden unit")
    study = yield from studying_hidden_units(shell.simulation.run, describe=unit is None)
    if unit is None:
        shell.say(str(study))
        return
    index = network.unit(unit) - network.hidden.start
    names, values = study.run.patterns.names[:_MOST_LISTED], study.activations[:, index]
    lines = [f"{study.labels[index]}: {study.sentence(index)}"]
    width = max(map(len, names))
    lines += [f"  {name:{width}} {value:5.2f}" for name, value in zip(names, values, strict=False)]
    if more := len(study.run.patterns) - len(names):
        lines.append(f"  and {more:,} more, which `save table hidden` includes")
    shell.say("\n".join(lines))


@command("symmetry", "[KIND]", choices=REARRANGEMENTS)
def symmetry(shell: Shell, kind: str | None) -> Steps[None]:
    """Check that the hidden units respond alike when the input's halves are swapped, as in a+b and
    b+a (swap), or when it is read backward (mirror)."""
    name = full_name(kind or "swap", REARRANGEMENTS, "a symmetry")
    study = yield from studying_hidden_units(shell.simulation.need_network(), describe=False)
    shell.say(study.verdict(name))


@command("inrep")
def inrep(shell: Shell) -> Steps[None]:
    """Show CHIR's table of internal representations (the hidden states that it wants for each
    pattern), and the stage that comes next."""
    shell.say(str((yield from comparing_table(shell.simulation.need_patterns()))))


@command("edit inrep", "PATTERN UNIT STATE")
def edit_inrep(shell: Shell, pattern: str, unit: str, state: str) -> None:
    """Set one entry of CHIR's table: 1 for on, and 0 or -1 for off."""
    shell.simulation.set_representation(pattern, unit, state)


@command("supply inrep", "STATE...")
def supply_inrep(shell: Shell, words: list[str]) -> None:
    """Give CHIR a whole table of hidden states, row after row. CHIR then learns that table without
    changing it."""
    table = shell.simulation.representations
    if len(words) != table.size:
        raise PdpError(
            f"expected {counted(table.size, 'state')} ({len(table):,} rows of {table.shape[1]:,}), "
            f"found {len(words):,}"
        )
    shell.simulation.supply_representations(np.reshape([*map(to_state, words)], table.shape))


@command("get inrep", "FILE")
def get_inrep(shell: Shell, file: Path) -> None:
    """Like `supply inrep`, but read the table from a text or CSV file with a line for each
    pattern."""
    shell.simulation.load_representations(file)
