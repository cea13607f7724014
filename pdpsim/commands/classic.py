"""The 1988 commands for files, training, testing and the screen, and their newer companions."""

from pathlib import Path

import numpy as np

from pdpsim.commands.shell import QuitRequest, Shell
from pdpsim.commands.table import command, quote
from pdpsim.formats.matching import encoding_of
from pdpsim.model.arrays import Floats
from pdpsim.model.encoding import typed_values
from pdpsim.model.errors import PdpError
from pdpsim.model.parameters import spelled
from pdpsim.model.steps import Steps
from pdpsim.model.values import choose, to_integer, to_pattern_value
from pdpsim.simulation.edits.template import template_items
from pdpsim.simulation.predicting import answers
from pdpsim.simulation.runner import standing
from pdpsim.simulation.screen import item_fields

MAX_REPEATS = 1_000_000


@command("get network", "FILE", classic=True)
def get_network(shell: Shell, file: Path) -> None:
    """Load a network (.net). The patterns stay if they fit it."""
    shell.simulation.load_network(file)


@command("get patterns", "FILE", classic=True)
def get_patterns(shell: Shell, file: Path) -> None:
    """Load patterns from a .pat file or a spreadsheet."""
    shell.simulation.load_patterns(file)


@command("get weights", "FILE", classic=True)
def get_weights(shell: Shell, file: Path) -> None:
    """Load weights (.wts). The epoch count, and the momentum that has built up, stay as they
    are."""
    shell.simulation.load_weights(file)


@command("get project", "| FILE")
def get_project(shell: Shell) -> None:
    """Open a project (.pdp), exactly as it was saved."""
    shell.simulation.load_project(
        shell.existing(_project_name(shell)), with_notebook=shell.opens_notebooks
    )


@command("get template", "FILE")
def get_template(shell: Shell, file: Path) -> None:
    """Load a screen template (.tem)."""
    shell.simulation.load_template(file)


@command("get unames", "| NAME... end", classic=True)
def get_unames(shell: Shell) -> None:
    """Name the units in order, as in `get unames left right hidden answer end`."""
    # For pa, bp and CHIR, the names may have empty lines among them.
    read = shell.words.until_end if shell.simulation.program.takes_targets else shell.words.listed
    shell.simulation.name_units(list(read("a unit's name")))


@command("save weights", "| NEWFILE", classic=True)
def save_weights(shell: Shell) -> None:
    """Save the weights. A * in the name becomes the epoch number."""
    name = shell.words.take("a file's name").replace("*", str(shell.simulation.epoch))
    shell.simulation.save_weights(shell.writable(name))


@command("save screen", "NEWFILE", classic=True)
def save_screen(shell: Shell, file: Path) -> None:
    """Add the template's screen to the end of a text file."""
    shell.simulation.save_screen(file)


@command("save project", "| NEWFILE")
def save_project(shell: Shell) -> None:
    """Save everything in one file. A name with no ending gets .pdp."""
    name, simulation = _project_name(shell), shell.simulation
    path = shell.writable(name, is_own=shell.target(name) == simulation.document.file)
    overwrite = simulation.is_changed_elsewhere(path) and shell.host.may_replace_newer(path)
    simulation.save_project(path, overwrite=overwrite)
    if summary := simulation.document.notebook.summary:  # It must never travel unseen.
        shell.say(f"Saved {path.name}, with {summary}.")


def _project_name(shell: Shell) -> str:
    name = shell.words.take("a file's name")
    return name if Path(name).suffix else f"{name}.pdp"


@command("save network", "NEWFILE")
def save_network(shell: Shell, file: Path) -> None:
    """Save the wiring as a .net file."""
    shell.simulation.save_network(file)


@command("save patterns", "NEWFILE")
def save_patterns(shell: Shell, file: Path) -> None:
    """Save the patterns as a .pat file or a spreadsheet."""
    shell.simulation.save_patterns(file)


@command("log", "| NEWFILE", classic=True)
def log(shell: Shell) -> None:
    """Add a line of the template's values to this file at each update of the screen. `log -`
    stops."""
    name = shell.words.take("a file's name or -")
    shell.simulation.log(None if name == "-" else shell.writable(name))


@command("do", "FILE | [TIMES]", classic=True)
def do(shell: Shell, file: Path) -> Steps[None]:
    """Run a file of commands once, or so many TIMES."""
    words = shell.words
    given = (words.more_on_line or shell.in_file) and not (words.peek() or "x")[:1].isalpha()
    given = given and not (words.peek() or "").startswith("#")
    return shell.doing(file, words.integer("a number of times", 0, MAX_REPEATS) if given else 1)


@command("tall", classic=True)
def tall(shell: Shell) -> Steps[None]:
    """Test all the training patterns, without learning."""
    value = yield from shell.simulation.tester.testing_all()
    shell.say(f"Tested all patterns: {shell.simulation.program.measure.name} {value:.4f}.")


@command("test", "PATTERN", classic=True)
def test(shell: Shell, word: str) -> Steps[None]:
    """Present one pattern without learning. The pattern associator can also take an input and then
    a target. Give each as #PATTERN, as ?PATTERN to add noise, or as E VALUE... end."""
    simulation = shell.simulation
    patterns = simulation.need_network().patterns
    is_pair = word.startswith(("#", "?")) or (word.upper() == "E" and shell.words.more_on_line)
    if not (simulation.program.tests_pairs and (is_pair or word == "E")):
        _report(shell, outputs := (yield from simulation.presenting(word)))
        run, row = simulation.run, patterns.row(word)
        if run.has_memory and not np.allclose(
            outputs, run.evaluate(np.array([row])).outputs, 0, 5e-4
        ):
            shell.say(
                "As in 1988, test goes on from the activations that were there. To see this "
                f"pattern after those before it, type: view {quote(word)}"
            )
        return
    inputs, input_row = _test_values(shell, word, patterns.inputs)
    other = shell.words.take("a target: #PATTERN, ?PATTERN or E")
    targets, target_row = _test_values(shell, other, patterns.targets)
    row = target_row if target_row >= 0 else input_row
    noisy = word.startswith("?"), other.startswith("?")
    _report(shell, (yield from simulation.tester.testing_pair(inputs, targets, row, noisy)))


def _test_values(shell: Shell, word: str, table: Floats) -> tuple[Floats, int]:
    """One side of the associator's test, and the pattern that it came from (or -1)."""
    if word.startswith(("#", "?")):
        row = shell.simulation.patterns.row(word[1:] or shell.words.take("a pattern"))
        return table[row], row
    choose(word, ("#PATTERN", "?PATTERN", "E"), "a test pattern")
    return np.array([to_pattern_value(value) for value in shell.words.until_end("a value")]), -1


@command("view", "PATTERN")
def view(shell: Shell, pattern: str) -> Steps[None]:
    """Show one pattern, as a click on its row does. Training is not disturbed. A network that
    remembers earlier patterns is first shown those that come before it."""
    _report(shell, (yield from shell.simulation.presenting(pattern, in_turn=True)))


@command("probe", "VALUE...")
def probe(shell: Shell, values: list[str]) -> Steps[None]:
    """Try any inputs, without learning, as in `probe 1 0`. For a model made from a table, give each
    column's number or class as the table would: in order, or as TITLE=VALUE."""
    simulation = shell.simulation
    encoding = encoding_of(simulation.need_network().network)
    outputs = yield from simulation.tester.probing(typed_values(encoding.inputs, values))
    _report(shell, outputs)
    if simulation.run.judge.sides or any(c.classes or c.is_scaled for c in encoding.targets):
        found = answers(simulation.run, outputs[None]).items()
        shell.say("\n".join(f"P{title[1:]}: {spelled(answer)}" for title, (answer,) in found))


@command("cycle", classic=True)
def cycle(shell: Shell) -> Steps[None]:
    """Let a network that settles, or backprop in cascade mode, run for `ncycles` more cycles."""
    if shell.simulation.program.learns:
        _report(shell, (yield from shell.simulation.tester.cycling()))
    else:
        shell.say((yield from shell.simulation.runner.training()).message)


def _report(shell: Shell, outputs: Floats) -> None:
    if not shell.simulation.program.learns:
        shell.say(standing(shell.simulation.run))
        return
    more = " ..." if len(outputs) > 30 else ""
    shell.say("Output: " + " ".join(f"{value:.3f}" for value in outputs[:30]) + more)


@command("reset", classic=True)
def reset(shell: Shell) -> None:
    """Start again from the same seed. Frozen and clamped weights keep their values."""
    shell.simulation.reset()


@command("new", listed=False)  # The 1988 short form, which `new reader` would otherwise hide.
@command("newstart", classic=True)
def newstart(shell: Shell) -> None:
    """Start again from the next seed."""
    shell.simulation.new_start()


@command("undo", journaled=False)
def undo(shell: Shell) -> None:
    """Take back the last edit, load, reset or training run."""
    shell.say(f"Undid: {shell.simulation.undo()}.")


@command("redo", journaled=False)
def redo(shell: Shell) -> None:
    """Do again what was undone."""
    shell.say(f"Redid: {shell.simulation.redo()}.")


@command("journal", journaled=False)
def journal(shell: Shell) -> None:
    """List the commands that made this model, typed or clicked. A project keeps them."""
    shell.say("\n".join(shell.simulation.journal))


@command("rewind", "EPOCH:int")
def rewind(shell: Shell, epoch: int) -> Steps[None]:
    """Go back, or forward again, to the end of this epoch."""
    return shell.simulation.runner.rewinding(epoch)


@command("disp state", classic=True)
def disp_state(shell: Shell) -> None:
    """Show the template's screen."""
    shell.simulation.update_screen()
    shell.host.show_screen(shell.simulation.screen_text())


@command("disp", "ITEM", classic=True)
def disp_item(shell: Shell, name: str) -> None:
    """Show one item of the template, even if its display level hides it."""
    simulation, rows = shell.simulation, dict[int, str]()
    for item in template_items(simulation.document, name):
        for field in item_fields(item, simulation.run, standout=False):
            start = rows.get(field.row, "").ljust(field.column - item.column)
            rows[field.row] = start + field.text
    shell.say("\n".join(text for _, text in sorted(rows.items())))


@command("disp opt", "ITEM OPTION VALUE:number", classic=True)
def disp_option(shell: Shell, name: str, option: str, value: float) -> None:
    """Change how an item of the template is shown. OPTION is level, digits or scale."""
    shell.simulation.set_item_option(name, option, value)


@command("disp opt standout", "SWITCH:int", classic=True)
def disp_standout(shell: Shell, value: int) -> None:
    """With 1, the template shows negative numbers with its colours reversed. With 0, it marks them
    with signs or letters."""
    shell.simulation.set(standout=to_integer(value, "0 or 1", 0, 1))


@command("clear", classic=True)
def clear(shell: Shell) -> None:
    """Blank the template's screen until its next update."""
    shell.simulation.screen_log.is_cleared = True


@command("run", classic=True)
def run(shell: Shell) -> None:
    """Does nothing but give an error. In 1988 it started another program, which is not safe."""
    raise PdpError("run is refused: pdpsim never starts another program for a command")


@command("quit", "[y]", classic=True)
def quit_(shell: Shell, answer: str | None) -> None:
    """Leave pdpsim. In the window, it ends only the command file that it is in."""
    if answer is None or not answer.lower().startswith("n"):
        raise QuitRequest
