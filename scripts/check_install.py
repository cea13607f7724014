"""Install pdpsim as a user would, and use it from an empty folder.

python scripts/check_install.py        builds a wheel and installs that
python scripts/check_install.py git    installs the last commit from this folder's git URL
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

USE_THE_WINDOW = r"""
from pathlib import Path
from PySide6.QtWidgets import QApplication
from pdpsim.commands.examples import examples
from pdpsim.gui.shell.help import manual_pages
from pdpsim.course.catalogue import lessons
from pdpsim.gui.bridge import commands
from pdpsim.gui.shell.app import start

application = QApplication()
window = start(Path("preferences"))
window.sidebar.open_lesson(next(iter(lessons())))
script = "example xor\nspeed max\nstrain save figure weights xor.svg save project xor.pdp"
for name in examples():
    window.controller.send(commands.example(name))
window.controller.send(commands.verbatim(script))
while not window.controller.is_idle:
    application.processEvents()
transcript = window.panels["console"].transcript.toPlainText()
assert all(example.about in transcript for example in examples().values()), transcript
assert "Solved at epoch" in transcript, transcript
assert "h1" in Path("xor.svg").read_text("utf-8")
assert len(lessons()) > 1 and window.sidebar.lesson.progress.work.passed
assert manual_pages() and all(p.is_file() for part in manual_pages().values() for p in part)
assert window.close()
"""


def main(from_git: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        place, empty = Path(scratch), Path(scratch, "empty")
        empty.mkdir()
        venv.create(place / "venv", with_pip=True)
        programs = place / "venv" / ("Scripts" if os.name == "nt" else "bin")
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "PYTHONDONTWRITEBYTECODE": "1"}
        environment.pop("PYTHONPATH", None)

        def run(program: str, *arguments: str | Path, text: str = "") -> None:
            command = [programs / program, *arguments]
            subprocess.run(command, cwd=empty, env=environment, input=text, text=True, check=True)

        if from_git:
            run("pip", "install", "-q", "--no-compile", f"git+{ROOT.as_uri()}")
        else:
            run("pip", "wheel", "-q", "--no-deps", "--wheel-dir", place, ROOT)
            run("pip", "install", "-q", "--no-compile", next(place.glob("pdpsim-*.whl")))
        package = next((place / "venv").rglob("site-packages/pdpsim"))
        installed = set(package.rglob("*"))
        run("python", "-c", USE_THE_WINDOW)
        run("pdpsim", "bp", "--batch", text="get project xor.pdp\ntall\nsave figure curve c.pdf\n")
        if written := set(package.rglob("*")) - installed:
            sys.exit(f"pdpsim wrote into its own install folder: {written}")
    print("The installed pdpsim opens, trains and exports.")


if __name__ == "__main__":
    main(from_git=sys.argv[1:] == ["git"])
