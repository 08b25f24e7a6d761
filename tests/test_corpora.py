"""These need the corpora, in the folder that MANLI_DATA names."""

import pytest

from manli.evaluation import evaluate
from manli.formats import majority, read_records

SIZES = {
    "msr-rte2/*.align.*": 800,
    "msr-rte2/as-released/*": 800,
    "edinburgh/gold.train.*": 714,
    "edinburgh/gold.test.*": 306,
    "multimwa/mtref-train.tsv": 2398,
    "multimwa/mtref-[dt]e*": 800,
    "multimwa/wiki-train.tsv": 2514,
    "multimwa/wiki-dev.tsv": 533,
    "spark/spark-train.jsonl": 955,
    "spark/spark-dev.jsonl": 315,
    "ists/STSint.testinput.*": 375,
    "ists/STSint.input.headlines.wa": 756,
    "ists/STSint.input.images.wa": 750,
    "ists/STSint.input.answers-students.wa": 330,
    "rte/rte1_dev.xml": 567,
    "rte/rte2_dev.xml": 400,
    "rte/rte3_dev.xml": 800,
    "rte/*_test.xml": 800,
    "sick/SICK_train.txt": 4500,
    "sick/SICK_trial.txt": 500,
    "sick/SICK_test_annotated.txt": 4927,
}


@pytest.mark.parametrize("pattern", SIZES)
def test_each_file_reads_whole(corpora, pattern):
    counts = {sum(1 for _ in read_records(path)) for path in corpora.glob(pattern)}
    assert counts == {SIZES[pattern]}


def test_a_treebank_reads_whole(corpora):
    path = corpora / "ud/en_pud-ud-test.conllu"
    records = list(read_records(path, target=path))
    assert len(records) == 1000 and all(len(record.source.sentences) == 1 for record in records)


def test_the_annotators_majority_is_the_published_gold(corpora):
    folder = corpora / "msr-rte2"
    merged = list(majority(read_records(folder / f"RTE2_test_{k}.align.txt") for k in "ABC"))
    published = read_records(folder / "RTE2_test_M.align.json")
    assert sum(a.sure == b.sure for a, b in zip(merged, published, strict=True)) == 799
    assert sum(bool(record.possible) for record in merged) == 444


MSR, EDINBURGH = "msr-rte2/RTE2_test_M.align.json", "edinburgh/gold.test.sure.json"


@pytest.mark.parametrize(
    ("model", "name", "f1", "exact"),
    [
        ("classic", MSR, 91.1, 43),
        ("precise", MSR, 92.1, 46),
        ("precise", EDINBURGH, 91.4, 21),
        ("deep", MSR, 93.1, 50),
        ("broad", "multimwa/mtref-test.tsv", 92.0, 24),
        ("deep-broad", "multimwa/mtref-test.tsv", 92.6, 24),
        ("spans", "spark/spark-dev.jsonl", 72.7, 10),
    ],
)
def test_the_shipped_models_keep_their_accuracy(corpora, load, model, name, f1, exact):
    records, aligner = list(read_records(corpora / name)), load(model)
    found = (alignment.links for alignment in aligner.align_many(records))
    scores = evaluate((record.links(aligner.model.links) for record in records), found)
    assert scores.f1 > f1 and scores.exact >= exact
