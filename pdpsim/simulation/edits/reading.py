"""What the reading model is shown, what it is asked, and which words it knows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pdpsim.formats import files
from pdpsim.formats.lexicon import read_lexicon
from pdpsim.model.errors import PdpError, blame, quoted
from pdpsim.model.values import to_integer
from pdpsim.programs import program_named
from pdpsim.programs.base.run import Run
from pdpsim.programs.ia import font, readout
from pdpsim.programs.ia.kernel import Config, State
from pdpsim.programs.ia.parameters import MOST_FIELDS, PUBLISHED
from pdpsim.programs.ia.program import Reading
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.settings import set_parameters
from pdpsim.simulation.edits.starting import begun_again, new_start, reset
from pdpsim.simulation.timeline import Timeline

USUAL_CYCLES = 40


def new_reader() -> Document:
    """With pdpsim's own words and the published strengths."""
    program = program_named(Reading.name)
    document = set_parameters(Document.empty(program), ncycles=USUAL_CYCLES, **PUBLISHED)
    return replace(document, title=program.title, unsaved=False)


def reader_in(document: Document) -> Run[Config, State]:
    if not document.program.reads_words or not document.network.n_units:
        raise PdpError("this needs the reading model. To start one, type: new reader")
    return document.run


def load_words(document: Document, file: str | Path) -> Document:
    """Take the lexicon from a word list. The trial and the forced choice stay."""
    old, path = reader_in(document), files.existing(file)
    assert isinstance(old.program, Reading)
    with blame(path):
        run = old.program.knowing(read_lexicon(path), old.settings)
    run.program.carry_over(old, run, np.full(run.network.n_units, -1))
    run.program.begin(run)
    return begun_again(document, "open words", run, timeline=Timeline())


def set_trial(document: Document, fields: Mapping[int, str | Sequence[str]]) -> Document:
    """Give what is shown from each cycle on, and start anew: `{1: "cave", 16: "####"}`.

    A field with " in it is a list: its text, and then two words of digits for each ".
    """
    run = reader_in(document).copy()
    trial = run.state.trial
    if len(fields) > MOST_FIELDS:
        raise PdpError(f"a trial has up to {MOST_FIELDS} fields, not {len(fields):,}")
    trial.onsets[:], trial.text[:], trial.rubbed[:] = 0, ord(font.BLANK), False
    for k, (onset, field) in enumerate(sorted(fields.items())):
        text, *digits = [field] if isinstance(field, str) else field
        text = font.checked_display(text)
        if len(digits) != 2 * text.count(font.GIVEN):
            raise PdpError(f'each " needs two words of {font.STROKES} digits: absent, then present')
        trial.onsets[k], trial.text[k] = to_integer(onset, "a cycle", 1), list(text.encode())
        trial.fields[k] = [
            font.given_detectors(digits.pop(0), digits.pop(0))
            if character == font.GIVEN
            else font.DETECTORS[character]
            for character in text
        ]
    return new_start(document.edited("trial", run)).called("trial")


def rub_stroke(document: Document, position: int, stroke: int, *, out: bool = True) -> Document:
    """Hide one stroke's place in the first field, or show it again, and go back to cycle 0."""
    run = reader_in(document).copy()
    stroke = to_integer(stroke, "a stroke", 0, font.STROKES - 1)
    run.state.trial.rubbed[_position(position), stroke] = out
    label = "rub out stroke" if out else "restore stroke"
    return reset(document.edited(label, run)).called(label)


def force_choice(
    document: Document, position: int | None, right: str = "", wrong: str = ""
) -> Document:
    """Ask which of two letters was in a position, counted from 0. None asks nothing."""
    run = reader_in(document).copy()
    choice = (-1,) * 3 if position is None else (_position(position), *map(_letter, (right, wrong)))
    if position is not None and choice[1] == choice[2]:
        raise PdpError(f"a choice needs two different letters, and both are {right.upper()}")
    run.state.trial.choice[:] = choice
    run.state.best_choice[0] = readout.chance_right(run)
    return document.edited("forced choice", run)


def list_units(
    document: Document, words: Sequence[str] = (), letters: Sequence[Sequence[str]] = ()
) -> Document:
    """Fix the words, and each position's letters, that the template shows. With none, it shows
    those that are active."""
    run = reader_in(document).copy()
    pools = [*enumerate(letters[: font.POSITIONS]), (readout.WORDS, words)]
    run.state.trial.listed[:] = False
    for number, names in pools:
        if len(names) > (most := readout.MOST_LISTED[number]):
            raise PdpError(f"this list has room for {most}, not {len(names):,}")
        units = {readout.name_of(run, unit): unit for unit in readout.pool(run, number)}
        for place, name in enumerate(names):
            if (unit := units.get(name.lower())) is None:
                what = "a word that the model knows" if number == readout.WORDS else "a letter"
                raise PdpError(f"expected {what}, found {quoted(name)}")
            run.state.trial.listed[unit], run.state.trial.list_order[unit] = True, place
    return document.edited("display list", run)


def _position(position: int) -> int:
    return to_integer(position, "a position", 0, font.POSITIONS - 1)


def _letter(text: str) -> int:
    if text.lower() not in list(font.ALPHABET):
        raise PdpError(f"expected one letter from A to Z, found {quoted(text)}")
    return font.ALPHABET.index(text.lower())
