"""What the programs' arithmetic has in common."""

from abc import ABC, abstractmethod

import numpy as np

from pdpsim.model.activations import Activation
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.steps import Steps
from pdpsim.programs.base.dry_run import DryRun
from pdpsim.programs.base.equations import Equation, Term, products, term


class Explainer(ABC):
    """Lays out a dry run as equations, and gathers remarks on them in `notes`.

    Terms are made from the values that went in. Each equation's value is read from the engine.
    """

    def __init__(self, dry: DryRun) -> None:
        self.before, self.after, self.frames, self.row = dry
        self.network, self.settings = self.before.network, self.before.settings
        self.labels, self.arrays = self.network.labels, self.after.arrays
        self.notes: list[str] = []
        self.occasion = ""
        """When the values come about, if that is not at this one pattern."""

    def response(self, unit: int) -> Equation:
        """How a net input becomes an activation."""
        function, net = self.function_of(unit), self.arrays.net[unit]
        terms = [term("net input", net)]
        if abs(net) > (limit := function.net_limit):
            terms.append(term(f"cut off at ±{limit:.2f}", np.sign(net) * limit - net))
        name, through = (
            f"activation of {self.labels[unit]}",
            function.name * (not function.is_linear),
        )
        return Equation(name, function.formula, terms, self.activation_value(unit), through)

    def function_of(self, unit: int) -> Activation:
        function = self.before.activation_of(unit)
        assert function, "a program with an explainer says how its units respond"
        return function

    def activation_value(self, unit: int) -> float:
        return float(self.arrays.activation[unit])

    @abstractmethod
    def delta(self, unit: int) -> list[Equation]:
        """The signal that drives a unit's learning."""

    @abstractmethod
    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        """The change of a weight or, with no sender, of a bias."""

    def net(self, unit: int) -> list[Equation]:
        terms = self.incoming(unit, self.arrays.activation)
        formula = "bias + the sum of weight × activation"
        return [
            Equation(f"net input of {self.labels[unit]}", formula, terms, self.arrays.net[unit])
        ]

    def activation(self, unit: int) -> list[Equation]:
        if unit in self.network.receivers:
            return [self.response(unit), *self.net(unit)]
        name, value = f"activation of {self.labels[unit]}", self.arrays.activation[unit]
        return [self._given(name, value, "inputs", unit)]

    def target(self, unit: int) -> list[Equation]:
        if not self.has_target(unit):
            return []
        name, value = f"target of {self.labels[unit]}", self.target_of(unit)
        return [self._given(name, value, "targets", unit - self.network.outputs.start)]

    def _given(self, name: str, value: float, table: str, column: int) -> Equation:
        if self.row is None:
            return Equation(name, "the value given", [term("typed in", value)], value)
        written = getattr(self.before.patterns, table)[self.row, column]
        read = getattr(self.before.encoded, table)[self.row, column]
        if read != written:
            self.notes.append(f"{self.before.program.title} reads {written:g} here as {read:g}.")
        terms = [term("from the pattern", read)]
        if not self.before.program.noise(self.settings):
            return Equation(name, "the pattern's value", terms, value)
        terms.append(term("noise, drawn afresh at each presentation", value - read))
        return Equation(name, "the pattern's value + noise", terms, value)

    def target_of(self, unit: int) -> float:
        """NaN where there is none."""
        index = unit - self.network.outputs.start
        return float(self.after.current_pattern().targets[0, index]) if index >= 0 else np.nan

    def has_target(self, unit: int) -> bool:
        """Notes it when an output has none."""
        found = not np.isnan(self.target_of(unit))
        if not found and unit in self.network.outputs:
            self.notes.append(f"{self.labels[unit]} has no target here, so it cannot be wrong.")
        return found

    def incoming(self, unit: int, activation: Floats) -> list[Term]:
        network, weights = self.network, self.before.weights
        senders = network.senders(unit)
        labels = [f"weight × activation of {self.labels[sender]}" for sender in senders]
        sent = products(labels, weights[network.places_to(unit)], activation[senders])
        return [term("bias", weights[network.n_slots + unit]), *sent]

    def sent_by(self, sender: int | None) -> tuple[str, float]:
        if sender is None:
            return "1 (a bias's input)", 1.0
        return f"activation of {self.labels[sender]}", float(self.arrays.activation[sender])

    def place(self, unit: int, sender: int | None) -> int:
        place = self.network.place(unit, sender)
        assert place is not None
        return place

    def moved(self, place: int) -> float:
        return float(self.after.weights[place] - self.before.weights[place])

    def new_value(self, place: int, change: float, *more: Term) -> Equation:
        noun = "bias" if place >= self.network.n_slots else "weight"
        terms = [term(f"{noun} now", self.before.weights[place]), term("change", change), *more]
        return Equation(f"new {noun}", f"{noun} + change", terms, self.after.weights[place])


class SettlingExplainer(Explainer):
    """Its dry run is the next update. Nothing learns, so only net inputs and activations move."""

    def delta(self, unit: int) -> list[Equation]:
        return []

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        return []

    def sent(self, senders: Ints, weights: Floats) -> list[Term]:
        """Weight × activation, for those of these senders that add anything."""
        activation = self.before.arrays.activation[senders]
        adds = weights * activation != 0
        labels = [f"weight × activation of {self.labels[sender]}" for sender in senders[adds]]
        return products(labels, weights[adds], activation[adds])

    def weights_to(self, unit: int) -> Floats:
        """From every unit."""
        units = range(self.network.n_units)
        return np.ravel(self.network.matrix(self.before.weights, units[unit : unit + 1], units))

    def next_activation(self, unit: int, formula: str, *changes: Term) -> Equation:
        terms = [term("activation now", self.before.arrays.activation[unit]), *changes]
        value = self.activation_value(unit)
        if abs(excess := value - sum(each.value for each in terms)) > 1e-9:
            terms.append(term("kept within its limits", excess))
        return Equation(f"next activation of {self.labels[unit]}", formula, terms, value)
