"""Build pdpsim as an app that needs no Python, for the system that this runs on.

python3 scripts/bundle.py                  sets up build/venv, and leaves an archive in dist/
python3 scripts/bundle.py --this-python    uses this Python, which has pdpsim's `bundle` extra

What goes into the app is in scripts/bundle_files/pdpsim.spec.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

from start import PYTHON, ROOT, VENV, install_system_packages, python_advice

BUILD, DIST = ROOT / "build", ROOT / "dist"
APP = DIST / ("pdpsim.app" if sys.platform == "darwin" else "pdpsim")


def set_up() -> Path:
    """A Python with nothing else in it, since PyInstaller packs any optional library it finds."""
    install_system_packages(with_tests=False)
    subprocess.run([sys.executable, "-m", "venv", "--clear", BUILD / "venv"], check=True)
    python = BUILD / "venv" / PYTHON.relative_to(VENV)
    pip = [str(python), "-m", "pip", "install", "-q", "--only-binary=:all:"]
    if subprocess.call([*pip, "-e", ".[bundle]"], cwd=ROOT):
        sys.exit(python_advice("bundle.py"))
    return python


def build(python: Path) -> None:
    spec = ROOT / "scripts" / "bundle_files" / "pdpsim.spec"
    options = ["--clean", "--noconfirm", "--log-level=WARN", f"--workpath={BUILD}"]
    subprocess.run([python, "-m", "PyInstaller", *options, f"--distpath={DIST}", spec], check=True)
    if sys.platform == "linux" and shutil.which("strip"):
        # Not all libraries: those whose wheels were patched, such as OpenBLAS, may no longer load.
        patterns = "libpython*.so*", "lib-dynload/*.so", "libllvmlite.so", "numba/**/*.so"
        libraries = [file for pattern in patterns for file in APP.rglob(pattern)]
        subprocess.run(["strip", *(f for f in libraries if not f.is_symlink())], check=True)


def pack() -> Path:
    """In the form that the system opens by a double-click, with links and permissions kept."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    system = platform.system().replace("Darwin", "macOS")
    stem = DIST / f"pdpsim-{version}-{system}-{platform.machine()}".lower()
    archive = Path(f"{stem}.tar.gz" if sys.platform == "linux" else f"{stem}.zip")
    if sys.platform == "linux":
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            tar.add(APP, APP.name)
    elif sys.platform == "darwin":
        subprocess.run(["ditto", "-c", "-k", "--keepParent", APP, archive], check=True)
    else:
        shutil.make_archive(str(stem), "zip", DIST, APP.name)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description="Build pdpsim as an app that needs no Python.")
    parser.add_argument("--this-python", action="store_true", help="install nothing")
    this_python = parser.parse_args().this_python
    try:
        python = Path(sys.executable) if this_python else set_up()
        print("Building the app. This takes a few minutes.", flush=True)
        build(python)
        archive = pack()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Building failed: {error}")
    size = sum(file.lstat().st_size for file in APP.rglob("*") if not file.is_dir())
    print(f"{APP} is {size / 1e6:.0f} MB.\n{archive} is {archive.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
