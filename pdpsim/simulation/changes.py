"""A run with one thing changed. Each function leaves the run that it is given alone."""

import zlib
from dataclasses import replace

import numpy as np

from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import counted
from pdpsim.model.network import ZERO, Status
from pdpsim.model.parameters import NO_PART_IN_LEARNING, Parameter, Settings, Value, in_words
from pdpsim.model.patterns import EVERY_SET, TRAINING, PatternSet
from pdpsim.model.values import listing, to_integer
from pdpsim.model.wiring import Rewired, shape
from pdpsim.programs.base.run import Run, configured, encoded_for
from pdpsim.simulation.timeline import PATTERNS, STAGE


def with_settings(run: Run, settings: Settings) -> Run:
    new = replace(run.copy(), settings=settings)
    new.config = configured(run.program, run.network, settings)
    new.encoded = encoded_for(run.program, run.network, run.patterns, settings)
    if run.program.takes_targets:  # A cascade's answer depends on how long it is given.
        new.edited |= len({run.program.cycles_per_pattern(s) for s in (run.settings, settings)}) > 1
    return new


def with_parameter(run: Run, parameter: Parameter, value: Value) -> Run:
    if parameter.name == "lrate" and run.network.own_rates:  # It sets every rate that is not 0.
        run = replace(run, network=replace(run.network, own_rates={}))
    new = with_settings(run, parameter.write(run.settings, value))
    if parameter.name == "lflag" and run.arrays.clock["interlude"][0]:
        new.arrays.clock["open"] = 0  # Whether this pass counts as an epoch has just changed.
    if new.arrays.clock["position"][0] > new.epoch_length and not run.program.learns:
        new.arrays.clock["position"] = new.epoch_length  # A cycle has just been made shorter.
    if parameter.shapes_start and new.settings != run.settings:
        if run.epoch == 0 and np.array_equal(run.weights, run.restarted().weights):
            return new.restarted()
        new.restart_search()
    return new


def with_status(run: Run, places: Ints, status: Status) -> Run:
    new = run.with_network(run.network.with_status(places, status))
    if status == Status.HELD:
        for values in new.per_place_state:  # Else momentum would go on moving it.
            values[places] = 0
    return new


def with_values(run: Run, places: Ints, values: Floats | float) -> Run:
    """Set by hand. A weight that does not learn is then held at its new value."""
    fixed = places[run.network.status[places] == Status.FIXED]
    new = with_status(run, fixed, Status.HELD) if len(fixed) else run.copy()
    new.weights[places], new.edited = values, True
    return new


def is_symmetric(run: Run) -> bool:
    """Whether an edit of a weight is also made to the weight that leads back."""
    return run.program.is_symmetric and not run.network.is_one_way


def both_ways(run: Run, places: Ints) -> Ints:
    """A row of these places and, if edits are symmetric, a row of those that lead back."""
    network = run.network
    if not is_symmetric(run) or places.max() >= network.n_slots:
        return places[None]
    receivers, senders = (end[places] for end in network.ends())
    along = receivers - network.first[senders]
    has_slot = (along >= 0) & (along < network.count[senders])
    return np.array([places, np.where(has_slot, network.offset[senders] + along, places)])


def with_loaded_weights(run: Run, weights: Floats) -> Run:
    """A value for a slot that is absent makes it a fixed connection."""
    arrivals = (weights != 0) & ~run.network.present
    if arrivals.any():
        letter = np.where(arrivals, np.uint8(ZERO), run.network.letter)
        new = run.with_network(replace(run.network, letter=letter))
    else:
        new = run.copy()
    new.weights[:], new.edited = weights, True
    return new


def with_output_biases(run: Run, *, clamped: bool) -> Run:
    places = run.network.output_biases
    new = with_status(run, places, Status.HELD if clamped else Status.LEARNS)
    if clamped:
        new.weights[places] = 0
    return new


def with_patterns(run: Run, patterns: PatternSet) -> Run:
    """The weights, the momentum and the epoch count stay."""
    patterns.check_widths(run.network.n_inputs, run.network.n_outputs * patterns.has_targets)
    new = run.copy()
    new.patterns, new.encoded = (
        patterns,
        encoded_for(run.program, run.network, patterns, run.settings),
    )
    new.edited = new.repatterned = True
    if (row := run.pattern) is not None and len(patterns) != len(run.patterns):
        name = run.patterns.names[row]  # Rows may have moved; if it is gone, the next stands in.
        new.arrays.stats["patno"] = (
            patterns.names.index(name) if name in patterns.names else min(row, len(patterns) - 1)
        )
    is_same_epoch = all(map(np.array_equal, patterns.epoch, run.patterns.epoch))
    if is_same_epoch and len(patterns) == len(run.patterns):
        return new
    new.arrays = new.arrays._replace(
        order=patterns.epoch.rows.copy(), pattern_error=np.zeros(len(patterns))
    )
    fresh = run.program.new_state(run.network, patterns)
    new.state = new.state._replace(
        **{name: getattr(fresh, name) for name in run.program.per_pattern}
    )
    run.program.carry_over(run, new, np.arange(run.network.n_units))
    new.restart_search()
    return new


def rewired(run: Run, wiring: Rewired) -> Run:
    """What was there keeps its value and its momentum; what is new starts as at a reset."""
    new = Run.start(run.program, wiring.network, run.patterns, run.settings)
    kept = np.flatnonzero(wiring.old_places >= 0)
    new.weights[kept] = run.weights[wiring.old_places[kept]]
    for now, before in zip(new.per_place_state, run.per_place_state, strict=True):
        now[kept] = before[wiring.old_places[kept]]
    units = np.flatnonzero(wiring.old_units >= 0)
    new.arrays.activation[units] = run.arrays.activation[wiring.old_units[units]]
    run.program.carry_over(run, new, wiring.old_units)
    new.arrays.target[:], new.arrays.stats[:] = run.arrays.target, run.arrays.stats
    for field in "random", "presented":
        new.arrays.clock[field] = run.arrays.clock[field]
    new.arrays.clock["epoch"], new.test_random = run.epochs_done, run.test_random
    return new


def differences(old: Run, new: Run) -> list[str]:
    """What else than the weights differs between two states of one run, in a few words each."""
    found = [
        new.program.parameters[name].worded(value)
        for name, value in new.settings.items()
        if old.settings.get(name) != value
    ]
    if (biases := new.network.output_bias_state) != old.network.output_bias_state:
        found.append(f"{biases} output biases")
    elif new.network is not old.network:
        found.append("the network's units and connections")
    return found + ["the patterns"] * (new.patterns is not old.patterns)


def traits_of(run: Run) -> dict[str, str]:
    """What shapes the course of a run, under the names that the window shows."""
    left_out = {*NO_PART_IN_LEARNING, *run.program.unused, run.program.run_length, "ecrit"}
    traits = {
        p.label.lower(): in_words(p.read(run.settings))
        for p in run.program.parameters.values()
        if p.name not in left_out and p.shown != "never"
    }
    patterns = run.patterns
    key = patterns.set_keys.get(TRAINING), zlib.crc32(patterns.epoch.rows.tobytes())
    traits |= {"network": shape(run.network), PATTERNS: str(key)}
    lesion = run.network.lesion
    traits["damage"] = f"to {counted(len(lesion.places), 'weight')}" if lesion else "none"
    if patterns.stage or patterns.labelled_sets:
        traits[STAGE] = listing(patterns.stage) or EVERY_SET
    if run.program.takes_targets:
        traits["output biases"] = run.network.output_bias_state
    if run.program.has_group_functions:
        traits |= {g.name: g.activation for g in run.network.groups if g.activation}
    return run.program.traits(run) | traits


def random_for(run: Run, seed: int | None) -> np.random.Generator:
    """For an edit that draws by chance. It is apart from the streams of weights and patterns."""
    seed = run.settings["seed"] if seed is None else to_integer(seed, "a seed")
    return np.random.default_rng([seed, 3])
