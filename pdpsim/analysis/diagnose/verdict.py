"""The one sentence that follows a run: learned, improving, stuck, impossible or overfitting."""

from dataclasses import dataclass

from pdpsim.analysis.diagnose.diagnosis import PLATEAU_GAIN, diagnosing
from pdpsim.analysis.diagnose.overfitting import overfitting
from pdpsim.analysis.diagnose.solvability import MOST_VALUES
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.model.steps import Steps
from pdpsim.model.values import listing, readable
from pdpsim.simulation.document import Document
from pdpsim.simulation.scoring import Scores, current_scores

_IMPOSSIBLE = ("contradiction", "inseparable", "wiring", "not linear", "out of range", "table")
_LEVELLED_OFF = "The error has levelled off: the network is stuck, or the rest cannot be predicted."
_STUCK = ("off", "divergence", "plateau")


@dataclass(frozen=True)
class Verdict:
    kind: str
    """untrained, learned, improving, unclear, stuck, impossible or overfitting."""
    sentence: str
    scores: Scores
    stage: tuple[str, ...] = ()

    @property
    def is_trouble(self) -> bool:
        """Whether the diagnosis has more to say."""
        return self.kind in ("stuck", "impossible", "overfitting")

    @property
    def tally(self) -> str:
        test = f", and {self.scores[TEST]} in the test set" if TEST in self.scores else ""
        return (
            f"{self.scores[TRAINING]} right{f' in {listing(self.stage)}' * bool(self.stage)}{test}"
        )

    def __str__(self) -> str:
        return f"{self.tally}. {self.sentence}"


def finding_verdict(document: Document) -> Steps[Verdict]:
    run, scores = document.need_patterns(), (yield from current_scores(document))
    kind, sentence = yield from _judging(document, scores)
    if run.network.lesion and kind != "learned":
        sentence += " The network is damaged."
    return Verdict(kind, sentence, scores, run.patterns.stage)


def _judging(document: Document, scores: Scores) -> Steps[tuple[str, str]]:
    run = document.run
    for finding in overfitting(document):
        return "overfitting", f"Overfitting: {_clause(finding.headline)}"
    training = scores[TRAINING]
    if training.right == training.patterns:
        is_short = run.goal and training.tss >= run.goal
        rest = (
            f", though tss is not yet below the goal of {readable(run.goal or 0)}"
            if is_short
            else ""
        )
        return "learned", f"Learned{rest}."
    gain = _recent_gain(document, training.tss)
    # A large set is slow to diagnose, and too large for the exact tests anyway.
    if gain < PLATEAU_GAIN or run.patterns.inputs.size <= MOST_VALUES:
        findings = (yield from diagnosing(document)).findings
        for kind, kinds in ("impossible", _IMPOSSIBLE), ("stuck", _STUCK):
            for finding in findings:
                # One contradiction in a real table does not make the rest impossible.
                is_minor = finding.kind == "contradiction" and _is_minor(finding.patterns, scores)
                if finding.kind == "plateau" and run.has_memory and finding.kind in kinds:
                    return "stuck", _LEVELLED_OFF
                if finding.kind in kinds and not is_minor:
                    return kind, f"{kind.title()}: {_clause(finding.headline)}"
    if not run.presented:
        return "untrained", "Training has not begun."
    if gain > 0:
        return "improving", "Still improving: train again to go on."
    return "unclear", "No better of late: train again to see whether it is stuck."


def _recent_gain(document: Document, tss: float) -> float:
    """The share by which the training error has fallen in the last fifth of the run."""
    now = document.run.epochs_done
    course = document.timeline.course_of(TRAINING, now)
    start = max(course[0][0], document.timeline.last_change) if course else now
    before = [score.tss for epoch, score in course if epoch <= now - max(1, (now - start) / 5)]
    return 1 - tss / before[-1] if before and before[-1] else 0.0


def _is_minor(patterns: tuple[int, ...], scores: Scores) -> bool:
    """Whether these patterns are too few to account for those that are wrong."""
    return len(patterns) < scores[TRAINING].patterns - scores[TRAINING].right


def _clause(headline: str) -> str:
    """A finding's headline after a colon. One that starts with a pattern's name stays as it is."""
    first = headline.partition(" ")[0]
    is_ours = first in ("The", "These", "No", "Nothing", "Some", "Training", "What")
    return headline[0].lower() + headline[1:] if is_ours else headline
