from collections import Counter

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.confusion import confusion_of, confusion_table
from pdpsim.simulation.snapshot import Snapshot


def test_the_counts_are_those_of_a_plain_tally():
    sim = pdpsim.example("digits")
    pdpsim.command(sim, "train 3")
    w, b, patterns = sim.weights, sim.biases, sim.patterns
    hidden = 1 / (1 + np.exp(-(patterns.inputs @ w[64:76, :64].T + b[64:76])))
    predicted = (hidden @ w[76:, 64:76].T + b[76:]).argmax(axis=1)
    tally = Counter(zip(patterns.held_out, patterns.targets.argmax(axis=1), predicted, strict=True))
    header, rows = confusion_table(Snapshot.of(sim))
    assert header[:3] == ["set", "target", "predicted zero"]
    assert [row[2:] for row in rows] == [
        [tally[held_out, t, p] for p in range(10)] for held_out in (False, True) for t in range(10)
    ]


def test_a_tie_is_not_on_the_diagonal():
    sim = pdpsim.Simulation("pa")
    pdpsim.command(sim, "build 3 3\ngenerate encoder 3")
    assert confusion_of(sim.run).counts.tolist() == [[0, 0, 0, 1]] * 3


def test_a_model_without_classes_has_no_matrix():
    with pytest.raises(pdpsim.PdpError, match="classes"):
        confusion_table(Snapshot.of(pdpsim.example("xor")))
