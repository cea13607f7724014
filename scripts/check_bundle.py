"""Unpack the archive that scripts/bundle.py made, and use the app as a class would.

python3 scripts/check_bundle.py [ARCHIVE]    by default, the newest in dist/
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bundle import APP, DIST
from start import ROOT

PATIENCE = 900  # In seconds. A slow machine takes minutes to compile every kernel.
PROGRAMS = {"win32": "pdpsim.exe", "darwin": "Contents/MacOS/pdpsim"}
WINDOW = PROGRAMS.get(sys.platform, "pdpsim")
TERMINAL = "pdpsim-console.exe" if sys.platform == "win32" else WINDOW

TABLE = "a,b,answer\n0,0,no\n0,1,yes\n1,0,yes\n1,1,no\n"
DROPPED = "set rule bp\nimport table.csv\ntrain 5\nsave figure weights dropped.png\n"
HOMEWORK = """
import table.csv targets=answer hidden=0
train
diagnose
save patterns table.xlsx
import table.xlsx
example xor
train
similarity hidden
save table distances distances.csv
save figure tree tree.png
save figure map map.svg
save figure weights weights.pdf
student Zoë
pin curve Learning
save report report.pdf
save project zoë.pdp
"""
SIGNS = {
    "dropped.png": b"\x89PNG",
    "tree.png": b"\x89PNG",
    "map.svg": b"</text>",
    "weights.pdf": b"/FontFile",
    "report.pdf": b"/FontFile",
    "distances.csv": b"neither",
}
"""What each exported file must hold."""


def expect(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"The app failed its check: {fault}")


def contents(folder: Path) -> dict[Path, int]:
    """Each file, with when it was written."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in files}


class Computer:
    """One with an empty home folder, where the app has just been unpacked."""

    def __init__(self, place: Path, archive: Path) -> None:
        self.home, self.work, self.app = place / "home", place / "work", place / APP.name
        self.home.mkdir()
        self.work.mkdir()
        if sys.platform == "darwin":  # Python's own unzipping loses links and permissions.
            subprocess.run(["ditto", "-x", "-k", archive, place], check=True)
        else:
            shutil.unpack_archive(archive, place)
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "QT_"))},
            "PATH": "",
            "HOME": str(self.home),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(self.home),  # For platformdirs, on Windows.
            "QT_QPA_PLATFORM": "offscreen",
        }

    def run(self, *arguments: str | Path, text: str = "") -> str:
        done = subprocess.run(
            [self.app / TERMINAL, *arguments],
            cwd=self.work,
            env=self.environment,
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
        expect(not done.returncode, f"{arguments} gave\n{done.stdout}{done.stderr}")
        return done.stdout

    def rows(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((self.work / name).read_text("utf-8-sig").splitlines()))


def open_the_window(computer: Computer) -> None:
    """It runs a file that is dropped on it, and has the kernels compiled meanwhile."""
    (computer.work / "table.csv").write_text(TABLE, "utf-8")
    (dropped := computer.work / "dropped.str").write_text(DROPPED, "utf-8")
    command, deadline = [computer.app / WINDOW, dropped], time.monotonic() + PATIENCE
    with subprocess.Popen(command, cwd=computer.work, env=computer.environment) as window:
        try:
            for folder, name in (computer.work, "dropped.png"), (computer.home, "prepared-*"):
                while not any(folder.rglob(name)):
                    expect(window.poll() is None, "the window closed")
                    expect(time.monotonic() < deadline, f"the window made no {name}")
                    time.sleep(0.5)
        finally:
            window.kill()
    faults = "".join(log.read_text("utf-8") for log in computer.home.rglob("pdpsim.log"))
    expect(not faults, faults)


def train_every_example(computer: Computer) -> None:
    index = (ROOT / "nets" / "index.txt").read_text("utf-8").splitlines()
    names = [name for line in index for name in line.rpartition(":")[2].split()]
    script = "".join(f"example {name}\ntrain 2\nexam seed\n" for name in names)
    script = script.replace("example plane\n", "example plane\nadd pattern a\n")  # It has none.
    *replies, _ = computer.run("bp", "--batch", text=script).split("seed = ")
    for name, reply in zip(names, replies, strict=True):
        expect(re.search(r"(?i)(epoch|cycle) [1-9]", reply), f"{name} did not train:\n{reply}")


def do_homework(computer: Computer) -> None:
    said = computer.run("bp", "--batch", text=HOMEWORK)
    expect("not linearly separable" in said and "Solved at epoch" in said, said)
    for name, sign in SIGNS.items():
        expect(sign in (computer.work / name).read_bytes(), f"{name} lacks {sign!r}")
    computer.run("marks", ".", "marks.csv")
    expect([row["name"] for row in computer.rows("marks.csv")] == ["Zoë"], "the marks lack Zoë")
    computer.run("ensemble", "bp", "zoë.pdp", "--runs", "40", "--csv", "runs.csv")
    expect(len(computer.rows("runs.csv")) == 40, "the ensemble lacks runs")


def find_the_texts(computer: Computer) -> None:
    inside = next(computer.app.rglob("lessons")).parent
    for name in "docs", "lessons":
        expect(contents(inside / name).keys() == contents(ROOT / name).keys(), f"{name} differ")
    for name in "LGPL-3.0.txt", "Python.txt", "numpy", "llvmlite":
        expect((inside / "licences" / name).exists(), f"the licences lack {name}")


def move_the_app(computer: Computer) -> None:
    """From another place and another working folder, it compiles nothing and writes nothing."""
    (place := computer.app.parent / "Zoë's apps").mkdir()
    computer.app = computer.app.rename(place / APP.name)
    computer.work = place / "empty"
    computer.work.mkdir()
    kept = contents(computer.home)
    expect(any(path.suffix == ".nbc" for path in kept), "no kernel is in pdpsim's cache")
    train_every_example(computer)
    expect(contents(computer.home) == kept, "it compiled again")
    expect(not any(computer.work.iterdir()), "it wrote into the working folder")


def main(archive: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as place:
        computer = Computer(Path(place), archive)
        unpacked = contents(computer.app)
        for step in find_the_texts, open_the_window, train_every_example, do_homework, move_the_app:
            began = time.monotonic()
            step(computer)
            print(
                f"{step.__name__.replace('_', ' ')}: {time.monotonic() - began:.0f} s", flush=True
            )
        expect(contents(computer.app) == unpacked, "it wrote into its own folder")
    print(f"{archive.name} opens, trains and exports.")


if __name__ == "__main__":
    archives = [*map(Path, sys.argv[1:])] or sorted(DIST.glob("pdpsim-*"), key=os.path.getmtime)
    if not archives:
        sys.exit("There is no archive in dist/. Run scripts/bundle.py first.")
    main(archives[-1])
