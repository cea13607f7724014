"""The pattern associator's arithmetic."""

from pdpsim.model.activations import LINEAR, THRESHOLD
from pdpsim.model.steps import Steps
from pdpsim.programs.base.equations import Equation, figures, term
from pdpsim.programs.base.explainer import Explainer


class AssociatorExplainer(Explainer):
    def response(self, unit: int) -> Equation:
        function, plain, net = self.function_of(unit), super().response(unit), self.arrays.net[unit]
        if function in (LINEAR, THRESHOLD):
            return plain
        if function.is_two_valued:
            self.notes.append(
                f"The chance of a 1 is {figures(function.f(net))}. Each presentation draws "
                "again, so this draw may differ from the last."
            )
        scaled = term("net input × 1/temperature", net, 1 / self.settings["temp"])
        return plain._replace(terms=[scaled])

    def delta(self, unit: int) -> list[Equation]:
        terms = []
        if self.has_target(unit):
            terms = [
                term("target", self.target_of(unit)),
                term("−activation", -self.activation_value(unit)),
            ]
        name, value = f"error of {self.labels[unit]}", self.arrays.error[unit]
        return [Equation(name, "target − activation", terms, value), self.response(unit)]

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        place, (source, sent) = self.place(unit, sender), self.sent_by(sender)
        if self.settings["hebb"]:
            signal, amount, sources = "target", self.target_of(unit), self.target(unit)
        else:
            signal, amount, sources = "error", self.arrays.error[unit], self.delta(unit)[:1]
        if self.settings["noise"]:
            self.notes.append("The input and the target include their noise.")
        label = f"rate × {signal} of {self.labels[unit]} × {source}"
        terms = [term(label, self.before.rates[place], amount, sent)]
        change = self.moved(place)
        formula = f"learning rate × {signal} × input"
        return [Equation("change", formula, terms, change), self.new_value(place, change), *sources]

    def activation_value(self, unit: int) -> float:
        """As it was before the Hebb rule set it to the target."""
        return float(self.frames[1].activation[unit])
