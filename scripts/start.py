"""Set pdpsim up in .venv, then open the window or run the tests.

python3 scripts/start.py [FILE ...]
python3 scripts/start.py test [PYTEST OPTIONS]
"""

import os
import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

DEBIAN_PACKAGES = """
    libegl1 libgl1 libglib2.0-0 libfontconfig1 libxkbcommon0 libdbus-1-3 fonts-dejavu-core
    libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1
"""


def install_system_packages(*, with_tests: bool) -> None:
    """On Debian and Ubuntu: the libraries that Qt needs, and Python's venv module."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    listed = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    installed = {s.split()[1].removesuffix("t64") for s in listed if s.startswith("installed ")}
    wanted = DEBIAN_PACKAGES.split() + ["poppler-utils"] * with_tests  # It reads reports back.
    missing = [name for name in wanted if name not in installed]
    if find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if missing:
        print("Installing system packages:", *missing, flush=True)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
        apt = apt if os.geteuid() == 0 else ["sudo", *apt]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], check=True)


def is_own_venv() -> bool:
    """Whether .venv runs here and leads to this folder. A copied or moved one does neither."""
    where = "import importlib.util as u; print(u.find_spec('pdpsim').origin)"
    try:
        found = subprocess.run([PYTHON, "-I", "-X", "utf8", "-c", where], capture_output=True)
    except OSError:
        return False
    origin = Path(found.stdout.decode(errors="replace").strip())
    return origin.resolve() == ROOT / "pdpsim" / "__init__.py"


def python_advice(script: str = "start.py") -> str:
    version, machine = platform.python_version(), platform.machine()
    build = "the x64 build of " if os.name == "nt" and machine.lower() == "arm64" else ""
    command = "py -3.13" if os.name == "nt" else "python3.13"
    return (
        f"pdpsim's libraries could not be installed for Python {version} on {machine}.\n"
        "If the lines above speak of a connection, check that you are online.\n"
        f"If not, install {build}Python 3.13 from https://www.python.org/downloads/ and then type:"
        f"\n    {command} {Path('scripts', script)}"
    )


def install_pdpsim(*, with_tests: bool) -> None:
    """Skipped when pyproject.toml is as it was at the last install in this place."""
    wanted, is_own = (ROOT / "pyproject.toml").read_bytes(), is_own_venv()
    stamp = VENV / ("installed-dev" if with_tests else "installed")
    if is_own and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up pdpsim. The first time, this takes a few minutes.", flush=True)
    if not is_own or f"= {platform.python_version()}\n" not in (VENV / "pyvenv.cfg").read_text(
        "utf-8"
    ):
        subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True)
    # Where a library has no ready-made wheel, building it takes an hour and a compiler.
    pip = [str(PYTHON), "-m", "pip", "install", "-q", "--only-binary=:all:"]
    if subprocess.call([*pip, "-e", ".[dev]" if with_tests else "."], cwd=ROOT):
        sys.exit(python_advice())
    if not with_tests:
        subprocess.run([PYTHON, "-m", "pdpsim", "prepare"], check=True)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything checks it)
        sys.exit("pdpsim needs Python 3.11 or later: see https://www.python.org/downloads/")
    testing = arguments[:1] == ["test"]
    try:
        install_system_packages(with_tests=testing)
        install_pdpsim(with_tests=testing)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Setting up failed: {error}")
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "pdpsim", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
