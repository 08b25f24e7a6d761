"""A sentence without what states no fact: markup, citation marks, odd spacing and framing."""

import re

from manli.documents.sentences import after_marker
from manli.rte.excerpts import Excerpt
from manli.text import Span

_SOURCE = r"(?:passages?|sources?|documents?|docs?|refs?\.?|references?|excerpts?|contexts?)"
_NUMBERS = r"\#?\d{1,3}(?:(?:\ ?[,;&–-]\ ?|,?\ and\ )(?:" + _SOURCE + r"\ ?)?\d{1,3}){0,9}"
_AUXILIARIES = "do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ai"
_TYPOGRAPHY = [
    (re.compile(pattern, re.VERBOSE | re.IGNORECASE), new)
    for pattern, new in (
        (r"[\u00ad\u200b-\u200f\u2060\ufeff]", ""),
        (r"\s{2,}|[^\S\ ]", " "),
        (r"</?(?:a|b|i|u|p|em|strong|code|span|mark|li|ul|ol|br)(?:\ [^<>]{0,200})?/?>", ""),
        (r"\ ?<sup>[\d\[\],\ ]{1,12}</sup>|(?<=[a-z]{3}[.,])[⁰¹²³⁴-⁹]+", ""),
        (rf"\ ?(?<!\b[a-z])\[(?!0)\^?(?:{_SOURCE}:?\ ?)?{_NUMBERS}\](?:\([^()\ ]{{1,300}}\))?", ""),
        (r"\ ?(?:【[^【】]{1,40}】|\[citation\ needed\])", ""),
        (r"\ ?\(\ ?(?:see\ |from\ |as\ \w+\ in\ )?" + _SOURCE + r":?\ ?" + _NUMBERS + r"\)", ""),
        (r"\ ?\((?-i:[A-Z])[\w-]+\ (?:et\ al\.,?|(?:&|and)\ [\w-]+,)\ \d{4}[a-z]?\)", ""),
        (r"\ \((?:[1-9]|(?-i:[A-Z])[a-z]+,\ \d{4}[a-z]?)\)(?=\.?$)", ""),
        (r"!?\[(?=[^\[\]]{1,200}\]\([^()\ ]{1,300}\))|\]\([^()\ ]{1,300}\)", ""),
        (r"``\ ?|\ ?''|[“”]", '"'),
        (r"[’‘´ʼ′]|(?<=\w)`(?=(?:t|s|ll|re|ve|d|m)\b)", "'"),
        (r"\*{2,3}|`+|(?<!\w)(?:\*|_{1,2})(?=[\w$£€])|(?<=\S)(?:\*|_{1,2})(?!\w)", ""),
        (r"^passage\ \d{1,2}:\ ?|^\|\ ?|\ ?\|$", ""),
        (
            r"(?<=[:,;]\ )\(?(?:\d|[a-e]|i{2,3}|iv)\)\ |(?<=\ )\((?:\d|[a-e]|i{2,3}|iv)\)\ (?=\w)",
            "",
        ),
        (r"\ (?=[.,;:!?)%](?:\ |$)|n't\b|'s\b)|(?<=[($£€])\ ", ""),
        (r"(?<![\d.,]\d{3}\.)(?<=\d\.)\ (?=\d)|(?<=\d,)\ (?=\d00\b)", ""),
        (r"(?<=\d)\ ?(?:--|–)\ ?(?=\d)", "-"),
        (r"^\ +|\ +$", ""),
    )
]
_CONTRACTION = re.compile(rf"\b((?:{_AUXILIARIES}|ca|(?<!is )wo)n)[' ]?t\b", re.IGNORECASE)

_THE_SOURCE = (
    r"(?:(?:the|these|this)\ )?(?:information\ (?:\w+\ )?in\ (?:the\ )?)?"
    r"(?:(?:given|provided|above|supplied|three|news)\ )?"
    rf"(?:{_SOURCE}\ {_NUMBERS}|passages?"
    r"|(?<=\ )(?:article|text|context|sources?|documents?)(?!\ \d))"
    r"(?:\ (?:provided|given|above))?"
)
_THE_ANSWER = r"(?:summary|answers?|response|overview|recap|synopsis|rundown|points|takeaways)"
_REPORTS = r"(?:state|say|mention|note|explain|report|indicate|suggest|add|show|highlight)s?"
_FRAMING = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE)
    for pattern in (
        r"^(?:sure|certainly|of\ course|okay|absolutely)(?:[,!.]\ ?|$)",
        rf"^(?:based\ (?:solely\ )?on|according\ to|from|in|as\ \w+\ in)\ {_THE_SOURCE}[,:]\ ?",
        rf",?\ \(?(?:based\ on|according\ to|as\ \w+\ in)\ {_THE_SOURCE}\)?(?=[.,:]|$)",
        rf"^(?:here(?:'s|\ is|\ are)|below\ (?:is|are)|the\ following\ is)\ [^:]{{0,60}}?"
        rf"\b{_THE_ANSWER}\b[^:]{{0,120}}(?::\ ?|$)",
        r"^here(?:'s|\ is|\ are)\ [^:]*:(?:\ |$)",
        r"^(?:[\w'-]+\ ){0,6}(?:summary(?=:|\ of\ )|summari[sz]e[ds]?"
        r"|(?:key|main)\ (?:points|facts))(?:\ [\w'-]+){0,8}:(?:\ |$)",
        r"^(?:(?:in\ (?:summary|short|brief|conclusion)|to\ (?:summari[sz]e|sum\ up)|overall"
        r"|additionally|furthermore|moreover|however|therefore)[,:]\ ?)",
        r"^(?:(?:short\ |brief\ |final\ )?(?:summary|answer)|tl;?dr|note|step\ \d+)\ ?:\ ?",
        rf"^{_THE_SOURCE}\ (?:also\ |further\ )?{_REPORTS}(?:\ that|:)\ ",
        # Courtesies, and remarks on what the source lacks.
        r"^(?:i\ hope\ (?:this|that)|hope\ (?:this|that)\ helps|(?:please\ )?let\ me\ know"
        r"|i(?:\ can|'d\ be\ happy\ to)\ help|(?:i\ am\ |i'm\ )?unable\ to\ answer"
        r"|i\ can(?:not|'t)\ answer).*",
        rf"^{_THE_SOURCE}\ do(?:es)?(?:\ not|n't)\ (?:provide|mention|specify|say|give).*",
    )
]
_WORD = re.compile(r"[^\W_]+")
_LONGEST_LABEL = 3


def clean_sentence(text: str, span: Span) -> Excerpt:
    """The same statement in plain typography."""
    sentence = Excerpt.of(text, (after_marker(text, span), span[1]))
    for pattern, new in _TYPOGRAPHY:
        sentence = sentence.sub(pattern, new)
    words = list(_WORD.finditer(sentence.string))
    if sentence.string.isupper() and sum(word[0].isalpha() for word in words) > 2:
        sentence = sentence.replace((word.span(), word[0].lower()) for word in words)
    negations = _CONTRACTION.finditer(sentence.string)
    return sentence.replace((each.span(), f"{each[1].lower()}'t") for each in negations)


def clean_claim(text: str, span: Span) -> Excerpt | None:
    """What a sentence asserts, without words about the answer itself. None if nothing is left."""
    claim = clean_sentence(text, span)
    for pattern in _FRAMING:
        claim = claim.sub(pattern, "")
    words = _WORD.findall(claim.string)
    is_heading = claim.string.endswith(":") or text[span[0]] == "#"
    is_label = is_heading and len(words) <= _LONGEST_LABEL and all(map(str.isalpha, words))
    return claim if words and not is_label else None
