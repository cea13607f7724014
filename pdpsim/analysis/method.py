"""The method behind a figure or a result: enough to tell what was run, and to run it again.

The words are the labels on screen.
"""

from pdpsim.model.errors import counted
from pdpsim.model.parameters import NO_PART_IN_LEARNING, Value, spelled
from pdpsim.model.steps import finish
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document
from pdpsim.simulation.scoring import current_scores

_MOST_CHANGES = 8


def method_lines(document: Document) -> tuple[str, ...]:
    """The model, how far it has come, and its settings. It tests the model if training has not."""
    if not document.network.n_units:
        return ()
    return (*_model(document), *_progress(document), *_settings(document.run))


def setup_lines(document: Document) -> tuple[str, ...]:
    """Without the epoch, the score and the seed, for runs that each start afresh."""
    return (*_model(document), _settings(document.run)[0]) if document.network.n_units else ()


def _model(document: Document) -> list[str]:
    run, network = document.run, document.network
    groups = ", ".join(f"{group.name} {group.size:,}" for group in network.groups)
    facts = [f"units: {groups}"]
    if len(run.patterns):
        facts.append(counted(len(run.patterns), "pattern"))
    if run.program.takes_targets:
        facts.append(f"output biases {network.output_bias_state}")
    if network.lesion:
        facts.append("damaged")
    return [
        f"Model: {document.title or 'Untitled'} ({'; '.join(facts)})",
        f"{'Learning rule' if run.program.learns else 'Kind of model'}: {run.program.title}",
    ]


def _progress(document: Document) -> list[str]:
    run = document.run
    lines = [f"{run.program.axis.capitalize()}: {run.epoch:,}"]
    if scores := finish(current_scores(document)):
        sets = (f"{name} {score} right, tss {score.tss:.4f}" for name, score in scores.items())
        lines.append(f"Score: {'; '.join(sets)}")
    elif run.epoch and not run.program.learns:
        lines.append(f"Score: {run.program.measure.label} {run.program.measured(run):.4f}")
    changes = [f"at {when:,}, {what}" for when, what in document.timeline.changes]
    if len(changes) > _MOST_CHANGES:
        changes[:-_MOST_CHANGES] = [f"{len(changes) - _MOST_CHANGES:,} earlier ones"]
    if changes:
        lines.append(f"Changes on the way: {'; '.join(changes)}")
    return lines


def _settings(run: Run) -> list[str]:
    """All that the form offers and that bear on the outcome; then the seed."""
    program = run.program
    left_out = {"seed", *NO_PART_IN_LEARNING, *program.idle_parameters(run.settings)}
    settings = [
        f"{parameter.label} {_shown(parameter.read(run.settings))}"
        for parameter in program.parameters.values()
        if program.uses(parameter.name)
        and parameter.name not in left_out
        and (parameter.shown != "never" or parameter.read(run.settings) != parameter.default)
    ]
    seed = [f"Seed: {run.settings['seed']}"] if program.uses("seed") else []
    return [f"Settings: {'; '.join(settings)}", *seed]


def _shown(value: Value) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else spelled(value)
