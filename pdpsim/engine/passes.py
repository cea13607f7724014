"""Passes over a network's units and weights, for a program's kernel to call.

Each takes `blocks`, from `blocks_of`. Those that are made from a program's own equations take them
as plain functions of numbers, which are worked out for several units at once.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.blocks import Block
from pdpsim.engine.functions import functions_of
from pdpsim.engine.lanes import (
    Count,
    Number,
    Total,
    each,
    one_by_one,
    those,
    vectorised,
    when,
    where,
)
from pdpsim.engine.products import (
    add_products,
    between,
    in_turn,
    net_inputs,
    net_inputs_ahead,
    send_back,
)
from pdpsim.model.activations import Activation
from pdpsim.model.arrays import Array, Floats


@vectorised
def sum_net_inputs(blocks: Array, arrays: Arrays) -> None:
    """net[r] = bias[r] + the sum over s of weight[r][s] * activation[s]"""
    for block in in_turn(blocks):
        for r, net in net_inputs(block, arrays.weights, arrays.activation):
            arrays.net[r] = net


@vectorised
def forward(blocks: Array, arrays: Arrays, rate: float) -> None:
    """For each unit in order, its net input and then activation = f(net), with its group's f.

    With a `rate` below 1, each net input moves only that share of the way from its last value.
    """
    for block in in_turn(blocks):
        for r, net in net_inputs_ahead(block, arrays.weights, arrays.activation):
            moved = Total(net)
            with when(rate != 1):
                moved += (1 - rate) * (arrays.net[r] - net)
            arrays.net[r] = moved.lanes
            for function in functions_of(block):
                arrays.activation[r] = 1.0 if function.is_normalised else function.f(moved.lanes)
        with when(block.is_silent != 0):
            for r in one_by_one(block.start, block.stop):
                arrays.activation[r] = 0.0
        for function in functions_of(block):
            if function.is_normalised:
                with when(block.stop == block.group_stop):
                    _normalise(block, arrays, function)


def _normalise(block: Block, arrays: Arrays, function: Activation) -> None:
    """For a softmax group, whose activations are so far 1, or 0 where a unit is silent."""
    net, activation, start, stop = arrays.net, arrays.activation, block.group_start, block.stop
    largest, total = Total(net[start]), Total(1e-300)
    for r in one_by_one(start, stop):
        largest += where(net[r] > largest.lanes, net[r] - largest.lanes, 0.0)
    for r in one_by_one(start, stop):
        activation[r] *= function.f(net[r] - largest.lanes)  # So that none overflows.
        total += activation[r]
    for r in each(start, stop):
        activation[r] /= total.lanes


def forward_with(function: Activation) -> Callable[[Array, int, int, Arrays], None]:
    """Make a pass like `forward`, for some of the blocks, whose units all have this function."""

    @vectorised
    def forward(blocks: Array, first: int, stop: int, arrays: Arrays) -> None:
        for block in between(blocks, first, stop):
            for r, net in net_inputs(block, arrays.weights, arrays.activation):
                arrays.net[r], arrays.activation[r] = net, function.f(net)

    return forward


class Unit(NamedTuple):
    """What a unit's delta can depend on."""

    error: Any
    activation: Any
    function: Activation
    is_output: Any
    group_error: Any = 0.0
    """In a softmax group, the sum of its units' errors."""
    group_product: Any = 0.0
    """In a softmax group, the sum of error * activation."""


def backward_with(
    output_error: Callable[[Any, Any], Any], delta: Callable[[Any, Unit], Any]
) -> Callable[[Any, Array, Arrays, Job], float]:
    """Make a pass from the last unit to the first. It gives the outputs' sum of squared errors.

    An output's error is `output_error(target, activation)`, or 0 if it has no target. A unit's
    delta is `delta(config, unit)`, and each sender's error gains delta * weight.
    """

    @vectorised
    def backward(config: Any, blocks: Array, arrays: Arrays, job: Job) -> Number:
        error, activation = arrays.error, arrays.activation
        first_output = error.size - arrays.target.size
        for r in each(0, first_output):
            error[r] = 0.0
        least_target = where(job.dont_cares, 0.0, -math.inf)  # Below it, or NaN, is "don't care".
        for k in each(0, arrays.target.size):
            target, output = arrays.target[k], activation[first_output + k]
            error[first_output + k] = where(
                target >= least_target, output_error(target, output), 0.0
            )
        for block in in_turn(blocks, backward=True):
            sums = _group_sums(block, arrays)
            for r in each(block.start, block.stop):
                for function in functions_of(block):
                    unit = Unit(error[r], activation[r], function, block.is_output != 0, *sums)
                    arrays.delta[r] = delta(config, unit)
                send_back(block, r, arrays.delta[r], arrays.weights, error, job.first_error)
        pss = Total()
        for r in each(first_output, error.size):
            pss += error[r] * error[r]
        return pss.sum

    return backward


def _group_sums(block: Block, arrays: Arrays) -> tuple[Number, Number]:
    errors, products = Total(0.0), Total(0.0)
    for function in functions_of(block):
        if function.is_normalised:
            for r in one_by_one(block.group_start, block.group_stop):
                errors += arrays.error[r]
                products += arrays.error[r] * arrays.activation[r]
    return errors.lanes, products.lanes


@vectorised
def mark_wrong_outputs(arrays: Arrays, wanted: Floats) -> Count:
    """For outputs of ±1: each is `wanted` at its target, which is its error if it is wrong.

    Gives how many are wrong.
    """
    first, count = arrays.error.size - arrays.target.size, Total(0)
    for k in one_by_one(0, arrays.target.size):
        target = wanted[first + k] = arrays.target[k]
        missed = arrays.activation[first + k] * target < 0
        arrays.error[first + k] = where(missed, target, 0.0)
        count += missed
    return count.lanes


@vectorised
def correct_wrong_units(
    blocks: Array, first: int, stop: int, arrays: Arrays, rates: Floats, wanted: Floats, size: float
) -> Count:
    """The perceptron rule, for some of the blocks. Gives how many units were not as wanted.

    For each, delta[r] = size * wanted[r], and weight[r][s] += rate * delta[r] * activation[s].
    """
    misses = Total(0)
    for block in between(blocks, first, stop):
        for r in those(block.start, block.stop, lambda r: arrays.activation[r] != wanted[r]):
            arrays.delta[r] = size * wanted[r]
            add_products(block, r, arrays.delta, arrays.activation, rates, arrays.weights)
            misses += 1
    return misses.lanes
