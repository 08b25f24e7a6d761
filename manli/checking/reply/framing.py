"""Words round a claim that only say where it comes from, or how it joins the one before."""

import re

from manli.checking.reply.citations import Mark, numbers_in
from manli.checking.reply.excerpts import Excerpt
from manli.checking.reply.vocabulary import (
    NUMBERED_SOURCE,
    PASSAGE,
    REPORTS,
    SOURCE,
    TEXT,
    either,
    grammar,
)

_GOING_BY = (
    r"(?:based (?:\w+ly )?(?:up)?on|according to|going by|judging (?:by|from)|as per|per"
    r"|as (?:\w+ )?(?:in|by))"
)
_CONNECTIVE = either(
    "in_(?:summary|short|brief|conclusion|addition|other_words|fact) to_(?:summari[sz]e|sum_up) "
    "overall additionally furthermore moreover however therefore thus also unfortunately sadly "
    "fortunately luckily actually well so that_said by_the_way to_be_clear to_clarify "
    "for_(?:your_)?reference (?:just_)?so_you_know fyi to_answer_your_question as_a_reminder "
    "(?:the_)?(?:good|bad)_news from_what_i_(?:can_(?:see|tell)|found) as_an_ai(?:_\\w+){0,2}"
)
_LENGTH = r"(?:(?:with)?in (?:[a-z]+ ){0,2}\d+ (?:words|sentences)|\(\d+ words\))"
_OPENING = r"(?:^|(?<=[:;] )|(?<=, )|(?<=, but )|(?<=, and )|(?<=, while ))"
_FRAMES = [
    grammar(pattern)
    for pattern in (
        rf"^{_CONNECTIVE}(?:[,:!] ?| [-–—] )|^(?:unfortunately|sadly) ",
        r"^(?:(?:the )?(?:short |brief |final |quick )?(?:summary|answer)|tl;?dr|note"
        r"|step \d+) ?: ?",
        r"^(?:passage|step|tip|point|method) #?\d{1,2}(?:[:.)] ?| [-–—] |$)",
        rf"^(?:[\w'-]+ ){{0,6}}(?:summary(?=:| of | in | \()|summari[sz]e[ds]?"
        rf"|(?:key|main) (?:points|facts))(?: (?:{_LENGTH}|[a-z'-]+)){{0,8}}:(?: |$)",
        rf"^(?:{_LENGTH}[,:] |\(?(?:word count|total words):? \d+(?: words)?\)?\.?$)",
        r"^\(\d+ words\)\.?$",
        rf"{_OPENING}(?:{_GOING_BY}|from|in|given|(?:after )?(?:looking at"
        rf"|reviewing)) {SOURCE}[,:] ?",
        rf"{_OPENING}(?:according to|based on) (?:{NUMBERED_SOURCE} |(?=,), ?)",
        rf",? \(?{_GOING_BY} {SOURCE}\)?(?=[.,:;!)]|$| (?:is|are)\b)",
        r",? (?:according to|as \w+ in)(?=[.!]?$)",
        rf"{_OPENING}{SOURCE} (?:also |further |\w+ly )?{REPORTS}(?: that|:|(?= (?:you|it"
        r"|they) )) ",
        r"^(?:(?:please )?(?:note|be aware|keep in mind|bear in mind|remember) that"
        r"|it(?: is|'s) (?:\w+ )?(?:worth noting|to note|mentioned|stated) that"
        r"|(?:i|we) (?:can )?(?:confirm|see|know|found|conclude|infer|tell you) that"
        r"|the (?:good|bad) news is(?: that|,)?|did you know(?: that)?"
        r"|the (?:short )?answer(?: to (?:your|the|this) question(?: \"[^\"]+\")?)?"
        r" is(?: that|:)?)(?: |(?<=:)$)",
    )
]
_PLAIN_FRAMES = [frame for frame in _FRAMES if frame.pattern.startswith("^")]
_SOURCE_WORD = grammar(rf"\b(?:{PASSAGE}|{TEXT}|according|based|as \w+ in)(?![a-z])")
_NUMBERED = grammar(rf"\b{NUMBERED_SOURCE}")
_LISTED_PASSAGE = grammar(r"passage|context|excerpt|snippet|chunk")
_OWN_ASIDE = grammar(r" \((?:\d+ words|step \d\d?)\)(?=\.?$)")
_OWN_STEPS = grammar(r"(?:(?<=repeat )|(?<=repeating ))steps \d\d?(?:(?:-|, | and | to )\d\d?)+")


def unframed(sentence: Excerpt) -> tuple[Excerpt, list[Mark]]:
    """The sentence without its frames, and the passages that it names in words."""
    whole, before = sentence, None
    sentence = sentence.sub(_OWN_ASIDE, "").sub(_OWN_STEPS, "the steps")
    while before != sentence.string:
        before = sentence.string
        for frame in _FRAMES if _SOURCE_WORD.search(sentence.string) else _PLAIN_FRAMES:
            sentence = sentence.sub(frame, "")
    marks: list[Mark] = []
    if not _SOURCE_WORD.search(whole.string):
        return sentence, marks
    for named in _NUMBERED.finditer(whole.string):
        chars = whole.origin(named.span())
        is_removed = sentence.index(chars[0]) == sentence.index(chars[1])
        # "Document 7 must be signed" is about a document, and cites nothing.
        if is_removed or _LISTED_PASSAGE.search(named[0]):
            ends_clause = re.match(
                r"\)?(?:[.!;)]|$|, (?:and|but|while))", whole.string[named.end() :]
            )
            marks.append(Mark(chars, numbers_in(named[0]), leads=not ends_clause))
    # A passage's number is in the mark, and would count as a fact if it stayed in the claim.
    mentions = [
        each for each in _NUMBERED.finditer(sentence.string) if _LISTED_PASSAGE.search(each[0])
    ]
    return sentence.replace((each.span(), _unnumbered(each)) for each in mentions), marks


def _unnumbered(mention: re.Match[str]) -> str:
    article = "the" if mention.start() else "The"
    return f"{article} passage{'s' * (len(numbers_in(mention[0])) > 1)}"
