from hypothesis import given
from hypothesis import strategies as st

from manli.features.wordnet import touching, wordnet

LEMMAS = [
    "buy", "sell", "purchase", "dog", "poodle", "cat", "animal", "destroy", "destruction", "die",
    "pass away", "be born", "hot", "cold", "warm", "temperature", "snore", "sleep", "person",
]  # fmt: skip
some_lemmas = st.lists(st.sampled_from(LEMMAS), unique=True)


def overlap(first, second):
    return max((weight * second.get(synset, 0) for synset, weight in first.items()), default=0)


def test_each_relation_is_the_best_overlap_of_its_synsets():
    entries, seen = list(map(wordnet().entry, LEMMAS)), set()
    for one in entries:
        for two in entries:
            expected = {
                "synonym": overlap(one.senses, two.senses),
                "hypernym": overlap(one.ancestors, two.senses),
                "hyponym": overlap(one.senses, two.ancestors),
                "similarity": overlap(one.near, two.near),
            }
            for name, field in (
                ("antonym", "antonyms"),
                ("derivation", "derivations"),
                ("kin", "kin"),
            ):
                both_ways = (
                    overlap(getattr(a, field), b.senses) for a, b in ((one, two), (two, one))
                )
                expected[name] = max(both_ways)
            assert one.relations(two)._asdict() == expected
            seen |= {name for name, value in expected.items() if value}
    assert seen == set(expected)


@given(some_lemmas, some_lemmas)
def test_touching_finds_what_a_test_of_every_pair_finds(rows, columns):
    first, second = ({lemma: wordnet().entry(lemma) for lemma in side} for side in (rows, columns))
    assert list(touching(first, second)) == [
        (row, column)
        for row, one in first.items()
        for column, two in second.items()
        if overlap(one.near, two.near) or overlap(one.antonyms, two.senses)
    ]


def test_entries_of_several_words_are_found_in_either_spelling():
    forms = ["he", "kicked", "the", "bucket", "in", "new", "york", "city"]
    found = wordnet().multiword_entries(["he", "kick", *forms[2:]], forms)
    assert set(found) == {(1, 4), (5, 7), (5, 8)}
