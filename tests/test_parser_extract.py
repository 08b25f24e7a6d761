"""The default pipeline without spaCy: each part against spaCy's own, and its file in the cache."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manli.parsing.loading import load_pipeline
from manli.parsing.shortcut import fastest_analyser, transitions
from manli.parsing.shortcut.analyser import ShortcutAnalyser
from manli.parsing.shortcut.dependencies import lower_lifted
from manli.parsing.shortcut.embedding import Embedding
from manli.parsing.shortcut.extraction import extract_from
from manli.parsing.shortcut.lemmas import Lemmatizer
from manli.parsing.shortcut.splitting import Splitter
from manli.text import ROOT

PIECES = [*"aB5é.,:;-_/()[]'’\"$%+=<>@°…—😀", "km", "'s", "US$", "...", "a.org", "http://", "n't"]
words = st.text(st.characters(exclude_categories=["Z", "Cc", "Cs"]), min_size=1, max_size=12)


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline(None)


@pytest.fixture(scope="module")
def extract(nlp):
    return extract_from(nlp)


def test_chunks_are_cut_as_spacy_cuts_them(nlp, extract):
    splitter = Splitter(**extract.rules["splitting"])
    cases = [case for case in nlp.tokenizer.rules if not case.isspace()]
    random = np.random.default_rng(0)
    pool = PIECES * 60 + cases
    mixed = [
        "".join(pool[k] for k in random.integers(len(pool), size=n % 6 + 1)) for n in range(5000)
    ]
    for chunk in cases + mixed:
        assert splitter.split(chunk) == [token.text for token in nlp.tokenizer(chunk)]


def test_a_word_is_embedded_as_spacy_embeds_it(nlp, extract):
    from spacy.tokens import Doc

    embed, theirs = Embedding(extract), nlp.get_pipe("tok2vec").model.get_ref("embed")

    @given(st.lists(words, max_size=5))
    def check(some):
        some = [*some, "cos", "’", "X", "det", "eighteen", "x" * 100]
        (expected,) = theirs.predict([Doc(nlp.vocab, words=some)])
        assert np.allclose(embed([(word, None, True) for word in some]), expected, atol=1e-6)

    check()


def test_lemmas_are_spacys(nlp, extract):
    from spacy.tokens import Doc

    tables = extract.rules["lemmas"]
    lemmatizer, theirs = Lemmatizer(tables), nlp.get_pipe("lemmatizer")
    effects = [rule["attrs"] for rule in extract.rules["attributes"]]
    kinds = sorted({(e["POS"], e.get("MORPH", "")) for e in effects if "POS" in e})
    some = [word for table in tables.values() for word in list(table["exceptions"])[::150]]
    some += ["s", "ing", "“", "hoping", "axes", "zqxed", "e-mails", "1990s", "later", "wolves"]
    for word_class, inflection in kinds:
        doc = Doc(nlp.vocab, some, pos=[word_class] * len(some), morphs=[inflection] * len(some))
        found = [lemmatizer(word, word_class, inflection) for word in some]
        assert found == [theirs.lemmatize(token)[0] for token in doc]


@settings(max_examples=200)
@given(size=st.integers(2, 12), choices=st.randoms(use_true_random=True))
def test_lifted_arcs_are_lowered_as_spacy_lowers_them(nlp, size, choices):
    from spacy.pipeline._parser_internals.nonproj import deprojectivize
    from spacy.tokens import Doc

    forest, action = transitions.Forest(size), None
    walk = forest.walk(range(1, size + 1))
    with pytest.raises(StopIteration):
        while allowed := walk.send(action)[-1]:
            move = choices.choice([1 << k for k in range(4) if allowed >> k & 1])
            action = move, choices.choice(["a", "b", "a||b", "b||a", "a||a"])
    heads, relations = [head - 1 for head in forest.heads[1:]], forest.relations[1:]
    own_roots = [token if head == ROOT else head for token, head in enumerate(heads)]
    doc = deprojectivize(Doc(nlp.vocab, ["a"] * size, heads=own_roots, deps=relations))
    lower_lifted(heads, relations)
    assert heads == [ROOT if token.head == token else token.head.i for token in doc]
    assert relations == [token.dep_ for token in doc]


def test_spacy_is_loaded_only_while_the_cache_lacks_a_whole_extract(nlp, monkeypatch, tmp_path):
    loads = []

    def lengths():
        analyser = fastest_analyser(lambda: loads.append(1) or nlp, "release")
        assert type(analyser) is ShortcutAnalyser
        return analyser.token_lengths("(can't)"), len(loads)

    monkeypatch.setenv("MANLI_CACHE", str(tmp_path))
    assert lengths() == lengths() == ((1, 2, 3, 1), 1)
    (file,) = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes().replace(b"special_runs", b"special_rune"))
    assert lengths() == lengths() == ((1, 2, 3, 1), 2)
    monkeypatch.setenv("MANLI_CACHE", str(file / "no folder"))
    assert lengths() == ((1, 2, 3, 1), 3)
