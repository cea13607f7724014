"""The models of a course, built as their examples are. A test holds the two together."""

from collections.abc import Sequence

from pdpsim.formats.bundled import data_folder
from pdpsim.formats.choices import Choices
from pdpsim.formats.sheet import read_sheet
from pdpsim.model.parameters import Value
from pdpsim.model.report import Sheet
from pdpsim.simulation import Simulation

SOURCE = "The classic models of a course"


def beside_pilot(*rows: Sequence[str]) -> Sheet:
    """Nothing was tuned to match the pilot."""
    return Sheet(
        "Compared with our pilot, which had the same design but other patterns",
        ["Measure", "Pilot", "Here"],
        rows,
    )


def semantic() -> Simulation:
    choices = Choices(name=0, inputs=(1, 2), labels=(3,), targets=tuple(range(4, 40)))
    model = _from_table("living-things.csv", choices, hidden=15)
    model.add_group("representation", 8)
    model.disconnect("hidden", "item")
    model.connect("representation", "item")
    model.connect("hidden", "representation")
    return _ready(model, "Semantic network", momentum=0, wrange=1.8, nepochs=3000, ecrit=0)


def letters() -> Simulation:
    model = _from_table("letters.csv", Choices(name=0, inputs=(1,), targets=(2,), labels=(3,)), 20)
    model.add_context("hidden")
    return _ready(model, "Letter sequences", shuffle=False, nepochs=200)


def words() -> Simulation:
    model = _from_table("sentences.csv", Choices(inputs=(0,), targets=(1,), labels=(2,)), 50)
    model.add_context("hidden")
    return _ready(model, "Word classes", shuffle=False, nepochs=6)


def past_tense() -> Simulation:
    stem, past = tuple(range(5, 23)), tuple(range(23, 42))
    choices = Choices(name=0, labels=(2, 3), frequency=4, inputs=stem, targets=past)
    model = _from_table("verbs.csv", choices, hidden=50)
    model.set_stage(["first ten"])
    return _ready(model, "Past tense", nepochs=100, ecrit=0.5)


def interference() -> Simulation:
    choices = Choices(name=0, labels=(1,), inputs=tuple(range(2, 22)), targets=tuple(range(22, 32)))
    model = _from_table("paired-lists.csv", choices, hidden=50)
    model.set_stage(["A-B"])
    return _ready(model, "Catastrophic interference", nepochs=100, ecrit=0.5)


def damage() -> Simulation:
    model = Simulation("bp")
    model.load_network(data_folder("nets") / "digits.net")
    model.load_patterns(data_folder("patterns") / "digits.pat")
    model.set_pattern_count(700)
    return _ready(
        model, "Graceful degradation", lrate=0.05, wrange=0.2, shuffle=True, nepochs=200, ecrit=5
    )


def _from_table(name: str, choices: Choices, hidden: int) -> Simulation:
    model = Simulation("bp")
    model.use_sheet(read_sheet(data_folder("patterns") / name), choices, hidden)
    model.set(lrate=0.1)
    return model


def _ready(model: Simulation, title: str, **settings: Value) -> Simulation:
    model.set(**settings)
    model.reset()
    model.editor.update(title=title)
    return model
