"""Checking a text against its source, claim by claim."""

import logging
import math
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import islice
from typing import Any

from manli._util import arguments
from manli.aligner import Aligner
from manli.checking.aligning import aligned_claims
from manli.checking.asking import answers_for
from manli.checking.blaming import blame_for
from manli.checking.citing import with_citations_checked
from manli.checking.evidence import Claim, Evidence
from manli.checking.given import parts_of, rows_of
from manli.checking.premises import Premise, premise_of, string_of
from manli.checking.queries import queries_of
from manli.checking.quoting import Quoter, whole
from manli.checking.reply import Assertion, read_reply
from manli.checking.source import Source
from manli.choosing import AlignerChoice, aligner_of
from manli.documents.options import MAX_CHARS
from manli.english import looks_foreign
from manli.errors import InputError, ManliError, ResourceError, SolverError
from manli.judges.base import BaseJudge
from manli.judges.choosing import JudgeChoice, default_network, folder_of, judge_for, prepared
from manli.judges.protocol import standards_of
from manli.judges.shipped import side_by_side
from manli.judges.small import SmallJudge
from manli.neural.entailment import EntailmentNetwork
from manli.neural.sentences import SentenceEncoder
from manli.parallel import ordered_map

_PAIRS_IN_A_BATCH, _PAIRS_WORTH_A_WORKER = 8, 32
_CLAIMS_AT_ONCE = 32
_OTHER_CLAIMS = 0.5
"""The power of their supports by which the other claims lower that of a text's worst."""

_log = logging.getLogger("manli")


class Checker:
    """Make one with `Checker.load`. Threads may share it, and it can be pickled."""

    def __init__(
        self,
        aligner: Aligner,
        network: "JudgeChoice | EntailmentNetwork",
        threshold: float | None = None,
        calibration: None = None,
        *,
        max_chars: int = MAX_CHARS,
    ) -> None:
        """`network` is the judge, or None for rules alone. A judge brings its own calibration."""
        if isinstance(network, EntailmentNetwork):
            network = SmallJudge(aligner.parser, network=network)
        self.aligner = aligner
        self.judge = judge_for("rules" if network is None else network, aligner)
        self.threshold = (
            None if threshold is None else arguments.number("threshold", threshold, 0, 1)
        )
        self.max_chars = arguments.whole_number("max_chars", max_chars, least=1)

    @classmethod
    def load(
        cls,
        aligner: AlignerChoice | None = None,
        *,
        threshold: float | None = None,
        judge: JudgeChoice = None,
        max_chars: int = MAX_CHARS,
    ) -> "Checker":
        """A claim whose support is below `threshold` (by default 0.5) is flagged.

        `judge` is ``rules``, ``small``, ``base``, ``large``, a registered name or a function.
        `aligner` is an Aligner, or a model's name or path. One with no network of its own, such as
        ``classic``, means rules alone unless a judge is given. A ResourceError says if a network
        cannot be had.
        """
        loaded = aligner_of("classic" if aligner is None else aligner)
        chosen = judge_for(
            default_network(loaded) if judge is None and aligner is None else judge, loaded
        )
        checker = cls(loaded, chosen, threshold, max_chars=max_chars)
        prepared(chosen)
        if encoder := checker._encoder:
            encoder.load()
        return checker

    @property
    def network(self) -> Any:
        """The judge, or None if it is the rules."""
        return None if getattr(self.judge, "name", "") == "rules" else self.judge

    @property
    def _encoder(self) -> SentenceEncoder | None:
        """With any other judge, nothing more is fetched or run."""
        is_base = isinstance(self.judge, BaseJudge)
        return _sentence_encoder(folder_of(self.aligner)) if is_base else None

    def check(self, premise: Any, hypothesis: Any, question: str | None = None) -> Evidence:
        """The premise is prose, Markdown, JSON, a Path to a document, or a list of passages."""
        if not (question is None or isinstance(question, str)):
            raise InputError(f"the question must be a string, not {type(question).__name__}")
        given = premise_of(premise, self.aligner.parser, self.max_chars)
        text = string_of(hypothesis, self.aligner.parser, self.max_chars, "the hypothesis")
        if looks_foreign(text) or looks_foreign(given.documents[0][1].prose):
            _warn_of_language()
        reply = read_reply(text, question, given.ids)
        claims = tuple(self._claims(given, text, reply.assertions, question or ""))
        support = text_support([claim.support for claim in claims])
        rest = question, reply.skipped, given.documents, given.ids
        return Evidence(claims, support, given.string, text, given.passages, *rest)

    def check_many(
        self, pairs: Iterable[Any], *, jobs: int | None = 1, scheduler: str | None = None
    ) -> Generator[Evidence, None, None]:
        """Check lazily and in order, in `jobs` processes (None for all cores) or on Dask."""
        parts = (parts_of(item, f"pair {number}") for number, item in enumerate(rows_of(pairs)))
        with closing(self.try_check_many(parts, jobs=jobs, scheduler=scheduler)) as outcomes:
            for number, outcome in enumerate(outcomes):
                if isinstance(outcome, ManliError):
                    raise type(outcome)(f"pair {number}: {outcome}") from None
                yield outcome

    def try_check_many(
        self,
        pairs: Iterable[tuple[Any, ...] | ManliError],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
    ) -> Generator[Evidence | ManliError, None, None]:
        """Like `check_many`, but a pair that cannot be checked yields its error in its place."""
        return ordered_map(
            Checker._check_batch,
            self,
            pairs,
            jobs=jobs,
            scheduler=scheduler,
            batch_size=_PAIRS_IN_A_BATCH,
            items_per_worker=_PAIRS_WORTH_A_WORKER,
        )

    def _check_batch(self, items: list[Any]) -> Iterator[Evidence | ManliError]:
        # One text is read and aligned while the network judges another.
        each = side_by_side if isinstance(self.judge, BaseJudge) else map
        return each(self._outcome, items)

    def _outcome(self, item: Any) -> Evidence | ManliError:
        try:
            return item if isinstance(item, ManliError) else self.check(*item)
        except (InputError, SolverError) as error:
            return error.with_traceback(None)

    def _claims(
        self, premise: Premise, text: str, assertions: Sequence[Assertion], question: str
    ) -> Iterator[Claim]:
        source = Source(premise.documents, self._encoder)
        if not source.statements:
            quotes = (whole(each.excerpt, text) for each in assertions)
            yield from (
                Claim(quote, (), (), (quote,), (), None, "neutral", 0.0) for quote in quotes
            )
            return
        standards, quoter = standards_of(self.judge), Quoter(source, premise.string, text)
        threshold = standards.claim if self.threshold is None else self.threshold
        queries = queries_of(source, assertions, question, is_copy=text == premise.string)
        while batch := list(islice(queries, _CLAIMS_AT_ONCE)):
            claims = list(aligned_claims(source, batch, self.aligner))
            answers = answers_for(source, claims, self.judge, threshold)
            for aligned, answer in zip(claims, answers, strict=True):
                is_flagged = answer.support < threshold
                blame = (
                    blame_for(aligned.edits, answer, standards, threshold) if is_flagged else None
                )
                claim = quoter.claim(aligned, answer, blame)
                if premise.passages and not is_flagged and text != premise.string:
                    cited = source, premise.ids, text, self.judge, threshold
                    claim = with_citations_checked(claim, aligned, *cited)
                yield claim


def text_support(supports: Sequence[float]) -> float:
    """Doubts about the claims of one text go together, so their product would be far too low."""
    worst, *others = sorted(supports) or [1.0]
    return worst * math.prod(others) ** _OTHER_CLAIMS


@cache
def _sentence_encoder(folder: str | None) -> SentenceEncoder:
    return SentenceEncoder(folder)


@cache
def _warn_of_language() -> None:
    _log.warning("a text does not look like English, and check's verdicts hold only for English")


@cache
def _why_no_network() -> str | None:
    """Asked once, so that a loop of calls does not wait for a failed download each time."""
    try:
        Checker.load()
    except ResourceError as error:
        return str(error)
    return None


def find_evidence(
    premise: Any,
    hypothesis: Any = None,
    *,
    question: str | None = None,
    aligner: AlignerChoice | None = None,
    threshold: float | None = None,
    judge: JudgeChoice = None,
    max_chars: int = MAX_CHARS,
) -> Evidence:
    """Check each claim of the hypothesis against the parts of the premise that bear on it.

    One argument alone is a pair, such as NLTK's ``RTEPair``. The rest is as for `Checker.load`,
    except that rules alone are used, with a warning, if the default judge cannot be had.
    """
    if hypothesis is None:
        premise, hypothesis, asked = parts_of(premise, "the only argument")
        question = question or asked
    loaded = None if aligner is None else aligner_of(aligner)
    if (
        judge is None
        and (loaded is None or loaded.model.is_neural)
        and (cause := _why_no_network())
    ):
        warnings.warn(f"checking by rules alone, which flag far more: {cause}", stacklevel=2)
        judge = "rules"
    checker = Checker.load(loaded, threshold=threshold, judge=judge, max_chars=max_chars)
    return checker.check(premise, hypothesis, question)
