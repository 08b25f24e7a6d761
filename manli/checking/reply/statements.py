"""A question and its short answer as one declarative sentence."""

import re

from manli.checking.reply.questions import asked, polarity, takes_yes_or_no
from manli.checking.reply.vocabulary import either, grammar
from manli.checking.reply.words import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    is_verb,
)
from manli.english import CARDINALS, word_set
from manli.english.verbs import NOUNS_OR_VERBS, VERBS
from manli.english.words import CONJUNCTIONS

_OTHER_PERSON = {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself"}
_PREDICATES = word_set(
    "open free safe available ready due valid eligible active able possible necessary mandatory "
    "optional legal true correct compatible cheaper larger smaller higher lower better more less "
    "born made sold held built paid sent known taken given "
    "written done been got waterproof"
)
_ADVERBS = word_set("still also ever already currently really usually always now only")
_SCOPE = word_set(
    "all every each some any anyone someone both either many most only must still also"
)
_COUNTING = word_set("up approximately roughly nearly only").union(CARDINALS)
_WH = grammar(
    r"(?P<wh>who|what|which|when|where|how (?:many|much|long|old|often|far|big|large|tall|high))\b"
    rf"(?P<noun>(?: [\w'-]+){{0,5}}?) (?P<aux>{either(AUXILIARIES)}) (?P<rest>.+)"
)
_WHICH = grammar(r"(?P<wh>which|how many) (?P<noun>[\w-]+) (?P<rest>\w.*)")
_SHARE = grammar(r"what (?:share|percentage|percent|proportion|fraction) (of .+)")
_DAY = grammar(r"\w+days?\b|weekends?\b|(?:\d\d?\w* [a-z]{3,}|[a-z]{3,} \d\d?(?!\d))")
_TIME = grammar(r"\d\d?(?::\d\d| ?[ap]\.?m)|noon|midnight")
_PERIOD = grammar(r"(?:[a-z]+ )?\d{4}$|(?-i:[A-Z])[a-z]+$")


def as_statement(question: str, answer: str) -> str:
    """ "Is it open?" and "No." give "It is not open.". Where no rule is safe, both are kept."""
    sentence, short = asked(question), answer.strip().rstrip(".!")
    statement = None
    if sentence and short and not re.search(r"[,;:] |n't\b|\bnot\b", sentence):
        sentence = re.sub(r"(?i)^(what|who|where|when)'s", r"\1 is", sentence)
        if (is_yes := polarity(short)) is None:
            statement = _filled(sentence, _in_running_text(short))
        elif takes_yes_or_no(question):
            statement = _affirmed(sentence.split(), is_yes)
    if not statement:
        return f"{question.strip()} {answer.strip()}".strip()
    return f"{statement[0].upper()}{statement[1:]}."


def _affirmed(question: list[str], is_yes: bool) -> str | None:
    auxiliary, rest = question[0].lower(), question[1:]
    said = {word.lower() for word in question}
    # "Not" beside these words would say more, or less, than the no did.
    if auxiliary not in AUXILIARIES or (not is_yes and said & _SCOPE - {"any"}):
        return None
    if is_yes:
        rest = [word for word in rest if word != "any"]
    return _uninverted(auxiliary, rest, is_yes)


def _filled(question: str, answer: str) -> str | None:
    """The answer in the place of the question's "what" or "when"."""
    if share := _SHARE.fullmatch(question):
        is_bare = " of " not in answer and re.search(r"%$|cent$|half$|third$|quarter$", answer)
        return f"{answer} {share[1]}" if is_bare else None
    first, _, rest = question.partition(" ")
    verb = rest.partition(" ")[0]
    is_lexical = verb not in AUXILIARIES and (is_verb(verb) or verb.endswith(("ed", "s")))
    is_passive = verb in BE and _is_predicate("".join(rest.split()[1:2]))
    if first.lower() in ("who", "what") and (is_passive or (is_lexical and first.lower() == "who")):
        return f"{answer} {rest}"
    if subject := _asked_subject(question, answer):
        return subject
    if not (parts := _WH.fullmatch(question)):
        return None
    wh, noun, auxiliary = parts["wh"].lower(), parts["noun"].strip(), parts["aux"].lower()
    after = parts["rest"].split()
    if any(is_verb(word) or word.endswith("ed") for word in noun.split()):
        return None
    if wh == "how many" and noun and not re.search(r"[a-z]{3}s$", answer):
        answer = f"{answer} {noun}"
    elif wh in ("when", "where") or noun in ("time", "year", "day", "date", "month"):
        if not (answer := _adverbial(answer, is_place=wh == "where")):
            return None
    elif noun in ("colour", "color", "size") and auxiliary in BE:
        noun = ""
    elif noun and wh != "how many":
        return None
    is_adverbial = wh not in ("who", "what", "which", "how many") or (noun and wh != "how many")
    if auxiliary in BE and after[0].lower() not in FUNCTION_WORDS - ARTICLES:
        # "What is the fee charged for?" and "When is the shop closed?" have a predicate to keep.
        is_verbal = any(_is_predicate(word) or word.endswith("ing") for word in after[-2:])
        has_predicate = is_verbal or after[-1] in PREPOSITIONS
        if not has_predicate:
            return f"{' '.join(map(_turned, after))} {auxiliary} {answer}"
    clause = _uninverted(auxiliary, after, True)
    is_open = is_adverbial or after[-1] in PREPOSITIONS | VERBS | NOUNS_OR_VERBS
    return f"{clause} {answer}" if clause and is_open else None


def _asked_subject(question: str, answer: str) -> str | None:
    """ "Which plan includes SSO?" and "How many vans are in Derby?" ask for their subjects."""
    if not (parts := _WHICH.fullmatch(question)):
        return None
    noun, (verb, *rest) = parts["noun"], parts["rest"].split()
    is_placed = verb in BE and bool(rest) and (rest[0] in PREPOSITIONS or _is_predicate(rest[0]))
    is_lexical = verb not in AUXILIARIES and (is_verb(verb) or verb.endswith("ed"))
    if not (is_placed or is_lexical):
        return None
    if noun.lower() in answer.lower():
        return f"{answer} {parts['rest']}"
    if parts["wh"].lower() == "how many":
        is_count = not re.search(r"%|cent|[a-z]{3}s$", answer)
        return f"{answer} {noun} {parts['rest']}" if is_count else None
    return f"the {noun} that {parts['rest']} is {answer}" if noun[-1] != "s" else None


def _adverbial(answer: str, is_place: bool) -> str:
    if answer.split()[0].lower() in PREPOSITIONS | {"every", "next", "last", "tomorrow", "today"}:
        return answer
    if is_place:
        return f"in {answer}" if answer[0].isupper() else ""
    for pattern, preposition in ((_TIME, "at"), (_DAY, "on"), (_PERIOD, "in")):
        if pattern.match(answer) and answer.lower() not in ("never", "always", "daily"):
            return f"{preposition} {answer}"
    return ""


def _uninverted(auxiliary: str, rest: list[str], is_yes: bool) -> str | None:
    """The subject put back before its auxiliary, if it is clear where the subject ends."""
    if not rest or not (size := _subject_size(auxiliary, rest)):
        return None
    if rest[0].lower() == "i":
        auxiliary = {"am": "are", "was": "were"}.get(auxiliary, auxiliary)
    turned = [_turned(word) for word in rest]
    if rest[0].lower() == "you":
        turned[0] = "we"
    subject, predicate = turned[:size], turned[size:]
    if not is_yes:
        middle = ["cannot"] if auxiliary == "can" else [auxiliary, "not"]
    elif auxiliary == "do":
        middle = []
    elif auxiliary == "does" and predicate and predicate[0] not in _ADVERBS:
        middle = [_third_person(predicate.pop(0))]
    else:
        middle = [auxiliary]
    return " ".join([*subject, *middle, *predicate])


def _subject_size(auxiliary: str, rest: list[str]) -> int | None:
    if rest[0].lower() in SUBJECTS:
        return 1
    takes_verb = auxiliary not in BE | {"has", "have", "had"}
    for k in range(1, len(rest)):
        before, word, after = rest[k - 1].lower(), rest[k], "".join(rest[k + 1 : k + 2])
        if word in QUESTION_WORDS | CONJUNCTIONS - {"and"} or word == "that":
            return None
        if before in FUNCTION_WORDS - {"this", "that"} or before.endswith("'s"):
            continue
        if word in _ADVERBS:
            return k
        if takes_verb:
            if word in VERBS:
                return k
            if word in NOUNS_OR_VERBS and after not in VERBS:
                return None if after in NOUNS_OR_VERBS else k
        elif word in DETERMINERS or (
            _is_predicate(word) and (not after or after in FUNCTION_WORDS)
        ):
            return k
    return None


def _is_predicate(word: str) -> bool:
    return word in _PREDICATES or (
        word.islower() and bool(re.search(r"..[^e]ed$|..[ai]ble$", word))
    )


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else f"{verb}s"


def _turned(word: str) -> str:
    """The asker's "I" is the answer's "you"."""
    return _OTHER_PERSON.get(word.lower(), word)


def _in_running_text(answer: str) -> str:
    first = answer.split()[0].lower()
    is_common = first in FUNCTION_WORDS or first in _COUNTING
    return (
        answer[0].lower() + answer[1:]
        if is_common and answer[1:2].islower() or first == "a"
        else answer
    )
