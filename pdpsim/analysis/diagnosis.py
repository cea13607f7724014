"""Why a run is stuck, in words that name the patterns and say what to try."""

from collections.abc import Iterator

import numpy as np

from pdpsim.analysis.findings import Case, Diagnosis, Finding
from pdpsim.analysis.obstacles import finding_obstacles
from pdpsim.analysis.units import evaluating
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.values import listing
from pdpsim.simulation.history import Document
from pdpsim.simulation.representations import has_table
from pdpsim.simulation.training import Steps

PLATEAU_EPOCHS = 50
"""A plateau lasts at least this long, and at least a fifth of the run."""
PLATEAU_GAIN = 0.02
SATURATED = 0.05
"""How near 0 or 1 an output is when its slope has all but gone."""


def diagnosing(document: Document) -> Steps[Diagnosis]:
    """Obstacles first, then symptoms, and last the two kinds of tss."""
    run = document.run.copy()
    if not len(rows := run.patterns.training_rows):
        raise PdpError("there are no training patterns, so there is nothing to diagnose")
    results = yield from evaluating(run, rows, every_unit=False)
    case = Case(run, document.timeline.curve.until(run.epochs_done), results)
    found = yield from finding_obstacles(case)
    if not case.is_learned:
        found = [*_switched_off(case), *_divergence(case), *found]
        found += [*_twins(case), *_saturation(case)]
        if not any(finding.kind in ("off", "divergence") for finding in found):
            found += _plateau(case, is_explained=any(finding.advice for finding in found))
        if any(finding.kind in ("plateau", "saturated") for finding in found):
            found += _clamped_biases(case)
    if not any(finding.advice for finding in found):
        found.insert(0, _progress(case))
    return Diagnosis([*found, *_two_errors(case)])


def _progress(case: Case) -> Finding:
    tested = f"The tested tss is {case.results.tss:.4g}"
    if case.is_learned:
        miss = np.abs(case.errors).max()
        detail = f"{tested}, and no output is further than {miss:.2g} from its target."
        return Finding("learned", "The training patterns are learned.", detail)
    if not case.run.presented:
        return Finding("untrained", "Training has not begun.", f"{tested}.")
    worst = case.worst(case.results.pss)
    detail = f"{tested}, mostly on {case.names(worst)}. Train on."
    return Finding("learning", "Nothing looks stuck so far.", detail, patterns=case.rows(worst))


def _switched_off(case: Case) -> Iterator[Finding]:
    run, headline = case.run, "Nothing can learn."
    if not run.settings["lflag"]:
        yield Finding("off", headline, "Learning is switched off.", "Type: set lflag 1")
    elif not run.network.learns.any():
        yield Finding("off", headline, "Every weight and bias is fixed.", "Unfreeze some.")
    elif not run.plan.rates.any():
        yield Finding("off", headline, "The learning rate is 0.", "Raise the learning rate.")


def _divergence(case: Case) -> Iterator[Finding]:
    """Only linear outputs have an error that can grow without limit."""
    if case.units.response != "linear" or not case.run.presented:
        return
    recent, tss = case.curve.high[-4:], case.results.tss
    silent = float(np.nansum(case.results.targets**2))  # The tss of outputs that are all 0.
    is_rising = len(recent) == 4 and np.all(recent[1:] > recent[:-1]) and recent[-1] > 2 * silent
    if not is_rising and tss <= 100 * max(silent, case.curve.low[:1].sum()):
        return
    lengths = np.sum(case.inputs**2, axis=1) + case.run.network.learns[-1]
    longest = int(lengths.argmax())
    detail = f"The tss has grown to {tss:.4g}."
    if case.run.settings["hebb"]:
        detail += " The Hebb rule never looks at the error, so the weights grow with every epoch."
        advice = "Reset, and train for fewer epochs or use the delta rule."
    else:
        detail += f" Each step overshoots; pattern {case.names([longest])} has the largest inputs."
        advice = f"Set the learning rate below {1 / max(lengths[longest], 1e-9):.2g}, then reset."
    yield Finding("divergence", "Training is diverging.", detail, advice, case.rows([longest]))


def _twins(case: Case) -> Iterator[Finding]:
    """Under a gradient, hidden units with the same weights in and out stay the same for ever."""
    run, network = case.run, case.run.network
    if not case.units.learns_by_slope or network.links or network.n_units > 1000:
        return
    units, groups = range(network.n_units), dict[bytes, list[str]]()
    arrays = run.weights, run.plan.rates, run.own.dweight
    tables = [(network.matrix(a, units, units), a[network.n_slots :]) for a in arrays]
    for unit in network.hidden:
        wiring = np.hstack([np.hstack([w[unit], w[:, unit], b[unit]]) for w, b in tables]) + 0.0
        groups.setdefault(wiring.tobytes(), []).append(network.labels[unit])
    if len(twins := max(groups.values(), key=len, default=[])) > 1:
        yield Finding(
            "twins",
            f"{listing(twins, most=6)} are exactly alike.",
            "They have the same weights, so they get the same changes and act as one unit.",
            "Start from random weights (a weight range above 0), or change one weight by hand.",
        )


def _saturation(case: Case) -> Iterator[Finding]:
    outputs = case.results.outputs
    stuck = (np.minimum(outputs, 1 - outputs) < SATURATED) & (np.abs(case.errors) > 0.5)
    stuck &= np.abs(case.results.targets - 0.5) <= 0.5
    if not case.units.learns_by_slope or not stuck.any():
        return
    row, output = np.unravel_index(np.abs(case.errors * stuck).argmax(), stuck.shape)
    a, rows = outputs[row, output], np.flatnonzero(stuck.any(axis=1))
    detail = (
        f"It gives {a:.4f} where the target is {case.results.targets[row, output]:g}. Its slope "
        f"there, a × (1 − a), is only {a * (1 - a):.2g}, so the error hardly moves the weights. "
    )
    if stuck.sum() > 1:
        detail += f"{stuck.sum():,} outputs are stuck like this, on {case.names(rows)}. "
    yield Finding(
        "saturated",
        f"{case.output_name(int(output))} is saturated on the wrong side for "
        f"{case.names([int(row)])}.",
        f"{detail}That makes {np.sum(case.errors[stuck] ** 2):.3g} of the tss of "
        f"{case.results.tss:.3g}.",
        "Try a new start, a lower learning rate or momentum, or a highest target (tmax) of 0.9.",
        case.rows(rows),
    )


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
    course = f"swung between {low:.4g} and {high:.4g}" if swings else f"stayed near {low:.4g}"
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
        "The running tss is the one on the learning curve. It is summed during an epoch, from "
        "each pattern's error before the weights learn from it. The tested tss (tss now) puts "
        "every training pattern through the weights as they are now."
    )
    if run.settings.get("noise") or case.units.response == "stochastic":
        detail += " Chance plays a part too: training draws its own noise and random outputs."
    if has_table(run):
        detail += " While the outputs are taught from the table, the running tss judges the table."
    if run.has_memory:
        detail += " Both depend on what the network remembers from the patterns before."
    running = case.curve.low[-1] if case.curve.stride == 1 else run.core.stats["tss"][0]
    headline = f"Running tss {running:.4g}, tested tss {case.results.tss:.4g}."
    yield Finding("two errors", headline, detail)
