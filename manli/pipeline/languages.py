"""Which languages a model reads: its parser, and the warning when a text is in another."""

import logging
from collections.abc import Sequence
from typing import Any, TypeVar

from manli._util import arguments
from manli.english import looks_foreign
from manli.errors import UsageError
from manli.limits import Limits
from manli.model import Model
from manli.parsing import Parser, foreign
from manli.parsing.language_codes import ANY, language_code
from manli.text import Tokens

Languages = tuple[str, str]
Item = TypeVar("Item")

_log = logging.getLogger("manli")
_ENOUGH_TOKENS = 200


def checked_languages(given: str | Sequence[str] | None) -> Languages | None:
    if given is None:
        return None
    codes = given.split(",") if isinstance(given, str) else given
    is_short = isinstance(codes, Sequence) and len(codes) in (1, 2)
    if not is_short or not all(isinstance(code, str) for code in codes):
        raise arguments.wrong_argument("languages", "one or two codes, such as en,de", given)
    return language_code(codes[0]), language_code(codes[-1])


def parser_for(
    model: Model,
    *,
    parser: str | None = None,
    languages: str | Sequence[str] | None = None,
    encoder: str | None = None,
    limits: Limits | None = None,
) -> Parser:
    codes = checked_languages(languages)
    if model.is_english:
        return Parser(parser, limits)
    if parser is not None:
        raise UsageError(
            "this model runs no parser; to use yours, give the texts as CoNLL-U or as spaCy Docs"
        )
    from manli.neural.translation.encoder import SubwordLengths
    from manli.parsing.any_language import AnyLanguageParser

    return AnyLanguageParser(codes, SubwordLengths(encoder), limits)


class LanguageWatch:
    """Passes pairs on, and warns once if a model for English is given another language.

    It runs in the caller's process, since each worker would warn again.
    """

    def __init__(self, model: Model, languages: Languages | None) -> None:
        self._is_watching = model.is_english
        self._named = sorted(set(languages or ()) - {"en", ANY})

    def __call__(self, item: Item) -> Item:
        if self._is_watching and isinstance(item, tuple):
            if self._named:
                self._warn(f"it was given {' and '.join(self._named)}")
            elif found := next(filter(looks_foreign, map(_words_of, item)), None):
                self._warn(f"{found[:40]!r} looks like another language")
        return item

    def _warn(self, reason: str) -> None:
        self._is_watching = False
        _log.warning(
            "this model knows only English, but %s; to align translations, use the model "
            "multilingual",
            reason,
        )


def _words_of(text: Any) -> str:
    """Nothing for an iterator, which reading would use up, or for what is no text."""
    if isinstance(text, str):
        return text
    if isinstance(text, Tokens):
        return text.string
    if foreign.is_doc(text):
        return text.text
    if foreign.is_tree(text):
        text = text.leaves()
    words = text[:_ENOUGH_TOKENS] if isinstance(text, list | tuple) else ()
    return " ".join(word for word in words if isinstance(word, str))
