"""Settings, training, testing, going back, experiments and the choice of figures."""

from collections.abc import Iterable

from pdpsim.analysis.hidden.items import NO_COLOUR
from pdpsim.analysis.time_course import EACH_STEP
from pdpsim.gui.bridge.commands.lines import (
    CommandLine,
    line_of,
    name_or_number,
    on_one_line,
)
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Value, spelled
from pdpsim.model.patterns import PatternSet
from pdpsim.model.views import PlotView, SimilarityView


def train(epochs: int) -> CommandLine:
    return line_of("train", epochs)


def train_one_run(*, shuffle: bool) -> CommandLine:
    """As many epochs as the `nepochs` parameter allows."""
    return line_of("ptrain" if shuffle else "strain")


def settle() -> CommandLine:
    return line_of("cycle")


def step(size: str) -> CommandLine:
    return line_of("step", size)


def test_all() -> CommandLine:
    return line_of("tall")


def view(patterns: PatternSet, row: int) -> CommandLine:
    return line_of("view", name_or_number(patterns.names, row))


def probe(inputs: Iterable[str]) -> CommandLine:
    return line_of("probe", *inputs)


def set_input(network: Network, unit: int, value: str) -> CommandLine:
    return line_of("give input", name_or_number(network.labels, unit), value)


def reset() -> CommandLine:
    return line_of("reset")


def new_start() -> CommandLine:
    return line_of("newstart")


def rewind(epoch: int) -> CommandLine:
    return line_of("rewind", epoch)


def undo() -> CommandLine:
    return line_of("undo")


def redo() -> CommandLine:
    return line_of("redo")


def ensemble(runs: int, levels: Iterable[str]) -> CommandLine:
    """`levels` are such as `lrate=.1,.5`."""
    return line_of("ensemble", runs, *levels)


def tally(runs: int, levels: Iterable[str]) -> CommandLine:
    return line_of("tally", runs, *levels)


def replay(seed: int, condition: str, study: str | None) -> CommandLine:
    """Without a study, the run is one of the latest experiment's."""
    return line_of("replay", seed, condition, *([study] if study else []))


def set_rule(name: str) -> CommandLine:
    return line_of("set rule", name)


def set_output_biases(state: str) -> CommandLine:
    return line_of("set mode biases", state)


def set_parameter(parameter: Parameter, value: Value, *, then_reset: bool = False) -> CommandLine:
    line = line_of("set", *parameter.menu.split(), *parameter.name.split(), spelled(value))
    return on_one_line(line, reset()) if then_reset else line


def clear_inputs() -> CommandLine:
    return line_of("clear inputs")


def sweep(kind: str, where: Iterable[str], choices: Iterable[str]) -> CommandLine:
    return line_of(f"sweep {kind}", *where, *choices)


def partitions(runs: int) -> CommandLine:
    return line_of("partitions", runs)


def similarity(view: SimilarityView, *, keeps_colour: bool = True) -> CommandLine:
    """Without `keeps_colour`, the command finds a label that suits the items."""
    choices = {
        "by": view.by,
        "colour": (view.colour or NO_COLOUR) if keeps_colour else "",
        "epochs": ",".join(map(str, view.epochs)),
        "show": view.show,
        "trails": "1" * view.trails,
    }
    return line_of("similarity", view.group, *(f"{k}={v}" for k, v in choices.items() if v))


def plot(view: PlotView) -> CommandLine:
    if view.show == "activations":
        return line_of("plot", view.show, *view.units)
    return line_of("plot", view.show, f"by={view.by or EACH_STEP}")
