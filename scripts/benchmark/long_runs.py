"""Many seeds, many epochs and many patterns, without a window."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pdpsim
from pdpsim.analysis.experiments import ensemble

from .measuring import Bench, Table, at_least, figure, megabytes, model, seconds, under

SEEDS = 1000
LARGE_SET = (90, 10, 10), 100_000


def tables(bench: Bench) -> Iterator[Table]:
    table = Table("Long runs", "Work", "Result")
    adder = pdpsim.example("adder4x1x1x1x3")
    ensemble(adder, 2)
    runs = [partial(ensemble, adder, SEEDS, jobs=jobs) for jobs in (1, 2)]
    one, two = map(min, zip(*([seconds(run) for run in runs] for _ in range(2)), strict=True))
    table.add(f"{SEEDS:,} seeds of the 4×1×1×1×3 adder, one core", f"{figure(one)} s")
    table.add("The same on two cores", at_least(one / two, 1.8, " times as fast"))
    adder.set(nepochs=1)
    taken = min(seconds(runs[0], time.process_time) for _ in range(3))
    table.add("Starting and scoring one of those runs", f"{figure(1e6 * taken / SEEDS)} µs")

    xor = pdpsim.example("xor")
    xor.set(ecrit=0)
    taken, early = seconds(lambda: xor.train(1_000_000)), megabytes(field="VmRSS")
    taken += seconds(lambda: xor.train(9_000_000))
    growth = megabytes(field="VmRSS") - early
    table.add("Ten million epochs of XOR", f"{figure(taken)} s")
    table.add("Growth in memory after the first million", under(growth, xor["history"], " MB"))

    reader = model("bp", LARGE_SET[0], 1)
    for kind, real in ("0 and 1", False), ("three decimals", True):
        for suffix in ".pat", ".csv":
            load = partial(reader.load_patterns, large_file(bench, suffix, real=real))
            work = f"Load 100,000 patterns of 100 values, {suffix}, {kind}"
            table.add(work, under(seconds(load), 3, " s"))
    yield table


def large_file(bench: Bench, suffix: str, *, real: bool) -> Path:
    path = bench.folder / f"large-{real}{suffix}"
    if not path.exists():
        # A repeated thousand takes as long to read, and far less long to write.
        shape, count = LARGE_SET
        model("bp", shape, 1000, real=real).save_patterns(path)
        lines = path.read_text().splitlines(keepends=True)
        rows = (f"r{k}{line}" for k in range(count // 1000) for line in lines[-1000:])
        path.write_text("".join([*lines[:-1000], *rows]))
    return path
