"""British and American spellings of one word."""

import re
from functools import lru_cache

# Each rule rewrites a British spelling. The stem's length or letters keep "four" from "for",
# "prise" from "prize", "filled" from "filed" and "timbre" from "timber".
_RULES = (
    (r"(?<=\w{3})(?<!cont)(?<!det)our(?=$|s$|ed|ing|abl|al|it|ful|less|er|ist|hood|ly|y$)", "or"),
    (r"(?<=^od)our", "or"),
    (r"(?<=\w{3})(?<!adv)(?<!dev)(?<!rev)is(?=e[sdr]?$|ers$|ing|ation|abl)", "iz"),
    (r"(?<=ly)s(?=e[sdr]?$|ers$|ing)", "z"),
    (r"(cent|met|lit|theat|fib|calib|lust|spect|somb|sab|meag|och|sepulch)r(?:e|(?=ed|ing))",
     r"\1er"),
    (r"(?<=center)d$", "ed"),
    (r"manoeuvr(?:e$|e(?=s)|)", "maneuver"),
    (r"(defen|offen|licen|preten)c", r"\1s"),
    (r"(?<=practi)s", "c"),
    (r"(?<=[ao]log)u(?:e$|e(?=s)|(?=ed|ing))", ""),
    (r"([aeiou][^aeiou]+[aeio]|^[fd][ui][ea]|equa)ll(?=ed|ing|er|or|ous|ist)", r"\1l"),
    (r"(enro|fulfi|insta|insti|disti|ski|wi|appa|enthra)l(?=s?$|ment|ful)", r"\1ll"),
    (r"(?:(?<=h)|(?<=p)|(?<=an)|(?<=gyn)|(?<=arch)|(?<=leuk)|(?<=c)|(?<=^f)|(?<=medi)|^)"
     r"ae(?=[cdmostv]\w)|ae(?=mi[ac])", "e"),
    (r"^oe(?=[ds]\w)|(?<=^f)oe(?=t)|(?<=rrh)oe|(?<=pn)oe|(?<=^c)oe(?=l)", "e"),
    (r"(?<=dg)e(?=ment)|(?<=^ag)e(?=ing)|(?<=[^cg])e(?=able$)", ""),
    (r"(?<=gram)me(?=s?$)", ""),
    (r"^((?:to|for|back|up|down|after|in|out|on)ward|among|amid)st?$", r"\1"),
    (r"^(learn|burn|dream|spoil|leap|lean)t$", r"\1ed"),
    (r"^(spel|spil|smel)t$", r"\1led"),
    (r"(?<=focus)s|(?<=benefit)t|(?<=worship)p", ""),
)  # fmt: skip
_IRREGULAR = {
    "grey": "gray", "tyre": "tire", "cheque": "check", "kerb": "curb", "plough": "plow",
    "mould": "mold", "sceptic": "skeptic", "aluminium": "aluminum", "sulph": "sulf",
    "jewellery": "jewelry", "pyjama": "pajama", "aeroplane": "airplane", "artefact": "artifact",
    "moustache": "mustache", "draught": "draft", "cosy": "cozy", "whilst": "while",
    "enquir": "inquir", "speciality": "specialty", "adviser": "advisor", "gaol": "jail",
}  # fmt: skip
_IRREGULAR_STEM = re.compile("|".join(_IRREGULAR))


def same_spelling(a: str, b: str) -> bool:
    """Whether two words are equal but for their case and a regional spelling."""
    return _american(a.lower()) == _american(b.lower())


@lru_cache(maxsize=8192)
def _american(word: str) -> str:
    if stem := _IRREGULAR_STEM.match(word):
        word = _IRREGULAR[stem[0]] + word[stem.end() :]
    for pattern, replacement in _RULES:
        word = re.sub(pattern, replacement, word)
    return word
