"""Backprop as a rule: its parameters, its variables and how it reads patterns."""

import numpy as np

from pdpsim.learning import backprop_kernel
from pdpsim.learning.arithmetic import BATCH, aligned
from pdpsim.learning.backprop_kernel import MORE_CYCLES, TALLY, Own, Plan
from pdpsim.learning.blocks import blocks_of
from pdpsim.learning.rule import Encoded, Rule, State, Variable, tallied
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.negatives import is_copy_back
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet

# fmt: off
PARAMETERS = (
    Parameter("lrate", "Learning rate", "The size of each weight change.",
              0.5, high=1e6, menu="param", shown="always"),
    Parameter("momentum", "Momentum", "The share of each weight change that goes on to the next.",
              0.9, high=1, menu="param", shown="always"),
    Parameter("lgrain", "Learn after each",
              "Change the weights after every pattern, or once an epoch by the summed gradients.",
              "pattern", choices=("pattern", "epoch"), menu="mode", shown="always"),
    Parameter("tmax", "Highest target", "Targets of 1 become tmax, and those of 0 become 1 - tmax.",
              1.0, high=1, menu="param"),
    Parameter("mu", "Copy-back decay", "The share of its activation that a copy-back input keeps.",
              0.5, low=-1, high=1, menu="param"),
    Parameter("follow", "Follow the gradient", "Work out gcor at each weight change.",
              False, menu="mode"),
    Parameter("cascade", "Cascade", "Activation builds up over cycles instead of in one pass.",
              False, menu="mode"),
    Parameter("crate", "Cascade rate", "How far each cycle moves a net input toward its end value.",
              0.05, high=1, menu="param"),
    Parameter("ncycles", "Cascade cycles", "How many cycles each pattern is given.",
              50, low=1, high=10_000),
)
VARIABLES = (
    Variable("error", "Target minus output; for other units, the sum of delta × weight sent back.",
             "units", lambda s: s.core.error),
    Variable("delta", "error × activation × (1 - activation).", "units", lambda s: s.core.delta),
    Variable("dweight", "Each weight's last change.", "slots", lambda s: s.own.dweight),
    Variable("dbias", "Each bias's last change.", "units",
             lambda s: s.own.dweight[s.network.n_slots :]),
    Variable("wed", "Each weight's sum of delta × activation since it last changed.", "slots",
             lambda s: s.own.wed),
    Variable("bed", "Each bias's sum of delta since it last changed.", "units",
             lambda s: s.own.wed[s.network.n_slots :]),
    tallied("gcor", "Gradient correlation: the cosine between the last two gradients."),
    tallied("cycleno", "The cascade's cycle.", settable=False),
)
# fmt: on


class Backprop(Rule):
    name = "bp"
    title = "Backprop"
    loop = staticmethod(backprop_kernel.loop)
    phases = 3
    knows_codes = True
    own_parameters = PARAMETERS
    variables = VARIABLES
    per_place = ("dweight", "wed", "last_wed")
    working_space = ("held_inputs", "deltas", "activations")

    def new_arrays(self, network: Network, patterns: PatternSet) -> Own:
        dweight, wed, last_wed = (np.zeros(network.size) for _ in self.per_place)
        deltas, activations = (np.zeros((BATCH, network.n_units)) for _ in range(2))
        held_inputs, tally = np.zeros(network.n_inputs), np.zeros(1, TALLY)
        return Own(dweight, wed, last_wed, held_inputs, deltas, activations, tally)

    def plan(self, network: Network, settings: Settings) -> Plan:
        sign = network.trait("sign") * network.learns
        rates = aligned(network.rates(settings["lrate"]))
        return Plan(
            blocks=blocks_of(network, rates, every_slot=settings["follow"]),
            rates=rates,
            momentum=settings["momentum"],
            by_epoch=settings["lgrain"] == "epoch",
            follow=settings["follow"],
            mu=settings["mu"],
            cascade=settings["cascade"],
            crate=settings["crate"],
            ncycles=settings["ncycles"],
            linked=np.concatenate([np.zeros(0, np.int64), *network.links]),
            link_edges=np.cumsum([0, *map(len, network.links)], dtype=np.int64),
            positive=np.flatnonzero(sign > 0),
            negative=np.flatnonzero(sign < 0),
        )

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

    def rests_on_inputs_alone(self, state: State) -> bool:
        return not (state.settings["cascade"] or state.network.is_recurrent)

    def restart_search(self, state: State) -> None:
        state.own.wed[:] = 0

    def resume_phase(self, state: State) -> int | None:
        return MORE_CYCLES if state.settings["cascade"] else None

    def is_sound(self, state: State) -> bool:
        tally = state.own.tally[0]
        return bool(tally["cycleno"] >= 0 and tally["last_cycle"] <= tally["cycleno"] + 10_000)
