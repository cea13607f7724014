"""The pattern associator's arithmetic."""

from pdpsim.analysis.arithmetic.equations import Equation, figures, term
from pdpsim.analysis.arithmetic.explainer import Explainer
from pdpsim.analysis.units import associator_response, logistic
from pdpsim.simulation.training import Steps


class AssociatorExplainer(Explainer):
    def response(self, unit: int) -> Equation:
        name, net = f"activation of {self.labels[unit]}", self.core.net[unit]
        value, response = self._output(unit), associator_response(self.settings)
        if response == "linear":
            return Equation(name, "net input", [term("net input", net)], value)
        if response == "threshold":
            formula = "1 if the net input is above 0, else 0"
            return Equation(name, formula, [term("net input", net)], value, "threshold")
        scaled = term("net input × 1/temperature", net, 1 / self.settings["temp"])
        if response == "sigmoid":
            return Equation(name, "logistic(net input / temperature)", [scaled], value, "logistic")
        self.notes.append(
            f"The chance of a 1 is {figures(logistic(scaled.value))}. Each presentation draws "
            "again, so this draw may differ from the last."
        )
        formula = "1 with a chance of logistic(net input / temperature), else 0"
        return Equation(name, formula, [scaled], value, "draw")

    def delta(self, unit: int) -> list[Equation]:
        terms = []
        if self.has_target(unit):
            terms = [term("target", self.target_of(unit)), term("−activation", -self._output(unit))]
        name, value = f"error of {self.labels[unit]}", self.core.error[unit]
        return [Equation(name, "target − activation", terms, value), self.response(unit)]

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        place, (source, sent) = self.place(unit, sender), self.sent_by(sender)
        if self.settings["hebb"]:
            signal, amount, sources = "target", self.target_of(unit), self.target(unit)
        else:
            signal, amount, sources = "error", self.core.error[unit], self.delta(unit)[:1]
        if self.settings["noise"]:
            self.notes.append("The input and the target include their noise.")
        label = f"rate × {signal} of {self.labels[unit]} × {source}"
        terms = [term(label, self.before.plan.rates[place], amount, sent)]
        change = self.moved(place)
        formula = f"learning rate × {signal} × input"
        return [Equation("change", formula, terms, change), self.new_value(place, change), *sources]

    def _output(self, unit: int) -> float:
        """As it was before the Hebb rule set it to the target."""
        return float(self.frames[1].activation[unit])
