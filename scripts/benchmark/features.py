"""Every other feature through Python, the command line and the window, at two sizes."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

import pdpsim
from pdpsim.commands import quote
from pdpsim.commands.preparing import prepare

from .driver import Driver, application
from .measuring import Bench, Table, figure, megabytes, model, named, seconds

SIZES = ((23, 17, 5), 300), ((23, 170, 5), 3000)
"""The second has ten times the weights and ten times the patterns."""

# They run in this order. In the commands, @ stands for a folder of their own, and {units} for
# the number of hidden units.
FEATURES = {
    "Train 50 epochs": "strain",
    "Test all": "tall",
    "Edit a weight": "set weight out1 h1 0.5",
    "Edit a pattern": "fill 3 1 1 0.5",
    "Undo": "undo",
    "Redo": "redo",
    "Rewind to epoch 23": "rewind 23",
    "Describe the hidden units": "describe",
    "Diagnose": "diagnose",
    "Explain a net input": "explain net out1",
    "Export weights, .png": "save figure weights @/weights.png",
    "Export network, .svg": "save figure network @/network.svg",
    "Export curve, .pdf": "save figure curve @/curve.pdf",
    "Export results, .csv": "save table results @/results.csv",
    "Save project": "save project @/saved.pdp",
    "Save weights": "save weights @/saved.wts",
    "Save network": "save network @/saved.net",
    "Save patterns, .pat": "save patterns @/saved.pat",
    "Save patterns, .csv": "save patterns @/saved.csv",
    "Save patterns, .xlsx": "save patterns @/saved.xlsx",
    "Open network": "get network @/saved.net",
    "Open weights": "get weights @/saved.wts",
    "Open patterns, .pat": "get patterns @/saved.pat",
    "Open patterns, .csv": "get patterns @/saved.csv",
    "Open patterns, .xlsx": "get patterns @/saved.xlsx",
    "Open project": "get project @/saved.pdp",
    "Template screen": "disp state",
    "Log each pattern of an epoch": "log @/run.log set stepsize pattern train 1 log -",
    "Add a hidden unit": "add hidden",
    "Score": "score",
    "Hold out a test set": "hold test",
    "Answer new rows": "predict @/saved.csv @/answers.csv",
    "Export a cluster tree": "similarity hidden show=tree\nsave figure tree @/tree.svg",
    "Export a map": "save figure map @/map.svg",
    "Lesion": "lesion units hidden 0.3",
    "Heal": "heal",
    "Sweep the damage": "sweep units hidden lesions=10",
    "Add a group": "add group extra 10",
    "Add a context": "add context hidden",
    "Export activations by step": "plot activations\nsave figure plot @/plot.svg",
    "Pin a figure": "pin weights",
    "Make a report": "save report @/report.pdf",
    "Learn a text": "get corpus @/text.txt by=word sequences=sentences\ntrain 10",
    "Plot error along the sequences": "plot error by=position\nsave figure plot @/error.svg",
    "iac: build a memory": "start iac\nbuild memory @/people.csv",
    "iac: 100 cycles": "speed max\ngive input n1 1\nset ncycles 100\ncycle",
    "cs: 100 cycles": "start cs\nspeed max\nbuild {units} {units}\n"
    "set weights pool1 pool2 -0.1\ntrain 100",
    "cs: tally": "tally 100",
    "aa: 10 epochs": "start aa\nbuild {units}\nget rpatterns 100 0.5\n"
    "set param lrate .001\ntrain 10",
    "aa: complete a pattern": "ctest 0 0 5",
    "cl: 20 epochs": "start cl\nbuild 23 {units}\nget patterns @/inputs.csv\ntrain 20",
    "cl: partitions": "partitions 10",
    "ia: read a word": "example reading\nspeed max\nset ncycles {units}\ncycle",
}
TEMPLATE = """define: layout {rows} 200
end
epoch   variable 1 0 0  epochno 7 1
tss     floatvar 1 0 10 tss 10 1
acts    vector   2 2 0  activation v 4 10 {inputs} {hidden}
weights matrix   2 2 6  weight h 4 10 {inputs} {hidden} 0 {inputs}
"""


class CommandLine:
    """A `pdpsim bp --batch` process, fed through a pipe."""

    _MARK = "help quit"

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-u", "-m", "pdpsim", "bp", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def do(self, command: str) -> None:
        """A command is done once the answer to the next one arrives."""
        print(command, self._MARK, sep="\n", file=self.process.stdin, flush=True)
        if not any(line.strip() == "quit [y]" for line in self.process.stdout or ()):
            raise RuntimeError(f"the command line stopped at: {command}")

    def close(self) -> None:
        self.process.communicate()


def tables(bench: Bench) -> Iterator[Table]:
    prepare()
    application()  # Otherwise the first export would start one with no display.
    python, command_line, window, stalls, memory = (
        [list[float]() for _ in SIZES] for _ in range(5)
    )
    for size, (shape, count) in enumerate(SIZES):
        project = _project(bench.folder, shape, count)
        python[size] += _timed(
            partial(pdpsim.command, pdpsim.Simulation()), project, size, "python"
        )
        with closing(CommandLine()) as shell:
            for taken in _timed(shell.do, project, size, "command-line"):
                command_line[size].append(taken)
                memory[size].append(megabytes(shell.process.pid))
        with closing(Driver(bench.folder / "home")) as driver:
            driver.go_flat_out()
            for taken in _timed(partial(_watched, driver), project, size, "window"):
                window[size].append(taken)
                stalls[size].append(1000 * driver.longest_stall)
    sizes = " → ".join(f"{named(shape)} with {count:,} patterns" for shape, count in SIZES)
    table = Table(
        f"Features, ms: {sizes}",
        *("Feature", "Python", "Command line", "Window", "Longest stall", "Peak MB so far"),
    )
    for row, feature in enumerate(FEATURES):
        columns = python, command_line, window, stalls, memory
        table.add(feature, *(" → ".join(figure(v[row]) for v in column) for column in columns))
    yield table


def _project(folder: Path, shape: tuple[int, int, int], count: int) -> Path:
    simulation = model("bp", shape, count, real=True, lrate=0.05, nepochs=50, dlevel=2, slevel=1)
    template, project = (folder / f"{named(shape)}{suffix}" for suffix in (".tem", ".pdp"))
    template.write_text(TEMPLATE.format(inputs=shape[0], hidden=shape[1], rows=shape[1] + 2))
    simulation.load_template(template)
    simulation.save_project(project)
    return project


def _watched(driver: Driver, command: str) -> None:
    driver.longest_stall = 0
    driver.do(command)


def _timed(do: Callable[[str], object], project: Path, size: int, way: str) -> Iterator[float]:
    """Milliseconds for each feature. The first row of each new program loads its kernel."""
    folder = project.with_name(f"{project.stem}-{way}")
    folder.mkdir()
    (_, units, _), rows = SIZES[size]
    _write_sources(folder, rows)
    do(f"get project {quote(project)} tall")
    for command in FEATURES.values():
        text = re.sub(r"@/(\S+)", lambda at: quote(folder / at[1]), command.format(units=units))
        yield 1000 * seconds(partial(do, text))


def _write_sources(folder: Path, rows: int) -> None:
    """A text of so many words, a table of inputs, and one of individuals for a memory."""
    random = np.random.default_rng(0)
    words = (f"w{k}{'.' * (k % 7 == 0)}" for k in random.integers(40, size=rows).tolist())
    (folder / "text.txt").write_text(" ".join(words))
    np.savetxt(folder / "inputs.csv", random.integers(2, size=(rows, 23)), "%d", ",")
    people = (f"n{k},a{k % 3},b{k % 5},c{k % 7}\n" for k in range(rows // 10))
    (folder / "people.csv").write_text(f"name,age,job,town\n{''.join(people)}")
