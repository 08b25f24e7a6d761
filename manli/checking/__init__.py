"""Whether a source supports a text, claim by claim."""

from manli.checking.checker import Checker, find_evidence
from manli.checking.evidence import Claim, Conflict, Evidence, Quote, Support

__all__ = ["Checker", "Claim", "Conflict", "Evidence", "Quote", "Support", "find_evidence"]
