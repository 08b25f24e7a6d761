"""Checking a text against its source, claim by claim."""

import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any

from manli._util import arguments
from manli.aligner import Aligner
from manli.errors import InputError, ManliError, ResourceError, SolverError
from manli.parallel import ordered_map
from manli.parsing import TextLike
from manli.rte.calibration import Calibration, shipped_calibration, text_support
from manli.rte.claims import AlignedClaim, aligned_claims
from manli.rte.evidence import Claim, Evidence
from manli.rte.excerpts import Excerpt
from manli.rte.inputs import AlignerChoice, aligner_of, items_of, joined_passages, sides_of
from manli.rte.judging import DEFAULT_THRESHOLD, Ruling, judge, judge_by_rules
from manli.rte.quoting import quoted_claim, whole
from manli.rte.retrieval import Source

if TYPE_CHECKING:
    from manli.neural.entailment import EntailmentNetwork

_PAIRS_IN_A_BATCH, _PAIRS_WORTH_A_WORKER = 4, 32


class Checker:
    """Make one with `Checker.load`. Threads may share it, and it can be pickled."""

    def __init__(
        self,
        aligner: Aligner,
        network: "EntailmentNetwork | None",
        threshold: float | None = None,
        calibration: Calibration | None = None,
    ) -> None:
        self.aligner, self.network = aligner, network
        self.threshold = (
            None if threshold is None else arguments.number("threshold", threshold, 0, 1)
        )
        self.calibration = calibration or shipped_calibration()

    @classmethod
    def load(
        cls, aligner: AlignerChoice | None = None, *, threshold: float | None = None
    ) -> "Checker":
        """A claim whose support is below `threshold` (by default 0.5) is flagged.

        `aligner` is an Aligner, or a model's name or path. One with no network of its own, such as
        ``classic``, means rules alone. Otherwise a ResourceError says if the network cannot be had.
        """
        loaded = aligner_of("classic" if aligner is None else aligner)
        uses_network = aligner is None or loaded.model.is_neural
        return cls(loaded, shipped_network() if uses_network else None, threshold)

    def check(self, premise: TextLike, hypothesis: TextLike) -> Evidence:
        """Either text may be of any length, and the premise may be a list of passages."""
        string, passages = joined_passages(premise, self.aligner.parser, "the premise")
        text, _ = joined_passages(hypothesis, self.aligner.parser, "the hypothesis")
        aligned = aligned_claims(Source(string), text, self.aligner)
        claims = tuple(self._claim(each, text) for each in aligned)
        support = text_support([claim.support for claim in claims])
        return Evidence(claims, support, string, text, passages)

    def check_many(
        self, pairs: Iterable[Any], *, jobs: int | None = 1, scheduler: str | None = None
    ) -> Generator[Evidence, None, None]:
        """Check lazily and in order, in `jobs` processes (None for all cores) or on Dask."""
        sides = (sides_of(item, f"pair {number}") for number, item in enumerate(items_of(pairs)))
        with closing(self.try_check_many(sides, jobs=jobs, scheduler=scheduler)) as outcomes:
            for number, outcome in enumerate(outcomes):
                if isinstance(outcome, ManliError):
                    raise type(outcome)(f"pair {number}: {outcome}") from None
                yield outcome

    def try_check_many(
        self,
        pairs: Iterable[tuple[TextLike, TextLike] | ManliError],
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
        for item in items:
            try:
                yield item if isinstance(item, ManliError) else self.check(*item)
            except (InputError, SolverError) as error:
                yield error.with_traceback(None)

    def _claim(self, aligned: AlignedClaim | Excerpt, text: str) -> Claim:
        if isinstance(aligned, Excerpt):
            quote = whole(aligned, text)
            return Claim(quote, (), (), (quote,), (), None, "neutral", 0.0)
        return quoted_claim(aligned, self._ruling(aligned), text)

    def _ruling(self, aligned: AlignedClaim) -> Ruling:
        if aligned.is_quoted:
            return Ruling(1.0)
        if self.network is None:
            return judge_by_rules(aligned, self.calibration, self.threshold)
        threshold = DEFAULT_THRESHOLD if self.threshold is None else self.threshold
        return judge(aligned, self.network(aligned.with_context), self.calibration, threshold)


@cache
def shipped_network() -> "EntailmentNetwork":
    from manli.neural.entailment import EntailmentNetwork

    return EntailmentNetwork.load()


@cache
def _why_no_network() -> str | None:
    """Asked once, so that a loop of calls does not wait for a failed download each time."""
    try:
        shipped_network()
    except ResourceError as error:
        return str(error)
    return None


def find_evidence(
    premise: TextLike,
    hypothesis: TextLike = None,
    *,
    aligner: AlignerChoice | None = None,
    threshold: float | None = None,
) -> Evidence:
    """Check each sentence of the hypothesis against the sentences of the premise that bear on it.

    One argument alone is a pair, such as NLTK's ``RTEPair``. The rest is as for `Checker.load`,
    except that rules alone are used, with a warning, if the network cannot be had.
    """
    if hypothesis is None:
        premise, hypothesis = sides_of(premise, "the only argument")
    loaded = aligner_of("classic" if aligner is None else aligner)
    if (aligner is None or loaded.model.is_neural) and (cause := _why_no_network()):
        warnings.warn(f"checking by rules alone, which flag far more: {cause}", stacklevel=2)
        return Checker(loaded, None, threshold).check(premise, hypothesis)
    return Checker.load(aligner and loaded, threshold=threshold).check(premise, hypothesis)
