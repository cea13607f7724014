"""Questions to put to a simulation from Python. None changes it."""

from collections.abc import Iterable

from pdpsim.analysis.diagnose.diagnosis import diagnosing
from pdpsim.analysis.diagnose.verdict import Verdict, finding_verdict
from pdpsim.analysis.explain import explaining
from pdpsim.analysis.hidden.items import similarity_view
from pdpsim.analysis.hidden.similarity import Similarity, comparing
from pdpsim.analysis.hidden.study import HiddenUnits, studying_hidden_units
from pdpsim.analysis.time_course import TimeCourse, following, plot_view
from pdpsim.model.steps import finish
from pdpsim.model.values import Key
from pdpsim.programs.base.equations import Explanation
from pdpsim.programs.base.findings import Diagnosis
from pdpsim.simulation import Simulation


def explain(
    simulation: Simulation,
    kind: str,
    unit: Key,
    sender: Key | None = None,
    *,
    next_step: bool = False,
) -> Explanation:
    """The arithmetic of a net, activation, target or delta, or of a weight's or bias's change."""
    return finish(explaining(simulation.need_network(), kind, unit, sender, next_step=next_step))


def diagnose(simulation: Simulation) -> Diagnosis:
    """Why training is stuck, if it is."""
    simulation.need_patterns()
    return finish(diagnosing(simulation.document))


def verdict(simulation: Simulation) -> Verdict:
    """How many are right, and whether the run has learned, is improving, is stuck and so on."""
    return finish(finding_verdict(simulation.document))


def describe(simulation: Simulation) -> HiddenUnits:
    """What each hidden unit does."""
    return finish(studying_hidden_units(simulation.need_network()))


def similarity(
    simulation: Simulation, group: str, by: str = "", *, epochs: Iterable[int] = ()
) -> Similarity:
    """How alike a group's activations are, by pattern or averaged by a label."""
    view = similarity_view(simulation.need_network(), group, by, epochs=epochs)
    return finish(comparing(simulation.document, view))


def time_course(
    simulation: Simulation, show: str, *units: Key, by: str | None = None
) -> TimeCourse:
    """Error, right or activations, by step of a sequence or by cycle."""
    view = plot_view(simulation.need_network(), show, units, by)
    return finish(following(simulation.document, view))
