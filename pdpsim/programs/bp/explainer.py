"""Backprop's arithmetic."""

import numpy as np

from pdpsim.engine import points
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import readable
from pdpsim.programs.base.dry_run import between_patterns, checked
from pdpsim.programs.base.equations import MOST_TERMS, Equation, Term, products, term
from pdpsim.programs.base.explainer import Explainer
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice


class BackpropExplainer(Explainer):
    def net(self, unit: int) -> list[Equation]:
        earlier, name = self.frames[-2], f"net input of {self.labels[unit]}"
        # Units are worked out in order, so this one and those after it have not changed yet.
        sent = np.append(self.arrays.activation[:unit], earlier.activation[unit:])
        terms, formula = self.incoming(unit, sent), "bias + the sum of weight × activation"
        self._note_memory()
        if self.settings["cascade"]:
            rate = self.settings["crate"]
            terms = [term(f"rate × {t.label}", rate, *t.factors) for t in terms]
            terms.append(term("(1 − rate) × net input a cycle ago", 1 - rate, earlier.net[unit]))
            formula = f"cascade rate × ({formula}) + (1 − rate) × the last net input"
            self.notes.append(f"This is the last of {self.settings['ncycles']} cascade cycles.")
        return [Equation(name, formula, terms, self.arrays.net[unit])]

    def response(self, unit: int) -> Equation:
        plain = super().response(unit)
        if self.network.silenced[unit]:
            return plain._replace(formula="0, as a lesion has silenced it", terms=[], function="")
        if not self.function_of(unit).is_normalised:
            return plain
        nets = self.arrays.net[self._group(unit)]
        if abs(shift := nets.max()) < 30:
            shift = 0.0
        else:
            self.notes.append(
                f"{readable(shift, 5)} is taken from each net input, which changes nothing."
            )
        factors = np.exp(self.arrays.net[unit] - shift), 1 / np.exp(nets - shift).sum()
        return plain._replace(
            terms=[term("e^net input × 1/the group's sum", *factors)], function=""
        )

    def _group(self, unit: int) -> range:
        return self.network.spans[self.network.group_of(unit)]

    def _context(self, unit: int) -> Equation:
        context, old = self.network.group_of(unit), self.frames[0].activation
        source = self.network.contexts[context]
        copied = self.network.spans[source][unit - self._group(unit).start]
        terms = [term(f"activation of {self.labels[copied]}, a pattern ago", old[copied])]
        if source.is_output:
            terms.append(term("decay × its own last activation", self.settings["mu"], old[unit]))
        if self.row is not None and self.before.patterns.starts[self.row]:
            terms = [term("cleared, as a sequence starts here", 0)]
        name = f"activation of {self.labels[unit]}"
        return Equation(name, f"a copy of {source.name}", terms, self.arrays.activation[unit])

    def activation(self, unit: int) -> list[Equation]:
        if self.network.group_of(unit).copies:
            return [self._context(unit)]
        encoded, old, now = self.before.encoded, self.frames[0].activation, self.arrays.activation
        if self.row is not None and encoded.copy_backs and unit < self.network.n_inputs:
            code = float(encoded.inputs[self.row, unit])
            if code < 0 and code.is_integer():
                source = int(-code)
                copied = (now if source < unit else old)[source]
                terms = [
                    term("decay × its last activation", self.settings["mu"], old[unit]),
                    term(f"copied back from {self.labels[source]}", copied),
                ]
                self._note_memory()
                name, formula = f"activation of {self.labels[unit]}", "decay × itself + the copy"
                return [Equation(name, formula, terms, now[unit])]
        return super().activation(unit)

    def delta(self, unit: int) -> list[Equation]:
        network, a, label = self.network, self.arrays.activation[unit], self.labels[unit]
        column = range(network.n_units), range(unit, unit + 1)
        weights = network.matrix(self.before.weights, *column)[:, 0]
        receivers = np.flatnonzero(network.matrix(network.present, *column))
        later, earlier = receivers[receivers > unit], receivers[receivers <= unit]
        names = [f"delta of {self.labels[r]} × the weight to it" for r in later]
        terms = products(names, self.arrays.delta[later], weights[later])
        parts = ["the sum of delta × weight over the units that it feeds"] if terms else []
        if self.has_target(unit):
            terms = [term("target", self.target_of(unit)), term("−activation", -a), *terms]
            parts.insert(0, "target − activation")
        # What comes back round a loop reaches the error after the delta has been taken from it.
        error = self.arrays.error[unit] - self.arrays.delta[earlier] @ weights[earlier]
        self._note_memory()
        return [
            self._delta_from(unit, error),
            Equation(f"error of {label}", " + ".join(parts) or "0", terms, error),
        ]

    def _delta_from(self, unit: int, error: float) -> Equation:
        function, a, group = self.function_of(unit), self.arrays.activation[unit], self._group(unit)
        errors, activations = self.arrays.error[group], self.arrays.activation[group]
        assert function.slope_factors
        formula, factors = "error × the slope", function.slope_factors(a)
        terms = [term(f"error × {function.slope_formula}", error, *factors)]
        if self.settings["loss"] == "entropy" and unit in self.network.outputs:
            formula, terms = "error, as cross-entropy cancels the slope", [term("error", error)]
            if function.is_normalised and abs(errors.sum()) > 1e-12:
                terms.append(term("−activation × the group's summed error", -a, errors.sum()))
        elif function.is_normalised:
            formula = "activation × (error − the group's sum of error × activation)"
            terms.append(term("−activation × the group's sum", -a, float(errors @ activations)))
        return Equation(f"delta of {self.labels[unit]}", formula, terms, self.arrays.delta[unit])

    def changing(self, unit: int, sender: int | None) -> Steps[list[Equation]]:
        place = self.place(unit, sender)
        linked = next((link for link in self.network.links if place in link), np.array([place]))
        if len(linked) > 1:
            self.notes.append(
                f"{len(linked)} linked weights move as one, by their summed gradient."
            )
        is_summed = bool(self.settings["follow"] or self.network.links)
        if self.settings["lgrain"] == "epoch":
            terms, sources = (yield from self._summing_epoch(linked)), []
        else:
            terms, sources = self._gradient_terms(linked), self.delta(unit)
            if is_summed and (waiting := self.before.state.gradients.wed[linked].sum()):
                terms.append(term("left from the patterns before", waiting))
        rate, last = self.before.rates[place], self.before.state.gradients.dweight[place]
        if sources and len(terms) == 1:
            learning = term(f"rate × {terms[0].label}", rate, *terms[0].factors)
            formula = "learning rate × delta × activation"
        else:
            gradient = sum(t.value for t in terms)
            sources.insert(
                0, Equation("gradient", "the sum of delta × activation", terms, gradient)
            )
            learning, formula = term("rate × gradient", rate, gradient), "learning rate × gradient"
        terms = [learning, term("momentum × last change", self.settings["momentum"], last)]
        change = self.after.state.gradients.dweight[place]
        if (decay := self.settings["wdecay"]) and sender is not None:
            formula += " − learning rate × decay × weight"
            terms.insert(
                1, term("−rate × decay × weight", -rate, decay, self.before.weights[place])
            )
        return [
            Equation("change", f"{formula} + momentum × last change", terms, change),
            self.new_value(place, change, *self._clipping(place, change)),
            *sources,
        ]

    def _clipping(self, place: int, change: float) -> list[Term]:
        sign = self.network.constraints[self.network.letter[place]].sign
        reached = self.before.weights[place] + change
        if not self.network.learns[place] or reached * sign >= 0:
            return []
        return [term(f"back to 0: it must stay {'positive' if sign > 0 else 'negative'}", -reached)]

    def _ends(self, places: Ints) -> tuple[Ints, Ints]:
        """Receivers and senders. A bias's sender is -1."""
        network = self.network
        is_bias = places >= network.n_slots
        rows = np.searchsorted(network.offset, places, "right") - 1
        senders = places - network.offset[rows] + network.first[rows]
        return np.where(is_bias, places - network.n_slots, rows), np.where(is_bias, -1, senders)

    def _factors(self, run: Run, places: Ints) -> tuple[Floats, Floats]:
        receivers, senders = self._ends(places)
        return run.arrays.delta[receivers], np.append(run.arrays.activation, 1.0)[senders]

    def _gradient_terms(self, places: Ints) -> list[Term]:
        labels = [
            f"delta of {self.labels[r]} × {self.sent_by(s if s >= 0 else None)[0]}"
            for r, s in zip(*self._ends(places), strict=True)
        ]
        return products(labels, *self._factors(self.after, places))

    def _summing_epoch(self, places: Ints) -> Steps[list[Term]]:
        """Train a copy to the end of the epoch, with a term for each of the first few patterns."""
        self.before = between_patterns(self.before)
        run = self.after = self.before.copy()
        done = int(run.arrays.clock["position"][0]) if run.mid_epoch else 0
        left, budget = len(run.arrays.order) - done, TimeSlice(run).budget
        terms = (
            [term("earlier in this epoch", run.state.gradients.wed[places].sum())] if done else []
        )

        def one_more() -> Term:
            checked(run.train(1, budget=1, pause=points.PATTERN).point)
            deltas, sent = self._factors(run, places)
            factors = (deltas[0], sent[0]) if len(places) == 1 else (deltas @ sent,)
            return term(f"pattern {run.patterns.names[run.pattern or 0]}", *factors)

        for _ in range(min(left, MOST_TERMS) - 1):
            terms.append(one_more())
            yield Tick()
        if (many := left - MOST_TERMS) > 0:
            so_far, last = run.state.gradients.wed[places].sum(), run.presented + many
            while run.presented < last:
                checked(run.train(1, budget=min(budget, last - run.presented)).point)
                yield Tick()
            terms.append(
                term(f"{many:,} more patterns", run.state.gradients.wed[places].sum() - so_far)
            )
        terms.append(one_more())
        self.occasion = f"at the end of epoch {run.epoch:,}"
        checked(run.train(1, budget=1, pause=points.PATTERN).point)
        return terms

    def _note_memory(self) -> None:
        if self.before.has_memory:
            self.notes.append(
                "This network remembers its last activations, so these values also depend on the "
                "patterns before."
            )
