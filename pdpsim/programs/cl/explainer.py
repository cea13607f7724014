"""The arithmetic of competitive learning."""

import numpy as np

from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.programs.base.equations import Equation, figures, term
from pdpsim.programs.base.explainer import Explainer


class CompetitionExplainer(Explainer):
    @property
    def winner(self) -> int:
        outputs = self.network.outputs
        return outputs[int(np.argmax(self.arrays.activation[outputs]))]

    def net(self, unit: int) -> list[Equation]:
        _, *terms = self.incoming(unit, self.arrays.activation)
        name, formula = f"net input of {self.labels[unit]}", "the sum of weight × activation"
        return [Equation(name, formula, terms, self.arrays.net[unit])]

    def response(self, unit: int) -> Equation:
        best = figures(self.arrays.net[self.winner])
        self.notes.append(f"{self.labels[self.winner]} wins, with a net input of {best}.")
        name, terms = (
            f"activation of {self.labels[unit]}",
            [term("net input", self.arrays.net[unit])],
        )
        formula = "1 if its net input is the largest (the first, in a tie), else 0"
        return Equation(name, formula, terms, self.activation_value(unit), "wins")

    def target(self, unit: int) -> list[Equation]:
        raise PdpError("competitive learning has no targets")

    def delta(self, unit: int) -> list[Equation]:
        raise PdpError("competitive learning has no errors: select a weight to see how it learns")

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        if sender is None:
            raise PdpError("the units of competitive learning have no biases")
        place, (source, sent) = self.place(unit, sender), self.sent_by(sender)
        active, rate = (
            self.arrays.activation[: self.network.n_inputs].sum(),
            self.before.rates[place],
        )
        terms = []
        if not active:
            self.notes.append("No input is active, so nothing is learned.")
        elif unit != self.winner:
            self.notes.append("Only the winner learns.")
        else:
            terms = [
                term(f"rate × {source} × 1/{active:g} active inputs", rate, sent, 1 / active),
                term("−rate × weight", -rate, self.before.weights[place]),
            ]
        formula, change = "rate × (input / number of active inputs − weight)", self.moved(place)
        return [
            Equation("change", formula, terms, change),
            self.new_value(place, change),
            self.response(unit),
        ]
