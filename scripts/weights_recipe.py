"""How the perceptron's weights are trained for the models that align words and phrases."""

from dataclasses import replace

import numpy as np
from corpora import split
from corpus_lessons import SURE, CorpusLessons
from split_verbs import with_gap_weights

from manli.alignment import LinkKind
from manli.core.resources import Part
from manli.formats.records import Record
from manli.model import Model, Scoring
from manli.training import Settings
from manli.training.fitting import Fold, fit

# The scorer alone is a good aligner, so the perceptron starts from it and takes small steps.
WITH_SCORER = Settings(epochs=5, rate=0.003, margin=3, miss_cost=1.2)
_EVERYDAY_PAIRS = 150


class WeightsRecipe:
    def __init__(self, lessons: CorpusLessons) -> None:
        self._lessons, self._corpora = lessons, lessons.corpora

    def classic(self) -> Model:
        corpora = self._corpora
        model = fit(Model(Scoring(constraints=("modifier", "lineage"))), [Fold(corpora.msr)])
        return with_gap_weights(model, corpora.held_out(corpora.msr))

    def over_scorer(self, scorer: Part, links: LinkKind) -> Model:
        """`scorer` has not seen the pairs of `held_out`, or the weights would trust it too far."""
        scoring = Scoring(
            ("classic", "links"),
            constraints=("lineage",) if links == "sure" else (),
            weights={f"scorer:{links}_logit": 1.0},
        )
        real = self.held_out(links)
        model = Model(scoring, links=links, parts={"scorer": scorer})
        model = fit(model, [Fold(real + self.everyday())], WITH_SCORER, dev=[Fold(real)])
        return with_gap_weights(model, real)

    def held_out(self, links: LinkKind) -> list[Record]:
        corpora = self._corpora
        if links == "sure":
            return corpora.held_out(corpora.msr) + corpora.held_out(corpora.edinburgh)
        return split(corpora.mtref_dev, 2)[1]

    def everyday(self) -> list[Record]:
        """The corpora are news, from which alone the weights would learn to doubt an idiom."""
        lessons = self._lessons.everyday(_EVERYDAY_PAIRS, seed=3)
        return [
            Record(f"everyday-{k}", each.source, each.target, _links(each.links[SURE]))
            for k, each in enumerate(lessons)
            if not np.isnan(each.links).any()
        ]


def with_gaps_on(model: Model) -> Model:
    scorings = {name: getattr(model, name) for name in ("scoring", "pointer_scoring")}
    return replace(model, **{name: replace(own, gaps=True) for name, own in scorings.items()})


def _links(table: np.ndarray) -> frozenset[tuple[int, int]]:
    return frozenset((i, j) for i, j in np.argwhere(table).tolist())
