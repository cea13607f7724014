"""A new model that learns to predict the next letter or word of a text."""

from dataclasses import replace

from pdpsim.formats.text import Text, parse_text
from pdpsim.model import projections, wiring
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.network import Network
from pdpsim.model.values import to_integer
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.importing import affordable_epochs
from pdpsim.simulation.edits.starting import with_new_network

USUAL_HIDDEN = {"letter": 20, "word": 50}


def use_text(
    document: Document,
    text: str,
    by: str = "letter",
    *,
    sequences: str = "none",
    hidden: int | None = None,
    context: bool = True,
    title: str = "",
) -> Document:
    """Build a backprop model that predicts the next "letter" or "word" of a text.

    `sequences` is "lines", "sentences" or, for one stream, "none".
    """
    parsed, backprop = parse_text(text, by, sequences), PROGRAMS["bp"]
    hidden = USUAL_HIDDEN[parsed.item] if hidden is None else hidden
    network = _network(parsed, to_integer(hidden, "a number of hidden units", 1, MAX_UNITS))
    if context:
        network = projections.add_context(network, network.group("hidden")).network
    settings = {
        **backprop.defaults(),
        "history": document.run.settings["history"],
        "lrate": 0.1,
        "momentum": 0.3,
        "ecrit": 0.0,  # Some of what comes next is chance, so the error never vanishes.
        "shuffle": not (context and parsed.is_stream),
        "nepochs": affordable_epochs(network, parsed.count, most=200),
    }
    run = Run.start(backprop, network, parsed.patterns(), settings)
    title = title or f"Next {parsed.item}"
    new = with_new_network(
        document, "patterns from text", run, is_rule_chosen=True, title=title, template=None
    )
    shape = f"{wiring.shape(network)} network{' with a context' * bool(context)}"
    return new.saying(f"Made {parsed}, and a {shape}.")


def _network(text: Text, hidden: int) -> Network:
    encoding = text.encoding
    sizes = [encoding.widths[0], hidden, encoding.widths[1]]
    names = (
        # A name that is a number would be taken for the unit with that number.
        *(f"{text.item} {name}" if name.isdecimal() else name for name in text.classes),
        *[""] * hidden,
        *(f"next {name}" for name in encoding.targets[0].classes),
    )
    network = PROGRAMS["bp"].new_network(sizes)
    return replace(network, names=names, encoding=encoding)
