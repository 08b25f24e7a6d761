"""Whether some words of the premise and some of the hypothesis stand in the same place."""

from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement
from manli.text import Span

BOTH_SIDES = 2


def slot_fit(pair: Correspondence, stated: Span, claimed: Span) -> float:
    """1 for each side on which the nearest content words match, and a little for function words.

    The edge of a sentence matches another edge, once the other side has matched.
    """
    matches, edges, fit = 0, 0, 0.0
    for step in (-1, 1):
        theirs, mine = _beside(pair.premise, stated, step), _beside(pair.hypothesis, claimed, step)
        i = next((k for k in theirs if k in pair.premise.content), None)
        j = next((k for k in mine if k in pair.hypothesis.content), None)
        if i is None or j is None:
            edges += i is j
        else:
            matches += pair.alike(i, j) and (pair.correspond(i, j) or i not in pair.used)
        if theirs and mine and pair.premise.forms[theirs[0]] == pair.hypothesis.forms[mine[0]]:
            fit += 0.25
    return fit + matches + (edges if matches else 0)


def _beside(statement: Statement, span: Span, step: int) -> range:
    start, end = statement.sentence_around(span[0])
    return range(span[0] - 1, start - 1, -1) if step < 0 else range(span[1], end)
