"""The generalized delta rule (Rumelhart, Hinton and Williams, 1986).

These three equations are the rule. The engine works them out for every unit and every weight.
"""

from typing import Any, NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import inlined
from pdpsim.engine.descent import Descent, Gradients, Weight, descent_with, sum_batch
from pdpsim.engine.epochs import judge_by_ecrit, learning_kernel, score
from pdpsim.engine.passes import Unit, backward_with, forward
from pdpsim.engine.points import CYCLE, PATTERN
from pdpsim.engine.presenting import set_pattern_with_memory
from pdpsim.engine.seeds import side_by_side_kernel
from pdpsim.engine.together import together_with
from pdpsim.model.arrays import Ints
from pdpsim.programs.bp.cascade import BACKWARD, FORWARD, Cascade, Progress, begin_cycle, end_cycle


class Options(NamedTuple):
    """What 1988 did not have."""

    entropy: bool
    wdecay: float


class Config(NamedTuple):
    descent: Descent
    momentum: float
    contexts: Ints
    mu: float
    cascade: Cascade
    options: Options | None
    """None if every unit is logistic and no option is on. That has a quicker kernel of its own."""


class State(NamedTuple):
    gradients: Gradients
    cascade: Progress


def output_error(target: Any, activation: Any) -> Any:
    return target - activation


def delta(config: Config, unit: Unit) -> Any:
    """A hidden unit's error is the sum of delta * weight over the units that it feeds."""
    slope, is_softmax = unit.function.slope(unit.activation), unit.function.is_normalised
    # What raises one unit of a softmax group lowers the others, so their errors count too.
    by_squares = (unit.error - unit.group_product if is_softmax else unit.error) * slope
    if config.options is None:
        return by_squares
    # Cross-entropy cancels an output's slope.
    by_entropy = unit.error - unit.activation * unit.group_error if is_softmax else unit.error
    return np.where(config.options.entropy & unit.is_output, by_entropy, by_squares)


def weight_change(config: Config, weight: Weight) -> Any:
    """The gradient is the receiver's delta * the sender's activation."""
    gradient = weight.gradient
    if config.options is not None and not weight.is_bias:
        gradient = gradient - config.options.wdecay * weight.value
    return config.momentum * weight.last_change + weight.rate * gradient


backward = backward_with(output_error, delta)
learn_after_pattern, learn_after_epoch, plain_change = descent_with(weight_change)


@inlined
def present(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> int:
    clock, blocks = arrays.clock[0], config.descent.blocks
    if clock.phase == FORWARD:
        set_pattern_with_memory(arrays, job, pattern, config.contexts, config.mu)
    while clock.phase != BACKWARD:  # Just once, unless there is a cascade.
        rate = begin_cycle(config.cascade, state.cascade, arrays)
        forward(blocks, arrays, rate)  # activation = f(bias + the sum of weight * activation)
        end_cycle(config.cascade, state.cascade, arrays)
        if job.pause == CYCLE or (job.pause < PATTERN and clock.phase == BACKWARD):
            return job.pause
    score(arrays, backward(config, blocks, arrays, job))
    if job.learn:
        learn_after_pattern(config, state, arrays)
    return PATTERN


@inlined
def end_pass(config: Config, state: State, arrays: Arrays, job: Job) -> int:
    if job.learn:
        learn_after_epoch(config, state, arrays)
    return judge_by_ecrit(arrays, job)


kernel = learning_kernel(present, end_pass, sum_batch, together_with(backward))
seeds_kernel = side_by_side_kernel(backward, plain_change)
