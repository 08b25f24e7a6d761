"""The model `multilingual`, and what an English model does with another language."""

import json
import logging
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli import Aligner, Limits
from manli.errors import InputError, LimitError, ResourceError, UsageError
from manli.formats import Record
from manli.model import Model
from manli.parsing.loading import import_spacy
from manli.text import Tokens
from manli.training import train

ENGLISH, GERMAN = "Anna has read the book in Berlin.", "Anna hat das Buch in Berlin gelesen."
PARSED = {
    "words": ["Der", "Hund", "schläft"],
    "pos": ["DET", "NOUN", "VERB"],
    "heads": [1, 2, 2],
    "deps": ["det", "nsubj", "ROOT"],
}


@pytest.fixture(scope="module")
def aligner(load):
    return load("multilingual")


def linked_words(alignment):
    return {(alignment.source.tokens[i], alignment.target.tokens[j]) for i, j in alignment.links}


def projected(alignment, phrase):
    start = alignment.source.string.index(phrase)
    found = alignment.project((start, start + len(phrase)), chars=True)
    return alignment.target.string[slice(*found)]


def doc(**fields):
    spacy = import_spacy()
    return spacy.tokens.Doc(spacy.vocab.Vocab(), **fields)


def test_a_translation_is_aligned_with_confidences_and_reasons(aligner):
    alignment = aligner.align(ENGLISH, GERMAN, explain=True)
    assert {("read", "gelesen"), ("book", "Buch"), ("has", "hat")} <= linked_words(alignment)
    assert alignment.optimal
    for edit in alignment.edits:
        assert sum(part for _, part in edit.reasons) == pytest.approx(edit.score, abs=1e-4)
        assert not edit.links or 0.5 < edit.confidence <= 1


@pytest.mark.parametrize(
    ("source", "target", "phrase", "expected"),
    [
        ("My brother works in Beijing.", "我哥哥在北京工作。", "Beijing", "北京"),
        ("I went to Tokyo by train.", "私は電車で東京に行きました。", "train", "電車"),
        ("The students like music.", "นักเรียนชอบดนตรี", "music", "ดนตรี"),
        ("The minister visited Cairo.", "زار الوزير القاهرة.", "Cairo", "القاهرة"),
        ("Мой брат купил машину.", "Mon frère a acheté une voiture.", "брат", "frère"),
    ],
)
def test_any_two_languages_and_scripts(aligner, source, target, phrase, expected):
    assert projected(aligner.align(source, target), phrase) == expected


def test_chinese_may_come_as_words_or_as_characters(aligner):
    source = "My brother works in Beijing ."
    for target in (["我", "哥哥", "在", "北京", "工作", "。"], list("我哥哥在北京工作。")):
        assert projected(aligner.align(source, target), "Beijing").replace(" ", "") == "北京"


def test_the_order_of_the_texts_does_not_matter(aligner):
    forth, back = aligner.align(ENGLISH, GERMAN), aligner.align(GERMAN, ENGLISH)
    assert forth.links == sorted((i, j) for j, i in back.links)
    assert np.allclose(forth.link_scores, back.link_scores.T, atol=0.03)


def test_demands_n_best_and_why_not(aligner):
    best, second = aligner.n_best(ENGLISH, GERMAN, 2)
    assert best.links == aligner.align(ENGLISH, GERMAN).links != second.links
    assert best.score >= second.score
    steered = aligner.align(ENGLISH, GERMAN, require=[(0, 5)], forbid=[(4, 3)])
    assert (0, 5) in steered.links and (4, 3) not in steered.links
    assert aligner.why_not(ENGLISH, GERMAN, (0, 5)).reason == "score"


def test_a_phrase_may_have_a_gap(aligner, load):
    pair = "I do not know him.", "Je ne le connais pas."
    assert {("not", "ne"), ("not", "pas")} <= linked_words(aligner.align(*pair))
    assert not any(edit.is_gapped for edit in load("multilingual", gaps=False).align(*pair).edits)


def test_a_long_text_is_read_in_passages(aligner):
    sentences = [
        ("The farmer sold {} sheep at the market.", "Der Bauer verkaufte {} Schafe auf dem Markt."),
        ("Our train left {} minutes late.", "Unser Zug fuhr {} Minuten zu spät ab."),
    ]
    numbers = [str(100 + 37 * k) for k in range(24)]
    texts = (
        " ".join(sentences[k % 2][side].format(n) for k, n in enumerate(numbers)) for side in (0, 1)
    )
    assert {(number, number) for number in numbers} <= linked_words(aligner.align(*texts))


@given(st.text("ab. \n\u200b\u0301\ud800中国の，。カﾞกำี่์١", max_size=14))
def test_any_string_is_cut_without_loss_and_aligned(aligner, string):
    alignment = aligner.align(string, "ab 中国")
    text = alignment.source
    assert tuple(string[start:end] for start, end in text.offsets) == text.tokens
    assert "".join(text.tokens) == "".join(string.replace("\u200b", " ").split())
    assert np.isfinite(alignment.link_scores).all()


def test_a_script_without_spaces_keeps_to_the_limits(load):
    with pytest.raises(LimitError, match="limit of 50"):
        load("multilingual", limits=Limits(max_tokens=50)).align("a", "我在北京" * 100_000)


def test_each_side_has_its_own_tokenizer(load):
    aligner = pickle.loads(pickle.dumps(load("multilingual", languages="en-GB,fr")))
    alignment = aligner.align("I don't like water.", "Je n'aime pas l'eau.")
    assert alignment.source.tokens[1:3] == ("do", "n't")
    assert alignment.target.tokens[-3:] == ("l'", "eau", ".")


@pytest.mark.parametrize("languages", ["en,ja", "ko,th", ("vi", "sw"), "zh_Hant"])
def test_no_language_needs_another_package(languages):
    parser = Aligner.load("multilingual", languages=languages).parser
    for side in (parser, parser.for_target):
        assert side.tokenize("NASA, 東京。").tokens == ("NASA", ",", "東京", "。")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": "en,german"}, "unknown language 'german'"),
        ({"languages": "en,de,fr"}, "one or two codes"),
        ({"languages": 3}, "one or two codes"),
        ({"parser": "de_core_news_sm"}, "CoNLL-U or as spaCy Docs"),
        ({"pointer": True}, "only English"),
        ({"relations": True}, "only between English"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        Aligner.load("multilingual", **options)


def test_a_wrong_encoder_folder_is_named(tmp_path):
    with pytest.raises(ResourceError, match="not a usable copy"):
        Aligner.load("multilingual", encoder=tmp_path).align(["a"], ["b"])


def test_constraints_use_the_users_parse_or_ask_for_one(aligner, load):
    bound, pair = (
        load("multilingual", constraints="modifier,lineage"),
        (doc(**PARSED), "The dog sleeps"),
    )
    no_noun = [((1, 2), (0, 3))]
    assert (0, 0) in aligner.align(*pair, forbid=no_noun).links
    assert bound.align(*pair, forbid=no_noun).links == [(2, 2)]
    with pytest.raises(InputError, match="need a parse.*CoNLL-U"):
        bound.align(ENGLISH, GERMAN)


def test_the_command_takes_parses_as_conllu(run, tmp_path):
    for name, words in (("de", PARSED["words"]), ("es", ["El", "perro", "duerme"])):
        rows = zip(words, PARSED["pos"], (2, 3, 0), ("det", "nsubj", "root"), strict=True)
        lines = [
            f"{k}\t{w}\t_\t{c}\t_\t_\t{h}\t{r}\t_\t_\n" for k, (w, c, h, r) in enumerate(rows, 1)
        ]
        (tmp_path / f"{name}.conllu").write_text("".join(lines) + "\n", encoding="utf-8")
    options = "--model multilingual --languages de,es --constraints modifier --format pharaoh -j 1"
    assert run(f"decode de.conllu --target es.conllu {options}").out == "0-0 1-1 2-2\n"


def test_a_correction_is_learnt_and_saved(aligner, tmp_path):
    source, target = Tokens.split("the red house"), Tokens.split("das rote Haus")
    links = frozenset({(1, 1), (2, 2)})
    assert set(aligner.align(source, target).links) > links
    train([Record("1", source, target, links)], init="multilingual").save(tmp_path / "mine")
    assert not Model.load(tmp_path / "mine").is_english
    assert set(Aligner.load(tmp_path / "mine").align(source, target).links) == links


def test_nothing_english_and_no_torch_is_loaded():
    code = (
        "import json, sys, manli\n"
        "manli.Aligner.load('multilingual').align(['ein', 'Haus'], ['una', 'casa'])\n"
        "print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert not {"torch", "spacy", "manli.features.wordnet", "manli.features.dates"} & set(loaded)


def test_an_english_model_warns_once_of_another_language(quick_parser, caplog):
    aligner = Aligner.load("classic")
    german = "Der Hund ist nicht in dem Haus, und er bellt."
    with caplog.at_level(logging.WARNING, "manli"):
        aligner.align(ENGLISH, "Anna read it in Berlin.")
        assert not caplog.messages
        list(aligner.align_many([(ENGLISH, german.split())] * 3))
        aligner.align(german, ENGLISH)
        assert len(caplog.messages) == 1 and "multilingual" in caplog.messages[0]
        Aligner.load("classic", languages="en,nl").align("Ann", "Ann")
        assert "given nl" in caplog.messages[1]


@pytest.mark.parametrize("model", ["classic", "precise", "multilingual"])
def test_indices_mean_a_docs_own_tokens(load, model):
    source = doc(words=[" ", "Ann", "\n", "met", "Bob", "Lee", "."])
    target = doc(words=["Ann", "met", "-", "Bob", " ", "Lee", "."])
    alignment = load(model).align(source, target)
    assert {(1, 0), (3, 1), (4, 3), (5, 5), (6, 6)} <= set(alignment.links)
    tags = alignment.project_tags(["O", "B-PER", "O", "O", "B-PER", "I-PER", "O"]).tags
    assert tags == ["B-PER", "O", "O", "B-PER", "I-PER", "I-PER", "O"]
