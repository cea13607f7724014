"""Makes the reading model's own words, pdpsim/programs/ia/words.lis.

    pip install --target wordfreq-package wordfreq==3.1.1
    PYTHONPATH=wordfreq-package python scripts/word_list.py /usr/share/dict/american-english-small

That file is in Debian's package wamerican-small (2020.12.07). pdpsim itself needs neither.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

COUNT = 1200

# fmt: off
UNFIT_FOR_CLASS = {
    "anal", "anus", "butt", "cock", "coon", "crap", "cunt", "damn", "dick", "dike", "dope", "dumb",
    "dyke", "fart", "fuck", "gook", "hell", "homo", "jerk", "lame", "lust", "nude", "orgy", "pimp",
    "piss", "poop", "porn", "puss", "rape", "scum", "sexy", "shit", "slut", "suck",
}
NOT_ORDINARY = {
    "amir", "auto", "beta", "cant", "dude", "ford", "glen", "gore", "gosh", "hale", "hart", "info",
    "jack", "matt", "mike", "nick", "nova", "tang", "thee", "thou", "viii", "whoa", "wont", "xiii",
}
"""Most of their count is from names, numerals, clippings or a missing apostrophe; or archaic."""
# fmt: on

CREDIT = """\
Four-letter words for pdpsim's reading model, made by scripts/word_list.py. After each is its
frequency term: its log frequency, scaled so that the commonest has 0 and the rarest -1.

This list is under the Creative Commons Attribution-ShareAlike 4.0 licence
(https://creativecommons.org/licenses/by-sa/4.0/). Keep this notice with it.

The frequencies are selected and rescaled from the data of wordfreq 3.1.1, which has that licence:
Robyn Speer (2022), rspeer/wordfreq, https://doi.org/10.5281/zenodo.7199437. Its sources include
Google Books Ngram Viewer (http://books.google.com/ngrams), the Leeds Internet Corpus, Wikipedia,
ParaCrawl, OpenSubtitles (by way of OPUS), and the SUBTLEX lists of Marc Brysbaert, Boris New,
Walter van Heuven, Pawel Mandera, Emmanuel Keuleers and their colleagues. SUBTLEX is freely
available data (http://crr.ugent.be/programs-data/subtitle-frequencies).

Only words in SCOWL (http://wordlist.sourceforge.net/) were kept. Its notices, and those of its
sources, are in words-notice.txt beside this file. SCOWL is Copyright 2000-2011 by Kevin Atkinson.
"""


def main(dictionary: Path) -> None:
    zipf = import_module("wordfreq").zipf_frequency
    known = set(dictionary.read_text(encoding="utf-8").split())
    words = {word for word in known if re.fullmatch("[a-z]{4}", word)}
    plurals = {word for word in words if re.search("[^su]s$", word) and word[:3] in known}
    words -= plurals | UNFIT_FOR_CLASS | NOT_ORDINARY
    ranked = sorted(words, key=lambda word: (-zipf(word, "en"), word))[:COUNT]
    high, low = zipf(ranked[0], "en"), zipf(ranked[-1], "en")
    lines = [f"# {line}".rstrip() for line in CREDIT.splitlines()]
    lines += [f"{word} {(zipf(word, 'en') - high) / (high - low):.3f}" for word in sorted(ranked)]
    path = Path(__file__).parents[1] / "pdpsim/programs/ia/words.lis"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
