"""The model has a few parameters in place of single weights."""

from collections.abc import Iterator
from dataclasses import replace

from pdpsim.model.parameters import COMMON, Parameter
from pdpsim.programs.ia.font import POSITIONS

MOST_FIELDS = 7

PUBLISHED = {
    "alpha f->l": 0.005,
    "alpha l->w": 0.07,
    "alpha w->l": 0.3,
    "gamma f->l": 0.15,
    "gamma l->w": 0.04,
    "gamma w->w": 0.21,
}
"""McClelland and Rumelhart's (1981) strengths. The 1988 program began with 0 for them all."""

_COMMON = {parameter.name: parameter for parameter in COMMON}


def _number(
    name: str, label: str, meaning: str, default: float, low: float = 0, high: float = 100
) -> Parameter:
    return Parameter(name, label, meaning, float(default), low, high, menu="param")


def _strength(name: str, label: str, meaning: str, *, on_show: bool = False) -> Parameter:
    published = f" The published value is {PUBLISHED.get(name, 0):g}."
    parameter = _number(name, label, meaning + published, 0)
    return replace(parameter, shown="always") if on_show else parameter


# fmt: off
def _level(level: str, oscale: float) -> Iterator[Parameter]:
    title = level.title()
    yield _number(f"beta {level}", f"{title} decay", f"How quickly a {level} returns to rest.",
                  0.07, high=1)
    yield _number(f"max {level}", f"{title} maximum", f"A {level}'s highest activation.", 1, -100)
    yield _number(f"min {level}", f"{title} minimum", f"A {level}'s lowest activation.", -0.2, -100)
    yield _number(f"rest {level}", f"{title} rest", f"Where a {level} starts, and decays to.",
                  0, -100)
    yield _number(f"oscale {level}", f"{title} response",
                  f"How strongly a response favours the most active {level}.", oscale, high=1000)


PARAMETERS = (
    Parameter("ncycles", "Cycles", "How many cycles one press of Read runs.", 10, shown="always"),
    _strength("alpha w->l", "Word feedback", "How much a word excites its own letters.",
              on_show=True),
    _strength("gamma w->w", "Word rivalry", "How much a word inhibits every other word.",
              on_show=True),
    _strength("alpha f->l", "Feature excites", "How much a feature excites letters that agree."),
    _strength("gamma f->l", "Feature inhibits", "How much a feature inhibits the other letters."),
    _strength("alpha l->w", "Letter excites", "How much a letter excites words that have it."),
    _strength("gamma l->w", "Letter inhibits", "How much a letter inhibits words that lack it."),
    _strength("gamma l->l", "Letter rivalry", "How much a letter inhibits others in its position."),
    _strength("gamma w->l", "Word inhibits", "How much a word inhibits letters that it lacks."),
    _number("fgain", "Frequency gain",
            "How much a word's frequency matters. Its resting level moves by this times its "
            "frequency term.",
            0.05),
    *_level("letter", 10),
    *_level("word", 20),
    _number("thresh letter", "Letter threshold", "A letter sends its activation above this.",
            0, -100),
    _number("thresh w->w", "Rivalry threshold",
            "A word sends other words its activation above this.", 0, -100),
    _number("thresh w->l", "Feedback threshold",
            "A word sends letters its activation above this.", 0, -100),
    _number("orate", "Averaging rate",
            "How quickly the averages that decide a response follow the activations.",
            0.05, high=1),
    *(_number(f"estr p{k}", f"Input to letter {k + 1}",
              f"The strength of the features in position {k}, counted from 0.", 1)
      for k in range(POSITIONS)),
    *(replace(_number(f"fdprob f{k}", f"Clarity of field {k + 1}",
                      f"The chance that a stroke of field {k}, counted from 0, is made out.",
                      1, high=1), shown="never" if k > 1 else "more")
      for k in range(MOST_FIELDS)),
    Parameter("comprp", "Responses",
              "Which response probabilities are worked out: none (0), the letters' (1), or the "
              "words' too (2).", 1, high=2, menu="mode"),
    *(Parameter(f"{level[0]}thresh", f"{level.title()}s listed above",
                f"The template lists the {level}s whose activation is above this.",
                0.0, -100, 100, shown="never", classic=False) for level in ("word", "letter")),
    replace(_COMMON["seed"], shown="never",
            meaning="Chooses the random strokes, and those that are missed, at the next reset."),
    replace(_COMMON["stepsize"], default="cycle",
            meaning="How often reading writes a line to the log and, if asked to, pauses."),
    replace(_COMMON["dlevel"], default=1),
)
# fmt: on
