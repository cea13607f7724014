"""Whether the network is learning its training patterns at the cost of the held-out ones."""

from collections.abc import Iterator

import numpy as np

from pdpsim.model.measures import RIGHT
from pdpsim.model.patterns import TEST, TRAINING
from pdpsim.model.values import readable
from pdpsim.programs.base.findings import Finding
from pdpsim.simulation.document import Document

RISE, LEAST_RISE = 1.2, 0.01
"""The test error must have grown by this factor, and by this much for each pattern."""
GAP = 0.25
"""Or the share that is right must be this much lower than in training."""
_REMEDIES = "fewer hidden units or more training patterns"


def overfitting(document: Document) -> Iterator[Finding]:
    timeline, now, patterns = document.timeline, document.run.epochs_done, document.patterns
    if len(patterns.training_rows) + len(patterns.test_rows) < len(patterns):
        return  # In a stage, the test set has kinds of pattern that are not being taught.
    tests, trained = timeline.course_of(TEST, now), dict(timeline.course_of(TRAINING, now))
    tests = [(e, score) for e, score in tests if e in trained and RIGHT.name in score.values]
    if len(tests) < 2 or not document.on_timeline:
        return
    (first, _), (last, test), training = tests[0], tests[-1], trained[tests[-1][0]]
    # A small test set's error is jumpy, so each epoch is judged with those around it.
    nearby = [
        np.median([s.tss for _, s in tests[max(0, k - 2) : k + 3]]) for k in range(len(tests))
    ]
    best_epoch, best = tests[int(np.argmin(nearby))]
    lately = min(score.tss for epoch, score in tests if epoch >= last - max(1, (last - first) / 5))
    least = max(float(min(nearby)), best.tss)
    has_risen = lately > max(RISE * least, least + LEAST_RISE * test.patterns)
    has_risen &= test.right < best.right or not best.right
    if has_risen and best_epoch > first and training.tss < trained[best_epoch].tss:
        yield Finding(
            "overfitting",
            f"The test error has been rising since epoch {best_epoch:,}.",
            f"It has gone from {readable(best.tss)} to {readable(test.tss)}, while the training "
            "error fell. The network is fitting quirks of its training patterns.",
            f"Rewind to epoch {best_epoch:,}, or try {_REMEDIES}.",
        )
    elif training.share >= 0.95 and test.share < training.share - GAP:
        yield Finding(
            "overfitting",
            "It does much worse on the test patterns than on those that it learned from.",
            f"{training} training patterns are right, but only {test} that were held out.",
            f"Try {_REMEDIES}.",
        )
