"""The auto-associator's arithmetic. It is that of a trial's last cycle."""

from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.programs.base.equations import Equation, products, term
from pdpsim.programs.base.explainer import Explainer


class AutoExplainer(Explainer):
    def input(self, unit: int) -> list[Equation]:
        value = self.arrays.external[unit]
        name, terms = f"external input of {self.labels[unit]}", [term("as presented", value)]
        return [Equation(name, "the pattern's value, after any flip", terms, value)]

    def internal(self, unit: int) -> Equation:
        self.notes.append(f"This is cycle {self.after.state.trial['cycleno'][0]:,}, the last.")
        network, senders = self.network, self.network.senders(unit)
        weights = self.before.weights[network.places_to(unit)]
        acts = (senders != unit) | self.settings["selfconnect"]
        labels = [f"weight × prior activation of {self.labels[s]}" for s in senders[acts]]
        terms = products(labels, weights[acts], self.after.state.prioract[senders[acts]])
        name, formula = f"internal input of {self.labels[unit]}", "the sum of weight × activation"
        return Equation(name, formula, terms, self.after.state.intinput[unit])

    def net(self, unit: int) -> list[Equation]:
        internal = self.internal(unit)
        terms = [
            term("internal strength × internal input", self.settings["istr"], internal.value),
            term(
                "external strength × external input",
                self.settings["estr"],
                self.arrays.external[unit],
            ),
        ]
        formula = "internal strength × internal input + external strength × external input"
        name = f"net input of {self.labels[unit]}"
        return [Equation(name, formula, terms, self.arrays.net[unit]), internal]

    def activation(self, unit: int) -> list[Equation]:
        prior, net = self.after.state.prioract[unit], self.arrays.net[unit]
        if self.settings["linear"]:
            push = term("net input", net)
        elif net > 0:
            push = term("net input × (1 − prior activation)", net, 1 - prior)
        else:
            push = term("net input × (1 + prior activation)", net, 1 + prior)
        kept = term("(1 − decay) × prior activation", 1 - self.settings["decay"], prior)
        terms, value = [kept, push], self.activation_value(unit)
        if abs(total := kept.value + push.value) > self.before.config.limit:
            terms.append(term("cut off at ±1", value - total))
        name, formula = f"activation of {self.labels[unit]}", f"{kept.label} + {push.label}"
        return [Equation(name, formula, terms, value), *self.net(unit)]

    def delta(self, unit: int) -> list[Equation]:
        internal = self.internal(unit)
        terms = [
            term("external input", self.arrays.external[unit]),
            term("−internal input", -internal.value),
        ]
        name, formula = f"error of {self.labels[unit]}", "external input − internal input"
        return [Equation(name, formula, terms, self.arrays.error[unit]), internal]

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        yield from ()
        if sender is None:
            raise PdpError("the units of the auto-associator have no biases")
        if unit == sender and not self.settings["selfconnect"]:
            self.notes.append("Self-connections are off, so this weight does not act either.")
        if self.settings["hebb"]:
            names, sources = ("external input", "external input"), []
            factors = self.arrays.external[unit], self.arrays.external[sender]
        else:
            names, sources = ("error", "activation"), self.delta(unit)[:1]
            factors = self.arrays.error[unit], self.arrays.activation[sender]
        place = self.place(unit, sender)
        label = f"rate × {names[0]} of {self.labels[unit]} × {names[1]} of {self.labels[sender]}"
        terms, change = [term(label, self.before.rates[place], *factors)], self.moved(place)
        formula = f"learning rate × {names[0]} × {names[1]}"
        return [Equation("change", formula, terms, change), self.new_value(place, change), *sources]
