"""The generalized delta rule (Rumelhart, Hinton and Williams, 1986).

These three equations are the rule. The engine works them out for every unit and every weight.
"""

from typing import Any, NamedTuple

from pdpsim.engine.arrays import Arrays, Job
from pdpsim.engine.compiler import inlined
from pdpsim.engine.descent import Descent, Gradients, descent_with, sum_batch
from pdpsim.engine.epochs import judge_by_ecrit, learning_kernel, score
from pdpsim.engine.passes import backward_with, forward
from pdpsim.engine.points import CYCLE, PATTERN
from pdpsim.engine.presenting import set_pattern_with_memory
from pdpsim.model.activations import Activation
from pdpsim.programs.bp.cascade import BACKWARD, FORWARD, Cascade, Progress, begin_cycle, end_cycle


class Config(NamedTuple):
    descent: Descent
    momentum: float
    mu: float
    cascade: Cascade


class State(NamedTuple):
    gradients: Gradients
    cascade: Progress


def output_error(target: Any, activation: Any) -> Any:
    return target - activation


def delta(error: Any, activation: Any, function: Activation) -> Any:
    """A hidden unit's error is the sum of delta * weight over the units that it feeds."""
    return error * function.slope(activation)


def weight_change(config: Config, rate: Any, gradient: Any, last_change: Any) -> Any:
    """The gradient is the receiver's delta * the sender's activation."""
    return config.momentum * last_change + rate * gradient


backward = backward_with(output_error, delta)
learn_after_pattern, learn_after_epoch = descent_with(weight_change)


@inlined
def present(config: Config, state: State, arrays: Arrays, job: Job, pattern: int) -> int:
    clock, blocks = arrays.clock[0], config.descent.blocks
    if clock.phase == FORWARD:
        set_pattern_with_memory(arrays, job, pattern, config.mu)
    while clock.phase != BACKWARD:  # Just once, unless there is a cascade.
        rate = begin_cycle(config.cascade, state.cascade, arrays)
        forward(blocks, arrays, rate)  # activation = f(bias + the sum of weight * activation)
        end_cycle(config.cascade, state.cascade, arrays)
        if job.pause == CYCLE or (job.pause < PATTERN and clock.phase == BACKWARD):
            return job.pause
    score(arrays, backward(blocks, arrays, job))
    if job.learn:
        learn_after_pattern(config, state, arrays)
    return PATTERN


@inlined
def end_pass(config: Config, state: State, arrays: Arrays, job: Job) -> int:
    if job.learn:
        learn_after_epoch(config, state, arrays)
    return judge_by_ecrit(arrays, job)


kernel = learning_kernel(present, end_pass, sum_batch)
