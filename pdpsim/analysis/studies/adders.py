"""The networks of the addition paper, and the settings that its studies share."""

from pdpsim.model import wiring
from pdpsim.simulation import Simulation

SOURCE = "Kawecki (1992)"
METHOD = (
    "Backprop takes the patterns in order, with momentum 0.9. A run is solved if its total error "
    "(tss) falls below 0.05 within 10,000 epochs."
)

# To each unit: from a2 and b2, from a1 and b1, from h1, from h2, and the bias.
_CARRYING = {
    "h1": (0, 10, None, None, -15),
    "h2": (10, 0, 10, None, -15),
    "fours": (0, 0, 0, 10, -5),
    "twos": (10, 0, 10, -20, -5),
    "ones": (0, 10, -20, 0, -5),
}


def adder(hidden: int) -> Simulation:
    """It adds two 2-bit numbers. Each unit hears from the inputs and all earlier hidden units."""
    simulation = Simulation("bp")
    simulation.new_network([4, *[1] * hidden, 3], skip=True)
    simulation.generate("addition", 2)
    simulation.set(lrate=0.2, ecrit=0.05, nepochs=10_000)
    title = f"Binary adder {wiring.shape(simulation.network)}"
    simulation.editor.update(title=title)
    return simulation


def adder_with_only_h2_to_fours() -> Simulation:
    simulation = adder(2)
    for sender in "a2", "a1", "b2", "b1", "h1":
        simulation.disconnect("fours", sender)
    return simulation


def hand_set_adder(scale: float) -> Simulation:
    """h1 carries from the ones, and h2 from the twos."""
    simulation = adder(2)
    senders = ("a2", "b2"), ("a1", "b1"), ("h1",), ("h2",), (None,)
    for receiver, weights in _CARRYING.items():
        for group, weight in zip(senders, weights, strict=True):
            for sender in group if weight is not None else ():
                simulation.set_weight(receiver, sender, scale * (weight or 0))
    return simulation
