"""CHIR's arithmetic."""

import numpy as np

from pdpsim.model.steps import Steps
from pdpsim.programs.base.equations import Equation, term
from pdpsim.programs.base.explainer import Explainer
from pdpsim.programs.chir.kernel import STAGES


class ChirExplainer(Explainer):
    def response(self, unit: int) -> Equation:
        label, state = self.labels[unit], self.arrays.activation[unit]
        if self.before.table and self.row is not None and unit in self.network.hidden:
            entry = self._entry(unit)
            verdict = "agrees" if entry == state else "disagrees"
            self.notes.append(f"The table has {entry:+d} for {label}, and the network {verdict}.")
        return super().response(unit)

    def delta(self, unit: int) -> list[Equation]:
        if unit in self.network.hidden:
            self.notes.append("CHIR sends no error back: it chooses states for the hidden units.")
        terms = []
        if self.has_target(unit):
            miss = self.target_of(unit) - self.arrays.activation[unit]
            terms = [term("half of (target − activation)", 0.5, miss)]
        name, formula = f"error of {self.labels[unit]}", "the target of a wrong output, else 0"
        return [Equation(name, formula, terms, self.arrays.error[unit])]

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        place, stage = self.place(unit, sender), self._stage
        layer = int(np.searchsorted(self.before.config.edges, unit, "right")) - 1
        terms, sources = [], []
        if stage in ("SETINREP", "INREP"):
            self.notes.append(f"The stage is {stage}, which works on the table, not on weights.")
        elif layer != self.before.state.search["layer"][0]:
            self.notes.append(f"The stage is {stage}, which is teaching another layer.")
        else:
            is_disturbance = not self.before.table and unit in self.network.hidden
            sources = self._disturbance(unit) if is_disturbance else self._lesson(unit, layer)
            if wanted := self.arrays.delta[unit]:
                source, sent = self.sent_by(sender)
                label = f"step × {'push' if is_disturbance else 'wanted state'} × {source}"
                terms = [term(label, self.before.rates[place], wanted, sent)]
        formula, change = "step × wanted state × input, if the unit is wrong", self.moved(place)
        return [Equation("change", formula, terms, change), self.new_value(place, change), *sources]

    @property
    def _stage(self) -> str:
        return str(STAGES[self.before.state.search["stage"][0]])

    def _entry(self, unit: int) -> int:
        return int(self.before.state.table[self.row, unit - self.network.n_inputs])

    def _lesson(self, unit: int, layer: int) -> list[Equation]:
        """Why the perceptron rule does or does not step this unit."""
        is_output, state = unit in self.network.outputs, self.arrays.activation[unit]
        wanted = self.target_of(unit) if is_output else self._entry(unit)
        note = (
            f"In {self._stage}, {self.labels[unit]} is {state:+.0f} and "
            f"{'its target' if is_output else 'the table'} asks for {wanted:+.0f}."
        )
        if layer > 1 and self.before.table:
            note += " Its inputs are read from the table."
        if state != wanted and not self.arrays.delta[unit]:
            note += " The outputs are right anyway, so the table gives way and no weight changes."
        self.notes.append(note)
        return self.net(unit)

    def _disturbance(self, unit: int) -> list[Equation]:
        if not self.arrays.delta[unit]:
            self.notes.append(f"{self.labels[unit]} is not chosen to be flipped.")
            return []
        net = sum(t.value for t in self.incoming(unit, self.arrays.activation))
        share, wanted = 1 / (self.network.n_inputs + 1), -1 if net >= 0 else 1
        terms = [term("just enough to flip it", abs(net) + 1, share, wanted)]
        formula = "(|net input| + 1) × 1/(inputs + 1) × wanted state"
        return [Equation("push", formula, terms, self.arrays.delta[unit])]
