"""Commands that train, and that say how it went."""

from pdpsim.analysis.diagnose.verdict import finding_verdict
from pdpsim.commands.shell import Shell, Trouble
from pdpsim.commands.table import command
from pdpsim.model.errors import PdpError
from pdpsim.model.speed import FLAT_OUT, Speed
from pdpsim.model.steps import Steps
from pdpsim.model.values import listing, to_number
from pdpsim.simulation.runner import Ending, Outcome
from pdpsim.simulation.scoring import current_scores


@command("strain", classic=True)
def strain(shell: Shell) -> Steps[None]:
    """Train for up to `nepochs` epochs, with the patterns in order."""
    return reporting(shell, shell.simulation.runner.training(shuffle=False))


@command("ptrain", classic=True)
def ptrain(shell: Shell) -> Steps[None]:
    """Train for up to `nepochs` epochs, with the patterns in a new random order each time."""
    return reporting(shell, shell.simulation.runner.training(shuffle=True))


@command("train", "[EPOCHS:int]")
def train(shell: Shell, epochs: int | None) -> Steps[None]:
    """Train, as the Train button does: for up to `nepochs` epochs, unless you give another number.
    `set mode shuffle` chooses the order of the patterns."""
    return reporting(shell, shell.simulation.runner.training(epochs))


@command("step", "[SIZE]", choices=("pattern", "epoch", "stage", "cycle"))
def step(shell: Shell, size: str | None) -> Steps[None]:
    """Take one small step of training. SIZE is pattern, epoch or, in CHIR, stage. A network that
    settles steps by a cycle."""
    outcome = yield from shell.simulation.runner.stepping(size)
    if outcome.solved:
        yield from _telling(shell, outcome)


@command("speed", "RATE | [epochs/patterns/cycles]", choices=("max",), journaled=False)
def speed(shell: Shell, rate: str) -> None:
    """Set the window's Speed for this model: `speed 30` is 30 epochs a second, and `speed 2
    patterns` is 2 patterns a second. `speed max` is as fast as possible. A terminal ignores
    this."""
    # Another command may follow on the same line, so only these words are taken for the unit.
    word = (shell.words.peek() or "") if shell.words.more_on_line else ""
    if (unit := word.lower().removesuffix("s")) in ("epoch", "pattern", "cycle"):
        shell.words.take("a unit")
    if rate.lower() == "max":
        shell.host.set_speed(FLAT_OUT)
    elif 0.01 <= (number := to_number(rate, "a speed (a number, or max)")) <= 1e6:
        shell.host.set_speed(Speed(number, "pattern" if unit == "pattern" else "epoch"))
    else:
        raise PdpError(f"expected a speed from 0.01 to 1,000,000, or max, found {rate}")


@command("score")
def score(shell: Shell) -> Steps[None]:
    """Say how many patterns of each set the network now gets right, and their total error (tss)."""
    run = shell.simulation.need_network()
    if not (scores := (yield from current_scores(shell.simulation.document))):
        raise PdpError("a score needs patterns with targets, and there are none")
    lines = [f"{name}: {s} right ({s.share:.1%}), tss {s.tss:.4f}" for name, s in scores.items()]
    shell.say("\n".join([*lines, str(run.judge)]))


def telling_score(shell: Shell, lead: str = "") -> Steps[None]:
    """Say what an edit did, and the score that it leaves."""
    remarks = shell.simulation.remarks
    lead = " ".join([lead, *remarks]).strip()
    remarks.clear()
    scores = yield from current_scores(shell.simulation.document)
    tallies = [f"{name} {score}" for name, score in scores.items()]
    shell.say(f"{lead} {f'Patterns right: {listing(tallies, most=4)}.' * bool(scores)}".strip())


def reporting(shell: Shell, training: Steps[Outcome]) -> Steps[None]:
    """Train, and then say what is true of the run."""
    yield from _telling(shell, (yield from training))


def _telling(shell: Shell, outcome: Outcome) -> Steps[None]:
    if outcome.ending is Ending.INTERRUPTED:
        return  # It would hide the message of the command that ended it, such as `example`.
    if not shell.simulation.program.takes_targets:
        shell.say(outcome.message)
        return
    verdict = yield from finding_verdict(shell.simulation.document)
    if outcome.ending is Ending.RAN_ALL_EPOCHS:
        text = f"Epoch {outcome.epoch:,}: {verdict}"
    else:
        text = f"{outcome.message} {verdict if verdict.is_trouble else f'{verdict.tally}.'}"
    shell.say(Trouble(text) if verdict.is_trouble else text)
