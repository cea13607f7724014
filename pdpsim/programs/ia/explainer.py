"""The arithmetic of a letter or a word, in the next cycle."""

import numpy as np

from pdpsim.model.arrays import Bools, Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.values import readable
from pdpsim.programs.base.equations import Equation, Term, term
from pdpsim.programs.base.explainer import SettlingExplainer
from pdpsim.programs.ia.font import AGREES, LETTERS
from pdpsim.programs.ia.kernel import DETECTORS_EACH, FIRST_LETTER, FIRST_WORD

MOST_NAMED = 4


class ReaderExplainer(SettlingExplainer):
    def activation(self, unit: int) -> list[Equation]:
        if unit < FIRST_LETTER:
            return self.net(unit)
        config, is_word = self.before.config, unit >= FIRST_WORD
        level, net = config.word if is_word else config.letter, self.arrays.net[unit]
        old = self.before.arrays.activation[unit]
        rest = level.rest + is_word * config.fgain * self.before.weights[unit]
        room, span = (
            (level.high - old, "maximum − activation")
            if net > 0
            else (old - level.low, "activation − minimum")
        )
        equation = self.next_activation(
            unit,
            "activation + the net input's push + decay",
            term(f"net input × ({span})", net, room),
            term(
                f"decay × (rest − activation), where rest is {readable(rest, 3)}",
                level.decay,
                rest - old,
            ),
        )
        return [equation, *self.net(unit)]

    def net(self, unit: int) -> list[Equation]:
        if unit < FIRST_LETTER:
            raise PdpError(
                "a feature only holds what the display gives it: choose a letter or word"
            )
        terms = self._of_word(unit) if unit >= FIRST_WORD else self._of_letter(unit)
        terms = [each for each in terms if each.value] or [term("nothing reaches it", 0)]
        name = f"net input of {self.labels[unit]}"
        return [Equation(name, "excitation − inhibition", terms, self.arrays.net[unit])]

    def _of_letter(self, unit: int) -> list[Term]:
        config, settings = self.before.config, self.settings
        position, letter = divmod(unit - FIRST_LETTER, LETTERS)
        seen = self.arrays.activation[position * DETECTORS_EACH :][:DETECTORS_EACH]
        seen, agrees = seen * settings[f"estr p{position}"], AGREES[letter]
        units = np.arange(self.network.n_units)
        has_it = np.isin(units - FIRST_WORD, np.nonzero(config.spelling == unit - FIRST_LETTER)[0])
        rivals = ((units - FIRST_LETTER) // LETTERS == position) & (units != unit)
        words, letters = self._sent(config.thresh_wl), self._sent(config.thresh_letter)
        return [
            term("features that agree", settings["alpha f->l"], seen[agrees].sum()),
            term("features that disagree", -settings["gamma f->l"], seen[~agrees].sum()),
            self._from("words that have it", config.alpha_wl, words, has_it),
            self._from("other words", -config.gamma_wl, words, (units >= FIRST_WORD) & ~has_it),
            self._from("rival letters", -config.gamma_ll, letters, rivals),
        ]

    def _of_word(self, unit: int) -> list[Term]:
        config, units = self.before.config, np.arange(self.network.n_units)
        own = np.isin(units - FIRST_LETTER, config.spelling[unit - FIRST_WORD])
        others = (units >= FIRST_LETTER) & (units < FIRST_WORD) & ~own
        rivals = (units >= FIRST_WORD) & (units != unit)
        words, letters = self._sent(config.thresh_ww), self._sent(config.thresh_letter)
        return [
            self._from("its letters", config.alpha_lw, letters, own),
            self._from("other letters", -config.gamma_lw, letters, others),
            self._from("rival words", -config.gamma_ww, words, rivals),
        ]

    def _sent(self, threshold: float) -> Floats:
        return np.maximum(0, self.before.arrays.activation - threshold)

    def _from(self, who: str, strength: float, sent: Floats, senders: Bools) -> Term:
        """The strongest senders are named."""
        units = np.flatnonzero(senders & (sent > 0))
        units = units[np.argsort(-sent[units], kind="stable")]
        names = [f"{self.labels[unit]} {sent[unit]:.2f}" for unit in units[:MOST_NAMED]]
        more = f" and {len(units) - MOST_NAMED:,} more" * (len(units) > MOST_NAMED)
        return term(f"{who}: {', '.join(names)}{more}", strength, sent[units].sum())
