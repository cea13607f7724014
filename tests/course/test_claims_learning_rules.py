"""What the lessons on the learning rules say in words is true of their numbers."""

import numpy as np
import pytest

import pdpsim
from tests.course.playing import numbers_of


def after(example, commands):
    sim = pdpsim.example(example)
    pdpsim.command(sim, commands)
    return sim


def test_hebb_needs_orthogonal_smells_and_delta_needs_independent_ones():
    hebb, overlap, delta, impossible = numbers_of("hebb-and-delta").values()
    assert hebb == [0.25, 0.25, 0.25, -0.25, -0.25, 4, 0, 6]
    assert overlap == [1, -1 + 0.5]
    assert delta[1:] == [0, -1]
    # At best, each of the eight outputs misses by a half.
    assert impossible == pytest.approx([8 * 0.5**2, 0.5, 0], abs=0.11)


def test_slow_learning_finds_the_prototype_and_the_exception_comes_last():
    shapes, haste, rule, kept = numbers_of("prototypes").values()
    _, fast, _, slow = haste
    assert max(shapes[1], slow) < 0.05 and fast > 10 * shapes[1]
    toys, at_first, right, _, early, _, late = rule
    assert right == toys - 1 and late < at_first == 0.5 < early
    _, learned, forgotten, green_disc, green_star = kept
    assert learned < 0.5 < forgotten and 0.5 < green_star < green_disc


def test_a_linear_adder_generalizes_by_luck_and_cannot_carry():
    sums, luck, carry, best = numbers_of("linear-addition").values()
    assert sums == [4, 1, 0, 1, 0, 5, 5]
    assert luck == [1, 4, 4, 3 * 1.5 + 2 * 0.5, 1.5, 0.5]
    assert carry[:4] == [0, 10, 10, 1**2 + 9**2 + 10**2] and carry[4] > 1000 * carry[3]
    clamped, tens_of_11, tens_of_55, free = best
    assert tens_of_55 == pytest.approx(5 * tens_of_11, abs=0.03) and tens_of_11 < 1
    assert clamped > free > 1


def test_backprops_step_agrees_with_a_pencil_and_hidden_units_do_as_described():
    step, xor, circle, encoder, squeeze = numbers_of("05-backprop").values()
    output = (0 - 0.5) * 0.25
    hidden = output * 2 * 0.25
    by_hand = [0.5, output, 2, hidden, -hidden, 0.5, 2 + output / 4, hidden / 2, -hidden / 2]
    assert step == pytest.approx(by_hand, abs=0.0005)
    assert 100 < xor[0] < 1000
    assert after("xor", "train 60").evaluate().activations[:, -1] == pytest.approx(0.5, abs=0.05)
    assert circle[0] < circle[1]
    assert encoder[:2] == [8, 8] and squeeze[1] > 4
    codes = after("encoder", "train").evaluate().activations[:, 8:11].round()
    assert len(np.unique(codes, axis=0)) == 8


def test_the_binary_adder_needs_biases_and_can_stick():
    clamped, engineer, free, invented, minimum = numbers_of("binary-adder").values()
    assert clamped[1] < clamped[0] and clamped[2] > 1
    assert engineer[0] > 1 and engineer[1] == 0.5 and engineer[2] < 0.1
    assert free[0] == 0 and 10 < free[2] < 50
    assert invented[1:3] == [1, 0] and invented[3] < 0
    tss, right, sums, twos, delta, rescued, _ = minimum
    assert (tss, right, rescued) == (1, sums - 1, sums) and 0 < delta <= twos < 0.01


def test_the_adders_hidden_units_are_an_anti_carry_and_both_even():
    a2, a1, b2, b1, h1, h2 = after("adder4x1x1x3", "train").evaluate().activations[:, :6].T
    assert np.array_equal(h2 < 0.5, 2 * (a2 + b2) + a1 + b1 >= 4)
    assert np.array_equal(h1 > 0.5, a1 + b1 == 0)


def test_the_stuck_adder_can_be_rescued_by_hand():
    by_hand = "".join(f"set weight twos {sender} 0\n" for sender in ("a2", "a1", "b2"))
    sim = after("adder4x1x1x1x3", f"set seed 2\nreset\ntrain 1000\n{by_hand}train 1000")
    assert sim.score()["training"].right == 16


def test_chirs_table_changes_nothing_until_it_is_learned():
    _, search, cycles, race = numbers_of("chir").values()
    at_first, _, _, after_learn23, after_inrep, sweeps, after_learn12 = search
    assert at_first > after_learn23 == after_inrep > 0 and after_learn12 > 0
    assert cycles[0] > sweeps
    assert min(race[:2]) > 90 and race[2] < race[3]
