"""Plays a lesson with no window, as a student who asks to be shown every goal."""

import re
from html import unescape

from pdpsim.commands.shell import SilentHost
from pdpsim.course.catalogue import lessons
from pdpsim.course.lesson import Number, Question
from pdpsim.course.markup import read_lesson
from pdpsim.course.player import Player
from pdpsim.model.steps import finish
from pdpsim.simulation import Simulation


def player_of(path, simulation=None):
    return Player(read_lesson(path), simulation or Simulation(), SilentHost())


def play_step(player, step):
    finish(player.opening(step))
    while part := player.progress(step).waiting:
        if isinstance(part, Question):
            player.answer(step, part, "I think so", goes_on=True)
        else:
            finish(player.trying(step, part))


def pieces_of(part):
    return (*getattr(part, "text", ()), *getattr(part, "model_answer", ()))


def text_of(player, step):
    progress = player.progress(step)
    numbers = progress.lesson_work.numbers
    pieces = (piece for part in progress.parts for piece in pieces_of(part))
    page = "".join(numbers.get(p.key, "?") if isinstance(p, Number) else p for p in pieces)
    return unescape(re.sub("<[^>]*>", "", page.replace("</p>", "\n")))


def numbers_of(name):
    """For one of pdpsim's lessons: by step, the numbers that it shows, in their order."""
    player, found = player_of(next(path for path in lessons() if name in path.stem)), {}
    for k, step in enumerate(player.lesson.steps):
        play_step(player, k)
        numbers = player.progress(k).lesson_work.numbers
        gaps = (p for part in step.parts for p in pieces_of(part) if isinstance(p, Number))
        found[step.title] = [_value(numbers[gap.key]) for gap in gaps]
    return found


def _value(text):
    try:
        return float(text.replace("−", "-").replace(",", ""))
    except ValueError:
        return text
