"""The rules' kernels against C, NumPy and scikit-learn, in CPU time on one core."""

import importlib
import importlib.util
import math
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdpsim import Simulation
from pdpsim.formats.sheet import parse_sheet
from pdpsim.programs.base.run import Run

from .measuring import Bench, Table, at_least, figure, model, named, seconds

ROUNDS, SECONDS_PER_ROUND = 5, 0.04


class Case(NamedTuple):
    shape: tuple[int, int, int]
    patterns: int
    targets: tuple[float | None, float | None] = None, None
    """The ratios to reach at pattern grain and at epoch grain."""
    real: bool = False


CASES = (
    Case((2, 2, 1), 4, (1, None)),
    Case((8, 16, 1), 64, (2, None)),
    Case((64, 32, 10), 256, (2, 3)),
    Case((203, 120, 26), 256, (2, 3)),
    # The kernels were not tuned on these.
    Case((5, 3, 2), 30, real=True),
    Case((13, 7, 3), 150, real=True),
    Case((35, 21, 9), 100, real=True),
    Case((401, 301, 11), 50, real=True),
)

Contender = Callable[[int], float]
"""Trains for some epochs from the start, and gives the nanoseconds for each pattern."""


def tables(bench: Bench) -> Iterator[Table]:
    program = bench.folder / "yardstick" if bench.yardstick else None
    if program:
        build = ["cc", "-O3", "-march=native", str(bench.yardstick), "-o", str(program), "-lm"]
        subprocess.run(build, check=True)
    yield _backprop(program)
    yield _other_rules(program)
    yield _settling()


def _backprop(program: Path | None) -> Table:
    table = Table(
        "Backprop, ns per pattern",
        *("Network", "Grain", "pdpsim", "C", "NumPy", "scikit-learn", "Times as fast as C"),
    )
    for shape, count, targets, real in CASES:
        for grain, target in zip(("pattern", "epoch"), targets, strict=True):
            rate = 0.05 if grain == "pattern" else 0.5 / count  # As in the yardstick.
            run = model("bp", shape, count, real=real, lgrain=grain, lrate=rate).run
            batch = 1 if grain == "pattern" else count
            ours, c, numpy, scikit = _race(
                count,
                partial(_pdpsim, run),
                partial(_yardstick, program, shape, count, grain),
                partial(_numpy_backprop, run, batch),
                partial(_scikit_learn, run, batch),
            )
            ratio = at_least(c / ours, target) if target else figure(c / ours)
            table.add(named(shape) + ", real inputs" * real, grain, ours, c, numpy, scikit, ratio)
    return table


def _other_rules(program: Path | None) -> Table:
    table = Table("Other work, ns per pattern", "Work", "pdpsim", "Baseline", "ns", "Times as fast")
    for size, target in (8, 20), (200, 2):
        run = model("pa", (size, size), size, response="linear", lrate=0.1 / size).run
        ours, numpy = _race(size, partial(_pdpsim, run), partial(_numpy_associator, run))
        table.add(
            f"Associator, {size}×{size}", ours, "NumPy", numpy, at_least(numpy / ours, target)
        )

    parity = Simulation("chir")
    parity.generate("parity", 9)
    parity.set(i12=20, i23=10, imax=900)
    baseline = partial(_yardstick, program, (9, 18, 1), 512, "pattern")
    ours, c = _race(512, partial(_pdpsim, parity.run), baseline)
    table.add("CHIR, parity 9", ours, "C, 9-18-1", c, at_least(c / ours, 8))

    # An input that is never on again leaves momentum to decay toward denormal numbers.
    fresh, saturated = (model("bp", (64, 32, 10), 16, lrate=5) for _ in range(2))
    saturated.train(50)
    saturated.set_patterns(saturated.patterns.inputs * (np.arange(64) < 8), fresh.patterns.targets)
    saturated.train(1000)
    ours, usual = _race(16, partial(_pdpsim, saturated.run), partial(_pdpsim, fresh.run))
    table.add("Backprop, 64-32-10, saturated", ours, "a fresh start", usual, usual / ours)
    return table


def _settling() -> Table:
    """Networks of the sizes of the handbook's, against the times that its C took for those."""
    table = Table("Settling, ns per cycle", "Network", "pdpsim", "1988, ns", "Times as fast")
    runs = {
        "iac, 68 units": (_memory(), 1150),
        "cs, 16 units": (_constraints(16), 690),
        "cs, 40 units": (_constraints(40), 2250),
    }
    for name, (run, original) in runs.items():
        (ours,) = _race(1, partial(_cycles, run))
        table.add(name, ours, original, at_least(original / ours, 1))
    return table


def _memory() -> Run:
    """Of 27 individuals with five properties each, with the name of one as the input."""
    random, simulation = np.random.default_rng(0), Simulation("iac")
    columns = [random.permutation(np.arange(27) % size) for size in (2, 3, 3, 3, 3)]
    rows = [
        ",".join([f"n{row}", *(f"{'abcde'[k]}{column[row]}" for k, column in enumerate(columns))])
        for row in range(27)
    ]
    simulation.build_memory(parse_sheet("\n".join(["name,a,b,c,d,e", *rows]), header=True))
    simulation.set_input("n0", 1)
    return simulation.run


def _constraints(size: int) -> Run:
    """Two camps of units that support their own and oppose the other."""
    simulation, camp = Simulation("cs"), np.arange(size) % 2 * 2 - 1
    simulation.new_network([size])
    simulation.set(nupdates=size, istr=0.4)
    simulation.run.weights[:] = np.append(np.outer(camp, camp) - np.eye(size), [0.5] * size)
    return simulation.run


def _cycles(start: Run, cycles: int) -> float:
    run = start.copy()
    return _nanoseconds(lambda: run.train(cycles)) / cycles


def _race(patterns: int, *contenders: Contender) -> list[float]:
    """The best of each, in rounds that take turns so that a busy machine hinders all alike."""
    lengths = [_epochs_per_round(contender, patterns) for contender in contenders]
    rounds = [[c(n) for c, n in zip(contenders, lengths, strict=True)] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _epochs_per_round(contender: Contender, patterns: int) -> int:
    if math.isnan(contender(1)):  # This call also compiles.
        return 1
    epochs = 1
    while (taken := contender(epochs) * epochs * patterns / 1e9) < SECONDS_PER_ROUND / 8:
        epochs *= 4
    return math.ceil(epochs * SECONDS_PER_ROUND / taken)


def _nanoseconds(work: Callable[[], object]) -> float:
    return 1e9 * seconds(work, time.process_time)


def _pdpsim(start: Run, epochs: int) -> float:
    run = start.copy()
    return _nanoseconds(lambda: run.train(epochs)) / (run.presented - start.presented)


def _yardstick(
    program: Path | None, shape: Sequence[int], patterns: int, grain: str, epochs: int
) -> float:
    if program is None:
        return math.nan
    command = [str(word) for word in (program, *shape, patterns, epochs, grain)]
    return float(subprocess.check_output(command).split()[0])


def _numpy_backprop(run: Run, batch: int, epochs: int) -> float:
    """A pattern at a time, or a whole epoch as matrix products."""
    inputs, targets, rate = run.patterns.inputs, run.patterns.targets, run.settings["lrate"]
    i, h, o = run.network.n_inputs, run.network.n_hidden, run.network.n_outputs
    random = np.random.default_rng(0)
    weights = [random.random(shape) - 0.5 for shape in ((i, h), (h,), (h, o), (o,))]
    changes = [np.zeros_like(part) for part in weights]
    to_hidden, hidden_biases, to_output, output_biases = weights

    def train() -> None:
        for start in list(range(0, len(inputs), batch)) * epochs:
            given, target = inputs[start : start + batch], targets[start : start + batch]
            hidden = 1 / (1 + np.exp(-(given @ to_hidden + hidden_biases)))
            output = 1 / (1 + np.exp(-(hidden @ to_output + output_biases)))
            above = (target - output) * output * (1 - output)
            below = above @ to_output.T * hidden * (1 - hidden)
            gradients = given.T @ below, below.sum(0), hidden.T @ above, above.sum(0)
            for part, change, gradient in zip(weights, changes, gradients, strict=True):
                change *= 0.9
                change += rate * gradient
                part += change

    return _nanoseconds(train) / (epochs * len(inputs))


def _numpy_associator(run: Run, epochs: int) -> float:
    pairs = list(zip(run.patterns.inputs, run.patterns.targets, strict=True)) * epochs
    weights, rate = np.zeros(run.patterns.widths[::-1]), run.settings["lrate"]

    def train() -> None:
        nonlocal weights
        tss = 0.0
        for given, target in pairs:
            error = target - weights @ given
            tss += error @ error
            weights += np.outer(rate * error, given)

    return _nanoseconds(train) / len(pairs)


def _scikit_learn(run: Run, batch: int, epochs: int) -> float:
    """Its loss is cross-entropy, which is the same amount of work."""
    if not importlib.util.find_spec("sklearn"):
        return math.nan
    network = importlib.import_module("sklearn.neural_network").MLPClassifier(
        [run.network.n_hidden],
        activation="logistic",
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=run.settings["lrate"],
        nesterovs_momentum=False,
        shuffle=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )
    inputs, targets = run.patterns.inputs, run.patterns.targets.squeeze()
    with warnings.catch_warnings(action="ignore"):  # That it has not converged.
        taken = _nanoseconds(lambda: network.fit(inputs, targets))
    return taken / (int(network.n_iter_) * len(inputs))
