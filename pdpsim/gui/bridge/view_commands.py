"""The command lines that choose a figure."""

from pdpsim.analysis.hidden.items import NO_COLOUR
from pdpsim.analysis.time_course import EACH_STEP
from pdpsim.gui.bridge.commands import CommandLine, _line
from pdpsim.model.views import PlotView, SimilarityView


def similarity(view: SimilarityView, *, keeps_colour: bool = True) -> CommandLine:
    """Without `keeps_colour`, the command finds a label that suits the items."""
    choices = {
        "by": view.by,
        "colour": (view.colour or NO_COLOUR) if keeps_colour else "",
        "epochs": ",".join(map(str, view.epochs)),
        "show": view.show,
        "trails": "1" * view.trails,
    }
    return _line("similarity", view.group, *(f"{k}={v}" for k, v in choices.items() if v))


def plot(view: PlotView) -> CommandLine:
    if view.show == "activations":
        return _line("plot", view.show, *view.units)
    return _line("plot", view.show, f"by={view.by or EACH_STEP}")
