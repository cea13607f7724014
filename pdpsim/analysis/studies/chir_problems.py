"""The problems of the CHIR paper, with its settings."""

from dataclasses import replace
from typing import NamedTuple

from pdpsim.analysis.experiments import Condition, conditions_of
from pdpsim.model.parameters import Value
from pdpsim.simulation import Simulation

ALL_RIGHT = 0.25
"""A tss below this leaves no output of backprop on the wrong side of 0.5."""


class Problem(NamedTuple):
    name: str
    kind: str
    layers: tuple[int, ...]
    i12: int
    i23: int
    imax: int
    integer: bool = True

    @property
    def sweeps(self) -> int:
        """The most that the paper's limits allow."""
        return self.imax * (self.i12 + self.i23)

    def model(self, rule: str) -> Simulation:
        simulation = Simulation(rule)
        simulation.new_network(self.layers)
        simulation.generate(self.kind, self.layers[0])
        simulation.editor.update(title=self.name)
        return simulation

    def by_chir(self, **more: Value) -> Condition:
        settings: dict[str, Value] = {"i12": self.i12, "i23": self.i23, "imax": self.imax}
        settings |= {"integer": self.integer, "shuffle": not self.integer, "nepochs": self.sweeps}
        return self._condition("CHIR", self.model("chir"), settings | more)

    def by_variant(self) -> Condition:
        """Its cycles are shorter, so it is given the paper's sweeps, not the paper's cycles."""
        settings: dict[str, Value] = {"imax": self.sweeps, "nepochs": self.sweeps}
        return self._condition(
            "our variant", self.model("chir"), {"variant": "minimal", **settings}
        )

    def by_backprop(self, name: str, *, signed: bool = False, **settings: Value) -> Condition:
        """With `signed`, an input that is off is -1, as it is for CHIR."""
        simulation = self.model("bp")
        if signed:
            patterns = simulation.patterns
            simulation.use_patterns(replace(patterns, inputs=2 * patterns.inputs - 1))
        return self._condition(name, simulation, {"ecrit": ALL_RIGHT, "shuffle": True, **settings})

    def label(self, method: str) -> str:
        return f"{self.name}, {method}"

    def _condition(self, method: str, model: Simulation, settings: dict[str, Value]) -> Condition:
        return replace(conditions_of(model, settings, self.label(method))[0], tallies_roles=False)


CONTIGUITY = {
    h: Problem(f"contiguity H={h}", "contiguity", (6, h, 1), 20, 5, 200, integer=False)
    for h in range(3, 9)
}
SYMMETRY = {
    n: Problem(f"symmetry N={n}", "symmetry", (n, 2, 1), 10, 5, 200, integer=False)
    for n in range(2, 11)
}
PARITY = {
    n: Problem(f"parity N={n}", "parity", (n, 2 * n, 1), *limits)
    for n, limits in {
        3: (8, 4, 10),
        4: (9, 3, 20),
        5: (12, 4, 40),
        6: (12, 4, 120),
        7: (12, 4, 240),
        8: (20, 10, 900),
        9: (20, 10, 900),
    }.items()
}
PARITY_AND_SYMMETRY = {
    n: Problem(f"parity+symmetry N={n}", "parity+symmetry", (n, 2 * n, 2), *limits)
    for n, limits in {4: (12, 8, 40), 5: (14, 7, 400), 6: (18, 9, 900), 7: (40, 20, 900)}.items()
}
