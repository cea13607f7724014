"""Starting a run again: after a reset, with another program, or with another network."""

from dataclasses import replace
from typing import Any

import numpy as np

from pdpsim.model.errors import UnsuitableError, counted
from pdpsim.model.negatives import WORDS
from pdpsim.model.network import Network
from pdpsim.model.parameters import COMMON
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import shape
from pdpsim.programs import PROGRAMS, program_named
from pdpsim.programs.base.damage import healed
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.seeding import starting_weights
from pdpsim.simulation.document import Document, Undoable
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.timeline import Timeline


def close(document: Document, program: str | None = None, title: str = "") -> Document:
    """Put everything away, and start with nothing but a program's defaults."""
    empty = Document.empty(program_named(program) if program else document.program)
    return replace(empty, title=title, last_edit="close")


def reset(document: Document, seed: int | None = None) -> Document:
    """Start again from the same seed, or from this one."""
    seed = None if seed is None else int(document.parameter("seed").parse(seed))
    old = document.need_network()
    # A network that settles keeps its weights through a reset, and so its damage too.
    run = (healed(old) if old.program.learns else old).restarted(seed)
    return begun_again(document, "reset" if seed is None else "new start", run)


def new_start(document: Document) -> Document:
    """Start again from the next seed."""
    return reset(document, document.run.settings["seed"] + 1)


def use_program(document: Document, name: str) -> Document:
    """Switch the learning rule. The run starts again, since the rules start differently."""
    program, old = program_named(name), healed(document.run)
    if program is old.program:
        return document
    if not old.network.n_units and (own := program.built_in()):
        run = own
    else:
        run = _taken_over(document, program, old)
    return begun_again(document, f"switch to {program.title}", run, timeline=Timeline())


def _taken_over(document: Document, program: Program, old: Run) -> Run:
    try:
        run = started(document, program, old.network, old.patterns)
    except UnsuitableError as error:
        if program.has_weights and program.has_pools != old.program.has_pools:
            error.message += f". To begin afresh with it, type: start {program.name}"
        raise
    run.keep_held(old)
    if old.network.n_units and not (program.learns or old.program.learns):
        program.carry_over(old, run, np.arange(old.network.n_units))
        program.begin(run)
    return run


def started(document: Document, program: Program, network: Network, patterns: PatternSet) -> Run:
    """A new run, with the common settings as they stand and the program's own as it left them."""
    settings = document.run.settings
    if program is not document.program:
        shared = (
            p.name for p in COMMON if p is program.parameters[p.name] is document.parameter(p.name)
        )
        own = document.other_settings.get(program.name, {})
        settings = {**program.defaults(), **own, **{name: settings[name] for name in shared}}
    return Run.start(program, network, patterns, settings)


def started_by_any_program(document: Document, network: Network, patterns: PatternSet) -> Run:
    """By the program in use if it can, and else by the first that can."""
    refusals = []
    usual = [] if document.program.takes_targets else [PROGRAMS["bp"]]
    for program in dict.fromkeys([document.program, *usual, *PROGRAMS.values()]):
        try:
            is_for_other = not len(patterns) and program is not document.program
            given = no_patterns(program, network) if is_for_other else patterns
            return started(document, program, network, given)
        except UnsuitableError as error:
            refusals.append(error)
    raise refusals[0]


def begun_again(document: Document, label: str, run: Run, **parts: Any) -> Document:
    """With a run that is back at epoch 0."""
    old = document.run
    others = {**document.other_settings, old.program.name: old.settings}
    parts = {"timeline": document.timeline.afresh(), "other_settings": others, **parts}
    new = document.edited(label, run, branch=object(), **parts)
    if run.program.knows_codes and not old.program.knows_codes:
        new = new.saying(how_negatives_are_read(run))
    if discarded := _work_in(old, run):
        new = new.saying(Undoable(f"Started again. Undo brings back {discarded}."))
    return new


def with_new_network(
    document: Document, label: str, run: Run, *, is_rule_chosen: bool = False, **parts: Any
) -> Document:
    """Another model takes this one's place."""
    old, network = document.run, run.network
    if run.patterns is old.patterns and not any(network.names):
        names = [""] * network.n_units  # The same inputs and outputs keep their names.
        names[: network.n_inputs] = old.network.names[: network.n_inputs]
        if network.n_outputs == old.network.n_outputs:
            names[network.outputs.start :] = old.network.names[old.network.outputs.start :]
        run.network = replace(network, names=tuple(names))
    if run.patterns is old.patterns and network.n_outputs == old.network.n_outputs:
        run.network = _with_meanings(run.network, old.network)
    if old.network.n_units:  # Else the commands so far were setting this model up.
        parts["journal"] = Journal()
    parts |= {"timeline": Timeline(), "identity": object(), "file": None}
    new = begun_again(document, label, run, **parts)
    if len(old.patterns) and not len(run.patterns):
        new = new.saying("The earlier patterns did not fit the new network, and were put away.")
    if run.program is not old.program and not is_rule_chosen:
        titles = old.program.title, run.program.title
        new = new.saying("{} cannot train this network; the rule is {}.".format(*titles))
    return new


def _with_meanings(network: Network, old: Network) -> Network:
    """The same patterns still stand for the same columns, and for the same picture."""
    group = network.groups[0]
    if old.groups and group.size == old.groups[0].size and not group.shape:
        network = network.with_group(group, replace(group, shape=old.groups[0].shape))
    return replace(network, encoding=old.encoding)


def built_remark(network: Network) -> str:
    return f"Built a {shape(network)} network to fit these patterns."


def is_untrained(run: Run) -> bool:
    """Whether the weights are still those that a reset gives."""
    return not run.presented and np.array_equal(run.weights, run.restarted().weights)


def patterns_for(document: Document, network: Network) -> PatternSet:
    """The patterns stay if they fit the new network."""
    patterns, fresh = document.patterns, no_patterns(document.program, network)
    if patterns.widths != fresh.widths:
        return fresh
    # A copy-back names a unit by its number, which may be gone.
    highest = patterns.copied_units.max(initial=0) if document.run.encoded.copy_backs else 0
    return patterns if highest < network.n_units else fresh


def no_patterns(program: Program, network: Network) -> PatternSet:
    return PatternSet.empty(network.n_inputs, network.n_outputs * program.takes_targets)


def how_negatives_are_read(run: Run) -> str:
    """And how to choose otherwise. Empty if there is nothing to choose."""
    readings, others = [], []
    for side in run.patterns.signed_sides if run.program.knows_codes else []:
        meaning = getattr(run.patterns.negatives, side)
        readings.append(f"negative {side} as {WORDS[side][meaning]}")
        others.append(f"negatives {side} {'values' if meaning != 'values' else 'codes'}")
    if not readings:
        return ""
    return (
        f"{run.program.title} reads {', and '.join(readings)}. To change that, "
        f"right-click the patterns, or type: {', or: '.join(others)}"
    )


def _work_in(old: Run, new: Run) -> str:
    """What is lost when one run gives way to another, in a few words."""
    if old.presented and old.program.learns:
        return f"the {counted(old.epoch, 'epoch')} of training" if old.epoch else "the training"
    if not old.network.n_units or np.array_equal(old.weights, new.weights):
        return ""
    if old.program.is_wired_by_hand:  # Its weights last through a reset.
        start = starting_weights(old.program, old.network, old.settings)
    else:
        start = old.restarted().weights
    is_only_healed = old.network.lesion and np.array_equal(healed(old).weights, new.weights)
    is_kept = np.array_equal(old.weights, start) or (is_only_healed and not old.program.learns)
    return "" if is_kept else "the weights that were set"
