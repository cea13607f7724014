"""The first code that the self-contained app runs."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

# On Windows, a program with no console has no standard streams.
for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115

# A browser that the manual opens must not load the app's libraries in place of its own.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So `pdpsim prepare` finds them anew.

# A double-click or a drop starts it in its own folder or, on a Mac, at the top of the disk.
# Neither is a place to offer for saving work.
is_clicked = all(Path(argument).is_absolute() for argument in sys.argv[1:])
if is_clicked and Path.cwd() in (Path(sys.executable).parent, Path("/")):
    documents = platformdirs.user_documents_path()
    with suppress(OSError):
        os.chdir(documents if documents.is_dir() else Path.home())

if __name__ == "__main__":
    from pdpsim.cli import main

    sys.exit(main())
