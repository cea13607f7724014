"""Training in stages, written as `early:100/all:1000`."""

from collections.abc import Sequence
from typing import NamedTuple

from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.limits import check_limit
from pdpsim.model.patterns import EVERY_SET, PatternSet
from pdpsim.model.values import to_integer
from pdpsim.simulation.edits.environment import staged

MAX_STAGES = 50


class Stage(NamedTuple):
    sets: tuple[str, ...]
    """The labelled sets to train on; with none, all the patterns."""
    epochs: int

    @property
    def name(self) -> str:
        return "+".join(self.sets) or EVERY_SET


def parse_stages(text: str, patterns: PatternSet) -> tuple[Stage, ...]:
    """A + joins the sets of one stage."""
    if text == "none":
        return ()
    stages, parts = [], text.split("/")
    check_limit(len(parts), MAX_STAGES, "stages")
    for part in parts:
        name, _, epochs = (word.strip() for word in part.rpartition(":"))
        if not name:
            raise PdpError(f"expected stages such as early:100/all:1000, found {quoted(part)}")
        names = [name] if name in patterns.labelled_sets else name.split("+")
        chosen = staged(patterns, [name.strip() for name in names])
        if not len(chosen.epoch.rows):
            raise PdpError(f"the stage {quoted(name)} would have no patterns to train on")
        stages.append(Stage(chosen.stage, to_integer(epochs, "a stage's number of epochs", 1)))
    return tuple(stages)


def spelled_stages(stages: Sequence[Stage]) -> str:
    return "/".join(f"{stage.name}:{stage.epochs}" for stage in stages) or "none"


def tested_epochs(length: int) -> list[int]:
    """When a stage is scored: every epoch at first, where a change shows, and then ever fewer."""
    epochs = [1]
    while epochs[-1] < length:
        epochs.append(epochs[-1] + max(1, epochs[-1] // 8))
    return [*epochs[:-1], length] if length else []
