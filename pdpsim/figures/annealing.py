"""The annealing schedule: temperature against cycles."""

import numpy as np

from pdpsim.figures.chart import Axis, Chart, Series
from pdpsim.figures.figure import round_up
from pdpsim.model.errors import PdpError
from pdpsim.model.table import Table
from pdpsim.programs.cs.annealing import ANNEALING, Schedule
from pdpsim.simulation.snapshot import Snapshot

_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def annealing_chart(snapshot: Snapshot) -> Chart:
    run = snapshot.run
    if not run.program.has_temperature(run.settings):
        raise PdpError("these units have no temperature; Boltzmann and harmony units do")
    cycles, temperatures = Schedule.parse(run.settings[ANNEALING.name])
    # There is room beyond the milestones, so that they can be dragged there.
    last = round_up(1.2 * max(cycles[-1], run.settings["ncycles"], 8), _STEPS)
    top = round_up(1.2 * max(temperatures.max(), 0.8), _STEPS)
    series = [
        Series(np.array([cycles[-1], last]), temperatures[[-1, -1]], dash=1),
        Series(cycles, temperatures, kind="line+points"),
    ]
    now = f"now {np.interp(run.epoch, cycles, temperatures):.3g}"
    return Chart(
        series,
        Axis("cycle", low=0, high=last, whole=True),
        Axis("temperature", low=0, high=top),
        "annealing schedule",
        x_marks={min(run.epoch, last): now},
        make_table=lambda: Table(
            ["cycle", "temperature"], zip(map(int, cycles), temperatures.tolist(), strict=True)
        ),
    )
