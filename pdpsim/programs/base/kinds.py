"""The two kinds of program, those that learn and those that settle, and what is usual for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from pdpsim.model import wiring
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.measures import TSS
from pdpsim.model.network import Network
from pdpsim.model.parameters import COMMON, Parameter
from pdpsim.programs.base.program import Config, Program, State
from pdpsim.programs.base.variables import LEARNING, SETTLING, Variable

if TYPE_CHECKING:
    from pdpsim.programs.base.run import Run

STEP_BY_CYCLE = replace(
    next(parameter for parameter in COMMON if parameter.name == "stepsize"),
    meaning="How often settling writes a line to the log and, if asked to, pauses.",
    default="cycle",
)
NCYCLES = Parameter(
    "ncycles", "Cycles per run", "How many cycles one press of Settle runs.", 10, shown="always"
)


def check_pools(title: str, network: Network) -> None:
    """The `check_groups` of a program that `has_pools`."""
    if network.receivers.start or network.n_inputs < network.n_units:
        raise UnsuitableError(
            f"{title} needs units that all take input and hear from each other, but this "
            "network has separate inputs and outputs"
        )


class Learns(Program[Config, State]):
    """Changes its weights as it goes through patterns. Its kernel is from `learning_kernel`."""

    learns, takes_targets, axis, measure = True, True, "epoch", TSS
    verb, run_length = "Train", "nepochs"
    steps: ClassVar[tuple[str, ...]] = ("pattern", "epoch")
    usual_variables: ClassVar[tuple[Variable, ...]] = LEARNING
    signal = "error"

    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        random = self.starts_random or len(sizes) > 2
        return wiring.layered(sizes, skip=skip, chain=chain, random=random)

    def check_groups(self, network: Network) -> None:
        if not network.n_outputs or network.receivers.start < network.n_inputs:
            raise UnsuitableError(
                f"{self.title} needs separate inputs and outputs, and this network has none"
            )
        if network.contexts and not self.has_contexts:
            raise UnsuitableError(f"{self.title} cannot use a context; backprop can")

    def epoch_length(self, run: Run[Config, State]) -> int:
        return len(run.arrays.order)

    def measured(self, run: Run[Config, State]) -> float:
        return float(run.arrays.stats["tss"][0])


class Settles(Program[Config, State]):
    """Lets activations settle under weights and inputs that the user sets.

    Its kernel is from `settling_kernel`, and it has a parameter called ncycles.
    """

    learns, takes_targets, axis = False, False, "cycle"
    verb, run_length = "Settle", "ncycles"
    steps: ClassVar[tuple[str, ...]] = ("cycle",)
    usual_variables = SETTLING
    has_pools = True
    unused: ClassVar[tuple[str, ...]] = (
        *("nepochs", "ecrit", "shuffle", "wrange", "lflag", "judge", "tolerance"),
    )

    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        return wiring.interconnected(sizes)

    def grouped(self, network: Network, n_inputs: int) -> Network:
        return replace(wiring.grouped_by_inhibition(network), is_one_way=True)

    def check_groups(self, network: Network) -> None:
        check_pools(self.title, network)

    def carry_over(self, old: Run, new: Run, old_units: Ints) -> None:
        kept = old_units >= 0
        new.arrays.external[kept] = old.arrays.external[old_units[kept]]
        new.arrays.stats["patno"] = old.arrays.stats["patno"]

    def epoch_length(self, run: Run[Config, State]) -> int:
        return 1

    def measured(self, run: Run[Config, State]) -> float:
        return float(run.arrays.clock["sum"][0])

    def rests_on_inputs_alone(self, run: Run[Config, State]) -> bool:
        return False
