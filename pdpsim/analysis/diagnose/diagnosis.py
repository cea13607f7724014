"""Why a run is stuck, in words that name the patterns and say what to try."""

from collections.abc import Iterator

import numpy as np

from pdpsim.analysis.diagnose.obstacles import finding_obstacles
from pdpsim.analysis.diagnose.overfitting import overfitting
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.steps import Steps
from pdpsim.model.values import readable
from pdpsim.programs.base.findings import Case, Diagnosis, Finding
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.document import Document

PLATEAU_EPOCHS = 50
"""A plateau lasts at least this long, and at least a fifth of the run."""
PLATEAU_GAIN = 0.02
URGENT = ("off", "divergence")
"""The kinds of finding that come first, as nothing else matters until they are mended."""


def diagnosing(document: Document) -> Steps[Diagnosis]:
    """Obstacles first, then symptoms, and last the two kinds of tss."""
    run = document.run.copy()
    if not run.program.takes_targets:
        raise PdpError(
            f"a diagnosis compares outputs with targets, and {run.program.title} has none"
        )
    if not len(rows := run.patterns.training_rows):
        raise PdpError("there are no training patterns, so there is nothing to diagnose")
    results = yield from evaluating(run, rows, every_unit=False)
    curve = document.timeline.curve.until(run.epochs_done)
    case = Case(run, curve.since(document.timeline.last_change), results)
    found = yield from finding_obstacles(case)
    if not case.is_learned:
        found = [*_switched_off(case), *found, *run.program.advice(case)]
        found.sort(key=lambda finding: finding.kind not in URGENT)
        if not any(finding.kind in URGENT for finding in found):
            found += _plateau(case, is_explained=any(finding.advice for finding in found))
        if any(finding.kind in ("plateau", "saturated") for finding in found):
            found += _clamped_biases(case)
        found[:0] = _damage(case)
    found += overfitting(document)
    if not any(finding.advice for finding in found):
        found.insert(0, _progress(case))
    return Diagnosis([*found, *_two_errors(case)])


def _progress(case: Case) -> Finding:
    tested = f"The tested tss is {readable(case.results.tss)}"
    if case.is_learned:
        miss = np.abs(case.errors).max()
        detail = f"{tested}, and the largest miss of any output is {readable(miss, 2)}."
        return Finding("learned", "The training patterns are learned.", detail)
    if not case.run.presented:
        return Finding("untrained", "Training has not begun.", f"{tested}.")
    worst = case.worst(case.results.pss)
    detail = f"{tested}, mostly on {case.names(worst)}. Train on."
    return Finding("learning", "Nothing looks stuck so far.", detail, patterns=case.rows(worst))


def _damage(case: Case) -> Iterator[Finding]:
    if lesion := case.run.network.lesion:
        silent = f", and silenced {counted(len(lesion.units), 'unit')}" * bool(len(lesion.units))
        yield Finding(
            "damaged",
            "The network is damaged.",
            f"Lesions have cut or disturbed {len(lesion.places):,} of its weights and biases"
            f"{silent}. What was cut cannot learn.",
            "Heal it, or train on to see how much the rest can make up for.",
        )


def _switched_off(case: Case) -> Iterator[Finding]:
    run, headline = case.run, "Nothing can learn."
    if not run.settings["lflag"]:
        yield Finding(
            "off", headline, "Learning is switched off.", "Tick Learning on, under More settings."
        )
    elif not run.network.learns.any():
        yield Finding("off", headline, "Every weight and bias is fixed.", "Unfreeze some.")
    elif not run.rates.any():
        yield Finding("off", headline, "The learning rate is 0.", "Raise the learning rate.")


def _plateau(case: Case, *, is_explained: bool) -> Iterator[Finding]:
    curve = case.curve
    points = -(-max(PLATEAU_EPOCHS, curve.length // 5) // curve.stride)
    if len(curve.low) <= points:
        return
    low, high = curve.low[-points:].min(), curve.high[-points:].max()
    if low < (1 - PLATEAU_GAIN) * curve.low[-2 * points : -points].min():
        return
    if case.results.tss < low / 2:  # A change by hand has left the curve behind.
        return
    worst, swings = case.worst(case.results.pss), high > 1.2 * low
    course = (
        f"swung between {readable(low)} and {readable(high)}"
        if swings
        else f"stayed near {readable(low)}"
    )
    advice = "A plateau can end by itself, so train on. If it lasts, try a new start"
    advice += " or another hidden unit." if case.run.network.n_hidden else "."
    if swings and "lrate" in case.run.settings:
        advice = f"A lower learning rate may steady it. {advice}"
    yield Finding(
        "plateau",
        "The error has stopped falling.",
        f"For {counted(points * curve.stride, 'epoch')} the tss has {course}. Most of it is on "
        f"{case.names(worst)}.",
        "Start with what is found above." if is_explained else advice,
        case.rows(worst),
    )


def _clamped_biases(case: Case) -> Iterator[Finding]:
    network = case.run.network
    if network.n_hidden and network.output_bias_state == "clamped":
        blank = np.flatnonzero(~case.inputs.any(axis=1))
        example = f" On {case.names(blank)}, where every input is 0, nothing else can."
        yield Finding(
            "clamped",
            "The output biases are clamped.",
            "The outputs cannot shift their own thresholds, so a hidden unit may be used up "
            f"doing that for them.{example if len(blank) else ''}",
            "Free the output biases, or add a hidden unit.",
            case.rows(blank),
        )


def _two_errors(case: Case) -> Iterator[Finding]:
    if not case.curve.length:
        return
    run = case.run
    detail = (
        "The running tss is the one that templates and logs show. It is summed during an epoch, "
        "from each pattern's error before the weights learn from it. The tested tss, at the top of "
        "the window, puts every training pattern through the weights as they are now."
    )
    if note := run.program.running_error_note(run):
        detail += f" {note}"
    if run.has_memory:
        detail += " Both depend on what the network remembers from the patterns before."
    running = case.curve.low[-1] if case.curve.stride == 1 else run.arrays.stats["tss"][0]
    headline = f"Running tss {readable(running)}, tested tss {readable(case.results.tss)}."
    yield Finding("two errors", headline, detail)
