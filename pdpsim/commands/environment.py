"""Commands for the patterns' labels, frequencies and sequences, and for training in stages."""

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.model.errors import counted
from pdpsim.model.values import listing


@command("label", "TITLE TEXT PATTERN...")
def label(shell: Shell, title: str, text: str, patterns: list[str]) -> None:
    """Label patterns, as in `label kind irregular go see`. Each text makes a set with a score and
    a curve of its own. The text "" takes the label away."""
    shell.simulation.set_label(title, text, patterns)


@command("frequency", "X PATTERN...")
def frequency(shell: Shell, times: float, patterns: list[str]) -> None:
    """Have these patterns, or these sets of them, come X times in each epoch."""
    shell.simulation.set_frequency(times, patterns)


@command("sequence start", "PATTERN...")
def sequence_start(shell: Shell, patterns: list[str]) -> None:
    """Begin a sequence at each of these patterns. The network's memory is cleared there, and
    shuffling keeps each sequence whole."""
    shell.simulation.set_starts(patterns)


@command("sequence join", "PATTERN...")
def sequence_join(shell: Shell, patterns: list[str]) -> None:
    """Have each of these patterns go on from the one before it."""
    shell.simulation.set_starts(patterns, is_start=False)


@command("stage", "[SET...]")
def stage(shell: Shell, sets: list[str]) -> None:
    """Train on only these sets of labelled patterns from now on, or on `all`. The others are still
    scored."""
    if sets:
        shell.simulation.set_stage(sets)
    patterns = shell.simulation.need_network().patterns
    names, count = listing(patterns.stage) or "all", counted(len(patterns.training_rows), "pattern")
    shell.say(f"Training is on {names}: {count}.")
