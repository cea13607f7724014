"""Features excite letters, letters excite words, and words compete and feed back."""

from typing import NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.chance import uniform
from pdpsim.engine.compiler import inlined
from pdpsim.engine.settling import settling_kernel
from pdpsim.model.arrays import Bools, Bytes, Floats, Ints
from pdpsim.programs.ia.font import LETTERS, POSITIONS, RANDOM, STROKES

DETECTORS_EACH = 2 * STROKES
FIRST_LETTER = POSITIONS * DETECTORS_EACH
FIRST_WORD = FIRST_LETTER + POSITIONS * LETTERS
"""The units are the detectors and the letters, each position by position, and then the words."""
_RANDOM, _A = ord(RANDOM), ord("a")


class Level(NamedTuple):
    """How the letters, or the words, respond."""

    decay: float
    high: float
    low: float
    rest: float
    orate: float
    """How quickly the running averages follow the activations."""
    oscale: float


class Config(NamedTuple):
    spelling: Bytes
    """For each word, its four letters, counted through all the positions."""
    feature_weights: Floats
    """By position, detector and letter."""
    fdprob: Floats
    letter: Level
    word: Level
    fgain: float
    alpha_lw: float
    alpha_wl: float
    gamma_lw: float
    gamma_wl: float
    gamma_ww: float
    gamma_ll: float
    thresh_letter: float
    thresh_ww: float
    thresh_wl: float


class Trial(NamedTuple):
    """What the user has set up. It lasts through a reset."""

    onsets: Ints
    """The cycle at which each field appears; 0 for one that is not used."""
    text: Bytes
    """Each field's four characters."""
    fields: Floats
    """By field, position, absent or present, and stroke: what the detectors are given."""
    rubbed: Bools
    """By position and stroke: what cannot be seen of the first field."""
    choice: Ints
    """The forced choice's position, right letter and wrong letter; -1 if there is none."""
    listed: Bools
    """The units that the template shows. With none, it shows the active ones."""
    list_order: Ints


class State(NamedTuple):
    trial: Trial
    average: Floats
    """Each unit's running average, from which a response is chosen."""
    peak: Floats
    """Each unit's highest activation since the reset."""
    best_choice: Floats
    """One number: the highest that the chance of the right choice has been."""
    sent: Floats
    """Room for what each letter sends."""
    feedback: Floats
    """Room for what each letter is sent by the words that have it."""


@inlined
def show_field(config: Config, trial: Trial, arrays: Arrays, field: int) -> None:
    for position in range(POSITIONS):
        for stroke in range(STROKES):
            absent = trial.fields[field, position, 0, stroke]
            present = trial.fields[field, position, 1, stroke]
            if trial.text[field, position] == _RANDOM:
                present = 1.0 if uniform(arrays) < 0.5 else 0.0
                absent = 1 - present
            is_missed = uniform(arrays) >= config.fdprob[field]
            if is_missed or (field == 0 and trial.rubbed[position, stroke]):
                absent = present = 0.0
            arrays.activation[position * DETECTORS_EACH + stroke] = absent
            arrays.activation[position * DETECTORS_EACH + STROKES + stroke] = present


@inlined
def word_net_inputs(config: Config, state: State, a: Floats, net: Floats) -> float:
    """Also gathers the words' feedback, and gives its total."""
    sent, spelling, from_letters, from_words, fed_back = state.sent, config.spelling, 0.0, 0.0, 0.0
    for letter in range(len(sent)):
        from_letters += sent[letter]
    state.feedback[:] = 0
    for word in range(len(a)):
        own = 0.0
        for position in range(POSITIONS):
            own += sent[spelling[word, position]]
        net[word] = config.alpha_lw * own - config.gamma_lw * (from_letters - own)
        if a[word] > config.thresh_ww:
            from_words += a[word] - config.thresh_ww
        if a[word] > config.thresh_wl:
            fed_back += a[word] - config.thresh_wl
            for position in range(POSITIONS):
                state.feedback[spelling[word, position]] += a[word] - config.thresh_wl
    for word in range(len(a)):
        net[word] -= config.gamma_ww * (from_words - max(0.0, a[word] - config.thresh_ww))
    return fed_back


@inlined
def letter_net_inputs(
    config: Config, state: State, detectors: Floats, net: Floats, fed_back: float
) -> None:
    for position in range(POSITIONS):
        pool = slice(position * LETTERS, (position + 1) * LETTERS)
        sent, feedback, pool_net = state.sent[pool], state.feedback[pool], net[pool]
        from_letters = 0.0
        for letter in range(LETTERS):
            from_letters += sent[letter]
        for letter in range(LETTERS):
            pool_net[letter] = (
                config.alpha_wl * feedback[letter]
                - config.gamma_wl * (fed_back - feedback[letter])
                - config.gamma_ll * (from_letters - sent[letter])
            )
        for detector in range(DETECTORS_EACH):
            seen = detectors[position * DETECTORS_EACH + detector]
            if seen != 0:
                for letter in range(LETTERS):
                    pool_net[letter] += seen * config.feature_weights[position, detector, letter]


@inlined
def move(level: Level, fgain: float, state: State, arrays: Arrays, units: slice) -> None:
    """A unit's bias is its frequency term, which only words have."""
    a, net, frequency = arrays.activation[units], arrays.net[units], arrays.weights[units]
    average, peak = state.average[units], state.peak[units]
    for unit in range(len(a)):
        old, rest = a[unit], level.rest + fgain * frequency[unit]
        room = level.high - old if net[unit] > 0 else old - level.low
        new = old + net[unit] * room - level.decay * (old - rest)
        a[unit] = min(level.high, max(level.low, new))
    for unit in range(len(a)):
        average[unit] += level.orate * (a[unit] - average[unit])
        peak[unit] = max(peak[unit], a[unit])


@inlined
def probability(config: Config, state: State, position: int, letter: int) -> float:
    """Of naming this letter: exp(oscale * average), as a share of the position's total."""
    first, total = FIRST_LETTER + position * LETTERS, 0.0
    for other in range(LETTERS):
        lead = state.average[first + other] - state.average[first + letter]
        total += np.exp(min(700.0, config.letter.oscale * lead))
    return 1 / total


@inlined
def right_choice(config: Config, state: State) -> float:
    """A reader who would name neither of the two letters guesses between them."""
    choice = state.trial.choice
    right = probability(config, state, choice[0], choice[1])
    wrong = probability(config, state, choice[0], choice[2])
    return right + (1 - right - wrong) / 2


@inlined
def update(config: Config, state: State, arrays: Arrays) -> None:
    a, net, trial = arrays.activation, arrays.net, state.trial
    letters, words = slice(FIRST_LETTER, FIRST_WORD), slice(FIRST_WORD, len(a))
    for field in range(len(trial.onsets)):
        if trial.onsets[field] == arrays.clock[0].epoch:
            show_field(config, trial, arrays, field)
    for letter in range(len(state.sent)):
        state.sent[letter] = max(0.0, a[FIRST_LETTER + letter] - config.thresh_letter)
    fed_back = word_net_inputs(config, state, a[words], net[words])
    letter_net_inputs(config, state, a, net[letters], fed_back)
    move(config.letter, 0.0, state, arrays, letters)
    move(config.word, config.fgain, state, arrays, words)
    if trial.choice[0] >= 0:
        state.best_choice[0] = max(state.best_choice[0], right_choice(config, state))


@inlined
def accuracy(config: Config, state: State, arrays: Arrays) -> float:
    """The chance of the right choice or, with none, of naming a letter of the first field."""
    if state.trial.choice[0] >= 0:
        return right_choice(config, state)
    total, count = 0.0, 0
    for position in range(POSITIONS):
        letter = int(state.trial.text[0, position]) - _A
        if 0 <= letter < LETTERS:
            total += probability(config, state, position, letter)
            count += 1
    return total / max(1, count)


kernel = settling_kernel(update, accuracy)
