"""The reader: its units, its lexicon, and how a run starts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import ClassVar

import numpy as np

from pdpsim.formats.lexicon import is_word, read_lexicon
from pdpsim.model.arrays import Bytes, Ints
from pdpsim.model.errors import UnsuitableError
from pdpsim.model.groups import Group
from pdpsim.model.limits import MAX_UNITS, check_limit
from pdpsim.model.measures import Measure
from pdpsim.model.network import ZERO, Network
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.kinds import Settles
from pdpsim.programs.base.program import Encoded
from pdpsim.programs.base.run import Run
from pdpsim.programs.ia import readout
from pdpsim.programs.ia.explainer import ReaderExplainer
from pdpsim.programs.ia.font import AGREES, ALPHABET, DETECTORS, LETTERS, POSITIONS, STROKES
from pdpsim.programs.ia.kernel import FIRST_LETTER, FIRST_WORD, Config, Level, State, Trial, kernel
from pdpsim.programs.ia.parameters import MOST_FIELDS, PARAMETERS

_GROUPS = (
    Group("features", FIRST_LETTER, None, takes_input=True),
    *(Group(f"letters{position + 1}", LETTERS) for position in range(POSITIONS)),
)
_NAMES = (
    *(f"{p + 1}:{sign}{s}" for p in range(POSITIONS) for sign in "-+" for s in range(STROKES)),
    *(f"{letter.upper()}{p + 1}" for p in range(POSITIONS) for letter in ALPHABET),
)
"""V3 is a V in the third place, and 3:+0 the detector for its stroke 0 being present."""
_FIXED = (
    "the reading model has its own features, letters and words, which only `get words` changes. "
    "To start one, type: new reader"
)


@cache
def own_lexicon() -> Mapping[str, float]:
    return read_lexicon(Path(__file__).with_name("words.lis"))


def reader_of(words: Sequence[str]) -> Network:
    """It has no slots: the connections follow from the font and from each word's spelling."""
    check_limit(len(words), MAX_UNITS - FIRST_WORD, "words")
    none = np.zeros(FIRST_WORD + len(words), np.int64)
    network = Network.unconnected((*_GROUPS, Group("words", len(words))), none, none)
    network.letter[FIRST_WORD:] = ZERO
    return replace(network, names=(*_NAMES, *words))


@lru_cache(maxsize=4)
def _spelling(words: tuple[str, ...]) -> Bytes:
    if not all(map(is_word, words)):
        raise UnsuitableError(_FIXED)
    letters = np.frombuffer("".join(words).encode(), np.uint8).reshape(-1, POSITIONS) - ord("a")
    return np.asarray(letters + LETTERS * np.arange(POSITIONS), np.uint8)


class Reading(Settles[Config, State]):
    name, title, classic, verb = "ia", "Reading words", True, "Read"
    kernel = staticmethod(kernel)
    measure = Measure("accuracy", "chance of a right answer", "higher")
    own_parameters, own_variables = PARAMETERS, readout.VARIABLES
    has_weights, takes_patterns, reads_words = False, False, True
    companions: ClassVar = {"word.lis": "get words"}
    explainer = ReaderExplainer
    saved: ClassVar = {
        "onsets": "trial.onsets",
        "field-text": "trial.text",
        "fields": "trial.fields",
        "rubbed-out": "trial.rubbed",
        "forced-choice": "trial.choice",
        "listed": "trial.listed",
        "list-order": "trial.list_order",
        "averages": "average",
        "peaks": "peak",
        "best-choice": "best_choice",
    }

    def knowing(self, lexicon: Mapping[str, float], settings: Settings) -> Run[Config, State]:
        """A run with these words. Each one's frequency term is kept as its bias."""
        words = sorted(lexicon)
        run = Run.start(self, reader_of(words), PatternSet.empty(FIRST_LETTER, 0), settings)
        run.weights[FIRST_WORD:] = [lexicon[word] for word in words]
        self.begin(run)
        return run

    def built_in(self) -> Run[Config, State]:
        return self.knowing(own_lexicon(), self.defaults())

    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        raise UnsuitableError(_FIXED)

    def check_groups(self, network: Network) -> None:
        groups = [replace(group, shape=None) for group in network.groups]
        words = Group("words", network.n_units - FIRST_WORD)
        is_own = groups == [*_GROUPS, words] and network.names[:FIRST_WORD] == _NAMES
        if not is_own or network.n_slots or network.lesion or network.present[:FIRST_WORD].any():
            raise UnsuitableError(_FIXED)

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        if len(patterns):
            raise UnsuitableError("the reading model takes no patterns. Try: trial 1 work end")
        return super().encode(network, patterns, settings)

    def configure(self, network: Network, settings: Settings) -> Config:
        def level(name: str, comprp: int) -> Level:
            decay, high, low, rest, oscale = (
                settings[f"{kind} {name}"] for kind in ("beta", "max", "min", "rest", "oscale")
            )
            orate = settings["orate"] * (settings["comprp"] >= comprp)
            return Level(decay, high, low, rest, orate, oscale)

        weights = np.where(AGREES.T, settings["alpha f->l"], -settings["gamma f->l"])
        return Config(
            spelling=_spelling(network.names[FIRST_WORD:]),
            feature_weights=np.array([settings[f"estr p{p}"] * weights for p in range(POSITIONS)]),
            fdprob=np.array([settings[f"fdprob f{field}"] for field in range(MOST_FIELDS)]),
            letter=level("letter", 1),
            word=level("word", 2),
            fgain=settings["fgain"],
            alpha_lw=settings["alpha l->w"],
            alpha_wl=settings["alpha w->l"],
            gamma_lw=settings["gamma l->w"],
            gamma_wl=settings["gamma w->l"],
            gamma_ww=settings["gamma w->w"],
            gamma_ll=settings["gamma l->l"],
            thresh_letter=settings["thresh letter"],
            thresh_ww=settings["thresh w->w"],
            thresh_wl=settings["thresh w->l"],
        )

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        trial = Trial(
            onsets=np.zeros(MOST_FIELDS, np.int64),
            text=np.full((MOST_FIELDS, POSITIONS), ord("_"), np.uint8),
            fields=np.zeros((MOST_FIELDS, POSITIONS, 2, STROKES)),
            rubbed=np.zeros((POSITIONS, STROKES), bool),
            choice=np.full(3, -1, np.int64),
            listed=np.zeros(network.n_units, bool),
            list_order=np.zeros(network.n_units, np.int64),
        )
        average, peak = np.zeros((2, network.n_units))
        sent, feedback = np.zeros((2, POSITIONS * LETTERS))
        return State(trial, average, peak, np.zeros(1), sent, feedback)

    def carry_over(self, old: Run, new: Run, old_units: Ints) -> None:
        is_same_lexicon = old.network.names == new.network.names
        for name in Trial._fields:
            if is_same_lexicon or name not in ("listed", "list_order"):
                getattr(new.state.trial, name)[...] = getattr(old.state.trial, name)

    def begin(self, run: Run[Config, State]) -> None:
        a, config = run.arrays.activation, run.config
        a[FIRST_LETTER:FIRST_WORD] = config.letter.rest
        a[FIRST_WORD:] = config.word.rest + config.fgain * run.weights[FIRST_WORD:]
        run.state.average[:] = run.state.peak[:] = a
        run.state.best_choice[0] = readout.chance_right(run)

    def is_sound(self, run: Run[Config, State]) -> bool:
        state, (position, *letters) = run.state, run.state.trial.choice.tolist()
        numbers = state.average, state.peak, state.best_choice, state.trial.fields
        return (
            -1 <= position < POSITIONS
            and all(min(position, 0) <= letter < LETTERS for letter in letters)
            and set(map(chr, state.trial.text.ravel().tolist())) <= set(DETECTORS)
            and all(np.all(np.abs(values) <= 1e100) for values in numbers)
        )

    def traits(self, run: Run[Config, State]) -> dict[str, str]:
        fields, choice = readout.fields_of(run), readout.choice_of(run)
        later = ", ".join(f"{text} at {onset}" for onset, text in fields[1:])
        return {
            "display": fields[0][1] if fields else "none",
            "mask": later or "none",
            "strokes rubbed out": str(run.state.trial.rubbed.sum()),
            "choice": f"{choice.right} or {choice.wrong}" if choice else "none",
        }
