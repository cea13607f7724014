import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.handwriting import Hand


def hand_of(pictures):
    sim, (count, rows, columns) = pdpsim.Simulation(), pictures.shape
    pdpsim.command(sim, f"build {rows * columns} 1\nset shape input {rows} {columns}")
    sim.set_patterns(pictures.reshape(count, -1), np.zeros(count))
    return Hand.of(sim.network, sim.patterns)


@pytest.mark.parametrize(("paper", "ink"), [(0, 1), (-1, 1), (255, 0)])
def test_a_small_stroke_in_a_corner_is_written_as_the_patterns_are(paper, ink):
    bar = np.zeros((1, 28, 28))
    bar[:, 4:24, 12:16] = 1
    hand = hand_of(paper + (ink - paper) * bar)
    picture = hand.write([np.array([[1.0, 2.0], [8.0, 2.0]])])
    assert np.abs(picture - bar[0]).sum() <= 8  # Its ends are round.
    assert hand.inputs(picture, np.zeros(784))[[0, 14 * 28 + 14]].tolist() == [paper, ink]


def test_without_fitting_a_stroke_stays_where_it_is():
    hand = hand_of(np.eye(5, 7)[None])
    picture = hand.write([np.array([[3.5, 0.0], [3.5, 7.0]])], fit=False)
    assert np.flatnonzero(picture).tolist() == list(range(21, 28))
