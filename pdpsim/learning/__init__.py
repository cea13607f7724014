"""The learning rules. A new rule is a module here and an entry in `RULES`."""

from pdpsim.learning.associator import Associator
from pdpsim.learning.backprop import Backprop
from pdpsim.learning.chir import Chir
from pdpsim.learning.rule import Rule
from pdpsim.model.values import choose

RULES: dict[str, Rule] = {rule.name: rule for rule in (Associator(), Backprop(), Chir())}


def rule_named(name: str) -> Rule:
    return list(RULES.values())[choose(name, list(RULES), "a learning rule")]
