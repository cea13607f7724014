"""A document as a project file, and back.

The kernels do not check their indices, so everything that is read is checked here.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from pdpsim.formats import pdp
from pdpsim.formats.pdp import Archive, CurveHeader, Header, NetworkHeader, expect
from pdpsim.learning import rule_named
from pdpsim.model.arrays import Array
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import BASIC_CONSTRAINTS, Network, Status, check_sizes
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet, check_pattern_count
from pdpsim.simulation.curve import MAX_POINTS, Curve
from pdpsim.simulation.history import Document
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.run import Run
from pdpsim.simulation.timeline import MAX_EARLIER_CURVES, Sample, Timeline

_NETWORK_ARRAYS = ("first", "count", "letter", "status")
_PATTERN_ARRAYS = ("inputs", "targets", "held_out")


def save_project(path: Path, document: Document) -> None:
    run, timeline = document.run, document.timeline
    network, patterns, state = run.network, run.patterns, _state_arrays(run)
    curves = [*timeline.earlier, timeline.curve]
    arrays = {f"network/{name}": getattr(network, name) for name in _NETWORK_ARRAYS}
    arrays |= {f"patterns/{name}": getattr(patterns, name) for name in _PATTERN_ARRAYS}
    arrays |= {f"state/{name}": array for name, array in state.items() if not array.dtype.names}
    arrays |= {f"curves/{k}": np.stack([curve.low, curve.high]) for k, curve in enumerate(curves)}
    settings = {**document.shelved, run.rule.name: run.settings}
    header = Header(
        title=document.title,
        rule=run.rule.name,
        settings={rule: dict(values) for rule, values in settings.items()},
        network=NetworkHeader(
            network.n_inputs,
            network.n_outputs,
            network.names,
            network.constraints,
            dict(network.own_rates),
        ),
        pattern_names=patterns.names,
        negatives=patterns.negatives,
        stale=run.edited,
        template=document.template,
        records={
            name: dict(zip(array.dtype.names, map(_finite, array[0].item()), strict=True))
            for name, array in state.items()
            if array.dtype.names
        },
        test_random=run.test_random,
        curves=[CurveHeader(curve.start, curve.length, curve.stride) for curve in curves],
        samples=[
            (
                s.epoch,
                None if (e := s.errors_of(patterns)) is None else e.tolist(),
                s.test_tss,
                s.test_set,
            )
            for s in timeline.samples
        ],
        journal=document.journal.to_save(),
    )
    pdp.write(path, header, arrays)


def load_project(path: Path) -> Document:
    with pdp.reading(path) as archive:
        header = archive.header
        settings = {rule: _settings(rule, values) for rule, values in header.settings.items()}
        network = _network(archive)
        rule = rule_named(header.rule)
        run = Run.start(rule, network, _patterns(archive, network), settings[rule.name])
        _restore_state(archive, run)
        expect(header.template is None or header.template.is_sound, "its template is faulty")
        journal = replace(Journal.of(header.journal), inherited=header.inherited_journal)
        timeline = _timeline(archive, run.patterns)
        return Document(run, timeline, header.template, settings, header.title, journal=journal)


def _finite(number: float) -> float:
    """JSON has no infinity."""
    return float(np.nan_to_num(number)) if isinstance(number, float) else number


def _state_arrays(run: Run) -> dict[str, Array]:
    """What is saved of a run: all but the arrays that its rule only uses as working space."""
    arrays = run.core._asdict() | run.own._asdict()
    return {name: array for name, array in arrays.items() if name not in run.rule.working_space}


def _settings(rule_name: str, values: Settings) -> Settings:
    rule = rule_named(rule_name)
    settings = rule.defaults()
    for name, value in values.items():
        settings = rule.parameters[name].write(settings, value)
    return settings


def _network(archive: Archive) -> Network:
    header = archive.header.network
    n_units = len(header.names)
    check_sizes(n_units, header.n_inputs, header.n_outputs)
    first, count = (archive.array(f"network/{n}", np.int64, n_units) for n in _NETWORK_ARRAYS[:2])
    inside = (first >= 0) & (first <= n_units) & (count >= 0) & (count <= n_units - first)
    expect(inside.all(), "a connection lies outside the network")
    network = Network.unconnected(header.n_inputs, header.n_outputs, first, count)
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
    return replace(
        network, names=header.names, constraints=header.constraints, own_rates=header.own_rates
    )


def _patterns(archive: Archive, network: Network) -> PatternSet:
    names = archive.header.pattern_names
    check_pattern_count(len(names), network.n_inputs + network.n_outputs)
    patterns = PatternSet.of(
        archive.array("patterns/inputs", np.float64, len(names), network.n_inputs),
        archive.array("patterns/targets", np.float64, len(names), network.n_outputs),
        names,
    )
    held_out = archive.array("patterns/held_out", np.bool_, len(names))
    return replace(patterns, held_out=held_out, negatives=archive.header.negatives)


def _restore_state(archive: Archive, run: Run) -> None:
    interludes = 0, run.core.clock["interlude"][0]  # A rule that has them starts with one.
    for name, array in _state_arrays(run).items():
        if array.dtype.names:
            for field, value in archive.header.records[name].items():
                array[field] = value
        else:
            array[...] = archive.array(f"state/{name}", array.dtype, *array.shape)
    run.test_random, run.edited = int(np.uint64(archive.header.test_random)), archive.header.stale
    clock, order = run.core.clock[0], run.core.order
    expect(np.all(np.abs(run.weights) <= MAX_MAGNITUDE), "a weight is not a finite number")
    expect(
        np.array_equal(np.sort(order), run.patterns.training_rows)
        and clock["open"] in (0, 1)
        and clock["interlude"] in interludes
        and 0 <= clock["position"] <= len(order)
        and 0 <= run.epochs_done <= 2**60
        and 0 <= clock["presented"] <= 2**61
        and 0 <= clock["phase"] < run.rule.phases
        and run.rule.is_sound(run),
        "the run's position is impossible",
    )


def _timeline(archive: Archive, patterns: PatternSet) -> Timeline:
    expect(1 <= len(archive.header.curves) <= MAX_EARLIER_CURVES + 1, "its curves are missing")
    curves = []
    for k, header in enumerate(archive.header.curves):
        points = -(-header.length // header.stride)
        expect(points <= MAX_POINTS, "a curve is too long")
        low, high = archive.array(f"curves/{k}", np.float64, 2, points)
        curves.append(Curve(header.start, header.length, header.stride, low, high))
    samples = tuple(
        Sample(
            epoch,
            np.array(errors, float) if errors and len(errors) == len(patterns) else None,
            patterns.names,
            test_tss,
            test_set or patterns.test_set_key,
        )
        for epoch, errors, test_tss, test_set in archive.header.samples
    )
    return Timeline(curves[-1], samples, tuple(curves[:-1]))
