"""What a learning rule must offer. The rest of pdpsim knows rules only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from pdpsim.learning.passes import Core, Loop
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.network import Network
from pdpsim.model.parameters import COMMON, Parameter, Settings
from pdpsim.model.patterns import PatternSet


@dataclass(eq=False)
class State:
    network: Network
    patterns: PatternSet
    settings: Settings
    core: Core
    own: Any
    """The rule's own changing arrays, as a named tuple."""
    plan: Any
    """What the rule made of the network and the settings. It has `rates`, one for each place."""


Shape = Literal["scalar", "units", "inputs", "outputs", "slots", "patterns"]


@dataclass(frozen=True)
class Variable:
    """Something that a template can show and that `set state` can read or change."""

    name: str
    meaning: str
    shape: Shape
    """What its values are counted by."""
    view: Callable[[State], Array]
    settable: bool = True


def tallied(name: str, meaning: str, *, settable: bool = True) -> Variable:
    """A variable that is a field of the rule's own one-record array, `tally`."""
    return Variable(name, meaning, "scalar", lambda state: state.own.tally[name], settable)


class Encoded(NamedTuple):
    """Patterns as the rule's kernel takes them."""

    inputs: Floats
    targets: Floats
    copy_backs: bool = False
    dont_cares: bool = False


class Rule(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    loop: Loop
    phases: ClassVar[int]
    """How many values its kernel gives `clock.phase`."""
    own_parameters: ClassVar[tuple[Parameter, ...]]
    variables: ClassVar[tuple[Variable, ...]]
    unused: ClassVar[tuple[str, ...]] = ()
    """Common parameters that mean nothing to this rule, and that the window leaves out."""
    steps: ClassVar[tuple[str, ...]] = ("pattern", "epoch")
    per_place: ClassVar[tuple[str, ...]] = ()
    """Own arrays that are laid out like the weights, and are cleared where one is frozen."""
    per_pattern: ClassVar[tuple[str, ...]] = ()
    """Own arrays that a test never writes to, with a row for each pattern."""
    working_space: ClassVar[tuple[str, ...]] = ()
    """Own arrays that carry nothing from one call of the kernel to the next, and are not saved."""
    off: ClassVar[float] = 0.0
    """The activation of a unit that is off."""
    signal: ClassVar[str] = "delta"
    """The array of `Core` that drives learning, shown at the end of each row of weights."""
    starts_random: ClassVar[bool] = True
    """Whether a newly built network has random weights."""
    classic: ClassVar[bool] = True
    """Whether it is one of the 1988 programs."""
    tests_pairs: ClassVar[bool] = False
    """Whether `test` takes an input and a target, and adds to tss, as in the 1988 `pa`."""

    knows_codes: ClassVar[bool] = False
    """Whether it heeds `PatternSet.negatives`. To other rules every number is a plain value."""

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        return {parameter.name: parameter for parameter in (*self.own_parameters, *COMMON)}

    @property
    def has_two_states(self) -> bool:
        """Whether its units are only ever +1 or -1, so that whole numbers are usual."""
        return self.off < 0

    def defaults(self) -> Settings:
        return {name: p.default for name, p in self.parameters.items() if not p.stands_for}

    @abstractmethod
    def new_arrays(self, network: Network, patterns: PatternSet) -> Any:
        """The rule's own arrays at the start of a run."""

    @abstractmethod
    def plan(self, network: Network, settings: Settings) -> Any:
        """What the kernel reads but never changes. Raises UnsuitableError for a wrong wiring."""

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        """Raises UnsuitableError for patterns that the rule cannot learn from."""
        return Encoded(patterns.inputs, patterns.targets)

    def random_weights(self, network: Network, settings: Settings, draws: Floats) -> Floats:
        """A random starting value for every place, from draws that are uniform in [0, 1)."""
        sign = network.trait("sign")
        values: Floats = np.where(sign == 0, draws - 0.5, sign * draws) * settings["wrange"]
        return values

    def rests_on_inputs_alone(self, state: State) -> bool:
        """Whether presenting the same inputs again must give the same activations."""
        return True

    def without_noise(self, plan: Any) -> Any:
        """A plan that takes the inputs and targets exactly as they are given."""
        return plan

    def without_chance(self, plan: Any) -> Any:
        """A plan with no noise, in which each unit also gives its likeliest response."""
        return self.without_noise(plan)

    def keeps_per_pattern(self, settings: Settings) -> bool:
        """Whether the `per_pattern` arrays are the user's own work, which a reset must keep."""
        return False

    def resume_phase(self, state: State) -> int | None:
        """If activation builds up over cycles, the phase that runs more of them."""
        return None

    def is_sound(self, state: State) -> bool:
        """Whether own arrays that were read from a file are safe for the kernel to index with."""
        return True

    def restart_search(self, state: State) -> None:  # noqa: B027
        """Called when the patterns, the wiring or the variant change under a run."""

    def activity(self, state: State) -> str:
        """A few words on what training does next, if there is more to say than the epoch."""
        return ""

    def verdict(self, state: State) -> str:
        """Why the run counts as solved."""
        return f"tss is below the error goal of {state.settings['ecrit']:g}"
