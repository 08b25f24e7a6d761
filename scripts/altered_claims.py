"""Claims made by program from the sentences of training sources, so their labels are known.

They supply the faults that the corpora have few of: two sentences spliced into one, swapped names,
lost hedges, and a detail that the evidence lacks. Like alterations that keep the meaning stand
beside them, so that being altered is no sign of being wrong.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product
from typing import Any, NamedTuple

from manli.checking.statements import statements_of
from manli.checking.terms import is_content, stems
from manli.documents.source import source_document
from manli.parsing import Parser
from manli.text import ROOT, Span, Text

_SAYING = {"say", "tell", "add", "claim", "reveal", "explain", "admit", "insist"}
_DOUBTING = {"believe", "think", "suspect", "fear", "hope", "allege", "deny", "doubt"}
_STRONGER = {"may": "must", "might": "will", "could": "will", "can": "must", "should": "may"}
_DROPPED_HEDGE = re.compile(r"\b(?:allegedly|reportedly|possibly|almost|nearly) (?=[a-z]+ed\b)")


class Altered(NamedTuple):
    claim: str
    """With the words at fault, if any, between ⟦ and ⟧."""
    label: str = "entailment"


def sentences_of(text: str) -> list[str]:
    return [each.excerpt.string for each in statements_of([(0, source_document(text))])]


def _content(words: str) -> set[str]:
    return set(filter(is_content, stems(words)))


def _sentence(*pieces: str) -> str:
    joined = " ".join(piece.strip(" ,.;:-") for piece in pieces if piece.strip(" ,.;:-"))
    return joined[:1].upper() + joined[1:] + "."


def _before(text: Text, token: int) -> str:
    return text.string[: text.offsets[token][0]]


def _from(text: Text, token: int) -> str:
    return text.string[text.offsets[token][0] :] if token < len(text) else ""


def _wrong(piece: str) -> str:
    return f"⟦{piece.strip(' ,.;:-')}⟧"


def _subject(text: Text) -> Span | None:
    root = text.heads.index(ROOT)
    subjects = [k for k in text.children[root] if text.relations[k].startswith("nsubj")]
    return text.subtrees[subjects[0]] if subjects and subjects[0] < root else None


def _names(text: Text) -> list[Span]:
    runs = groupby(range(len(text)), lambda k: text.classes[k] == "PROPN")
    spans = [(run[0], run[-1] + 1) for is_name, tokens in runs if is_name for run in [list(tokens)]]
    kept = ("nsubj", "nsubjpass", "dobj", "pobj", "poss")
    return [span for span in spans if text.relations[span[1] - 1] in kept]


def shortened(one: Text, other: Text) -> Iterator[Altered]:
    """Without a phrase that only adds detail."""
    if {"not", "no", "if", "never", "only"}.isdisjoint(one.lemmas):
        for k, relation in enumerate(one.relations):
            start, end = one.subtrees[k]
            adjunct = relation == "prep" and one.lemmas[k] in ("in", "at", "on", "after", "during")
            if (adjunct or relation in ("appos", "relcl", "advcl")) and 2 < end - start < len(
                one
            ) - 6:
                yield Altered(_sentence(_before(one, start), _from(one, end)))


def resolved(one: Text, other: Text) -> Iterator[Altered]:
    """The second sentence, with the name that its "he" or "she" stands for."""
    name, pronoun = _subject(one), _subject(other)
    if name and pronoun and other.phrase(pronoun) in ("He", "She") and name in _names(one):
        yield Altered(_sentence(one.phrase(name), _from(other, pronoun[1])))
        yield Altered(_sentence(one.string, "and", _from(other, pronoun[1])))


def conjoined(one: Text, other: Text) -> Iterator[Altered]:
    if len(one) + len(other) < 45 and other.classes[0] == "DET":
        yield Altered(_sentence(one.string, "and", other.string[0].lower() + other.string[1:]))


def reordered(one: Text, other: Text) -> Iterator[Altered]:
    """Two items of a list in the other order."""
    for k, relation in enumerate(one.relations):
        head, (start, end) = one.heads[k], one.subtrees[k]
        if relation == "conj" and one.classes[k] == one.classes[head] in ("NOUN", "PROPN", "NUM"):
            first = one.subtrees[head][0]
            if first and head + 2 == start and one.tokens[head + 1] in ("and", "or"):
                items = one.phrase((first, head + 1)), one.phrase((start, end))
                old, new = (f" {one.tokens[head + 1]} ".join(items[::step]) for step in (1, -1))
                yield Altered(one.string.replace(old, new))


def other_subject(one: Text, other: Text) -> Iterator[Altered]:
    mine, theirs = _subject(one), _subject(other)
    if not mine or not theirs or "PRON" in (one.classes[mine[0]], other.classes[theirs[0]]):
        return
    # A name and a description may well be of one person.
    alike = (one.classes[mine[1] - 1] == "PROPN") == (other.classes[theirs[1] - 1] == "PROPN")
    shared = _content(one.phrase(mine)) & _content(other.phrase(theirs))
    if alike and not shared:
        claim = _sentence(_wrong(one.phrase(mine)), _from(other, theirs[1]))
        yield Altered(claim, "not_entailment")


def spliced(one: Text, other: Text) -> Iterator[Altered]:
    """The start of one sentence and the end of another, joined at a word that both have."""
    for i in range(4, len(one) - 2):
        for j in range(2, len(other) - 3):
            joint = one.tokens[i] == other.tokens[j] and one.classes[i] in ("ADP", "PART", "AUX")
            ending = _content(_from(other, j + 1))
            if joint and ending and ending.isdisjoint(stems(one.string)):
                claim = _sentence(_before(one, i + 1), _wrong(_from(other, j + 1)))
                yield Altered(claim, "not_entailment")


def skipped(one: Text, other: Text) -> Iterator[Altered]:
    """The main subject with the verb of a clause about something else."""
    if (subject := _subject(one)) is None:
        return
    for k, relation in enumerate(one.relations):
        start, end = one.subtrees[k]
        if (
            relation.startswith("nsubj")
            and start > subject[1]
            and one.classes[k] in ("NOUN", "PROPN")
        ):
            claim = _sentence(_wrong(one.phrase(subject)), _from(one, end))
            yield Altered(claim, "not_entailment")


def reported(one: Text, other: Text) -> Iterator[Altered]:
    """What somebody said, believed or denied, as a plain fact. Only the first is taken as one."""
    root = one.heads.index(ROOT)
    for clause in (k for k in one.children[root] if one.relations[k] == "ccomp"):
        start, end = one.subtrees[clause]
        start += one.tokens[start] == "that"
        if end - start > 5 and one.lemmas[root] in _DOUBTING:
            yield Altered(_sentence(_wrong(one.phrase((start, end)))), "neutral")
        elif end - start > 5 and one.lemmas[root] in _SAYING:
            yield Altered(_sentence(one.phrase((start, end))))


def swapped_names(one: Text, other: Text) -> Iterator[Altered]:
    names = _names(one)
    for first, second in zip(names, names[1:], strict=False):
        a, b = one.phrase(first), one.phrase(second)
        if set(a.split()).isdisjoint(b.split()):
            between = one.string[one.chars(first)[1] : one.chars(second)[0]]
            start, rest = _before(one, first[0]), one.string[one.chars(second)[1] :]
            yield Altered(f"{start}⟦{b}⟧{between}⟦{a}⟧{rest}", "contradiction")


def strengthened(one: Text, other: Text) -> Iterator[Altered]:
    for k, token in enumerate(one.tokens):
        if one.tags[k] == "MD" and token in _STRONGER and one.lemmas[k + 1 : k + 2] != ("not",):
            claim = _sentence(_before(one, k), _wrong(_STRONGER[token]), _from(one, k + 1))
            yield Altered(claim, "neutral")
    if hedge := _DROPPED_HEDGE.search(one.string):
        verb, _, rest = one.string[hedge.end() :].partition(" ")
        yield Altered(_sentence(one.string[: hedge.start()], _wrong(verb), rest), "neutral")


def _plain_words(text: Text) -> list[int]:
    kinds = ("NOUN", "VERB", "ADJ")
    return [k for k, word in enumerate(text.tokens) if text.classes[k] in kinds and word.islower()]


def other_word(one: Text, other: Text) -> Iterator[Altered]:
    """A word of the next sentence, which is on the topic but not what was said."""
    for k in _plain_words(one):
        for word in (other.tokens[j] for j in _plain_words(other) if other.tags[j] == one.tags[k]):
            if len(word) > 3 and _content(word) - _content(one.string):
                start, end = one.offsets[k]
                yield Altered(f"{one.string[:start]}⟦{word}⟧{one.string[end:]}", "not_entailment")


def shuffled(one: Text, other: Text) -> Iterator[Altered]:
    words = f"{one.string} {other.string}".replace(".", "").split()
    chance = random.Random(one.string)
    yield Altered(
        _sentence(_wrong(" ".join(chance.sample(words, chance.randint(6, 15))))), "neutral"
    )


def _parts(text: Text, relations: tuple[str, ...]) -> list[Span]:
    """Those of the main verb that stand after it."""
    root = text.heads.index(ROOT)
    parts = (text.subtrees[k] for k in text.children[root] if text.relations[k] in relations)
    return [part for part in parts if part[0] > root]


def borrowed(one: Text, other: Text) -> Iterator[Altered]:
    """The object, or the time, place or cause, of another sentence."""
    for relations in (("dobj", "attr"), ("prep", "advcl", "npadvmod")):
        for start, _ in _parts(one, relations):
            for words in map(other.phrase, _parts(other, relations)):
                if _content(words) and _content(words).isdisjoint(stems(one.string)):
                    yield Altered(_sentence(_before(one, start), _wrong(words)), "not_entailment")


def clipped(one: Text, other: Text) -> Iterator[Altered]:
    """The main clause, up to a phrase that only adds detail."""
    if {"not", "no", "if", "never", "only", "unless", "until"}.isdisjoint(one.lemmas):
        for start, _ in _parts(one, ("advcl", "conj", "cc", "npadvmod")):
            if start > 6 and one.classes[start - 1] != "CCONJ" and not _parts(one, ("ccomp",)):
                yield Altered(_sentence(_before(one, start)))


_Alteration = Callable[[Text, Text], Iterator[Altered]]
_SHARES: dict[_Alteration, int] = {
    resolved: 8, strengthened: 6, reported: 8, other_subject: 9, skipped: 8, swapped_names: 10,
    spliced: 20, conjoined: 4, reordered: 7, shortened: 20,
}  # fmt: skip
JUDGE_SHARES = _SHARES | {conjoined: 7, shortened: 27, other_word: 10, shuffled: 4}
DISTANT_SHARES: dict[_Alteration, int] = {
    clipped: 22, other_subject: 10, borrowed: 16, spliced: 18, conjoined: 10, shortened: 24,
}  # fmt: skip
"""What can be done with two sentences that are not neighbours."""


def example_of(kind: str, group: int, premise: str, altered: Altered) -> dict[str, Any]:
    marks = re.finditer("⟦(.*?)⟧", altered.claim)
    return {
        "corpus": f"altered-{kind}",
        "group": group,
        "premise": premise,
        "hypothesis": re.sub("[⟦⟧]", "", altered.claim),
        "label": altered.label,
        "unsupported": [(m.start() - 2 * k, m.end() - 2 * k - 2) for k, m in enumerate(marks)],
    }


def altered_claims(
    sources: dict[int, str],
    count: int,
    seed: int = 0,
    shares: dict[_Alteration, int] = _SHARES,
    steps: Sequence[int] = (1,),
) -> Iterator[dict[str, Any]]:
    """About `count` examples, each with two sentences of one of the sources as its premise.

    `steps` says how far the second may stand from the first.
    """
    chance, parser = random.Random(seed), Parser()
    wanted = {alter: count * share // 100 for alter, share in shares.items()}
    pairs = [(group, pair) for group, text in sources.items() for pair in _pairs(text, steps)]
    for group, pair in chance.sample(pairs, min(len(pairs), 3 * count)):
        if not any(wanted.values()):
            return
        one, other = parser.parse_many(pair)
        for alter in (alter for alter in wanted if wanted[alter]):
            if found := list(alter(one, other)):
                wanted[alter] -= 1
                yield example_of(alter.__name__, group, " ".join(pair), chance.choice(found))
                break


def _pairs(text: str, steps: Sequence[int]) -> Iterator[tuple[str, str]]:
    sentences = sentences_of(text)[:25]
    usable = [8 <= len(stems(sentence)) <= 32 for sentence in sentences]
    for k, step in product(range(len(usable)), steps):
        if 0 <= k + step < len(usable) and usable[k] and usable[k + step]:
            pair = sentences[k], sentences[k + step]
            if all(re.fullmatch(r"[A-Z](?:[^\"':]|\w'\w)*\.", sentence) for sentence in pair):
                yield pair


def without_a_sentence(example: dict[str, Any]) -> dict[str, Any] | None:
    """A supported claim whose evidence has lost the only sentence that backs one stretch of it."""
    sentences, claim = sentences_of(example["premise"]), example["hypothesis"]
    words = [(m.span(), _content(m[0])) for m in re.finditer(r"\w+", claim)]
    words = [(span, keys) for span, keys in words if keys]
    for number, sentence in enumerate(sentences):
        rest = sentences[:number] + sentences[number + 1 :]
        kept = set(stems(" ".join(rest)))
        lost = [k for k, (_, keys) in enumerate(words) if keys & _content(sentence) - kept]
        if len(lost) >= 3 and lost[-1] - lost[0] < min(2 * len(lost), 0.6 * len(words)):
            span = words[lost[0]][0][0], words[lost[-1]][0][1]
            return example | {
                "corpus": "altered-lacking",
                "premise": " ".join(rest),
                "label": "neutral",
                "unsupported": [span],
            }
    return None
