"""Commands that work on whole groups and projections, damage among them."""

from pathlib import Path

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.commands.training import telling_score
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.projections import Projection, projections_of
from pdpsim.model.steps import Steps
from pdpsim.model.values import full_name, listing, to_integer
from pdpsim.simulation.snapshot import Snapshot


@command("groups", journaled=False)
def groups(shell: Shell) -> None:
    """List the groups of units, with their sizes, their activation functions and the groups that
    feed them."""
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


@command("add group", "NAME SIZE:int")
def add_group(shell: Shell, name: str, size: int) -> None:
    """Add a group of hidden units. Use `add connection` to join it to the others."""
    shell.simulation.add_group(name, size)


@command("add context", "GROUP")
def add_context(shell: Shell, group: str) -> None:
    """Add context units, which remember a group's activations from the pattern before. For a hidden
    group this makes an Elman network, and for the outputs a Jordan network."""
    shell.simulation.add_context(group)


@command("remove group", "GROUP")
def remove_group(shell: Shell, group: str) -> None:
    """Remove a hidden group or a context, with its connections."""
    shell.simulation.remove_group(group)


@command("resize", "GROUP SIZE:int")
def resize(shell: Shell, group: str, size: int) -> None:
    """Change the number of units in a hidden group. Those that stay keep their weights."""
    shell.simulation.resize_group(group, size)


@command("rename", "GROUP NAME")
def rename(shell: Shell, group: str, name: str) -> None:
    """Give a group another name."""
    shell.simulation.rename_group(group, name)


@command("set shape", "GROUP ROWS [COLUMNS]")
def set_shape(shell: Shell, group: str, rows: str, columns: str | None) -> None:
    """Draw a group's units as a picture, filled row by row: `set shape input 8 8`. To stop that,
    use `set shape input none`."""
    if columns is not None:
        shape = to_integer(rows, "a number of rows"), to_integer(columns, "a number of columns")
    elif rows.lower() == "none":
        shape = None
    else:
        raise PdpError("expected rows and columns, such as 8 8, or none")
    shell.simulation.set_shape(group, shape)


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

    projection = projection_named(shell.simulation.need_network().network, receiver, sender)
    export.save_figure(ProjectionWeights(Snapshot.of(shell.simulation), projection), file)


def projection_named(network: Network, receiver: str, sender: str) -> Projection:
    return Projection(*(full_name(end, network.parts, "a group") for end in (receiver, sender)))


@command("random weights", "RECEIVER SENDER [SEED:int]")
def random_weights(shell: Shell, receiver: str, sender: str, seed: int | None) -> None:
    """Give the connections between two groups new random weights. With no SEED, the model's own is
    used."""
    shell.simulation.randomize(receiver, sender, seed)


@command("lesion units", "GROUP SHARE:number [SEED:int]")
def lesion_units(shell: Shell, group: str, share: float, seed: int | None) -> Steps[None]:
    """Silence a share of a group's units, chosen at random: 0.25 is a quarter. With no SEED, the
    model's own is used."""
    shell.simulation.lesion_units(group, share, seed)
    return telling_score(shell)


@command("lesion connections", "RECEIVER SENDER SHARE:number [SEED:int]")
def lesion_connections(
    shell: Shell, receiver: str, sender: str, share: float, seed: int | None
) -> Steps[None]:
    """Cut a share (0 to 1) of the connections between two groups, chosen at random."""
    shell.simulation.lesion_connections(receiver, sender, share, seed)
    return telling_score(shell)


@command("lesion noise", "RECEIVER SENDER DEVIATION:number [SEED:int]")
def lesion_noise(
    shell: Shell, receiver: str, sender: str, deviation: float, seed: int | None
) -> Steps[None]:
    """Add random noise, with this standard deviation, to the weights between two groups."""
    shell.simulation.lesion_noise(receiver, sender, deviation, seed)
    return telling_score(shell)


@command("heal")
def heal(shell: Shell) -> Steps[None]:
    """Undo every lesion exactly. Weights that were not damaged keep what they have learned."""
    was_damaged = shell.simulation.need_network().network.lesion is not None
    shell.simulation.heal()
    return telling_score(shell, "Healed." if was_damaged else "There is no damage to heal.")
