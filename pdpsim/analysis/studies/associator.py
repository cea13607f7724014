"""The first network of the addition paper: a linear associator that adds decimal digits."""

from dataclasses import replace

import numpy as np

from pdpsim.analysis.experiments import Condition, Experiment, conditions_of
from pdpsim.analysis.experiments.spelling import amount
from pdpsim.analysis.studies.adders import SOURCE
from pdpsim.analysis.studies.study import Study, claims, holds
from pdpsim.model.patterns import PatternSet
from pdpsim.model.report import Part, Sheet
from pdpsim.model.steps import finish
from pdpsim.simulation import Simulation

_SUMS = (0, 0), (11, 11), (1, 1), (10, 10)
_PROBES = {
    (34, 21): (0, 5, 5),
    (72, 15): (0, 8, 7),
    (96, 3): (0, 9, 9),
    (11, 0): (0, 1, 1),
    (55, 55): (0, 10, 10),
}
"""With the hundreds, tens and ones that the paper reports."""


def _digits(a: int, b: int) -> list[int]:
    return [*divmod(a, 10), *divmod(b, 10)]


def _answer(a: int, b: int) -> list[int]:
    return [int(digit) for digit in f"{a + b:03}"]


def _model(*sums: tuple[int, int]) -> Simulation:
    simulation = Simulation("pa")
    simulation.new_network([4, 3])
    simulation.name_units(["a10", "a1", "b10", "b1", "hundreds", "tens", "ones"])
    names = [f"{a}+{b}" for a, b in sums]
    simulation.set_patterns([_digits(*s) for s in sums], [_answer(*s) for s in sums], names)
    for unit in simulation.network.outputs:
        simulation.set_rate(unit, None, 0)
    simulation.set(response="linear", lrate=0.1, nepochs=100)
    simulation.editor.update(title="Decimal adder 4×3")
    return simulation


def _conditions() -> list[Condition]:
    carrying = _model(*_SUMS, (55, 55))
    conditions = [
        *conditions_of(_model(*_SUMS), label="no carries"),
        *conditions_of(carrying, label="with 55+55, lrate 0.1"),
        *conditions_of(carrying, {"lrate": 1e-4, "nepochs": 100_000}, "with 55+55, lrate 0.0001"),
    ]
    return [replace(condition, most_runs=1) for condition in conditions]


def _least_tss(patterns: PatternSet) -> float:
    """What the best of all weights would leave."""
    weights = np.linalg.lstsq(patterns.inputs, patterns.targets)[0]
    return float(np.sum((patterns.inputs @ weights - patterns.targets) ** 2))


def _spaced(values: list[int] | tuple[int, ...] | np.ndarray) -> str:
    return "  ".join(f"{round(value, 2) + 0:g}" for value in values)


def _findings(experiment: Experiment) -> list[Part]:
    trained = Simulation()
    finish(experiment.conditions[0].replaying(trained, experiment.first_seed))
    answers = {pair: trained.probe(_digits(*pair)) for pair in _PROBES}
    rows = [
        [f"{a}+{b}", _spaced(_answer(a, b)), _spaced(paper), _spaced(answers[a, b])]
        for (a, b), paper in _PROBES.items()
    ]
    agreeing = sum(np.allclose(answers[pair], _PROBES[pair], atol=0.01) for pair in _PROBES)
    _, tens, ones = weights = trained.weights[4:, :4]
    fast, slow = (summary.trials[0] for summary in experiment.summaries[1:])
    floor = _least_tss(experiment.conditions[1].model.run.patterns)
    return [
        Sheet("Probes: hundreds, tens and ones", ["Sum", "Right answer", "Paper", "Ours"], rows),
        claims(
            (
                "four new sums come out right, but 55+55 does not carry",
                f"it gives the paper's answer to {agreeing} of the 5",
                holds(agreeing == len(_PROBES)),
            ),
            (
                "each digit goes to its own column with weight 1",
                f"the weights to tens are {_spaced(tens)}, and to ones {_spaced(ones)}",
                holds(np.allclose(weights, [[0] * 4, [1, 0] * 2, [0, 1] * 2], atol=0.01)),
            ),
            (
                "it cannot learn carries",
                f"with 55+55=110 added, tss ends at {amount(slow.tss)}",
                holds(slow.tss > 1),
            ),
        ),
        f"With 55+55 among the patterns, no weights at all give a tss below {floor:.2f}. That run "
        f"uses a far smaller learning rate, 0.0001, because at 0.1 it ends as '{fast.ending}'.",
    ]


STUDY = Study(
    "associator",
    "The 4×3 associator, and carries",
    SOURCE,
    "Can a network with no hidden units learn to add? It is taught four decimal sums (0+0, "
    "11+11, 1+1 and 10+10), and then tried on others.",
    "The network is a linear associator with no biases. It learns by the delta rule for 100 "
    "epochs, with learning rate 0.1. Its weights always start at 0, so every run is the same, "
    "and one is enough.",
    _conditions,
    _findings,
    quick=1,
    full=1,
)
