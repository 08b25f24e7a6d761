"""Numbers, units, dates and literals: read once from plain strings, then compared."""

from manli.facts.comparing import comparable, difference, digits_agree, follows, same
from manli.facts.deriving import derivable
from manli.facts.reading import read_facts
from manli.facts.values import Fact

__all__ = [
    "Fact", "comparable", "derivable", "difference", "digits_agree", "follows", "read_facts",
    "same",
]  # fmt: skip
