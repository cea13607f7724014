"""The command lines that the window builds, and the ids of its panels."""

import inspect
from pathlib import Path
from typing import get_args

import pytest

import pdpsim
from pdpsim.commands import Shell
from pdpsim.commands.table import resolve, split
from pdpsim.figures.parts import Part
from pdpsim.formats.guessing import guess
from pdpsim.formats.sheet import parse_sheet
from pdpsim.formats.words import Words
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.panel_ids import PanelId, panel_in_link
from pdpsim.gui.panels.registry import PANELS
from pdpsim.model.projections import Projection
from pdpsim.model.views import PlotView, SimilarityView
from pdpsim.programs import PROGRAMS

XOR = pdpsim.example("xor")
NETWORK, PATTERNS = XOR.network, XOR.patterns
WEIGHT, FILE = Part("weight", 4, 2), Path("my work.csv")
SHEET = parse_sheet("a,b\n0,1\n1,0")

# For each builder: the command that its line must reach, then its arguments.
EXAMPLES = {
    "example": ("example", "xor"),
    "set_shape": ("set shape", "input", (8, 8)),
    "label": ("label", PATTERNS, [0], "kind", "two words"),
    "frequency": ("frequency", PATTERNS, [0], "2"),
    "sequence": ("sequence start", PATTERNS, [0], True),
    "stage": ("stage", ["all"]),
    "use_text": ("text", "ba dii", "letter", "none", 5, True),
    "sweep": ("sweep units", "units", ["hidden"], []),
    "similarity": ("similarity", SimilarityView("hidden")),
    "plot": ("plot", PlotView("error")),
    "settle": ("cycle",),
    "new_model": ("start", "cs", "build 4"),
    "build_memory": ("build memory", FILE),
    "add_unit": ("add unit", "rain", "pool", None),
    "remove_unit": ("remove unit", NETWORK, 2),
    "move_unit": ("move unit", NETWORK, 2, (10, 20)),
    "clear_inputs": ("clear inputs",),
    "tally": ("tally", 10, ["cooling=2,20"]),
    "set_input": ("give input", NETWORK, 1, "1"),
    "set_activation": ("set group", "hidden", "tanh"),
    "add_group": ("add group", "extra", 3),
    "add_context": ("add context", "hidden"),
    "rename_group": ("rename", "hidden", "middle"),
    "resize_group": ("resize", "hidden", 3),
    "order_classes": ("order classes", "kind", ["b", "a"]),
    "remove_piece": ("remove group", NETWORK, "hidden"),
    "randomize": ("random weights", NETWORK, Projection("hidden", "input"), 1),
    "lesion": ("lesion units", NETWORK, "units", "hidden", 0.5, 1),
    "heal": ("heal",),
    "open_files": ("open", [FILE]),
    "import_sheet": ("import", FILE, SHEET, guess(SHEET), 2, None),
    "save": ("save project", "project", FILE),
    "save_figure": ("save figure", "curve", FILE),
    "save_table": ("save table", "curve", FILE),
    "train": ("train", 5),
    "train_one_run": ("ptrain", {"shuffle": True}),
    "step": ("step", "epoch"),
    "test_all": ("tall",),
    "view": ("view", PATTERNS, 1),
    "probe": ("probe", ["0", "1"]),
    "reset": ("reset",),
    "new_start": ("newstart",),
    "rewind": ("rewind", 3),
    "undo": ("undo",),
    "redo": ("redo",),
    "ensemble": ("ensemble", 5, ["lrate=.1,.5"]),
    "replay": ("replay", 1, "lrate 0.1", None),
    "set_rule": ("set rule", "bp"),
    "set_output_biases": ("set mode biases", "free"),
    "set_parameter": ("set seed", PROGRAMS["bp"].parameters["seed"], "2"),
    "build": ("build", [2, 2, 1], {"skip": True, "chain": False}),
    "add_hidden": ("add hidden",),
    "remove_hidden": ("remove hidden", NETWORK, 2),
    "rename_unit": ("set config uname", NETWORK, 2, "x"),
    "add_connection": ("add connection", NETWORK, WEIGHT),
    "remove_connection": ("remove connection", NETWORK, WEIGHT),
    "set_weight": ("set weight", NETWORK, WEIGHT, "1"),
    "freeze": ("freeze weight", NETWORK, WEIGHT),
    "unfreeze": ("unfreeze bias", NETWORK, Part("bias", 4)),
    "generate": ("generate", "parity", 3),
    "add_pattern": ("add pattern", "p4"),
    "add_point": ("add pattern", "p4", [0.5, -0.25, 1]),
    "move_point": ("fill", 0, 0.5, -0.25),
    "remove_patterns": ("remove patterns", PATTERNS, [0, 1]),
    "rename_pattern": ("set env pname", PATTERNS, 0, "x"),
    "fill": ("fill", 0, 1, 1, ["1"]),
    "hold_out": ("hold out", PATTERNS, [0]),
    "hold_in": ("hold in", PATTERNS, [0]),
    "hold_test": ("hold test",),
    "predict": ("predict", FILE, FILE),
    "hold_in_all": ("hold in",),
    "random_subset": ("random subset", 2, 1),
    "random_targets": ("random targets", 1),
    "negatives": ("negatives", "inputs", "values"),
    "keep_table": ("set mode keeptable", True),
    "edit_table": ("edit inrep", NETWORK, PATTERNS, 0, 2, -1),
    "supply_table": ("supply inrep", [[1, -1]]),
    "load_table": ("get inrep", FILE),
    "trial": ("trial", [(1, "work")]),
    "force_choice": ("fcspec", None),
    "rub": ("rub out", 0, 3, {"out": True}),
    "partitions": ("partitions", 10),
    "random_patterns": ("get rpatterns", 4, 0.5),
    "load_words": ("get words", FILE),
    "import_inputs": ("import", FILE),
}
RULES = {"tally": "cs", "partitions": "cl", "trial": "ia", "force_choice": "ia", "rub": "ia"}
RULES |= {"random_patterns": "aa", "load_words": "ia"}
BUILDERS = [
    name
    for name, function in inspect.getmembers(commands, inspect.isfunction)
    if function.__module__.startswith(commands.__name__)
    and function.__module__ != commands.lines.__name__
]


def command_in(line, program):
    return " ".join(resolve(program, Words([line], None, split)).path)


@pytest.mark.parametrize("builder", BUILDERS)
def test_every_builder_reaches_its_command(builder):
    expected, *arguments = EXAMPLES[builder]
    options = arguments.pop() if arguments and isinstance(arguments[-1], dict) else {}
    line = getattr(commands, builder)(*arguments, **options)
    assert command_in(line, PROGRAMS[RULES.get(builder, "chir")]) == expected


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_every_setting_in_the_form_reaches_its_command(program):
    for parameter in program.parameters.values():
        if parameter.shown != "never":
            line = commands.set_parameter(parameter, parameter.default)
            assert command_in(line, program).endswith(f" {parameter.name}")


@pytest.mark.parametrize("name", ["two words", 'a "b"', "#", "3", "E"])
def test_an_awkward_name_still_finds_its_unit(name):
    sim = pdpsim.example("xor")
    shell = Shell(sim)
    shell.run(commands.rename_unit(sim.network, 2, name))
    assert sim.network.labels[2] == name
    shell.run(commands.set_weight(sim.network, WEIGHT, "1.25"))
    assert WEIGHT.value(sim.run) == 1.25


def test_each_panel_has_an_id_of_its_own():
    assert sorted(panel.id for panel in PANELS) == sorted(get_args(PanelId))


def test_rewording_the_titles_changes_nothing_else(open_window, monkeypatch):
    for panel in PANELS:
        monkeypatch.setattr(panel, "title", panel.title[::-1])
    student = open_window()
    for name, panel_id in ("Hidden units", "hidden"), ("weight-table", "weight-table"):
        assert not student.window.panels[panel_id].isVisible()
        student.controller.show_panel(panel_in_link(name))
        assert student.window.panels[panel_id].isVisible()
    assert panel_in_link("no such panel") is None
