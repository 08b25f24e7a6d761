"""Short pairs with known links, made by program: WordNet's paraphrases, and other spellings."""

import datetime
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from build_wordnet import FILES
from lemminflect import getInflection
from num2words import num2words

from manli.parsing import Parser
from manli.text import Text

Words = Sequence[str]

_PARTS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PARTICLE = re.compile("up|down|out|off|in|on|away|back|over|around|aside|through|apart|together")
_DATE_FORMATS = ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y")
_WRITTEN_DATES = ("%B {day}, %Y", "{day} %B %Y", "%b. {day}, %Y", "%B {ordinal}, %Y", "{day} %b %Y")
_PRONOUNS = {
    "subject": {"person": ("he", "she"), "thing": ("it",), "plural": ("they",)},
    "object": {"person": ("him", "her"), "thing": ("it",), "plural": ("them",)},
}
_PERSON_FILE = "18"


@dataclass(frozen=True)
class Change:
    """Tokens of a text, and the words that take their place."""

    start: int
    end: int
    new: Words
    relation: str | None = "equivalent"
    """None when the new words have nothing to do with the old."""
    old: Words | None = None
    """Takes the tokens' place in the source too."""
    particle_at: int | None = None
    """The last new word goes before this token, as in "turn the offer down"."""


@dataclass(frozen=True)
class MadePair:
    source: list[str]
    target: list[str]
    kept: list[tuple[int, int]]
    changed: list[tuple[list[int], list[int], str | None]]


@dataclass
class Synset:
    part: str
    words: list[str]
    gloss: str
    examples: list[str]
    is_person: bool
    pointers: dict[str, list[tuple[str, str]]] = field(default_factory=dict)


def read_synsets(folder: Path) -> dict[tuple[str, str], Synset]:
    synsets = {}
    for part, name in FILES.items():
        for line in (folder / f"data.{name}").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition("|")
            fields = head.split()
            start = 5 + 2 * int(fields[3], 16)
            words = [re.sub(r"\(.*", "", w).replace("_", " ") for w in fields[4 : start - 1 : 2]]
            examples = re.findall(r'"([^"]+)"', gloss)
            meaning = re.sub(r"\(.*?\)", "", gloss).partition(";")[0].strip()
            synset = Synset(part, words, meaning, examples, fields[1] == _PERSON_FILE)
            for at in range(start, start + 4 * int(fields[start - 1]), 4):
                symbol, offset, other = fields[at : at + 3]
                synset.pointers.setdefault(symbol, []).append((other.replace("s", "a"), offset))
            synsets[part, fields[0]] = synset
    return synsets


class EverydayPairs:
    """The words of `sentences` count as common. So many short ones are `frames` to alter."""

    def __init__(
        self, wordnet: Path, parser: Parser, sentences: Sequence[str], frames: int, seed: int
    ) -> None:
        self._synsets, self._parser, self._rng = read_synsets(wordnet), parser, random.Random(seed)
        self._counts = Counter(re.findall("[a-z]+", " ".join(sentences).lower()))
        short = sorted({s for s in sentences if 4 <= len(s.split()) <= 11 and '"' not in s})
        self._sentences = parser.parse_many(self._rng.sample(short, min(frames, len(short))))
        self._senses: dict[tuple[str, str], list[Synset]] = {}
        for part, name in FILES.items():
            for line in (wordnet / f"index.{name}").read_text(encoding="utf-8").splitlines():
                if not line.startswith(" ") and (fields := line.split()):
                    senses = [self._synsets[part, at] for at in fields[-int(fields[2]) :]]
                    self._senses[part, fields[0].replace("_", " ")] = senses
        self._lemmas = sorted(key for key in self._senses if self._counts[key[1]] > 3)
        self._illustrated = [
            synset
            for synset in self._synsets.values()
            if synset.examples and any(map(self._is_common, synset.words))
        ]

    def make(self, count: int) -> list[MadePair]:
        with_phrases = [s for s in self._illustrated if any(" " in word for word in s.words)]
        phrasal = [s for s in with_phrases if s.part == "v" and any(map(_is_phrasal, s.words))]
        makers: list[tuple[float, Callable[[], MadePair | None]]] = [
            (0.24, lambda: self._from_example(self._rng.choice(self._illustrated))),
            (0.20, lambda: self._from_example(self._rng.choice(with_phrases), phrase=True)),
            (0.10, lambda: self._from_example(self._rng.choice(phrasal), phrase=True, gap=True)),
            (0.16, lambda: self._from_sentence(self._word_changes)),
            (0.13, lambda: self._from_sentence(self._pronouns)),
            (0.06, lambda: self._from_sentence(self._typos)),
            (0.06, lambda: self._from_sentence(self._numbers)),
            (0.03, lambda: self._from_sentence(self._dates)),
            (0.02, lambda: self._from_sentence(self._initials)),
        ]
        made: list[MadePair] = []
        for share, maker in makers:
            wanted = len(made) + round(share * count)
            while len(made) < wanted:
                made += filter(None, [maker()])
        return self._rng.sample(made, len(made))

    def _is_common(self, phrase: str) -> bool:
        return phrase.islower() and all(self._counts[word] > 1 for word in phrase.split())

    def _from_example(
        self, sense: Synset, phrase: bool = False, gap: bool = False
    ) -> MadePair | None:
        example = self._rng.choice(sense.examples)
        if not 3 <= len(example.split()) <= 12:
            return None
        text = self._parser.parse(example[0].upper() + example[1:].rstrip(".") + ".")
        places = [
            (start, start + len(parts))
            for parts in (word.split() for word in sense.words)
            for start in range(len(text))
            if parts[0] in (text.lemmas[start], text.tokens[start].lower())
            and list(text.tokens[start + 1 : start + len(parts)]) == parts[1:]
        ]
        if not places:
            return None
        start, end = max(places, key=lambda place: place[1] - place[0])
        if not phrase:
            change = self._replacement(text, start, end, sense)
            return change and _applied(text, [change])
        words = [w for w in sense.words if w.split()[0] != text.lemmas[start] and w.islower()]
        words = [w for w in words if (_is_phrasal(w) if gap else " " in w or end - start > 1)]
        if not words:
            return None
        new, place = self._inflected(self._rng.choice(words), text, start, sense), None
        if gap:
            objects = [
                text.subtrees[k] for k in text.children[start] if text.relations[k] == "dobj"
            ]
            if not objects or objects[0][0] != end or objects[0][1] - end > 4:
                return None
            place = objects[0][1]
        return _applied(text, [Change(start, end, new, particle_at=place)])

    def _replacement(self, text: Text, start: int, end: int, sense: Synset) -> Change | None:
        def reached(symbol: str, origins: Sequence[Synset] = (sense,)) -> list[Synset]:
            return [self._synsets[key] for s in origins for key in s.pointers.get(symbol, ())]

        def words(synsets: Sequence[Synset]) -> list[str]:
            return [s.words[0] for s in synsets if s is not sense]

        plain = len(sense.gloss.split()) <= 4 and not re.search(r"\bor\b|[^a-z ]", sense.gloss)
        part, stranger = self._rng.choice(self._lemmas)
        options = [
            (5.0, sense.words, "equivalent"),
            (5.0, [sense.gloss] * (plain and sense.part != "n"), "equivalent"),
            (1.5, words(reached("&")), "equivalent"),
            (1.0, words(reached("@")), "more_general"),
            (0.8, words(reached("~")), "more_specific"),
            (8.0, words(reached("!")), "opposite"),
            (0.7, words(reached("~", reached("@"))) * (sense.part == "n"), "related"),
            (1.5, [stranger] * (part == sense.part), None),
        ]
        own = {*text.lemmas, *map(str.lower, text.tokens)}
        usable = [
            (weight, fresh, relation)
            for weight, found, relation in options
            if (fresh := [w for w in found if self._is_common(w) and w.split()[0] not in own])
        ]
        if not usable:
            return None
        _, choices, relation = self._rng.choices(usable, [each[0] for each in usable])[0]
        new = self._inflected(self._rng.choice(choices), text, start, sense)
        return Change(start, end, new, relation)

    def _inflected(self, phrase: str, text: Text, token: int, sense: Synset) -> list[str]:
        words, tag = phrase.split(), text.tags[token]
        if (sense.part, tag[0]) in (("v", "V"), ("n", "N")):
            at = 0 if sense.part == "v" else -1
            words[at] = (getInflection(words[at], tag) or [words[at]])[0]
        return self._split(" ".join(words))

    def _split(self, string: str) -> list[str]:
        return list(self._parser.tokenize(string).tokens)

    def _from_sentence(self, kind: Callable[[Text], Iterator[Change]]) -> MadePair | None:
        text = self._rng.choice(self._sentences)
        if not (options := list(kind(text))):
            return None
        changes = [self._rng.choice(options)]
        # A second change keeps a word's place from giving its link away.
        for _ in range(self._rng.randrange(3)):
            more = self._rng.choice((self._word_changes, self._pronouns, self._omissions))
            free = [
                c for c in more(text) if all(c.end <= d.start or d.end <= c.start for d in changes)
            ]
            changes += self._rng.sample(free, min(1, len(free)))
        return _applied(text, changes)

    def _word_changes(self, text: Text) -> Iterator[Change]:
        for token, (lemma, kind) in enumerate(zip(text.lemmas, text.classes, strict=True)):
            senses = self._senses.get((_PARTS.get(kind, ""), lemma))
            if senses and (change := self._replacement(text, token, token + 1, senses[0])):
                yield change

    def _omissions(self, text: Text) -> Iterator[Change]:
        for token, relation in enumerate(text.relations):
            if relation in ("amod", "advmod", "prep"):
                yield Change(*text.subtrees[token], [], None)

    def _pronouns(self, text: Text) -> Iterator[Change]:
        for token, (start, end) in enumerate(text.subtrees):
            relation, tag = text.relations[token], text.tags[token]
            if not tag.startswith("NN") or end - start > 4 or end != token + 1:
                continue
            if relation in ("nsubj", "nsubjpass", "dobj", "pobj", "dative"):
                senses = self._senses.get(("n", text.lemmas[token]))
                person = senses[0].is_person if senses else tag == "NNP"
                kind = "plural" if tag.endswith("S") else "person" if person else "thing"
                role = "subject" if relation.startswith("nsubj") else "object"
                yield Change(start, end, [self._rng.choice(_PRONOUNS[role][kind])])

    def _typos(self, text: Text) -> Iterator[Change]:
        for token, word in enumerate(text.tokens):
            if word.isalpha() and 3 <= len(word) <= 7:
                k = self._rng.randrange(1, len(word) - 1)
                middle = self._rng.choice(
                    [word[k + 1] + word[k], word[k + 1], word[k] * 2 + word[k + 1]]
                )
                yield Change(token, token + 1, [word[:k] + middle + word[k + 2 :]])

    def _numbers(self, text: Text) -> Iterator[Change]:
        rng = self._rng
        for token, relation in enumerate(text.relations):
            if relation == "nummod" and not text.children[token]:
                value = rng.choice(
                    [rng.randint(2, 99), rng.randint(1, 9) * 10 ** rng.randint(1, 6)]
                )
                spelt = num2words(value)
                if rng.random() < 0.15:
                    dozens = rng.randint(1, 3)
                    value, spelt = 12 * dozens, f"{num2words(dozens)} dozen"
                    spelt = spelt.replace("one", "a")
                digits = (
                    num2words(value) if "dozen" in spelt and rng.random() < 0.5 else f"{value:,}"
                )
                spelt = re.sub("^one ", rng.choice(["a ", "one "]), spelt)
                yield Change(token, token + 1, self._split(spelt), old=self._split(digits))

    def _dates(self, text: Text) -> Iterator[Change]:
        rng = self._rng
        date = datetime.date(1950, 1, 1) + datetime.timedelta(rng.randrange(30_000))
        written = date.strftime(rng.choice(_WRITTEN_DATES))
        written = written.format(day=date.day, ordinal=num2words(date.day, to="ordinal_num"))
        digits = date.strftime(rng.choices(_DATE_FORMATS, [4, 1, 1, 1, 1])[0])
        for token, relation in enumerate(text.relations):
            if relation == "pobj" and text.lemmas[text.heads[token]] in ("on", "by", "in", "until"):
                yield Change(*text.subtrees[token], self._split(written), old=self._split(digits))

    def _initials(self, text: Text) -> Iterator[Change]:
        for token, (start, end) in enumerate(text.subtrees):
            words = text.tokens[start + (text.tags[start] == "DT") : end]
            phrase = text.relations[token] in ("pobj", "dobj", "nsubj", "prep", "advmod")
            if phrase and 3 <= len(words) <= 4 and all(map(str.isalpha, words)):
                yield Change(end - len(words), end, ["".join(w[0] for w in words).upper()])


def _is_phrasal(phrase: str) -> bool:
    words = phrase.split()
    return len(words) == 2 and bool(_PARTICLE.fullmatch(words[1]))


def _applied(text: Text, changes: Sequence[Change]) -> MadePair:
    made, starts, token = MadePair([], [], [], []), {c.start: c for c in changes}, 0
    waiting: dict[int, tuple[str, list[int]]] = {}

    def add(side: list[str], words: Words) -> list[int]:
        side += words
        return list(range(len(side) - len(words), len(side)))

    while token <= len(text):
        if token in waiting:
            particle, places = waiting[token]
            places += add(made.target, [particle])
        if change := starts.get(token):
            old = add(made.source, change.old or text.tokens[token : change.end])
            new = add(made.target, change.new[: -1 if change.particle_at else None])
            if change.particle_at:
                waiting[change.particle_at] = change.new[-1], new
            made.changed.append((old, new, change.relation))
            token = change.end
        else:
            word = text.tokens[token : token + 1]
            made.kept.extend(zip(add(made.source, word), add(made.target, word), strict=True))
            token += 1
    made.target[0] = made.target[0][:1].upper() + made.target[0][1:]
    return made
