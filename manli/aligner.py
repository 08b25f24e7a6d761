"""The Aligner: a model with its settings, ready to align texts."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from math import prod
from typing import Any

from manli._util import arguments
from manli._util.grouping import groups
from manli.alignment import Alignment, Edit, Link
from manli.core.pair import Pair
from manli.core.program import Solver
from manli.core.resources import Resources
from manli.decoders.anneal import Annealer
from manli.decoders.demands import Demand, read_link, smallest_conflict
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder, Decoding
from manli.decoders.ranking import ranked
from manli.decoders.why_not import Absence, AbsenceFinder
from manli.errors import ManliError, UsageError
from manli.limits import Limits
from manli.model import Model, with_gaps
from manli.parallel import ordered_map
from manli.parsing import TextLike
from manli.pipeline import Pipeline, plugins, results, stages
from manli.pipeline.given_pairs import check_not_sentences, text_pairs
from manli.pipeline.languages import LanguageWatch, checked_languages, parser_for
from manli.pipeline.open_pair import OpenPair
from manli.pipeline.order import weigh_in_order
from manli.pipeline.results import Scored
from manli.pipeline.stages import Description, attempt, or_raise
from manli.pipeline.weight_names import WeightNames, checked_weights
from manli.text import Tokens

_Outcome = Alignment | ManliError
# The tables and scores of a group are all held at once.
_TOKEN_PAIRS_AT_ONCE = 12_000


class Aligner:
    """Make one with `Aligner.load`. Threads may share it, and it can be pickled.

    A text is a string, a list of tokens, a spaCy Doc or Span, or an nltk.Tree.
    """

    def __init__(self, model: Model, options: dict[str, Any]) -> None:
        """`options` are the arguments of `load`, already checked."""
        self.model = model
        self.parser = parser_for(
            model, **{name: options[name] for name in ("parser", "languages", "encoder", "limits")}
        )
        self._watch = LanguageWatch(model, options["languages"])
        self._options = options
        own = model.scoring_for(options["pointer"])
        scoring = with_gaps(own, own.gaps if options["gaps"] is None else options["gaps"])
        resources = Resources(model.parts, model.links, options["encoder"], options["gpu"])
        self._pipeline = Pipeline.build(
            replace(scoring, weights={**scoring.weights, **options["weights"]}),
            resources,
            **{kind: options[kind] for kind in ("features", "proposers", "constraints")},
        )
        self._weight_names = WeightNames(options["weights"], scoring.weights, self._pipeline)
        self._min_confidence = options["min_confidence"]
        if self._min_confidence and not scoring.calibration:
            raise UsageError("this model gives no confidences, so it cannot have a minimum")
        # Whoever names another solver wants to see it work.
        solver, presolve = plugins.build_solver(options["solver"]), options["solver"] == "ortools"
        self._exact = ExactDecoder(solver, options["time_limit"], presolve=presolve)
        self._decoder: Decoder = self._exact
        if options["decoder"] == "anneal":
            self._decoder = Annealer(options["seed"])
        self._relations = None
        if options["relations"]:
            if not model.is_english:
                raise UsageError("relations are known only between English phrases")
            self._relations = plugins.build("relation labeller", "network", resources)

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | Model = "precise",
        *,
        languages: str | Sequence[str] | None = None,
        constraints: str | Iterable[Any] | None = None,
        pointer: bool | None = None,
        gaps: bool | None = None,
        relations: bool = False,
        decoder: str = "ilp",
        solver: str | Solver = "ortools",
        parser: str | os.PathLike[str] | None = None,
        encoder: str | os.PathLike[str] | None = None,
        gpu: bool = False,
        min_confidence: float = 0.0,
        time_limit: float | None = None,
        limits: Limits | None = None,
        seed: int = 0,
        features: Iterable[Any] = (),
        proposers: Iterable[Any] = (),
        weights: Mapping[str, float] | None = None,
    ) -> "Aligner":
        """Load a shipped model by name, or a folder that training wrote.

        model: "classic", "precise", "broad", "spans", "deep" or "deep-broad" for English,
            "multilingual" for any two languages, a folder, or a `Model`.
        languages: the source's and the target's codes, as ``"en,de"`` or ``("en", "de")``, or one
            code for both. They pick the tokenizers with which "multilingual" cuts strings.
        constraints: "modifier", "lineage", both, "none", or your own, in place of the model's.
        pointer: whether to propose long paraphrases. None leaves it to the model.
        gaps: whether a phrase may have several parts. None leaves it to the model.
        relations: whether each match says how its target phrase relates to its source phrase.
        decoder: "ilp", which is exact, or "anneal", which climbs hills.
        solver: "ortools", "pulp", "pulp:NAME", a registered name, or an object with `solve`.
        parser: the name or folder of an English spaCy pipeline, in place of en_core_web_sm.
        encoder: a folder with a copy of the model's encoder, in place of a download.
        gpu: whether the networks run on a GPU, which needs onnxruntime-gpu.
        min_confidence: from 0 to 1. Matches with a lower confidence are left out.
        time_limit: the seconds for solving one pair. Past it, the best alignment found is taken.
        limits: the largest input to accept.
        seed: for the decoder "anneal".
        features: names or functions, added to the model's own.
        proposers: names or functions that give more candidates, added to the model's own.
        weights: by feature name, for features that you add or in place of the model's.
        """
        options = {
            "languages": checked_languages(languages),
            "constraints": None
            if constraints is None
            else plugins.as_list(constraints, "constraints"),
            "pointer": _unless_none(arguments.flag, "pointer", pointer),
            "gaps": _unless_none(arguments.flag, "gaps", gaps),
            "relations": arguments.flag("relations", relations),
            "decoder": arguments.one_of("decoder", decoder, ("ilp", "anneal")),
            "solver": solver,
            "parser": _unless_none(arguments.path, "parser", parser, "a spaCy pipeline or folder"),
            "encoder": _unless_none(arguments.path, "encoder", encoder or None, "a folder"),
            "gpu": arguments.flag("gpu", gpu),
            "min_confidence": arguments.number("min_confidence", min_confidence, 0, 1),
            "time_limit": _unless_none(arguments.number, "time_limit", time_limit, 0),
            "limits": _unless_none(arguments.instance, "limits", limits, Limits),
            "seed": arguments.whole_number("seed", seed, least=0),
            "features": plugins.as_list(features, "features"),
            "proposers": plugins.as_list(proposers, "proposers"),
            "weights": {} if weights is None else checked_weights(weights),
        }
        return cls(Model.load(model), options)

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
        explain = arguments.flag("explain", explain)
        return self._align(self._score_one(self._pair(source, target), require, forbid), explain)

    def align_many(
        self,
        pairs: Iterable[Any],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        explain: bool = False,
    ) -> Generator[Alignment, None, None]:
        """Align lazily and in order, in `jobs` processes (None for all cores) or on Dask.

        `pairs` are pairs of texts, records, dicts, or a data frame.
        """
        return _raising(self.try_align_many(pairs, jobs=jobs, scheduler=scheduler, explain=explain))

    def try_align_many(
        self,
        pairs: Iterable[Any],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        explain: bool = False,
    ) -> Generator[_Outcome, None, None]:
        """Like `align_many`, but a pair that cannot be aligned yields its error in its place."""
        work = partial(Aligner._align_batch, explain=arguments.flag("explain", explain))
        _unless_none(arguments.instance, "scheduler", scheduler, str, "a Dask scheduler's address")
        items, loaded = map(self._watch, text_pairs(pairs)), self.parser.is_loaded
        return ordered_map(work, self, items, jobs=jobs, scheduler=scheduler, loaded=loaded)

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
        n, explain = arguments.whole_number("n", n, least=1), arguments.flag("explain", explain)
        scored = self._score_one(self._pair(source, target), require, forbid)
        if not (best := list(islice(ranked(scored.problem, self._exact), n))):
            raise smallest_conflict(scored.problem, self._exact)
        return [self._finish(scored, decoding, explain) for decoding in best]

    def why_not(self, source: TextLike, target: TextLike, link: Link) -> Absence:
        """Whether a link lost on score or a constraint ruled it out."""
        pair = self._pair(source, target)
        link, scored = read_link(link, pair), self._score_one(pair)
        if link in self._align(scored).links:
            raise UsageError(f"the link {link[0]}-{link[1]} is in the alignment")
        return AbsenceFinder(scored.problem, self._exact).absence(link)

    def near_misses(self, alignment: Alignment) -> list[Absence]:
        """The few absent links that came closest, each with its reason."""
        arguments.instance("alignment", alignment, Alignment, "what `align` returns")
        problem = self._score_one(Pair(alignment.source, alignment.target)).problem
        finder = AbsenceFinder(problem, self._exact)
        return [finder.absence(link) for link in finder.near_misses(set(alignment.links))]

    def open_pair(self, source: TextLike, target: TextLike) -> OpenPair:
        """For an editor: the pair scored once, to be solved again after each correction."""
        return OpenPair(self._score_one(self._pair(source, target)), self._pipeline, self._exact)

    def write_lp(self, source: TextLike, target: TextLike, path: str | os.PathLike[str]) -> None:
        """Write the pair's whole integer program as an LP file."""
        from manli.decoders.lp_file import write_problem

        path = arguments.path("path", path)
        write_problem(self._score_one(self._pair(source, target)).problem, path)

    # The road that every pair takes: tokenise, parse, score, decode, finish.

    def _align_batch(self, items: list[Any], *, explain: bool) -> Iterator[_Outcome]:
        for group in groups(self._parse(items), _token_pairs, _TOKEN_PAIRS_AT_ONCE):
            for scored in self._score(group):
                yield attempt(partial(self._align, explain=explain), scored)

    def _pair(self, source: TextLike, target: TextLike) -> Pair:
        return or_raise(next(self._parse([self._watch((source, target))])))

    def _score_one(
        self, pair: Pair, require: Iterable[Demand] = (), forbid: Iterable[Demand] = ()
    ) -> Scored:
        return or_raise(self._score([pair], require, forbid)[0])

    def _tokenize(self, texts: tuple[TextLike, TextLike]) -> list[Tokens]:
        sides = [
            self.parser.tokenize(texts[0]),
            self.parser.for_target.tokenize(texts[1]),
        ]
        for name, text, side in zip(("source", "target"), texts, sides, strict=True):
            if not isinstance(text, str | Tokens):
                check_not_sentences(name, side.tokens)
        self.parser.limits.check_pair(len(sides[0]), len(sides[1]))
        return sides

    def _parse(self, items: list[Any]) -> Iterator[Pair | ManliError]:
        tokenised = [attempt(self._tokenize, item) for item in items]
        sides = [side for each in tokenised if isinstance(each, list) for side in each]
        texts = iter(self.parser.parse_many(sides) if sides else ())
        for each in tokenised:
            yield Pair(next(texts), next(texts)) if isinstance(each, list) else each

    def _score(
        self,
        pairs: Sequence[Pair | ManliError],
        require: Iterable[Demand] = (),
        forbid: Iterable[Demand] = (),
    ) -> list[Scored | ManliError]:
        descriptions = stages.describe_pairs(self._pipeline, pairs, require, forbid)
        return [attempt(self._weigh, description) for description in descriptions]

    def _weigh(self, description: Description) -> Scored:
        self._weight_names.check_once(description)
        weighed = weigh_in_order(description, self._pipeline.weights, self._align_sentences)
        return Scored(description, *weighed)

    def _align_sentences(self, pair: Pair) -> Sequence[Edit]:
        """For a sentence that recurs in a longer text. The whole is decoded afterwards."""
        scored = self._score([pair])[0]
        if isinstance(scored, ManliError) or not (decoding := self._exact(scored.problem)):
            return ()
        shares = results.estimate_confidences(self._pipeline, scored, decoding)
        return results.build_alignment(scored.problem, decoding, shares).edits

    def _align(self, scored: Scored, explain: bool = False) -> Alignment:
        # Demands promise an exact answer.
        decode = self._exact if scored.description.demands else self._decoder
        if (decoding := decode(scored.problem)) is None:
            raise smallest_conflict(scored.problem, self._exact)
        return self._finish(scored, decoding, explain, self._min_confidence)

    def _finish(
        self, scored: Scored, decoding: Decoding, explain: bool, min_confidence: float = 0.0
    ) -> Alignment:
        pipeline, problem = self._pipeline, scored.problem
        shares = results.estimate_confidences(pipeline, scored, decoding)
        if shares is not None and not (sure := shares >= min_confidence).all():
            decoding, kept = results.drop_doubtful(pipeline, scored, decoding, sure, self._exact)
            shares = shares[kept]
        reasons = results.find_reasons(pipeline, scored, decoding.chosen) if explain else ()
        link_scores = scored.description.link_scores
        alignment = results.build_alignment(problem, decoding, shares, link_scores, reasons)
        if self._relations is None:
            return alignment
        return results.label_relations(self._relations, problem.candidates.pair, alignment)


def _raising(outcomes: Generator[_Outcome, None, None]) -> Generator[Alignment, None, None]:
    with closing(outcomes):
        for number, outcome in enumerate(outcomes):
            if isinstance(outcome, ManliError):
                raise type(outcome)(f"pair {number}: {outcome}") from None
            yield outcome


def _unless_none(check: Callable[..., Any], name: str, value: Any, *more: Any) -> Any:
    return None if value is None else check(name, value, *more)


def _token_pairs(pair: Pair | ManliError) -> int:
    return prod(pair.shape) if isinstance(pair, Pair) else 0
