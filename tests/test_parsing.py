import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.errors import InputError, LimitError, ResourceError
from manli.formats import read_records
from manli.limits import Limits
from manli.parsing import Parser
from manli.parsing import parser as parser_module
from manli.parsing.analyser import SpacyAnalyser
from manli.parsing.loading import load_pipeline
from manli.parsing.provision import fetch_parser
from manli.parsing.shortcut import analyser as shortcut
from manli.parsing.shortcut import embedding, fastest_analyser, transitions
from manli.parsing.shortcut import vectors as token_vectors
from manli.parsing.shortcut.extraction import extract_from
from manli.parsing.words import parser_input
from manli.text import ROOT, Tokens

SENTENCES = [
    "Ann passed away.",
    "I can't go, and they won't (she said) pay $4.2m for it.",
    "There is no way we're gonna win; let's go. Y'all gotta c'mon, it ain't nothin'.",
    "The geese that had flown south were better fed than those which stayed.",
    "Because he got it, you cannot blame me but for Mr. O’Neil's colour-blind e-mail.",
    "Who did you give the 10km of cable to yesterday that was broken?",
    "北京 is 😀 far from القاهرة",
]
WORDS = sorted({word for sentence in SENTENCES for word in sentence.split()})
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=14).map(" ".join)


@pytest.fixture(scope="module")
def parser():
    return Parser()


@pytest.fixture(scope="module")
def stock():
    """The pipeline as spaCy runs it, without our shortcuts."""
    plain = Parser()
    plain._analyser = SpacyAnalyser(load_pipeline(None))
    return plain


@pytest.fixture(scope="module")
def nlp(stock):
    return stock._loaded().nlp


def test_a_sentence_is_parsed(parser):
    text = parser.parse("The geese can't fly.")
    assert text.tokens == ("The", "geese", "ca", "n't", "fly", ".")
    assert text.lemmas[2:] == ("can", "not", "fly", ".")
    assert text.tags[0] == "DT" and text.classes[4] == "VERB"
    assert text.heads == (1, 4, 4, 4, ROOT, 4)
    assert parser.version.startswith("en_core_web_sm-3.8")


@pytest.mark.parametrize("sentence", SENTENCES[:2] + SENTENCES[3:4])
def test_ordinary_text_gets_the_parse_that_spacy_gives(parser, nlp, sentence):
    assert parser.parse(sentence) == parser.parse(nlp(sentence))


def test_the_shortcuts_change_no_parse(parser, stock):
    assert type(parser._loaded()) is not type(stock._loaded())
    assert parser.parse_many(SENTENCES) == stock.parse_many(SENTENCES)


@given(st.lists(texts, max_size=4))
def test_the_shortcuts_change_no_parse_of_odd_text(parser, stock, sides):
    assert parser.parse_many(sides) == stock.parse_many(sides)


def test_the_shortcuts_change_no_parse_of_a_corpus(parser, stock, corpora):
    records = list(read_records(corpora / "rte" / "rte1_dev.xml"))[:200]
    sides = [side for record in records for side in (record.source, record.target)]
    assert parser.parse_many(sides) == stock.parse_many(sides)


def test_a_copy_of_the_default_pipeline_gets_the_shortcut_unless_it_is_changed(tmp_path):
    copy = shutil.copytree(fetch_parser(), tmp_path / "copy")
    assert type(Parser(copy)._loaded()) is shortcut.ShortcutAnalyser
    edited = load_pipeline(copy)
    edited.get_pipe("attribute_ruler").add([[{"ORTH": "Zed"}]], {"LEMMA": "zebra"})
    edited.get_pipe("attribute_ruler").to_disk(copy / "attribute_ruler")
    assert Parser(copy).parse("Zed ran home").lemmas == ("zebra", "run", "home")


@pytest.mark.parametrize(
    "spoil", [lambda self, states, ranges: None, None], ids=["other parses", "an error"]
)
def test_spacy_takes_over_from_a_shortcut_that_fails_its_trial(nlp, monkeypatch, tmp_path, spoil):
    monkeypatch.setenv("MANLI_CACHE", str(tmp_path))
    monkeypatch.setattr(token_vectors._Convolution, "update", spoil)
    assert type(fastest_analyser(lambda: nlp, "trial")) is SpacyAnalyser
    assert not list(tmp_path.rglob("*.npz"))


def test_a_crossing_arc_is_restored(parser, stock):
    sentence = "What are you talking about?"
    text = parser.parse(sentence)
    arcs = [sorted(arc) for arc in enumerate(text.heads) if arc[1] != ROOT]
    assert any(a < c < b < d for a, b in arcs for c, d in arcs)
    assert text == stock.parse(sentence)


def test_a_parse_ignores_its_group(parser, monkeypatch):
    analyser = parser._loaded()
    sentences = [parser_input(Tokens.split(sentence)) for sentence in [*SENTENCES, "One"]]
    alone = [analyser.parse([sentence])[0] for sentence in sentences]
    assert analyser.parse(sentences) == alone
    monkeypatch.setattr(shortcut, "_TOKENS_AT_ONCE", 20)
    assert analyser.parse(sentences) == alone


@given(size=st.integers(1, 9), choices=st.randoms())
def test_any_allowed_moves_build_the_tree_that_spacy_builds(nlp, size, choices):
    from spacy.tokens import Doc

    system, doc = nlp.get_pipe("parser").moves, Doc(nlp.vocab, words=["a"] * size)
    names = {
        transitions.SHIFT: "S", transitions.REDUCE: "D", transitions.LEFT: "L-dep",
        transitions.RIGHT: "R-dep", transitions.BREAK: "B-ROOT",
    }  # fmt: skip
    (state,), forest = system.init_batch([doc]), transitions.Forest(size)
    walk = forest.walk(range(1, size + 1))
    question = next(walk, None)
    while not state.is_final():
        allowed = [move for move, name in names.items() if system.is_valid(state, name)]
        move = choices.choice(allowed)
        if len(allowed) > 1:
            top, front = state.S(0), state.B(0)
            context = [front, state.B(1), top, state.S(1), state.S(2)]
            context += [state.L(front, 1), state.L(top, 1), state.R(top, 1)]
            assert question == (*(token + 1 for token in context), sum(allowed))
            question = None
            with suppress(StopIteration):
                question = walk.send((move, "dep"))
        system.transition(state, names[move])
    assert question is None
    assert forest.heads[1:] == [state.H(token) + 1 for token in range(size)]


def test_token_vectors_are_spacys_and_ignore_their_batch(nlp, stock, monkeypatch):
    monkeypatch.setattr(embedding, "_CACHED_FORMS", 30)  # So that it fills, and is outgrown.
    vectors = token_vectors.TokenVectors(extract_from(nlp))
    sentences = [parser_input(Tokens.split(sentence)) for sentence in SENTENCES]
    forms = [[(word, None, space) for word, space in zip(*s, strict=True)] for s in sentences]
    for sentence, own, together in zip(sentences, forms, vectors(forms), strict=True):
        assert np.array_equal(vectors([own])[0], together)
        doc = nlp.get_pipe("tok2vec")(stock._loaded().make_doc(sentence))
        assert np.allclose(together, doc.tensor, atol=1e-4)


@given(st.text(max_size=60) | st.text(" \t\n\u00a0\u200b\u2028\ud800a.'(", max_size=20))
def test_offsets_cut_every_token_from_any_string(parser, string):
    text = parser.parse(string)
    assert tuple(string[a:b] for a, b in text.offsets) == text.tokens
    assert "".join(text.tokens) == "".join(string.split())
    assert len(text.heads) == len(text.lemmas) == len(text)


@pytest.mark.parametrize("word", ["café", "cafe\u0301", "o\u0323re\u0323\u0301", "aq\u0303"])
def test_a_full_stop_is_split_from_an_accented_letter(parser, word):
    assert parser.parse(f"We saw the {word}.").tokens == ("We", "saw", "the", word, ".")


@given(st.text("aAé\u0301\u0323ñÅ\u212b한\u0958≠'s.,-( ", max_size=20) | st.text(max_size=30))
def test_both_unicode_forms_give_the_same_parse_with_their_own_offsets(parser, string):
    def parsed(form):
        written = normalize(form, string)
        text = parser.parse(written)
        assert tuple(written[a:b] for a, b in text.offsets) == text.tokens
        assert "".join(text.tokens) == "".join(written.split())
        tokens = [normalize("NFC", token) for token in text.tokens]
        return tokens, text.lemmas, text.tags, text.heads

    assert parsed("NFC") == parsed("NFD")


@pytest.mark.parametrize("model", ["classic", "precise"])
def test_both_unicode_forms_give_the_same_edits(load, model):
    pair = "Zoë's fiancé met José at the café.", "José, a naïve émigré, saw Zoë’s fiancé in a café."

    def edits(*forms):
        found = load(model).align(*map(normalize, forms, pair))
        return [(edit.type, edit.source, edit.target, edit.score) for edit in found.edits]

    assert edits("NFC", "NFC") == edits("NFD", "NFD") == edits("NFC", "NFD")


def test_given_tokens_are_kept_however_odd(parser):
    tokens = ["-LRB-", "", " ", "can't", "x" * 5000, "\ud800", "-RRB-"]
    text = parser.parse(tokens)
    assert text.tokens == tuple(tokens)
    assert text.lemmas[:3] == ("(", "", " ") and text.lemmas[4] == "x" * 5000


def test_a_long_url_is_one_token(parser):
    url = "https://example.org/" + "a-b/" * 1250
    assert parser.parse(f"See ({url}).").tokens == ("See", "(", url, ")", ".")


def test_a_tree_keeps_its_leaves_and_phrases(parser):
    from nltk import Tree

    text = parser.parse(Tree.fromstring("(S (NP (DT The) (NN dog)) (VP (VBD ran) (-NONE- *)))"))
    assert text.tokens == ("The", "dog", "ran")
    assert text.brackets == ((0, 2, "NP"), (0, 3, "S"), (2, 3, "VP"))


def test_a_span_is_parsed_as_the_user_had_it_without_loading(nlp):
    unloaded = Parser("no-such-pipeline")
    text = unloaded.parse(nlp("It rained.  Ann  left early.")[4:])
    assert text.tokens == ("Ann", " ", "left", "early", ".")
    assert text.phrase((0, 3)) == "Ann  left"
    assert text.heads == (2, 0, ROOT, 2, 2)


@pytest.mark.parametrize("side", [None, 3, b"bytes", {"a": 1}, ["a", 1]])
def test_other_objects_are_refused(parser, side):
    with pytest.raises(InputError, match="must be a string"):
        parser.parse(side)


@pytest.mark.parametrize("side", ["a b c d", ["a"] * 4])
def test_too_many_tokens_are_refused_before_loading(side):
    with pytest.raises(LimitError, match="limit of 3"):
        Parser("no-such-pipeline", Limits(max_tokens=3)).parse(side)


def test_a_repeated_text_is_parsed_once_within_a_bound(parser, monkeypatch):
    analyser, seen = parser._loaded(), []
    parse = analyser.parse
    monkeypatch.setattr(analyser, "parse", lambda batch: seen.extend(batch) or parse(batch))
    monkeypatch.setattr(parser_module, "_CACHED_TOKENS", 20)
    for k in range(30):
        parser.parse_many(["the same premise", f"hypothesis {k}", "the same premise"])
    assert len(seen) == 31
    assert sum(len(sentence.words) for sentence in parser._cache) <= 20


def test_threads_share_a_parser(parser, stock):
    sides = [f"{sentence} Take {k}." for k in range(6) for sentence in SENTENCES]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse, sides)) == stock.parse_many(sides)


def test_a_pickle_holds_only_the_settings(parser):
    parser.parse("Loaded.")
    assert len(pickle.dumps(parser)) < 500


def test_an_unusable_pipeline_is_named(tmp_path, nlp):
    import spacy

    with pytest.raises(ResourceError, match="'no-such-pipeline': no such package or folder"):
        Parser("no-such-pipeline").parse("a")
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ResourceError, match="lacks a tagger or a parser"):
        Parser(tmp_path).parse("a")


@pytest.mark.torch
def test_torch_can_be_kept_out_and_imported_later(monkeypatch, tmp_path):
    pytest.importorskip("torch")
    monkeypatch.setenv("MANLI_HIDE_TORCH", "1")
    parser = str(fetch_parser())
    monkeypatch.setenv("MANLI_CACHE", str(tmp_path))  # So that spaCy has to be imported.
    script = f"""
import importlib.util, sys
from manli.parsing import Parser
Parser({parser!r}).parse("a")
assert "spacy" in sys.modules
print("torch" in sys.modules, importlib.util.find_spec("torch") is not None)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"True"]
