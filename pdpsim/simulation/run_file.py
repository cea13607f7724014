"""A run as part of a project file, and back: its network, its patterns and its state.

The kernels do not check their indices, so everything that is read is checked here. Each `put`
function adds arrays under a folder of the archive, and gives what goes into the header.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pdpsim.engine.arrays import arrays_in
from pdpsim.formats.pdp import (
    Archive,
    Header,
    MarkHeader,
    NetworkHeader,
    PatternsHeader,
    expect,
)
from pdpsim.model.activations import ACTIVATIONS
from pdpsim.model.arrays import Array
from pdpsim.model.groups import are_in_order
from pdpsim.model.limits import MAX_MAGNITUDE, MAX_UNITS, check_limit
from pdpsim.model.network import BASIC_CONSTRAINTS, Lesion, Network, Status
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet, check_pattern_count, within_limits
from pdpsim.model.wiring import grouped_by_depth
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run

_NETWORK_ARRAYS = ("first", "count", "letter", "status")
_ROWS, _COLUMNS = ("names", "inputs", "targets", "labels"), ("held_out", "frequency", "starts")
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


def put_network(arrays: dict[str, Array], folder: str, network: Network) -> NetworkHeader:
    arrays |= {f"{folder}network/{name}": getattr(network, name) for name in _NETWORK_ARRAYS}
    if network.lesion:
        arrays |= {f"{folder}lesion/{name}": array for name, array in vars(network.lesion).items()}
    return NetworkHeader(
        network.groups,
        network.names,
        network.constraints,
        dict(network.own_rates),
        network.encoding,
        positions=network.positions,
        sigmas=network.sigmas,
        lists_biases=network.lists_biases,
        is_one_way=network.is_one_way,
    )


def put_patterns(
    arrays: dict[str, Array], folder: str, patterns: PatternSet, earlier: Sequence[PatternSet] = ()
) -> PatternsHeader:
    """Rows that an earlier set has too, as after a change of stage, are not saved again."""
    twins = (
        k
        for k, other in enumerate(earlier)
        if all(getattr(other, name) is getattr(patterns, name) for name in _ROWS)
    )
    arrays |= {f"{folder}patterns/{name}": getattr(patterns, name) for name in _COLUMNS}
    if (twin := next(twins, None)) is not None:
        return PatternsHeader((), {}, patterns.negatives, patterns.stage, rows_of=twin)
    arrays[f"{folder}patterns/inputs"] = patterns.inputs
    if patterns.has_targets:
        arrays[f"{folder}patterns/targets"] = patterns.targets
    labels = {title: texts.tolist() for title, texts in patterns.labels.items()}
    return PatternsHeader(patterns.names, labels, patterns.negatives, patterns.stage)


def put_state(arrays: dict[str, Array], folder: str, run: Run) -> dict[str, int | float]:
    state, numbers = saved_parts(run)
    arrays |= {f"{folder}run/{name}": array for name, array in state.items()}
    return {name: finite(number.item()) for name, number in numbers.items()}


def finite(number: float) -> float:
    """JSON has no infinity."""
    return float(np.nan_to_num(number)) if isinstance(number, float) else number


def saved_parts(run: Run) -> tuple[dict[str, Array], dict[str, Array]]:
    """Views of what is saved of a run, by their names in the file: arrays, then single numbers."""
    arrays, numbers = {}, {}
    if run.has_external_input:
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


def read_settings(program: Program, values: Settings) -> Settings:
    settings = program.defaults()
    for name, value in values.items():
        settings = program.parameters[name].write(settings, value)
    return settings


def read_network(archive: Archive, header: NetworkHeader, program: Program) -> Network:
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
    network = grouped_by_depth(network) if header.layers_unknown else network
    if "lesion/places" in archive:
        return replace(network, lesion=_lesion(archive, network, 1 + len(program.per_place)))
    return network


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


def read_patterns(
    archive: Archive, header: PatternsHeader, network: Network, earlier: Sequence[PatternSet] = ()
) -> PatternSet:
    if header.rows_of is None:
        patterns = _rows(archive, header, network)
    else:
        expect(header.rows_of < len(earlier), "some patterns are missing")
        patterns = earlier[header.rows_of]
    columns: dict[str, Any] = {
        name: archive.array(f"patterns/{name}", getattr(patterns, name).dtype, len(patterns))
        for name in _COLUMNS
        if name == "held_out" or f"patterns/{name}" in archive  # Format 1 has only that.
    }
    patterns = replace(patterns, negatives=header.negatives, stage=header.stage, **columns)
    frequency = patterns.frequency
    expect(np.all((frequency >= 0) & (frequency <= MAX_MAGNITUDE)), "a frequency is impossible")
    return patterns


def _rows(archive: Archive, header: PatternsHeader, network: Network) -> PatternSet:
    count = len(header.names)
    n_targets = network.n_outputs if "patterns/targets" in archive else 0
    check_pattern_count(count, network.n_inputs + n_targets)
    inputs = archive.array("patterns/inputs", np.float64, count, network.n_inputs)
    patterns = PatternSet.of(
        inputs[:, :0],  # They are put in below, without the copy that would be made here.
        archive.array("patterns/targets", np.float64, count, n_targets) if n_targets else None,
        header.names,
    )
    labels = {title: np.array(texts, str) for title, texts in header.labels.items()}
    expect(all(len(texts) == count for texts in labels.values()), "a label is missing")
    return replace(patterns, inputs=within_limits(inputs, "inputs"), labels=labels)


def restore_state(archive: Archive, header: Header | MarkHeader, run: Run) -> None:
    interludes = 0, run.arrays.clock["interlude"][0]  # A rule that has them starts with one.
    arrays, numbers = saved_parts(run)
    for name, array in arrays.items():
        array[...] = archive.array(f"run/{name}", array.dtype, *array.shape)
    for name, number in numbers.items():
        number[0] = header.numbers[name]
    run.test_random, run.edited = int(np.uint64(header.test_random)), header.stale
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
