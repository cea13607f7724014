"""Studies of what a network loses: to new verbs, to a new list, and to damage."""

from dataclasses import replace

import numpy as np

from pdpsim.analysis.experiments import Condition, Experiment, Sweep, conditions_of
from pdpsim.analysis.experiments.spelling import percent, rate
from pdpsim.analysis.experiments.summary import mean_share
from pdpsim.analysis.studies import course_models
from pdpsim.analysis.studies.course_models import SOURCE, beside_pilot
from pdpsim.analysis.studies.study import Study, claims, examined, examining, holds
from pdpsim.model.arrays import Floats
from pdpsim.model.patterns import TEST
from pdpsim.model.report import Line, Part, Plot, Sheet
from pdpsim.model.steps import finish
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document

_FIRST_STAGE, _SHOWN_EPOCHS = 100, 200
_VERBS = "early irregular", "late irregular", "regular"
_HARMS = {
    "hidden units": ("units", ["hidden"]),
    "connections into them": ("connections", ["hidden", "input"]),
}
_SHARES = [k / 12 for k in range(13)]
"""One more of the 12 hidden units each time."""
_LESIONS = 10


def _right(experiment: Experiment, condition: int, name: str) -> Floats:
    """The share of a set that was right, with a row for each run and a column for each test."""
    k = experiment.conditions[condition].followed_sets.index(name)
    courses = [trial.course for trial in experiment[condition].trials if trial.course is not None]
    return np.array(courses)[:, :, k, 0] / 100


def _change(experiment: Experiment) -> int:
    """The last test of the first stage."""
    return int(np.searchsorted(next(iter(experiment.curves().values())).x, _FIRST_STAGE))


def _opening(experiment: Experiment, condition: int, names: tuple[str, ...], title: str) -> Plot:
    """Only the first epochs, where the change can be seen."""
    lines, curves = [], experiment.curves(condition)
    for k, name in enumerate(names):
        x, (mean, low, high) = curves[name].x, curves[name].right
        n = int(np.searchsorted(x, _SHOWN_EPOCHS)) + 1
        lines.append(Line(name, x[:n], mean[:n], k, band=(low[:n], high[:n])))
    later = experiment.conditions[condition].stages[1:]
    marks = {float(_FIRST_STAGE): f"train on {stage.name}" for stage in later}
    return Plot(title, "epoch", "per cent right", lines, "line", top=100, marks=marks)


def _vocabularies() -> list[Condition]:
    model = course_models.past_tense()
    return [
        *conditions_of(model, {"stages": f"first ten:{_FIRST_STAGE}/all:1000"}, "ten verbs first"),
        *conditions_of(model, {"stages": "all:1000"}, "all from the start"),
    ]


def deepest_fall(right: Floats) -> Floats:
    """For each row, the most by which it ever stood below its own earlier best."""
    return np.asarray(np.max(np.maximum.accumulate(right, axis=1) - right, axis=1))


def _past_tense(experiment: Experiment) -> list[Part]:
    early, late, regular = (_right(experiment, 0, name) for name in _VERBS)
    change = _change(experiment)
    before, end = mean_share(early[:, change]), mean_share(early[:, -1])
    dip = mean_share(early[:, change + 1 : change + 3].min(axis=1))
    sudden, steady = (mean_share(deepest_fall(_right(experiment, k, _VERBS[0]))) for k in (0, 1))
    sets = experiment.conditions[0].model.run.patterns.sets
    sizes = [len(sets[name]) for name in _VERBS[:2]]
    irregular = mean_share(np.average([early[:, -1], late[:, -1]], axis=0, weights=sizes))
    regulars = mean_share(regular[:, -1])
    return [
        claims(
            (
                "irregular verbs are right, then wrong, then right again",
                f"the early ones go from {percent(before.value)} to {percent(dip.value)}, "
                f"and back to {percent(end.value)}",
                holds(dip.value + 0.25 < min(before.value, end.value)),
            ),
            (
                "the same network learns the regular verbs",
                f"{rate(regulars)} right",
                holds(regulars.value > 0.9),
            ),
        ),
        _opening(experiment, 0, _VERBS, "Ten verbs first"),
        "The well-known objection is that the dip comes from the sudden change of vocabulary. "
        f"With that change, the average run loses {rate(sudden)} of the early irregular verbs at "
        f"its worst point. With all the verbs from the start, it loses {rate(steady)}.",
        _opening(experiment, 1, _VERBS, "All from the start"),
        beside_pilot(
            ("Early irregulars before the change", "100%", rate(before)),
            ("Their lowest within two epochs of it", "3%", rate(dip)),
            ("All irregulars at the end", "77%", rate(irregular)),
            ("Regulars at the end", "100%", rate(regulars)),
        ),
    ]


def _lists() -> list[Condition]:
    model = course_models.interference()
    return [
        *conditions_of(model, {"stages": f"A-B:{_FIRST_STAGE}/A-C:1000"}, "one after the other"),
        *conditions_of(model, {"stages": "all:1000"}, "interleaved"),
    ]


def _interference(experiment: Experiment) -> list[Part]:
    lists, change = ("A-B", "A-C"), _change(experiment)
    old, new = (_right(experiment, 0, name)[:, change:] for name in lists)
    before = mean_share(old[:, 0])
    begun = new >= 0.25
    left = mean_share([row[has.argmax()] for row, has in zip(old, begun, strict=True) if has.any()])
    mixed = [mean_share(_right(experiment, 1, name)[:, -1]) for name in lists]
    return [
        claims(
            (
                "the first list is lost before the second is learned",
                f"A-B falls from {percent(before.value)} to {percent(left.value)} "
                "by the time A-C reaches 25%",
                holds(left.value < before.value / 2),
            ),
            (
                "the network has room for both lists",
                f"trained together, they end {percent(mixed[0].value)} and "
                f"{percent(mixed[1].value)} right",
                holds(all(each.value > 0.9 for each in mixed)),
            ),
        ),
        _opening(experiment, 0, lists, "One after the other"),
        _opening(experiment, 1, lists, "Interleaved"),
        beside_pilot(
            ("A-B once it is learned", "99%", rate(before)),
            ("A-B when A-C reaches 25%", "4%", rate(left)),
            *(
                (f"{name}, interleaved", "over 90%", rate(each))
                for name, each in zip(lists, mixed, strict=True)
            ),
        ),
    ]


def _lesioned(run: Run) -> Floats:
    """The share of the test set that is right, by kind of harm and by its amount."""
    document = replace(Document.empty(run.program), run=run)
    sweeps = [Sweep(document, kind, where, _SHARES, _LESIONS) for kind, where in _HARMS.values()]
    for sweep in sweeps:
        finish(sweep.running())
    return np.array([sweep.curves[TEST].right.mean / 100 for sweep in sweeps])


def _damage(experiment: Experiment) -> list[Part]:
    right = np.array(examined(experiment))
    table = [[mean_share(column) for column in right[:, k].T] for k in range(len(_HARMS))]
    lines = []
    for k, (name, estimates) in enumerate(zip(_HARMS, table, strict=True)):
        mean, low, high = 100 * np.array(estimates).T
        lines.append(Line(name, _SHARES, mean, k, band=(low, high)))
    steepest = float(-np.diff(right.mean(axis=0)).min())
    rows = [[percent(_SHARES[k]), *(rate(each[k]) for each in table)] for k in (0, 1, 3, 6, 9, 12)]
    return [
        claims(
            (
                "damage lowers the score little by little, with no sudden collapse",
                f"each twelfth that is removed costs at most {percent(steepest)} of the digits",
                holds(steepest < 0.25),
            )
        ),
        Plot(
            "Held-out digits after damage",
            "share removed",
            "per cent right",
            lines,
            top=100,
            whole_x=False,
        ),
        Sheet(
            "Held-out digits right",
            ["Share removed", *(name.capitalize() for name in _HARMS)],
            rows,
        ),
        "Guessing would get 10% right. These are averages: one lesion can cost much more, or less.",
    ]


STUDIES = (
    Study(
        "past-tense",
        "Past tense: the U-shaped curve",
        SOURCE,
        "Children say 'went', then 'goed', and then 'went' again. Does a network that learns "
        "the past tense also get worse before it gets better?",
        "This follows Rumelhart and McClelland (1986) and Plunkett and Marchman (1991), with "
        "verbs and a code of our own. An 18×50×19 network first learns 8 irregular and 2 "
        "regular verbs. Then it has up to 1,000 epochs on all 200 verbs, in which each of the "
        "30 irregulars comes five times. The learning rate is 0.1 and the momentum 0.9. A stage "
        "ends early if its tss falls below 0.5, and its curves then stay level. A verb is right "
        "if all 19 outputs are.",
        _vocabularies,
        _past_tense,
        quick=5,
        full=100,
    ),
    Study(
        "interference",
        "Catastrophic interference",
        SOURCE,
        "Does learning a second list wipe out the first? A network pairs 8 cues with one list "
        "of responses (A-B), and then with another (A-C).",
        "This follows McCloskey and Cohen (1989), with lists of our own. The network is "
        "20×50×10, and ten of its inputs say which list is meant. Interleaved means that both "
        "lists are trained together from the start. The learning rate is 0.1 and the momentum "
        "0.9. A stage ends early if its tss falls below 0.5, and its curves then stay level. A "
        "response is right if all 10 outputs are.",
        _lists,
        _interference,
        quick=20,
        full=100,
    ),
    Study(
        "damage",
        "Graceful degradation",
        SOURCE,
        "Does a damaged network fail gradually, or all at once?",
        "This follows McClelland, Rumelhart and Hinton (1986), who argue that a distributed "
        "memory fails gradually. Each seed trains the 64×12×10 network of the digits example. "
        "We then remove a share of its hidden units, or of the connections into them, in "
        f"{_LESIONS} random ways for each share. It is scored on 300 digits that it was not "
        "trained on.",
        lambda: examining(course_models.damage(), _lesioned),
        _damage,
        quick=5,
        full=100,
    ),
)
