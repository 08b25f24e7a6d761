"""What a judge is: it takes pairs of strings, and says how probable each verdict is."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from manli.errors import UsageError

_TOLERANCE = 0.02


class WordScore(NamedTuple):
    """Some characters of the claim, and the probability that the evidence does not back them."""

    start: int
    end: int
    unsupported: float


class Judgement(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float
    words: Sequence[WordScore] = ()

    @property
    def denial(self) -> float:
        """The probability that the evidence contradicts the claim, if it does not back it."""
        return self.contradiction / ((self.neutral + self.contradiction) or 1)


class Standards(NamedTuple):
    """How high a judge's probabilities must be. A judge may bring its own, as `standards`."""

    claim: float = 0.5
    """For a claim to pass, unless the user gives a threshold."""
    likely: float = 0.5
    """For an edit of small words, or one whose words are known to be synonyms."""
    follows: float = 0.6
    """For a swapped word of a claim, shown alone."""
    same: float = 0.85
    """For other words of a revision, in each direction."""
    word: float = 0.5
    """From which a word's score marks it."""
    whole: float = 0.5
    """For a claim where retrieval can have missed nothing, as when the source is read whole."""
    overlap: float = 0.0
    """From 0 to 1: how far a claim's support is lowered for new words, or for being pasted."""
    doubt: float = 0.0
    """Below it, a claim is judged again with more of its source."""


class Judge(Protocol):
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Iterable[Sequence[Any]]:
        """For each (evidence, claim), a `Judgement` or just its three probabilities."""


def standards_of(judge: Judge) -> Standards:
    return getattr(judge, "standards", Standards())


def closer_of(judge: Judge) -> Judge:
    """For a second look. Only a judge that skims its evidence has another for that."""
    return getattr(judge, "closer", judge)


def judgements(judge: Judge, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
    """Each distinct pair is asked about once. A user's judge is held to the protocol."""
    distinct = list(dict.fromkeys(pairs))
    answers = judge(distinct) if distinct else ()
    try:
        found = {pair: _checked(each) for pair, each in zip(distinct, answers, strict=True)}
    except (TypeError, ValueError) as error:
        raise UsageError(
            "a judge must give, for each pair, the probabilities of entailment, neutral and "
            f"contradiction, which add up to 1 ({error})"
        ) from error
    return [found[pair] for pair in pairs]


def _checked(answer: Sequence[Any]) -> Judgement:
    given = Judgement(*answer)
    chances = [float(each) for each in given[:3]]
    if not (all(0 <= each <= 1 for each in chances) and abs(sum(chances) - 1) <= _TOLERANCE):
        raise ValueError(f"it gave {chances}")
    return Judgement(chances[0], chances[1], chances[2], tuple(WordScore(*w) for w in given.words))
