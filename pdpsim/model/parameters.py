"""The parameter table. It drives validation, the commands, the window's form and the manual.

The parameters that every program shares are here; each program adds its own.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pdpsim.model.errors import PdpError
from pdpsim.model.values import exact, full_name, readable, to_integer, to_number

Value = bool | int | float | str
Settings = Mapping[str, Any]
"""Parameter values by name. Each has the type of its parameter's default."""


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    meaning: str
    default: Value
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()
    menu: Literal["", "param", "mode"] = ""
    """Its place under `set`."""
    shown: Literal["always", "more", "never"] = "more"
    """Where the window's form has it."""
    classic: bool = True
    """Whether the 1988 programs had it. Their names keep their abbreviations."""
    shapes_start: bool = False
    """Whether untouched starting weights are drawn again when it changes."""
    ours: tuple[str, ...] = ()
    """Those of its choices that are in no paper. Reports say so."""
    stands_for: Mapping[str, Settings] = field(default_factory=dict)
    """For a shorthand, the settings that each choice makes. The first that holds is its value."""

    def parse(self, value: Value) -> Value:
        """The value in this parameter's own type, if it is allowed."""
        if self.choices:
            return full_name(str(value), self.choices, f"a value for {self.label}")
        if isinstance(self.default, bool):
            return bool(to_integer(value, f"a value for {self.label}", 0, 1))
        if isinstance(self.default, int):
            return to_integer(value, f"a value for {self.label}", int(self.low), int(self.high))
        number = to_number(value, f"a number for {self.label}")
        if not self.low <= number <= self.high:
            raise PdpError(f"{self.label} must be {self.allowed}, not {readable(number, 10)}")
        return number

    def read(self, settings: Settings) -> Value:
        for choice, meant in self.stands_for.items():
            if meant.items() <= settings.items():
                return choice
        value: Value = settings[self.name]
        return value

    def write(self, settings: Settings, value: Value) -> Settings:
        value = self.parse(value)
        if not self.stands_for:
            return {**settings, self.name: value}
        cleared = {flag: False for meant in self.stands_for.values() for flag in meant}
        return {**settings, **cleared, **self.stands_for[str(value)]}

    @property
    def allowed(self) -> str:
        if self.choices:
            return ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "0 or 1"
        return f"from {readable(self.low, 10)} to {readable(self.high, 10)}"

    @property
    def phrase(self) -> str:
        """Its label, within a sentence."""
        is_name = self.label.startswith(("Hebb", "Grossberg", "Boltzmann"))
        return self.label if is_name else self.label[0].lower() + self.label[1:]

    def worded(self, value: Value) -> str:
        return f"{self.phrase} {in_words(value)}"

    def command(self, value: Value) -> str:
        return " ".join(filter(None, ["set", self.menu, self.name, spelled(value)]))


def spelled(value: Value) -> str:
    """A value as a command would give it."""
    return value if isinstance(value, str) else exact(value)


def in_words(value: Value) -> str:
    """A value as a message would give it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else readable(value, 10, tiny=exact(value))


NO_PART_IN_LEARNING = {"stepsize", "single", "dlevel", "slevel", "standout", "history"}
STEP_SIZES = ("update", "cycle", "ncycles", "pattern", "epoch", "nepochs")

# fmt: off
COMMON = (
    Parameter("nepochs", "Epochs per run", "How many epochs one press of Train runs at most.",
              500, high=1e12, shown="always"),
    Parameter("ecrit", "Error goal",
              "Training stops when the total error (tss) falls below this, both in an epoch and "
              "in a test without noise.",
              0.0, shown="always"),
    Parameter("shuffle", "Shuffle patterns",
              "Train takes the patterns in a new random order each epoch. "
              "ptrain turns this on and strain turns it off.",
              False, menu="mode", shown="always", classic=False),
    Parameter("seed", "Seed",
              "Chooses the starting weights, the noise and the pattern order at the next reset.",
              1, high=2**53, shown="always"),
    Parameter("wrange", "Starting range",
              "How widely the random starting weights are spread. At 1, they lie between -0.5 "
              "and 0.5.",
              1.0, menu="param"),
    Parameter("judge", "Counts as right",
              "When a pattern counts as right. With largest, the most active output must be the "
              "target's class. With side, each output must be on the same side of the middle as "
              "its target. With near, each must be within the tolerance. auto chooses largest "
              "for classes, side for targets that are on or off, and near for quantities.",
              "auto", choices=("auto", "largest", "side", "near"), menu="mode", classic=False),
    Parameter("tolerance", "Tolerance",
              "How near its target a quantity must be to count as right. 0.1 means a tenth of "
              "the range of that output's targets.", 0.1, menu="param", classic=False),
    Parameter("lflag", "Learning on", "When off, training presents patterns but changes nothing.",
              True),
    Parameter("stepsize", "Update after",
              "How often training writes a line to the log and, if asked to, pauses.",
              "epoch", choices=STEP_SIZES),
    Parameter("single", "Pause at each update",
              "In the window, wait for Continue after each update.", False),
    Parameter("dlevel", "Display level",
              "The template screen shows only the items whose level is this or lower.", 0),
    Parameter("slevel", "Log level",
              "The log records only the template's items whose level is this or lower.", 0),
    Parameter("standout", "Reverse video",
              "The template screen shows negative numbers with its colours reversed.", True),
    Parameter("history", "History size (MB)",
              "How many megabytes of memory Undo and the timeline may use.",
              200, low=1, high=1e6, classic=False),
)
# fmt: on
