"""What one text says, as far as its parse shows: names, numbers, negation and who does what."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import product

from manli.english import DENIALS, NEGATIONS, TITLES, closed_phrases, word_set
from manli.english.words import UNFULFILLED
from manli.facts import Fact, read_facts
from manli.features.words import Words, number_value
from manli.text import ROOT, Span, Text

FARTHEST = 8
_IN_DOUBT = word_set("might would should if whether")
_EMPTY_WORDS = frozenset({"be", "have", "do", "also", "there"})
_NAME_PARTS = frozenset({"compound", "flat", "nmod", "amod", "appos", "conj"})
_COMPLEMENTS = frozenset({"acomp", "attr", "xcomp", "oprd"})
_CORE_ROLES = {"nsubj": "agent", "nsubjpass": "patient", "dobj": "patient", "dative": "to"}


def run_around(token: int, members: set[int]) -> Span:
    start, end = token, token + 1
    while start - 1 in members:
        start -= 1
    while end in members:
        end += 1
    return start, end


class Statement:
    """A parsed text, with its content words, names, numbers and negations picked out."""

    def __init__(self, text: Text) -> None:
        words = Words(text)
        self.text, self.lemmas = text, words.lemmas
        # The "nt" of "didnt" has the right lemma, and a form that is no negator.
        self.forms = [
            "not" if b == "not" else a for a, b in zip(words.forms, self.lemmas, strict=True)
        ]
        phrases = [(k, each) for each in closed_phrases(text.tokens) for k in range(*each.span)]
        self.negators = [
            k
            for k, phrase in phrases
            if self.forms[k] in NEGATIONS
            and phrase.kind in ("negation", "exception", "conjunction")
        ]
        self.hedges = {k for k, lemma in enumerate(self.lemmas) if lemma in UNFULFILLED}
        self.hedges |= {
            k
            for k, p in phrases
            if p.kind == "hedge" or p.meaning in _IN_DOUBT or self.forms[k] == "may"
        }
        self.content = [
            k
            for k, form in enumerate(self.forms)
            if (words.content[k] or number_value(form) is not None or self._capitalised(k))
            and self.lemmas[k] not in _EMPTY_WORDS
            and form not in NEGATIONS
            and any(map(str.isalnum, form))
        ]
        self.figures = self._figures()
        self.numerals = {k for span in self.figures for k in self._numerals(*span)}
        self.names = {
            k
            for k in self.content
            if k not in self.numerals
            and (self._capitalised(k) or (words.name[k] and not self._lower_among_capitals(k)))
        }

    def _capitalised(self, token: int) -> bool:
        """Whether a capital marks a name that the tagger may have missed."""
        text = self.text
        return (
            text.tokens[token][:1].isupper()
            and text.classes[token] in ("NOUN", "ADJ", "PROPN", "X")
            and token > 0
            and text.tokens[token - 1][-1:].isalnum()
        )

    def _lower_among_capitals(self, token: int) -> bool:
        return self.text.tokens[token].islower() and self._cased

    @cached_property
    def _cased(self) -> bool:
        return not all(token == token.lower() for token in self.text.tokens)

    def _figures(self) -> dict[Span, Fact]:
        """Numbers and dates by their tokens, but not "Monday", or a "one" that counts nothing."""
        starts, ends = ([offset[k] for offset in self.text.offsets] for k in (0, 1))
        found = {}
        for fact in read_facts(self.text.string):
            start, end = bisect_right(ends, fact.chars[0]), bisect_left(starts, fact.chars[1])
            counts = not fact.vague or "nummod" in self.text.relations[start:end]
            if fact.kind != "literal" and counts and self._numerals(start, end):
                found[start, end] = fact
        return found

    def _numerals(self, start: int, end: int) -> list[int]:
        """To the columns, a figure's month is a name and its unit a noun."""
        forms = enumerate(self.forms[start:end], start)
        return [k for k, form in forms if form[:1].isdigit() or number_value(form) is not None]

    def is_title(self, token: int) -> bool:
        return self.forms[token] in TITLES

    def dependents(self, token: int, *relations: str) -> list[int]:
        return [k for k in self.text.children[token] if self.text.relations[k] in relations]

    def scope(self, negator: int) -> list[int]:
        """The words that a negator or a verb such as "deny" denies, the nearest first."""
        heads, relations = self.text.heads, self.text.relations
        if self.forms[negator] == "without" or self.lemmas[negator] in DENIALS:
            found = self.dependents(negator, "pobj", "pcomp", "xcomp", "ccomp", "dobj")
            for preposition in self.dependents(negator, "prep"):
                found += self.dependents(preposition, "pcomp")
        elif (head := heads[negator]) == ROOT:
            return []
        else:
            found = [head]
            # "No dog barks" and "no longer barks" deny the barking.
            if relations[head] in (*_CORE_ROLES, "attr", "advmod", "aux") and heads[head] != ROOT:
                found.append(heads[head])
            if relations[negator] in ("attr", "nsubj"):
                found += self.dependents(negator, "acl", "relcl")
            if relations[head] == "attr":
                found += self.dependents(head, "acl", "relcl")
        for token in found:
            more = self.dependents(token, *_COMPLEMENTS)
            if self.lemmas[token] == "be":
                more += [
                    k for p in self.dependents(token, "prep") for k in self.dependents(p, "pobj")
                ]
            found += [k for k in more if k not in found and k != negator]
        return found

    @cached_property
    def negated(self) -> dict[int, int]:
        """Each denied token, with the word that denies it."""
        denials = [k for k, lemma in enumerate(self.lemmas) if lemma in DENIALS]
        found = {token: word for word in denials for token in self.scope(word)}
        for word in self.negators:
            for token in self.scope(word):
                if token in found and found[token] in self.scope(word) and found[token] in denials:
                    del found[token]  # "did not fail to"
                else:
                    found[token] = word
        return found

    def neighbours(self, token: int) -> list[int]:
        """The nearest content words above and below in the parse, past any function words."""
        text, content = self.text, self.content
        below = list(text.children[token])
        for child in below:
            if child not in content:
                below += text.children[child]
        above = [k for k in text.ancestors(token) if k in content][:1]
        return above + [k for k in below if k in content]

    def steps(self, some: Iterable[int], others: Iterable[int]) -> int:
        """The fewest arcs between two sets of tokens. Other sentences are FARTHEST away."""
        paths = product(*([self._paths[k] for k in tokens] for tokens in (some, others)))
        return min([FARTHEST, *(len(up ^ down) for up, down in paths if up & down)])

    @cached_property
    def _paths(self) -> list[set[int]]:
        return [{k, *self.text.ancestors(k)} for k in range(len(self.text))]

    def mention(self, head: int) -> list[int]:
        """A noun with the other words that name the same thing, or things listed with it."""
        found = [head]
        for token in found:
            found += self.dependents(token, *_NAME_PARTS)
        return found

    @cached_property
    def roles(self) -> list[dict[str, int]]:
        """For each token, its arguments by role. Passives read as actives."""
        return [self._arguments(token) for token in range(len(self.text))]

    def _arguments(self, token: int) -> dict[str, int]:
        text, found = self.text, {}
        children = list(text.children[token])
        for complement in self.dependents(token, "acomp"):
            children += self.dependents(complement, "prep")
        for child in children:
            relation = text.relations[child]
            if objects := self.dependents(child, "pobj"):
                found["agent" if relation == "agent" else self.forms[child]] = objects[0]
            elif relation in _CORE_ROLES:
                relative = text.relations[token] == "relcl" and text.tags[child] in ("WP", "WDT")
                found[_CORE_ROLES[relation]] = text.heads[token] if relative else child
            elif relation in ("poss", "attr"):
                found[relation] = child
        if text.classes[token] == "VERB" and (subject := self._unspoken_subject(token)) is not None:
            passive = text.tags[token] == "VBN" and "patient" not in found
            found.setdefault("patient" if passive else "agent", subject)
        return found

    def _unspoken_subject(self, verb: int) -> int | None:
        text = self.text
        if self.dependents(verb, "nsubj", "nsubjpass") or text.heads[verb] == ROOT:
            return None
        if text.relations[verb] == "acl":
            return text.heads[verb]
        while text.relations[verb] in ("conj", "xcomp") and text.heads[verb] != ROOT:
            verb = text.heads[verb]
            if subjects := self.dependents(verb, "nsubj", "nsubjpass"):
                return subjects[0]
        return None
