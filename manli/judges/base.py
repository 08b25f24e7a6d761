"""The judges `base` and `large`: DeBERTa-v3, trained further on claims and their evidence."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from manli.judges.calibration import DATA, Scores
from manli.judges.shipped import ShippedJudge, side_by_side
from manli.neural.encoder.fetching import Published
from manli.neural.encoder.subwords import TOKENIZER_FILE, WEIGHTS_FILE
from manli.neural.judge.network import JudgeNetwork, NetworkFiles
from manli.neural.judge.weights import LONGEST

BASE = NetworkFiles(
    Published(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        {
            TOKENIZER_FILE: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            WEIGHTS_FILE: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
        fingerprint=0,
        megabytes=378,
        instead="use --judge small or --judge rules",
    ),
    DATA / "base.onnx",
    DATA / "base.safetensors",
    breadth=1.1,  # With second looks, 1.4 is no better on held-out texts, and is slower.
)
LARGE = NetworkFiles(
    Published(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        {
            TOKENIZER_FILE: "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
            WEIGHTS_FILE: "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
        },
        fingerprint=0,
        megabytes=879,
        instead="use another judge",
    ),
    DATA / "large.onnx",
    DATA / "large.safetensors",
    breadth=LONGEST,  # It has not learnt to narrow.
)

_UNREAD, _UNREAD_WORDS = np.array([-8.0, 0.0, -8.0]), 8.0
"""A claim that is too long to be read to its end is not supported, and that end is at fault."""


class BaseJudge(ShippedJudge):
    name, files = "base", BASE
    _reads_closely = False

    def __init__(self, folder: str | None = None) -> None:
        self._network = JudgeNetwork(self.files, folder)

    @property
    def closer(self) -> "BaseJudge":
        """The same judge for a second look, at which it drops less of the evidence."""
        judge = copy(self)
        judge._reads_closely = True
        return judge

    def prepare(self) -> None:
        self._network.fetch()

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores]:
        return list(side_by_side(self._scores, pairs))

    def _scores(self, pair: tuple[str, str]) -> Scores:
        verdicts, faults, subwords = self._network(*pair, self._reads_closely)
        if subwords.is_whole:
            return Scores(verdicts, faults, subwords.offsets)
        unread = subwords.offsets[-1][1], len(pair[1])
        return Scores(_UNREAD, np.append(faults, _UNREAD_WORDS), [*subwords.offsets, unread])


class LargeJudge(BaseJudge):
    name, files = "large", LARGE

    @property
    def closer(self) -> "LargeJudge":
        return self
