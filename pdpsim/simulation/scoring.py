"""The score: how the weights as they stand do on each set of patterns."""

import numpy as np

from pdpsim.model.measures import RIGHT, TSS, Score
from pdpsim.model.steps import Steps
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.document import Document

Scores = dict[str, Score]
"""By the set's name, with training first."""


def scoring(run: Run) -> Steps[Scores]:
    if not (run.program.takes_targets and len(run.patterns)):
        return {}
    results = yield from evaluating(run, np.arange(len(run.patterns)), every_unit=False)
    return scores_of(run, results)


def sampled_scores(document: Document) -> Scores | None:
    """Those that training has already found for the present weights, if it has."""
    run, samples = document.run, document.timeline.samples
    is_sampled = samples and samples[-1].epoch == run.epoch and not run.mid_epoch
    return dict(samples[-1].scores) if is_sampled and document.on_timeline else None


def current_scores(document: Document) -> Steps[Scores]:
    found = sampled_scores(document)
    return (yield from scoring(document.run)) if found is None else found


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
