"""The commands of the reading model: those of the 1988 `ia`, and a few more."""

from pathlib import Path

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import Quoted, command
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import full_name, to_integer
from pdpsim.programs.ia import font, readout
from pdpsim.simulation.edits import reading

IA = ("ia",)
_PRINTED_PER_LINE = 8


@command("new reader")
def new_reader(shell: Shell) -> None:
    """Start the interactive activation model of reading, with its published strengths."""
    shell.simulation.open_document(reading.new_reader(), "new reader")


@command("get words", "FILE", programs=IA)
def get_words(shell: Shell, file: Path) -> None:
    """Load the words that the model knows: one on each line, each with a number for how common it
    is."""
    shell.simulation.load_words(file)
    count = len(readout.pool(shell.simulation.run, readout.WORDS))
    shell.say(f"The model knows the {counted(count, 'word')} of {file.name}.")


@command("trial", "| CYCLE FIELD... end", classic=True, programs=IA)
def trial(shell: Shell) -> None:
    """Start a new trial, and say what is shown when: `trial 1 cave 16 #### end` shows CAVE from
    cycle 1 and a mask from cycle 16. A FIELD is the four characters that are shown. Besides
    letters, it may hold _ (nothing), # (a mask), * (K or R), ? (random strokes), . (a faint blank)
    and " (strokes given by two words of 14 digits: absent, then present)."""
    words, fields = shell.words, dict[int, str | list[str]]()
    for word in words.listed("the cycle at which a field appears"):
        onset = to_integer(word, "a later cycle" if fields else "a cycle", max([0, *fields]) + 1)
        text = words.take("a field of four characters")
        if isinstance(text, Quoted) and len(text) != font.POSITIONS:  # Its " are characters.
            text = '"' + text.replace('"', '""') + '"'
        count = 2 * font.checked_display(text).count(font.GIVEN)
        fields[onset] = [text, *(words.take(f"{font.STROKES} digits") for _ in range(count))]
    shell.simulation.set_trial(fields)


@command("rub out", "POSITION STROKE", programs=IA)
def rub_out(shell: Shell, position: str, stroke: str, *, out: bool = True) -> None:
    """Rub out a stroke (0 to 13) of a letter (position 0 to 3) in the trial's first field, so that
    the model cannot tell whether it is there."""
    numbers = to_integer(position, "a position"), to_integer(stroke, "a stroke")
    shell.simulation.rub_stroke(*numbers, out=out)


@command("rub in", "POSITION STROKE", programs=IA)
def rub_in(shell: Shell, position: str, stroke: str) -> None:
    """Let a stroke that was rubbed out be seen again."""
    rub_out(shell, position, stroke, out=False)


@command("fcspec", "| POSITION RIGHT WRONG", classic=True, programs=IA)
def fcspec(shell: Shell) -> None:
    """Set a forced choice: ask which of two letters, RIGHT or WRONG, was in a position (0 to 3).
    `fcspec -` asks nothing."""
    words = shell.words
    if words.accept("-"):
        shell.simulation.force_choice(None)
    else:
        position = words.integer("a position or -", 0, font.POSITIONS - 1)
        letters = words.take("the right letter"), words.take("the wrong letter")
        shell.simulation.force_choice(position, *letters)


@command("get dlist", "| WORD... end LETTER... end", classic=True, programs=IA)
def get_dlist(shell: Shell) -> None:
    """Fix what the template lists: some words, and then letters for each of the four positions.
    After `get dlist -` it lists those that are active."""
    if shell.words.accept("-"):
        shell.simulation.list_units()
    else:
        words = list(shell.words.listed("a word"))
        letters = [list(shell.words.listed("a letter")) for _ in range(font.POSITIONS)]
        shell.simulation.list_units(words, letters)


@command("disp opt wthresh", "THRESHOLD:number", classic=True, programs=IA)
def word_threshold(shell: Shell, value: float) -> None:
    """The template lists the words whose activation is above this."""
    shell.simulation.set(wthresh=value)


@command("disp opt lthresh", "THRESHOLD:number", classic=True, programs=IA)
def letter_threshold(shell: Shell, value: float) -> None:
    """The template lists the letters whose activation is above this."""
    shell.simulation.set(lthresh=value)


@command("print", "WORDS LETTERS PROBABILITIES", classic=True, programs=IA)
def print_units(shell: Shell, *answers: str) -> None:
    """List every word's activation, every letter's activation, and every letter's response
    probability. Give y or n for each of the three, as in `print y n n`."""
    run = reading.reader_in(shell.simulation.document)
    words, letters, chances = (full_name(a, ("yes", "no"), "an answer") == "yes" for a in answers)
    positions = range(font.POSITIONS)
    for title, numbers in (
        ("activations", [readout.WORDS] * words + [*positions] * letters),
        ("probabilities", [*positions] * chances),
    ):
        for number in numbers:
            units = readout.pool(run, number)
            is_chance = title == "probabilities"
            values = (
                readout.probabilities(run, number) if is_chance else run.arrays.activation[units]
            )
            cells = [
                f"{readout.name_of(run, u)} {x:6.3f}" for u, x in zip(units, values, strict=True)
            ]
            starts = range(0, len(cells), _PRINTED_PER_LINE)
            lines = ["  ".join(cells[k : k + _PRINTED_PER_LINE]) for k in starts]
            shell.say("\n".join([f"The {title} of {run.network.group_of(units[0]).name}:", *lines]))


@command("give input", "UNIT VALUE:number", programs=IA)
def give_input(shell: Shell, unit: str, value: float) -> None:
    """Refused: the reading model takes its input from a trial."""
    raise PdpError("the reading model takes its input from a display. Try: trial 1 work end")
