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
    exceptions = f" except {listing(slow, most=len(slow))}" if slow else ""
    reliability = (
        f"It fails more often than CHIR on {listing(unreliable)}."
        if unreliable
        else "On every problem, it succeeds at least as often as CHIR."
    )
    return [
        f"The variant needs half of CHIR's sweeps or fewer, by the median run, on every "
        f"problem{exceptions}. {reliability} The comparison favours the variant in two ways: we "
        "tuned it on these same problems, and each of its sweeps does more work.",
        Sheet("Sweeps for the paper's algorithm and for our variant", header, rows),
        Plot("Parity by both", "inputs N", "median sweeps", lines, log_y=True),
    ]


def _layers(experiment: Experiment) -> list[Part]:
    solved = [
        f"{problem.kind} in {percent(summary.success.value)} of runs"
        for problem, summary in zip(_DEEP, experiment.summaries, strict=True)
    ]
    return [
        f"With two hidden layers, it learns {listing(solved)}.",
        summary_sheet(experiment),
        success_plot(labelled(experiment)),
    ]


STUDIES = (
    Study(
        "variant",
        "Our minimal-disturbance variant",
        SOURCE,
        "Can a simpler rule of our own learn faster than CHIR? This variant is not in the "
        "paper. When a pattern is wrong, it changes the helpful hidden unit that is easiest to "
        "flip.",
        "The variant keeps no table of hidden states. It flips the helpful unit that is nearest "
        "its threshold, much as Madaline Rule II does. Both rules get all the paper's problems, "
        "with the same limit on sweeps (passes through the patterns). N is the number of "
        "inputs, and H that of hidden units. The ratio is CHIR's median divided by the "
        "variant's.",
        lambda: [c for p in _PROBLEMS for c in (p.by_chir(), p.by_variant())],
        _variant,
        quick=20,
        full=300,
    ),
    Study(
        "layers",
        "Our CHIR with two hidden layers",
        SOURCE,
        "Can CHIR train two hidden layers? The paper suggests that it can but gives no figures, "
        "so this extension is our own.",
        "Our extension keeps a table of hidden states for each layer, and works back from the "
        "output. It has integer weights and shuffled patterns. In each cycle, the output gets "
        "at most 4 sweeps through the patterns, the second hidden layer 6, and the first 12.",
        lambda: [problem.by_chir(shuffle=True) for problem in _DEEP],
        _layers,
        quick=200,
        full=1000,
    ),
)
