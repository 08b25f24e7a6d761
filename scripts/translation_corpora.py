"""The pairs that the model `multilingual` learns from, and those on which its design was chosen."""

import json
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from manli.core.pair import Pair
from manli.text import Tokens

GOLD = ("cs", "sv", "fr", "es", "pt")
CONVENTIONS = ("cs", "sv", "fr", "es pt", "teacher")
"""The corpora that were labelled by the same rules."""
XLWA = ("es", "it", "nl", "pt", "ru")
# A file of NTREX, spaCy's tokenizer for it, and how many of its lines to take. The gold links are
# all European, so other scripts get more than their share.
NEWS = (
    "zho:zh:1700 jpn:ja:850 kor:xx:300 tha:th:200 arb:ar:500 heb:he:150 fas:fa:120 hin:hi:200 "
    "tur:tr:350 rus:ru:500 bul:bg:300 ukr:uk:60 ell:el:120 spa:es:400 ita:it:450 por:pt:400 "
    "nld:nl:350 deu:de:400 fra:fr:280 dan:da:220 est:et:330 hun:hu:350 slv:sl:280 ron:ro:280 "
    "fin:fi:130 pol:pl:100 vie:xx:80 ind:id:80 swa:xx:100"
)
HELD_OUT_LINES = 120
"""The last lines of NTREX, whose documents follow one another, are never trained on."""
_MOST_WORDS = 36

Links = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Sentence:
    string: str
    offsets: tuple[tuple[int, int], ...]

    @staticmethod
    def split(string):
        return Sentence(string, tuple(word.span() for word in re.finditer("[^ ]+", string)))

    @property
    def tokens(self):
        return [self.string[start:end] for start, end in self.offsets]


@dataclass(frozen=True)
class Translation:
    corpus: str
    source: Sentence
    target: Sentence
    sure: Links = frozenset()
    possible: Links = frozenset()

    def tokenised(self):
        return Pair(Tokens.join(self.source.tokens), Tokens.join(self.target.tokens))


def convention(pair):
    language = pair.corpus.removesuffix("-train")
    return next((k for k, names in enumerate(CONVENTIONS) if language in names.split()), -1)


def link_table(pair):
    """The French corpus's possible links fill whole clauses, so they are left unlabelled."""
    table = np.zeros((len(pair.source.offsets), len(pair.target.offsets)), np.float32)
    for links, label in ((pair.possible, np.nan), (pair.sure, 1)):
        for link in links:
            table[link] = label
    return table


def linked(data, name):
    """The pairs of one file with gold links."""
    rows = json.loads(Path(data, "translations", f"{name}.json").read_text(encoding="utf-8"))
    return [
        Translation(
            name,
            Sentence.split(row["source"]),
            Sentence.split(row["target"]),
            _links(row["sureAlign"]),
            _links(row["possibleAlign"]),
        )
        for row in rows
    ]


def gold(data):
    """The pairs for the networks, and the end of each large corpus, which they never see."""
    taught, held_out = [], []
    for language in GOLD:
        pairs = linked(data, f"{language}-train")
        cut = len(pairs) - {"cs": 100, "sv": 200, "fr": 40}.get(language, 0)
        taught += pairs[:cut]
        held_out += pairs[cut:]
    return taught, held_out


def development(data):
    return [pair for language in XLWA for pair in linked(data, f"xlwa-{language}-dev")]


def news(data, pieces):
    """NTREX's pairs to train on, and held-out ones. `pieces` cuts a string into subwords."""
    folder, rng = Path(data, "translations", "ntrex"), random.Random(0)
    english = [_cut(line, "en", pieces) for line in _lines(folder / "eng.txt")]
    short = [line for line, each in enumerate(english) if len(each.offsets) <= _MOST_WORDS]
    early = [line for line in short if line < len(english) - HELD_OUT_LINES]
    taught, held_out = [], []
    for name, language, count in (entry.split(":") for entry in NEWS.split()):
        lines = _lines(folder / f"{name}.txt")
        chosen = rng.sample(early, min(int(count), len(early)))
        late = short[len(early) + 10 :] if name in ("zho", "jpn") else []
        for numbers, pairs in ((chosen, taught), (late, held_out)):
            pairs += [
                Translation(name, english[k], _cut(lines[k], language, pieces)) for k in numbers
            ]
    return taught, held_out


def _lines(path):
    return [" ".join(line.split()) for line in path.read_text(encoding="utf-8").split("\n")[:-1]]


def _links(written):
    return frozenset(tuple(map(int, link.split("-"))) for link in written.split())


def _cut(string, language, pieces):
    if language == "zh":
        import jieba

        spans = [(start, end) for _, start, end in jieba.tokenize(string)]
    elif language in ("ja", "th"):
        spans = pieces(string)
    else:
        spans = [(token.idx, token.idx + len(token)) for token in _tokenizer(language)(string)]
    stripped = [(start + string[start:end].startswith(" "), end) for start, end in spans]
    return Sentence(string, tuple(sorted({(a, b) for a, b in stripped if string[a:b].strip()})))


@cache
def _tokenizer(language):
    import spacy

    return spacy.blank(language).tokenizer
