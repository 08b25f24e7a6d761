"""SimAlign, an unsupervised aligner that we compare with: bert-base-uncased, word level, argmax."""

from collections.abc import Sequence

from manli.alignment import Link

ENCODER = "google-bert/bert-base-uncased"


class SimAlign:
    def __init__(self) -> None:
        from simalign import SentenceAligner

        self._aligner = SentenceAligner(model=ENCODER, token_type="word", matching_methods="a")

    def links(self, source: Sequence[str], target: Sequence[str]) -> set[Link]:
        return set(self._aligner.get_word_aligns(list(source), list(target))["inter"])
