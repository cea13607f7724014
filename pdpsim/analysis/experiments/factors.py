"""What an experiment can set or vary: any parameter, and the factors in the table here."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.stages import parse_stages, spelled_stages
from pdpsim.analysis.experiments.wording import worded
from pdpsim.model import wiring
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.limits import check_limit
from pdpsim.model.parameters import NO_PART_IN_LEARNING, Parameter, Value, spelled
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import full_name, listing, to_integer
from pdpsim.programs import PROGRAMS, program_named
from pdpsim.programs.base.damage import healed
from pdpsim.programs.base.program import Program
from pdpsim.simulation import Simulation
from pdpsim.simulation.document import Document
from pdpsim.simulation.timeline import Timeline

MAX_CONDITIONS = 64
MAX_ADDED_UNITS = 200
PATTERN_JOINT = "/"
"""Stands between the names of patterns, since a comma stands between values."""

Levels = Mapping[str, Value | Sequence[Value]]
"""For each factor, one value to set or several to compare."""

_NO_PART_IN_A_RUN = {"seed", *NO_PART_IN_LEARNING}


@dataclass
class _Draft:
    simulation: Simulation
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Factor:
    name: str
    label: str
    meaning: str
    apply: Callable[[_Draft, str], None]
    read: Callable[[Condition], Value]
    choices: Collection[str] = ()

    def parse(self, value: Value) -> str:
        if not self.choices:
            return spelled(value)
        return full_name(str(value), self.choices, f"a value for {self.name}")


def _set_hidden(draft: _Draft, value: str) -> None:
    simulation = draft.simulation
    most = simulation.network.n_hidden + MAX_ADDED_UNITS
    wanted = to_integer(value, "a number of hidden units", max(0, most - 2 * MAX_ADDED_UNITS), most)
    network = simulation.network
    if (
        network.n_hidden
        and (last := network.group_of(network.hidden[-1])) in network.contexts.values()
    ):
        others = network.n_hidden - last.size
        size = to_integer(wanted, "a number of hidden units", others + 1) - others
        simulation.resize_group(last.name, size)  # Its context follows.
    while simulation.network.n_hidden < wanted:
        simulation.add_hidden_unit()
    while simulation.network.n_hidden > wanted:
        simulation.remove_hidden_unit(simulation.network.hidden[-1])


def _set_subset(draft: _Draft, value: str) -> None:
    count = None if value == "all" else to_integer(value, "a number of patterns, or all", 1)
    draft.options["subset"] = count


def _rows(draft: _Draft, value: str) -> tuple[int, ...]:
    patterns = draft.simulation.patterns
    if value == "none":
        return ()
    keys = [value] if value in patterns.names else value.split(PATTERN_JOINT)
    return tuple(sorted({patterns.row(key.strip()) for key in keys}))


def _names(patterns: PatternSet, rows: Iterable[int]) -> str:
    return PATTERN_JOINT.join(patterns.names[row] for row in rows) or "none"


# In the order in which they are applied: the wiring must suit a rule before that rule is chosen.
# fmt: off
FACTORS = {factor.name: factor for factor in (
    Factor("hidden", "Hidden units",
           "How many there are. Units are added like the last one, or taken from the end.",
           _set_hidden, lambda c: c.model.run.network.n_hidden),
    Factor("rule", "Learning rule", "Each rule runs with its own parameters.",
           lambda d, v: d.simulation.use_rule(v), lambda c: c.model.run.program.name, PROGRAMS),
    Factor("biases", "Output biases", "clamped: held at 0. free: they learn.",
           lambda d, v: d.simulation.clamp_output_biases(v == "clamped"),
           lambda c: c.model.run.network.output_bias_state, ("clamped", "free")),
    Factor("start", "Starting weights",
           "reset: each seed draws its own. present: the weights as they stand now.",
           lambda d, v: d.options.update(present_weights=v == "present"),
           lambda c: "present" if c.present_weights else "reset", ("reset", "present")),
    Factor("subset", "Random subset",
           "Each run draws this many patterns to train on, and is tested on the rest.",
           _set_subset, lambda c: c.subset or "all"),
    Factor("targets", "Targets", "given: as they stand. random: each run draws its own 0s and 1s.",
           lambda d, v: d.options.update(random_targets=v == "random"),
           lambda c: "random" if c.random_targets else "given", ("given", "random")),
    Factor("keep", "Patterns always kept",
           f"These are in every subset, with their own targets. Put {PATTERN_JOINT} between names.",
           lambda d, v: d.options.update(kept=_rows(d, v)),
           lambda c: _names(c.model.run.patterns, c.kept)),
    Factor("add", "Patterns added later",
           "These wait until the others are learned, then join with their own targets for a second "
           f"phase. Put {PATTERN_JOINT} between names.",
           lambda d, v: d.options.update(added=_rows(d, v)),
           lambda c: _names(c.model.run.patterns, c.added)),
    Factor("stages", "Stages",
           "Train on one labelled set for so many epochs, and then on another, as in "
           "early:100/all:1000. A stage ends sooner if it meets the error goal.",
           lambda d, v: d.options.update(stages=parse_stages(v, d.simulation.patterns)),
           lambda c: spelled_stages(c.stages)),
)}
# fmt: on


def parameters_of(program: Program) -> dict[str, Parameter]:
    """Those that can change the course of a run."""
    left_out = {*_NO_PART_IN_A_RUN, *program.unused}
    return {name: p for name, p in program.parameters.items() if name not in left_out}


def parse_levels(words: Iterable[str]) -> dict[str, list[str]]:
    """Read words such as `lrate=.2,.5`."""
    levels: dict[str, list[str]] = {}
    for word in words:
        name, _, text = word.partition("=")
        values = [value.strip() for value in text.split(",")]
        if not (name and all(values)):
            raise PdpError(f"expected NAME=A,B such as lrate=.2,.5, found {quoted(word)}")
        if levels.setdefault(name, values) is not values:
            raise PdpError(f"{quoted(name)} is given twice; put commas between its values")
    return levels


def conditions_of(
    model: Simulation | Document, levels: Levels | None = None, label: str = ""
) -> list[Condition]:
    """A condition for each combination of the levels. The model itself is left alone."""
    document = model.document if isinstance(model, Simulation) else model
    # Training changes the run in place, so the conditions need a copy.
    document = replace(document, run=healed(document.run).copy(), timeline=Timeline(), file=None)
    table = _resolved(levels or {}, document.run.program)
    check_limit(math.prod(map(len, table.values())), MAX_CONDITIONS, "conditions")
    conditions: dict[str, Condition] = {}
    for values in itertools.product(*table.values()):
        draft, used = _drafted(document, dict(zip(table, values, strict=True)))
        parts = [f"{n} {shown(n, used[n])}" for n in table if n in used and len(table[n]) > 1]
        name = ", ".join(filter(None, [label, *parts])) or "this model"
        made = replace(draft.simulation.document, on_timeline=False, timeline=Timeline())
        # Two combinations are one if they differ only in a parameter that their rule lacks.
        conditions.setdefault(name, Condition(name, made, **draft.options))
    return list(conditions.values())


def level_lists(levels: Levels, names: Collection[str]) -> dict[str, list[Value]]:
    """The levels as lists, each under the one of `names` that it means."""
    table: dict[str, list[Value]] = {}
    for word, given in levels.items():
        name = full_name(word, names, "something to set or vary")
        values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else [*given]
        if name in table or not values:
            raise PdpError(f"give {name} once, with one value or more")
        table[name] = values
    return table


def _resolved(levels: Levels, program: Program) -> dict[str, list[Value]]:
    """Refuses a parameter that none of the rules has."""
    # Only programs that could take this one's place, so that abbreviations stay short.
    alike = [program, *(r for r in PROGRAMS.values() if r.takes_targets)]
    names = dict.fromkeys([*FACTORS, *(n for r in alike for n in parameters_of(r))])
    table = level_lists(levels, names)
    programs = [program_named(str(name)) for name in table.get("rule", [program.name])]
    for name in table.keys() - FACTORS.keys():
        if not any(name in parameters_of(program) for program in programs):
            raise PdpError(f"{name} plays no part in {listing([r.title for r in programs], 'or')}")
    return table


def _drafted(document: Document, values: Mapping[str, Value]) -> tuple[_Draft, dict[str, Value]]:
    """Gives the values that had a part in it too, as they were understood."""
    simulation, used = Simulation(), dict[str, Value]()
    simulation.open_document(document, "set up")
    simulation.need_patterns()
    draft = _Draft(simulation)
    with simulation.as_one_step("set up"):
        for name, factor in FACTORS.items():
            if name in values:
                used[name] = word = factor.parse(values[name])
                factor.apply(draft, word)
        weights = simulation.run.weights.copy()
        for name, parameter in parameters_of(simulation.program).items():
            if name in values:
                used[name] = parameter.parse(values[name])
                simulation.set(**{name: used[name]})
        if draft.options.get("present_weights"):  # Some parameters draw untouched weights again.
            simulation.run.weights[:] = weights
    return draft, used


def shown(name: str, value: Value) -> str:
    """A value for people to read. What is not in a paper says so."""
    ours = (p.parameters[name].ours for p in PROGRAMS.values() if name in p.parameters)
    return spelled(value) + (" (ours)" if any(value in choices for choices in ours) else "")


def settings_of(condition: Condition) -> dict[str, Value]:
    """All that a reader needs to know about a condition, beside the model's files."""
    run = condition.model.run
    parameters = parameters_of(run.program).values()
    return {
        "model": condition.model.title,
        "network": wiring.shape(run.network),
        "patterns": len(run.patterns),
        **{name: factor.read(condition) for name, factor in FACTORS.items()},
        **{p.name: p.read(run.settings) for p in parameters if p.shown != "never"},
    }


def described(conditions: Sequence[Condition]) -> str:
    """The main settings that hold for all these conditions, in a line."""
    found: dict[str, set[str]] = {}
    for condition in conditions:
        run = condition.model.run
        usual = {p.name: p.default for p in run.program.parameters.values() if p.shown != "always"}
        usual |= {"start": "reset", "subset": "all", "targets": "given", "biases": "free"}
        usual |= {"keep": "none", "add": "none", "stages": "none"}
        if condition.stages:  # They have lengths of their own.
            usual["nepochs"] = run.settings["nepochs"]
        for name, value in settings_of(condition).items():
            # An empty text marks a setting that goes without saying.
            found.setdefault(name, set()).add(
                "" if usual.get(name) == value else shown(name, value)
            )
    shared = {name: texts.pop() for name, texts in found.items() if len(texts) == 1}
    line = ", ".join(
        f"{name} {text}"
        for name, text in shared.items()
        if text and name not in ("model", "hidden")
    )
    return worded(line, conditions[0].model.program)
