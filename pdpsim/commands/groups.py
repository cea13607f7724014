"""Commands that work on whole groups and projections, damage among them."""

from pathlib import Path

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.training import telling_score
from pdpsim.model.projections import Projection, projections_of
from pdpsim.model.steps import Steps
from pdpsim.model.values import full_name, listing
from pdpsim.simulation.snapshot import Snapshot


@command("groups", journaled=False)
def groups(shell: Shell) -> None:
    """List the groups, with their sizes, their functions and the groups that they hear from."""
    network, lines = shell.simulation.need_network().network, []
    for group, units in network.spans.items():
        inside = [name for name, part in network.parts.items() if part.start in units]
        senders = [p.sender for p in projections_of(network) if p.receiver in inside]
        facts = [
            f"{group.size:,} {group.activation or ''}".strip(),
            f"made of {listing(inside[1:])}" * (len(inside) > 2),
            f"a copy of {group.copies}" * bool(group.copies),
            f"from {listing(list(dict.fromkeys(senders)))}" * bool(senders),
        ]
        lines.append(f"{group.name}: {', '.join(filter(None, facts))}")
    shell.say("\n".join(lines))


@command("add group", "NAME N")
def add_group(shell: Shell, name: str, size: int) -> None:
    """Add a group of N hidden units. Use `add connection` to join it to the others."""
    shell.simulation.add_group(name, size)


@command("add context", "GROUP")
def add_context(shell: Shell, group: str) -> None:
    """Add units that hold a group's activations from the pattern before: Elman's context for a
    hidden group, and Jordan's for the outputs."""
    shell.simulation.add_context(group)


@command("remove group", "GROUP")
def remove_group(shell: Shell, group: str) -> None:
    """Remove a hidden group or a context, with its connections."""
    shell.simulation.remove_group(group)


@command("resize", "GROUP N")
def resize(shell: Shell, group: str, size: int) -> None:
    """Give a hidden group N units. Those that stay keep their weights."""
    shell.simulation.resize_group(group, size)


@command("rename", "GROUP NAME")
def rename(shell: Shell, group: str, name: str) -> None:
    """Give a group another name."""
    shell.simulation.rename_group(group, name)


@command("order classes", "COLUMN [CLASS...]")
def order_classes(shell: Shell, column: str, classes: list[str]) -> None:
    """Put a column's classes in this order, or with none named, in the order of the table's rows.
    What the network has learned stays."""
    shell.simulation.order_classes(column, classes)


@command("save figure projection", "RECEIVER SENDER NEWFILE")
def save_projection(shell: Shell, receiver: str, sender: str, file: Path) -> None:
    """Save the weights between two groups, as .png, .svg or .pdf."""
    from pdpsim.figures import export  # Qt is loaded only when something is drawn.
    from pdpsim.figures.projection import ProjectionWeights

    parts = shell.simulation.need_network().network.parts
    projection = Projection(*(full_name(end, parts, "a group") for end in (receiver, sender)))
    export.save_figure(ProjectionWeights(Snapshot.of(shell.simulation), projection), file)


@command("random weights", "RECEIVER SENDER [N]")
def random_weights(shell: Shell, receiver: str, sender: str, seed: int | None) -> None:
    """Give the connections between two groups new random weights, from the run's seed or seed N."""
    shell.simulation.randomize(receiver, sender, seed)


@command("lesion units", "GROUP X [N]")
def lesion_units(shell: Shell, group: str, share: float, seed: int | None) -> Steps[None]:
    """Silence a share X (0 to 1) of a group's units, chosen by the run's seed or by seed N."""
    shell.simulation.lesion_units(group, share, seed)
    return telling_score(shell)


@command("lesion connections", "RECEIVER SENDER X [N]")
def lesion_connections(
    shell: Shell, receiver: str, sender: str, share: float, seed: int | None
) -> Steps[None]:
    """Cut a share X (0 to 1) of the connections between two groups. N is the seed."""
    shell.simulation.lesion_connections(receiver, sender, share, seed)
    return telling_score(shell)


@command("lesion noise", "RECEIVER SENDER X [N]")
def lesion_noise(
    shell: Shell, receiver: str, sender: str, deviation: float, seed: int | None
) -> Steps[None]:
    """Add noise with standard deviation X to the weights between two groups. N is the seed."""
    shell.simulation.lesion_noise(receiver, sender, deviation, seed)
    return telling_score(shell)


@command("heal")
def heal(shell: Shell) -> Steps[None]:
    """Undo every lesion exactly. Weights that were not damaged keep what they have learned."""
    was_damaged = shell.simulation.need_network().network.lesion is not None
    shell.simulation.heal()
    return telling_score(shell, "Healed." if was_damaged else "There is no damage to heal.")
