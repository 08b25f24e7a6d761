"""Headings, labels and the words that introduce a list."""

import re
from collections.abc import Collection, Sequence

from manli.checking.reply.citations import without_marks
from manli.checking.reply.clauses import clauses_of
from manli.checking.reply.excerpts import Excerpt
from manli.checking.reply.framing import unframed
from manli.checking.reply.layout import Piece
from manli.checking.reply.typography import plain
from manli.checking.reply.vocabulary import ANSWER, SOURCE, grammar
from manli.checking.reply.words import QUESTION_WORDS, has_verb, literals, words_of

_HERE_IS = grammar(r"(?:here|below)(?:'s| is| are) ")
_OF_THE_ANSWER = grammar(rf"(?:\S+ ){{0,3}}(?:{ANSWER}|summari[sz]ed?|what (?:i|we|you))\b")
_COUNT = grammar(
    r"(?:(?<=these )|(?<=following )|(?<=top )|(?<=here are )|(?<=here are the ))"
    r"\d\d? (?=(?:\w+ ){0,2}\w+s\b)"
)
"""Of the items in the reply's own list."""
_OWN_NUMBERS = grammar(rf"\b(?:step|option|part|method|tip|top) \d+|\b\d+[ -]words?\b|\b{SOURCE}")
_SOURCES = grammar(r"(?:sources?|references?|citations?):?")
_LONGEST_LABEL = 8


def only_introduces(sentence: str, piece: Piece, question: str) -> bool:
    """Whether a sentence is a title, or words that are checked with each item that they lead to."""
    is_label = sentence.endswith(":")
    if not (is_label or piece.is_heading):
        return False
    if piece.introduces and piece.is_heading:
        return True
    uncounted = _COUNT.sub("", sentence) if piece.introduces else sentence
    if literals(_OWN_NUMBERS.sub("", uncounted)) - literals(question):
        return False
    said = words_of(sentence)
    if piece.introduces or (piece.is_heading and said[0] in QUESTION_WORDS):
        return True
    return len(said) <= _LONGEST_LABEL and not has_verb(said)


def is_reference(sentence: str, piece: Piece) -> bool:
    """Whether this is only a title in a closing list of sources."""
    is_listed = bool(piece.lead_in and _SOURCES.fullmatch(piece.lead_in[-1]))
    said = words_of(sentence)
    return is_listed and not has_verb(said) and not any(map(str.isdigit, said))


def as_lead_in(lines: Sequence[str], ids: Collection[str]) -> str:
    """The outermost first, each with a colon, less whatever only announces the answer."""
    kept = []
    for line in lines:
        sentence = unframed(plain(without_marks(Excerpt.of(line, (0, len(line))), ids)[0]))[
            0
        ].string
        sentence = _COUNT.sub("", sentence)
        clauses = clauses_of(sentence, "")
        if announced := _HERE_IS.search(sentence):
            sentence = sentence[announced.end() :]
            sentence = "" if _OF_THE_ANSWER.match(sentence) else sentence
        elif clauses:
            sentence = " ".join(sentence[slice(*span)] for span, kind in clauses if not kind)
        is_title = _OF_THE_ANSWER.match(sentence) and not has_verb(words_of(sentence))
        if words_of(sentence) and not is_title:
            kept.append(re.sub(r"[:. ]*$", ":", sentence, count=1))
    return " ".join(kept)
