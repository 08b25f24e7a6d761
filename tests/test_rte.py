from types import SimpleNamespace
from xml.etree import ElementTree

import joblib
import numpy as np
import pytest
from nltk.corpus.reader.rte import RTEPair
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from manli.errors import InputError, UsageError
from manli.formats import read_records
from manli.rte import AlignmentFeatures, EntailmentClassifier, find_evidence

_FACTS = [
    ("Ann", "opened", "open", "a shop"),
    ("Bob", "painted", "paint", "the fence"),
    ("Carla", "wrote", "write", "a novel"),
    ("The mayor", "signed", "sign", "the bill"),
    ("A farmer", "planted", "plant", "some trees"),
    ("The team", "won", "win", "the cup"),
]
PAIRS = [
    (f"{who} {did} {what} on Monday.", claim)
    for who, did, do, what in _FACTS
    for claim in (f"{who} {did} {what}.", f"{who} did not {do} {what}.", f"{who} visited Spain.")
]
LABELS = ["entailment", "contradiction", "neutral"] * len(_FACTS)
ARTICLE = (
    "The council met on Monday. It was raining.\n\n"
    "Acme bought 40 trucks from Volvo in March. The trucks will carry grain. "
    "The mayor did not approve the deal."
)


def test_the_columns_have_names_and_say_what_they_should():
    transformer = AlignmentFeatures()
    rows = transformer.fit_transform(
        [*PAIRS[:3], ("Ann has 40 cats.", "Ann has 400 cats."), ("", "")]
    )
    columns = dict(zip(transformer.get_feature_names_out(), rows.T, strict=True))
    assert np.isfinite(rows).all()
    assert columns["mismatch_negation"].tolist() == [0, 1, 0, 0, 0]
    assert columns["mismatch_number"].tolist() == [0, 0, 0, 1, 0]
    assert columns["unaligned_names"].tolist() == [0, 0, 1, 0, 0]


def test_the_classifier_learns_three_labels_and_survives_clone_and_joblib(tmp_path):
    with pytest.raises(NotFittedError):
        EntailmentClassifier().predict(PAIRS)
    joblib.dump(clone(EntailmentClassifier()).fit(PAIRS[:15], LABELS[:15]), tmp_path / "saved")
    classifier = joblib.load(tmp_path / "saved")
    assert classifier.predict(PAIRS[15:]).tolist() == LABELS[15:]
    assert classifier.predict_proba(PAIRS[15:]).sum(axis=1) == pytest.approx(1)


def test_both_work_in_pipelines_and_cross_validation(classic):
    steps = AlignmentFeatures("classic"), StandardScaler(), LogisticRegression()
    assert cross_val_score(make_pipeline(*steps), PAIRS, LABELS, cv=3).mean() > 0.85
    classifier = EntailmentClassifier("classic", classifier=LogisticRegression(max_iter=999))
    assert cross_val_score(classifier, np.array(PAIRS), LABELS, cv=2).mean() > 0.85


def test_nltk_pairs_are_accepted():
    xml = '<pair id="1" entailment="YES"><t>{}</t><h>{}</h></pair>'.format(*PAIRS[0])
    pair = RTEPair(ElementTree.fromstring(xml))
    first, second = AlignmentFeatures().transform([pair, PAIRS[0]])
    assert first.tolist() == second.tolist()
    assert find_evidence(pair) == find_evidence(*PAIRS[0])


def test_bad_pairs_and_labels_are_named():
    with pytest.raises(InputError, match="pair 1 must be"):
        AlignmentFeatures().transform([PAIRS[0], SimpleNamespace()])
    with pytest.raises(InputError, match="18 pairs but 2 labels"):
        EntailmentClassifier().fit(PAIRS, LABELS[:2])


@pytest.mark.parametrize(
    ("claim", "kind", "claimed", "stated"),
    [
        ("Acme sold 40 trucks.", "antonym", "sold", "bought"),
        ("Acme bought 400 trucks.", "number", "400", "40"),
        ("The mayor approved the deal.", "negation", "approved", "not approve"),
        ("Acme bought trucks from Scania.", "name", "Scania", "Volvo"),
    ],
)
def test_a_conflict_points_into_both_texts(claim, kind, claimed, stated):
    (conflict,) = find_evidence(ARTICLE, claim).conflicts
    assert conflict.kind == kind
    assert claim[conflict.hypothesis.start : conflict.hypothesis.end] == claimed
    assert ARTICLE[conflict.premise.start : conflict.premise.end] == stated
    assert stated in conflict.sentence.text


def test_each_sentence_of_a_summary_gets_its_sources_and_what_they_lack():
    summary = "Acme purchased forty trucks. The council met on Monday in a castle."
    evidence = find_evidence(ARTICLE, summary)
    assert not evidence.conflicts
    assert [[quote.text for quote in claim.sources] for claim in evidence.claims] == [
        ["Acme bought 40 trucks from Volvo in March."],
        ["The council met on Monday."],
    ]
    assert [summary[quote.start : quote.end] for quote in evidence.unsupported] == ["castle"]


def test_an_article_may_be_longer_than_the_aligners_limit():
    article = "Rain fell on the hills all week. " * 700 + "Acme bought 40 trucks."
    assert [c.premise.text for c in find_evidence(article, "Acme bought 41 trucks.").conflicts] == [
        "40"
    ]


def test_empty_texts():
    assert [quote.text for quote in find_evidence("", "Ann left.").unsupported] == ["Ann left."]
    assert not find_evidence("Ann left.", "").claims


def test_the_pretrained_classifier_needs_no_fitting_and_can_learn_other_labels():
    classifier = EntailmentClassifier.pretrained()
    predicted, chances = classifier.predict(PAIRS[:6]), classifier.predict_proba(PAIRS[:6])
    assert predicted[[0, 1, 3, 4]].tolist() == ["entailment", "contradiction"] * 2
    assert "entailment" not in predicted[[2, 5]]
    assert classifier.classes_[chances.argmax(axis=1)].tolist() == predicted.tolist()
    assert chances.sum(axis=1) == pytest.approx(1)
    refitted = clone(classifier).fit(PAIRS[:12], [label[0] for label in LABELS[:12]])
    assert refitted.predict(PAIRS[15:]).tolist() == ["e", "c", "n"]


def test_a_classifier_saved_without_the_network_option_still_works():
    classifier = EntailmentClassifier("classic", classifier=LogisticRegression(max_iter=999))
    del classifier.fit(PAIRS[:15], LABELS[:15]).network
    assert clone(classifier).network is False
    assert classifier.predict(PAIRS[15:]).tolist() == LABELS[15:]


def test_there_are_probabilities_only_if_the_inner_classifier_has_them():
    assert not hasattr(EntailmentClassifier(classifier=LinearSVC()), "predict_proba")
    assert hasattr(EntailmentClassifier(), "predict_proba")


def test_negative_jobs_count_back_from_all_cores():
    assert len(AlignmentFeatures("classic", n_jobs=-99).transform(PAIRS[:2])) == 2
    with pytest.raises(UsageError, match="n_jobs must be"):
        AlignmentFeatures("classic", n_jobs="2").transform(PAIRS[:2])


def test_the_records_of_a_file_can_be_fitted_on(tmp_path):
    rows = [
        ("premise", "hypothesis", "label"),
        *((*p, y) for p, y in zip(PAIRS, LABELS, strict=True)),
    ]
    (tmp_path / "pairs.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    classifier = EntailmentClassifier("classic", classifier=LogisticRegression(max_iter=999))
    classifier.fit(read_records(tmp_path / "pairs.tsv"))
    assert classifier.score(list(read_records(tmp_path / "pairs.tsv")), LABELS) == 1
