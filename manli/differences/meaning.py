"""Whether an edited passage is only reworded, or changed in meaning."""

from collections.abc import Sequence

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.derived.changes import Change
from manli.differences.facts import changed_fact_kinds
from manli.differences.wording import unexplained_words
from manli.rte.correspondence import Correspondence


class MeaningJudge:
    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    def reasons(self, alignment: Alignment, changes: Sequence[Change]) -> tuple[str, ...]:
        """The ways in which the meaning changed. There are none for a rewording."""
        pair = Correspondence(alignment)
        if kinds := changed_fact_kinds(pair):
            return kinds
        lost, gained = unexplained_words(pair, changes)
        return ("content",) if lost or gained else ()
