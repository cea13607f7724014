"""A document as a project file, and back.

The kernels do not check their indices, so everything that is read is checked here.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pdpsim.engine.arrays import arrays_in
from pdpsim.formats import pdp
from pdpsim.formats.pdp import Archive, CurveHeader, Header, NetworkHeader, SampleHeader, expect
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.curve import MAX_POINTS, Curve
from pdpsim.model.groups import are_in_order
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_UNITS, check_limit
from pdpsim.model.measures import TSS, Score
from pdpsim.model.network import BASIC_CONSTRAINTS, Lesion, Network, Status
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import ARRAYS, TEST, PatternSet, check_pattern_count
from pdpsim.model.steps import finish
from pdpsim.model.views import MOST_EPOCHS, Views
from pdpsim.model.wiring import grouped_by_depth
from pdpsim.programs import program_named
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.notebook_file import notebook_parts, read_notebook
from pdpsim.simulation.timeline import MAX_EARLIER_CURVES, Change, EarlierRun, Sample, Timeline

_NETWORK_ARRAYS = ("first", "count", "letter", "status")
# fmt: off
SAVED = {
    "weights": "weights", "activations": "activation", "net-inputs": "net", "errors": "error",
    "deltas": "delta", "targets": "target", "order": "order", "pattern-errors": "pattern_error",
    "pattern": "stats.patno", "pss": "stats.pss", "tss": "stats.tss", "epoch": "clock.epoch",
    "in-pass": "clock.open", "position": "clock.position", "phase": "clock.phase",
    "in-interlude": "clock.interlude", "must-shuffle": "clock.mix", "shuffled": "clock.shuffled",
    "presented": "clock.presented", "running-sum": "clock.sum", "random": "clock.random",
}
"""For each name in the file, where a run's `arrays` have it. `Program.saved` adds to these."""
# fmt: on


def save_project(path: Path, document: Document) -> None:
    run, timeline = document.run, document.timeline
    network, patterns, (state, numbers) = run.network, run.patterns, saved_parts(run)
    curves = timeline.curves
    runs = [*timeline.earlier, EarlierRun(timeline.curve, timeline.samples, timeline.traits)]
    arrays = {f"network/{name}": getattr(network, name) for name in _NETWORK_ARRAYS}
    arrays |= {f"patterns/{name}": getattr(patterns, name) for name in ARRAYS}
    if not patterns.has_targets:
        del arrays["patterns/targets"]
    arrays |= {f"run/{name}": array for name, array in state.items()}
    arrays |= {f"curves/{k}": np.stack([curve.low, curve.high]) for k, curve in enumerate(curves)}
    if network.lesion:
        arrays |= {f"lesion/{name}": array for name, array in vars(network.lesion).items()}
    stills = _stills(document)
    arrays |= {f"stills/{epoch}": weights for epoch, weights in stills.items()}
    notebook, kept = notebook_parts(document.notebook)
    settings = {**document.other_settings, run.program.name: run.settings}
    header = Header(
        title=document.title,
        rule=run.program.name,
        settings={program: dict(values) for program, values in settings.items()},
        network=NetworkHeader(
            network.groups,
            network.names,
            network.constraints,
            dict(network.own_rates),
            network.encoding,
            positions=network.positions,
            sigmas=network.sigmas,
            lists_biases=network.lists_biases,
            is_one_way=network.is_one_way,
        ),
        pattern_names=patterns.names,
        labels={title: texts.tolist() for title, texts in patterns.labels.items()},
        negatives=patterns.negatives,
        stage=patterns.stage,
        stale=run.edited,
        template=document.template,
        numbers={name: _finite(number.item()) for name, number in numbers.items()},
        test_random=run.test_random,
        curves=[_curve_header(each, patterns) for each in runs],
        changes=timeline.changes,
        lesson_place=document.lesson_place,
        views=document.views,
        stills=tuple(stills),
        journal=document.journal.to_save(),
        notebook=notebook,
    )
    pdp.write(path, header, arrays | kept)


def load_project(path: Path) -> Document:
    with pdp.reading(path) as archive:
        header = archive.header
        settings = {
            program: _settings(program, values) for program, values in header.settings.items()
        }
        if not header.network.names and (notebook := read_notebook(archive)).summary:
            return replace(Document.empty(program_named(header.rule)), notebook=notebook)
        network = _network(archive)
        program = program_named(header.rule)
        if "lesion/places" in archive:
            network = replace(network, lesion=_lesion(archive, network, 1 + len(program.per_place)))
        run = Run.start(program, network, _patterns(archive, network), settings[program.name])
        _restore_state(archive, run)
        expect(header.template is None or header.template.is_sound, "its template is faulty")
        journal = replace(Journal.of(header.journal), inherited=header.inherited_journal)
        timeline = replace(_timeline(archive, run.patterns), stills=_read_stills(archive, run))
        parts = header.template, settings, header.title, _checked(header.views)
        return Document(
            run,
            timeline,
            *parts,
            journal=journal,
            notebook=read_notebook(archive),
            lesson_place=header.lesson_place,
        )


def _stills(document: Document) -> dict[int, Floats]:
    """The weights at the epochs that are shown side by side, if the wiring was then as now."""
    view, timeline, now, found = document.views.similarity, document.timeline, document.network, {}
    for epoch in view.epochs if view else ():
        if source := timeline.source_of(epoch):
            then = source.network
            if then.groups == now.groups and np.array_equal(then.ends(), now.ends()):
                found[epoch] = finish(timeline.recalling(epoch)).weights
    return found


def _read_stills(archive: Archive, run: Run) -> dict[int, Run]:
    expect(len(archive.header.stills) <= MOST_EPOCHS, "it keeps too many epochs")
    stills = {epoch: run.copy() for epoch in archive.header.stills}
    for epoch, still in stills.items():
        still.weights[:] = archive.array(f"stills/{epoch}", np.float64, run.network.size)
        expect(np.all(np.abs(still.weights) <= MAX_MAGNITUDE), "a weight is not a finite number")
    return stills


def _checked(views: Views) -> Views:
    epochs = views.similarity.epochs if views.similarity else ()
    is_sound = list(epochs) == sorted({epoch for epoch in epochs if 0 <= epoch <= 2**53})
    expect(is_sound and len(epochs) <= MOST_EPOCHS, "its figure's epochs are impossible")
    return views


def _finite(number: float) -> float:
    """JSON has no infinity."""
    return float(np.nan_to_num(number)) if isinstance(number, float) else number


def saved_parts(run: Run) -> tuple[dict[str, Array], dict[str, Array]]:
    """Views of what is saved of a run, by their names in the file: arrays, then single numbers."""
    arrays, numbers = {}, {}
    if run.network.receivers.start < run.network.n_inputs:
        arrays["external-inputs"] = run.arrays.external
    for source, paths in (run.arrays, SAVED), (run.state, run.program.saved):
        found = dict(arrays_in(source))
        for name, path in paths.items():
            if path in found:
                arrays[name] = found[path]
            else:
                record, _, field = path.rpartition(".")
                numbers[name] = found[record][field]
    return arrays, numbers


def _settings(program_name: str, values: Settings) -> Settings:
    program = program_named(program_name)
    settings = program.defaults()
    for name, value in values.items():
        settings = program.parameters[name].write(settings, value)
    return settings


def _network(archive: Archive) -> Network:
    header = archive.header.network
    n_units = len(header.names)
    check_limit(n_units, MAX_UNITS, "units")
    groups = header.groups
    expect(
        all(group.size > 0 and group.activation in (None, *ACTIVATIONS) for group in groups)
        and sum(group.size for group in groups) == n_units
        and len({group.name for group in groups}) == len(groups) > 0
        and groups[0].takes_input
        and all(group.shape_fits for group in groups)
        and are_in_order(groups),
        "its groups are impossible",
    )
    first, count = (archive.array(f"network/{n}", np.int64, n_units) for n in _NETWORK_ARRAYS[:2])
    inside = (first >= 0) & (first <= n_units) & (count >= 0) & (count <= n_units - first)
    expect(inside.all(), "a connection lies outside the network")
    network = Network.unconnected(groups, first, count)
    network.letter[:] = archive.array("network/letter", np.uint8, network.size)
    network.status[:] = archive.array("network/status", np.uint8, network.size)
    expect(
        header.constraints[: len(BASIC_CONSTRAINTS)] == BASIC_CONSTRAINTS
        and all(abs(c.value) <= MAX_MAGNITUDE and abs(c.sign) <= 1 for c in header.constraints)
        and network.letter.max() < len(header.constraints) <= 256
        and network.status.max() <= max(Status)
        and max(header.own_rates, default=0) < network.size,
        "a weight's constraint is unknown",
    )
    expect(len(header.sigmas) in (0, n_units), "a sigma is missing")
    expect(len(header.positions) in (0, n_units), "a unit's position is missing")
    if encoding := header.encoding:
        expect(
            encoding.widths == (network.n_inputs, network.n_outputs)
            and 0 <= encoding.table_width <= 4 * MAX_UNITS
            and all(c.unit > 0 and not (c.classes and c.is_scaled) for c in encoding.columns),
            "its columns do not fit its units",
        )
    network = replace(
        network,
        names=header.names,
        positions=header.positions,
        constraints=header.constraints,
        own_rates=header.own_rates,
        encoding=encoding,
        sigmas=header.sigmas,
        lists_biases=header.lists_biases,
        is_one_way=header.is_one_way,
    )
    return grouped_by_depth(network) if header.layers_unknown else network


def _lesion(archive: Archive, network: Network, rows: int) -> Lesion:
    units, places = (archive.integers(f"lesion/{name}") for name in ("units", "places"))
    status = archive.array("lesion/status", np.uint8, len(places))
    values = archive.array("lesion/values", np.float64, rows, len(places))
    expect(
        np.all((units >= 0) & (units < network.n_units))
        and np.all((places >= 0) & (places < network.size) & (status <= max(Status)))
        and np.all(np.abs(values) <= MAX_MAGNITUDE),
        "its lesion is impossible",
    )
    return Lesion(units, places, status, values)


def _patterns(archive: Archive, network: Network) -> PatternSet:
    header, count = archive.header, len(archive.header.pattern_names)
    n_targets = network.n_outputs if "patterns/targets" in archive else 0
    check_pattern_count(count, network.n_inputs + n_targets)
    patterns = PatternSet.of(
        archive.array("patterns/inputs", np.float64, count, network.n_inputs),
        archive.array("patterns/targets", np.float64, count, n_targets) if n_targets else None,
        header.pattern_names,
    )
    columns: dict[str, Any] = {
        name: archive.array(f"patterns/{name}", getattr(patterns, name).dtype, count)
        for name in ("held_out", "frequency", "starts")
        if name == "held_out" or f"patterns/{name}" in archive  # Format 1 has only that.
    }
    labels = {title: np.array(texts, str) for title, texts in header.labels.items()}
    patterns = replace(
        patterns, labels=labels, negatives=header.negatives, stage=header.stage, **columns
    )
    expect(all(len(texts) == count for texts in labels.values()), "a label is missing")
    frequency = patterns.frequency
    expect(np.all((frequency >= 0) & (frequency <= MAX_MAGNITUDE)), "a frequency is impossible")
    return patterns


def _restore_state(archive: Archive, run: Run) -> None:
    interludes = 0, run.arrays.clock["interlude"][0]  # A rule that has them starts with one.
    arrays, numbers = saved_parts(run)
    for name, array in arrays.items():
        array[...] = archive.array(f"run/{name}", array.dtype, *array.shape)
    for name, number in numbers.items():
        number[0] = archive.header.numbers[name]
    run.test_random, run.edited = int(np.uint64(archive.header.test_random)), archive.header.stale
    clock, order = run.arrays.clock[0], run.arrays.order
    expect(np.all(np.abs(run.weights) <= MAX_MAGNITUDE), "a weight is not a finite number")
    expect(
        np.array_equal(np.sort(order), np.sort(run.patterns.epoch.rows))
        and clock["open"] in (0, 1)
        and clock["interlude"] in interludes
        and 0 <= clock["position"] <= run.epoch_length
        and 0 <= run.epochs_done <= 2**60
        and 0 <= clock["presented"] <= 2**61
        and 0 <= clock["phase"] < run.program.phases
        and run.program.is_sound(run),
        "the run's position is impossible",
    )


def _timeline(archive: Archive, patterns: PatternSet) -> Timeline:
    expect(1 <= len(archive.header.curves) <= MAX_EARLIER_CURVES + 1, "its curves are missing")
    runs = []
    for k, header in enumerate(archive.header.curves):
        points = -(-header.length // header.stride)
        expect(points <= MAX_POINTS, "a curve is too long")
        low, high = archive.array(f"curves/{k}", np.float64, 2, points)
        curve = Curve(header.start, header.length, header.stride, low, high)
        samples = tuple(_sample(sample, patterns) for sample in header.samples)
        runs.append(EarlierRun(curve, samples, header.traits))
    changes = tuple(Change(*change) for change in archive.header.changes)
    return Timeline(runs[-1].curve, runs[-1].samples, changes, runs[-1].traits, tuple(runs[:-1]))


def _sample(header: SampleHeader, patterns: PatternSet) -> Sample:
    errors, scores = header.pattern_errors, header.scores
    traced = np.array(errors, float) if errors and len(errors) == len(patterns) else None
    if TEST in scores and not scores[TEST].patterns:  # As format 1 leaves it.
        count, key = len(patterns.test_rows), patterns.set_keys.get(TEST, 0)
        scores[TEST] = Score(max(1, count), key, scores[TEST].values)
    expect(
        all(s.patterns > 0 and TSS.name in s.values for s in scores.values()), "a score is faulty"
    )
    return Sample(header.epoch, traced, patterns.names, scores)


def _curve_header(run: EarlierRun, patterns: PatternSet) -> CurveHeader:
    samples = []
    for sample in run.samples:
        errors = sample.errors_of(patterns)
        scores = {
            name: score._replace(values={m: _finite(value) for m, value in score.values.items()})
            for name, score in sample.scores.items()
        }
        samples.append(
            SampleHeader(sample.epoch, None if errors is None else errors.tolist(), scores)
        )
    curve = run.curve
    return CurveHeader(curve.start, curve.length, curve.stride, samples, dict(run.traits))
