"""Tables that are long enough to be worked through in several blocks."""

import zlib

import numpy as np

import pdpsim
from pdpsim.commands import quote


def test_a_long_table_is_scaled_saved_and_opened_row_for_row(tmp_path):
    values = np.random.default_rng(0).integers(256, size=(2500, 61)).astype(float)
    values[[3, 1000, 2499], 5] = np.nan
    table, project = tmp_path / "long.csv", tmp_path / "long.pdp"
    np.savetxt(table, values, "%g", ",")
    simulation = pdpsim.Simulation()
    pdpsim.command(simulation, f"import {quote(table)} targets=61 scale=range hidden=2")
    simulation.save_project(project)
    kept = np.delete(values, [3, 1000, 2499], axis=0)[:, :60]
    expected = (kept - kept.min(axis=0)) / np.ptp(kept, axis=0)
    assert np.array_equal(simulation.patterns.inputs, expected)

    pdpsim.command(opened := pdpsim.Simulation(), f"get project {quote(project)}")
    assert np.array_equal(opened.patterns.inputs, expected)
    whole = expected.tobytes() + opened.patterns.targets.tobytes()
    assert opened.patterns.set_keys == {"training": zlib.crc32(whole)}
