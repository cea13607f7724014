"""Commands that choose a figure to look at. The choice is kept with the model."""

from collections.abc import Sequence

from pdpsim.analysis.hidden.items import epoch_words, items_of, similarity_view
from pdpsim.analysis.time_course import MEASURES, plot_view
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.values import listing, look_up

_SWITCH = {"0": False, "1": True, "off": False, "on": True}


@command("similarity", "GROUP [CHOICE...]")
def similarity(shell: Shell, group: str, words: list[str]) -> None:
    """Show which patterns a group of units treats alike, as in `similarity hidden by=item
    colour=kind epochs=100,400`. by= averages the patterns that share a label or a class, and
    colour= colours them by one. epochs= sets epochs side by side. show= is tree, map or distances,
    and trails=1 draws each item's path on the map. `save figure` and `save table` then take tree,
    map or distances."""
    said = _choices(words, ["by", "colour", "epochs", "show", "trails"])
    trails = look_up(said.get("trails", "0"), _SWITCH, "a switch")
    simulation = shell.simulation
    view = similarity_view(
        simulation.need_network(),
        group,
        said.get("by", ""),
        said.get("colour"),
        epoch_words(said.get("epochs", "")),
        said.get("show", "map" if trails else "tree"),
        trails,
    )
    simulation.editor.commit(simulation.document.showing(view))
    items = items_of(simulation.network, simulation.patterns, view.by, view.colour)
    if len(items.names) < items.total:
        advice = "" if view.by else " To average over them all, add by=LABEL."
        shell.say(f"This compares a random {len(items.names):,} of the {items.total:,}.{advice}")


@command("plot", "MEASURE [UNIT...]", choices=MEASURES)
def plot(shell: Shell, what: str, words: list[str]) -> None:
    """Plot what happens along the sequences, step by step. MEASURE is error, right or activations.
    Add by=position or by=LABEL to average the first two. `plot activations` follows the most active
    units, or the units and groups that you name, by step or by cycle. `save figure plot` and `save
    table plot` export it."""
    units = [word for word in words if not word.lower().startswith("by=")]
    by = _choices([word for word in words if word not in units], ["by"]).get("by")
    simulation = shell.simulation
    view = plot_view(simulation.need_network(), what, units, by)
    simulation.editor.commit(simulation.document.showing(view))


def _choices(words: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    said = {}
    for word in words:
        name, equals, value = word.partition("=")
        name = name.lower().replace("color", "colour")
        if not equals or name not in names:
            known = listing([f"{name}=" for name in names], "or")
            raise PdpError(f"expected {known}, with no spaces, found {quoted(word)}")
        said[name] = value
    return said
