"""Finding the two texts of each pair in whatever a caller hands over."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from manli._util import arguments
from manli.errors import InputError, ManliError
from manli.formats.columns import text_keys
from manli.pipeline.stages import attempt

_WORDS_OF_A_SENTENCE = 5


def text_pairs(pairs: Any) -> Iterator[tuple[Any, Any] | ManliError]:
    """Each item's source and target, or its error. A table's columns are found as a file's are."""
    if isinstance(pairs, Mapping) or hasattr(pairs, "columns"):
        source, target = text_keys(list(pairs if isinstance(pairs, Mapping) else pairs.columns))
        takes = "pairs of texts, or a table with a column of sources and as many targets"
        columns = [arguments.iterable("pairs", pairs[key], takes) for key in (source, target)]
        if len({len(column) for column in columns if isinstance(column, Sized)}) > 1:
            raise arguments.wrong_argument("pairs", takes, pairs)
        return zip(*columns, strict=False)
    items = arguments.iterable("pairs", pairs, "pairs of texts, such as [(source, target)]")
    return (attempt(_texts_of, item) for item in items)


def _texts_of(item: Any) -> tuple[Any, Any]:
    if hasattr(item, "source") and hasattr(item, "target"):
        return item.source, item.target
    if hasattr(item, "_asdict") and len(item) != 2:
        item = {key: value for key, value in item._asdict().items() if key != "Index"}
    if isinstance(item, Mapping):
        source, target = text_keys(list(item))
        return item[source], item[target]
    is_sequence = isinstance(item, Iterable) and not isinstance(item, str | bytes)
    if not is_sequence or len(sides := list(item)) != 2:
        raise InputError("each pair must be two texts, (source, target)")
    return sides[0], sides[1]


def check_not_sentences(name: str, tokens: tuple[str, ...]) -> None:
    """A token may hold spaces, as "New York" does. A list of mostly sentences is a mistake."""
    sentences = [token for token in tokens if " " in token and _is_sentence(token.split())]
    if sentences and 2 * len(sentences) >= len(tokens):
        raise InputError(
            f"the {name} is a list, which is taken as tokens, but it holds sentences such as "
            f"{sentences[0][:40]!r}; join them into one string, or give pairs to align_many"
        )


def _is_sentence(words: list[str]) -> bool:
    if len(words) < 2 or len(words) >= _WORDS_OF_A_SENTENCE:
        return len(words) >= 2
    # Not "Acme Inc." or "et al."
    is_closed = words[-1].rstrip("\"'”’)").endswith((".", "!", "?"))
    return is_closed and (len(words) > 2 or (words[0].istitle() and not words[1].istitle()))
