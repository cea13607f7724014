"""Backprop and the associator in plain Python, written from their equations alone.

A network here is a table of letters, with a last column for the biases.
"""

import math
from dataclasses import dataclass

import pdpsim

CONSTRAINTS = "a 0.3\nk random linked\nm -0.2 linked\nq 0.05 positive\nv -0.05 negative"
LINKED, POSITIVE, NEGATIVE = "km", "pq", "nv"


def logistic(net):
    return 1 / (1 + math.exp(-max(-15.935773, min(15.935773, net))))


def cosine(first, second):
    lengths = math.hypot(*first) * math.hypot(*second)
    return sum(a * b for a, b in zip(first, second, strict=True)) / lengths if lengths else 0.0


@dataclass
class Wiring:
    n_inputs: int
    n_outputs: int
    letters: list[str]
    spans: list[range]
    """Each receiver's slots."""

    @classmethod
    def random(cls, random, alphabet, *, hidden=(0, 5), recurrent=False):
        n_inputs, n_outputs = random.randint(1, 9), random.randint(1, 5)
        n_units = n_inputs + random.randint(*hidden) + n_outputs
        letters, spans = ["." * (n_units + 1)] * n_inputs, [range(0)] * n_inputs
        for unit in range(n_inputs, n_units):
            last = n_units if recurrent else unit if hidden[1] else n_inputs
            first = random.choice([0, random.randrange(last)])
            span = range(first, random.choice([last, random.randint(first + 1, last)]))
            spans.append(spans[-1] if spans[-1] and random.random() < 0.5 else span)
            row = [random.choice(alphabet) if s in spans[-1] else "." for s in range(n_units)]
            letters.append("".join(row) + random.choice(alphabet))
        return cls(n_inputs, n_outputs, letters, spans)

    def simulation(self, folder, rule):
        n_units = len(self.letters)
        blocks = "".join(
            f"% {unit} 1 {span.start} {len(span)}\n{self.letters[unit][span.start : span.stop]}\n"
            for unit, span in enumerate(self.spans)
            if span
        )
        (folder / "random.net").write_text(
            f"definitions:\nnunits {n_units}\nninputs {self.n_inputs}\n"
            f"noutputs {self.n_outputs}\nend\nconstraints:\n{CONSTRAINTS}\nend\n"
            f"network:\n{blocks}end\nbiases:\n{''.join(row[-1] for row in self.letters)}\nend\n"
        )
        sim = pdpsim.Simulation(rule)
        sim.load_network(folder / "random.net")
        return sim


class Reference:
    """Starts from a simulation's weights, and shares nothing else with it."""

    def __init__(self, wiring, sim, **settings):
        self.wiring, self.settings, self.n = wiring, settings, len(wiring.letters)
        self.places = [(r, s) for r, span in enumerate(wiring.spans) if span for s in [*span, -1]]
        weights, biases = sim.weights.tolist(), sim.biases.tolist()
        self.weight = {(r, s): [*weights[r], biases[r]][s] for r, s in self.places}
        self.rate = {p: settings["lrate"] * self.letter(p).islower() for p in self.places}
        self.dweight, self.wed, self.last_wed = (dict.fromkeys(self.places, 0.0) for _ in range(3))
        self.activation = [0.0] * self.n + [1.0]  # The last is the biases' sender.
        self.net = [0.0] * self.n
        self.outputs = range(self.n - wiring.n_outputs, self.n)
        self.gcor = 0.0

    def letter(self, place):
        return self.wiring.letters[place[0]][place[1]]

    def summed(self, r):
        return sum(self.weight[r, s] * self.activation[s] for s in [*self.wiring.spans[r], -1])


class Backprop(Reference):
    def forward(self, crate):
        for r in range(self.wiring.n_inputs, self.n):
            self.net[r] = crate * self.summed(r) + (1 - crate) * self.net[r]
            self.activation[r] = logistic(self.net[r])

    def present(self, inputs, targets):
        act, settings = self.activation, self.settings
        for unit, value in enumerate(inputs):
            copies = value < 0 and value == int(value)
            act[unit] = settings["mu"] * act[unit] + act[int(-value)] if copies else value
        if settings["cascade"]:
            given, act[: len(inputs)] = act[: len(inputs)], [0.0] * len(inputs)
            self.forward(1)
            act[: len(inputs)] = given
            for _ in range(settings["ncycles"]):
                self.forward(settings["crate"])
        else:
            self.forward(1)
        error, delta = [0.0] * self.n, [0.0] * self.n
        for r, target in zip(self.outputs, targets, strict=True):
            if target >= 0:
                error[r] = {1: settings["tmax"], 0: 1 - settings["tmax"]}.get(target, target) - act[
                    r
                ]
        for r in reversed(range(self.wiring.n_inputs, self.n)):
            delta[r] = error[r] * act[r] * (1 - act[r])
            for s in self.wiring.spans[r]:
                error[s] += delta[r] * self.weight[r, s]
        for r, s in self.places:
            self.wed[r, s] += delta[r] * act[s]
        return sum(error[r] ** 2 for r in self.outputs)

    def update(self):
        for letter in LINKED:
            group = [place for place in self.places if self.letter(place).lower() == letter]
            self.wed |= dict.fromkeys(group, sum(self.wed[place] for place in group))
        self.gcor = cosine(list(self.wed.values()), list(self.last_wed.values()))
        for place, wed in self.wed.items():
            change = self.rate[place] * wed + self.settings["momentum"] * self.dweight[place]
            self.dweight[place] = change
            self.weight[place] += change
            if self.letter(place) in POSITIVE:
                self.weight[place] = max(0.0, self.weight[place])
            if self.letter(place) in NEGATIVE:
                self.weight[place] = min(0.0, self.weight[place])
        self.last_wed, self.wed = self.wed, dict.fromkeys(self.places, 0.0)

    def epoch(self, patterns):
        tss = 0.0
        for inputs, targets in patterns:
            tss += self.present(inputs, targets)
            if self.settings["lgrain"] == "pattern":
                self.update()
        if self.settings["lgrain"] == "epoch":
            self.update()
        return tss


class Associator(Reference):
    def present(self, inputs, targets):
        self.activation[: len(inputs)] = inputs
        respond = {
            "linear": lambda net: net,
            "threshold": lambda net: float(net > 0),
            "sigmoid": lambda net: logistic(net / self.settings["temp"]),
        }[self.settings["response"]]
        outputs = [respond(self.summed(r)) for r in self.outputs]
        pairs = list(zip(targets, outputs, strict=True))
        self.ndp = sum(t * o for t, o in pairs) / len(pairs)
        self.nvl = math.sqrt(sum(o * o for o in outputs) / len(pairs))
        self.vcor = cosine(targets, outputs)
        for r, s in self.places:
            target, output = pairs[r - self.outputs.start]
            amount = target if self.settings["hebb"] else target - output
            self.weight[r, s] += self.rate[r, s] * amount * self.activation[s]
        return sum((t - o) ** 2 for t, o in pairs)

    def epoch(self, patterns):
        return sum(self.present(inputs, targets) for inputs, targets in patterns)


def weights_at(sim, places):
    weights, biases = sim.weights, sim.biases
    return {(r, s): biases[r] if s < 0 else weights[r, s] for r, s in places}
