"""A faster way through ``en_core_web_sm``, to the same parses.

It runs spaCy's weights in our own code, and so leans on how spaCy lays them out. Nothing outside
this package does, and a trial at load time hands the work back to spaCy if that layout has changed.
"""

import logging
from typing import Any

from manli.parsing.analyser import Analyser
from manli.parsing.words import parser_input
from manli.text import Tokens

_log = logging.getLogger("manli")

# A crossing arc, contractions, irregular forms, an unknown word and a second sentence.
_TRIAL = (
    "What are you talking about ?",
    "The geese that had flown south ca n't be fed . Mr. Zqxley paid $ 4.2 million for better ones",
)
_TRIAL_CHUNKS = ("cannot", "geese", "(won't),")


def fastest_analyser(nlp: Any) -> Analyser:
    """The shortcut if it agrees with spaCy on a trial, and otherwise spaCy's own way."""
    plain = Analyser(nlp)
    expected = _trial(plain)
    try:
        from manli.parsing.shortcut.analyser import ShortcutAnalyser

        shortcut = ShortcutAnalyser(nlp)
        if _trial(shortcut) == expected:
            return shortcut
        cause = "its parses differ"
    except Exception as error:  # Another layout raises whatever our first look at it does.
        cause = repr(error)
    _log.debug("parsing without the shortcut: %s", cause)
    return plain


def _trial(analyser: Analyser) -> object:
    texts = [parser_input(Tokens.split(text)) for text in _TRIAL]
    return analyser.parse(texts), list(map(analyser.token_lengths, _TRIAL_CHUNKS))
