"""CHIR (Grossman, Meir and Domany, 1988) as a program: its parameters and what suits it."""

import numpy as np

from pdpsim.engine.blocks import blocks_of
from pdpsim.model.activations import SIGN, Activation
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.groups import Group
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import depths
from pdpsim.programs.base.kinds import Learns
from pdpsim.programs.base.program import KEEP_TABLE, Encoded, Representations
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.chir.explainer import ChirExplainer
from pdpsim.programs.chir.kernel import (
    INREP,
    LEARN12,
    LEARN23,
    MINIMAL_HIDDEN_SWEEPS,
    SEARCH,
    SETINREP,
    STAGES,
    Config,
    State,
    enter,
    kernel,
)

STAGE_MEANINGS = {
    "SETINREP": "copy the network's hidden states into the table",
    "LEARN23": "teach the outputs to answer from the table",
    "INREP": "flip entries of the rows that still give a wrong output",
    "LEARN12": "teach the hidden units to produce the table",
}
REAL_WEIGHT_STEP, REAL_THRESHOLD_STEP = 0.2, 0.1

# fmt: off
PARAMETERS = (
    Parameter("i12", "Hidden sweeps (I12)",
              "The most sweeps through the patterns that the hidden units get in one cycle (the "
              "stage LEARN12).",
              12, low=1, menu="param", shown="always"),
    Parameter("i23", "Output sweeps (I23)",
              "The most sweeps through the patterns that the outputs get in one cycle (the stage "
              "LEARN23).",
              4, low=1, menu="param", shown="always"),
    Parameter("imax", "Cycles (Imax)", "Training gives up after this many cycles.",
              1000, low=1, menu="param", shown="always"),
    Parameter("integer", "Integer weights",
              "Weights start at +1 or -1, and change in steps of 1. When this is off, they start "
              "within ±0.5 and change by 0.2 (thresholds: ±0.05 and 0.1). Shuffle the patterns "
              "then, or runs often fail.",
              True, menu="mode", shown="always", shapes_start=True),
    Parameter("variant", "Variant",
              "paper is the published algorithm. minimal is our own variant, which is not in the "
              "paper: it keeps no table, and ignores I12, I23 and integer.",
              "paper", choices=("paper", "minimal"), menu="mode", shown="always",
              shapes_start=True, ours=("minimal",)),
    Parameter("iin", "Flips tried (I_in)",
              "With several outputs or hidden layers, how many flips of a hidden state are tried "
              "for a wrong pattern (the stage INREP).",
              7, low=1, high=10_000, menu="param"),
    Parameter("imid", "Middle sweeps",
              "With several hidden layers (our extension), the most sweeps in a cycle for each "
              "hidden layer after the first.",
              6, low=1, menu="param"),
    Parameter(KEEP_TABLE, "Keep my table",
              "Learn the table of internal representations as it stands, and never change it.",
              False, menu="mode"),
)
VARIABLES = (
    Variable("error", "For a wrong output its target; otherwise 0.", "units",
             lambda run: run.arrays.error),
    Variable("delta", "The direction of each unit's last perceptron step.", "units",
             lambda run: run.arrays.delta),
    Variable("inrep", "The table of internal representations.", "patterns",
             lambda run: run.state.table, settable=False),
    Variable("stage", "The stage that comes next.", "scalar",
             lambda run: np.array([STAGES[run.state.search["stage"][0]]]), settable=False),
    Variable("cycleno", "How many cycles of the four stages are done.", "scalar",
             lambda run: run.state.search["cycleno"], settable=False),
)
# fmt: on
SAVED = {
    "table": "table",
    "flipped-entries": "flipped",
    "stage": "search.stage",
    "stage-layer": "search.layer",
    "stage-sweeps": "search.sweep",
    "sweep-misses": "search.misses",
    "cycles": "search.cycleno",
}


class Chir(Learns[Config, State]):
    name, title = "chir", "CHIR"
    kernel = staticmethod(kernel)
    explainer = ChirExplainer
    own_parameters, own_variables, saved = PARAMETERS, VARIABLES, SAVED
    unused = ("ecrit",)
    steps = ("pattern", "epoch", "stage")
    per_pattern = ("table", "flipped")
    off = -1.0

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        shape = len(patterns), network.n_hidden
        return State(
            table=np.ones(shape, np.int8),
            flipped=np.zeros(shape, bool),
            wanted=np.zeros(network.n_units),
            tried=np.zeros(network.n_units, bool),
            search=np.zeros(1, SEARCH),
        )

    def configure(self, network: Network, settings: Settings) -> Config:
        edges = _layer_edges(network)
        top, minimal = len(edges) - 2, settings["variant"] == "minimal"
        if minimal and top > 2:
            raise UnsuitableError("the minimal-disturbance variant needs exactly one hidden layer")
        patience = [0, settings["i12"], *[settings["imid"]] * (top - 2), settings["i23"]]
        rates = self.rates(network, settings)
        blocks = blocks_of(network, rates, cuts=set(edges.tolist()))
        return Config(
            blocks=blocks,
            layer_blocks=np.searchsorted(blocks["start"], edges),
            edges=edges,
            top=top,
            rates=rates,
            patience=np.array([0, MINIMAL_HIDDEN_SWEEPS, 1] if minimal else patience),
            iin=settings["iin"],
            imax=settings["imax"],
            minimal=minimal,
            keep_table=settings[KEEP_TABLE] and not minimal,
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

    def rates(self, network: Network, settings: Settings) -> Floats:
        if _starts_whole(settings):
            return network.rates(1.0)
        is_weight = np.arange(network.size) < network.n_slots
        return network.rates(np.where(is_weight, REAL_WEIGHT_STEP, REAL_THRESHOLD_STEP))

    def carry_over(self, old: Run, new: Run, old_units: Ints) -> None:
        """A table that the user keeps stays, for the patterns and units that remain."""
        if not new.settings[KEEP_TABLE]:
            return
        old_rows = new.patterns.rows_in(old.patterns)
        old_columns = old_units[new.network.hidden] - new.network.n_inputs
        rows, columns = np.flatnonzero(old_rows >= 0), np.flatnonzero(old_columns >= 0)
        for name in self.per_pattern:
            kept = getattr(old.state, name)[np.ix_(old_rows[rows], old_columns[columns])]
            getattr(new.state, name)[np.ix_(rows, columns)] = kept

    def restart_search(self, run: Run[Config, State]) -> None:
        enter(run.config, run.state, run.arrays, SETINREP, 0)

    def is_sound(self, run: Run[Config, State]) -> bool:
        search, top = run.state.search[0], run.config.top
        hidden = range(1, top)
        layers = {SETINREP: [0], LEARN23: [top], INREP: hidden, LEARN12: hidden}
        between = search["stage"] in (SETINREP, INREP)
        return bool(
            search["layer"] in layers.get(int(search["stage"]), [])
            and run.arrays.clock["interlude"][0] == between
            and np.all(np.abs(run.state.table) == 1)
        )

    def activation_of(self, group: Group, settings: Settings) -> Activation:
        return SIGN

    def table(self, run: Run[Config, State]) -> Representations | None:
        if run.config.minimal:
            return None
        search, is_kept = run.state.search[0], run.config.keep_table
        name, warning = STAGES[search["stage"]], ""
        is_idle = is_kept and search["stage"] in (SETINREP, INREP)
        meaning = "nothing, since your table is kept" if is_idle else STAGE_MEANINGS[name]
        if search["stage"] == SETINREP and not is_kept:
            warning = (
                "The stage is SETINREP, which will write over the table. To keep yours, "
                "switch on Keep my table."
            )
        stage = f"Cycle {search['cycleno'] + 1}, next is {name}: {meaning}."
        return Representations(run.state.table, run.state.flipped, stage, warning)

    def activity(self, run: Run[Config, State]) -> str:
        search = run.state.search[0]
        stage = STAGES[search["stage"]]
        if run.config.minimal:
            layer = "outputs" if search["stage"] == LEARN23 else "hidden units"
            stage = f"{layer} (our variant, not the paper's)"
        return f"cycle {search['cycleno'] + 1}, {stage}"

    def verdict(self, run: Run[Config, State]) -> str:
        return "every pattern is right"

    def running_error_note(self, run: Run[Config, State]) -> str:
        if run.config.minimal:
            return ""
        return "While the outputs are taught from the table, the running tss judges the table."


def _starts_whole(settings: Settings) -> bool:
    return bool(settings["integer"] or settings["variant"] == "minimal")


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
