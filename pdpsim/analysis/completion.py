"""How a cue is completed, cycle by cycle."""

from typing import NamedTuple

import numpy as np

from pdpsim.analysis.time_course import replaying
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.model.table import Table
from pdpsim.programs.base.in_view import unpresented_row
from pdpsim.programs.base.run import Run


def completes(run: Run) -> bool:
    return run.program.learns and run.has_external_input


class Completion(NamedTuple):
    run: Run
    cue: Floats
    cycles: Ints
    activations: Floats
    """A row for each of the cycles."""

    def nearest(self, frame: int) -> tuple[int, float] | None:
        """The pattern that is most like the activations, and the cosine between them."""
        inputs, now = self.run.encoded.inputs, self.activations[frame]
        if not (len(inputs) and now.any()):
            return None
        lengths = np.linalg.norm(inputs, axis=1) * np.linalg.norm(now)
        cosines = inputs @ now / np.maximum(lengths, 1e-300)
        return int(cosines.argmax()), float(cosines.max())

    def table(self) -> Table:
        frames = zip(self.cycles.tolist(), self.activations.tolist(), strict=True)
        rows = [["cue", *self.cue.tolist()], *([cycle, *row] for cycle, row in frames)]
        return Table(["cycle", *self.run.network.labels], rows)


def cue_of(run: Run) -> Floats:
    """The external input in view. Before any is presented, that is the first pattern."""
    row = unpresented_row(run)
    return np.array(run.arrays.external if row is None else run.encoded.inputs[row])


def completing(run: Run) -> Steps[Completion]:
    if not completes(run):
        raise PdpError("completion needs units that predict their own input: an auto-associator")
    return Completion(run, cue_of(run), *(yield from replaying(run)))
