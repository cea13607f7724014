"""CHIR (Grossman, Meir and Domany, 1988) as a rule: its parameters and what suits it."""

import numpy as np

from pdpsim.learning import chir_kernel
from pdpsim.learning.blocks import blocks_of
from pdpsim.learning.chir_kernel import (
    INREP,
    LEARN12,
    LEARN23,
    MINIMAL_HIDDEN_SWEEPS,
    SETINREP,
    TALLY,
    Own,
    Plan,
)
from pdpsim.learning.rule import Encoded, Rule, State, Variable, tallied
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import depths

STAGES = ("SETINREP", "LEARN23", "INREP", "LEARN12")
REAL_WEIGHT_STEP, REAL_THRESHOLD_STEP = 0.2, 0.1

# fmt: off
PARAMETERS = (
    Parameter("i12", "Hidden sweeps (I12)", "The most sweeps that LEARN12 makes in one cycle.",
              12, low=1, menu="param", shown="always"),
    Parameter("i23", "Output sweeps (I23)", "The most sweeps that LEARN23 makes in one cycle.",
              4, low=1, menu="param", shown="always"),
    Parameter("imax", "Cycles (Imax)", "Training gives up after this many cycles.",
              1000, low=1, menu="param", shown="always"),
    Parameter("integer", "Integer weights",
              "Start at +1 or -1 and step by 1. When off, start within ±0.5 (thresholds ±0.05) and "
              "step by 0.2 (thresholds 0.1); shuffle the patterns then, or runs often fail.",
              True, menu="mode", shown="always", shapes_start=True),
    Parameter("variant", "Variant",
              "paper: the published algorithm. minimal: our minimal-disturbance variant, which is "
              "not in the paper; it has no table and ignores I12, I23 and integer.",
              "paper", choices=("paper", "minimal"), menu="mode", shown="always",
              shapes_start=True),
    Parameter("iin", "Flips tried (I_in)",
              "With several outputs or hidden layers, the most flips that INREP tries on a row.",
              7, low=1, high=10_000, menu="param"),
    Parameter("imid", "Middle sweeps",
              "With several hidden layers (our extension), the most sweeps for each but the first.",
              6, low=1, menu="param"),
    Parameter("keeptable", "Keep my table",
              "Never change the table of internal representations: the perceptron rule learns it "
              "as it stands.", False, menu="mode"),
)
VARIABLES = (
    Variable("error", "For a wrong output its target; otherwise 0.", "units",
             lambda s: s.core.error),
    Variable("delta", "The direction of each unit's last perceptron step.", "units",
             lambda s: s.core.delta),
    Variable("inrep", "The table of internal representations.", "patterns",
             lambda s: s.own.table, settable=False),
    Variable("stage", "The stage that comes next.", "scalar",
             lambda s: np.array([STAGES[s.own.tally["stage"][0]]]), settable=False),
    tallied("cycleno", "How many cycles of the four stages are done.", settable=False),
)
# fmt: on


class Chir(Rule):
    name = "chir"
    title = "CHIR"
    loop = staticmethod(chir_kernel.loop)
    phases = 1
    own_parameters = PARAMETERS
    variables = VARIABLES
    unused = ("ecrit",)
    steps = ("pattern", "epoch", "stage")
    per_pattern = ("table", "flipped")
    working_space = ("wanted", "tried")
    off = -1.0
    signal = "error"
    classic = False

    def new_arrays(self, network: Network, patterns: PatternSet) -> Own:
        shape = len(patterns), network.n_hidden
        return Own(
            table=np.ones(shape, np.int8),
            flipped=np.zeros(shape, bool),
            wanted=np.zeros(network.n_units),
            tried=np.zeros(network.n_units, bool),
            tally=np.zeros(1, TALLY),
        )

    def plan(self, network: Network, settings: Settings) -> Plan:
        edges = _layer_edges(network)
        top, minimal = len(edges) - 2, settings["variant"] == "minimal"
        if minimal and top > 2:
            raise UnsuitableError("the minimal-disturbance variant needs exactly one hidden layer")
        patience = [0, settings["i12"], *[settings["imid"]] * (top - 2), settings["i23"]]
        rates = _steps(network, settings)
        blocks = blocks_of(network, rates, cuts=set(edges.tolist()))
        return Plan(
            blocks=blocks,
            layer_blocks=np.searchsorted(blocks["start"], edges),
            edges=edges,
            top=top,
            rates=rates,
            patience=np.array([0, MINIMAL_HIDDEN_SWEEPS, 1] if minimal else patience),
            iin=settings["iin"],
            imax=settings["imax"],
            minimal=minimal,
            keep_table=settings["keeptable"] and not minimal,
        )

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        for table in patterns.inputs, patterns.targets:
            for row, column in np.argwhere((table != 0) & (np.abs(table) != 1))[:1]:
                raise UnsuitableError(
                    "CHIR's units are either on (1) or off (0 or -1), but pattern "
                    f"{patterns.names[row]} holds {table[row, column]:g}",
                    pattern=int(row),
                )
        inputs, targets = (np.where(t > 0, 1.0, -1.0) for t in (patterns.inputs, patterns.targets))
        return Encoded(inputs, targets)

    def random_weights(self, network: Network, settings: Settings, draws: Floats) -> Floats:
        values = super().random_weights(network, settings, draws)
        if _starts_whole(settings):
            return np.copysign(1.0, values)
        values[network.n_slots :] *= 0.1
        return values

    def restart_search(self, state: State) -> None:
        chir_kernel.enter(state.plan, state.own, state.core, SETINREP, 0)

    def keeps_per_pattern(self, settings: Settings) -> bool:
        return bool(settings["keeptable"])

    def is_sound(self, state: State) -> bool:
        tally, plan = state.own.tally[0], state.plan
        hidden = range(1, plan.top)
        layers = {SETINREP: [0], LEARN23: [plan.top], INREP: hidden, LEARN12: hidden}
        between = tally["stage"] in (SETINREP, INREP)
        return bool(
            tally["layer"] in layers.get(int(tally["stage"]), [])
            and state.core.clock["interlude"][0] == between
            and np.all(np.abs(state.own.table) == 1)
        )

    def activity(self, state: State) -> str:
        tally = state.own.tally[0]
        stage = STAGES[tally["stage"]]
        if state.settings["variant"] == "minimal":
            layer = "outputs" if tally["stage"] == LEARN23 else "hidden units"
            stage = f"{layer} (our variant, not the paper's)"
        return f"cycle {tally['cycleno'] + 1}, {stage}"

    def verdict(self, state: State) -> str:
        return "every pattern is right"


def _starts_whole(settings: Settings) -> bool:
    return bool(settings["integer"] or settings["variant"] == "minimal")


def _steps(network: Network, settings: Settings) -> Floats:
    if _starts_whole(settings):
        return network.rates(1.0)
    is_weight = np.arange(network.size) < network.n_slots
    return network.rates(np.where(is_weight, REAL_WEIGHT_STEP, REAL_THRESHOLD_STEP))


def _layer_edges(network: Network) -> Ints:
    """The first unit of each layer, then the number of units."""
    if not network.n_hidden:
        raise UnsuitableError(
            "CHIR chooses the states of hidden units, and this network has none; "
            "the pattern associator can train it"
        )
    if network.links:
        raise UnsuitableError("CHIR cannot keep linked weights equal; backprop can")
    depth, labels = depths(network), network.labels
    for unit in network.receivers:
        senders = network.senders(unit)
        for sender in senders[depth[senders] != depth[unit] - 1][:1]:
            raise UnsuitableError(
                "CHIR needs each layer to hear only from the layer before it, but "
                f"{labels[unit]} hears from {labels[sender]}; backprop can train this network"
            )
        if depth[unit] < depth[unit - 1]:
            raise UnsuitableError(
                f"CHIR needs the units numbered layer by layer, but {labels[unit]} is in an "
                f"earlier layer than {labels[unit - 1]}"
            )
    return np.searchsorted(depth, np.arange(depth[-1] + 2))
