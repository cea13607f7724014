"""Exact answers to whether one unit can give its targets, whatever its weights."""

import numpy as np

from pdpsim.model.arrays import Bools, Floats, Ints

MOST_VALUES = 120_000
"""Patterns times inputs. A larger problem would take more than a moment."""


def inseparable(
    inputs: Floats, on: Bools, offsets: Floats | float = 0.0, ties: Bools | bool = False
) -> Ints:
    """A few patterns that no weights can put on their right sides together; none if some can.

    The net input is `inputs @ weights + offsets`. It must be above 0 where `on`, and else below;
    exactly 0 will do where `ties`. By Motzkin's theorem that is impossible exactly when a mixture
    of the patterns cancels out, and a linear program finds one with few patterns in it.
    """
    if not len(inputs):
        return np.zeros(0, np.int64)
    from scipy.optimize import linprog  # Slow to load.

    sides = np.where(on, 1.0, -1.0)
    # Neither a shift along a bias nor a scale changes the answer, but both help the solver.
    is_bias = np.all(inputs == 1, axis=0)
    if is_bias.any():
        inputs = np.where(is_bias, 1.0, inputs - inputs.mean(axis=0))
    scales = np.abs(inputs).max(axis=0)
    signed = sides[:, None] * inputs / np.where(scales > 0, scales, 1)
    leads = sides * offsets
    answer = linprog(
        np.ones(len(sides)),
        A_ub=leads[None],
        b_ub=[0],
        A_eq=np.vstack([signed.T, np.logical_not(ties) - leads]),
        b_eq=np.append(np.zeros(inputs.shape[1]), 1),
        method="highs-ds",
    )
    return np.flatnonzero(answer.x > 1e-9) if answer.success else np.zeros(0, np.int64)


def residuals(inputs: Floats, targets: Floats) -> Floats:
    """What the best linear unit leaves of each target, by least squares."""
    left = targets - inputs @ np.linalg.lstsq(inputs, targets)[0]
    return np.where(np.abs(left) > 1e-7 * np.abs(targets).max(initial=0), left, 0.0)


def with_bias(inputs: Floats) -> Floats:
    return np.column_stack([inputs, np.ones(len(inputs))])
