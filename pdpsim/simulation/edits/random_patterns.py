"""Random patterns, for a program that needs no targets."""

from dataclasses import replace

import numpy as np

from pdpsim.model.errors import PdpError
from pdpsim.model.patterns import PatternSet, check_pattern_count
from pdpsim.model.values import to_integer, to_number
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.patterns import use_other_patterns


def random_patterns(document: Document, count: int, chance: float = 0.5) -> Document:
    """Patterns r0, r1 and so on, in which each input is +1 with this chance, and else -1."""
    run, count = document.need_network(), to_integer(count, "a number of patterns", 1)
    if not 0 <= (chance := to_number(chance, "a probability")) <= 1:
        raise PdpError(f"a probability must be from 0 to 1, not {chance:g}")
    check_pattern_count(count, run.network.n_inputs)
    random = np.random.default_rng(run.test_random)
    inputs = np.where(random.random((count, run.network.n_inputs)) < chance, 1.0, -1.0)
    patterns = PatternSet.of(inputs, None, [f"r{k}" for k in range(count)])
    new = use_other_patterns(document, patterns, "random patterns")
    # So that asking again gives other patterns.
    return replace(new, run=replace(new.run, test_random=int(random.integers(2**63))))
