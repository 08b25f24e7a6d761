"""Language codes, and the spaCy tokenizer that each one picks."""

import re
from importlib.util import find_spec
from pathlib import Path

from manli.errors import UsageError

ANY = "xx"
"""spaCy's code for its rules for no language in particular."""

_ISO_639_1 = (
    "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy "
    "da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu "
    "hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb "
    "lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om "
    "or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw "
    "ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu "
)
_NEED_A_SEGMENTER = frozenset({"ja", "ko", "th", "vi", "zh"})
"""spaCy's tokenizers for these need other packages, or cut even Latin words into letters."""
_ALIASES = {"no": "nb"}


def language_code(given: str) -> str:
    """The language of a tag such as ``de``, ``pt-BR`` or ``zh_Hant``."""
    code = re.split("[-_]", given.strip().lower())[0]
    if code not in _ISO_639_1.split() and not _is_in_spacy(code):
        raise UsageError(
            f"unknown language {given!r}; give a two-letter code such as en, de or zh, "
            f"or {ANY} for any other language"
        )
    return code


def tokenizer_language(code: str) -> str:
    code = _ALIASES.get(code, code)
    return code if code not in _NEED_A_SEGMENTER and _is_in_spacy(code) else ANY


def _is_in_spacy(code: str) -> bool:
    # Without importing spaCy, which tokens that come ready do not need.
    spacy = find_spec("spacy")
    assert spacy is not None and spacy.origin is not None
    return (
        code.isalpha()
        and len(code) <= 3
        and Path(spacy.origin).with_name("lang").joinpath(code).is_dir()
    )
