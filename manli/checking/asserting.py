"""A check as an assertion, for the tests of a program that writes answers."""

from typing import Any

from manli._util.terminal import printable
from manli.checking import Evidence, find_evidence
from manli.checking.describing import Described, Line


def assert_supported(
    premise: Any,
    hypothesis: Any,
    question: str | None = None,
    *,
    allow_no_claims: bool = False,
    **options: Any,
) -> Evidence:
    """Raise an AssertionError that shows the findings, unless the premise backs every claim.

    A text that makes no claim, such as a refusal or an empty one, fails too, unless
    `allow_no_claims` is true. The `options` are those of `find_evidence`: `judge`, `threshold`
    and `aligner`.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    evidence = find_evidence(premise, hypothesis, question=question, **options)
    flagged = [claim for claim in evidence.claims if claim.verdict != "entailment"]
    if not flagged and (evidence.claims or allow_no_claims):
        return evidence
    described = Described(evidence)
    lines = [Line("", 0, described.summary())]
    if question:
        lines.append(Line("", 0, f"question: {question}"))
    lines += [line for claim in flagged for line in described.lines(claim)]
    if not flagged:
        lines += [
            *described.skipped_lines(),
            Line("", 0, "if that may be, give allow_no_claims=True"),
        ]
    raise AssertionError(
        "\n".join(" " * indent + printable(" ".join(text.split())) for _, indent, text in lines)
    )
