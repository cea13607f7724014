"""The arithmetic of interactive activation and competition."""

import numpy as np

from pdpsim.programs.base.equations import Equation, Term, term
from pdpsim.programs.base.explainer import SettlingExplainer


class InteractiveExplainer(SettlingExplainer):
    def net(self, unit: int) -> list[Equation]:
        parts = [
            self._part(unit, "excitation", "alpha", 1),
            self._part(unit, "inhibition", "gamma", -1),
        ]
        self.notes.append("Only senders whose activation is above 0 are heard.")
        if self.settings["gb"]:
            self.notes.append("Grossberg's rule keeps excitation and inhibition apart.")
            return parts
        terms = [term("excitation", parts[0].value), term("inhibition", parts[1].value)]
        name, formula = (
            f"net input of {self.labels[unit]}",
            "excitation + inhibition + input strength × input",
        )
        return [
            Equation(name, formula, [*terms, self._outside(unit)], self.arrays.net[unit]),
            *parts,
        ]

    def activation(self, unit: int) -> list[Equation]:
        a, config, state = self.before.arrays.activation[unit], self.before.config, self.after.state
        up, down = ("(max − activation)", config.max - a), ("(activation − min)", a - config.min)
        if config.gb:
            drives = [
                ("excitation", state.excitation[unit], up),
                ("inhibition", state.inhibition[unit], down),
            ]
        else:
            net = self.arrays.net[unit]
            drives = [("net input", net, up if net > 0 else down)]
        terms = [term(f"{name} × {way}", size, room) for name, size, (way, room) in drives]
        formula = " + ".join(["activation", *(each.label for each in terms)])
        decay = term("−decay × (activation − rest)", -config.decay, a - config.rest)
        formula += " − decay × (activation − rest)"
        return [self.next_activation(unit, formula, *terms, decay), *self.net(unit)]

    def _outside(self, unit: int) -> Term:
        return term(
            "input strength × input from outside", self.settings["estr"], self.arrays.external[unit]
        )

    def _part(self, unit: int, name: str, scale: str, sign: int) -> Equation:
        weights = self.weights_to(unit)
        senders = np.flatnonzero((sign * weights > 0) & (self.before.arrays.activation > 0))
        terms = [
            term(f"{name} strength × {each.label}", self.settings[scale], *each.factors)
            for each in self.sent(senders, weights[senders])
        ]
        kind = "positive" if sign > 0 else "negative"
        formula = f"{name} strength × the sum of {kind} weight × activation"
        if self.settings["gb"] and sign * self._outside(unit).value > 0:
            terms.append(self._outside(unit))
            formula += " + input strength × input"
        value = getattr(self.after.state, name)[unit]
        return Equation(f"{name} of {self.labels[unit]}", formula, terms, value)
