"""Saving parts of a document. Each function gives remarks on what its file cannot hold."""

import re
from pathlib import Path

from pdpsim.formats import files, matching, net, pat, table, wts
from pdpsim.model.activations import LOGISTIC
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.negatives import PLAIN, WORDS, judge
from pdpsim.model.values import listing
from pdpsim.simulation.document import Document


def save_weights(document: Document, file: str | Path) -> list[str]:
    run = document.need_network()
    if run.program.is_unsupervised and not run.network.sigmas:  # As the 1988 cl and aa wrote it.
        text = wts.rows_text(run.weights, run.network)
    else:
        text = wts.weights_text(wts.filed(run.network, run.weights))
    files.write_text(Path(file), text)
    return []


def save_network(document: Document, file: str | Path) -> list[str]:
    run, remarks = document.need_network(), []
    if not run.program.has_weights:
        raise PdpError(
            f"the network was not saved: a .net file cannot hold {run.program.title}. "
            "A project does"
        )
    if run.network.contexts:
        raise PdpError(
            "the network was not saved: a .net file cannot hold a context. A project does"
        )
    if run.network.lesion:
        remarks.append("A .net file cannot hold a lesion: what was cut is saved as fixed at 0.")
    if any(
        re.sub(r"\d+$", "", g.name) not in ("input", "hidden", "output", "pool")
        for g in run.network.groups
    ):
        remarks.append("A .net file cannot hold the groups' names. A project does.")
    text = net.network_text(run.network, run.weights, run.program.definitions(run))
    files.write_text(Path(file), text)
    if net.FROZEN in text:
        remarks.append(
            "There are more frozen values than letters, so the file lists them in a section "
            "that only pdpsim reads."
        )
    if not run.program.learns:
        remarks.append("A .net file holds the wiring. Save the weights too, or save a project.")
    if run.network.own_rates:
        remarks.append(
            "A .net file cannot hold the learning rates of single weights. A project does."
        )
    if any(group.activation not in (None, LOGISTIC.name) for group in run.network.groups):
        remarks.append("A .net file cannot hold the groups' activation functions. A project does.")
    if run.network.encoding and not run.network.encoding.is_plain:
        remarks.append("A .net file cannot hold the columns' classes and scales. A project does.")
    return remarks


def save_patterns(document: Document, file: str | Path) -> list[str]:
    """Save as a spreadsheet if the name ends in .csv, .tsv or .xlsx, and else as .pat."""
    path, patterns = Path(file), document.need_network().patterns
    if not len(patterns):
        raise PdpError("there are no patterns to save")
    is_sheet = path.suffix.lower() in table.SUFFIXES
    remarks = _misreadings(document, is_sheet=is_sheet)
    if is_sheet:
        table.write_table(path, *matching.pattern_table(patterns, document.network))
    else:
        files.write_text(path, pat.patterns_text(patterns))
        if held_out := len(patterns.test_rows):
            remarks.append(
                f"A .pat file cannot mark the {counted(held_out, 'held-out pattern')}, so "
                "whoever loads it trains on all. A spreadsheet or a project keeps the marks."
            )
        encoding = document.network.encoding
        others = {
            "labels": bool(patterns.labels),
            "frequencies": bool((patterns.frequency != 1).any()),
            "sequences": patterns.has_sequences,
            "classes and scales of the columns": bool(encoding and not encoding.is_plain),
        }
        if lost := [what for what, is_here in others.items() if is_here]:
            remarks.append(
                f"A .pat file cannot hold the {listing(lost, 'or')}. "
                "A spreadsheet or a project does."
            )
    return remarks


def _misreadings(document: Document, *, is_sheet: bool) -> list[str]:
    """What to say if negative numbers would have another meaning when the file is read.

    It is an error if the rule in use would gain or lose copy-backs or don't-cares.
    """
    patterns, remarks = document.patterns, []
    read = PLAIN if is_sheet else judge(patterns.inputs, patterns.targets, document.network.n_units)
    for side in patterns.signed_sides:
        now, then = getattr(patterns.negatives, side), getattr(read, side)
        if now == then or (is_sheet and not document.program.knows_codes):
            continue
        remark = (
            f"Here negative {side} are {WORDS[side][now]}, but in "
            f"{'a spreadsheet' if is_sheet else 'a .pat file'} backprop reads them as "
            f"{WORDS[side][then]}. A project keeps their meaning."
        )
        if document.program.knows_codes and "codes" in (now, then):
            raise PdpError(f"the patterns were not saved. {remark}")
        remarks.append(remark)
    return remarks
