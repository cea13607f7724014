"""The first code that the self-contained app runs."""

import os
import sys

# On Windows, a program with no console has no standard streams.
for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115

# A browser that the manual opens must not load the app's libraries in place of its own.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So `pdpsim prepare` finds them anew.

if __name__ == "__main__":
    from pdpsim.cli import main

    sys.exit(main())
