"""What the parts of the benchmark share."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdpsim import Simulation
from pdpsim.model.parameters import Value

FOREVER = 10**9


class Bench(NamedTuple):
    folder: Path
    """For files that the benchmark makes."""
    yardstick: Path | None
    jax: Path | None


class Table:
    def __init__(self, title: str, *columns: str) -> None:
        self.lines = [f"### {title}", ""]
        self.add(*columns)
        self.add("---", *["--:"] * (len(columns) - 1))

    def add(self, *cells: str | float) -> None:
        texts = (cell if isinstance(cell, str) else figure(cell) for cell in cells)
        self.lines.append(f"| {' | '.join(texts)} |")

    def __str__(self) -> str:
        return "\n".join(self.lines)


def figure(value: float) -> str:
    """NaN stands for a baseline that is not there."""
    return "n/a" if math.isnan(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def at_least(value: float, target: float, unit: str = "") -> str:
    return _judged(value, unit, f"≥ {target:g}", is_missed=value < target)


def under(value: float, target: float, unit: str = "") -> str:
    return _judged(value, unit, f"< {target:g}", is_missed=value >= target)


def _judged(value: float, unit: str, target: str, *, is_missed: bool) -> str:
    if math.isnan(value):
        return figure(value)
    return f"{figure(value)}{unit} ({'**misses** ' * is_missed}{target})"


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    work()
    return clock() - began


def proc_field(file: str, name: str) -> str:
    lines = (line.partition(":") for line in Path(file).read_text().splitlines())
    return next((value.strip() for key, _, value in lines if key.strip() == name), "")


def megabytes(process: int | str = "self", field: str = "VmHWM") -> float:
    """A process's resident memory: by default, the most that it has had."""
    return int(proc_field(f"/proc/{process}/status", field).split()[0]) * 1024 / 1e6


def named(shape: Sequence[int]) -> str:
    return "-".join(map(str, shape))


def model(
    rule: str, shape: Sequence[int], patterns: int, *, real: bool = False, **settings: Value
) -> Simulation:
    """A layered network with random patterns, which never counts as solved."""
    simulation, random = Simulation(rule), np.random.default_rng(0)
    simulation.new_network(shape)
    inputs, targets = (random.random((patterns, width)) for width in (shape[0], shape[-1]))
    simulation.set_patterns(inputs.round(3 if real else 0), targets.round())
    simulation.set(ecrit=0, **settings)
    return simulation
