"""Code in lanes either does what it would do in Python, or is refused."""

import numba
import numpy as np
import pytest

from pdpsim.engine.lanes import Number, Total, each, one_by_one, vectorised, when
from pdpsim.engine.misuse import MisuseError


def running_sum(a) -> None:
    t = 0.0
    for k in each(0, a.size):
        t += a[k]
        a[k] = t


def running_sum_one_by_one(a) -> None:
    t = a[0]
    for k in one_by_one(1, a.size):
        t += a[k]
        a[k] = t


def running_total_in_strips(a) -> None:
    t = Total()
    for k in each(0, a.size, [4]):
        t += a[k]
        a[k] = t.lanes


def total_as_a_number(a) -> None:
    t = Total(0.0)
    for k in one_by_one(0, a.size):
        t += a[k]
        a[k] = t


def counting(a) -> None:
    count = 0
    for k in one_by_one(0, a.size):
        count += 1  # noqa: SIM113
        a[k] = count


def chosen_in_a_when(a) -> None:
    sign = 1.0
    with when(a[0] < 0):
        sign = -1.0
    a[0] = sign


def used_after_its_loop(a) -> Number:
    for k in one_by_one(0, a.size):
        last = a[k]
    return last


def neighbours(a) -> None:
    for k in each(1, a.size):
        a[k] += a[k - 1]


def skipping(a) -> None:
    for k in one_by_one(0, a.size):
        with when(a[k] < 0):
            continue
        a[k] = 0.0


def breaking(a) -> None:
    for k in one_by_one(0, a.size):
        a[k] = 0.0
        break


def plain_if(a) -> None:
    if a[0] > 0:
        a[0] = 0.0


def run(function, values):
    vectorised(function)
    numba.njit(lambda a: function(a))(values)
    return values


@pytest.mark.parametrize(
    "function",
    [
        *(running_sum, running_sum_one_by_one, running_total_in_strips, total_as_a_number),
        *(counting, chosen_in_a_when, used_after_its_loop, neighbours, skipping, breaking),
        plain_if,
    ],
)
def test_misuse_is_refused(function):
    with pytest.raises(MisuseError):
        run(function, np.ones(9))


def test_the_running_sum_that_the_messages_suggest_is_right():
    def running_total(a) -> None:
        t = Total(0.0)
        for k in one_by_one(0, a.size):
            t += a[k]
            a[k] = t.lanes

    assert np.array_equal(run(running_total, np.arange(9.0)), np.arange(9.0).cumsum())
