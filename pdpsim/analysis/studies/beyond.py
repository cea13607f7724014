"""Our own additions to CHIR, which are not in its paper."""

from pdpsim.analysis.experiments import Experiment
from pdpsim.analysis.experiments.results import labelled, success_plot, summary_sheet
from pdpsim.analysis.experiments.spelling import amount, percent, ranged
from pdpsim.analysis.studies.chir_problems import (
    CONTIGUITY,
    PARITY,
    PARITY_AND_SYMMETRY,
    SYMMETRY,
    Problem,
)
from pdpsim.analysis.studies.study import Study
from pdpsim.model.report import Line, Part, Plot, Sheet
from pdpsim.model.values import listing

SOURCE = "CHIR beyond the paper (ours)"

_PROBLEMS = [
    p for kind in (PARITY, PARITY_AND_SYMMETRY, CONTIGUITY, SYMMETRY) for p in kind.values()
]
_METHODS = "CHIR", "our variant"
_DEEP = (
    Problem("parity 6×12×6×1", "parity", (6, 12, 6, 1), 12, 4, 1000),
    Problem("symmetry 6×4×4×1", "symmetry", (6, 4, 4, 1), 12, 4, 1000),
)


def _variant(experiment: Experiment) -> list[Part]:
    rows, slow, unreliable = [], [], []
    for problem in _PROBLEMS:
        paper, ours = (experiment[problem.label(method)] for method in _METHODS)
        gain = paper.median_epochs.value / ours.median_epochs.value
        medians = (ranged(s.median_epochs) for s in (paper, ours))
        solved = (percent(s.success.value) for s in (paper, ours))
        rows.append([problem.name, *medians, amount(gain), *solved])
        slow += [problem.name] * (not gain >= 2)
        unreliable += [problem.name] * (ours.success.value < paper.success.value)
    header = ["Problem", "CHIR median", "Variant median", "Ratio", "CHIR solved", "Variant solved"]
    lines = [
        Line(
            m,
            list(PARITY),
            [experiment[p.label(m)].median_epochs.value for p in PARITY.values()],
            k,
        )
        for k, m in enumerate(_METHODS)
    ]
    exceptions = f" but {listing(slow, most=len(slow))}" if slow else ""
    return [
        Sheet("Sweeps for the paper's algorithm and for our variant", header, rows),
        f"The variant needs at most half the median sweeps on every problem{exceptions}. It solved "
        f"fewer runs on {listing(unreliable) or 'none'}. It was tuned on these same problems, and "
        "one of its sweeps does more work.",
        Plot("Parity by both", "inputs N", "median sweeps", lines, log_y=True),
    ]


STUDIES = (
    Study(
        "variant",
        "Our minimal-disturbance variant",
        SOURCE,
        "This variant is not in the paper. It keeps no table: when a pattern is wrong, it flips "
        "the helpful hidden unit that is nearest its threshold, much as Madaline Rule II does. "
        "Here it meets the paper's algorithm on all the paper's problems, with the same limit on "
        "sweeps.",
        lambda: [c for p in _PROBLEMS for c in (p.by_chir(), p.by_variant())],
        _variant,
        quick=20,
        full=300,
    ),
    Study(
        "layers",
        "Our CHIR with two hidden layers",
        SOURCE,
        "The paper only suggests that CHIR can train more than one hidden layer, and gives no "
        "figures. Our extension keeps a table for each layer and works back from the output. It "
        "has integer weights, shuffled patterns, and at most 4, 6 and 12 sweeps a cycle for the "
        "output, the second layer and the first.",
        lambda: [problem.by_chir(shuffle=True) for problem in _DEEP],
        lambda experiment: [summary_sheet(experiment), success_plot(labelled(experiment))],
        quick=200,
        full=1000,
    ),
)
