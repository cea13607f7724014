"""Taking patterns from a spreadsheet: for the network that is open, or for a new model."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pdpsim.formats.choices import Choices
from pdpsim.formats.columns import Imported, title_of, to_patterns
from pdpsim.formats.guessing import UnclearTargetError, guess
from pdpsim.formats.matching import Match, matched, mismatch
from pdpsim.formats.sheet import Sheet
from pdpsim.model import wiring
from pdpsim.model.errors import PdpError, UnsuitableError, blame, counted
from pdpsim.model.network import Network
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.run import Run
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.memory import build_memory
from pdpsim.simulation.edits.patterns import use_patterns
from pdpsim.simulation.edits.starting import (
    built_remark,
    is_untrained,
    started_by_any_program,
    with_new_network,
)
from pdpsim.simulation.edits.unlabelled import (
    names_the_units,
    use_as_inputs,
    use_unlabelled,
)

SMALL_TABLE = 32
"""So few patterns make so few changes in an epoch that they need a bold rate, and many epochs."""
WORK_PER_RUN = 4e9
"""Weights times patterns times epochs that one press of Train takes on at most."""


def use_sheet(
    document: Document, sheet: Sheet, choices: Choices | None = None, hidden: int | None = None
) -> Document:
    """Take the patterns from a spreadsheet's columns. They get a new model if `hidden` is given,
    or if they are not for the network that is open."""
    choices = choices or Choices()
    is_unspecified = hidden is None and not choices.targets
    if is_unspecified and names_the_units(document.run, sheet):
        return use_as_inputs(document, sheet, choices)
    is_of_words = 2 * sum(column.is_numeric for column in sheet.columns) < len(sheet.columns)
    if document.program.builds_memories and is_of_words and is_unspecified:
        return build_memory(document, sheet)
    with blame(sheet.source):
        if is_unspecified and document.program.is_unsupervised:
            return use_unlabelled(document, sheet, choices)
        if is_unspecified and lacks_only_targets(document.network, sheet):
            raise PdpError("this table has the network's inputs but no targets: predict answers it")
        if hidden is None and is_for(document.run, sheet, choices):
            return with_sheet(document, sheet, choices, may_scale=True)
        return _new_model(document, sheet, to_patterns(sheet, guess(sheet, None, choices)), hidden)


def with_sheet(
    document: Document, sheet: Sheet, choices: Choices, *, may_scale: bool = False
) -> Document:
    """The network stays, and the sheet's rows become its patterns."""
    run = document.need_network()
    if run.program.is_unsupervised:
        return use_unlabelled(document, sheet, choices, may_build=False)
    if run.program.is_wired_by_hand:
        return use_as_inputs(document, sheet, choices)
    found = read_for(run, sheet, choices, may_scale=may_scale)
    network = run.network if _match(run, sheet, choices) else _described(run.network, found)
    run = changes.with_patterns(replace(run, network=network), found.patterns)
    new = document.edited("open patterns", run).saying(found.summary, found.incomplete)
    if choices.scale not in ("auto", found.encoding.scale):
        return new.saying(
            f"scale={choices.scale} was not used, as a trained network keeps its scales. To build "
            "a new one, add hidden=N."
        )
    return new


def add_test_sheet(document: Document, sheet: Sheet, choices: Choices | None = None) -> Document:
    """Add a spreadsheet's rows to the patterns, held out as the test set."""
    run, choices = (
        document.need_network(),
        replace(choices or Choices(), scale="auto", test_share=0),
    )
    if run.network.encoding and not _match(run, sheet, choices):
        raise mismatch(sheet, run.network)
    found, old = read_for(run, sheet, choices), document.patterns
    added = replace(found.patterns, held_out=np.ones(len(found.patterns), bool))
    if not {*old.names}.isdisjoint(added.names):
        added = replace(added, names=tuple(f"{sheet.source.stem} {name}" for name in added.names))
    new = use_patterns(document, old.followed_by(added), "add a test set")
    return new.saying(f"Added {counted(len(added), 'pattern')} to the test set.", found.incomplete)


def lacks_only_targets(network: Network, sheet: Sheet) -> bool:
    """Whether it holds new rows for this network to answer, and nothing to learn."""
    match = matched(sheet, network, Choices(), needs_targets=False) if network.encoding else None
    if not match or not match.by_title or match.choices.targets:
        return False
    return len(match.choices.used) == len(sheet.columns)


def is_for(run: Run, sheet: Sheet, choices: Choices) -> bool:
    """Whether a sheet belongs with this network, rather than being another exercise."""
    if not (run.network.n_units and run.program.takes_targets):
        return False
    match = _match(run, sheet, choices)
    if match and match.by_title:
        return True
    try:
        found = read_for(run, sheet, choices)
    except PdpError:
        return False
    if choices.inputs or choices.scale != "auto" or not len(run.patterns):
        return True
    if match and not match.encoding.is_plain:
        return True
    with suppress(UnclearTargetError):
        alone = to_patterns(sheet, guess(sheet, None, choices)).encoding
        has_other_classes = alone.targets[0].classes and alone.widths != found.encoding.widths
        return not (alone.is_scaled or has_other_classes)
    return True


def read_for(run: Run, sheet: Sheet, choices: Choices, *, may_scale: bool = False) -> Imported:
    """The sheet as this network takes it, or an error that says why it cannot.

    With `may_scale`, a backprop network that has had no patterns yet gets scales that suit them.
    """
    network, old = run.network, run.network.encoding
    if match := _match(run, sheet, choices):
        found = to_patterns(sheet, match.choices, match.encoding)
    elif old and not old.is_plain and not is_untrained(run):
        error = mismatch(sheet, network)
        error.message += ". Use import with hidden=N to build a new network for it"
        raise error
    else:
        is_blank = may_scale and not len(run.patterns) and run.program is PROGRAMS["bp"]
        if choices.scale == "auto" and not (
            is_untrained(run) and (is_blank or (old and old.is_scaled))
        ):
            choices = replace(choices, scale="none")
        found = to_patterns(sheet, _in_order(sheet, network, guess(sheet, network, choices)))
    try:
        found.patterns.check_widths(network.n_inputs, network.n_outputs)
        run.program.encode(network, found.patterns, run.settings)
    except UnsuitableError as error:
        with blame(sheet.source, error.line_among(found.lines)):
            raise
    except PdpError as error:
        raise sheet.error(
            f"{error.message}. {found.summary} Use import to choose the columns, or to get a "
            "network that fits"
        ) from None
    return found


def _match(run: Run, sheet: Sheet, choices: Choices) -> Match | None:
    """Until a network has learned something, its scales and classes may be chosen again."""
    if not (match := matched(sheet, run.network, choices)):
        return None
    is_rescaled = choices.scale not in ("auto", match.encoding.scale)
    is_redone = is_rescaled or not choices.classes <= match.choices.classes
    return None if is_redone and (is_untrained(run) or not run.network.encoding) else match


def _in_order(sheet: Sheet, network: Network, choices: Choices) -> Choices:
    """Inputs that bear the names of the input units go to those, whatever the targets' titles."""
    places = {title_of(sheet.columns[k]): k for k in choices.inputs}
    if sorted(places) != sorted(network.input_labels) or len(places) != len(choices.inputs):
        return choices
    return replace(choices, inputs=tuple(places[name] for name in network.input_labels))


def _described(network: Network, found: Imported) -> Network:
    """With the table's encoding, its names for the units, and the shape of its pictures."""
    names = list(network.names)
    for given, first in (found.input_names, 0), (found.output_names, network.outputs.start):
        if any(given) or network.encoding:
            names[first : first + len(given)] = given
    group = network.groups[0]
    if group.size == network.n_inputs and (found.shape or network.encoding):
        network = network.with_group(group, replace(group, shape=found.shape))
    return replace(network, names=tuple(names), encoding=found.encoding)


def _new_model(document: Document, sheet: Sheet, found: Imported, hidden: int | None) -> Document:
    """Nothing of the last exercise carries over. A rule or settings that were chosen while there
    was no network were meant for this one, and stay."""
    patterns, backprop, old = found.patterns, PROGRAMS["bp"], document.run
    is_set_up = not old.network.n_units and old.program.takes_targets
    base = document if is_set_up else Document.empty(backprop)
    hidden = wiring.usual_hidden(*patterns.widths) if hidden is None else hidden
    sizes = [patterns.widths[0], *filter(None, [hidden]), patterns.widths[1]]
    network = _described(base.program.new_network(sizes), found)
    run = started_by_any_program(base, network, patterns)
    settings = {**run.settings, "history": old.settings["history"]}
    if run.program is backprop:
        defaults, suited = backprop.defaults(), _suited(found, network)
        settings |= {
            name: value for name, value in suited.items() if settings[name] == defaults[name]
        }
        if _is_signed(patterns):  # A logistic unit could never reach -1.
            network = network.with_group(
                network.groups[-1], replace(network.groups[-1], activation="tanh")
            )
    new = with_new_network(
        document.saying(found.summary),
        "open patterns",
        Run.start(run.program, network, patterns, settings),
        is_rule_chosen=not is_set_up,
        title=sheet.source.stem,
        template=None,
        other_settings=base.other_settings,
    )
    return new.saying(f"{built_remark(network)} {found.incomplete}".strip())


def affordable_epochs(network: Network, n_patterns: int, *, most: int) -> int:
    """A round number of them for one press of Train."""
    return int(np.clip(round(WORK_PER_RUN / (n_patterns * network.size), -1), 10, most))


def _is_signed(patterns: PatternSet) -> bool:
    return "targets" in patterns.signed_sides and bool(np.isin(patterns.targets, (-1, 0, 1)).all())


def _suited(found: Imported, network: Network) -> Settings:
    """Backprop's settings for a first try at these patterns."""
    patterns, count = found.patterns, max(1, len(found.patterns.epoch.rows))
    gentleness = 0.2 if _is_signed(patterns) else 1  # tanh is steeper than the logistic.
    if count <= SMALL_TABLE:
        goal = 0.04 if np.isin(patterns.targets, (-1, 0, 1)).all() else 0.0
        return {"shuffle": True, "lrate": 0.5 * gentleness, "nepochs": 2000, "ecrit": goal}
    epochs = affordable_epochs(network, count, most=500)
    return {"shuffle": True, "lrate": round(0.1 * gentleness, 3), "nepochs": epochs}
