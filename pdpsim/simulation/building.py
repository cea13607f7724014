"""Making and changing the network by hand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from pdpsim.learning import RULES
from pdpsim.model import wiring
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError, UnsuitableError, counted
from pdpsim.model.network import Network, Status
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import Key, to_integer, to_name, to_number
from pdpsim.simulation import changes
from pdpsim.simulation.base import Base
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.run import Run
from pdpsim.simulation.timeline import Timeline


class Building(Base):
    # Weights. A sender of None means the receiver's bias.

    def set_weight(self, receiver: Key, sender: Key | None, value: float) -> None:
        places = self._places(receiver, sender)
        run = changes.with_values(self.run, places, to_number(value, "a weight"))
        self._commit("set bias" if sender is None else "set weight", run)

    def set_bias(self, unit: Key, value: float) -> None:
        self.set_weight(unit, None, value)

    def freeze(self, receiver: Key, sender: Key | None = None, *, frozen: bool = True) -> None:
        """Hold a weight at its value, through training and resets; or let it learn again."""
        status = Status.HELD if frozen else Status.LEARNS
        run = changes.with_status(self.run, self._places(receiver, sender), status)
        self._commit("freeze" if frozen else "unfreeze", run)

    def set_rate(self, receiver: Key, sender: Key | None, rate: float) -> None:
        """Give one weight its own learning rate. At 0 it coasts on its momentum, as in 1988."""
        places, rate = self._places(receiver, sender), to_number(rate, "a learning rate")
        if not 0 <= rate <= 1e6:
            raise PdpError(f"a learning rate must be from 0 to 1,000,000, not {rate:g}")
        network = self.network
        if rate or network.learns[places[0]]:
            network = network.with_status(places, Status.LEARNS if rate else Status.FIXED)
        rates = {place: own for place, own in network.own_rates.items() if place != places[0]}
        rates |= {int(places[0]): rate} if rate else {}
        self._commit("set rate", changes.with_network(self.run, replace(network, own_rates=rates)))

    @property
    def output_biases(self) -> Literal["clamped", "free", "mixed"]:
        return self.network.output_bias_state

    def clamp_output_biases(self, clamped: bool = True) -> None:
        """Hold the output biases at 0, or let them learn from where they stand."""
        run = changes.with_output_biases(self.need_network(), clamped=clamped)
        self._commit(f"{'clamp' if clamped else 'free'} output biases", run)

    def _places(self, receiver: Key, sender: Key | None) -> Ints:
        return np.array([self.place(receiver, sender)])

    # Wiring.

    def new_network(self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False) -> None:
        """Build a network from its layer sizes, inputs first.

        With `skip` each layer hears from all earlier ones; with `chain` each hidden unit also
        hears from those before it in its layer. If the rule cannot train it, one that can is used.
        """
        sizes = [to_integer(size, "a layer's size", 1) for size in sizes]
        network = self._layered(sizes, skip=skip, chain=chain)
        run = self._started_by_any_rule(network, self._patterns_for(network))
        self._replace_network("new network", run, title=wiring.shape(network), template=None)

    def _build_to_fit(self, patterns: PatternSet, hidden: int, title: str) -> None:
        n_inputs, n_outputs = patterns.widths
        network = self._layered([n_inputs, *([hidden] if hidden else []), n_outputs])
        run = self._started_by_any_rule(network, patterns)
        self._replace_network("new network", run, title=title, template=None)
        self.remarks.append(f"Built a {wiring.shape(network)} network to fit these patterns.")

    def _layered(self, sizes: Sequence[int], **options: bool) -> Network:
        return wiring.layered(sizes, random=self.rule.starts_random or len(sizes) > 2, **options)

    def add_hidden_unit(self) -> None:
        self._rewire("add hidden unit", wiring.add_hidden_unit(self.need_network().network))

    def remove_hidden_unit(self, unit: Key) -> None:
        network = self.need_network().network
        self._rewire("remove hidden unit", wiring.remove_hidden_unit(network, network.unit(unit)))

    def connect(self, receiver: Key, sender: Key) -> None:
        """Add a connection. It starts at 0 and learns."""
        network = self.need_network().network
        ends = network.unit(receiver), network.unit(sender)
        if ends[1] in network.senders(ends[0]):
            raise PdpError(
                f"{network.labels[ends[0]]} already hears from {network.labels[ends[1]]}"
            )
        run = changes.rewired(self.run, wiring.connect(network, *ends))
        run.weights[run.network.place(*ends)] = 0
        self._commit("connect", run)

    def disconnect(self, receiver: Key, sender: Key) -> None:
        network = self.need_network().network
        cut = wiring.disconnect(network, network.unit(receiver), network.unit(sender))
        places = self._places(receiver, sender)
        run = changes.with_network(changes.with_status(self.run, places, Status.HELD), cut)
        run.weights[places] = 0
        run.restart_search()
        self._commit("disconnect", run)

    def name_units(self, names: Sequence[str], first: Key = 0) -> None:
        network = self.need_network().network
        start = network.unit(first)
        if start + len(names) > network.n_units:
            units = counted(network.n_units, "unit")
            raise PdpError(f"there are {counted(len(names), 'name')}, but the network has {units}")
        named = (*network.names[:start], *map(to_name, names), *network.names[start + len(names) :])
        run = replace(self.run.copy(), network=replace(network, names=named))
        self._commit("name units", run)

    def _rewire(self, label: str, rewired: wiring.Rewired) -> None:
        run = replace(self.run)
        if self.run.encoded.copy_backs:
            run.patterns = _with_copy_backs_renumbered(
                self.patterns, rewired.old_units, self.network
            )
        self._commit(label, changes.rewired(run, rewired))

    def _patterns_for(self, network: Network) -> PatternSet:
        """The patterns stay if they fit the new network."""
        fresh = PatternSet.empty(network.n_inputs, network.n_outputs)
        if self.patterns.widths != fresh.widths:
            return fresh
        # A copy-back names a unit by its number, which may be gone.
        highest = self.patterns.copied_units.max(initial=0) if self.run.encoded.copy_backs else 0
        return self.patterns if highest < network.n_units else fresh

    def _started_by_any_rule(self, network: Network, patterns: PatternSet) -> Run:
        refusals = []
        for rule in dict.fromkeys([self.rule, *RULES.values()]):
            try:
                return self._started(rule, network, patterns)
            except UnsuitableError as error:
                refusals.append(error)
        raise refusals[0]

    def _replace_network(self, label: str, run: Run, **parts: object) -> None:
        old = self.run
        if run.patterns is old.patterns and not any(run.network.names):
            # The same inputs and outputs keep their names.
            n_inputs, n_outputs = run.patterns.widths
            names = old.network.names
            kept = (*names[:n_inputs], *[""] * run.network.n_hidden, *names[-n_outputs:])
            run.network = replace(run.network, names=kept)
        if old.network.n_units:  # Else the commands so far were setting this model up.
            parts["journal"] = Journal()
        self._begin_again(label, run, timeline=Timeline(), identity=object(), file=None, **parts)
        if len(old.patterns) and not len(run.patterns):
            self.remarks.append(
                "The earlier patterns did not fit the new network, and were put away."
            )
        if run.rule is not old.rule:
            self.remarks.append(
                f"{old.rule.title} cannot train this network; the rule is {run.rule.title}."
            )


def _with_copy_backs_renumbered(patterns: PatternSet, old_units: Ints, old: Network) -> PatternSet:
    """A copy-back names a unit by its number, which changes as hidden units come and go."""
    inputs = patterns.inputs.copy()
    for source in patterns.copied_units:
        if source not in old_units:
            raise PdpError(f"the patterns copy back from {old.labels[source]}, so it has to stay")
        inputs[patterns.inputs == -source] = -np.flatnonzero(old_units == source)[0]
    return replace(patterns, inputs=inputs)
