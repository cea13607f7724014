"""Many seeds and whole-set passes, against JAX, in CPU time on one core."""

import math
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial

import pdpsim
from pdpsim.commands.preparing import prepare

from .measuring import Bench, Table, at_least, model, named, seconds

ROUNDS = 3
# The shape, patterns, epochs, seeds, and the ratio to reach. One seed learns at epoch grain.
CASES = (
    ((2, 2, 1), 4, 1000, 1000, 2),
    ((4, 3, 3), 16, 200, 1000, 2),
    ((8, 16, 1), 256, 5, 200, 2),
    ((64, 32, 10), 1000, 100, 1, 1),
    ((203, 120, 26), 1000, 20, 1, 1),
    # The kernels were not tuned on these.
    ((6, 5, 2), 50, 500, 300, 2),
    ((35, 21, 9), 700, 100, 1, 1),
)


def tables(bench: Bench) -> Iterator[Table]:
    prepare()
    table = Table("Against JAX, ns per pattern", "Work", "pdpsim", "JAX", "Times as fast")
    for shape, count, epochs, seeds, target in CASES:
        grain = "pattern" if seeds > 1 else "epoch"
        simulation = model("bp", shape, count, lgrain=grain, lrate=0.01, nepochs=epochs)
        times = (
            seconds(
                partial(pdpsim.ensemble, simulation, seeds, jobs=1)
                if seeds > 1
                else partial(simulation.run.copy().train, epochs),
                time.process_time,
            )
            for _ in range(ROUNDS + 1)
        )
        ours = 1e9 * min(times) / (count * epochs * seeds)
        jax = _jax(bench, [*shape, count, epochs, grain, seeds])
        how = f"{seeds:,} seeds, {epochs:,} epochs" if seeds > 1 else "epoch grain"
        table.add(
            f"{named(shape)}, {count:,} patterns, {how}", ours, jax, at_least(jax / ours, target)
        )
    yield table


def _jax(bench: Bench, arguments: Sequence[object]) -> float:
    if bench.jax is None:
        return math.nan
    return float(subprocess.check_output([sys.executable, bench.jax, *map(str, arguments)]))
