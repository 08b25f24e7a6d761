"""The closed word lists."""

import pytest

from manli.english import closed_phrases, is_negation, looks_foreign, same_spelling


def pairs(table):
    return [
        tuple(pair.strip().split(" | ")) for pair in table.strip().replace("\n", ";").split(";")
    ]


def meanings(text):
    return [phrase.meaning for phrase in closed_phrases(text.split())]


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
        shall | is required to; may | shall be entitled to; must not | is not allowed to
        ca n't | cannot; won’t | will not; didnt | did not; need not | does n't have to
        shall not | is prohibited from; if | provided that; after | subsequent to
        by | on or before; non-toxic | not toxic; every | all; despite | in spite of
        neither this nor that | not this or that; is unable to | is not able to
        shall have no right to | may not; shall never be obliged to | need not
        every part but the battery | every part except the battery; all left , but Al | all , yet Al
    """),
)
def test_phrases_that_mean_the_same(a, b):
    assert meanings(a) == meanings(b) != []


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
        must | may; shall | should; must not | does not have to; and | or; or | and/or; if | unless
        if | only if; before | on or before; by | to; few | a few; no , | no; with | without
        subject to | notwithstanding; including | excluding; can | can't; probably | possibly
    """),
)
def test_phrases_that_differ(a, b):
    (one,), (other,) = closed_phrases(a.split()), closed_phrases(b.split())
    assert not one.may_mean(other)


def test_a_word_of_a_longer_phrase_is_none_alone():
    assert meanings("a dog that provided the right event") == []


def test_spans_and_kinds():
    words = ["In", "May", "his", "will", "is", "not", "required", "to", "pay", "prior", "to", "it"]
    assert [(phrase.span, phrase.kind) for phrase in closed_phrases(words)] == [
        ((0, 1), "relation"), ((4, 8), "negation"), ((9, 11), "order"),
    ]  # fmt: skip


def test_negations_however_typed():
    assert all(map(is_negation, ["DOESN'T", "didn´t", "isnt", "n’t", "non-stop", "Never"]))
    assert not any(map(is_negation, ["want", "ant", "nonce", "note"]))


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
        Colours | colors; favourite | favorite; organisation | organization; analysed | analyzed
        centred | centered; kilometres | kilometers; licence | license; catalogue | catalog
        travelling | traveling; fulfil | fulfill; anaemia | anemia; oestrogen | estrogen
        judgement | judgment; programme | program; grey | gray; manoeuvre | maneuver
        paediatric | pediatric; labelled | labeled; instalment | installment; fuelled | fueled
    """),
)
def test_regional_spellings(a, b):
    assert same_spelling(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
        four | for; tour | tor; filled | filed; prise | prize; timbre | timber; advice | advise
        poet | pet; shoe | she; pilling | piling; hypotension | hypertension; scoured | scored
        awards | award
    """),
)
def test_other_words(a, b):
    assert not same_spelling(a, b)


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Der Mieter muss die Miete bis zum dritten Tag des Monats zahlen.", True),
        ("El contrato termina el día en que se entrega la casa.", True),
        ("Арендатор платит до третьего числа.", True),
        ("租户必须在每月三日之前支付租金。", True),
        ("Guten Tag", False),
        ("Ana de la Cruz met Ludwig van der Berg in São Paulo.", False),
        ("Police arrest man over city centre bank raid", False),
        ('{"name": "la casa de los sabores del mar y de la tierra"}', False),
        ("for de, la in zip(des, les): del el[de]", False),
    ],
)
def test_foreign_text(text, is_foreign):
    assert looks_foreign(text) == is_foreign
