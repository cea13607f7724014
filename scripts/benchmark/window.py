"""The real window, in wall time: launching, training flat out, answering and scrolling."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

from PySide6.QtWidgets import QTableView

import pdpsim
from pdpsim import Simulation
from pdpsim.commands import quote
from pdpsim.commands.examples import examples
from pdpsim.gui.bridge import commands

from .driver import Driver
from .long_runs import LARGE_SET, large_file
from .measuring import FOREVER, Bench, Table, at_least, model, named, seconds, under

SHAPES = (2, 2, 1), (8, 16, 1), (35, 21, 9), (64, 128, 10), (203, 120, 26), (480, 500, 20)
ROUNDS, SECONDS_PER_ROUND = 5, 0.6


def tables(bench: Bench) -> Iterator[Table]:
    yield _launching(bench)
    with closing(Driver(bench.folder / "home")) as driver:
        driver.settle()
        driver.go_flat_out()
        yield _flat_out(bench, driver)
        yield _each_panel(bench, driver)
        yield _scrolling(bench, driver)


def _launching(bench: Bench) -> Table:
    table = Table(
        "Launch", "Kernels", "Usable window", "Training starts", "Peak memory, every example"
    )
    environment = {**os.environ, "XDG_CACHE_HOME": str(bench.folder / "cache")}
    command = [sys.executable, "-m", f"{__package__}.launch", str(bench.folder / "home")]
    command += examples()
    for kernels in "never compiled", "cached":
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            lines = [(time.perf_counter() - began, line) for line in process.stdout or ()]
        (usable, _), (training, _), (_, peak) = lines
        table.add(
            kernels,
            under(usable, 2, " s"),
            under(training, 8, " s"),
            under(float(peak), 400, " MB"),
        )
    return table


def _flat_out(bench: Bench, driver: Driver) -> Table:
    table = Table(
        "Training flat out in the window",
        *("Network", "Weights", "Of headless speed", "Frames a second", "Hand edit", "Stop"),
    )
    for shape in SHAPES:
        simulation = model("bp", shape, 4 if shape[0] == 2 else 100, lrate=0.05, nepochs=FOREVER)
        simulation.save_project(project := bench.folder / "flat-out.pdp")
        driver.do(f"get project {quote(project)}")
        driver.window.show_panel("weights")
        rounds = [(_headless_rate(simulation), *_round(driver)) for _ in range(ROUNDS)]
        headless, rates, frames, edits, stops = zip(*rounds, strict=True)
        table.add(
            named(shape),
            f"{simulation.network.present.sum():,}",
            at_least(100 * max(rates) / max(headless), 90, "%"),
            at_least(median(frames), 30),
            under(1000 * max(edits), 100, " ms"),
            under(1000 * max(stops), 100, " ms"),
        )
    return table


def _each_panel(bench: Bench, driver: Driver) -> Table:
    table = Table("With each panel in view", "Model", "Panel", "Of headless speed", "Longest stall")
    spiral = pdpsim.example("spiral")
    spiral.set(ecrit=0, nepochs=FOREVER)
    large = model("bp", SHAPES[-1], 100, lrate=0.05, nepochs=FOREVER)
    for name, simulation in ("spiral", spiral), (named(SHAPES[-1]), large):
        simulation.save_project(project := bench.folder / "flat-out.pdp")
        headless = max(_headless_rate(simulation) for _ in range(ROUNDS))
        driver.do(f"get project {quote(project)}")
        for panel in driver.window.panels.values():
            if panel.applies_to(driver.controller.snapshot):
                driver.window.restore_layout()
                driver.window.show_panel(panel.id)
                driver.press_train()
                driver.wait(0.3)
                running = driver.controller.worker.shell.simulation
                before, driver.longest_stall = running.run.presented, 0
                taken = seconds(lambda: driver.wait(3 * SECONDS_PER_ROUND))
                share = 100 * (running.run.presented - before) / taken / headless
                stall = under(1000 * driver.longest_stall, 100, " ms")
                table.add(name, panel.title, at_least(share, 90, "%"), stall)
                driver.press_train()
                driver.settle()
    return table


def _headless_rate(simulation: Simulation) -> float:
    began, before = time.perf_counter(), simulation.run.presented
    with closing(simulation.runner.training()) as steps:
        while time.perf_counter() - began < SECONDS_PER_ROUND / 2:
            next(steps)
    return (simulation.run.presented - before) / (time.perf_counter() - began)


def _round(driver: Driver) -> tuple[float, float, float, float]:
    """Patterns and frames a second; then the seconds until an edit, and a stop, are on view."""
    controller = driver.controller
    simulation = controller.worker.shell.simulation
    driver.press_train()
    driver.wait(0.15)
    before, frames = simulation.run.presented, driver.frames
    taken = seconds(lambda: driver.wait(SECONDS_PER_ROUND))
    rates = (simulation.run.presented - before) / taken, (driver.frames - frames) / taken

    began, done = time.perf_counter(), list[int]()
    controller.send(commands.verbatim("set weight out1 h1 0.5"), then=lambda: done.append(1))
    driver.wait_for(lambda: done)
    _wait_until_drawn(driver)
    edit = time.perf_counter() - began

    began = time.perf_counter()
    driver.press_train()
    driver.settle()
    _wait_until_drawn(driver)
    return *rates, edit, time.perf_counter() - began


def _wait_until_drawn(driver: Driver) -> None:
    """Until the weights on view are at least as new as the snapshot that the window now has."""
    wanted = driver.snapshots
    driver.wait_for(lambda: driver.drawn >= wanted)


def _scrolling(bench: Bench, driver: Driver) -> Table:
    table = Table("100,000 patterns of 100 values in the window", "Work", "Result")
    driver.do(f"build {' '.join(map(str, LARGE_SET[0]))}")
    command = f"get patterns {quote(large_file(bench, '.pat', real=True))}"
    driver.longest_stall = 0
    table.add("Load and show", under(seconds(lambda: driver.do(command)), 3, " s"))
    table.add("Longest stall meanwhile", under(1000 * driver.longest_stall, 100, " ms"))
    driver.window.show_panel("patterns")
    bar = driver.window.panels["patterns"].findChildren(QTableView)[0].verticalScrollBar()

    def scroll(rows: int) -> None:
        bar.setValue(bar.value() + rows)
        driver.settle()

    for work, rows in ("by three rows", 3), ("to a far page", 2011):
        taken = median(seconds(partial(scroll, rows)) for _ in range(30))
        table.add(f"Scroll {work}", under(1000 * taken, 33, " ms"))
    return table
