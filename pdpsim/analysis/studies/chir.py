"""Grossman, Meir and Domany (1988), "Learning by choice of internal representations".

The published numbers were read from a scan. The points of its two figures could not be read.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from pdpsim.analysis.experiments import Condition, Experiment, Summary
from pdpsim.analysis.experiments.spelling import UNKNOWN, amount, percent, ranged, rate
from pdpsim.analysis.experiments.summary import Estimate
from pdpsim.analysis.studies.chir_problems import (
    CONTIGUITY,
    PARITY,
    PARITY_AND_SYMMETRY,
    SYMMETRY,
    Problem,
)
from pdpsim.analysis.studies.study import Study, claims, differences, holds
from pdpsim.model.report import Line, Part, Plot, Sheet
from pdpsim.model.values import listing

SOURCE = "Grossman, Meir and Domany (1988)"

TABLE_1 = {
    3: (3, 3),
    4: (4, 4),
    5: (8, 6),
    6: (19, 9),
    7: (290, 30),
    8: (2900, 150),
    9: (2400, 1300),
}
"""The median and tau for each N."""
TABLE_1_BACKPROP = {3: 39, 4: 75, 5: 130, 6: 310, 7: 800, 8: 2000}
"""The tau that the paper quotes from Tesauro and Janssen (1988)."""
TABLE_2 = {4: (50, 33), 5: (900, 350), 6: (5250, 925), 7: (6000, 2640)}

_SWEEP = "A sweep is one pass through the patterns."
_TAU = (
    "The average called tau is 1 / mean(1 / sweeps), in which a run that fails adds 0 to the mean. "
    "It gives most weight to the quick runs."
)

BySize = Mapping[int, Summary]


def _by_size(experiment: Experiment, problems: Mapping[int, Problem], method: str) -> BySize:
    return {size: experiment[problem.label(method)] for size, problem in problems.items()}


def _line(label: str, results: BySize, measure: Callable[[Summary], Estimate], colour: int) -> Line:
    return Line(label, list(results), [measure(s).value for s in results.values()], colour)


def _median(summary: Summary) -> Estimate:
    return summary.median_epochs


def _tau(summary: Summary) -> Estimate:
    return summary.tau


def _never_fails(results: BySize, says: str) -> tuple[str, str, str]:
    missed = [
        f"{percent(s.success.value)} at N = {n}" for n, s in results.items() if s.success.value < 1
    ]
    found = f"the share of runs solved is {listing(missed)}" if missed else "every run is solved"
    return says, found, holds(not missed)


def _faster(chir: BySize, other: BySize, measure: Callable[[Summary], Estimate]) -> list[int]:
    return [size for size in chir if measure(chir[size]).value < measure(other[size]).value]


def _sizes(letter: str, sizes: list[int]) -> str:
    return f"at {letter} = {listing([str(size) for size in sizes])}" if sizes else "nowhere"


def _contiguity_conditions() -> list[Condition]:
    return [
        condition
        for problem in CONTIGUITY.values()
        for condition in (
            problem.by_chir(),
            problem.by_backprop("backprop", lrate=0.1, wrange=4, nepochs=problem.sweeps),
        )
    ]


def _contiguity(experiment: Experiment) -> list[Part]:
    chir, backprop = (_by_size(experiment, CONTIGUITY, m) for m in ("CHIR", "backprop"))
    header = ["H", "CHIR median", "CHIR solved", "Backprop median", "Backprop solved"]
    rows = [
        [
            str(h),
            *(c for s in (chir[h], backprop[h]) for c in (ranged(_median(s)), rate(s.success))),
        ]
        for h in chir
    ]
    lines = [_line("CHIR", chir, _median, 0), _line("backprop", backprop, _median, 1)]
    return [
        "By the median run, CHIR is quicker than backprop "
        f"{_sizes('H', _faster(chir, backprop, _median))}, where H is the number of hidden units.",
        Sheet("Sweeps to solve contiguity", header, rows),
        Plot("Figure 1, rerun", "hidden units H", "median sweeps", lines, log_y=True),
        "We cannot compare numbers, because the points of the paper's figure cannot be read in our "
        "copy. Its "
        "axis is marked up to 400 sweeps, and our highest median for CHIR is "
        f"{amount(max(_median(s).value for s in chir.values()))}. Its backprop points were quoted "
        "from Denker and others (1987); ours are measured here, with other settings.",
    ]


def _symmetry(experiment: Experiment) -> list[Part]:
    chir = _by_size(experiment, SYMMETRY, "CHIR")
    rows = [[str(n), ranged(_median(s)), ranged(s.tau), rate(s.success)] for n, s in chir.items()]
    line = _line("CHIR", chir, _median, 0)
    return [
        Sheet("Sweeps to solve symmetry", ["N", "Median", "tau", "Solved"], rows),
        Plot("Figure 2, rerun", "inputs N", "median sweeps", [line], log_y=True),
        claims(_never_fails(chir, "CHIR always solves it within 200 cycles")),
        "The points of the paper's figure cannot be read in our copy, so we can check only its "
        "claim. When N is odd, the middle input does not matter, so the curve climbs at each even "
        "N and not in between.",
    ]


def _beside_table(name: str, chir: BySize, table: Mapping[int, tuple[int, int]]) -> list[Part]:
    header = ["N", "Paper's median", "Our median", "Paper's tau", "Our tau", "Solved"]
    rows = [
        [str(n), amount(m), ranged(_median(s)), amount(tau), ranged(s.tau), rate(s.success)]
        for (n, s), (m, tau) in zip(chir.items(), table.values(), strict=True)
    ]
    medians = differences("median", {n: (_median(s), table[n][0]) for n, s in chir.items()})
    taus = differences("tau", {n: (s.tau, table[n][1]) for n, s in chir.items()})
    return [
        f"{medians} {taus}",
        Sheet(f"{name}: CHIR's sweeps", header, rows),
        "The paper does not say how many runs it made, so we cannot tell how much its own figures "
        "owe to chance. It also leaves details of CHIR open, such as what to do when no flip "
        "helps.",
    ]


def _tau_lines(chir: BySize, table: Mapping[int, tuple[int, int]]) -> list[Line]:
    published = Line("CHIR, published", list(table), [tau for _, tau in table.values()], 0, True)
    return [_line("CHIR, our runs", chir, _tau, 0), published]


def _parity_conditions() -> list[Condition]:
    conditions = []
    for n, problem in PARITY.items():
        tuned = problem.by_backprop(
            "tuned backprop", signed=True, lrate=0.1, wrange=4, nepochs=5000
        )
        plain = problem.by_backprop("plain backprop", nepochs=5000)
        # Nearly all of these fail, each after every epoch that it is allowed.
        conditions += [problem.by_chir(), tuned, replace(plain, most_runs=10 * 2 ** (9 - n))]
    return conditions


def _parity(experiment: Experiment) -> list[Part]:
    methods = "CHIR", "tuned backprop", "plain backprop"
    chir, tuned, plain = (_by_size(experiment, PARITY, method) for method in methods)
    quoted = TABLE_1_BACKPROP
    header = ["N", "Paper's tau", "Tuned: tau", "Tuned: solved", "Plain: tau", "Plain: solved"]
    rows = [
        [
            str(n),
            amount(quoted[n]) if n in quoted else UNKNOWN,
            *(cell for s in (tuned[n], plain[n]) for cell in (ranged(s.tau), rate(s.success))),
        ]
        for n in PARITY
    ]
    lines = [
        *_tau_lines(chir, TABLE_1),
        _line("tuned backprop, our runs", tuned, _tau, 1),
        Line("backprop, published", list(quoted), list(quoted.values()), 1, True),
    ]
    ahead, always = _faster(chir, tuned, _tau), _faster(chir, plain, _tau)
    return [
        *_beside_table("Table 1", chir, TABLE_1),
        Sheet("Table 1: backprop's epochs", header, rows),
        Plot("Table 1, rerun", "inputs N", "tau (sweeps)", lines, log_y=True),
        claims(
            _never_fails(chir, "CHIR never failed"),
            *(
                (
                    "CHIR is quicker than backprop at N = 3 to 8",
                    f"its tau is below {method}'s {_sizes('N', sizes)}",
                    holds(quoted.keys() <= set(sizes)),
                )
                for method, sizes in (("plain backprop", always), ("tuned backprop", ahead))
            ),
        ),
        "The paper did not run backprop: it quotes Tesauro and Janssen (1988). Backprop's speed on "
        "parity depends greatly on its settings and on what counts as solved, so our columns are "
        "not a rerun of theirs. At large N a few lucky runs decide CHIR's tau, so it varies more "
        "between samples than its interval suggests.",
    ]


def _parity_and_symmetry(experiment: Experiment) -> list[Part]:
    chir = _by_size(experiment, PARITY_AND_SYMMETRY, "CHIR")
    plot = Plot("Table 2, rerun", "inputs N", "tau (sweeps)", _tau_lines(chir, TABLE_2), log_y=True)
    return [*_beside_table("Table 2", chir, TABLE_2), plot]


STUDIES = (
    Study(
        "contiguity",
        "Contiguity against hidden units (Figure 1)",
        SOURCE,
        "Do more hidden units speed up learning, and is CHIR quicker than backprop? The task is "
        "to tell whether the active units among six inputs form two clumps or three.",
        f"The networks have H hidden units, from 3 to 8. {_SWEEP} CHIR has real-valued weights "
        "and up to 200 cycles, each with at most 20 sweeps for the hidden units (I12) and 5 for "
        "the output (I23). Backprop has learning rate 0.1, momentum 0.9, starting range 4 and "
        "up to 5,000 epochs. It counts as solved at a tss of 0.25, where no output can be on "
        "the wrong side. Both shuffle the patterns. The median counts a run that fails as "
        "infinitely long.",
        _contiguity_conditions,
        _contiguity,
        quick=100,
        full=500,
    ),
    Study(
        "symmetry",
        "Symmetry against inputs (Figure 2)",
        SOURCE,
        "Can CHIR always learn to tell whether N inputs read the same backward? Two hidden "
        "units are enough for this at any N.",
        f"{_SWEEP} CHIR has real-valued weights, shuffled patterns and up to 200 cycles, each "
        f"with at most 10 sweeps for the hidden units (I12) and 5 for the output (I23). {_TAU}",
        lambda: [problem.by_chir() for problem in SYMMETRY.values()],
        _symmetry,
        quick=100,
        full=500,
    ),
    Study(
        "parity",
        "Parity, CHIR against backprop (Table 1)",
        SOURCE,
        "Does CHIR learn parity faster than backprop? The task is to tell whether an even "
        "number of N inputs are on. The paper's measure is tau, an average time to learn.",
        f"The networks have N inputs, 2N hidden units and one output. {_SWEEP} {_TAU} CHIR has "
        "integer weights, patterns in counting order, and the paper's limits on sweeps and "
        "cycles. Backprop shuffles the patterns, has up to 5,000 epochs, and counts as solved "
        "at a tss of 0.25. Plain backprop has pdpsim's defaults and inputs of 0 and 1. It "
        "nearly always fails at large N, so we give it fewer runs there. Tuned backprop has "
        "inputs of ±1, as CHIR does, with learning rate 0.1 and starting range 4. That was the "
        "most reliable of nine settings that we tried.",
        _parity_conditions,
        _parity,
        quick=30,
        full=1000,
    ),
    Study(
        "parity-symmetry",
        "Parity and symmetry together (Table 2)",
        SOURCE,
        "Is our CHIR as quick as the paper's when it learns two things at once? One output "
        "gives the parity of N inputs, and the other says whether they are symmetric.",
        f"The networks have N inputs, 2N hidden units and two outputs. {_SWEEP} {_TAU} CHIR has "
        "integer weights, patterns in counting order, the paper's limits on sweeps and cycles, "
        "and 7 tries at flipping each row of its table.",
        lambda: [problem.by_chir() for problem in PARITY_AND_SYMMETRY.values()],
        _parity_and_symmetry,
        quick=50,
        full=1000,
    ),
)
