"""Accuracy of the entailment classifier on RTE2 and SICK, beside a word-overlap baseline."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import argument_parser, report
from nltk.stem import PorterStemmer
from rte_corpora import RTE_TEST, LabelledPair, read_examples, without_overlap
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from manli.rte import EntailmentClassifier


def overlaps(pairs: list[tuple[str, str]]) -> np.ndarray:
    """The share of each text's stems that the other has, with and without stop words."""
    stem, rows = PorterStemmer().stem, []
    for pair in pairs:
        row = []
        for ignored in (frozenset(), ENGLISH_STOP_WORDS):
            words = (set(re.findall(r"\w+", text.lower())) - ignored for text in pair)
            premise, hypothesis = ({stem(word) for word in side} for side in words)
            row += [len(premise & hypothesis) / max(len(side), 1) for side in (premise, hypothesis)]
        rows.append(row)
    return np.array(rows)


def overlap_baseline() -> Pipeline:
    """Linear or boosted, whichever cross-validates better on the training pairs."""
    learners = [LogisticRegression(), HistGradientBoostingClassifier(max_depth=3, random_state=0)]
    search = GridSearchCV(Pipeline([("learner", learners[0])]), {"learner": learners})
    steps = [("overlaps", FunctionTransformer(overlaps)), ("scale", StandardScaler())]
    return Pipeline([*steps, ("search", search)])


def splits(data: Path) -> Iterator[tuple[str, list[LabelledPair], list[LabelledPair]]]:
    others = [path for path in sorted((data / "rte").glob("*.xml")) if path.name != RTE_TEST]
    training = [example for path in others for example in read_examples(path)]
    yield "RTE2", training, read_examples(data / "rte" / RTE_TEST)
    sick = ("SICK_train.txt", "SICK_test_annotated.txt")
    training, test = (read_examples(data / "sick" / name) for name in sick)
    yield "SICK", training, test


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="*", default=["precise"], metavar="MODEL")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    rows = []
    for corpus, training, test in splits(args.data):
        training = without_overlap(training, test)
        systems = {"word overlap": overlap_baseline()}
        systems |= {name: EntailmentClassifier(name, n_jobs=args.jobs) for name in args.models}
        # The network has seen RTE's training files, so nothing can be fitted on top of it there.
        name = "pretrained" if corpus == "RTE2" else "pretrained, then fit"
        systems[name] = EntailmentClassifier.pretrained(n_jobs=args.jobs)
        for name, system in systems.items():
            if name != "pretrained":
                system.fit([e[:2] for e in training], [e.label for e in training])
            predicted = system.predict([e[:2] for e in test])
            if name == "pretrained":
                predicted = np.where(predicted == "entailment", "YES", "NO")
            accuracy = float(np.mean(predicted == [e.label for e in test]))
            rows.append(
                {
                    "corpus": corpus,
                    "system": name,
                    "training pairs": None if name == "pretrained" else len(training),
                    "test pairs": len(test),
                    "accuracy": 100 * accuracy,
                    "standard error": 100 * math.sqrt(accuracy * (1 - accuracy) / len(test)),
                }
            )
    report(args.output, "entailment", rows)


if __name__ == "__main__":
    main()
