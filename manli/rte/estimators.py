"""The scikit-learn estimators."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.ensemble import ExtraTreesClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from manli._util import arguments
from manli.alignment import Alignment
from manli.checking import Checker, Evidence
from manli.checking.given import items_of, sides_of
from manli.choosing import AlignerChoice, aligner_of
from manli.core.pair import Pair
from manli.errors import InputError
from manli.judges.small import shipped_network
from manli.rte.correspondence import Correspondence
from manli.rte.measures import measure
from manli.text import Text

if TYPE_CHECKING:
    from manli.neural.entailment import EntailmentNetwork

_VERDICTS = ("contradiction", "entailment", "neutral")


@cache
def _column_names() -> tuple[str, ...]:
    nothing = Text("", (), (), (), (), (), (), ())
    return tuple(measure(Correspondence(Alignment(nothing, nothing, (), 0.0, True))))


def _jobs(n_jobs: int | None) -> int:
    """As in joblib: None is one process, and negative numbers count back from all cores."""
    if n_jobs is not None and arguments.whole_number("n_jobs", n_jobs) == 0:
        raise arguments.wrong_argument("n_jobs", "None or a whole number other than 0", n_jobs)
    return n_jobs or 1


def _columns(
    X: Any, aligner: AlignerChoice, network: "EntailmentNetwork | None", n_jobs: int | None
) -> np.ndarray:
    pairs = (sides_of(item, f"pair {number}") for number, item in enumerate(items_of(X)))
    with closing(aligner_of(aligner).align_many(pairs, jobs=_jobs(n_jobs))) as aligned:
        rows = [
            [*measure(Correspondence(each)).values(), *_network_columns(each, network)]
            for each in aligned
        ]
    return np.array(rows, dtype=float)


def _network_columns(alignment: Alignment, network: "EntailmentNetwork | None") -> Iterator[float]:
    """In both directions, since corpora differ on whether a contradiction must be mutual."""
    texts = alignment.source, alignment.target
    for judgement in [network(Pair(*texts)), network(Pair(*texts[::-1]))] if network else []:
        yield from np.exp(judgement.logits - np.logaddexp.reduce(judgement.logits))
        yield from judgement.logits - judgement.logits.mean()
        yield max(judgement.unsupported, default=0)


class AlignmentFeatures(TransformerMixin, BaseEstimator):
    """Turns (premise, hypothesis) pairs into named columns. There is nothing to fit.

    `aligner` is an Aligner, or a model's name or path.
    """

    def __init__(self, aligner: AlignerChoice = "precise", *, n_jobs: int | None = None) -> None:
        self.aligner = aligner
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> np.ndarray:
        return _columns(X, self.aligner, None, self.n_jobs).reshape(-1, len(_column_names()))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(_column_names(), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string = False, True
        return tags


def default_classifier() -> VotingClassifier:
    """A linear model holds up on a few noisy pairs, and trees gain from many clean ones."""
    # scikit-learn 1.10 deprecates C for its inverse.
    penalty = {"alpha": 20.0} if "alpha" in LogisticRegression().get_params() else {"C": 0.05}
    linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000, **penalty))
    trees = ExtraTreesClassifier(300, min_samples_leaf=3, max_features=0.3, random_state=0)
    return VotingClassifier([("linear", linear), ("trees", trees)], voting="soft")


def _gives_probabilities(model: "EntailmentClassifier") -> bool:
    inner = getattr(model, "classifier_", model.classifier)
    return inner is None or hasattr(inner, "predict_proba")


class EntailmentClassifier(ClassifierMixin, BaseEstimator):
    """Labels (premise, hypothesis) pairs from their AlignmentFeatures.

    `classifier` is any scikit-learn classifier to use on those columns. With `network`, the
    entailment network's outputs stand beside them.
    """

    network = False  # For classifiers that were saved before there was one.

    def __init__(
        self,
        aligner: AlignerChoice = "precise",
        *,
        classifier: Any = None,
        network: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.aligner = aligner
        self.classifier = classifier
        self.network = network
        self.n_jobs = n_jobs

    @classmethod
    def pretrained(cls, *, n_jobs: int | None = None) -> Self:
        """Gives the verdicts of ``manli check`` with no fitting. `fit` teaches it other labels."""
        Checker.load("classic", judge="base")  # Fails now, if its network cannot be had.
        model = cls("classic", network=True, n_jobs=n_jobs)
        model.classifier_, model.classes_ = None, np.array(_VERDICTS)
        return model

    def fit(self, X: Any, y: Any = None) -> Self:
        """Without `y`, each pair must be a record with a label, as `read_records` gives them."""
        pairs = list(items_of(X))
        labels = _labels(pairs, y)
        if len(pairs) != len(labels):
            raise InputError(f"there are {len(pairs):,} pairs but {len(labels):,} labels")
        if len(np.unique(labels)) < 2:
            raise InputError("training needs pairs with at least two different labels")
        if self.classifier is not None and not hasattr(self.classifier, "fit"):
            raise arguments.wrong_argument(
                "classifier", "a scikit-learn classifier", self.classifier
            )
        learner = default_classifier() if self.classifier is None else clone(self.classifier)
        self.classifier_: Any = learner.fit(self._columns(pairs), labels)
        self.classes_: np.ndarray = self.classifier_.classes_
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if self.classifier_ is None:
            return np.array([each.verdict for each in self._checked(X)], dtype=self.classes_.dtype)
        columns = self._columns(X)
        return self.classifier_.predict(columns) if len(columns) else self.classes_[:0]

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if self.classifier_ is None:
            rows: Any = [_verdict_probabilities(each) for each in self._checked(X)]
        else:
            columns = self._columns(X)
            rows = self.classifier_.predict_proba(columns) if len(columns) else []
        return np.reshape(rows, (-1, len(self.classes_)))

    def _columns(self, pairs: Any) -> np.ndarray:
        network = shipped_network() if arguments.flag("network", self.network) else None
        return _columns(pairs, self.aligner, network, self.n_jobs)

    def _checked(self, pairs: Any) -> Iterator[Evidence]:
        checker = Checker.load(self.aligner, judge="base")
        return checker.check_many(pairs, jobs=_jobs(self.n_jobs))


def _labels(pairs: list[Any], y: Any) -> np.ndarray:
    if y is not None:
        return np.asarray(
            y if hasattr(y, "shape") else list(arguments.iterable("y", y, "the labels"))
        )
    labels = [getattr(pair, "label", getattr(pair, "value", None)) for pair in pairs]
    if None in labels:
        raise InputError(f"pair {labels.index(None)} has no label, so give the labels as y")
    return np.asarray(labels)


def _verdict_probabilities(evidence: Evidence) -> list[float]:
    """In the order of _VERDICTS. The judge shares out what is left beside `support`."""
    worst = min(evidence.claims, key=lambda claim: claim.support, default=None)
    support, denial = (worst.support, worst.denial) if worst else (1.0, 0.0)
    if evidence.verdict != "entailment":
        # The verdict stays the likeliest label, as scikit-learn expects.
        least = min(support / (1 - support) + 1e-6, 1.0)
        is_denied = evidence.verdict == "contradiction"
        share = max(denial if is_denied else 1 - denial, least, 0.5 + 1e-6)
        denial = share if is_denied else 1 - share
    return [(1 - support) * denial, support, (1 - support) * (1 - denial)]
