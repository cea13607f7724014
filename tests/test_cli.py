import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pdpsim
from pdpsim.cli import main
from tests.formats.samples import write_samples


@pytest.fixture
def batch(folder, monkeypatch, capsys):
    """Runs `pdpsim bp --batch`, and gives the exit status, the output and the errors."""
    write_samples(folder)

    def run(*files, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        return main(["bp", "--batch", *files]), *capsys.readouterr()

    return run


def python(*arguments, typed="", **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        input=typed if isinstance(typed, bytes) else typed.encode(),
        capture_output=True,
        cwd=Path(pdpsim.__file__).parents[1],
        env=os.environ | environment,
    )


@pytest.mark.parametrize("files", [("M.TEM", "M.STR"), ("-", "m.str"), ("m.str",)])
def test_standard_input_follows_the_startup_file(batch, files):
    typed = b"\xef\xbb\xbfset single 1\r\ntrain 2\r\nexam epochno\r\nexam momentum\r\n\x1a"
    status, out, errors = batch(*files, typed=typed)
    assert (status, errors) == (0, "")
    assert out.endswith("epochno = 2\nmomentum = 0.5\n")


def test_quit_ends_it_but_quit_n_does_not(batch):
    assert batch(typed=b"quit n\nexam lrate\nquit y\nnonsense") == (0, "lrate = 0.5\n", "")


@pytest.mark.parametrize(
    ("files", "typed", "message"),
    [
        (("-", "m.str"), b"\nget weights m.pat\nexam lrate", "m.pat, line 1: expected a weight"),
        (("-", "m.str"), b"\nrun ls\nexam lrate", "standard input, line 2: run is refused"),
        (("-", "gone.str"), b"exam lrate", "gone.str: there is no such file"),
        (("m.net",), b"exam lrate", "m.net, line 2: expected an item's type"),
        ((), b"strain\nexam lrate", "standard input, line 1: there is no network yet"),
        ((), b"\0\1\nexam lrate", "standard input: expected plain text"),
    ],
)
def test_the_first_error_ends_it_with_a_message(batch, files, typed, message):
    status, out, errors = batch(*files, typed=typed)
    assert status == 1 and "lrate" not in out
    assert errors.startswith(f"pdpsim: {message}") and errors.count("\n") == 1


def test_output_is_utf8_whatever_the_systems_code_page():
    done = python("-m", "pdpsim", "bp", "--batch", typed="generate xor", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stdout.split()[2]) == (0, "2×4×1".encode())


def test_training_from_python_loads_no_qt():
    script = "import pdpsim, sys; print(pdpsim.example('xor').train().solved, *sys.modules)"
    solved, *modules = python("-c", script).stdout.decode().split()
    assert solved == "True"
    assert not [name for name in modules if name.startswith(("PySide", "pyqtgraph"))]
