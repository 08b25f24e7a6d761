"""Telling, cheaply, that a text is not English."""

import re

from manli.english.words import FUNCTION_WORDS, word_set

# Running words have only white space between them, which leaves out keys, cells and code.
_RUN = re.compile(r"(?<![\w./\\-])[^\W\d_]+(?:(?:[,;]? |\n|['’])[^\W\d_]+){4,}")
_WORD = re.compile(r"[^\W\d_]+")
_PARTICLES = re.compile(r" (?:de la|van der|van den|de|van|von|da|di|del)(?= [A-Z])")
_SHARED = word_set(
    "a i in is an on as at no so to do me he we was will am be by for of her also per via us my "
    "had over are all has"
)
_ENGLISH = FUNCTION_WORDS - _SHARED
_OTHER_FUNCTION_WORDS = word_set(
    "der die das und ist nicht ein eine mit von zu den dem für auf sich im wird werden "  # German
    "le la les des du et est une un dans pour que qui sur pas au aux ce il elle sont "  # French
    "el los las del y en es una por para con se su al lo como "  # Spanish
    "di che è della gli non sono nel alla dei ha "  # Italian
    "de da os um uma não em dos ao foi com "  # Portuguese
    "het een van niet op te dat zijn voor met "  # Dutch
    "och att är som på av för og til er det ikke med har "  # Scandinavian
    "nie się jest na że je ve ze od po za și în cu ja ei oli az egy hogy nem bir bu için "
    "yang dan untuk dengan ini itu"
)
_SAMPLE, _FEWEST_LETTERS, _FEWEST_WORDS, _LONG = 4000, 12, 6, 25
_LAST_LATIN = "\u024f"


def looks_foreign(text: str) -> bool:
    """Whether the text is plainly not English. Short texts, names, tables and code are not."""
    text = text[:_SAMPLE]
    if text.lstrip().startswith(("{", '["', "[{")):
        return False
    if not text.isascii():
        letters = [c for c in text if c.isalpha()]
        others = sum(c > _LAST_LATIN for c in letters)
        if others >= _FEWEST_LETTERS and others > 0.6 * len(letters):
            return True
    runs = [_PARTICLES.sub("", run) for run in _RUN.findall(text)]
    words = [word for run in runs for word in _WORD.findall(run)]
    plain = [word for word in words if word.islower()]
    if len(words) < _FEWEST_WORDS or len(plain) < 0.4 * len(words):
        return False
    english = sum(word in _ENGLISH for word in _WORD.findall(text.lower()))
    foreign = [word for word in plain if word in _OTHER_FUNCTION_WORDS or not word.isascii()]
    if len(set(foreign)) > 1 and len(foreign) > max(0.12 * len(plain), 4 * english):
        return True
    # A list of things has no function words either, but it has commas.
    is_prose = len(plain) >= _LONG and text.count(",") < len(words) / 6
    return is_prose and sum(word in FUNCTION_WORDS for word in plain) < 0.02 * len(plain)
