"""A faster way through ``en_core_web_sm``, to the same parses.

It runs spaCy's weights and rules in our own code. Importing spaCy and loading the pipeline take
longer than most commands' work, so they are taken out of it once and kept in the cache. Only
`extraction` leans on how spaCy lays them out, and a trial hands the work back to spaCy if that
layout has changed.
"""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from manli._util.cache import built_file
from manli.errors import ResourceError
from manli.parsing.analyser import Analyser, SpacyAnalyser
from manli.parsing.shortcut.analyser import ShortcutAnalyser
from manli.parsing.shortcut.extraction import LAYOUT, Extract, extract_from
from manli.parsing.words import parser_input
from manli.text import Tokens

_log = logging.getLogger("manli")

# A crossing arc, contractions, irregular forms, an unknown word and a second sentence.
_TRIAL = (
    "What are you talking about ?",
    "The geese that had flown south ca n't be fed . Mr. Zqxley paid $ 4.2 million for better ones",
)
_TRIAL_CHUNKS = ("cannot", "geese", "(won't),", "well-read:)", "example.org/a-b.")


class _FailedTrial(Exception):
    pass


def fastest_analyser(load: Callable[[], Any], release: str | None = None) -> Analyser:
    """The shortcut if it agrees with spaCy on a trial, and otherwise spaCy's own way.

    `load` gives the pipeline. If that is known to be a `release`, the cache may spare the call.
    """
    nlp = cache(load)
    extract = cache(lambda: _tried_extract(nlp()))

    def save(file: Path) -> None:
        extract().save(file)

    try:
        if release:
            try:
                return ShortcutAnalyser(Extract.load(built_file(f"{release}.npz", LAYOUT, save)))
            except ResourceError as error:
                _log.debug("parsing without the cache: %s", error)
        return ShortcutAnalyser(extract())
    except _FailedTrial as error:
        _log.debug("parsing without the shortcut: %s", error)
        return SpacyAnalyser(nlp())


def _tried_extract(nlp: Any) -> Extract:
    expected = _trial(SpacyAnalyser(nlp))
    try:
        extract = extract_from(nlp)
        found = _trial(ShortcutAnalyser(extract))
    except Exception as error:  # Another layout raises whatever our first look at it does.
        raise _FailedTrial(repr(error)) from error
    if found != expected:
        raise _FailedTrial("its parses differ")
    return extract


def _trial(analyser: Analyser) -> object:
    texts = [parser_input(Tokens.split(text)) for text in _TRIAL]
    return analyser.parse(texts), list(map(analyser.token_lengths, _TRIAL_CHUNKS))
