"""What a study is, and the wording that studies share when they compare with a paper."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pdpsim.analysis.experiments import Condition, Experiment, conditions_of
from pdpsim.analysis.experiments.results import caption_of, seeds_line
from pdpsim.analysis.experiments.spelling import UNKNOWN
from pdpsim.analysis.experiments.summary import Estimate, share
from pdpsim.model.report import Part, Report, Sheet
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Run
from pdpsim.simulation import Simulation

_CLAIMS = "The paper's claims"

Claim = tuple[str, str, str]
"""What a paper says, what we find, and the verdict."""


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    source: str
    """The paper, by which the studies are grouped."""
    question: str
    method: str
    conditions: Callable[[], list[Condition]]
    findings: Callable[[Experiment], list[Part]]
    """Called once every condition has a run. Each number and verdict comes from the runs.
    The report moves a table of claims to the top, where it answers the question."""
    quick: int
    full: int
    """Runs for each condition."""

    def planned(self, *, full: bool = False, runs: int | None = None, seed: int = 1) -> Experiment:
        usual = self.full if full else self.quick
        return Experiment(self.conditions(), usual if runs is None else runs, seed)

    def report(self, experiment: Experiment) -> Report:
        method = f"Method: {self.method}"
        if not all(summary.runs for summary in experiment.summaries):
            return Report(self.title, [self.question, method])
        basis = f"Based on {seeds_line(experiment)}."
        if max(experiment.planned) > 1:
            basis += " Brackets hold 95% intervals."
        findings = sorted(self.findings(experiment), key=lambda part: not _is_claims(part))
        parts = [self.question, *findings, method, basis]
        return Report(self.title, parts, f"pdpsim study {self.name}: {caption_of(experiment)}")


def examining(model: Simulation, examine: Callable[[Run], Any]) -> list[Condition]:
    """The one condition of a study that has a measure of its own for each trained run."""
    return [replace(c, examine=examine, tallies_roles=False) for c in conditions_of(model)]


def examined(experiment: Experiment) -> list[Any]:
    """What that measure gave, for each run so far."""
    return [trial.examined for trial in experiment[0].trials if trial.examined is not None]


def claims(*rows: Claim) -> Sheet:
    return Sheet(_CLAIMS, ["The paper says", "We find", "Verdict"], rows)


def _is_claims(part: Part) -> bool:
    return isinstance(part, Sheet) and part.title == _CLAIMS


def holds(is_true: bool) -> str:
    return "holds" if is_true else "differs"


def compatible(is_true: bool) -> str:
    """For a claim that the runs can refute, but not prove."""
    return "compatible" if is_true else "differs"


def against_sample(ours: Estimate, count: int, total: int) -> str:
    """Our rate against a paper's, which came from only `total` runs."""
    return against(ours, share(count, total))


def against(ours: Estimate, theirs: Estimate) -> str:
    if math.isnan(ours.value):
        return UNKNOWN
    return compatible(ours.low <= theirs.high and theirs.low <= ours.high)


def differences(what: str, pairs: Mapping[int, tuple[Estimate, float]]) -> str:
    """A sentence on where our values are beyond sampling error from the published ones."""
    sides: dict[str, dict[int, float]] = {"higher": {}, "lower": {}, "": {}}
    for size, (ours, published) in pairs.items():
        side = "higher" if ours.low > published else "lower" if ours.high < published else ""
        sides[side][size] = ours.value / published
    clauses = []
    for side, ratios in sides.items():
        if ratios:
            where = f"at N = {listing([str(size) for size in ratios])}"
            span = " to ".join(dict.fromkeys(f"{f(ratios.values()):.1f}" for f in (min, max)))
            clauses.append(
                f"{side} {where} ({span} times the paper's)"
                if side
                else f"within our sampling error of the paper's {where}"
            )
    return f"Our {what} is {'; '.join(clauses)}."
