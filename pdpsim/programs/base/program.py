"""What a program must offer. The rest of pdpsim asks what one can do, never which one it is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from pdpsim.engine.arrays import Kernel
from pdpsim.engine.seeds import SeedsKernel
from pdpsim.model.activations import Activation
from pdpsim.model.arrays import Array, Floats, Ints
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.groups import Group
from pdpsim.model.judging import TargetKinds
from pdpsim.model.measures import Axis, Measure
from pdpsim.model.network import Network
from pdpsim.model.parameters import COMMON, Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import readable
from pdpsim.programs.base.variables import SHARED, Variable, setting

if TYPE_CHECKING:
    from pdpsim.programs.base.explainer import Explainer
    from pdpsim.programs.base.findings import Case, Finding
    from pdpsim.programs.base.run import Run

Config = TypeVar("Config", default=Any)
"""A named tuple of what a kernel only reads, made from the network and the settings."""
State = TypeVar("State", default=Any)
"""A named tuple of the arrays that only this program has, and that its kernel changes."""


class NoState(NamedTuple):
    """For a program that needs only the arrays that all have."""


class Encoded(NamedTuple):
    """Patterns as the kernel takes them."""

    inputs: Floats
    targets: Floats
    copy_backs: bool = False
    dont_cares: bool = False
    kinds: TargetKinds | None = None
    """Of the targets. A run fills it in."""

    def without_dont_cares(self, targets: Floats) -> Floats:
        """A copy of some of its targets, with NaN for each don't-care."""
        return np.where(self.dont_cares & (targets < 0), np.nan, targets)


class Representations(NamedTuple):
    """A table with a state for each pattern and each hidden unit, which guides learning."""

    entries: Array
    flipped: Array
    """The entries that the search has changed in this cycle."""
    stage: str
    """What training does next with the table, in a sentence."""
    warning: str
    """What to tell someone who edits an entry that is about to be written over."""


KEEP_TABLE = "keeptable"
"""A program with a table has this parameter. While it is on, training leaves the table alone."""


class Program(ABC, Generic[Config, State]):
    """A program is a subclass of `Learns` or of `Settles`."""

    name: ClassVar[str]
    title: ClassVar[str]
    kernel: Kernel
    classic: ClassVar[bool] = False
    """Whether it is one of the 1988 programs."""

    # What it has.

    own_parameters: ClassVar[tuple[Parameter, ...]] = ()
    unused: ClassVar[tuple[str, ...]] = ()
    """Common parameters that mean nothing to it, and that the window leaves out."""
    own_variables: ClassVar[tuple[Variable, ...]] = ()
    usual_variables: ClassVar[tuple[Variable, ...]]
    saved: ClassVar[Mapping[str, str]] = {}
    """What a project keeps of its state: for each name in the file, a dotted path in the state."""
    per_place: ClassVar[tuple[str, ...]] = ()
    """State that is laid out like the weights, and is cleared where one is frozen."""
    per_pattern: ClassVar[tuple[str, ...]] = ()
    """State that has a row for each pattern, and that a test never writes to."""

    # What it does.

    learns: ClassVar[bool]
    axis: ClassVar[Axis]
    measure: ClassVar[Measure]
    """What its curve shows."""
    verb: ClassVar[str]
    """For the button that runs it."""
    run_length: ClassVar[str]
    """The parameter that says how far that button goes."""
    steps: ClassVar[tuple[str, ...]]
    """The sizes of step that it offers, finest first."""
    phases: ClassVar[int] = 1
    """How many values its kernel gives `clock.phase`."""
    signal: ClassVar[str] = ""
    """The one of `Arrays` that drives learning, shown at the end of each row of weights."""
    competes: ClassVar[bool] = False
    """Whether one output wins each pattern, so that the outputs divide them into clusters."""
    tests_pairs: ClassVar[bool] = False
    """Whether `test` takes an input and a target, and adds to tss, as in the 1988 `pa`."""
    explainer: ClassVar[type[Explainer] | None] = None
    """What fills the Arithmetic panel."""

    # The networks that it takes.
    has_weights: ClassVar[bool] = True
    """Whether there are single weights to look at, rather than a few parameters for them all."""
    has_biases: ClassVar[bool] = True
    has_pools: ClassVar[bool] = False
    """Whether its units all take input and hear from each other, with no outputs."""
    has_contexts: ClassVar[bool] = False
    """Whether it can work on a network with context groups."""
    has_group_functions: ClassVar[bool] = False
    """Whether the user chooses each group's activation function."""
    can_silence_outputs: ClassVar[bool] = False
    """Whether its kernel heeds `Network.silenced`. Other units are silent by their cut weights."""
    is_symmetric: ClassVar[bool] = False
    """Whether an edit of a weight is also made to the weight that leads back."""
    starts_random: ClassVar[bool] = True
    """Whether a newly built network with no hidden units has random weights."""

    # The data that it takes.
    takes_patterns: ClassVar[bool] = True
    takes_targets: ClassVar[bool]
    off: ClassVar[float] = 0.0
    """What it takes a 0 in a pattern for."""
    knows_codes: ClassVar[bool] = False
    """Whether it heeds `PatternSet.negatives`. To other programs every number is a plain value."""
    builds_memories: ClassVar[bool] = False
    """Whether a table of individuals and their properties becomes a network for it."""
    reads_words: ClassVar[bool] = False
    """Whether its input is a display of letters, and its state that of `programs.ia`."""
    companions: ClassVar[Mapping[str, str]] = {}
    """Files that it reads if they lie beside a start-up file, each with the command for that."""

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        own = {parameter.name: parameter for parameter in self.own_parameters}
        return own | {p.name: p for p in COMMON if p.name not in own}

    @property
    def state_variables(self) -> tuple[Variable, ...]:
        found = (*SHARED, *self.usual_variables, *self.own_variables)
        return tuple({variable.name: variable for variable in found}.values())

    @cached_property
    def variables(self) -> Mapping[str, Variable]:
        """All that a template can show: the state variables and the parameters."""
        settings = map(setting, self.parameters.values())
        return {variable.name: variable for variable in (*self.state_variables, *settings)}

    @property
    def has_two_states(self) -> bool:
        """Whether its units are only ever +1 or -1, so that whole numbers are usual."""
        return self.off < 0

    @property
    def is_unsupervised(self) -> bool:
        """Whether it learns from inputs alone."""
        return self.learns and not self.takes_targets

    @property
    def is_wired_by_hand(self) -> bool:
        """Whether the user makes its units and their weights one by one."""
        return self.has_weights and not self.learns

    def uses(self, parameter: str) -> bool:
        return parameter in self.parameters and parameter not in self.unused

    def idle_parameters(self, settings: Settings) -> tuple[str, ...]:
        """Those that do nothing in the present mode, and that the window leaves out for now."""
        return ()

    def has_temperature(self, settings: Settings) -> bool:
        """Whether its units now follow the schedule in its `annealing` setting."""
        return False

    def defaults(self) -> Settings:
        return {name: p.default for name, p in self.parameters.items() if not p.stands_for}

    # Setting a run up.

    @abstractmethod
    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        """What `build` makes of some sizes."""

    def built_in(self) -> Run[Config, State] | None:
        """The run that it starts with, if it has a network of its own."""
        return None

    def network_without_file(self, sizes: Mapping[str, int]) -> Network | None:
        """For a 1988 program that read no .net file, once `set config` has given enough sizes."""
        return None

    @property
    def reads_network_files(self) -> bool:
        sizes = {"nunits": 2, "ninputs": 1, "noutputs": 1}
        return self.has_weights and self.network_without_file(sizes) is None

    def grouped(self, network: Network, n_inputs: int) -> Network:
        """A network from a file, with the groups that it can find. The file gave `n_inputs`."""
        return network

    def definitions(self, run: Run[Config, State]) -> dict[str, int]:
        """For a saved network file: what tells whose it is, where the wiring does not."""
        return {}

    def take_network_file(self, run: Run[Config, State]) -> None:
        """Finish the weights of a run whose network has just been read."""

    @abstractmethod
    def check_groups(self, network: Network) -> None:
        """Raises UnsuitableError for a network that was made for another kind of program."""

    @abstractmethod
    def configure(self, network: Network, settings: Settings) -> Config:
        """Raises UnsuitableError for a wiring that it cannot work on."""

    @abstractmethod
    def new_state(self, network: Network, patterns: PatternSet) -> State: ...

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        """Raises UnsuitableError for patterns that it cannot work on."""
        return Encoded(patterns.inputs, patterns.targets)

    def rates(self, network: Network, settings: Settings) -> Floats:
        """Each place's learning rate."""
        return network.rates(settings.get("lrate", 0.0))

    def random_weights(self, network: Network, settings: Settings, draws: Floats) -> Floats:
        """A random starting value for every place, from draws that are uniform in [0, 1)."""
        sign = network.trait("sign")
        values: Floats = np.where(sign == 0, draws - 0.5, sign * draws) * settings["wrange"]
        return values

    def usual_weight(self, network: Network, settings: Settings) -> float:
        """Roughly the size of a learned weight that matters. Figures are scaled by it."""
        inputs = max(1, network.n_inputs)
        if not self.learns:
            return 1.0
        if not self.takes_targets:  # A unit's weights add up to about 1.
            return 1.5 / inputs
        functions = (self.activation_of(g, settings) for g in network.groups if g.receives)
        if all(f and not f.is_bounded for f in functions):  # The net input is itself the answer.
            return 2 / inputs
        return float((3 if self.has_two_states else 5.5) / np.sqrt(inputs))

    def carry_over(self, old: Run, new: Run, old_units: Ints) -> None:
        """Keep the user's own work through a reset or a change of units (-1 for a new one)."""

    def begin(self, run: Run[Config, State]) -> None:
        """Put a run that is at its start into its resting state."""

    def take_input(self, run: Run[Config, State]) -> None:
        """Called when the user has changed the input from outside."""

    def restart_search(self, run: Run[Config, State]) -> None:
        """Called at the start, and when the patterns or the wiring change under a run."""

    def is_sound(self, run: Run[Config, State]) -> bool:
        """Whether a state that was read from a file is safe for the kernel to index with."""
        return True

    # Running.

    @abstractmethod
    def epoch_length(self, run: Run[Config, State]) -> int:
        """How many patterns make an epoch, or updates a cycle."""

    @abstractmethod
    def measured(self, run: Run[Config, State]) -> float:
        """The latest value of its `measure`."""

    def can_take_several(self, run: Run[Config, State], *, learn: bool) -> bool:
        """Whether its kernel may put several patterns through at once: see `Job.spare`."""
        return False

    def seeds_kernel(self, run: Run[Config, State]) -> SeedsKernel | None:
        """A kernel that trains several runs like this one side by side, if there is one."""
        return None

    def noise(self, settings: Settings) -> float:
        """The most that chance adds to an input or a target."""
        return 0.0

    def without_noise(self, config: Config) -> Config:
        """To take the inputs and targets exactly as they are given."""
        return config

    def updating(self, config: Config, unit: int) -> Config:
        """So that the next update moves this unit, where chance would choose one."""
        return config

    def without_chance(self, config: Config) -> Config:
        """With no noise, and with each unit giving its likeliest response."""
        return self.without_noise(config)

    def rests_on_inputs_alone(self, run: Run[Config, State]) -> bool:
        """Whether presenting the same inputs again must give the same activations."""
        return True

    def cycles_per_pattern(self, settings: Settings) -> int:
        return 1

    def resume_phase(self, run: Run[Config, State]) -> int | None:
        """If a pattern's activations build up over cycles, the phase that runs more of them."""
        return None

    # Making sense of a run.

    def activation_of(self, group: Group, settings: Settings) -> Activation | None:
        """How a group's units respond, if a function of the net input can say that."""
        return None

    def table(self, run: Run[Config, State]) -> Representations | None:
        return None

    def advice(self, case: Case) -> Iterator[Finding]:
        """What it can see that keeps this run from learning."""
        yield from ()

    def worth(self, run: Run[Config, State], state: Sequence[int]) -> float:
        """Its measure with just these units fully on. Only a program that is tallied has one."""
        raise UnsuitableError(f"{self.title} has no measure of a state")

    def traits(self, run: Run[Config, State]) -> dict[str, str]:
        """What tells its runs apart in a legend, besides their settings."""
        return {}

    def activity(self, run: Run[Config, State]) -> str:
        """A few words on what training does next, if there is more to say than the epoch."""
        return ""

    def verdict(self, run: Run[Config, State]) -> str:
        """Why the run counts as solved."""
        return f"tss is below the error goal of {readable(run.settings['ecrit'])}"

    def runaway(self, run: Run[Config, State]) -> str:
        """Why its kernel gave DIVERGED, if that was not the growth of the weights."""
        return ""

    def running_error_note(self, run: Run[Config, State]) -> str:
        """Why the tss of an epoch may differ from that of a test, beyond the learning in it."""
        return ""
