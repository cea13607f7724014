"""The pattern associator: inputs joined straight to outputs, with the delta or the Hebb rule."""

import math
from typing import NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import add_products, aligned, blocks, logistic, net_inputs
from pdpsim.learning.blocks import blocks_of
from pdpsim.learning.compiler import inlined
from pdpsim.learning.lanes import each, vectorised
from pdpsim.learning.passes import (
    DIVERGED,
    PATTERN,
    Core,
    Job,
    judge_by_ecrit,
    loop_of,
    score,
    set_pattern,
    uniform,
)
from pdpsim.learning.rule import Rule, State, Variable, tallied
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.errors import UnsuitableError, counted
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet

LINEAR, THRESHOLD, SIGMOID, STOCHASTIC = range(4)
RESPOND, LEARN, DONE = range(3)  # the phases of one pattern
RUNAWAY_PSS = 1e60


class Plan(NamedTuple):
    blocks: Array
    rates: Floats
    response: int
    temp: float
    noise: float
    hebb: bool


class Own(NamedTuple):
    tally: Array


@inlined
def _add_noise(plan: Plan, core: Core, values: Floats, k: int) -> None:
    values[k] += plan.noise * (2 * uniform(core) - 1)


@vectorised
def _find_net_inputs(plan: Plan, core: Core) -> None:
    for block in blocks(plan.blocks):
        for r, net in net_inputs(block, core.weights, core.activation):
            core.net[r] = net


@inlined
def _output(plan: Plan, core: Core, net: float) -> float:
    if plan.response == LINEAR:
        return net
    if plan.response == THRESHOLD or plan.temp == 0:
        return 1.0 if net > 0 else 0.0
    chance: float = logistic(net / plan.temp)
    if plan.response == SIGMOID:
        return chance
    return 1.0 if uniform(core) < chance else 0.0


@inlined
def _respond(plan: Plan, own: Own, core: Core, job: Job, pattern: int) -> None:
    n_inputs, n_outputs = job.inputs.shape[1], len(core.target)
    set_pattern(core, job, pattern)
    if plan.noise:
        for unit in range(n_inputs):
            _add_noise(plan, core, core.activation, unit)
    _find_net_inputs(plan, core)
    pss = product = output_squares = target_squares = 0.0
    for k in range(n_outputs):
        if plan.noise:
            _add_noise(plan, core, core.target, k)
        target = core.target[k]
        output = core.activation[n_inputs + k] = _output(plan, core, core.net[n_inputs + k])
        error = core.error[n_inputs + k] = 0.0 if math.isnan(target) else target - output
        pss += error * error
        output_squares += output * output
        if not math.isnan(target):
            product += target * output
            target_squares += target * target
    score(core, pss)
    tally, lengths = own.tally[0], math.sqrt(output_squares * target_squares)
    tally.ndp = product / n_outputs
    tally.nvl = math.sqrt(output_squares / n_outputs)
    tally.vcor = product / lengths if lengths > 0 else 0.0


@vectorised
def _clamp_outputs(core: Core, n_inputs: int) -> None:
    for k in each(0, core.target.size):
        core.activation[n_inputs + k] = core.target[k]


@vectorised
def _learn(plan: Plan, core: Core, signal: Floats) -> None:
    """weight += rate * signal * input. The delta rule's signal is the error; Hebb's, the target."""
    for block in blocks(plan.blocks):
        for r in each(block.start, block.stop):
            add_products(block, r, signal, core.activation, plan.rates, core.weights)


@inlined
def _present(plan: Plan, own: Own, core: Core, job: Job, pattern: int) -> int:
    clock = core.clock[0]
    if clock.phase == RESPOND:
        _respond(plan, own, core, job, pattern)
        if job.learn and not core.stats[0].pss < RUNAWAY_PSS:
            return DIVERGED
        clock.phase = LEARN
        if job.pause < PATTERN:
            return job.pause
    if clock.phase == LEARN and job.learn:
        if plan.hebb:
            _clamp_outputs(core, job.inputs.shape[1])
        _learn(plan, core, core.activation if plan.hebb else core.error)
        clock.phase = DONE
        if job.pause < PATTERN:
            return job.pause
    return PATTERN


@inlined
def _end_pass(plan: Plan, own: Own, core: Core, job: Job) -> int:
    return judge_by_ecrit(core, job)


# fmt: off
RESPONSE = Parameter(
    "response", "Output units",
    "linear: the net input. threshold: 1 if the net input is above 0. sigmoid: the logistic of "
    "net / temp. stochastic: 1 with that probability. A shorthand for linear, lt and cs.",
    "stochastic", choices=("linear", "threshold", "sigmoid", "stochastic"),
    menu="mode", shown="always", classic=False,
    stands_for={"linear": {"linear": True}, "threshold": {"lt": True}, "sigmoid": {"cs": True},
                "stochastic": {}},
)
PARAMETERS = (
    Parameter("lrate", "Learning rate", "The size of each weight change.",
              2.0, high=1e6, menu="param", shown="always"),
    RESPONSE,
    Parameter("hebb", "Hebb rule", "Learn from target × input, not from error × input.",
              False, menu="mode", shown="always"),
    Parameter("temp", "Temperature",
              "Divides the net input of sigmoid and stochastic outputs. At 0 they are thresholds.",
              15.0, menu="param", shown="always"),
    Parameter("noise", "Noise", "Up to this much is added to or taken from each input and target.",
              0.0, menu="param", shown="always"),
    Parameter("linear", "Linear", "Linear outputs. It wins over lt and cs.",
              False, menu="mode", shown="never"),
    Parameter("lt", "Threshold", "Linear threshold outputs. It wins over cs.",
              False, menu="mode", shown="never"),
    Parameter("cs", "Sigmoid", "Continuous sigmoid outputs.", False, menu="mode", shown="never"),
)
VARIABLES = (
    Variable("input", "The inputs, with any noise.", "inputs",
             lambda s: s.core.activation[: s.network.n_inputs]),
    Variable("output", "The outputs.", "outputs",
             lambda s: s.core.activation[s.network.n_inputs :]),
    Variable("error", "Target minus output.", "outputs",
             lambda s: s.core.error[s.network.n_inputs :]),
    tallied("ndp", "Normalized dot product: the mean of target × output."),
    tallied("nvl", "Normalized vector length: the root mean square of the outputs."),
    tallied("vcor", "Vector correlation: the cosine between the targets and the outputs."),
)
# fmt: on


class Associator(Rule):
    name = "pa"
    title = "Pattern associator"
    loop = staticmethod(loop_of(_present, _end_pass))
    phases = 3
    own_parameters = PARAMETERS
    variables = VARIABLES
    signal = "error"
    starts_random = False
    tests_pairs = True

    def new_arrays(self, network: Network, patterns: PatternSet) -> Own:
        return Own(np.zeros(1, [("ndp", float), ("nvl", float), ("vcor", float)]))

    def plan(self, network: Network, settings: Settings) -> Plan:
        if network.n_hidden:
            raise UnsuitableError(
                "the pattern associator joins inputs straight to outputs, but this network has "
                f"{counted(network.n_hidden, 'hidden unit')}; backprop can train it"
            )
        for unit in network.outputs:
            if np.any(network.senders(unit) >= network.n_inputs):
                raise UnsuitableError(
                    "the pattern associator's outputs hear only from inputs, but "
                    f"{network.labels[unit]} hears from an output; backprop can train this network"
                )
        rates = aligned(network.rates(settings["lrate"]))
        return Plan(
            blocks_of(network, rates),
            rates,
            RESPONSE.choices.index(str(RESPONSE.read(settings))),
            settings["temp"],
            settings["noise"],
            settings["hebb"],
        )

    def rests_on_inputs_alone(self, state: State) -> bool:
        return RESPONSE.read(state.settings) != "stochastic"

    def without_noise(self, plan: Plan) -> Plan:
        return plan._replace(noise=0.0)

    def without_chance(self, plan: Plan) -> Plan:
        response = THRESHOLD if plan.response == STOCHASTIC else plan.response
        return plan._replace(noise=0.0, response=response)
