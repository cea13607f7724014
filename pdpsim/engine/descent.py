"""Gradient descent: gathers each weight's gradient, and changes the weight as a program says.

It sums over an epoch if asked to, moves linked weights as one, and keeps a weight's sign where the
network demands it. The 1988 name for the gradient, delta * activation, is `wed`.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from pdpsim.engine.arrays import Arrays, Job, aligned
from pdpsim.engine.blocks import blocks_of
from pdpsim.engine.compiler import inlined
from pdpsim.engine.lanes import Total, each, one_by_one, vectorised, when, where
from pdpsim.engine.products import BATCH, Product, add_batch, in_turn, products
from pdpsim.engine.vectors import copy, copy_to_row, dot
from pdpsim.model.arrays import Array, Floats, Ints
from pdpsim.model.network import Network


class Descent(NamedTuple):
    """What it only reads. A program keeps this in its config, as `descent`."""

    blocks: Array
    rates: Floats
    by_epoch: bool
    follow: bool
    """Whether to work out `gcor`."""
    linked: Ints
    """The linked places, one letter after another."""
    link_edges: Ints
    """Letter k has those from link_edges[k] up to link_edges[k + 1]."""
    positive: Ints
    negative: Ints

    @classmethod
    def of(
        cls, network: Network, rates: Floats, *, by_epoch: bool, follow: bool, any_function: bool
    ) -> Self:
        sign = network.trait("sign") * network.learns
        return cls(
            blocks=blocks_of(network, rates, any_function=any_function, every_slot=follow),
            rates=aligned(rates),
            by_epoch=by_epoch,
            follow=follow,
            linked=np.concatenate([np.zeros(0, np.int64), *network.links]),
            link_edges=np.cumsum([0, *map(len, network.links)], dtype=np.int64),
            positive=np.flatnonzero(sign > 0),
            negative=np.flatnonzero(sign < 0),
        )

    @property
    def is_plain(self) -> bool:
        """Whether each weight just changes after each pattern, with nothing more to see to."""
        constrained = len(self.linked) + len(self.positive) + len(self.negative)
        return not (self.by_epoch or self.follow or constrained)


class Gradients(NamedTuple):
    """What it changes. A program keeps this in its state, as `gradients`."""

    dweight: Floats
    """Each place's last change."""
    wed: Floats
    """Each place's sum of delta * activation since its last change."""
    last_wed: Floats
    """The sums that made the last change, kept for gcor."""
    deltas: Floats
    """With `activations`, a row for each pattern whose gradient is still to be added to `wed`."""
    activations: Floats
    counters: Array
    """`gcor`, the cosine between the last two gradients, and the number of `updates`."""

    @classmethod
    def of(cls, network: Network) -> Self:
        dweight, wed, last_wed = (aligned(np.zeros(network.size)) for _ in range(3))
        deltas, activations = (np.zeros((BATCH, network.n_units)) for _ in range(2))
        counters = np.zeros(1, [("gcor", np.float64), ("updates", np.int64)])
        return cls(dweight, wed, last_wed, deltas, activations, counters)


def _gradients(descent: Descent, arrays: Arrays) -> Iterator[Product]:
    """Each place, with its rate and this pattern's gradient."""
    for block in in_turn(descent.blocks, backward=True):
        for r in each(block.start, block.stop):
            yield from products(block, r, arrays.delta, arrays.activation, descent.rates)


@vectorised
def _add_to_sums(descent: Descent, gradients: Gradients, arrays: Arrays) -> None:
    for product in _gradients(descent, arrays):
        gradients.wed[product.place] += product.value


@vectorised
def _share_linked_sums(descent: Descent, wed: Floats) -> None:
    for link in one_by_one(0, descent.link_edges.size - 1):
        start, stop = descent.link_edges[link], descent.link_edges[link + 1]
        total = Total()
        for k in one_by_one(start, stop):
            total += wed[descent.linked[k]]
        for k in one_by_one(start, stop):
            wed[descent.linked[k]] = total.sum


@vectorised
def _keep_signs(descent: Descent, weights: Floats) -> None:
    for places, sign in (descent.positive, 1), (descent.negative, -1):
        for k in one_by_one(0, places.size):
            weight = weights[places[k]]
            weights[places[k]] = where(weight * sign < 0, 0.0, weight)


@vectorised
def drop_spent_momentum(dweight: Floats) -> None:
    """Momentum that decays unfed would end in denormal numbers, which are very slow."""
    for place in each(0, dweight.size):
        change = dweight[place]
        dweight[place] = where((change > -1e-100) & (change < 1e-100), 0.0, change)


@inlined
def _follow(gradients: Gradients) -> None:
    wed, last = gradients.wed, gradients.last_wed
    lengths = math.sqrt(dot(wed, wed) * dot(last, last))
    gradients.counters[0].gcor = dot(wed, last) / lengths if lengths > 0 else 0.0
    copy(wed, 0, last, 0, len(wed))


@inlined
def _after_change(descent: Descent, gradients: Gradients, arrays: Arrays) -> None:
    _keep_signs(descent, arrays.weights)
    gradients.counters[0].updates += 1
    if gradients.counters[0].updates % 1024 == 0:
        drop_spent_momentum(gradients.dweight)


@vectorised
def sum_batch(config: Any, state: Any, job: Job, start: int, stop: int) -> None:
    """The `end_batch` step of the program's kernel."""
    gradients = state.gradients
    with when(job.learn & config.descent.by_epoch):
        for block in in_turn(config.descent.blocks):
            add_batch(block, start, stop, gradients.deltas, gradients.activations, gradients.wed)


class Weight(NamedTuple):
    """What the change of a weight or a bias can depend on."""

    value: Any
    rate: Any
    gradient: Any
    last_change: Any
    is_bias: bool


Step = Callable[[Any, Any, Arrays], None]


class Learning(NamedTuple):
    after_pattern: Step
    """It follows each pattern's backward pass."""
    after_epoch: Step
    plain_change: Step
    """All that `after_pattern` does if the descent `is_plain`."""


def descent_with(weight_change: Callable[[Any, Weight], Any]) -> Learning:
    """`weight_change(config, weight)` is what is added to a weight."""

    def change(config: Any, state: Any, arrays: Arrays, product: Product) -> None:
        (place, rate, gradient, is_bias), dweight = product, state.gradients.dweight
        value = arrays.weights[place]
        amount = weight_change(config, Weight(value, rate, gradient, dweight[place], is_bias))
        dweight[place], arrays.weights[place] = amount, value + amount

    @vectorised
    def change_at_once(config: Any, state: Any, arrays: Arrays) -> None:
        for product in _gradients(config.descent, arrays):
            change(config, state, arrays, product)

    @vectorised
    def change_by_sums(config: Any, state: Any, arrays: Arrays) -> None:
        wed = state.gradients.wed
        rates, biases = config.descent.rates, wed.size - arrays.net.size
        for start, stop, is_bias in (0, biases, False), (biases, wed.size, True):
            for place in each(start, stop):
                change(config, state, arrays, Product(place, rates[place], wed[place], is_bias))
                wed[place] = 0.0

    @inlined
    def apply_sums(config: Any, state: Any, arrays: Arrays) -> None:
        _share_linked_sums(config.descent, state.gradients.wed)
        if config.descent.follow:
            _follow(state.gradients)
        change_by_sums(config, state, arrays)

    @inlined
    def after_pattern(config: Any, state: Any, arrays: Arrays) -> None:
        descent, gradients = config.descent, state.gradients
        if descent.by_epoch:
            row = arrays.clock[0].position % BATCH
            copy_to_row(arrays.delta, gradients.deltas, row)
            copy_to_row(arrays.activation, gradients.activations, row)
            return
        if descent.follow or len(descent.linked):
            _add_to_sums(descent, gradients, arrays)
            apply_sums(config, state, arrays)
        else:
            change_at_once(config, state, arrays)
        _after_change(descent, gradients, arrays)

    @inlined
    def after_epoch(config: Any, state: Any, arrays: Arrays) -> None:
        if config.descent.by_epoch:
            apply_sums(config, state, arrays)
            _after_change(config.descent, state.gradients, arrays)

    return Learning(after_pattern, after_epoch, change_at_once)
