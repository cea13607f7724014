"""What the lessons on data, meaning, time, forgetting and damage say of their numbers."""

import numpy as np
import pytest

import pdpsim
from pdpsim.course.catalogue import lessons
from tests.course.playing import numbers_of, play_step, player_of


def model_after(name, steps):
    simulation = pdpsim.Simulation()
    player = player_of(next(path for path in lessons() if name in path.stem), simulation)
    for step in range(steps):
        play_step(player, step)
    return simulation


def nearest(found):
    others = found.distances + np.diag(np.full(len(found.names), np.inf))
    return {name: found.names[k] for name, k in zip(found.names, others.argmin(1), strict=True)}


def test_wrong_targets_are_overfitted_and_each_cure_helps():
    steps = numbers_of("real-data")
    *_, training, test = steps["Digits it has never seen"]
    assert training > test > 85
    _, training_early, test_early, training_late, test_late = steps["Learning too well"]
    assert training_late > training_early + 10 and test_late < test_early - 10
    _, stopped, _, decayed = steps["What helps"]
    assert min(stopped, decayed) > test_late + 8
    assert steps["More data, and your own"][1] > max(stopped, decayed) + 10


def test_just_the_first_60_digits_are_mislabelled():
    true, changed = pdpsim.example("digits").patterns, model_after("real-data", 3).patterns
    assert list(np.flatnonzero((true.targets != changed.targets).any(1))) == list(range(60))
    assert np.array_equal(true.inputs, changed.inputs) and (changed.targets.sum(1) == 1).all()


def test_general_facts_are_learned_before_special_ones():
    steps = numbers_of("semantic-memory")
    _, grow, fly, sing = steps["Facts about living things"]
    assert grow > 0.8 and grow > fly > sing
    fly, sing, _, *canary, robin_fly, robin_sing = steps["Half-grown knowledge"]
    assert min(fly, sing) > 0.7
    assert canary == pytest.approx([robin_fly, robin_sing], abs=0.15)


def test_the_robin_ends_up_beside_the_canary():
    found = pdpsim.similarity(model_after("semantic-memory", 2), "representation", by="item")
    assert nearest(found)["robin"] == "canary"


def test_tunes_need_a_memory_and_a_hurried_cascade_errs():
    steps = numbers_of("sequences-and-cascades")
    tss, *wavering = steps["Two tunes"]
    assert tss > 0.5 and all(0.25 < output < 0.75 for output in wavering)
    assert steps["A fading memory"] == pytest.approx([0, 0.5, 1, 1.25, 0, 0.5], abs=0.1)
    assert steps["An answer that takes time"][-1] < 0.1
    _, both, neither = steps["In a hurry"]
    assert both > 0.5 and neither < 0.1


def test_a_context_leaves_error_only_between_words():
    steps = numbers_of("structure-in-time")
    after_g, first, second, third = steps["Guess the next letter"]
    assert after_g < 0.05 < first == second < third
    first, second, third, vowels, consonants = steps["Give it a memory"]
    assert max(first, second) < 0.05 and third > 0.4
    assert vowels == 100 and 25 < consonants < 45
    assert steps["Guess the next word"][0] < 35


def test_words_of_one_kind_gather():
    found = nearest(pdpsim.similarity(model_after("structure-in-time", 3), "hidden", by="word"))
    for kind in "boy girl man woman", "bread cookie sandwich", "cat dog mouse":
        assert all(found[word] in kind.split() for word in kind.split())


def test_the_past_tense_makes_a_u_and_carries_over_to_new_verbs():
    steps = numbers_of("past-tense")
    *_, right, verbs, _, regulars_right = steps["First words"]
    assert right == verbs and regulars_right < 10
    _, right, verbs, *endings = steps["A flood of new verbs"]
    assert right < verbs / 2 and min(endings) > 0.5
    _, right, verbs = steps["Verbs it has never met"]
    assert verbs / 2 < right < verbs
    assert steps["An objection"][1] >= 7


def test_the_old_list_is_lost_unless_it_is_interleaved():
    steps = numbers_of("interference")
    assert steps["One list"][1:] == [8, 8]
    new_early, old_early, new, old = steps["A second list"]
    assert new_early < 4 and (old_early, new, old) == (0, 8, 0)
    assert steps["Would care help?"] == [8, 0]
    assert steps["A cure"] == [8, 8]


def test_damage_is_graceful_and_practice_wins_most_back():
    steps = numbers_of("damage")
    whole, damaged = steps["A first lesion"]
    assert whole > damaged > 65
    assert steps["How much can it take?"][0] == whole
    before, after = steps["Recovery"]
    assert before < 70 and after >= 85
    sweep = pdpsim.sweep(model_after("damage", 2), "units", "hidden", lesions=20)
    scores = sweep.curves["test"].right[0]
    assert 40 < scores[5] < 60 and (-np.diff(scores)).max() < 25


def test_noise_harms_irregular_verbs_more():
    sweep = pdpsim.sweep(
        model_after("damage", 4), "noise", "hidden", "input", amounts=[0, 0.9], lesions=30
    )
    regular, irregular = (sweep.curves[kind].right[0] for kind in ("regular", "early irregular"))
    assert irregular[0] >= regular[0] and irregular[1] < regular[1] - 10
