"""Taking a spreadsheet that has no targets, for a program that learns without them."""

from dataclasses import replace

import numpy as np

from pdpsim.formats.choices import Choices
from pdpsim.formats.columns import Imported, to_patterns
from pdpsim.formats.guessing import guess_inputs
from pdpsim.formats.matching import encoding_of, matched
from pdpsim.formats.sheet import FEW_VALUES, Sheet
from pdpsim.model.encoding import plain_columns
from pdpsim.model.errors import UnsuitableError, blame, counted
from pdpsim.model.network import Network
from pdpsim.programs.base.run import Run
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.starting import built_remark, is_untrained, started, with_new_network

USUAL_CLUSTERS = 2


def use_unlabelled(
    document: Document, sheet: Sheet, choices: Choices, *, may_build: bool = True
) -> Document:
    """Every useful column is an input. The network stays if it fits, and else one is built."""
    run, program = document.run, document.program
    found, fits = _read(run, sheet, choices)
    if not (fits or may_build):
        raise sheet.error(
            f"this table is not for this network's {counted(run.network.n_inputs, 'input')}. "
            f"{found.summary} Use import to get a network that fits"
        )
    try:
        if fits:
            network = _described(run.network, found)
            new = changes.with_patterns(replace(run, network=network), found.patterns)
            return document.edited("open patterns", new).saying(found.summary, found.incomplete)
        outputs = [run.network.n_outputs or USUAL_CLUSTERS] * program.competes
        network = program.new_network([found.patterns.widths[0], *outputs])
        new = started(document, program, _described(network, found), found.patterns)
    except UnsuitableError as error:
        with blame(sheet.source, error.line_among(found.lines)):
            raise
    return with_new_network(
        document, "open patterns", new, title=sheet.source.stem, template=None
    ).saying(found.summary, built_remark(network), found.incomplete)


def names_the_units(run: Run, sheet: Sheet) -> bool:
    """Whether it is a table of inputs for this network that settles, as a saved one is."""
    if not (run.program.is_wired_by_hand and run.network.n_units):
        return False
    match = matched(sheet, run.network, Choices(), needs_targets=False)
    return bool(match and match.by_title)


def use_as_inputs(document: Document, sheet: Sheet, choices: Choices) -> Document:
    """For a network that settles, which stays as it is. Each column is one unit's input."""
    network = document.network
    if not (match := matched(sheet, network, choices, needs_targets=False)):
        choices = guess_inputs(sheet, choices)
        if len(choices.inputs) != network.n_inputs or choices.classes:
            raise sheet.error(
                f"expected a column of numbers for each of the {counted(network.n_inputs, 'unit')}"
                + ". To make a network of this table, use: build memory"
                * document.program.builds_memories
            )
    known = match.encoding if match else encoding_of(network)
    found = to_patterns(sheet, match.choices if match else choices, known, has_targets=False)
    run = changes.with_patterns(document.run, found.patterns)
    return document.edited("open patterns", run).saying(found.summary, found.incomplete)


def _read(run: Run, sheet: Sheet, choices: Choices) -> tuple[Imported, bool]:
    """And whether it is for this network."""
    network = run.network
    match = matched(sheet, network, choices, needs_targets=False) if network.n_units else None
    if match and match.by_title and not choices.classes and choices.scale == "auto":
        known = replace(match.encoding, targets=())
        return to_patterns(
            sheet, replace(match.choices, targets=()), known, has_targets=False
        ), True
    choices = guess_inputs(sheet, choices)
    if run.program.competes:  # Its inputs are 0 or 1, so a few other numbers must be classes.
        values = {k: {*sheet.columns[k].numbers[~sheet.columns[k].missing]} for k in choices.inputs}
        few = {k for k, v in values.items() if len(v) <= FEW_VALUES and not v <= {0, 1}}
        # A slip among the numbers is then still refused, rather than made a class.
        few = {k for k in few if not np.isnan([*values[k]]).any()}
        choices = replace(choices, classes=choices.classes | few)
    found = to_patterns(sheet, choices, has_targets=False)
    is_free = not network.encoding or is_untrained(run)
    return found, found.patterns.widths[0] == network.n_inputs and is_free


def _described(network: Network, found: Imported) -> Network:
    """With the table's encoding, its names for the inputs, and the shape of its pictures."""
    names, group = found.input_names, network.groups[0]
    if any(names):
        network = replace(network, names=(*names, *network.names[len(names) :]))
    if found.shape and group.size == network.n_inputs:
        network = network.with_group(group, replace(group, shape=found.shape))
    outputs = plain_columns(network.output_labels, found.encoding.table_width)
    return replace(network, encoding=replace(found.encoding, targets=outputs))
