"""Notebooks for tests, and a way to read a report back."""

import shutil
import subprocess

import pytest

from pdpsim.model.notebook import Answer, GoalOutcome, LessonWork, StepWork


def lesson_work(prediction="It will fail", first=None, why="No line divides them", how="met"):
    steps = (
        StepWork("AND by hand", goals=(GoalOutcome("Get all four right", how),), is_done=True),
        StepWork(
            "Try XOR",
            (
                Answer("Predict", "Will it learn XOR?", prediction, first),
                Answer("Explain", "Why?", why),
            ),
            is_done=True,
        ),
        StepWork("Add a unit", (Answer("Predict", "What changes?"),)),
    )
    return LessonWork("One unit", steps, "01-one-unit.md")


def fill(simulation, name="Ada", **answers):
    simulation.editor.write(lambda book: book.signed(name).with_lesson(lesson_work(**answers)))
    return simulation


def poppler(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip("reading a PDF back needs Poppler's tools")
    done = subprocess.run([tool, *map(str, arguments)], capture_output=True, check=True)
    return done.stdout.decode()


def pages_of(path):
    """Each page's text, on one line."""
    return [" ".join(p.split()) for p in poppler("pdftotext", "-raw", path, "-").split("\f")[:-1]]
