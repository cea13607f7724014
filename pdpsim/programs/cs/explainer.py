"""The arithmetic of constraint satisfaction."""

import numpy as np

from pdpsim.programs.base.equations import Equation, figures, term
from pdpsim.programs.base.explainer import SettlingExplainer
from pdpsim.programs.cs.kernel import HARMONY, SCHEMA, chance


class ConstraintExplainer(SettlingExplainer):
    def net(self, unit: int) -> list[Equation]:
        config, name = self.before.config, f"net input of {self.labels[unit]}"
        if self._is_clamped(unit):
            self.notes.append(f"{self.labels[unit]} is clamped, so it takes no net input.")
            return []
        if config.response == HARMONY:
            return [self._harmony_input(unit, name)]
        inside = self.after.state.intinput[unit]
        terms = [
            term("internal strength × internal input", config.istr, inside),
            term("input strength × input from outside", config.estr, self.arrays.external[unit]),
        ]
        bias = term("bias", self.before.weights[self.place(unit, None)])
        sent = self.sent(np.arange(self.network.n_units), self.weights_to(unit))
        return [
            Equation(
                name,
                "internal strength × internal input + input strength × input",
                terms,
                self.arrays.net[unit],
            ),
            Equation(
                "internal input", "bias + the sum of weight × activation", [bias, *sent], inside
            ),
        ]

    def activation(self, unit: int) -> list[Equation]:
        sources, label = self.net(unit), self.labels[unit]
        if self._is_clamped(unit):
            held = term("set by its input", value := self.activation_value(unit))
            return [Equation(f"next activation of {label}", "its clamped value", [held], value)]
        net, a = sources[0].value, self.before.arrays.activation[unit]
        if self.before.config.response == SCHEMA:
            way, room = ("(1 − activation)", 1 - a) if net > 0 else ("activation", a)
            change = term(f"net input × {way}", net, room)
            return [self.next_activation(unit, f"activation + {change.label}", change), *sources]
        temperature = float(self.after.state.latest["temperature"][0])
        name, value = f"chance that {label} is 1", chance(net, temperature)
        self.notes.append(f"The temperature at that update is {figures(temperature)}.")
        if not temperature:
            formula, terms = "1 if the net input is above 0, else 0", [term("net input", net)]
            return [Equation(name, formula, terms, value, "threshold"), *sources]
        formula = "logistic(net input / temperature), but never quite 0 or 1"
        terms = [term("net input × 1/temperature", net, 1 / temperature)]
        return [Equation(name, formula, terms, value, "logistic"), *sources]

    def _is_clamped(self, unit: int) -> bool:
        config = self.before.config
        can_be = unit < config.n_features if config.response == HARMONY else config.clamp
        return bool(can_be and self.arrays.external[unit])

    def _harmony_input(self, unit: int, name: str) -> Equation:
        config, network = self.before.config, self.network
        if unit >= config.n_features:
            sent = self.sent(
                np.arange(config.n_features), self.weights_to(unit)[: config.n_features]
            )
            terms = [*sent, term("−kappa × sigma", -config.kappa, config.sigmas[unit])]
            formula = "the sum of weight × feature − kappa × sigma"
            return Equation(name, formula, terms, self.arrays.net[unit])
        atoms = range(config.n_features, network.n_units)
        weights = network.matrix(self.before.weights, atoms, range(unit, unit + 1))[:, 0]
        sent = self.sent(np.array(atoms, np.int64), weights)
        terms = [term(f"2 × {each.label}", 2, *each.factors) for each in sent]
        value = sum(each.value for each in terms)  # The kernel does not keep a feature's.
        return Equation(name, "2 × the sum of weight × atom", terms, value)
