"""Equal text aligns on the diagonal, and repeats align in order, with every model."""

import pytest

SENTENCE = ["The", "ferry", "left", "the", "harbour", "at", "dawn", "."]
OTHER = ["A", "gull", "followed", "the", "boat", "to", "the", "harbour", "at", "dawn", "."]


@pytest.fixture(params=["classic", "precise", "spans"])
def aligner(request, load):
    return load(request.param)


def diagonal(size, shift=0):
    return [(k, k + shift) for k in range(size)]


@pytest.mark.parametrize("times", [1, 8])
def test_equal_texts_align_on_the_diagonal(aligner, times):
    found = aligner.align(SENTENCE * times, SENTENCE * times)
    assert found.links == diagonal(len(SENTENCE) * times)
    assert min(edit.confidence for edit in found.edits) > 0.9


def test_one_word_repeated_needs_no_solver(classic, monkeypatch):
    monkeypatch.delattr("manli.decoders.exact._Search")
    assert classic.align(["the"] * 80, ["the"] * 70).links == diagonal(70)


def test_added_text_steals_no_links(aligner):
    assert aligner.align(SENTENCE, SENTENCE + OTHER).links == diagonal(len(SENTENCE))
    assert aligner.align(SENTENCE, OTHER + SENTENCE).links == diagonal(len(SENTENCE), len(OTHER))


@pytest.mark.parametrize("model", ["classic", "precise"])
def test_the_last_words_stay_with_their_sentence_or_run(load, model):
    reworded = ["At", "dawn", ",", "the", "ferry", "departed", "from", "the", "harbour", "."]
    assert (4, 8) in load(model).align([*SENTENCE[:5], "."], [*reworded, *OTHER[:8], "."]).links
    longer = [*SENTENCE[:-1], "and", *OTHER]
    assert load(model).align(SENTENCE, longer).links[:7] == diagonal(7)


@pytest.mark.parametrize("model", ["classic", "precise"])
def test_each_copy_of_a_paraphrase_aligns_as_it_does_alone(load, model):
    source, target = (
        ["Ann", "passed", "away", "in", "Rome", "."],
        ["Ann", "died", "in", "Rome", "."],
    )
    alone = load(model).align(source, target).links
    expected = [(i + 6 * k, j + 5 * k) for k in range(6) for i, j in alone]
    assert load(model).align(source * 7, target * 6).links == expected


def test_one_change_among_repeats_leaves_the_rest_in_place(precise):
    changed = [word.replace("ferry", "ship") for word in SENTENCE]
    found = precise.align(SENTENCE * 6, SENTENCE + changed + SENTENCE * 4)
    assert found.links == diagonal(6 * len(SENTENCE))


def test_a_demand_overrules_the_order_and_reasons_still_add_up(classic):
    found = classic.align(SENTENCE * 2, SENTENCE * 2, require=[(1, 9)], explain=True)
    (edit,) = (edit for edit in found.edits if (1, 9) in edit.links)
    assert any(name.startswith("order:") for name, _ in edit.reasons)
    assert sum(value for _, value in edit.reasons) == pytest.approx(edit.score, abs=1e-4)
