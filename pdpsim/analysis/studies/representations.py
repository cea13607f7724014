"""Studies of what hidden units come to represent: living things, letters and words."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.experiments.spelling import ranged, rate
from pdpsim.analysis.experiments.summary import mean_share, median, share
from pdpsim.analysis.hidden.geometry import distances_between, tree_of
from pdpsim.analysis.hidden.items import items_of
from pdpsim.analysis.studies import course_models
from pdpsim.analysis.studies.course_models import SOURCE, beside_pilot
from pdpsim.analysis.studies.study import Study, claims, examined, examining, holds
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.report import Line, Part, Plot
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Run

_LEVELS = "plants from animals", "trees from flowers, birds from fish", "items of one kind"
_PLANTS = "tree", "flower"
_EPOCHS_BETWEEN_LOOKS = 25
_SHOWN_LETTERS = 30


def _distances(run: Run, group: str, by: str, kind: str) -> tuple[Floats, Array]:
    """Between the items' mean activations in a group; and the kind of each item."""
    items = items_of(run.network, run.patterns, by, kind)
    activations = run.evaluate().activations[:, run.network.parts[group]]
    means = np.array([activations[rows].mean(axis=0) for rows in items.rows])
    return distances_between(means), np.array(items.kinds)


def are_branches(distances: Floats, kinds: Array) -> bool:
    """Whether each kind has a branch of the cluster tree to itself."""
    branches = [{*join.first, *join.second} for join in tree_of(distances).joins]
    return all({*np.flatnonzero(kinds == kind)} in branches for kind in set(kinds))


def halfway(epochs: Array, spread: Floats) -> Array:
    """For each column, the first epoch at which it has gone half of the way to its end."""
    return np.asarray(epochs[np.argmax(spread >= (spread[0] + spread[-1]) / 2, axis=0)])


class _Differentiation(NamedTuple):
    epochs: Array
    spread: Floats
    """For each epoch, the mean distance at each of the levels."""
    has_four_kinds: bool
    has_plants_apart: bool


def _differentiation(trained: Run) -> _Differentiation:
    """Training is repeatable, so the run is gone through again to see how it came to this."""
    run, epochs, spread = trained.restarted(), list[int](), []
    for epoch in [*range(0, trained.epoch, _EPOCHS_BETWEEN_LOOKS), trained.epoch]:
        if epoch:
            run.train(epoch - epochs[-1])
        distances, kinds = _distances(run, "representation", "item", "kind")
        is_plant = np.isin(kinds, _PLANTS)
        shared = np.sum(
            [np.equal.outer(a, a) for a in (is_plant, kinds, range(len(kinds)))], axis=0
        )
        epochs.append(epoch)
        spread.append([distances[shared == level].mean() for level in range(len(_LEVELS))])
    branches = (are_branches(distances, sorts) for sorts in (kinds, is_plant))
    return _Differentiation(np.array(epochs), np.array(spread), *branches)


def _semantic(experiment: Experiment) -> list[Part]:
    runs: list[_Differentiation] = examined(experiment)
    times = np.array([halfway(run.epochs, run.spread) for run in runs])
    in_order = share(int(np.all(np.diff(times) > 0, axis=1).sum()), len(runs))
    four = share(sum(run.has_four_kinds for run in runs), len(runs))
    two = share(sum(run.has_plants_apart for run in runs), len(runs))
    spread = np.mean([run.spread for run in runs], axis=0)
    lines = [Line(level, runs[0].epochs, spread[:, k], k) for k, level in enumerate(_LEVELS)]
    return [
        claims(
            (
                "broad distinctions come before fine ones",
                f"the three levels are learned in that order in {rate(in_order)} of runs",
                holds(in_order.value > 0.5),
            ),
            (
                "the representations end as a taxonomy",
                f"each kind is a branch of the tree in {rate(four)} of runs",
                holds(four.value > 0.5),
            ),
        ),
        Plot("Differentiation", "epoch", "mean distance", lines, "line"),
        beside_pilot(
            ("Runs with the three levels in order", "100% (50 of 50)", rate(in_order)),
            *(
                (f"Halfway epoch: {level}", pilot, ranged(median(column)))
                for level, pilot, column in zip(
                    _LEVELS, ("200", "350", "750"), times.T, strict=True
                )
            ),
            ("The last tree has the four kinds", "92% (46 of 50)", rate(four)),
            ("Its top split is plants against animals", "76% (38 of 50)", rate(two)),
        ),
    ]


class _Prediction(NamedTuple):
    right: dict[str, float]
    """The share of each set."""
    errors: Floats
    """Of each step."""


def _prediction(run: Run) -> _Prediction:
    results = run.evaluate()
    right = {name: float(results.right[rows].mean()) for name, rows in run.patterns.sets.items()}
    return _Prediction(right, results.pss)


def _letters(experiment: Experiment) -> list[Part]:
    runs: list[_Prediction] = examined(experiment)
    vowels, consonants = (
        mean_share([run.right[name] for run in runs]) for name in ("vowel", "consonant")
    )
    sets = experiment.conditions[0].model.run.patterns.sets
    errors = np.mean([run.errors for run in runs], axis=0)
    high, low = (errors[sets[name]].mean() for name in ("consonant", "vowel"))
    steps = np.arange(_SHOWN_LETTERS)
    line = Line("mean over the seeds", steps.astype(float) + 1, errors[steps], 0)
    return [
        claims(
            (
                "the vowels, and how many of them come, are predicted",
                f"{rate(vowels)} right",
                holds(vowels.value > 0.9),
            ),
            (
                "the error is high at each consonant, and falls within a word",
                f"{high:.2f} at consonants and {low:.2f} at vowels",
                holds(high > 2 * low),
            ),
        ),
        Plot("Error by position", "step in the stream", "squared error", [line]),
        beside_pilot(
            ("Vowels right", "100%", rate(vowels)), ("Consonants right", "39%", rate(consonants))
        ),
        "The words come at random, so guessing gets a third of the consonants right. We score the "
        "stream that was trained on, so anything above a third comes from memorising it.",
    ]


class _Classes(NamedTuple):
    neighbours: float
    """The share of the words whose nearest neighbour is of their own class."""
    is_top_split: bool
    apart: str
    """The words on the smaller side of the top split."""


def _classes(run: Run) -> _Classes:
    distances, kinds = _distances(run, "hidden", "word", "class")
    nearest = np.argmin(distances + np.diag(np.full(len(kinds), np.inf)), axis=1)
    names, top = items_of(run.network, run.patterns, "word").names, tree_of(distances).joins[-1]
    apart = sorted(names[k] for k in min(top.first, top.second, key=len))
    neighbours = float(np.mean(kinds[nearest] == kinds))
    return _Classes(neighbours, are_branches(distances, kinds), listing(apart, most=len(apart)))


def _words(experiment: Experiment) -> list[Part]:
    runs: list[_Classes] = examined(experiment)
    neighbours = mean_share([run.neighbours for run in runs])
    split = share(sum(run.is_top_split for run in runs), len(runs))
    apart, count = Counter(run.apart for run in runs).most_common(1)[0]
    return [
        claims(
            (
                "words of one class come to be represented alike",
                f"the nearest neighbour is of the same class for {rate(neighbours)} of words",
                holds(neighbours.value > 0.9),
            ),
            (
                "the tree's top split is nouns against verbs",
                f"exactly so in {rate(split)} of runs",
                holds(split.value > 0.5),
            ),
        ),
        beside_pilot(
            ("Nearest neighbour of the same class", "98 to 100%", rate(neighbours)),
            ("Top split exactly nouns against verbs", "never", rate(split)),
        ),
        f"Most often ({count} of {len(runs)} runs), the top split sets apart: {apart}. The hidden "
        "units stand for what comes next, so a word that is followed by unusual words can lie far "
        "from the rest of its class.",
    ]


STUDIES = (
    Study(
        "semantic",
        "Semantic network: broad distinctions first",
        SOURCE,
        "Does a network that learns facts about living things tell plants from animals before "
        "it tells one bird from another?",
        "This follows Rumelhart (1990) and McClelland and Rogers (2003), with facts of our own. "
        "Each of eight living things feeds 8 representation units. These and one of four "
        "relations feed 15 hidden units, which turn on 36 attributes. Training has learning "
        "rate 0.1, no momentum, starting weights within ±0.9 and 3,000 epochs. We follow the "
        "mean distance between the things' representations at three levels, from broad to fine. "
        "A level counts as learned at its halfway epoch, when the distance has gone half of the "
        "way to its final value.",
        lambda: examining(course_models.semantic(), _differentiation),
        _semantic,
        quick=10,
        full=100,
    ),
    Study(
        "letters",
        "Letter sequences: a sawtooth of error",
        SOURCE,
        "Can a network that predicts the next letter find the words in a stream? The stream is "
        "made of ba, dii and guuu in random order, so only the vowels can be predicted.",
        "This follows Elman (1990), with a stream of 300 words of our own. The network has 20 "
        "hidden units, and context units that remember them. Training has learning rate 0.1, "
        "momentum 0.9 and 200 epochs. Each letter is one unit, where the paper had six "
        "features.",
        lambda: examining(course_models.letters(), _prediction),
        _letters,
        quick=10,
        full=100,
    ),
    Study(
        "words",
        "Word classes from word order",
        SOURCE,
        "Can a network discover nouns and verbs just by predicting the next word?",
        "This follows Elman (1990), with 10,000 sentences of our own in one stream. Each has "
        "two or three words, from a vocabulary of 29. The network has context units and 50 "
        "hidden units, where the paper had 150. Training has learning rate 0.1, momentum 0.9 "
        "and 6 epochs. We average the hidden activations for each word, and join the words into "
        "a tree by how alike those are.",
        lambda: examining(course_models.words(), _classes),
        _words,
        quick=2,
        full=20,
    ),
)
