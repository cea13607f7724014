"""The models of a course, and a table the size of MNIST, from opening to the score."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import pdpsim
from pdpsim.commands import quote
from pdpsim.commands.preparing import prepare

from .measuring import Bench, Table, seconds, under

EXAMPLES = "digits", "semantic", "family-trees", "interference", "letters", "words", "past-tense"
LONG_RUNS = {"digits": 10_000, "family-trees": 50_000}
"""Long enough for a student to wait."""
PIXELS, ROWS = 784, 60_000


def tables(bench: Bench) -> Iterator[Table]:
    prepare()
    table = Table(
        "Course models, CPU seconds", "Model", "Open", "Train", "Bare kernel", "Added by its curves"
    )
    commands = {name: f"example {name}" for name in EXAMPLES}
    for name, epochs in LONG_RUNS.items():
        commands[f"{name}, {epochs:,} epochs"] = f"example {name} set ecrit 0 set nepochs {epochs}"
    pictures = _pictures(bench)
    importing = f"import {quote(pictures)} hidden=100"
    commands["784-100-10, 60,000 rows, 5 epochs"] = f"{importing}\nset nepochs 5"
    for name, command in commands.items():
        simulation = pdpsim.Simulation()
        opening = seconds(partial(pdpsim.command, simulation, command), time.process_time)
        bare = simulation.run.copy()
        bare.compile(several_at_once=True)
        bare.compile()
        training = seconds(simulation.train, time.process_time)
        alone = seconds(partial(bare.train, simulation.epoch), time.process_time)
        table.add(name, opening, training, alone, under(100 * (training / alone - 1), 10, "%"))
    yield table

    table = Table("60,000 rows of 784, CPU time", "Work", "Seconds", "Times np.loadtxt")
    plain = seconds(partial(np.loadtxt, pictures, delimiter=",", skiprows=1), time.process_time)
    project, simulation = quote(pictures.with_suffix(".pdp")), pdpsim.Simulation()
    for work, command in {
        "Import": importing,
        "Score": "score",
        "Save the project": f"save project {project}",
        "Open it again": f"get project {project}",
    }.items():
        taken = seconds(partial(pdpsim.command, simulation, command), time.process_time)
        table.add(work, taken, taken / plain)
    yield table


def _pictures(bench: Bench) -> Path:
    """A table of random pictures, each a fifth ink."""
    random, path = np.random.default_rng(0), bench.folder / "pictures.csv"
    pixels = random.integers(256, size=(1000, PIXELS)) * (random.random((1000, PIXELS)) < 0.2)
    rows = (",".join(map(str, [k % 10, *row])) + "\n" for k, row in enumerate(pixels.tolist()))
    titles = ",".join(["label", *(f"pixel{k}" for k in range(PIXELS))])
    path.write_text(f"{titles}\n{''.join(rows) * (ROWS // 1000)}")
    return path
