"""The same words in plain typography: no markup, and ordinary quotes, spacing and capitals."""

import re

from manli.checking.reply.excerpts import Excerpt

_RULES = [
    (re.compile(pattern, re.VERBOSE | re.IGNORECASE), new)
    for pattern, new in (
        (r"[\u00ad\u200b-\u200f\u2060\ufeff]", ""),
        (r"\s{2,}|[^\S\ ]", " "),
        (r"</?(?:a|b|i|u|p|em|strong|code|span|mark|li|ul|ol|br)(?:\ [^<>]{0,200})?/?>", ""),
        (r"!?\[(?=[^\[\]]{1,200}\]\([^()\ ]{1,300}\))|\]\([^()\ ]{1,300}\)", ""),
        (r"``\ ?|\ ?''|[“”]", '"'),
        (r"[’‘´ʼ]|(?<!\d)′|(?<=\w)`(?=(?:t|s|ll|re|ve|d|m)\b)", "'"),
        (r"(?<!\d)\*{2,3}|\*{2,3}(?!\d)|`+", ""),
        (r"(?<![\w*])(?:\*|_{1,2})(?=[\w$£€])|(?<=\S)(?:\*|_{1,2})(?![\w*])", ""),
        (
            r"(?<=[:,;]\ )\(?(?:\d|[a-e]|i{2,3}|iv)\)\ |(?<=\ )\((?:\d|[a-e]|i{2,3}|iv)\)\ (?=\w)",
            "",
        ),
        (r"\ (?=[.,;:!?)%](?:\ |$)|n't\b|'(?:s|m|ve|ll|re|d)\b)|(?<=[($£€])\ ", ""),
        (r"(?<![\d.,]\d{3}\.)(?<=\d\.)\ (?=\d)|(?<=\d,)\ (?=\d00\b)", ""),
        (r"(?<=\d)\ ?(?:--|–)\ ?(?=\d)", "-"),
        (r"^\ +|\ +$", ""),
    )
]
_AUXILIARIES = "do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ai"
_CONTRACTION = re.compile(rf"\b((?:{_AUXILIARIES}|ca|(?<!is )wo)n)[' ]?t\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


def plain(sentence: Excerpt) -> Excerpt:
    for pattern, new in _RULES:
        sentence = sentence.sub(pattern, new)
    words = list(_WORD.finditer(sentence.string))
    if sentence.string.isupper() and sum(word[0].isalpha() for word in words) > 2:
        sentence = sentence.replace((word.span(), word[0].lower()) for word in words)
    negations = _CONTRACTION.finditer(sentence.string)
    return sentence.replace((each.span(), f"{each[1]}'t") for each in negations)
