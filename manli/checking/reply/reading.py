"""A reply as assertions to check, and the words that assert nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from manli.checking.reply.anaphora import needs_previous
from manli.checking.reply.chatter import Kind
from manli.checking.reply.citations import Citation, Mark, citations_of, source_line, without_marks
from manli.checking.reply.clauses import Clause, clauses_of
from manli.checking.reply.excerpts import Excerpt
from manli.checking.reply.framing import unframed
from manli.checking.reply.layout import Piece, pieces_of
from manli.checking.reply.lead_ins import as_lead_in, is_reference, only_introduces
from manli.checking.reply.questions import ASSENT, POLAR_ANSWER, takes_yes_or_no
from manli.checking.reply.typography import plain
from manli.checking.reply.words import has_verb, is_phrase, words_of
from manli.text import Span

_LONGEST_SHORT_ANSWER = 12
_LONGEST_ENTRY = 2
_TICKS = dict.fromkeys("✓✔✅☑", "Yes") | dict.fromkeys("✗✘✕✖❌×", "No")
_RATING = re.compile(r"(?i)(?:great|perfect|excellent|awesome|ok|okay)\.?")
_SIGN_OFF = re.compile(r"(?i)(?:regards|sincerely|wishes|cheers|best|thanks|thank you),\s*$")
_NAME = re.compile(r"(?:[A-Z][^\W\d]*[.,]? ?){1,5}")
_AFTER_ANSWER = re.compile(r"[.!,;:—– -]*(?:(?:and|but|because|as|since|although|though|so) )?")


@dataclass(frozen=True)
class Skipped:
    chars: Span
    kind: Kind


@dataclass(frozen=True)
class Assertion:
    excerpt: Excerpt
    """The words of the claim, without markup, list markers or citation marks."""
    lead_in: str = ""
    """What introduces a list item, or a cell's row and column."""
    needs_previous: bool = False
    """Whether it has no subject, or a word that points out of it."""
    is_short_answer: bool = False
    """Whether it says something only together with the question. See `as_statement`."""
    citations: tuple[Citation, ...] = ()

    @property
    def chars(self) -> Span:
        return self.excerpt.origin((0, len(self.excerpt.string)))


@dataclass(frozen=True)
class Reply:
    assertions: tuple[Assertion, ...]
    skipped: tuple[Skipped, ...]


def read_reply(text: str, question: str | None = None, ids: Iterable[str | None] = ()) -> Reply:
    """`ids` are those of the passages, so that any of them in brackets is read as a citation."""
    reader = _Reader(text, (question or "").strip(), {each.casefold() for each in ids if each})
    for piece in pieces_of(text):
        reader.read(piece)
    return reader.finish()


class _Reader:
    def __init__(self, text: str, question: str, ids: set[str]) -> None:
        self.text, self.question, self.ids = text, question, ids
        self.is_polar = bool(question) and takes_yes_or_no(question)
        self.assertions: list[Assertion] = []
        self.skipped: list[Skipped] = []
        self.assent: Excerpt | None = None
        """A first "Sure" or "Yes" that was skipped, which is the answer if no other comes."""

    def read(self, piece: Piece) -> None:
        sentence, marks = without_marks(piece.excerpt, self.ids)
        if piece.is_entry and (meaning := _TICKS.get(sentence.string.strip("\ufe0f"))):
            sentence = sentence.replace([((0, len(sentence.string)), meaning)])
        listed = source_line(sentence, self.ids)
        sentence, named = unframed(plain(sentence))
        marks = sorted(marks + named)
        if listed is not None or not words_of(sentence.string):
            # A closing list of sources does not say which of several claims each one backs.
            if listed is None or len(self.assertions) == 1:
                self._cite_previous(marks + (listed or []))
            if listed is not None or (words_of(piece.excerpt.string) and not marks):
                self._skip(piece.chars, "heading")
            return
        if self._is_signature(sentence.string) or is_reference(sentence.string, piece):
            self._skip(
                piece.chars, "heading" if is_reference(sentence.string, piece) else "courtesy"
            )
            return
        sentence = self._after_yes_or_no(sentence, piece, marks)
        clauses = clauses_of(sentence.string, self.question)
        if piece.is_entry and piece.lead_in and len(words_of(sentence.string)) <= _LONGEST_ENTRY:
            clauses = [Clause(span, None if kind == "courtesy" else kind) for span, kind in clauses]
        if clauses and only_introduces(sentence.string, piece, self.question):
            clauses[-1] = Clause(clauses[-1].span, clauses[-1].kind or "heading")
        for k, (span, kind) in enumerate(clauses):
            part, is_last = sentence.part(*span), k == len(clauses) - 1
            start, end = part.origin((0, len(part.string)))
            if kind:
                if (ASSENT if self.is_polar else _RATING).fullmatch(part.string) and self.question:
                    self.assent = self.assent or part
                is_all = len(clauses) == 1 and not self._has_read(piece)
                self._skip(piece.chars if is_all else (start, end), kind)
                continue
            limit = piece.chars[1] if is_last else sentence.origins[clauses[k + 1].span[0]][0]
            own = [mark for mark in marks if mark.chars[0] < limit]
            marks = marks[len(own) :]
            self._assert(unframed(part)[0] if k else part, piece, own)

    def finish(self) -> Reply:
        is_refused = any(each.kind == "refusal" for each in self.skipped)
        if self.assent and not self.assertions and not is_refused:
            answer = Assertion(self.assent, is_short_answer=bool(self.question))
            others = (
                each
                for each in self.skipped
                if not each.chars[0] <= answer.chars[0] < each.chars[1]
            )
            return Reply((answer,), tuple(others))
        return Reply(tuple(self.assertions), tuple(self.skipped))

    def _after_yes_or_no(self, sentence: Excerpt, piece: Piece, marks: list[Mark]) -> Excerpt:
        """Takes a yes or a no as a claim of its own, and gives the rest of the sentence."""
        if not POLAR_ANSWER.search(sentence.string):
            return sentence
        start = 0
        opening = clauses_of(sentence.string, self.question)[:1]
        if opening and opening[0].kind == "courtesy" and not POLAR_ANSWER.match(sentence.string):
            start = _AFTER_ANSWER.match(sentence.string, opening[0].span[1]).end()  # type: ignore[union-attr]
        answer = None if piece.lead_in else POLAR_ANSWER.match(sentence.string, start)
        is_claim = self.is_polar and not self.assertions
        # Later on, "It does." answers the sentence before it, and is a claim like any other.
        if not answer or (not is_claim and has_verb(words_of(answer[0]))):
            return sentence
        if start:
            self._skip(sentence.origin(opening[0].span), "courtesy")
        after = _AFTER_ANSWER.match(sentence.string, answer.end()).end()  # type: ignore[union-attr]
        is_all = after == len(sentence.string)
        said = sentence.part(start, after if is_all else answer.end())
        if is_claim or (is_all and self.assertions):
            citations = citations_of(said, marks if is_all else [])
            self.assertions.append(Assertion(said, "", not is_claim, is_claim, citations))
        else:
            self.assent = self.assent or said
            self._skip(said.origin((0, len(said.string))), "courtesy")
        return unframed(sentence.part(after))[0]

    def _assert(self, claim: Excerpt, piece: Piece, marks: list[Mark]) -> None:
        said = words_of(claim.string)
        if not said:
            return
        lead_in = as_lead_in(piece.lead_in, self.ids)
        is_fragment = len(said) <= _LONGEST_SHORT_ANSWER and is_phrase(said)
        # After a full sentence, a fragment goes on from that and no longer from the question.
        is_first = not self.assertions or self.assertions[-1].is_short_answer
        is_alone = not lead_in and ": " not in claim.string
        is_short = is_fragment and is_first and is_alone and bool(self.question)
        leans = not is_short and not (is_fragment and lead_in) and needs_previous(claim.string)
        self.assertions.append(
            Assertion(claim, lead_in, leans, is_short, citations_of(claim, marks))
        )

    def _cite_previous(self, marks: list[Mark]) -> None:
        if self.assertions and marks:
            last = self.assertions[-1]
            whole = 0, len(last.excerpt.string)
            more = (Citation(mark.chars, mark.passages, whole) for mark in marks)
            self.assertions[-1] = replace(last, citations=(*last.citations, *more))

    def _is_signature(self, sentence: str) -> bool:
        """Whether this is a name alone, straight after "Best regards" or the like."""
        last = self.skipped[-1].chars if self.skipped else (0, 0)
        is_latest = not self.assertions or self.assertions[-1].chars[0] < last[0]
        is_signed_off = is_latest and _SIGN_OFF.search(self.text[last[0] : last[1] + 1])
        return bool(is_signed_off and _NAME.fullmatch(sentence))

    def _has_read(self, piece: Piece) -> bool:
        latest: list[Assertion | Skipped] = [*self.assertions[-1:], *self.skipped[-1:]]
        return any(each.chars[1] > piece.chars[0] for each in latest)

    def _skip(self, chars: Span, kind: Kind) -> None:
        self.skipped.append(Skipped(chars, kind))
