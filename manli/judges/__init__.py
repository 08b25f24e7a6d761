"""Judges say whether evidence backs a claim. `check` and `diff` ask one what rules cannot tell."""

from manli.judges.choosing import JudgeChoice, fetch_judge, judge_for
from manli.judges.protocol import Judge, Judgement, Standards, WordScore

__all__ = [
    "Judge",
    "JudgeChoice",
    "Judgement",
    "Standards",
    "WordScore",
    "fetch_judge",
    "judge_for",
]
