"""Commands that build and change the network and the patterns."""

from pdpsim.commands.shell import Shell
from pdpsim.commands.table import command
from pdpsim.formats.matching import encoding_of
from pdpsim.model.encoding import scales_of, typed_values
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.generators import KINDS, TEST_SHARE
from pdpsim.model.negatives import WORDS
from pdpsim.model.values import full_name, to_integer

_WIRING_OPTIONS = ("skip", "chain")


@command("build", "SIZE...")
def build(shell: Shell, words: list[str]) -> None:
    """Build a network from the sizes of its layers, such as `build 2 3 1`. Add the word skip to
    connect each layer to all earlier ones, or chain to connect each hidden unit to those before it
    in its layer."""
    sizes = [to_integer(word, "a layer's size", 1) for word in words if not word.isalpha()]
    options = {full_name(word, _WIRING_OPTIONS, "an option") for word in words if word.isalpha()}
    shell.simulation.new_network(sizes, skip="skip" in options, chain="chain" in options)


@command("add hidden")
def add_hidden(shell: Shell) -> None:
    """Add a hidden unit, wired like the last one."""
    shell.simulation.add_hidden_unit()


@command("remove hidden", "UNIT")
def remove_hidden(shell: Shell, unit: str) -> None:
    """Remove a hidden unit and its connections."""
    shell.simulation.remove_hidden_unit(unit)


@command("add unit", "NAME [GROUP] [ACROSS:number] [DOWN:number]")
def add_unit(
    shell: Shell, name: str, group: str | None, across: float | None, down: float | None
) -> None:
    """Add a unit with no connections to a network that settles. It joins GROUP, or else the last
    group. ACROSS and DOWN say where it is drawn, as for `move unit`."""
    if across is not None and down is None:
        raise PdpError("expected two numbers for a position: across and down")
    position = None if across is None or down is None else (across, down)
    shell.simulation.add_unit(name, group, position)


@command("remove unit", "UNIT")
def remove_unit(shell: Shell, unit: str) -> None:
    """Remove a unit and its connections from a network that settles."""
    shell.simulation.remove_unit(unit)


@command("move unit", "UNIT ACROSS:number DOWN:number")
def move_unit(shell: Shell, unit: str, across: float, down: float) -> None:
    """Say where a unit of a network that settles is drawn: across and down, each from 0 to 100."""
    shell.simulation.move_unit(unit, (across, down))


@command("clear inputs")
def clear_inputs(shell: Shell) -> None:
    """In a network that settles, remove all the inputs that you have given to units."""
    shell.simulation.set_inputs({}, clear=True)


@command("add connection", "RECEIVER SENDER")
def add_connection(shell: Shell, receiver: str, sender: str) -> None:
    """Connect two units, with a weight of 0. Name two groups to connect all their units, with the
    weights that a reset would give."""
    shell.simulation.connect(receiver, sender)


@command("remove connection", "RECEIVER SENDER")
def remove_connection(shell: Shell, receiver: str, sender: str) -> None:
    """Remove the connection between two units, or all those between two groups."""
    shell.simulation.disconnect(receiver, sender)


@command("freeze bias", "UNIT")
@command("freeze weight", "RECEIVER SENDER")
def freeze(shell: Shell, receiver: str, sender: str | None = None) -> None:
    """Keep this weight or bias at its present value, through training and resets."""
    shell.simulation.freeze(receiver, sender)


@command("unfreeze bias", "UNIT")
@command("unfreeze weight", "RECEIVER SENDER")
def unfreeze(shell: Shell, receiver: str, sender: str | None = None) -> None:
    """Let a frozen weight or bias learn again."""
    shell.simulation.freeze(receiver, sender, frozen=False)


@command("add pattern", "NAME [VALUE...]")
def add_pattern(shell: Shell, name: str, words: list[str]) -> None:
    """Add a pattern. Give its inputs and then its targets, as the pattern table shows them. With no
    values, every unit is at 0."""
    n_inputs, n_outputs = shell.simulation.need_network().patterns.widths
    encoding = encoding_of(shell.simulation.network)
    columns = encoding.columns if n_outputs else encoding.inputs
    values = typed_values(columns, words) if words else scales_of(columns)[0].tolist()
    shell.simulation.add_pattern(name, values[:n_inputs], values[n_inputs:])


@command("remove patterns", "PATTERN...")
def remove_patterns(shell: Shell, patterns: list[str]) -> None:
    """Remove patterns."""
    before = len(shell.simulation.patterns)
    shell.simulation.remove_patterns(patterns)
    shell.say(f"Removed {counted(before - len(shell.simulation.patterns), 'pattern')}.")


@command("fill", "ROW:int COLUMN:int WIDTH:int VALUE...")
def fill(shell: Shell, row: int, column: int, width: int, values: list[str]) -> None:
    """Write values into the pattern table, starting at ROW and COLUMN, with WIDTH values to a row.
    Both count from 0: column 0 is the name, and the inputs and the targets follow. The table grows
    to fit. For example, `fill 0 1 2 .5 .5` sets the first pattern's first two inputs."""
    if not width or len(values) % width:
        raise PdpError(f"{len(values)} values do not make whole rows of {width}")
    shell.simulation.edit_patterns(
        (row + k // width, column + k % width, value) for k, value in enumerate(values)
    )


@command("hold out", "PATTERN...")
def hold_out(shell: Shell, patterns: list[str]) -> None:
    """Keep patterns out of training, as a test set."""
    shell.simulation.hold_out(patterns)


@command("hold test", "[SHARE:number]")
def hold_test(shell: Shell, share: float | None) -> None:
    """Keep a share of each class out of training, as a test set. The share is 0.2 unless you give
    another, and the model's seed chooses the patterns."""
    shell.simulation.hold_test_set(TEST_SHARE if share is None else share)


@command("hold in", "[PATTERN...]")
def hold_in(shell: Shell, patterns: list[str]) -> None:
    """Return these held-out patterns to training or, with none named, all of them."""
    simulation = shell.simulation
    simulation.hold_out(patterns or simulation.patterns.test_rows.tolist(), held_out=False)


@command("negatives", "SIDE [MEANING]", choices=WORDS)
def negatives(shell: Shell, side: str, meaning: str | None) -> None:
    """Choose how backprop reads negative numbers. SIDE is inputs or targets. MEANING is values (as
    they are), off (-1 is read as 0) or codes (as in 1988: an input copies another unit's
    activation, and a target is ignored)."""
    side = full_name(side, WORDS, "a side of the patterns")
    if meaning is not None:
        shell.simulation.read_negatives(side, meaning)
    now = getattr(shell.simulation.patterns.negatives, side)
    shell.say(f"Negative {side} are {WORDS[side][now]}.")


@command("generate", "KIND [SIZE:int]", choices=KINDS)
def generate(shell: Shell, kind: str, size: int | None) -> None:
    """Make a classic set of patterns, as in `generate parity 4`. If the network does not fit it, a
    new one is built. The model's seed chooses the points of blobs, circle and spiral."""
    shell.simulation.generate(kind, size)


@command("random targets", "[SEED:int]")
def random_targets(shell: Shell, seed: int | None) -> None:
    """Give every pattern random targets of 0 or 1. With no SEED, the model's own is used."""
    shell.simulation.randomize_targets(seed)


@command("random subset", "COUNT:int [SEED:int]")
def random_subset(shell: Shell, count: int, seed: int | None) -> None:
    """Train on COUNT patterns chosen at random, and hold out the rest. With no SEED, the model's
    own is used."""
    shell.simulation.choose_subset(count, seed)
