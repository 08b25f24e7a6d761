"""Parses of a judge's pairs, for the judges that read more than subwords."""

from collections.abc import Sequence

from manli.core.pair import Pair
from manli.parsing import Parser


def parsed_pairs(parser: Parser, pairs: Sequence[tuple[str, str]]) -> list[Pair]:
    strings = list(dict.fromkeys(string for pair in pairs for string in pair))
    parses = dict(zip(strings, parser.parse_many(strings), strict=True))
    return [Pair(parses[evidence], parses[claim]) for evidence, claim in pairs]
