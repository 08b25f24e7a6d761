"""The Aligner: a model with its settings, ready to align texts."""

import os
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from math import prod
from typing import Any

from manli._util.grouping import groups
from manli.alignment import Alignment, Link
from manli.core.candidates import Pair
from manli.core.program import Solver
from manli.core.resources import Resources
from manli.core.weights import Weights
from manli.decoders.anneal import Annealer
from manli.decoders.demands import Demand, Demands
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder
from manli.decoders.why_not import Absence, Inquiry
from manli.errors import (
    ConflictError,
    InputError,
    ManliError,
    SolverError,
    UsageError,
    unknown_name,
)
from manli.limits import Limits
from manli.model import Model, Scoring
from manli.parallel import ordered_map
from manli.parsing import Parser, TextLike
from manli.pipeline import Pipeline, plugins
from manli.pipeline.engine import Engine
from manli.text import Tokens

_Outcome = Alignment | ManliError
_ERRORS_OF_ONE_PAIR = InputError, SolverError, ConflictError
# The tables and scores of a group are all held at once.
_TOKEN_PAIRS_AT_ONCE = 12_000


class Aligner:
    """Make one with `Aligner.load`. Threads may share it, and it can be pickled.

    A text is a string, a list of tokens, a spaCy Doc or Span, or an nltk.Tree.
    """

    def __init__(self, model: Model, parser: Parser, engine: Engine, options: dict[str, Any]):
        self.model = model
        self.parser = parser
        self._engine = engine
        self._options = options

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | Model = "precise",
        *,
        constraints: str | Iterable[Any] | None = None,
        pointer: bool | None = None,
        decoder: str = "ilp",
        solver: str | Solver = "ortools",
        parser: str | os.PathLike[str] | None = None,
        encoder: str | os.PathLike[str] | None = None,
        min_confidence: float = 0.0,
        time_limit: float | None = None,
        limits: Limits | None = None,
        seed: int = 0,
        features: Iterable[Any] = (),
        proposers: Iterable[Any] = (),
        weights: Mapping[str, float] | None = None,
    ) -> "Aligner":
        """Load a shipped model by name, or a folder that training wrote.

        `constraints` replace the model's own. `features`, `proposers` and `weights` add to its own.
        """
        model = Model.load(model)
        features, proposers = plugins.as_list(features), plugins.as_list(proposers)
        constraints = None if constraints is None else plugins.as_list(constraints)
        scoring = model.scoring_for(pointer)
        resources = Resources(model.parts, model.links, os.fspath(encoder) if encoder else None)
        pipeline = Pipeline.build(
            scoring, resources, features=features, proposers=proposers, constraints=constraints
        )
        _check_settings(scoring, min_confidence, time_limit, seed)
        # Whoever names another solver wants to see it work.
        exact = ExactDecoder(plugins.build_solver(solver), time_limit, presolve=solver == "ortools")
        decoders: dict[str, Decoder] = {"ilp": exact, "anneal": Annealer(seed)}
        if decoder not in decoders:
            raise unknown_name("decoder", decoder, decoders)
        all_weights = Weights({**scoring.weights, **(weights or {})})
        engine = Engine(
            pipeline, all_weights, scoring.calibration, decoders[decoder], exact, min_confidence
        )
        options = {
            "constraints": constraints, "pointer": pointer, "decoder": decoder, "solver": solver,
            "parser": parser, "encoder": encoder, "min_confidence": min_confidence,
            "time_limit": time_limit, "limits": limits, "seed": seed, "features": features,
            "proposers": proposers, "weights": weights,
        }  # fmt: skip
        return cls(model, Parser(parser, limits), engine, options)

    def __reduce__(self) -> tuple[Callable[..., "Aligner"], tuple[Model]]:
        # The model travels whole, so a worker needs no shared disk.
        return partial(type(self).load, **self._options), (self.model,)

    def align(
        self,
        source: TextLike,
        target: TextLike,
        *,
        require: Iterable[Demand] = (),
        forbid: Iterable[Demand] = (),
        explain: bool = False,
    ) -> Alignment:
        """The best alignment that has what is required and lacks what is forbidden.

        Each demand is a link, ``(0, 2)``, or two token spans, ``((0, 2), (1, 4))``. With `explain`,
        each edit has its `reasons`.
        """
        scored = self._engine.score(self._pair(source, target), require, forbid)
        return self._engine.align(scored, explain=explain)

    def align_many(
        self,
        pairs: Iterable[tuple[TextLike, TextLike]],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        explain: bool = False,
    ) -> Generator[Alignment, None, None]:
        """Align lazily and in order, in `jobs` processes (None for all cores) or on Dask."""
        outcomes = self.try_align_many(pairs, jobs=jobs, scheduler=scheduler, explain=explain)
        with closing(outcomes):
            for number, outcome in enumerate(outcomes):
                if isinstance(outcome, ManliError):
                    raise type(outcome)(f"pair {number}: {outcome}") from None
                yield outcome

    def try_align_many(
        self,
        pairs: Iterable[tuple[TextLike, TextLike] | ManliError],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        explain: bool = False,
    ) -> Generator[_Outcome, None, None]:
        """Like `align_many`, but a pair that cannot be aligned yields its error in its place."""
        work = partial(Aligner._align_batch, explain=explain)
        loaded = self.parser.is_loaded
        return ordered_map(work, self, pairs, jobs=jobs, scheduler=scheduler, loaded=loaded)

    def n_best(
        self,
        source: TextLike,
        target: TextLike,
        n: int,
        *,
        require: Iterable[Demand] = (),
        forbid: Iterable[Demand] = (),
        explain: bool = False,
    ) -> list[Alignment]:
        """The `n` best alignments, or as many as exist. No two have the same links."""
        if n < 1:
            raise UsageError(f"n must be at least 1, not {n}")
        scored = self._engine.score(self._pair(source, target), require, forbid)
        return list(islice(self._engine.ranked(scored, explain=explain), n))

    def why_not(self, source: TextLike, target: TextLike, link: Link) -> Absence:
        """Whether a link lost on score or a constraint ruled it out."""
        pair = self._pair(source, target)
        (top, bottom, left, right), *_ = Demands(pair, [link], ()).boxes()
        if (bottom - top, right - left) != (1, 1):
            raise UsageError(f"a link is two token positions, such as (0, 2), not {link!r}")
        scored = self._engine.score(pair)
        if (top, left) in self._engine.align(scored).links:
            raise UsageError(f"the link {top}-{left} is in the alignment")
        return Inquiry(scored.problem, self._engine.exact).absence((top, left))

    def near_misses(self, alignment: Alignment) -> list[Absence]:
        """The few absent links that came closest, each with its reason."""
        scored = self._engine.score(Pair(alignment.source, alignment.target))
        inquiry = Inquiry(scored.problem, self._engine.exact)
        return [inquiry.absence(link) for link in inquiry.near_misses(set(alignment.links))]

    def write_lp(self, source: TextLike, target: TextLike, path: str | os.PathLike[str]) -> None:
        """Write the pair's whole integer program as an LP file."""
        from manli.decoders.lp_file import write_problem

        write_problem(self._engine.score(self._pair(source, target)).problem, path)

    def _tokens(self, source: TextLike, target: TextLike) -> tuple[Tokens, Tokens]:
        sides = self.parser.tokenize(source), self.parser.tokenize(target)
        self.parser.limits.check_pair(len(sides[0]), len(sides[1]))
        return sides

    def _pair(self, source: TextLike, target: TextLike) -> Pair:
        return Pair(*self.parser.parse_many(self._tokens(source, target)))

    def _align_batch(self, items: list[Any], *, explain: bool) -> list[_Outcome]:
        tokenised = _each(self._tokens_of_item, items)
        sides = [side for each in tokenised if isinstance(each, tuple) for side in each]
        texts = iter(self.parser.parse_many(sides))
        pairs = (
            Pair(next(texts), next(texts)) if isinstance(each, tuple) else each
            for each in tokenised
        )
        outcomes: list[Any] = []
        for group in groups(pairs, _token_pairs, _TOKEN_PAIRS_AT_ONCE):
            for stage in self._engine.stages(explain=explain):
                group = _each(stage, group)
            outcomes += group
        return outcomes

    def _tokens_of_item(self, item: Any) -> tuple[Tokens, Tokens]:
        if hasattr(item, "source") and hasattr(item, "target"):
            return self._tokens(item.source, item.target)
        is_sequence = isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping)
        if not is_sequence or len(sides := list(item)) != 2:
            raise InputError("each pair must be two texts, (source, target)")
        return self._tokens(*sides)


def _each(work: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    """An error takes the place of its item, and passes through later work."""
    results = []
    for item in items:
        try:
            results.append(item if isinstance(item, ManliError) else work(item))
        except _ERRORS_OF_ONE_PAIR as error:
            results.append(error.with_traceback(None))
    return results


def _token_pairs(pair: Pair | ManliError) -> int:
    return prod(pair.shape) if isinstance(pair, Pair) else 0


def _check_settings(
    scoring: Scoring, min_confidence: float, time_limit: float | None, seed: int
) -> None:
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    if min_confidence and not scoring.calibration:
        raise UsageError("this model gives no confidences, so it cannot have a minimum")
    if time_limit is not None and not time_limit >= 0:
        raise UsageError(f"the time limit must be a number of seconds, not {time_limit}")
    if seed < 0:
        raise UsageError(f"the seed must be 0 or more, not {seed}")
