"""What differs on Windows and on a Mac. Each test runs everywhere, by standing in for the rest."""

import errno
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import pdpsim
from pdpsim import cli
from pdpsim.formats import files
from tests.test_cli import python

ROOT = Path(__file__).parents[1]


@pytest.fixture
def as_on_windows(monkeypatch):
    for module in files, cli:
        monkeypatch.setattr(module, "IS_WINDOWS", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_piped_commands_are_read_as_a_file_is_whatever_the_code_page(folder, encoding):
    typed = f'example xor\r\nsave network "{folder / "Zoë.net"}"\r\n'.encode(encoding)
    done = python("-m", "pdpsim", "bp", "--batch", typed=typed, PYTHONIOENCODING="cp1252")
    assert (done.returncode, [path.name for path in folder.iterdir()]) == (0, ["Zoë.net"])


def test_a_redirected_file_may_be_in_utf_16(folder):
    (folder / "typed.txt").write_text("set lrate .3\r\nexam lrate\r\n", "utf-16")
    with (folder / "typed.txt").open("rb") as typed:
        command = [sys.executable, "-m", "pdpsim", "bp", "--batch"]
        done = subprocess.run(command, stdin=typed, capture_output=True, cwd=ROOT)
    assert done.stdout.split() == [b"lrate", b"=", b"0.3"]


def test_a_program_can_print_any_report_in_a_narrow_code_page():
    done = python("-c", "import pdpsim; print('\\u221e \\u22121 \\xe9')", PYTHONIOENCODING="cp1252")
    assert done.stdout.split() == [b"inf", b"-1", b"\xe9"]


def test_a_closed_pipe_ends_a_batch_quietly(folder):
    (folder / "long.str").write_text("help set param\n" * 5000)
    command = [sys.executable, "-m", "pdpsim", "bp", "--batch", str(folder / "long.str")]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(
    "command", ["save weights con.wts", "save project NUL.pdp", "log aux", "save network a:b?.net"]
)
def test_a_name_that_windows_keeps_for_itself_is_refused(folder, as_on_windows, command):
    sim = pdpsim.example("xor")
    with pytest.raises(pdpsim.PdpError, match="Windows does not allow"):
        pdpsim.command(sim, command)
    pdpsim.command(sim, "save weights console.wts")
    assert [path.name for path in folder.iterdir()] == ["console.wts"]


def test_saving_over_a_file_that_is_open_elsewhere_says_so(folder, as_on_windows, monkeypatch):
    def locked(*paths):
        raise PermissionError(errno.EACCES, "Access is denied")

    (path := folder / "weights.csv").write_text("old")
    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", locked)
    with path.open(), pytest.raises(pdpsim.PdpError, match="such as Excel, may have it open"):
        pdpsim.command(pdpsim.example("xor"), "save table weights weights.csv")
    assert [each.read_text() for each in folder.iterdir()] == ["old"]


def test_a_mac_opens_the_file_that_is_dropped_on_the_icon():
    script = """
from PySide6.QtGui import QFileOpenEvent
from pdpsim.gui.shell.app import Application
application = Application([])
application.file_opened.connect(lambda paths: print(paths[0].name))
application.sendEvent(application, QFileOpenEvent("/Users/me/week 1.pdp"))
"""
    assert python("-c", script).stdout.strip() == b"week 1.pdp"


@pytest.fixture
def start(folder):
    """The set-up script, as if it were in an empty copy of the project."""
    (folder / "scripts").mkdir()
    (folder / "scripts" / "start.py").write_bytes((ROOT / "scripts" / "start.py").read_bytes())
    (folder / "pyproject.toml").write_text("the project")
    return runpy.run_path(str(folder / "scripts" / "start.py"))


def test_a_folder_from_another_machine_is_set_up_again(start, monkeypatch):
    start["PYTHON"].parent.mkdir(parents=True)
    start["PYTHON"].write_text("another machine's program")
    (start["VENV"] / "installed-dev").write_text("the project")
    calls = []
    real = subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda c, **k: calls.append(c) if "venv" in c else real(c, **k)
    )
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command) or 1)
    with pytest.raises(SystemExit, match=r"install .*Python 3\.13"):
        start["install_pdpsim"](with_tests=True)
    assert "--clear" in calls[0] and "--only-binary=:all:" in calls[1]
