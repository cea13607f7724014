"""Commands that write in the notebook, and that make a report of it.

They stay out of the journal, which would keep a name after the notebook was emptied.
"""

from pathlib import Path

from pdpsim.analysis.method import method_lines
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import look_up, to_name
from pdpsim.simulation.snapshot import Snapshot


@command("student", "[NAME...]", journaled=False)
def student(shell: Shell, words: list[str]) -> None:
    """Write your name in the notebook, or show the name that is there."""
    if words:
        shell.simulation.editor.write(lambda notebook: notebook.signed(to_name(" ".join(words))))
    name = shell.simulation.document.notebook.student
    shell.say(f"This is {name}'s notebook." if name else "The notebook has no name in it.")


@command(
    "pin",
    "FIGURE [CAPTION...]",
    choices=("weights", "network", "curve", "regions", "tree", "map"),
    journaled=False,
)
def pin(shell: Shell, name: str, caption: list[str]) -> None:
    """Keep a figure in the notebook as it is now, with the settings and the seed behind it.
    The figures are those of `save figure`."""
    from pdpsim.figures.figure import Notice  # Qt is loaded only when something is drawn.
    from pdpsim.figures.pinning import pin_of
    from pdpsim.figures.registry import FIGURES

    make, simulation = look_up(name, FIGURES, "a figure"), shell.simulation
    simulation.need_network()
    if isinstance(figure := make(Snapshot.of(simulation)), Notice):
        raise PdpError(f"there is nothing to pin yet. {figure.title}")
    made = pin_of(figure, method_lines(simulation.document), to_name(" ".join(caption)))
    simulation.editor.write(lambda notebook: notebook.with_pin(made))
    shell.say(f"Pinned as figure {len(simulation.document.notebook.pins)} of the notebook.")


@command("save report", "| NEWFILE", journaled=False)
def save_report(shell: Shell) -> None:
    """Make a PDF to hand in: the notebook's answers, figures and results, and the present model.
    A name with no ending gets .pdf."""
    from pdpsim.figures.hand_in import save_report

    name, document = shell.words.take("a file's name"), shell.simulation.document
    if Path(name).suffix.lower() not in ("", ".pdf"):
        raise PdpError("expected a name that ends in .pdf", Path(name))
    if not (document.notebook.summary or document.network.n_units):
        raise PdpError("there is nothing to report yet: open a lesson or a model first")
    path = shell.writable(name if Path(name).suffix else f"{name}.pdf")
    said = f"Saved {path.name} ({counted(save_report(document, path), 'page')})."
    if not document.notebook.student:
        said += " It has no name on it: type student and your name, and save it again."
    shell.say(said)
