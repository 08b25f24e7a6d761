"""The scikit-learn estimators."""

from contextlib import closing
from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.ensemble import ExtraTreesClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from manli.alignment import Alignment
from manli.errors import InputError
from manli.rte.correspondence import Correspondence
from manli.rte.inputs import AlignerChoice, aligner_of, items_of, sides_of
from manli.rte.measures import measure
from manli.text import Text


@cache
def _column_names() -> tuple[str, ...]:
    nothing = Text("", (), (), (), (), (), (), ())
    return tuple(measure(Correspondence(Alignment(nothing, nothing, (), 0.0, True))))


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
        pairs = (sides_of(item, f"pair {number}") for number, item in enumerate(items_of(X)))
        with closing(aligner_of(self.aligner).align_many(pairs, jobs=self.n_jobs or 1)) as aligned:
            rows = [list(measure(Correspondence(alignment)).values()) for alignment in aligned]
        return np.array(rows, dtype=float).reshape(-1, len(_column_names()))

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


class EntailmentClassifier(ClassifierMixin, BaseEstimator):
    """Labels (premise, hypothesis) pairs from their AlignmentFeatures.

    `classifier` is any scikit-learn classifier to use on those columns.
    """

    def __init__(
        self,
        aligner: AlignerChoice = "precise",
        *,
        classifier: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.aligner = aligner
        self.classifier = classifier
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        pairs, labels = list(items_of(X)), np.asarray(y if hasattr(y, "shape") else list(y))
        if len(pairs) != len(labels):
            raise InputError(f"there are {len(pairs):,} pairs but {len(labels):,} labels")
        if len(np.unique(labels)) < 2:
            raise InputError("training needs pairs with at least two different labels")
        learner = default_classifier() if self.classifier is None else clone(self.classifier)
        self.classifier_ = learner.fit(self._columns(pairs), labels)
        self.classes_ = self.classifier_.classes_
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        columns = self._columns(X)
        return self.classifier_.predict(columns) if len(columns) else self.classes_[:0]

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.classifier_.predict_proba(self._columns(X))

    def _columns(self, pairs: Any) -> np.ndarray:
        return AlignmentFeatures(self.aligner, n_jobs=self.n_jobs).transform(pairs)
