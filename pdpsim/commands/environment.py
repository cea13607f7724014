"""Commands for the patterns' labels, frequencies and sequences, for stages, and for text."""

from collections.abc import Sequence
from pathlib import Path

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.formats.files import read_text
from pdpsim.model.errors import PdpError, counted, quoted
from pdpsim.model.values import full_name, listing, to_integer
from pdpsim.simulation.edits.text import use_text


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


@command("text", "TEXT [CHOICE...]")
def text(shell: Shell, typed: str, words: list[str]) -> None:
    r"""Build a model that predicts the next letter or word of a text in quotes, with \n between
    lines. by= is letter or word. sequences= is lines, sentences or none (one stream). hidden=N
    sizes the network, and context=0 leaves out its context."""
    _use_text(shell, typed.replace(r"\n", "\n"), words)


@command("get corpus", "FILE [CHOICE...]")
def get_text(shell: Shell, file: Path, words: list[str]) -> None:
    """Like text, for a file of plain text."""
    _use_text(shell, read_text(file), words, file.stem)


def _use_text(shell: Shell, text: str, words: list[str], title: str = "") -> None:
    said = choices_in(words, ("by", "sequences", "hidden", "context"))
    made = use_text(
        shell.simulation.document,
        text,
        said.get("by", "letter"),
        sequences=said.get("sequences", "none"),
        hidden=to_integer(said["hidden"], "a number of hidden units") if "hidden" in said else None,
        context=bool(to_integer(said.get("context", 1), "a value for context", 0, 1)),
        title=title,
    )
    shell.simulation.editor.commit(made)


def choices_in(words: list[str], keys: Sequence[str]) -> dict[str, str]:
    """Words such as `by=word`, under their keys' full names."""
    said = {}
    for word in words:
        key, _, value = word.partition("=")
        if not value:
            expected = listing([f"{key}=" for key in keys], "or")
            raise PdpError(f"expected {expected} and a value, found {quoted(word)}")
        said[full_name(key, keys, "a choice")] = value
    return said
