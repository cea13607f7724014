"""The arithmetic behind any value, found by a dry run of the real kernel."""

from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.model.values import Key, full_name
from pdpsim.model.wiring import no_connection
from pdpsim.programs.base.dry_run import presenting_again, presenting_next, updating_next
from pdpsim.programs.base.equations import Explanation
from pdpsim.programs.base.run import Run

KINDS = ("weight", "bias", "net", "activation", "target", "delta", "input")


def explaining(
    run: Run, kind: str, unit: Key, sender: Key | None = None, *, next_step: bool = False
) -> Steps[Explanation]:
    """A value for the current pattern; for a weight or a bias, the change that it would make.

    With `next_step`, the change is the one that training will make with its next pattern.
    """
    network, kind = run.network, full_name(kind, KINDS, "a kind of value")
    unit = network.unit(unit)
    if run.program.explainer is None:
        raise PdpError(f"the arithmetic of {run.program.title} cannot be shown")
    if not run.program.learns:
        return _next_update(run, kind, unit)
    if not hasattr(run.program.explainer, kind) and kind not in ("weight", "bias"):
        raise PdpError(f"the units of {run.program.title} have no {kind} of their own")
    if kind == "target" and unit not in network.outputs:
        raise PdpError(f"only outputs have targets, and {network.labels[unit]} is not one")
    if kind != "activation" and unit not in network.receivers:
        raise PdpError(
            f"{network.labels[unit]} only holds what it is given, so it has only an activation"
        )
    if (kind == "weight") != (sender is not None):
        raise PdpError("a weight has a receiver and a sender; every other value has one unit")
    if kind in ("weight", "bias"):
        sender = None if sender is None else network.unit(sender)
        return (yield from _explaining_change(run, unit, sender, next_step))
    explainer = run.program.explainer((yield from presenting_again(run, learn=False)))
    equations = getattr(explainer, kind)(unit)
    noun = {"net": "net input", "delta": run.program.signal}.get(kind, kind)
    pattern = "the inputs typed in" if explainer.row is None else _named(run, explainer.row)
    title = f"The {noun} of {network.labels[unit]}, for {pattern}"
    return Explanation(title, equations, list(dict.fromkeys(explainer.notes)))


def _next_update(run: Run, kind: str, unit: int) -> Explanation:
    """Of a network that settles. A weight or a bias is shown by its part in the net input."""
    if kind in ("target", "delta"):
        raise PdpError(f"{run.program.title} has no targets or errors: explain net or activation")
    assert run.program.explainer
    explainer = run.program.explainer(updating_next(run, unit))
    if kind in ("weight", "bias"):
        explainer.notes.append(f"A {kind} stays as you set it. It acts through this net input.")
    noun = "activation" if kind == "activation" else "net input"
    equations = explainer.activation(unit) if kind == "activation" else explainer.net(unit)
    title = f"The {noun} of {run.network.labels[unit]}, at its next update"
    return Explanation(title, equations, list(dict.fromkeys(explainer.notes)))


def _named(run: Run, row: int) -> str:
    return f"pattern {run.patterns.names[row]}"


def _explaining_change(
    run: Run, unit: int, sender: int | None, next_step: bool
) -> Steps[Explanation]:
    network, labels = run.network, run.network.labels
    place = network.place(unit, sender)
    if place is None or (sender is not None and not network.present[place]):
        raise no_connection(network, unit, sender or 0)
    title = f"The bias of {labels[unit]}"
    if sender is not None:
        title = f"The weight to {labels[unit]} from {labels[sender]}"
    if not run.settings["lflag"]:
        return Explanation(title, [], ["Learning is switched off, so it stays."])
    # Training never presents inputs that were typed in or held out.
    next_step = next_step or run.pattern is None or not run.patterns.is_trained[run.pattern]
    dry = yield from presenting_next(run) if next_step else presenting_again(run, learn=True)
    assert run.program.explainer
    explainer = run.program.explainer(dry)
    if not run.rates[place]:
        reason = "Its learning rate is 0" if network.learns[place] else "It is fixed"
        explainer.notes.append(f"{reason}, so it does not learn.")
    equations = yield from explainer.changing(unit, sender)
    pattern = _named(run, dry.row or 0)
    occasion = f"at the next step, on {pattern}" if next_step else f"if it learns {pattern} now"
    notes = list(dict.fromkeys(explainer.notes))
    return Explanation(f"{title}, {explainer.occasion or occasion}", equations, notes)
