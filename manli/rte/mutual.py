"""Relations that hold both ways: "Ann met Bob" says the same as "Bob met Ann"."""

from collections.abc import Sequence
from itertools import combinations

from manli.documents.sentences import word_set

_VERBS = word_set(
    "meet meets met marry marries married wed weds border borders bordered equal equals equalled "
    "resemble resembles resembled adjoin adjoins adjoined"
)
_CIRCUMSTANCES = word_set("in on at during after before last yesterday today when while because")
_LONGEST_NAME = 4


def is_mirrored(stated: Sequence[str], claimed: Sequence[str]) -> bool:
    """Whether two sentences, as lower-case words, differ only in the sides of such a verb."""
    places = range(min(len(stated), 2 * _LONGEST_NAME + 1) + 1)
    return any(
        [*stated[verb + 1 : end], stated[verb], *stated[:verb], *stated[end:]] == [*claimed]
        for verb, end in combinations(places, 2)
        if stated[verb] in _VERBS and (end == len(stated) or stated[end] in _CIRCUMSTANCES)
    )
