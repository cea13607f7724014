"""CHIR's arithmetic."""

import numpy as np

from pdpsim.analysis.arithmetic.equations import Equation, term
from pdpsim.analysis.arithmetic.explainer import Explainer
from pdpsim.simulation.representations import has_table, stage_of
from pdpsim.simulation.training import Steps


class ChirExplainer(Explainer):
    def response(self, unit: int) -> Equation:
        label, state = self.labels[unit], self.core.activation[unit]
        if has_table(self.before) and self.row is not None and unit in self.network.hidden:
            entry = self._entry(unit)
            verdict = "agrees" if entry == state else "disagrees"
            self.notes.append(f"The table has {entry:+d} for {label}, and the network {verdict}.")
        formula = "+1 if the net input is 0 or more, else −1"
        terms = [term("net input", self.core.net[unit])]
        return Equation(f"activation of {label}", formula, terms, state, "sign")

    def delta(self, unit: int) -> list[Equation]:
        if unit in self.network.hidden:
            self.notes.append("CHIR sends no error back: it chooses states for the hidden units.")
        terms = []
        if self.has_target(unit):
            miss = self.target_of(unit) - self.core.activation[unit]
            terms = [term("half of (target − activation)", 0.5, miss)]
        name, formula = f"error of {self.labels[unit]}", "the target of a wrong output, else 0"
        return [Equation(name, formula, terms, self.core.error[unit])]

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        place, stage = self.place(unit, sender), stage_of(self.before)
        layer = int(np.searchsorted(self.before.plan.edges, unit, "right")) - 1
        terms, sources = [], []
        if stage in ("SETINREP", "INREP"):
            self.notes.append(f"The stage is {stage}, which works on the table, not on weights.")
        elif layer != self.before.own.tally["layer"][0]:
            self.notes.append(f"The stage is {stage}, which is teaching another layer.")
        else:
            is_disturbance = not has_table(self.before) and unit in self.network.hidden
            sources = self._disturbance(unit) if is_disturbance else self._lesson(unit, layer)
            if wanted := self.core.delta[unit]:
                source, sent = self.sent_by(sender)
                label = f"step × {'push' if is_disturbance else 'wanted state'} × {source}"
                terms = [term(label, self.before.plan.rates[place], wanted, sent)]
        formula, change = "step × wanted state × input, if the unit is wrong", self.moved(place)
        return [Equation("change", formula, terms, change), self.new_value(place, change), *sources]

    def _entry(self, unit: int) -> int:
        return int(self.before.own.table[self.row, unit - self.network.n_inputs])

    def _lesson(self, unit: int, layer: int) -> list[Equation]:
        """Why the perceptron rule does or does not step this unit."""
        is_output, state = unit in self.network.outputs, self.core.activation[unit]
        wanted = self.target_of(unit) if is_output else self._entry(unit)
        note = (
            f"In {stage_of(self.before)}, {self.labels[unit]} is {state:+.0f} and "
            f"{'its target' if is_output else 'the table'} asks for {wanted:+.0f}."
        )
        if layer > 1 and has_table(self.before):
            note += " Its inputs are read from the table."
        if state != wanted and not self.core.delta[unit]:
            note += " The outputs are right anyway, so the table gives way and no weight changes."
        self.notes.append(note)
        return self.net(unit)

    def _disturbance(self, unit: int) -> list[Equation]:
        if not self.core.delta[unit]:
            self.notes.append(f"{self.labels[unit]} is not chosen to be flipped.")
            return []
        net = sum(t.value for t in self.incoming(unit, self.core.activation))
        share, wanted = 1 / (self.network.n_inputs + 1), -1 if net >= 0 else 1
        terms = [term("just enough to flip it", abs(net) + 1, share, wanted)]
        formula = "(|net input| + 1) × 1/(inputs + 1) × wanted state"
        return [Equation("push", formula, terms, self.core.delta[unit])]
