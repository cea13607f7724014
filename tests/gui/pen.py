"""The ten digits as a mouse might draw them: strokes of (across, down), in a box of 1 by 1."""

import numpy as np


def arc(x, y, wide, high, start, stop):
    """Degrees run anticlockwise from three o'clock."""
    angles = np.radians(np.linspace(start, stop, 14))
    return list(zip(x + wide * np.cos(angles), y - high * np.sin(angles), strict=True))


DIGITS = [
    [arc(0.5, 0.5, 0.27, 0.45, 90, 450)],
    [[(0.52, 0.05), (0.5, 0.95)]],
    [[*arc(0.48, 0.28, 0.24, 0.23, 160, -35), (0.24, 0.93), (0.8, 0.93)]],
    [arc(0.47, 0.27, 0.25, 0.22, 150, -90) + arc(0.47, 0.72, 0.29, 0.23, 90, -150)],
    [[(0.5, 0.05), (0.2, 0.63), (0.82, 0.63)], [(0.65, 0.3), (0.6, 0.95)]],
    [[(0.76, 0.06), (0.3, 0.06), (0.27, 0.46), *arc(0.47, 0.68, 0.28, 0.27, 125, -145)]],
    [arc(0.66, 0.66, 0.41, 0.61, 95, 180) + arc(0.51, 0.72, 0.26, 0.23, 180, 530)],
    [[(0.22, 0.07), (0.78, 0.07), (0.42, 0.95)]],
    [arc(0.5, 0.26, 0.22, 0.21, -90, 270) + arc(0.5, 0.71, 0.26, 0.24, 90, -270)],
    [[*arc(0.5, 0.29, 0.24, 0.24, 0, 360), *arc(0.46, 0.68, 0.28, 0.27, 0, -135)]],
]
