"""The score: how the weights as they stand do on each set of patterns."""

import numpy as np

from pdpsim.model.measures import RIGHT, TSS, Score
from pdpsim.model.steps import Steps
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating

Scores = dict[str, Score]
"""By the set's name, with training first."""


def scoring(run: Run) -> Steps[Scores]:
    if not (run.program.takes_targets and len(run.patterns)):
        return {}
    results = yield from evaluating(run, np.arange(len(run.patterns)), every_unit=False)
    return scores_of(run, results)


def scores_of(run: Run, results: Results) -> Scores:
    """`results` has a row for every pattern."""
    return {
        name: Score(
            len(rows),
            run.patterns.set_keys[name],
            {RIGHT.name: int(results.right[rows].sum()), TSS.name: float(results.pss[rows].sum())},
        )
        for name, rows in run.patterns.sets.items()
    }
