"""Whether some words of the premise and some of the hypothesis stand in the same place."""

from collections.abc import Iterable

from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement
from manli.text import Span

BOTH_SIDES = 2
_JOINING_CLASSES = {"CCONJ", "PUNCT", "ADP", "ADV", "DET"}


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


def is_listed_with(
    statement: Statement, item: Span, others: Iterable[Span], members: Iterable[Span]
) -> bool:
    """Whether one of `others` is in a list with `item`, so that either may be said of it.

    Only `members`, and words such as "and" or "then in", may stand between the two.
    """
    listed, text = {k for span in members for k in range(*span)}, statement.text
    for other in others:
        between = range(min(item[1], other[1]), max(item[0], other[0]))
        classes = {text.classes[k] for k in between if k not in listed}
        is_joined = any(statement.forms[k] in ("and", "or", ",") for k in between)
        # In "hired Jon, and Paul left", a new clause starts.
        subjects = {text.relations[span[1] - 1].startswith("nsubj") for span in (item, other)}
        starts_clause = len(subjects) > 1 and text.relations[max(item, other)[1] - 1] != "conj"
        if is_joined and classes <= _JOINING_CLASSES and not starts_clause:
            return True
    return False


def _beside(statement: Statement, span: Span, step: int) -> range:
    start, end = statement.sentence_around(span[0])
    return range(span[0] - 1, start - 1, -1) if step < 0 else range(span[1], end)
