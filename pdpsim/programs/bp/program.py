"""Backprop as a program: its parameters, its variables and how it reads patterns."""

from collections.abc import Iterator

import numpy as np

from pdpsim.engine.descent import Descent, Gradients
from pdpsim.engine.presenting import contexts_of
from pdpsim.engine.seeds import SeedsKernel
from pdpsim.model.activations import ACTIVATIONS, LOGISTIC, Activation
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.groups import Group
from pdpsim.model.negatives import is_copy_back
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base import data_advice
from pdpsim.programs.base.findings import Case, Finding
from pdpsim.programs.base.kinds import Learns
from pdpsim.programs.base.program import Encoded
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.bp import advice
from pdpsim.programs.bp.cascade import MORE_CYCLES, Cascade, Progress
from pdpsim.programs.bp.explainer import BackpropExplainer
from pdpsim.programs.bp.kernel import Config, Options, State, kernel, seeds_kernel

# fmt: off
PARAMETERS = (
    Parameter("lrate", "Learning rate",
              "How large a step the weights take at each change. Higher is faster, but less "
              "steady.",
              0.5, high=1e6, menu="param", shown="always"),
    Parameter("momentum", "Momentum",
              "How much of each weight change is repeated in the next one, so that learning "
              "keeps its direction.",
              0.9, high=1, menu="param", shown="always"),
    Parameter("lgrain", "Learn after each",
              "Change the weights after every pattern, or add up the changes and make them once "
              "an epoch.",
              "pattern", choices=("pattern", "epoch"), menu="mode", shown="always"),
    Parameter("loss", "Error measure",
              "The error that learning reduces: the sum of squares, or the cross-entropy. With "
              "entropy, a wrong output goes on learning even when it is stuck near 0 or 1.",
              "squares", choices=("squares", "entropy"), menu="mode", classic=False),
    Parameter("wdecay", "Weight decay",
              "Pulls the weights toward 0. At each change, a weight loses this share of itself, "
              "times the learning rate. Biases do not decay.",
              0.0, high=1e6, menu="param", classic=False),
    Parameter("tmax", "Highest target",
              "Makes targets easier to reach. At 0.9, targets of 1 become 0.9, and targets of 0 "
              "become 0.1.",
              1.0, high=1, menu="param"),
    Parameter("mu", "Copy-back memory",
              "How much of its last activation a Jordan context unit keeps, or an input that "
              "copies another unit.",
              0.5, low=-1, high=1, menu="param"),
    Parameter("follow", "Follow the gradient",
              "Measure whether each weight change is pushed in the same direction as the last "
              "(the gradient correlation, gcor).",
              False, menu="mode"),
    Parameter("cascade", "Cascade", "Activation builds up over cycles instead of in one pass.",
              False, menu="mode"),
    Parameter("crate", "Cascade rate",
              "In cascade mode, the share of the way to its final value that a net input moves "
              "in each cycle.",
              0.05, high=1, menu="param"),
    Parameter("ncycles", "Cascade cycles", "How many cycles each pattern is given.",
              50, low=1, high=10_000),
)
VARIABLES = (
    Variable("error", "Target minus output; for other units, the sum of delta × weight sent back.",
             "units", lambda run: run.arrays.error),
    Variable("delta", "error × the slope of the unit's function: for the logistic, "
             "error × activation × (1 - activation).", "units", lambda run: run.arrays.delta),
    Variable("dweight", "Each weight's last change.", "slots",
             lambda run: run.state.gradients.dweight),
    Variable("dbias", "Each bias's last change.", "units",
             lambda run: run.state.gradients.dweight[run.network.n_slots :]),
    Variable("wed", "Each weight's sum of delta × activation since it last changed.", "slots",
             lambda run: run.state.gradients.wed),
    Variable("bed", "Each bias's sum of delta since it last changed.", "units",
             lambda run: run.state.gradients.wed[run.network.n_slots :]),
    Variable("gcor", "Gradient correlation: the cosine between the last two gradients.", "scalar",
             lambda run: run.state.gradients.counters["gcor"]),
    Variable("cycleno", "The cascade's cycle.", "scalar",
             lambda run: run.state.cascade.counters["cycle"], settable=False),
)
# fmt: on
SAVED = {
    "last-changes": "gradients.dweight",
    "gradients": "gradients.wed",
    "last-gradients": "gradients.last_wed",
    "gradient-correlation": "gradients.counters.gcor",
    "weight-updates": "gradients.counters.updates",
    "cascade-cycle": "cascade.counters.cycle",
    "last-cascade-cycle": "cascade.counters.last",
}


class Backprop(Learns[Config, State]):
    name, title, classic = "bp", "Backprop", True
    kernel = staticmethod(kernel)
    explainer = BackpropExplainer
    own_parameters, own_variables, saved = PARAMETERS, VARIABLES, SAVED
    per_place = ("gradients.dweight", "gradients.wed", "gradients.last_wed")
    phases, signal = 3, "delta"
    knows_codes = has_group_functions = has_contexts = can_silence_outputs = True

    def configure(self, network: Network, settings: Settings) -> Config:
        rates, by_epoch = self.rates(network, settings), settings["lgrain"] == "epoch"
        options = Options(settings["loss"] == "entropy", settings["wdecay"])
        _check_functions(network, entropy=options.entropy)
        functions = {group.activation for group in network.groups if group.receives}
        is_modern = any(options) or functions != {LOGISTIC.name}
        follow = settings["follow"]
        return Config(
            Descent.of(network, rates, by_epoch=by_epoch, follow=follow, any_function=is_modern),
            settings["momentum"],
            contexts_of(network),
            settings["mu"],
            Cascade(settings["cascade"], settings["crate"], settings["ncycles"]),
            options if is_modern else None,
        )

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        return State(Gradients.of(network), Progress.of(network.n_inputs))

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        inputs, targets = (
            np.where(table == -1, 0.0, table) if meaning == "off" else table
            for table, meaning in zip(
                (patterns.inputs, patterns.targets), patterns.negatives, strict=True
            )
        )
        if patterns.copied_units.max(initial=-1) >= network.n_units:
            row, column = np.argwhere(is_copy_back(inputs) & (inputs <= -network.n_units))[0]
            raise UnsuitableError(
                f"pattern {patterns.names[row]} copies back from unit "
                f"{-inputs[row, column]:.0f}, but the last unit is {network.n_units - 1}. "
                "Plain negative numbers are read as such from a .csv file",
                pattern=int(row),
            )
        if (tmax := settings["tmax"]) != 1:
            targets = np.select([targets == 1, targets == 0], [tmax, 1 - tmax], targets)
        copy_backs = bool(len(patterns.copied_units))
        return Encoded(inputs, targets, copy_backs, patterns.negatives.targets == "codes")

    def restart_search(self, run: Run[Config, State]) -> None:
        run.state.gradients.wed[:] = 0

    def is_sound(self, run: Run[Config, State]) -> bool:
        cycle, last = run.state.cascade.counters[0]
        return bool(cycle >= 0 and last <= cycle + 10_000)

    def rests_on_inputs_alone(self, run: Run[Config, State]) -> bool:
        return not (run.settings["cascade"] or run.network.is_recurrent or run.network.contexts)

    def can_take_several(self, run: Run[Config, State], *, learn: bool) -> bool:
        return not run.config.cascade.is_on and (run.config.descent.by_epoch or not learn)

    def seeds_kernel(self, run: Run[Config, State]) -> SeedsKernel | None:
        is_plain = run.config.descent.is_plain and not (run.config.cascade.is_on or run.has_memory)
        return seeds_kernel if is_plain and run.settings["lflag"] else None

    def cycles_per_pattern(self, settings: Settings) -> int:
        return int(settings["ncycles"]) if settings["cascade"] else 1

    def resume_phase(self, run: Run[Config, State]) -> int | None:
        return MORE_CYCLES if run.settings["cascade"] else None

    def activation_of(self, group: Group, settings: Settings) -> Activation | None:
        return ACTIVATIONS.get(group.activation or "")

    def advice(self, case: Case) -> Iterator[Finding]:
        yield from data_advice.unscaled_inputs(case)
        if not case.run.config.descent.by_epoch:
            yield from data_advice.sorted_rows(case)
        yield from advice.twins(case)
        yield from advice.saturation(case)
        yield from advice.dead_units(case)
        yield from advice.unconnected(case)


def _check_functions(network: Network, *, entropy: bool) -> None:
    for group, units in network.spans.items():
        if not group.receives:
            continue
        function = ACTIVATIONS[group.activation or ""]
        if function.is_normalised and group.size == 1:
            raise UnsuitableError(f"softmax shares 1 among several units, and {group.name} has one")
        if function.is_normalised and len(network.places_between(units, units)):
            raise UnsuitableError(
                f"the units of {group.name} are connected, so softmax cannot work"
            )
        if entropy and group.is_output and not function.suits_entropy:
            raise UnsuitableError(
                "cross-entropy is for logistic, tanh or softmax outputs, not for "
                f"{function.name}: use the sum of squares with those"
            )
    if entropy and len(network.places_between(network.receivers, network.outputs)):
        raise UnsuitableError("cross-entropy is for outputs that send to no other unit")
