"""python -m scripts.benchmark [--yardstick FILE.c] [--jax FILE.py] [PART ...]"""

import argparse
import os
import platform
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from . import against_jax, course, features, kernels, long_runs, window
from .measuring import Bench, proc_field

PARTS = {
    "kernels": kernels.tables,
    "jax": against_jax.tables,
    "course": course.tables,
    "long-runs": long_runs.tables,
    "window": window.tables,
    "features": features.tables,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m scripts.benchmark",
        epilog="A baseline takes INPUTS HIDDEN OUTPUTS PATTERNS EPOCHS pattern|epoch (and, for "
        "JAX, SEEDS), and prints nanoseconds per pattern. Without one, its column reads n/a.",
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--yardstick", type=Path, help="the C baseline's source, built with cc")
    parser.add_argument("--jax", type=Path, help="the JAX baseline, run by this Python")
    options, began = parser.parse_args(), time.perf_counter()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    for baseline in options.yardstick, options.jax:
        if baseline and not baseline.is_file():
            parser.error(f"{baseline} is not a file")
    packages = ", ".join(f"{p} {version(p)}" for p in ("numpy", "numba", "PySide6-Essentials"))
    print(
        f"{proc_field('/proc/cpuinfo', 'model name') or platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f} at the start; "
        f"Python {platform.python_version()}, {packages}."
    )
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts or PARTS:
            for table in PARTS[part](Bench(Path(folder), options.yardstick, options.jax)):
                print(f"\n{table}", flush=True)
    print(f"\nThe benchmark took {time.perf_counter() - began:.0f} s.")


main()
