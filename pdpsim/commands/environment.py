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
    """Label patterns: `label kind irregular go see` marks go and see as irregular, under the title
    kind. Patterns with the same label form a set, with its own score and curve. An empty TEXT ("")
    takes the label away."""
    shell.simulation.set_label(title, text, patterns)


@command("frequency", "TIMES:number PATTERN...")
def frequency(shell: Shell, times: float, patterns: list[str]) -> None:
    """Present these patterns, or labelled sets of them, so many TIMES in each epoch."""
    shell.simulation.set_frequency(times, patterns)


@command("sequence start", "PATTERN...")
def sequence_start(shell: Shell, patterns: list[str]) -> None:
    """Begin a sequence at each of these patterns. The network's memory is cleared there, and
    shuffling keeps each sequence whole."""
    shell.simulation.set_starts(patterns)


@command("sequence join", "PATTERN...")
def sequence_join(shell: Shell, patterns: list[str]) -> None:
    """Make each of these patterns continue the sequence of the one before it."""
    shell.simulation.set_starts(patterns, is_start=False)


@command("stage", "[SET...]")
def stage(shell: Shell, sets: list[str]) -> None:
    """From now on, train on only these sets of labelled patterns. The others are still scored.
    `stage all` trains on every set again."""
    if sets:
        shell.simulation.set_stage(sets)
    patterns = shell.simulation.need_network().patterns
    names, count = listing(patterns.stage) or "all", counted(len(patterns.training_rows), "pattern")
    shell.say(f"Training is on {names}: {count}.")


@command("text", "TEXT [CHOICE...]")
def text(shell: Shell, typed: str, words: list[str]) -> None:
    r"""Build a model that predicts the next letter or word of a text. Put the text in quotes, with
    \n between lines. Choose by=letter or by=word, and sequences=lines, sentences or none (one long
    stream). hidden=20 gives it 20 hidden units, and context=0 leaves out its context units."""
    _use_text(shell, typed.replace(r"\n", "\n"), words)


@command("get corpus", "FILE [CHOICE...]")
def get_text(shell: Shell, file: Path, words: list[str]) -> None:
    """Like `text`, but read the text from a plain text file."""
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
