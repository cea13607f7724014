"""What the lessons on iac, cs, ia, cl and aa say in words is true of their numbers."""

from collections import Counter

import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.clusters import PartitionCount
from pdpsim.analysis.experiments import tally
from pdpsim.commands.shell import SilentHost
from pdpsim.course.catalogue import lessons
from pdpsim.course.lesson import Goal, Question
from pdpsim.course.markup import read_lesson
from pdpsim.course.player import PUT_BACK, Player
from pdpsim.course.quantities import Quantities
from pdpsim.model.steps import finish
from pdpsim.simulation import Simulation
from tests.course.playing import numbers_of, player_of

NAMES = ["spreading-activation", "constraint", "letters-in-words", "clusters", "completing"]


def path_of(name):
    return next(path for path in lessons() if name in path.stem)


def waiting_goals(player, step):
    """Plays the step, and pauses at each goal before its solution is shown."""
    finish(player.opening(step))
    while part := player.progress(step).waiting:
        if isinstance(part, Question):
            player.answer(step, part, "", goes_on=True)
            continue
        if isinstance(part, Goal):
            yield part
        finish(player.trying(step, part))


def test_the_memory_recalls_guesses_and_generalises():
    by_name, by_description, gap, typical = numbers_of(NAMES[0]).values()
    *recalled, lion, cheetah, zebra = by_name
    assert recalled == ["mammal", "grassland", "meat"] and lion > max(cheetah, zebra)
    assert min(cheetah, zebra) > 0.2
    assert by_description[:2] == ["penguin", "shark"] and by_description[2] > 0.2
    assert gap[0] == "insects" and gap[1] > 0.3 and gap[2] < 0
    assert typical[:4] == ["small", "flies", "forest", "insects"] and typical[4] > 0 > typical[5]


def test_the_cube_has_the_goodness_of_the_hand_sums():
    first, goodness, stuck, cold = numbers_of(NAMES[1]).values()
    edge, bias, one, clash, both = goodness
    assert first == [1, 0]
    assert one == 12 * edge + 8 * bias and both == 2 * one + 16 * clash < one
    assert stuck[0] == stuck[2] < one and cold[0] < one


def test_the_cube_is_found_two_times_in_three_and_nearly_always_by_slow_cooling():
    def shares(**varied):
        found = tally(cube, 200, **varied)
        return [found.best(condition).value for condition in found.conditions]

    cube = pdpsim.example("necker-cube")
    pdpsim.command(cube, "set seed 4")
    assert 0.58 < shares()[0] < 0.75
    pdpsim.command(cube, "set mode response boltzmann set param istr 1 get annealing 2 90 .05 end")
    pdpsim.command(cube, "set ncycles 100")
    quick, middling, slow = shares(cooling=[1, 20, 100])
    assert quick < middling < slow and slow > 0.9


def test_words_help_their_letters():
    race, rubbed, flash, pseudowords = numbers_of(NAMES[2]).values()
    assert race[0] > 0.5 and race[1] < 0
    k_in_work, r_in_work, word, r_in_fear, k_in_fear = rubbed
    assert k_in_work > r_in_work > 0 and word == "fear" and r_in_fear > k_in_fear > 0
    (alone, cave, no_feedback), (xqvj, mave, zave) = flash, pseudowords
    assert no_feedback < alone < cave and xqvj < mave < cave < zave
    reader = pdpsim.example("reading")
    pdpsim.command(reader, "set param alpha w->l 0 trial 1 __v_ 16 #### end cycle")
    assert reader["fcmax"] == pytest.approx(no_feedback, abs=5e-4)


def test_competition_finds_the_shapes_unless_a_unit_is_dead():
    _, (_, found, slow, fast), dead, spare = numbers_of(NAMES[3]).values()
    assert found == 3 and fast > slow
    assert dead[0] == 2 and dead[1] > slow and dead[2:] == spare == [3, slow]


def test_about_six_runs_in_ten_find_the_three_shapes_and_the_rest_join_the_bars():
    model = pdpsim.example("clusters")
    pdpsim.command(model, "set seed 1")
    finish((job := PartitionCount(model.run, 100)).running())
    found, runs = job.found, Counter()
    for partition, count in found.counts.items():
        shapes = ("".join(sorted({found.names[row][0] for row in rows})) for rows in partition)
        runs[" ".join(sorted(shapes))] += count
    assert 52 <= runs["a c u"] <= 68 and runs["a c u"] + runs["au c"] >= 95


def test_the_auto_associator_completes_letters_and_hebb_blends_them():
    part, damage, two, hebb = numbers_of(NAMES[4]).values()
    assert part[0] == pytest.approx(np.sqrt(20 / 35), abs=0.005) and part[2] > 0.98
    assert damage[0] == 6 and damage[1] > 0.95 and damage[2] > 6 and damage[3] < 0.7
    assert two[0] < 0.7 < two[1]  # So there is something to tip.
    assert hebb[0] < hebb[1] < 0.95 < hebb[2]


def test_holding_one_corner_on_is_not_yet_the_other_cube():
    simulation = Simulation()
    player = player_of(path_of("constraint"), simulation)
    next(waiting_goals(player, 0))
    pdpsim.command(simulation, "give input A-far 1")
    assert not player.check_goal(0).is_met


def test_a_student_is_told_when_a_try_takes_their_input_away():
    said, host, simulation = [], SilentHost(), Simulation()
    host.say = said.append
    player = Player(read_lesson(path_of("spreading-activation")), simulation, host)
    finish(player.opening(1))
    pdpsim.command(simulation, "give input cod 1")
    assert Quantities(simulation).read("input cod") == 1
    finish(player.trying(1, player.progress(1).waiting))
    assert PUT_BACK in said and Quantities(simulation).read("input cod") == 0
