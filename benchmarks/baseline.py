"""SimAlign, an unsupervised aligner that we compare with, at the level of words."""

from collections.abc import Sequence

from manli.alignment import Link

ENCODER = "google-bert/bert-base-uncased"
MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"


class SimAlign:
    def __init__(self) -> None:
        from simalign import SentenceAligner

        self._aligner = SentenceAligner(model=ENCODER, token_type="word", matching_methods="a")

    def links(self, source: Sequence[str], target: Sequence[str]) -> set[Link]:
        return set(self._aligner.get_word_aligns(list(source), list(target))["inter"])


class MultilingualSimAlign:
    """With its defaults, multilingual BERT's eighth layer and subwords, and its two best methods.

    `trimmed` drops the layers above the eighth, which SimAlign computes and does not use.
    """

    def __init__(self, methods: str = "ai", *, trimmed: bool = False) -> None:
        from simalign import SentenceAligner

        self._aligner = SentenceAligner(model=MULTILINGUAL_ENCODER, matching_methods=methods)
        if trimmed:
            loader = self._aligner.embed_loader
            del loader.emb_model.encoder.layer[loader.layer :]

    def links(self, source: Sequence[str], target: Sequence[str]) -> dict[str, set[Link]]:
        """By method: "inter", which its paper calls argmax, and "itermax"."""
        found = self._aligner.get_word_aligns(list(source), list(target))
        return {method: set(links) for method, links in found.items()}
